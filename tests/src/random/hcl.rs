//! A configuration as HCL.

use super::api;
use super::config::{Content, Node};
use super::schema::{Collection, Field, Kind, Leaf, Presence};

/// Makes `local.zero` unknown at each plan.
pub(super) fn clock(step: usize) -> String {
    format!(
        "resource \"terraform_data\" \"clock\" {{ triggers_replace = {step} }}\n\
         locals {{ zero = terraform_data.clock.id == \"\" ? 1 : 0 }}\n"
    )
}

pub(super) fn body(fields: &[Field], object: &Node) -> String {
    let mut lines = Vec::new();
    for field in fields {
        let node = object.get(&field.name);
        match node.content {
            Content::LeftOut => {}
            _ if field.block => lines.extend(blocks(field, node)),
            _ => lines.push(format!(
                "{} = {}",
                field.name,
                expression(&field.kind, node)
            )),
        }
    }
    lines.join("\n")
}

fn blocks(field: &Field, node: &Node) -> Vec<String> {
    let labelled: Vec<_> = match &field.kind {
        Kind::Many(Collection::Map, _) => node
            .entries()
            .into_iter()
            .map(|(key, it)| (Some(key), it))
            .collect(),
        Kind::Many(..) => node.items().iter().map(|item| (None, item)).collect(),
        _ => vec![(None, node)],
    };
    let name = &field.name;
    let block = |(label, object): (Option<&String>, &Node)| {
        let label = label.map(|label| format!("{label:?}")).unwrap_or_default();
        let body = body(field.kind.fields(), object);
        if !node.is_unknown {
            return format!("{name} {label} {{\n{body}\n}}");
        }
        let labels = if label.is_empty() {
            label
        } else {
            format!("labels = [{label}]\n")
        };
        format!(
            "dynamic {name:?} {{\nfor_each = [[1]][local.zero]\n{labels}content {{\n{body}\n}}\n}}"
        )
    };
    labelled.into_iter().map(block).collect()
}

fn expression(kind: &Kind, node: &Node) -> String {
    let known = match (kind, &node.content) {
        (Kind::Leaf(leaf), Content::Leaf { meaning, spelling }) => {
            literal(*leaf, *meaning, *spelling)
        }
        (Kind::Many(_, element), Content::Items(items)) => {
            format!(
                "[{}]",
                joined(items.iter().map(|item| expression(element, item)))
            )
        }
        (Kind::Many(_, element), Content::Entries(entries)) => {
            let entries = entries
                .iter()
                .map(|(key, it)| format!("{key} = {}", expression(element, it)));
            format!("{{{}}}", joined(entries))
        }
        // Protocol 5 wants every argument written, if only as null.
        (Kind::Object(fields), Content::Entries(_)) => {
            let arguments = fields
                .iter()
                .filter(|field| field.presence != Presence::Computed);
            let entries = arguments
                .map(|it| format!("{} = {}", it.name, expression(&it.kind, node.get(&it.name))));
            format!("{{{}}}", joined(entries))
        }
        _ => "null".into(),
    };
    if node.is_unknown {
        format!("[{known}][local.zero]")
    } else {
        known
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn literal(leaf: Leaf, meaning: u8, spelling: u8) -> String {
    let canonical = api::canonical(leaf, meaning).to_string();
    match (leaf, spelling) {
        (Leaf::Float, _) => ["0.1", "1 / 11", "7"][usize::from(meaning)].into(),
        (Leaf::Dynamic, _) => format!(
            "{}({canonical})",
            ["tolist", "tomap", "toset"][usize::from(meaning)]
        ),
        (Leaf::Caseless, 1) => canonical.replace('c', "C"),
        (Leaf::Caseless, 2) => canonical.to_uppercase(),
        (Leaf::Json, 1) => canonical.replace(',', ", "),
        (Leaf::Json, 2) => canonical.replace('[', "[ "),
        (Leaf::Address, 1) => canonical.replace("::", "::0:"),
        (Leaf::Address, 2) => canonical.replace("::", "0::"),
        _ => canonical,
    }
}
