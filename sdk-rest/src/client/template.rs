//! Putting values into [paths with parameters](tfsdk_model::rest::path), and taking them out.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tfsdk::{Error, Result};
use tfsdk_model::rest::path::{self, Parameter};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');
pub(crate) fn render(
    template: &str,
    mut value_of: impl FnMut(&str) -> Result<String>,
) -> Result<String> {
    let (start, parameters) = path::parse(template);
    let mut path = start.to_owned();
    for Parameter {
        name,
        keeps_slashes,
        then,
    } in parameters
    {
        let value = value_of(name)?;
        let segments = if keeps_slashes {
            value
                .strip_suffix('/')
                .unwrap_or(&value)
                .split('/')
                .collect()
        } else {
            vec![&*value]
        };
        if !path.contains('?') && segments.iter().any(|it| matches!(*it, "" | "." | "..")) {
            return Err(leads_elsewhere(name));
        }
        let escaped = segments
            .iter()
            .map(|it| utf8_percent_encode(it, RESERVED).to_string());
        path += &Vec::from_iter(escaped).join("/");
        // A folder's name may end in one, which the path then has once.
        if keeps_slashes && value.ends_with('/') && !then.starts_with('/') {
            path.push('/');
        }
        path += then;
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
    let (start, parameters) = path::parse(template);
    capture_after(start, &Vec::from_iter(parameters), path)
}

fn capture_after<'t>(
    literal: &str,
    parameters: &[Parameter<'t>],
    path: &str,
) -> Option<Vec<(&'t str, String)>> {
    let [first, others @ ..] = parameters else {
        return (literal.trim_end_matches('/') == path.trim_end_matches('/')).then(Vec::new);
    };
    let path = path.strip_prefix(literal)?;
    let longest = path.find(|it| matches!(it, '?' | '&') || (it == '/' && !first.keeps_slashes));
    (1..=longest.unwrap_or(path.len())).find_map(|end| {
        let mut captured = capture_after(first.then, others, path.get(end..)?)?;
        captured.push((first.name, decode(&path[..end])));
        Some(captured)
    })
}

pub(crate) fn decode(escaped: &str) -> String {
    percent_decode_str(escaped).decode_utf8_lossy().into()
}
