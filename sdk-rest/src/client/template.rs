//! Paths with parameters, such as `/zones/{zone}/records/{id}`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tfsdk::{Error, Result};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');
/// `{+name}` is a parameter whose slashes are part of the path, as in RFC 6570.
const KEEPS_SLASHES: char = '+';

/// The names of the parameters, in order.
pub(crate) fn parameters(template: &str) -> impl Iterator<Item = &str> {
    let names = template
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    names.map(|name| name.trim_start_matches(KEEPS_SLASHES))
}

pub(crate) fn render(
    template: &str,
    mut value_of: impl FnMut(&str) -> Result<String>,
) -> Result<String> {
    let mut pieces = template.split('{');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (parameter, literal) = piece
            .split_once('}')
            .ok_or("the path has a `{` with no `}`")?;
        let name = parameter.trim_start_matches(KEEPS_SLASHES);
        let value = value_of(name)?;
        let segments = if name == parameter {
            vec![&*value]
        } else {
            value.split('/').collect()
        };
        if !path.contains('?') && segments.iter().any(|it| matches!(*it, "" | "." | "..")) {
            return Err(leads_elsewhere(name));
        }
        let escaped = segments
            .iter()
            .map(|it| utf8_percent_encode(it, RESERVED).to_string());
        path += &Vec::from_iter(escaped).join("/");
        path += literal;
    }
    Ok(path)
}

/// No escaping helps: URLs take `%2E%2E` for `..` too.
fn leads_elsewhere(name: &str) -> Error {
    Error::new("A name cannot be part of a URL").detail(format!(
        "`{name}` must not be empty, `.` or `..`, which would address another object."
    ))
}

/// The reverse of [`render`]: the value of each parameter, if `path` fits. A slash at the end does not count.
pub(crate) fn capture<'t>(template: &'t str, path: &str) -> Option<Vec<(&'t str, String)>> {
    let Some((literal, rest)) = template.split_once('{') else {
        return (template.trim_end_matches('/') == path.trim_end_matches('/')).then(Vec::new);
    };
    let (path, (parameter, rest)) = (path.strip_prefix(literal)?, rest.split_once('}')?);
    let name = parameter.trim_start_matches(KEEPS_SLASHES);
    let longest = path.find(|it| matches!(it, '?' | '&') || (it == '/' && name == parameter));
    (1..=longest.unwrap_or(path.len())).find_map(|end| {
        let mut captured = capture(rest, path.get(end..)?)?;
        captured.push((name, decode(&path[..end])));
        Some(captured)
    })
}

pub(crate) fn decode(escaped: &str) -> String {
    percent_decode_str(escaped).decode_utf8_lossy().into()
}

/// The path of the collection that holds the object at `template`.
pub(crate) fn collection(template: &str) -> &str {
    let path = template
        .split('?')
        .next()
        .unwrap_or_default()
        .trim_end_matches('/');
    match path.rsplit_once('/') {
        Some((parent, last)) if last.contains('{') => parent,
        _ => path,
    }
}
