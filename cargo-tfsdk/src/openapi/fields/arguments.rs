//! Whether an argument must be set, and how it is unset.

use crate::openapi::views::{Change, Property, Views};
use crate::openapi::{constraints, example};
use tfsdk_model::rest::Clear;
use tfsdk_model::{Field, Presence, Type};

/// An object seldom does without these, whatever its description says.
const NEVER_EMPTY: [&str; 13] = [
    "api_version",
    "name",
    "title",
    "email",
    "state",
    "status",
    "type",
    "kind",
    "mode",
    "style",
    "region",
    "visibility",
    "version",
];

pub(super) fn describe_argument(field: &mut Field, property: &Property<'_>, views: &Views<'_>) {
    let written = views.written().expect("it is an argument");
    constraints::add_validators(field, written);
    field.tf.deprecated = written
        .is("deprecated")
        .then(|| "The API's description marks this as deprecated.".into());
    field.tf.replace = property.is_fixed;
    let default = written
        .keyword("default")
        .filter(|_| field.ty.element().is_none() && !field.sensitive);
    // The default of one variant must not be sent with the others.
    let depends_on_variant = property.is_partial && default.is_some();
    let default = default.filter(|_| !depends_on_variant);
    // Terraform generates no configuration for what is deprecated, so a default would reset it after an import.
    if default.is_some() && field.tf.deprecated.is_some() && views.read.is_some() {
        field.set_presence(Presence::OptionalComputed);
    } else if let Some(default) = default.and_then(|it| constraints::accepted(field, it)) {
        field.set_default(default);
    } else if property.is_required || (property.is_required_by_update && views.read.is_none()) {
        field.set_presence(Presence::Required);
        field.example = example::of(field, written);
    } else if let Some(clearing) = clearing(field, property, views) {
        field.presence = Presence::Optional;
        field.rest.clear = Some(clearing);
    } else if let Some(read) = &views.read {
        let is_never_null =
            property.is_always_returned || (field.ty == Type::Bool && !read.is_nullable);
        (field.presence, field.nullable) = (Presence::OptionalComputed, !is_never_null);
        field.tf.stable = (!depends_on_variant).then_some(true);
    } else {
        field.presence = Presence::Optional;
    }
}

/// How to unset an optional argument; `None` if the API may give it a value of its own instead.
fn clearing(field: &Field, property: &Property<'_>, views: &Views<'_>) -> Option<Clear> {
    let written = views.update.as_ref().or(views.create.as_ref())?;
    let has_default = views
        .all()
        .filter_map(|it| it.keyword("default"))
        .any(|it| !is_empty(it));
    if views.change == Change::Replacement || has_default || property.is_required_by_update {
        return None;
    }
    // An import's generated configuration lacks a deprecated argument, and must not clear it.
    if field.tf.deprecated.is_some() {
        return None;
    }
    let may_be_null = views
        .read
        .as_ref()
        .map_or(written.is_nullable, |it| it.is_nullable);
    let may_be_empty = match &field.ty {
        Type::String => {
            !is_never_empty(&field.name)
                && written.text("format").is_none()
                && constraints::accepted(field, &"".into()).is_some()
        }
        ty => ty.element().is_some() && field.tf.length.min.is_none(),
    };
    let is_unset_when_empty =
        may_be_empty && (field.ty != Type::String || !property.is_always_returned);
    match views.change {
        Change::Overwritten => {
            (may_be_null || is_unset_when_empty || views.read.is_none()).then_some(Clear::Omit)
        }
        _ if may_be_null && written.is_nullable => Some(Clear::Null),
        _ => is_unset_when_empty.then_some(Clear::Zero),
    }
}

fn is_never_empty(name: &str) -> bool {
    let is_kind_of_thing = ["_type", "_mode", "_style", "_status"]
        .iter()
        .any(|it| name.ends_with(it));
    NEVER_EMPTY.contains(&name) || is_kind_of_thing || name.starts_with("default_")
}

fn is_empty(json: &serde_json::Value) -> bool {
    ["\"\"", "[]", "{}"].contains(&&*json.to_string())
}
