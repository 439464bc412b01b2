//! Whether two states mean the same, and where they do not.

use crate::Result;
use crate::registry::resource::ResourceType;
use crate::schema::{Attribute, Kind, Likeness, Pairing, Shape};
use crate::tooling::written::{Expressions, from_value};
use crate::value::{Path, Value};
use serde_json::Value as Json;
use tfsdk_model::names::{self, is_within};
use tfsdk_model::questions::{Alike, Compare, Difference};

pub(super) fn alike(resource: &ResourceType, asked: &Alike) -> Result<Vec<String>> {
    let schema = resource.schema();
    let decode = |state: &Json| -> Result<Value> {
        Ok(schema
            .shape
            .without_unreadable(schema.decode_json(state.to_string().as_bytes())?))
    };
    let (stored, imported) = (decode(&asked.stored)?, decode(&asked.imported)?);
    let mut alike = Vec::new();
    for attribute in &schema.object().attributes {
        let name = &attribute.name;
        let is_equal =
            Likeness::Lenient.holds(&attribute.shape, stored.get(name), imported.get(name));
        // No API knows the timeouts.
        if is_equal || resource.is_timeouts(attribute) {
            alike.extend(attribute.written_names().map(ToString::to_string));
        }
    }
    Ok(alike)
}

pub(super) fn differences(resource: &ResourceType, asked: &Compare) -> Vec<Difference> {
    let schema = resource.schema();
    let mut ignored = Vec::from_iter(asked.ignored.iter().map(|it| &**it));
    let timeouts = schema
        .object()
        .attributes
        .iter()
        .filter(|it| resource.is_timeouts(it));
    ignored.extend(timeouts.map(|it| &*it.name));
    let mut comparison = Comparison {
        ignored,
        is_import: asked.comparison.is_of_import(),
        is_plan: asked.comparison.is_to_plan(),
        found: Vec::new(),
    };
    let [mut expected, mut found] =
        [&asked.expected, &asked.found].map(|it| Expressions::AsText.to_value(&schema.shape, it));
    comparison.blank_ignored(&schema.shape, "", &mut expected);
    comparison.blank_ignored(&schema.shape, "", &mut found);
    comparison.values(&schema.shape, &Site::default(), &expected, &found);
    comparison.found
}

struct Comparison<'a> {
    ignored: Vec<&'a str>,
    is_import: bool,
    is_plan: bool,
    found: Vec<Difference>,
}

#[derive(Clone, Default)]
struct Site {
    argument: String,
    path: Path,
    is_secret: bool,
    is_read_only: bool,
    is_replace: bool,
}

impl Comparison<'_> {
    /// Beforehand, so that elements are paired without regard to these.
    fn blank_ignored(&self, shape: &Shape, outer: &str, value: &mut Value) {
        shape.visit_children(value, |child| {
            let Some(attribute) = child.place.attribute() else {
                return self.blank_ignored(child.shape, outer, child.value);
            };
            let name = names::nested(outer, &attribute.name);
            let is_ignored = self.ignored.iter().any(|it| is_within(&name, it));
            if is_ignored || (self.is_import && attribute.unreadable) {
                *child.value = Value::Null;
            }
            self.blank_ignored(child.shape, &name, child.value);
        });
    }

    fn values(&mut self, shape: &Shape, site: &Site, expected: &Value, found: &Value) {
        if Likeness::Lenient.holds(shape, expected, found) {
            return;
        }
        if is_reordered(shape, expected, found) {
            return self.note(shape, site, expected, found);
        }
        let has_same_parts = shape.innermost().as_object().is_some()
            && !expected.is_null()
            && expected.child_count() == found.child_count();
        if !has_same_parts {
            return self.note(shape, site, expected, found);
        }
        for pair in Pairing::SameObjects.pairs(shape, expected, found) {
            let other = pair
                .other
                .or(pair.place.find_in(found))
                .unwrap_or(&Value::Null);
            let mut inner = site.clone();
            inner.path = site.path.with(pair.place.step());
            inner.is_secret |= shape.is_secret();
            if let Some(attribute) = pair.place.attribute() {
                if self.excuses(attribute, pair.value, other) {
                    continue;
                }
                inner.argument = names::nested(&site.argument, &attribute.name);
                inner.is_read_only |= attribute.is_read_only();
                inner.is_replace |= attribute.replace;
            }
            self.values(pair.shape, &inner, pair.value, other);
        }
    }

    fn excuses(&self, attribute: &Attribute, expected: &Value, found: &Value) -> bool {
        let may_be_unrecorded = attribute.required || attribute.is_in_required_choice;
        let is_unknown = self.is_plan && attribute.shape.computed && expected.is_null();
        is_unknown
            || attribute.shape.write_only
            || (self.is_import && may_be_unrecorded && found.is_null())
    }

    fn note(&mut self, shape: &Shape, site: &Site, expected: &Value, found: &Value) {
        let is_secret = site.is_secret || shape.any(&Shape::is_secret);
        let shown = |value: &Value| {
            if is_secret && !value.is_null() {
                "(sensitive)".to_owned()
            } else {
                from_value(value).to_string()
            }
        };
        self.found.push(Difference {
            argument: site.argument.clone(),
            text: format!(
                "`{}` is {}, not {}",
                site.path,
                shown(found),
                shown(expected)
            ),
            is_read_only: site.is_read_only,
            is_missing: found.is_null() || shape.is_empty(found),
            has_other_size: expected.child_count() != found.child_count(),
            should_be_unset: expected.is_null() || shape.is_empty(expected),
            is_replace: site.is_replace && !site.is_read_only,
            is_reordered: is_reordered(shape, expected, found),
        });
    }
}

fn is_reordered(shape: &Shape, expected: &Value, found: &Value) -> bool {
    let mut unordered = shape.clone();
    unordered.unordered = true;
    matches!(shape.kind, Kind::List(_)) && Likeness::Lenient.holds(&unordered, expected, found)
}
