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
        && segments(path).all(has_own_place)
        && pieces.next().is_some_and(|it| !it.contains('}'))
        && pieces.all(is_closed)
}

pub(super) fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split_terminator('/')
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

/// The same for paths that differ only in the names of their parameters, or in a last slash.
pub(super) fn outline(path: &str) -> String {
    renamed(path.trim_end_matches('/'), std::iter::repeat(""))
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
    path.trim_end_matches('/')
        .rsplit_once('/')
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
