//! The "Schema" part of a page: every attribute, with all that the schema knows about it.

use super::example::literal;
use super::markdown::{code, prose};
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Role, Shape};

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
    let of = |shape: &Shape, subject: &str| {
        let format = shape.format.iter().map(|format| format!("be {format}"));
        let all: Vec<_> = format
            .chain(
                shape
                    .validators
                    .iter()
                    .filter_map(|validator| validator.demand(shape)),
            )
            .collect();
        (!all.is_empty()).then(|| {
            format!(
                "{subject} {}.",
                all.join(" and ")
                    .replace(" and be at ", " and at ")
                    .replace(" and have at most", " and at most")
            )
        })
    };
    of(shape, "Must")
        .into_iter()
        .chain(
            shape
                .element()
                .and_then(|_| of(shape.innermost(), "Each element must")),
        )
        .collect()
}

/// A list item: its head, the author's text, and the facts from the schema.
pub(super) fn item(head: &str, description: &str, facts: &[String]) -> String {
    let description = prose(description);
    let gap = if description.contains("\n\n")
        || description.contains("\n-")
        || description.ends_with(['`', '~'])
    {
        "\n\n"
    } else {
        " "
    };
    let opening = if description.starts_with("```") || description.starts_with("~~~") {
        "\n\n"
    } else {
        " "
    };
    let gap = if description.is_empty() { "" } else { gap };
    let text = format!(
        "- {head}{opening}{description}{gap}{}",
        prose(&facts.join(" "))
    );
    text.trim_end()
        .replace('\n', "\n  ")
        .replace("\n  \n", "\n\n")
}

fn anchor(attribute: &Attribute, path: &str) -> String {
    format!(
        "{}--{}",
        if attribute.block {
            "nestedblock"
        } else {
            "nestedatt"
        },
        path.replace('.', "--")
    )
}

fn entry(
    object: &ObjectSchema,
    attribute: &Attribute,
    path: &str,
    role: Role,
    is_read_only: bool,
) -> String {
    let shape = &attribute.shape;
    let kind = match attribute.nested().map(|(nesting, _)| nesting) {
        None => type_name(shape),
        Some(nesting) => {
            let collection = if matches!(nesting, Nesting::Single | Nesting::Group) {
                String::new()
            } else {
                format!(" {nesting:?}")
            };
            format!(
                "{}{collection}",
                if attribute.block {
                    "Block"
                } else {
                    "Attributes"
                }
            )
        }
    };
    let marks = [
        (
            shape.sensitive || shape.innermost().sensitive,
            ", Sensitive",
        ),
        (shape.write_only, ", Write-only"),
        (attribute.deprecation.is_some(), ", Deprecated"),
    ];
    let marks: String = marks
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, mark)| *mark)
        .collect();

    let mut facts = if is_read_only {
        Vec::new()
    } else {
        demands(shape)
    };
    facts.extend(
        attribute
            .env
            .iter()
            .map(|variable| format!("Falls back to the environment variable {}.", code(variable))),
    );
    facts.extend(
        attribute
            .default
            .iter()
            .filter(|_| !is_read_only)
            .map(|default| match shape.any(&Shape::is_secret) {
                true => "Has a default.".into(),
                false => format!("Defaults to {}.", code(&literal(default))),
            }),
    );
    facts.extend(
        attribute
            .optional
            .then(|| "The provider chooses it if it is left out.".into()),
    );
    facts.extend(
        object
            .rules
            .iter()
            .filter(|rule| rule.binds(&attribute.name))
            .map(|rule| rule.describe()),
    );
    facts.extend(attribute.key.then(|| "Identifies the element.".into()));
    facts.extend(
        (attribute.replace && role == Role::Resource && !is_read_only)
            .then(|| "Changing it replaces the resource.".into()),
    );
    facts.extend(
        attribute
            .deprecation
            .iter()
            .filter(|advice| !advice.is_empty())
            .map(|advice| format!("**Deprecated:** {advice}")),
    );
    facts.extend(
        shape
            .innermost()
            .as_object()
            .map(|_| format!("See [below](#{}).", anchor(attribute, path))),
    );
    item(
        &format!("`{}` ({kind}{marks})", attribute.name),
        attribute.described(),
        &facts,
    )
}

/// Paragraphs for the object at `parent`, followed by those of the objects inside it.
pub(super) fn describe(
    object: &ObjectSchema,
    parent: &str,
    role: Role,
    in_read_only: bool,
) -> Vec<String> {
    let path = |attribute: &Attribute| {
        format!("{parent}.{}", attribute.name)
            .trim_start_matches('.')
            .to_owned()
    };
    let is_read_only = |attribute: &Attribute| in_read_only || attribute.is_read_only();
    let group_of = |it: &Attribute| {
        if is_read_only(it) {
            "Read-Only"
        } else if it.is_required() {
            "Required"
        } else {
            "Optional"
        }
    };
    let mut sorted: Vec<_> = object.attributes.iter().collect();
    sorted.sort_by_key(|attribute| &attribute.name);

    let mut paragraphs = Vec::new();
    for group in ["Required", "Optional", "Read-Only"] {
        let members = sorted
            .iter()
            .filter(|attribute| group_of(attribute) == group);
        let entries: Vec<_> = members
            .map(|it| entry(object, it, &path(it), role, is_read_only(it)))
            .collect();
        if !entries.is_empty() {
            paragraphs.extend([
                if parent.is_empty() {
                    format!("### {group}")
                } else {
                    format!("{group}:")
                },
                entries.join("\n"),
            ]);
        }
    }
    for (attribute, inner) in sorted
        .iter()
        .filter_map(|it| Some((it, it.shape.innermost().as_object()?)))
    {
        let path = path(attribute);
        paragraphs.extend([
            format!("<a id=\"{}\"></a>", anchor(attribute, &path)),
            format!("### Nested Schema for `{path}`"),
        ]);
        paragraphs.extend(describe(inner, &path, role, is_read_only(attribute)));
    }
    paragraphs
}
