//! Examples, of the required arguments alone.

use crate::model::{Field, Object, Type};
use serde_json::Value as Json;

pub(crate) fn block(header: &str, object: &Object) -> String {
    let required = || object.fields.iter().filter(|it| it.is_required());
    let attributes = Vec::from_iter(required().filter(|it| !it.has("block")));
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
    for field in required().filter(|it| it.has("block")) {
        body.extend(field.ty.nested().map(|inner| block(&field.name, inner)));
    }
    let indented = String::from_iter(body.lines().map(|line| format!("  {line}\n")));
    if indented.is_empty() {
        format!("{header} {{}}\n")
    } else {
        format!("{header} {{\n{indented}}}\n")
    }
}

fn sample(field: &Field) -> String {
    sample_of(&field.ty, field)
}

fn sample_of(ty: &Type, field: &Field) -> String {
    let choice = field
        .option("one_of")
        .and_then(|it| it.members().first()?.as_literal());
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
                .filter(|it| it.is_required() || field.has("plain"));
            format!(
                "{{ {} }}",
                Vec::from_iter(written.map(|it| format!("{} = {}", it.name, sample(it))))
                    .join(", ")
            )
        }
        (_, Some(choice)) => literal(choice),
        (Type::Bool, _) => "true".into(),
        (Type::Number, _) => "1".into(),
        (Type::String | Type::Dynamic, _) => "\"example\"".into(),
    }
}

/// JSON is HCL, but for the sequences that start a template.
pub(crate) fn literal(value: &Json) -> String {
    value.to_string().replace("${", "$${").replace("%{", "%%{")
}
