//! Examples, of the required arguments and those that have an example.

use crate::model::{Field, Object, Type};
use serde_json::Value as Json;

pub(crate) fn block(header: &str, object: &Object) -> String {
    let shown = || object.fields.iter().filter(|it| is_shown(it));
    let attributes = Vec::from_iter(shown().filter(|it| !it.has("block")));
    let width = attributes
        .iter()
        .map(|it| it.name.len())
        .max()
        .unwrap_or_default();
    let mut body = String::from_iter(
        attributes
            .iter()
            .map(|it| format!("{:width$} = {}\n", it.name, sample(it))),
    );
    for field in shown().filter(|it| it.has("block")) {
        body.extend(field.ty.nested().map(|inner| block(&field.name, inner)));
    }
    let indented = String::from_iter(body.lines().map(|line| format!("  {line}\n")));
    if indented.is_empty() {
        format!("{header} {{}}\n")
    } else {
        format!("{header} {{\n{indented}}}\n")
    }
}

fn is_shown(field: &Field) -> bool {
    field.is_required() || field.example.is_some()
}

fn sample(field: &Field) -> String {
    field
        .example
        .clone()
        .unwrap_or_else(|| sample_of(&field.ty, field))
}

fn sample_of(ty: &Type, field: &Field) -> String {
    let choice = field
        .options
        .members("one_of")
        .first()
        .and_then(|it| it.as_literal());
    match (ty, choice) {
        (Type::List(element) | Type::Set(element), _) => format!("[{}]", sample_of(element, field)),
        (Type::Map(element), _) => format!("{{ key = {} }}", sample_of(element, field)),
        (Type::Tuple(elements), _) => format!(
            "[{}]",
            Vec::from_iter(elements.iter().map(|it| sample_of(it, field))).join(", ")
        ),
        (Type::Object(object), _) => {
            let written = object
                .fields
                .iter()
                .filter(|it| is_shown(it) || field.has("plain"));
            format!(
                "{{ {} }}",
                Vec::from_iter(written.map(|it| format!("{} = {}", it.name, sample(it))))
                    .join(", ")
            )
        }
        (Type::Own { like, .. }, _) => sample_of(like, field),
        (_, Some(choice)) => literal(choice),
        (Type::Bool, _) => "true".into(),
        (Type::Number | Type::Integer(_) | Type::Float, _) => "1".into(),
        (Type::Time, _) => "\"2030-01-01T12:00:00Z\"".into(),
        (Type::Json, _) => "jsonencode({ key = \"value\" })".into(),
        (Type::String | Type::Dynamic, _) => "\"example\"".into(),
    }
}

/// JSON is HCL, but for two escapes. Its strings are templates.
pub(crate) fn template(value: &Json) -> String {
    let json = value.to_string();
    let unescaped = |piece: &str| piece.replace("\\b", "\\u0008").replace("\\f", "\\u000c");
    Vec::from_iter(json.split("\\\\").map(unescaped)).join("\\\\")
}

/// With the sequences that start a template as text.
pub(crate) fn literal(value: &Json) -> String {
    template(value).replace("${", "$${").replace("%{", "%%{")
}
