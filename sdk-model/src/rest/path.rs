//! Paths with parameters, such as `/zones/{zone}/records/{id}`.

/// `{+name}` is a parameter whose slashes are part of the path, as in RFC 6570.
const KEEPS_SLASHES: char = '+';

/// A parameter, and the text between it and the next.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// Without its braces.
    pub name: &'a str,
    /// Whether its value may be several segments.
    pub keeps_slashes: bool,
    /// The text after it.
    pub then: &'a str,
}

/// The text before the first parameter, and the parameters.
pub fn parse(path: &str) -> (&str, impl Iterator<Item = Parameter<'_>>) {
    let mut pieces = path.split('{');
    let start = pieces.next().unwrap_or_default();
    let parameters = pieces
        .filter_map(|it| it.split_once('}'))
        .map(|(name, then)| Parameter {
            name: name.trim_start_matches(KEEPS_SLASHES),
            keeps_slashes: name.starts_with(KEEPS_SLASHES),
            then,
        });
    (start, parameters)
}

/// The names of the parameters, in order.
pub fn parameters(path: &str) -> Vec<&str> {
    parse(path).1.map(|it| it.name).collect()
}

/// Whether it has a parameter of this name.
pub fn has_parameter(path: &str, name: &str) -> bool {
    parse(path).1.any(|it| it.name == name)
}

/// With the name that `rename` has for each parameter.
pub fn renamed(path: &str, mut rename: impl FnMut(&str) -> String) -> String {
    let (start, parameters) = parse(path);
    let written = parameters.map(|it| {
        let mark = if it.keeps_slashes { "+" } else { "" };
        format!("{{{mark}{}}}{}", rename(it.name), it.then)
    });
    start.to_owned() + &String::from_iter(written)
}

/// For an entry such as `/zones/{zone}#/rules/{port}`: the path of its parent, and the place there of the
/// array or map that holds it.
pub fn of_entry(path: &str) -> Option<(&str, &str)> {
    let (parent, inside) = path.split_once('#')?;
    Some((parent, collection(inside)))
}

/// What holds the object at `path`.
pub fn collection(path: &str) -> &str {
    let path = path
        .split('?')
        .next()
        .unwrap_or_default()
        .trim_end_matches('/');
    match path.rsplit_once('/') {
        Some((parent, last)) if last.contains('{') => parent,
        _ => path,
    }
}

pub(super) fn flaw(path: &str) -> Option<&'static str> {
    if !path.starts_with('/') {
        return Some("a path starts with `/`, and follows the client's base URL");
    }
    if let Some((_, inside)) = path.split_once('#')
        && !(inside.starts_with('/') && inside.ends_with('}') && !collection(inside).contains('{'))
    {
        return Some(
            "after `#` come the place of an array or a map, and the key of one entry: `#/rules/{port}`",
        );
    }
    let is_open = path.split('{').skip(1).any(|it| !it.contains('}'));
    is_open.then_some("this path has a `{` with no `}`")
}
