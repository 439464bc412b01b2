//! Which arguments name an object. A made-up value for one could reach an object that is not the test's.

use crate::schema::{Attribute, Kind, ObjectSchema, Validator};
use serde_json::Value as Json;
use tfsdk_model::names::last_word;

/// The last word of an argument that names its own object.
const OWN_NAMES: [&str; 8] = [
    "name", "key", "slug", "path", "filename", "username", "login", "handle",
];
const IDS: [&str; 6] = ["id", "ids", "uuid", "arn", "arns", "pk"];
/// The last word of a number that counts or measures something.
const QUANTITIES: [&str; 20] = [
    "size", "count", "length", "port", "ttl", "bits", "bytes", "gb", "mb", "seconds", "minutes",
    "hours", "days", "millis", "version", "priority", "weight", "replicas", "limit", "capacity",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Names {
    Nothing,
    /// A made-up value must be one that no object has.
    Itself,
    /// Such as its parent. Only the author can give a value.
    Another,
}

/// How a resource's object is found.
pub(super) struct Address<'a> {
    pub(super) resource: &'a ObjectSchema,
    /// The template of the ID to import by.
    pub(super) import_id: &'a str,
    pub(super) state: &'a Json,
}

impl Address<'_> {
    /// `name` is like `rule.port`.
    pub(super) fn what_is_named_by(&self, attribute: &Attribute, name: &str) -> Names {
        let shape = attribute.shape.innermost();
        let is_text = matches!(shape.kind, Kind::String) && !is_numeric(&self.state[name]);
        let is_choice = shape
            .validators
            .iter()
            .any(|it| matches!(it, Validator::OneOf(_)));
        let is_nested = name.contains('.');
        if attribute.is_parent
            || IDS.contains(&last_word(name)) && !attribute.key && !self.is_own_key(name)
        {
            Names::Another
        } else if !is_nested && self.is_key(attribute) {
            if is_text && !is_choice && self.is_own_key(name) {
                Names::Itself
            } else {
                Names::Another
            }
        } else if is_choice
            || is_nested
            || !shape.is_primitive()
            || matches!(shape.kind, Kind::Bool)
        {
            Names::Nothing
        } else if !is_text {
            // A number that replaces the object may be its parent's.
            let is_quantity = QUANTITIES.contains(&last_word(name))
                || !shape.validators.is_empty()
                || shape.check.is_some() && !matches!(shape.kind, Kind::Number);
            let may_be_parent = attribute.replace && attribute.is_required() && !is_quantity;
            if may_be_parent {
                Names::Another
            } else {
                Names::Nothing
            }
        } else if OWN_NAMES.contains(&last_word(name)) {
            Names::Itself
        } else {
            Names::Nothing
        }
    }

    fn is_key(&self, attribute: &Attribute) -> bool {
        attribute.identity
            || self
                .import_id
                .contains(&format!("self.{}}}", attribute.name))
    }

    /// Of several keys, the others name what the object is inside.
    fn is_own_key(&self, name: &str) -> bool {
        let keys = self
            .resource
            .attributes
            .iter()
            .filter(|it| self.is_key(it) && !it.is_parent);
        let own = keys.max_by_key(|it| (it.is_read_only(), OWN_NAMES.contains(&&*it.name)));
        own.is_some_and(|it| it.name == name)
    }
}

fn is_numeric(value: &Json) -> bool {
    value.as_str().is_some_and(|it| it.parse::<u64>().is_ok())
}
