//! The author's HCL, taken apart so that one argument can be rewritten and the rest stay as written.

use hcl_edit::Span;
use hcl_edit::structure::{Block, Body, Structure};
use serde_json::Value;
use tfsdk_tools::hcl_reader::{body_as_json, name_of, source};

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
