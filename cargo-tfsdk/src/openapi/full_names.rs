//! Parameters that stand for several segments, as in `/{name=shelves/*/books/*}`.

use super::naming::singular;
use super::operation::Parameter;
use tfsdk_model::rest::path::parse;

/// A parameter at the end of a path, whose value is an object's whole name.
#[derive(Clone)]
pub(super) struct FullName {
    /// That has it in replies.
    pub(super) property: String,
    /// What the path has before it.
    pub(super) prefix: String,
}

/// With a parameter for each variable segment: `/shelves/{shelf}/books/{book}`.
pub(super) fn spelled_out(path: &str, declared: &[Parameter<'_>]) -> (String, Option<FullName>) {
    let (start, parameters) = parse(path);
    let (mut spelled, mut full_name) = (start.to_owned(), None);
    for parameter in parameters {
        let (name, inline) = parameter.name.split_once('=').unzip();
        let name = name.unwrap_or(parameter.name);
        let template = inline
            .map(str::to_owned)
            .or_else(|| template_of(name, declared));
        match template.as_deref().and_then(with_parameters) {
            Some(segments) => {
                full_name = parameter.then.is_empty().then(|| FullName {
                    // Generators number a parameter to keep its paths apart.
                    property: name
                        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '_')
                        .to_owned(),
                    prefix: spelled.clone(),
                });
                spelled += &segments;
            }
            None if parameter.keeps_slashes || inline == Some("**") => {
                spelled += &format!("{{+{name}}}")
            }
            None => spelled += &format!("{{{name}}}"),
        }
        spelled += parameter.then;
    }
    (spelled, full_name)
}

fn template_of(name: &str, declared: &[Parameter<'_>]) -> Option<String> {
    let parameter = declared
        .iter()
        .find(|it| it.place == "path" && it.name == name)?;
    let pattern = parameter.shape().text("pattern")?;
    Some(pattern.trim_matches(['^', '$']).replace("[^/]+", "*"))
}

/// `None` unless it has words, each followed by at most one `*`.
fn with_parameters(template: &str) -> Option<String> {
    let is_word = |it: &&str| {
        !it.is_empty()
            && it
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
    };
    let segments = Vec::from_iter(template.split('/'));
    let spelled = segments
        .iter()
        .enumerate()
        .map(|(index, segment)| match *segment {
            "*" => Some(format!(
                "{{{}}}",
                singular(Some(segments[index.checked_sub(1)?]).filter(is_word)?)
            )),
            word => Some(word).filter(is_word).map(str::to_owned),
        });
    let spelled: Vec<_> = spelled.collect::<Option<_>>()?;
    segments.contains(&"*").then(|| spelled.join("/"))
}
