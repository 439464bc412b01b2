//! Judges a configuration, finding all its errors in one pass. Checks on unknowns wait: the host
//! validates again once the values are known.

use super::{Attribute, Kind, ObjectSchema, Shape, Validator};
use crate::Error;
use crate::diagnostic::{Diagnostic, Severity};
use crate::value::{Path, Step, Value, ValueError};
use std::borrow::Cow;
use std::collections::HashSet;

/// Whether the host keeps write-only values out of state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WriteOnlySupport {
    Present,
    Lacking,
}

pub(crate) struct Validation {
    write_only: WriteOnlySupport,
    path: Path,
    secret: bool,
    found: Vec<Diagnostic>,
}

impl Validation {
    pub(crate) fn run(shape: &Shape, value: &Value) -> Vec<Diagnostic> {
        Self::for_host(shape, value, WriteOnlySupport::Present)
    }

    pub(crate) fn for_host(
        shape: &Shape,
        value: &Value,
        write_only: WriteOnlySupport,
    ) -> Vec<Diagnostic> {
        let mut validation = Self {
            write_only,
            path: Path::root(),
            secret: false,
            found: Vec::new(),
        };
        validation.value(shape, value);
        validation.found
    }

    fn report(&mut self, severity: Severity, problem: Error) {
        self.found
            .push(problem.under(&self.path).into_diagnostic(severity));
    }

    fn fail(&mut self, summary: &str, predicate: impl std::fmt::Display) {
        let subject = if self.path.is_root() {
            "The value".into()
        } else {
            format!("`{}`", self.path)
        };
        self.report(
            Severity::Error,
            Error::new(summary).detail(format!("{subject} {predicate}.")),
        );
    }

    fn inside(&mut self, step: Step, judge: impl FnOnce(&mut Self)) {
        self.path.0.push(step);
        judge(self);
        self.path.0.pop();
    }

    fn value(&mut self, shape: &Shape, value: &Value) {
        if value.is_unknown() {
            return;
        }
        if value.is_null() {
            if !shape.nullable && !matches!(shape.kind, Kind::Dynamic) {
                self.fail("Invalid value", "must not be null");
            }
            return;
        }
        let was_secret = self.secret;
        self.secret |= shape.is_secret();
        let start = self.found.len();
        self.contents(shape, value);
        if self.may_decode(value, start) && loses_an_element(shape, value) {
            self.fail(
                "Duplicate element",
                "has two elements that the provider takes for the same; remove one",
            );
        }
        match shape
            .check
            .filter(|_| self.may_decode(value, start))
            .map(|check| check(&shape.as_handlers_see(value)))
        {
            Some(Err(error)) => self.undecodable(&error, value),
            _ => self.validators(shape, value, start),
        }
        self.warnings(shape, value, start);
        self.secret = was_secret;
    }

    /// The author's types and validators see only known values, in which no error has been found
    /// since `start`.
    fn may_decode(&self, value: &Value, start: usize) -> bool {
        let has_error = self.found[start..]
            .iter()
            .any(|found| found.severity == Severity::Error);
        !has_error && value.is_wholly_known()
    }

    fn validators(&mut self, shape: &Shape, value: &Value, start: usize) {
        for validator in &shape.validators {
            if let Validator::Custom(validate) = validator {
                if self.may_decode(value, start)
                    && let Err(error) = validate(&shape.as_handlers_see(value))
                {
                    self.report(Severity::Error, error.or_summary(|| "Invalid value".into()));
                }
            } else if !validator.allows(value) {
                let demand = validator.demand(shape).unwrap_or_default();
                self.fail("Invalid value", format!("must {demand}"));
            }
        }
    }

    fn warnings(&mut self, shape: &Shape, value: &Value, start: usize) {
        for warning in &shape.warnings {
            if self.may_decode(value, start)
                && let Some(found) = warning(&shape.as_handlers_see(value), &self.path)
            {
                self.report(Severity::Warning, found);
            }
        }
    }

    fn undecodable(&mut self, error: &ValueError, value: &Value) {
        // Any argument may be marked sensitive without the provider knowing.
        let quotes_value = |cause: &&str| {
            value
                .as_str()
                .is_some_and(|text| text.len() > 3 && cause.contains(text))
        };
        match error
            .cause()
            .filter(|cause| !self.secret && !quotes_value(cause))
        {
            Some(cause) => self.fail(
                "Invalid value",
                format_args!("is invalid: {error}: {cause}"),
            ),
            None => self.fail("Invalid value", format_args!("is invalid: {error}")),
        }
    }

    fn contents(&mut self, shape: &Shape, value: &Value) {
        for child in shape.children(value) {
            match child.place.attribute() {
                Some(attribute) if child.value.is_null() && !attribute.is_required() => {}
                None if shape.drops_entry(child.value) => {}
                Some(attribute) => self.inside(child.place.step(), |this| {
                    this.attribute(attribute, child.value)
                }),
                None => self.inside(child.place.step(), |this| {
                    this.value(child.shape, child.value)
                }),
            }
        }
        match &shape.kind {
            Kind::Object(object) => self.rules_and_hooks(shape, object, value),
            Kind::List(element) | Kind::Set(element) => self.distinct_elements(element, value),
            _ => {}
        }
    }

    fn distinct_elements(&mut self, element: &Shape, collection: &Value) {
        let keys = element.keys();
        if !keys.is_empty() {
            let key_of = |item: Value| match item {
                Value::Unknown(_) => item,
                _ => Value::List(keys.iter().map(|key| item.get(&key.name).clone()).collect()),
            };
            if has_repeats(element, collection, key_of) {
                let names = super::list_names(keys.iter().map(|key| &key.name), "and");
                self.fail(
                    "Duplicate element",
                    format_args!("has two elements with the same {names}"),
                );
            }
            return;
        }
        let may_merge = matches!(collection, Value::Set(_))
            && element.any_attribute(&|it| it.default.is_some() || it.has_alias());
        if may_merge && has_repeats(element, collection, |item| item) {
            self.fail(
                "Duplicate element",
                "has two elements that are the same once defaults are filled in",
            );
        }
    }

    fn rules_and_hooks(&mut self, shape: &Shape, object: &ObjectSchema, value: &Value) {
        for error in object
            .rules
            .iter()
            .filter_map(|rule| object.judge(rule, value))
        {
            self.report(Severity::Error, error);
        }
        for hook in &object.hooks {
            let written = shape.as_written(value.clone());
            for mut found in hook(shape.with_defaults(value.clone()), written) {
                found.path = self.path.join(&found.path);
                self.found.push(found);
            }
        }
    }

    fn attribute(&mut self, attribute: &Attribute, value: &Value) {
        if value.is_null() {
            return self.fail("Missing argument", "is required, and must not be null");
        }
        let is_set = !value.is_unknown() && !attribute.is_absent(value);
        if is_set && attribute.is_read_only() {
            return self.fail(
                "Read-only attribute",
                "is set by the provider, and cannot be configured",
            );
        }
        if is_set && attribute.shape.write_only && self.write_only == WriteOnlySupport::Lacking {
            return self.fail(
                "Unsupported argument",
                "is write-only, which needs Terraform or OpenTofu 1.11 or later",
            );
        }
        if let Some(advice) = attribute.deprecation.as_ref().filter(|_| is_set) {
            let detail = format!("`{}` is deprecated. {advice}", self.path);
            self.report(
                Severity::Warning,
                Error::new("Deprecated argument").detail(detail.trim_end()),
            );
        }
        self.value(&attribute.shape, value);
    }
}

/// Elements that mean the same by their type's equality may merge, since the result then means the same too.
fn loses_an_element(set: &Shape, value: &Value) -> bool {
    let (Some(merge), Some(element)) = (
        set.merging.filter(|_| value.child_count() > 1),
        set.element(),
    ) else {
        return false;
    };
    let given = set.as_handlers_see(value);
    let Some(left) = merge(&given)
        .ok()
        .filter(|it| it.child_count() < given.child_count())
    else {
        return false;
    };
    let left = element.index_by_meaning(left.items());
    let is_kept = |item: &Value| {
        left.candidates(item)
            .iter()
            .any(|it| element.means_same(item, it))
    };
    !given.items().iter().all(is_kept)
}

/// Whether two elements, with their defaults, are known to have the same `identity`.
fn has_repeats(element: &Shape, collection: &Value, identity: impl Fn(Value) -> Value) -> bool {
    let mut seen = HashSet::new();
    collection
        .items()
        .iter()
        .map(|item| identity(element.with_defaults(item.clone())))
        .filter(Value::is_wholly_known)
        .any(|identity| !seen.insert(identity))
}

impl Shape {
    /// [`with_defaults`](Self::with_defaults), with no copy where there is nothing to fill in.
    fn as_handlers_see<'v>(&self, value: &'v Value) -> Cow<'v, Value> {
        if self.any_attribute(&|it| it.default.is_some() || it.block) {
            Cow::Owned(self.with_defaults(value.clone()))
        } else {
            Cow::Borrowed(value)
        }
    }

    /// Makes null of the blocks that were left out, which the host sends in their empty form.
    pub(crate) fn as_written(&self, mut value: Value) -> Value {
        self.visit_objects(&mut value, &mut |object, value| {
            for block in object.attributes.iter().filter(|it| it.block) {
                if block.is_absent(value.get(&block.name)) {
                    value.put(&block.name, Value::Null);
                }
            }
        });
        value
    }

    /// Fills in what was left out: defaults, and the empty form of blocks.
    pub(crate) fn with_defaults(&self, mut value: Value) -> Value {
        self.visit_objects(&mut value, &mut |object, value| {
            for attribute in object
                .attributes
                .iter()
                .filter(|a| a.default.is_some() || a.block)
            {
                if value.get(&attribute.name).is_null() {
                    value.put(
                        &attribute.name,
                        attribute
                            .default
                            .clone()
                            .unwrap_or_else(|| attribute.absent()),
                    );
                }
            }
        });
        value
    }
}
