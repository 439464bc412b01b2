//! Which fields are sensitive.

use super::contents::has_part;
use super::shape::{Kind, Shape};
use super::views::Views;
use crate::model::Type;
use crate::names;

const SECRETS: [&str; 10] = [
    "password",
    "passphrase",
    "secret",
    "token",
    "credentials",
    "private_key",
    "api_key",
    "secret_key",
    "access_key",
    "authorization_header",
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

fn sounds_secret(name: &str) -> bool {
    SECRETS
        .iter()
        .any(|it| name == *it || name.ends_with(&format!("_{it}")))
}
