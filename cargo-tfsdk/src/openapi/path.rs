//! Paths with parameters, such as `/zones/{zone}/records/{id}`.

/// Whether it can only lead below the API's address, and its braces are in order.
pub(super) fn is_plain(path: &str) -> bool {
    let is_odd = |it: char| it.is_control() || it.is_whitespace() || "?#\\%".contains(it);
    let has_own_place = |segment: &str| !matches!(segment, "" | "." | "..");
    let is_closed = |piece: &str| {
        piece.matches('}').count() == 1 && !piece.contains("/}") && !piece.starts_with('}')
    };
    let mut pieces = path.split('{');
    path.starts_with('/')
        && path.len() <= 1000
        && !path.contains(is_odd)
        && path[1..].split_terminator('/').all(has_own_place)
        && pieces.next().is_some_and(|it| !it.contains('}'))
        && pieces.all(is_closed)
}

/// Without what says nothing of the object: a last slash, or a suffix for the format.
fn bare(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    path.strip_suffix(".json").unwrap_or(path)
}

/// `/books/{id}` and `archive`, for `/books/{id}:archive`.
fn with_verb(path: &str) -> Option<(&str, &str)> {
    let (object, verb) = bare(path).rsplit_once(':')?;
    let is_verb = !verb.is_empty() && verb.chars().all(char::is_alphanumeric);
    (is_verb && !object.ends_with('/')).then_some((object, verb))
}

/// A `:verb` counts as one.
pub(super) fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let (object, verb) = with_verb(path).map_or((bare(path), None), |(it, verb)| (it, Some(verb)));
    object
        .strip_prefix('/')
        .unwrap_or(object)
        .split_terminator('/')
        .chain(verb)
}

pub(super) use tfsdk_model::rest::path::parameters;

/// With the parameters named by these, in order.
pub(super) fn renamed(path: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    tfsdk_model::rest::path::renamed(path, |_| {
        names
            .next()
            .map(|it| it.as_ref().to_owned())
            .unwrap_or_default()
    })
}

/// The same for paths that differ only in the names of their parameters, a last slash or a `.json`.
pub(super) fn outline(path: &str) -> String {
    let path = String::from_iter(segments(path).flat_map(|it| ["/", it]));
    renamed(&path, std::iter::repeat(""))
}

/// The outline as far as the parameter at `index`.
pub(super) fn outline_through(path: &str, index: usize) -> String {
    outline(path).split_inclusive('}').take(index + 1).collect()
}

/// Whether it ends in a parameter, and so names one of many.
pub(super) fn is_of_item(path: &str) -> bool {
    segments(path)
        .next_back()
        .is_some_and(|it| it.contains('{'))
}

/// Without its last segment.
pub(super) fn parent(path: &str) -> &str {
    with_verb(path)
        .or(bare(path).rsplit_once('/'))
        .map_or("", |(parent, _)| parent)
}

/// The segments that are no parameters.
pub(super) fn words(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    segments(path).filter(|it| !it.contains('{'))
}

/// The word before the parameter at `index`: `zones`, for that of `/zones/{id}`.
pub(super) fn word_before(path: &str, index: usize) -> &str {
    let end = path.match_indices('{').nth(index).map_or(0, |(at, _)| at);
    words(&path[..end]).next_back().unwrap_or_default()
}

/// Without all the parameters at its end.
pub(super) fn without_keys(path: &str) -> &str {
    if is_of_item(path) {
        without_keys(parent(path))
    } else {
        path
    }
}
