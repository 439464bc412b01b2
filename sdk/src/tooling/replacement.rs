//! What forces replacement. Terraform's schema does not say, so `schema` records it beside that.

use crate::registry::provider::ProviderType;
use crate::schema::{Attribute, Likeness, Shape};
use crate::value::{Value, json};
use serde_json::{Value as Json, json};

/// An argument of a resource, at any depth.
struct Argument<'a> {
    /// Such as `acme_disk.boot.order`.
    path: String,
    attribute: &'a Attribute,
    parent: Parent,
}

#[derive(Clone, Copy, PartialEq)]
enum Parent {
    UpdatesInPlace,
    /// It, or something around it, is `replace`.
    Replaces,
}

/// By the path of each argument.
pub(super) fn record(provider: &ProviderType) -> Json {
    let arguments = arguments(provider);
    arguments.iter().map(|it| (&it.path, it.record())).collect()
}

/// The arguments whose default asks for another object than when `saved` was recorded.
pub(super) fn changed_defaults(saved: &Json, provider: &ProviderType) -> Vec<String> {
    let has_changed = |it: &Argument<'_>| {
        saved
            .get(&it.path)
            .is_some_and(|old| it.default_replaces(old))
    };
    arguments(provider)
        .into_iter()
        .filter(has_changed)
        .map(|it| it.path)
        .collect()
}

fn arguments(provider: &ProviderType) -> Vec<Argument<'_>> {
    let mut found = Vec::new();
    for (name, resource) in provider.resources.iter() {
        collect(
            &resource.schema().shape,
            name,
            Parent::UpdatesInPlace,
            &mut found,
        );
    }
    found
}

fn collect<'a>(shape: &'a Shape, path: &str, parent: Parent, found: &mut Vec<Argument<'a>>) {
    let attributes = shape.innermost().attributes();
    for attribute in attributes.iter().filter(|it| !it.is_read_only()) {
        let path = format!("{path}.{}", attribute.name);
        found.push(Argument {
            path: path.clone(),
            attribute,
            parent,
        });
        let as_parent = if attribute.replace {
            Parent::Replaces
        } else {
            parent
        };
        collect(&attribute.shape, &path, as_parent, found);
    }
}

impl Argument<'_> {
    fn replaces(&self) -> bool {
        self.attribute.replace || self.parent == Parent::Replaces
    }

    fn record(&self) -> Json {
        let mut record = json!({});
        if self.replaces() {
            record["replace"] = true.into();
        }
        if self.attribute.is_required() {
            record["required"] = true.into();
        }
        if self.attribute.unreadable {
            record["unreadable"] = true.into();
        }
        if self.attribute.shape.unordered {
            record["unordered"] = true.into();
        }
        if self.attribute.default.is_some() {
            if self.attribute.is_sensitive_anywhere() {
                record["default_sha256"] = self.default_digest().into();
            } else {
                record["default"] = self.default_text().into();
            }
        }
        record
    }

    /// As text, which keeps every digit of a number.
    fn default_text(&self) -> String {
        let default = self.attribute.default.as_ref();
        json::encode(default.unwrap_or(&Value::Null)).unwrap_or_default()
    }

    fn default_digest(&self) -> String {
        hex::encode(ring::digest::digest(
            &ring::digest::SHA256,
            self.default_text().as_bytes(),
        ))
    }

    /// Whether a configuration that leaves it out now asks for another object.
    fn default_replaces(&self, old: &Json) -> bool {
        let Attribute { shape, default, .. } = self.attribute;
        let is_always_written = old["required"] == true || self.attribute.is_required();
        let is_left_to_provider = default.is_none() && shape.computed;
        if is_always_written || is_left_to_provider {
            return false;
        }
        if let Some(digest) = old.get("default_sha256") {
            return self.replaces() && *digest != self.default_digest();
        }
        let old_default = old["default"].as_str().unwrap_or("null");
        // One that no longer decodes is reported as retyped.
        let Ok(old_default) = json::decode(old_default.as_bytes(), &shape.ty()) else {
            return false;
        };
        let new_default = default.as_ref().unwrap_or(&Value::Null);
        if self.replaces() {
            !Likeness::Lenient.holds(shape, &old_default, new_default)
        } else {
            differs_in_replace_fields(shape, &old_default, new_default)
        }
    }
}

fn differs_in_replace_fields(shape: &Shape, old: &Value, new: &Value) -> bool {
    let old = replace_fields(shape, old);
    let new = replace_fields(shape, new);
    let is_same = |(old, new): (&Field<'_>, &Field<'_>)| {
        std::ptr::eq(old.shape, new.shape)
            && Likeness::Lenient.holds(old.shape, old.value, new.value)
    };
    old.len() != new.len() || !old.iter().zip(&new).all(is_same)
}

struct Field<'a> {
    shape: &'a Shape,
    value: &'a Value,
}

/// Those that are set, at any depth.
fn replace_fields<'a>(shape: &'a Shape, value: &'a Value) -> Vec<Field<'a>> {
    let mut found = Vec::new();
    for child in shape.children(value).filter(|it| !it.value.is_null()) {
        if child.place.attribute().is_some_and(|it| it.replace) {
            found.push(Field {
                shape: child.shape,
                value: child.value,
            });
        } else {
            found.extend(replace_fields(child.shape, child.value));
        }
    }
    found
}
