//! The "Schema" part of a page: every attribute, with all that the schema knows about it.

use super::example::literal;
use super::markdown::{code, prose};
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Role, Schema, Shape};

/// Of the headings that attributes stand under, such as `### Required`.
const GROUP_LEVEL: usize = 3;

pub(super) fn type_name(shape: &Shape) -> String {
    match &shape.kind {
        Kind::Bool => "Boolean".into(),
        Kind::Number => "Number".into(),
        Kind::String => "String".into(),
        Kind::Dynamic => "Dynamic".into(),
        Kind::List(element) => format!("List of {}", type_name(element)),
        Kind::Set(element) => format!("Set of {}", type_name(element)),
        Kind::Map(element) => format!("Map of {}", type_name(element)),
        Kind::Tuple(_) => code(&shape.ty().to_string()),
        Kind::Object(_) => "Object".into(),
    }
}

/// What a value, or each of its elements, must be.
pub(super) fn demands(shape: &Shape) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(demand_sentence("Must", shape));
    if shape.element().is_some() {
        sentences.extend(demand_sentence("Each element must", shape.innermost()));
    }
    sentences
}

fn demand_sentence(opening: &str, shape: &Shape) -> Option<String> {
    let mut clauses = Vec::new();
    if let Some(format) = &shape.format {
        clauses.push(format!("be {format}"));
    }
    clauses.extend(shape.validators.iter().filter_map(|it| it.demand(shape)));
    if clauses.is_empty() {
        return None;
    }
    let joined = clauses
        .join(" and ")
        .replace(" and be at ", " and at ")
        .replace(" and have at most", " and at most");
    Some(format!("{opening} {joined}."))
}

/// A list item: its head, the author's text, and the facts from the schema.
pub(super) fn item(head: &str, description: &str, facts: &[String]) -> String {
    let description = prose(description, GROUP_LEVEL);
    let before = gap_before(&description);
    let after = gap_after(&description);
    let facts = prose(&facts.join(" "), GROUP_LEVEL);
    let text = format!("- {head}{before}{description}{after}{facts}");
    let indented = text.trim_end().replace('\n', "\n  ");
    indented.replace("\n  \n", "\n\n")
}

/// A code block or a heading has to start its own line.
fn gap_before(description: &str) -> &'static str {
    let opens_with_code = description.starts_with("```") || description.starts_with("~~~");
    if opens_with_code || description.starts_with('#') {
        "\n\n"
    } else {
        " "
    }
}

/// The facts must not run on into the author's last paragraph, list or code block.
fn gap_after(description: &str) -> &'static str {
    let has_blocks = description.contains("\n\n")
        || description.contains("\n-")
        || description.lines().any(|line| line.starts_with('#'));
    if description.is_empty() {
        ""
    } else if has_blocks || description.ends_with(['`', '~']) {
        "\n\n"
    } else {
        " "
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Required,
    Optional,
    ReadOnly,
}

impl Group {
    const ALL: [Self; 3] = [Self::Required, Self::Optional, Self::ReadOnly];

    fn of(attribute: &Attribute, parent: Option<&Entry>) -> Self {
        if attribute.is_read_only() || parent.is_some_and(Entry::is_read_only) {
            Self::ReadOnly
        } else if attribute.is_required() {
            Self::Required
        } else {
            Self::Optional
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Required => "Required",
            Self::Optional => "Optional",
            Self::ReadOnly => "Read-Only",
        }
    }
}

/// An attribute, at its place on the page.
struct Entry<'a> {
    object: &'a ObjectSchema,
    attribute: &'a Attribute,
    path: String,
    role: Role,
    group: Group,
}

impl Entry<'_> {
    fn is_read_only(&self) -> bool {
        self.group == Group::ReadOnly
    }

    fn anchor(&self) -> String {
        let prefix = if self.attribute.block {
            "nestedblock"
        } else {
            "nestedatt"
        };
        format!("{prefix}--{}", self.path.replace('.', "--"))
    }

    fn item(&self) -> String {
        let head = format!("`{}` ({})", self.attribute.name, labels(self.attribute));
        item(&head, self.attribute.described(), &self.facts())
    }

    fn facts(&self) -> Vec<String> {
        let attribute = self.attribute;
        let is_settable = !self.is_read_only();
        let mut facts = Vec::new();
        if is_settable {
            facts.extend(demands(&attribute.shape));
        }
        facts.extend(environment_sentence(attribute));
        if is_settable {
            facts.extend(default_sentence(attribute));
        }
        if attribute.optional {
            facts.push("The provider chooses it if it is left out.".into());
        }
        for rule in &self.object.rules {
            if rule.binds(&attribute.name) {
                facts.push(rule.describe());
            }
        }
        if attribute.shape.unordered {
            facts.push("The order of its elements does not matter.".into());
        }
        if attribute.key {
            facts.push("Identifies the element.".into());
        }
        if is_settable && attribute.replace && self.role == Role::Resource {
            facts.push("Changing it replaces the resource.".into());
        }
        if attribute.unreadable && self.role == Role::Resource {
            facts.push("It cannot be read back, so changes made elsewhere go unnoticed.".into());
            if is_settable {
                facts.push("After an import, the configured value is taken on trust.".into());
            }
        }
        if let Some(advice) = attribute.deprecation.as_ref().filter(|it| !it.is_empty()) {
            facts.push(format!("**Deprecated:** {advice}"));
        }
        for alias in &attribute.aliases {
            facts.push(format!("`{alias}` is a deprecated name for it."));
        }
        if attribute.shape.innermost().as_object().is_some() {
            facts.push(format!("See [below](#{}).", self.anchor()));
        }
        facts
    }
}

fn environment_sentence(attribute: &Attribute) -> Option<String> {
    let variables: Vec<_> = attribute.env.iter().map(|it| code(it)).collect();
    let in_turn = variables.join(", then ");
    (!variables.is_empty()).then(|| format!("Falls back to the environment variable {in_turn}."))
}

fn default_sentence(attribute: &Attribute) -> Option<String> {
    let default = attribute.default.as_ref()?;
    if attribute.shape.any(&Shape::is_secret) {
        return Some("Has a default.".into());
    }
    Some(format!("Defaults to {}.", code(&literal(default))))
}

fn labels(attribute: &Attribute) -> String {
    let shape = &attribute.shape;
    let mut labels = kind_name(attribute);
    if shape.sensitive || shape.innermost().sensitive {
        labels += ", Sensitive";
    }
    if shape.write_only {
        labels += ", Write-only";
    }
    if attribute.deprecation.is_some() {
        labels += ", Deprecated";
    }
    labels
}

fn kind_name(attribute: &Attribute) -> String {
    let noun = if attribute.block {
        "Block"
    } else {
        "Attributes"
    };
    match attribute.nested() {
        None => type_name(&attribute.shape),
        Some((Nesting::Single | Nesting::Group, _)) => noun.into(),
        Some((collection, _)) => format!("{noun} {collection:?}"),
    }
}

/// Paragraphs for the schema's own attributes, followed by those of the objects inside it.
pub(super) fn describe(schema: &Schema) -> Vec<String> {
    describe_object(schema.object(), schema.role, None)
}

fn describe_object(object: &ObjectSchema, role: Role, parent: Option<&Entry>) -> Vec<String> {
    let entries = sorted_entries(object, role, parent);
    let mut paragraphs = Vec::new();
    for group in Group::ALL {
        let members = entries.iter().filter(|entry| entry.group == group);
        let items: Vec<_> = members.map(Entry::item).collect();
        if items.is_empty() {
            continue;
        }
        paragraphs.push(match parent {
            None => format!("### {}", group.title()),
            Some(_) => format!("{}:", group.title()),
        });
        paragraphs.push(items.join("\n"));
    }
    for entry in &entries {
        if let Some(inner) = entry.attribute.shape.innermost().as_object() {
            paragraphs.push(format!("<a id=\"{}\"></a>", entry.anchor()));
            paragraphs.push(format!("### Nested Schema for `{}`", entry.path));
            paragraphs.extend(describe_object(inner, role, Some(entry)));
        }
    }
    paragraphs
}

fn sorted_entries<'a>(
    object: &'a ObjectSchema,
    role: Role,
    parent: Option<&Entry>,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for attribute in &object.attributes {
        let path = match parent {
            None => attribute.name.to_string(),
            Some(parent) => format!("{}.{}", parent.path, attribute.name),
        };
        let group = Group::of(attribute, parent);
        entries.push(Entry {
            object,
            attribute,
            path,
            role,
            group,
        });
    }
    entries.sort_by_key(|entry| &entry.attribute.name);
    entries
}
