//! The author's HCL, taken apart so that one argument can be rewritten and the rest stay as written.

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};
use serde_json::{Map, Value, json};
use tfsdk_model::written::expression;

/// A configuration with one resource of interest.
#[derive(Clone)]
pub(super) struct Example {
    /// Everything but that resource.
    pub(super) surroundings: String,
    header: String,
    members: Vec<Member>,
    /// Its block as it first was. A nested block is a list, each with its `label` and `body`.
    pub(super) written: Value,
    /// The addresses of the other resources, data sources and modules.
    pub(super) references: Vec<String>,
}

/// An attribute or nested block of the resource.
#[derive(Clone)]
struct Member {
    name: String,
    source: String,
}

impl Example {
    pub(super) fn parse(hcl: &str, address: &str) -> Result<Self, String> {
        let hcl = &hcl.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let body: Body = hcl
            .parse()
            .map_err(|error| format!("the example is not valid HCL:\n{error}"))?;
        let mut blocks = body.blocks();
        let block = blocks
            .find(|it| it.has_ident("resource") && address_of(it).as_deref() == Some(address));
        let block = block.ok_or(format!(
            "the example has no resource {address} in its root module"
        ))?;
        if ["count", "for_each"]
            .iter()
            .any(|it| block.body.has_attribute(it))
        {
            return Err(format!("{address} must have no `count` or `for_each`"));
        }
        let span = block.span().expect("it was parsed");
        let member = |it: &Structure| Member {
            name: name_of(it).to_owned(),
            source: format!("{}\n", source(hcl, it)),
        };
        Ok(Self {
            surroundings: format!("{}\n{}\n", hcl[..span.start].trim(), hcl[span.end..].trim()),
            header: format!("resource \"{}\"", address.replace('.', "\" \"")),
            members: block.body.iter().map(member).collect(),
            written: body_as_json(hcl, &block.body),
            references: body
                .blocks()
                .filter_map(address_of)
                .filter(|it| it != address)
                .collect(),
        })
    }

    /// Puts `source`, which may be empty, in the place of the members with these names.
    pub(super) fn replace(&mut self, names: &[String], source: &str) {
        let is_replaced = |member: &Member| names.contains(&member.name);
        let place = self
            .members
            .iter()
            .position(is_replaced)
            .unwrap_or(self.members.len());
        self.members.retain(|member| !is_replaced(member));
        let indent = if source.contains("<<") { "\n" } else { "\n  " };
        if !source.is_empty() {
            let source = format!("{}\n", source.trim_end().replace('\n', indent));
            self.members.insert(
                place,
                Member {
                    name: names[0].clone(),
                    source,
                },
            );
        }
    }

    /// The source of the members with these names.
    pub(super) fn source_of(&self, names: &[String]) -> String {
        let members = self.members.iter().filter(|it| names.contains(&it.name));
        members.map(|it| &*it.source).collect()
    }

    pub(super) fn resource(&self) -> String {
        let members: String = self
            .members
            .iter()
            .map(|it| format!("  {}", it.source))
            .collect();
        format!("{} {{\n{members}}}\n", self.header)
    }

    pub(super) fn hcl(&self) -> String {
        format!("{}\n\n{}", self.surroundings.trim_end(), self.resource())
            .trim_start()
            .to_owned()
    }
}

fn address_of(block: &Block) -> Option<String> {
    let labels = Vec::from_iter(block.labels.iter().map(|it| it.as_str())).join(".");
    match block.ident.as_str() {
        "resource" => Some(labels),
        kind @ ("data" | "ephemeral" | "module") => Some(format!("{kind}.{labels}")),
        _ => None,
    }
}

fn name_of(member: &Structure) -> &str {
    match member {
        Structure::Attribute(attribute) => attribute.key.as_str(),
        Structure::Block(block) => match block.labels.first() {
            Some(label) if block.has_ident("dynamic") => label.as_str(),
            _ => block.ident.as_str(),
        },
    }
}

fn source<'a>(hcl: &'a str, parsed: &impl Span) -> &'a str {
    hcl[parsed.span().expect("it was parsed")].trim()
}

fn body_as_json(hcl: &str, body: &Body) -> Value {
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

fn blocks_as_json(hcl: &str, same: &[&Structure]) -> Value {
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

fn as_json(hcl: &str, parsed: &Expression) -> Value {
    let literal = match parsed {
        Expression::Null(_) => Some(Value::Null),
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
