//! Reads HCL as [plain JSON](tfsdk_model::written), with no schema.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};
use serde_json::{Map, json};
use tfsdk_model::Json;
use tfsdk_model::written::expression;

/// A `dynamic` block has the name of the blocks that it makes.
pub fn name_of(member: &Structure) -> &str {
    match member {
        Structure::Attribute(attribute) => attribute.key.as_str(),
        Structure::Block(block) => match block.labels.first() {
            Some(label) if block.has_ident("dynamic") => label.as_str(),
            _ => block.ident.as_str(),
        },
    }
}

/// The text of a part of `hcl`.
pub fn source<'a>(hcl: &'a str, parsed: &impl Span) -> &'a str {
    hcl[parsed.span().expect("it was parsed")].trim()
}

/// A nested block is a list, each with its `label` and `body`. `body` is parsed from `hcl`.
pub fn body_as_json(hcl: &str, body: &Body) -> Json {
    let mut members = Map::new();
    for attribute in body.attributes() {
        members.insert(
            attribute.key.as_str().to_owned(),
            as_json(hcl, &attribute.value),
        );
    }
    for name in body.iter().filter(|it| it.is_block()).map(name_of) {
        let same: Vec<_> = body.iter().filter(|it| name_of(it) == name).collect();
        members.insert(name.to_owned(), blocks_as_json(hcl, &same));
    }
    members.into()
}

fn blocks_as_json(hcl: &str, same: &[&Structure]) -> Json {
    let blocks = same.iter().filter_map(|it| it.as_block());
    if blocks.clone().any(|block| block.has_ident("dynamic")) {
        return expression(
            &same
                .iter()
                .map(|it| format!("{}\n", source(hcl, *it)))
                .collect::<String>(),
        );
    }
    let label = |block: &Block| block.labels.first().map(|it| it.as_str().to_owned());
    blocks
        .map(|block| json!({"label": label(block), "body": body_as_json(hcl, &block.body)}))
        .collect()
}

fn as_json(hcl: &str, parsed: &Expression) -> Json {
    let literal = match parsed {
        Expression::Null(_) => Some(Json::Null),
        Expression::Bool(value) => Some((*value.value()).into()),
        Expression::Number(_) => serde_json::from_str(source(hcl, parsed)).ok(),
        Expression::String(text) => Some(text.as_str().into()),
        Expression::Array(items) => Some(items.iter().map(|item| as_json(hcl, item)).collect()),
        Expression::Object(entries) => entries
            .iter()
            .map(|(key, entry)| Some((literal_key(key)?, as_json(hcl, entry.expr()))))
            .collect(),
        _ => None,
    };
    literal.unwrap_or_else(|| expression(source(hcl, parsed)))
}

fn literal_key(key: &ObjectKey) -> Option<&str> {
    match key {
        ObjectKey::Ident(name) => Some(name.as_str()),
        ObjectKey::Expression(key) => key.as_str(),
    }
}

/// The body of the first block that starts with this keyword, if there is one.
pub fn first_block(hcl: &str, keyword: &str) -> Result<Option<Json>, String> {
    let hcl = hcl.replace("\r\n", "\n");
    let body: Body = hcl.parse().map_err(|error: hcl_edit::parser::Error| {
        // Its own text would quote the line, which may have a secret.
        format!("line {}: {}", error.location().line(), error.message())
    })?;
    let block = body.blocks().find(|it| it.has_ident(keyword));
    Ok(block.map(|it| body_as_json(&hcl, &it.body)))
}
