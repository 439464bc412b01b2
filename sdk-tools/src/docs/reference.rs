//! The "Schema" part of a page: every attribute, with all that the schema knows about it.

use super::markdown::{code, prose};
use crate::hcl::literal;
use tfsdk_model::{Field, Object, Presence, Type};

/// Of the headings that attributes stand under, such as `### Required`.
const GROUP_LEVEL: usize = 3;

pub(super) fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "Boolean".into(),
        Type::Number | Type::Integer(_) | Type::Float => "Number".into(),
        Type::String | Type::Time | Type::Json => "String".into(),
        Type::Dynamic => "Dynamic".into(),
        Type::List(element) => format!("List of {}", type_name(element)),
        Type::Set(element) => format!("Set of {}", type_name(element)),
        Type::Map(element) => format!("Map of {}", type_name(element)),
        Type::Tuple(_) => code(&ty.to_string()),
        Type::Object(_) => "Object".into(),
        Type::Nullable(inner) => type_name(inner),
    }
}

/// A list item: its head, the author's text, and the facts from the schema.
pub(super) fn item(head: &str, description: &str, facts: &[String]) -> String {
    let description = prose(description, GROUP_LEVEL);
    let before = gap_before(&description);
    let after = if facts.is_empty() {
        ""
    } else {
        gap_after(&description)
    };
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
    } else if ends_a_sentence(description) {
        " "
    } else {
        ". "
    }
}

fn ends_a_sentence(text: &str) -> bool {
    let bare = text
        .trim_end()
        .trim_end_matches([')', '"', '\'', '*', '_', '”']);
    bare.ends_with(['.', '!', '?', ':', ';', '。', '…'])
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Required,
    Optional,
    ReadOnly,
}

impl Group {
    const ALL: [Self; 3] = [Self::Required, Self::Optional, Self::ReadOnly];

    fn of(attribute: &Field, parent: Option<&Entry>) -> Self {
        if !attribute.is_argument() || parent.is_some_and(Entry::is_read_only) {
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
    object: &'a Object,
    attribute: &'a Field,
    path: String,
    /// Whether it is of a managed resource.
    has_state: bool,
    group: Group,
}

impl Entry<'_> {
    fn is_read_only(&self) -> bool {
        self.group == Group::ReadOnly
    }

    fn anchor(&self) -> String {
        let prefix = if self.attribute.tf.block {
            "nestedblock"
        } else {
            "nestedatt"
        };
        format!("{prefix}--{}", self.path.replace('.', "--"))
    }

    fn item(&self) -> String {
        let head = format!("`{}` ({})", self.attribute.name, labels(self.attribute));
        item(&head, &self.attribute.doc, &self.facts())
    }

    fn facts(&self) -> Vec<String> {
        let attribute = self.attribute;
        let is_settable = !self.is_read_only();
        let mut facts = Vec::new();
        if is_settable {
            facts.extend(attribute.demands.clone());
        }
        facts.extend(environment_sentence(attribute));
        if is_settable {
            facts.extend(default_sentence(attribute));
        }
        if attribute.presence == Presence::OptionalComputed {
            let verb = if self.has_state { "chooses" } else { "finds" };
            facts.push(format!("The provider {verb} it if it is left out."));
        }
        for rule in &self.object.rules {
            if rule.binds(&attribute.name) {
                facts.push(rule.describe());
            }
        }
        if attribute.tf.unordered {
            facts.push("The order of its elements does not matter.".into());
        }
        if attribute.tf.key {
            facts.push("Identifies the element.".into());
        }
        if is_settable && attribute.tf.replace && self.has_state {
            facts.push("Changing it replaces the resource.".into());
        }
        if attribute.tf.unreadable && self.has_state {
            facts.push("It cannot be read back, so changes made elsewhere go unnoticed.".into());
            if is_settable {
                facts.push("After an import, the next apply sets it, or takes it on trust if it would replace the resource.".into());
            }
        }
        if let Some(advice) = attribute.tf.deprecated.as_ref().filter(|it| !it.is_empty()) {
            facts.push(format!("**Deprecated:** {advice}"));
        }
        for alias in attribute.tf.alias.iter() {
            facts.push(format!("`{alias}` is a deprecated name for it."));
        }
        if attribute.ty.nested().is_some() {
            facts.push(format!("See [below](#{}).", self.anchor()));
        }
        facts
    }
}

fn environment_sentence(attribute: &Field) -> Option<String> {
    let variables: Vec<_> = attribute.tf.env.iter().map(|it| code(it)).collect();
    let in_turn = variables.join(", then ");
    let is_needed = !attribute.nullable && attribute.tf.default.is_none();
    let demand = if is_needed {
        " It must be set in one of these ways."
    } else {
        ""
    };
    (!variables.is_empty())
        .then(|| format!("Falls back to the environment variable {in_turn}.{demand}"))
}

fn default_sentence(attribute: &Field) -> Option<String> {
    let default = attribute.tf.default.as_ref()?;
    if attribute.has_secret() {
        return Some("Has a default.".into());
    }
    Some(format!("Defaults to {}.", code(&literal(default))))
}

fn labels(attribute: &Field) -> String {
    let mut labels = kind_name(attribute);
    if attribute.sensitive {
        labels += ", Sensitive";
    }
    if attribute.write_only {
        labels += ", Write-only";
    }
    if attribute.tf.deprecated.is_some() {
        labels += ", Deprecated";
    }
    labels
}

fn kind_name(attribute: &Field) -> String {
    let noun = if attribute.tf.block {
        "Block"
    } else {
        "Attributes"
    };
    match attribute.ty {
        _ if attribute.described_object().is_none() => type_name(&attribute.ty),
        Type::List(_) => format!("{noun} List"),
        Type::Set(_) => format!("{noun} Set"),
        Type::Map(_) => format!("{noun} Map"),
        _ => noun.into(),
    }
}

/// Paragraphs for an object's own attributes, followed by those of the objects inside it.
pub(super) fn describe(object: &Object, has_state: bool) -> Vec<String> {
    describe_object(object, has_state, None)
}

fn describe_object(object: &Object, has_state: bool, parent: Option<&Entry>) -> Vec<String> {
    let entries = sorted_entries(object, has_state, parent);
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
        if let Some(inner) = entry.attribute.ty.nested() {
            paragraphs.push(format!("<a id=\"{}\"></a>", entry.anchor()));
            paragraphs.push(format!("### Nested Schema for `{}`", entry.path));
            paragraphs.extend(describe_object(inner, has_state, Some(entry)));
        }
    }
    paragraphs
}

fn sorted_entries<'a>(
    object: &'a Object,
    has_state: bool,
    parent: Option<&Entry>,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for attribute in &object.fields {
        let path = match parent {
            None => attribute.name.to_string(),
            Some(parent) => format!("{}.{}", parent.path, attribute.name),
        };
        let group = Group::of(attribute, parent);
        entries.push(Entry {
            object,
            attribute,
            path,
            has_state,
            group,
        });
    }
    entries.sort_by_key(|entry| &entry.attribute.name);
    entries
}

#[test]
fn facts_start_a_sentence_of_their_own() {
    let with_fact = |description| item("`a`", description, &["Must match.".into()]);
    assert_eq!(with_fact("A member of"), "- `a` A member of. Must match.");
    assert_eq!(with_fact("Its (name.)"), "- `a` Its (name.) Must match.");
    assert_eq!(item("`a`", "A member", &[]), "- `a` A member");
}
