//! Which fields are sensitive.

use super::contents::has_part;
use super::shape::{Kind, Shape};
use super::views::Views;
use crate::names;
use tfsdk_model::names::SECRETS;
use tfsdk_model::{Field, Type};

/// As the last word, these say something about a secret, and are not it.
const ABOUT: [&str; 24] = [
    "id",
    "ids",
    "name",
    "names",
    "type",
    "url",
    "uri",
    "endpoint",
    "at",
    "on",
    "date",
    "time",
    "expiry",
    "expiration",
    "expires",
    "ttl",
    "lifetime",
    "policy",
    "method",
    "mode",
    "scope",
    "scopes",
    "status",
    "version",
];
/// What a token, key or secret may call its content.
const CONTENTS: [&str; 12] = [
    "key",
    "value",
    "values",
    "data",
    "hash",
    "digest",
    "sha1",
    "sha256",
    "plaintext",
    "content",
    "payload",
    "pem",
];

pub(super) fn is_secret(name: &str, views: &Views<'_>, ty: &Type) -> bool {
    // The fields of an object are judged one by one.
    let is_opaque = ty.nested().is_none();
    let holds_secret = |it: &Shape<'_>| is_opaque && has_part(it, is_secret_part);
    let is_text = !matches!(ty, Type::Bool | Type::Integer(_) | Type::Float);
    (sounds_secret(name) && is_text) || views.all().any(|it| is_marked(it) || holds_secret(it))
}

fn is_secret_part(name: &str, part: &Shape<'_>) -> bool {
    let is_text = !matches!(part.kind, Kind::Bool | Kind::Integer | Kind::Float);
    is_marked(part) || (is_text && sounds_secret(&names::snake(name)))
}

fn is_marked(shape: &Shape<'_>) -> bool {
    shape.is("x-sensitive")
        || shape.text("format") == Some("password")
        || (shape.is("writeOnly") && shape.kind == Kind::String)
}

/// When in doubt, it does.
pub(super) fn sounds_secret(name: &str) -> bool {
    let joined = name.replace('_', "");
    let last = name.rsplit('_').next().unwrap_or_default();
    SECRETS.iter().any(|it| joined.contains(it)) && !ABOUT.contains(&last)
}

/// `subject` is what the object around the field is called.
pub(super) fn hide_content(field: &mut Field, subject: &str) {
    let subject = super::naming::singular(subject);
    let is_of_secret = sounds_secret(&subject) || subject.ends_with("key");
    let is_content = CONTENTS.contains(&field.name.rsplit('_').next().unwrap_or_default());
    let is_text = matches!(
        field.ty.element().unwrap_or(&field.ty),
        Type::String | Type::Json
    );
    if is_of_secret && is_content && is_text && !field.name.contains("public") {
        field.sensitive = true;
    }
}
