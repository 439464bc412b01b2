//! Judges a configuration, finding all its errors in one pass. Checks on unknowns wait: the host
//! validates again once the values are known.

use super::{Attribute, Kind, ObjectSchema, Shape, Validator};
use crate::Error;
use crate::diagnostic::{Diagnostic, Severity};
use crate::value::{Path, Step, Value, ValueError};
use std::collections::HashSet;

pub(crate) struct Validation {
    write_only_allowed: bool,
    path: Path,
    secret: bool,
    found: Vec<Diagnostic>,
}

impl Validation {
    pub(crate) fn run(shape: &Shape, value: &Value, write_only_allowed: bool) -> Vec<Diagnostic> {
        let mut validation = Self {
            write_only_allowed,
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

    fn error_count(&self, since: usize) -> usize {
        self.found[since..]
            .iter()
            .filter(|found| found.severity == Severity::Error)
            .count()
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
        let (start, was_secret) = (self.found.len(), self.secret);
        self.secret |= shape.is_secret();
        self.contents(shape, value);
        let may_decode = |this: &Self| this.error_count(start) == 0 && value.is_wholly_known();
        match shape
            .check
            .filter(|_| may_decode(self))
            .map(|check| check(value))
        {
            Some(Err(error)) => self.undecodable(&error, value),
            _ => {
                for validator in &shape.validators {
                    match validator {
                        Validator::Custom(validate) if may_decode(self) => {
                            if let Err(error) = validate(value) {
                                self.report(
                                    Severity::Error,
                                    error.or_summary(|| "Invalid value".into()),
                                );
                            }
                        }
                        _ if validator.allows(value) => {}
                        _ => self.fail(
                            "Invalid value",
                            format!("must {}", validator.demand(shape).unwrap_or_default()),
                        ),
                    }
                }
            }
        }
        self.secret = was_secret;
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
        match (&shape.kind, value) {
            (Kind::Object(object), _) => self.object(shape, object, value),
            (Kind::Map(element), Value::Map(entries)) => {
                for (key, item) in entries {
                    self.inside(Step::Key(key.clone()), |this| this.value(element, item));
                }
            }
            _ => {
                for (index, (element, item)) in shape
                    .elements()
                    .iter()
                    .cycle()
                    .zip(value.items())
                    .enumerate()
                {
                    let step = if matches!(value, Value::Set(_)) {
                        Step::Member
                    } else {
                        Step::Index(index)
                    };
                    self.inside(step, |this| this.value(element, item));
                }
                self.distinct_elements(shape, value);
            }
        }
    }

    fn distinct_elements(&mut self, shape: &Shape, value: &Value) {
        let Some(element) = shape.element() else {
            return;
        };
        let keys: Vec<_> = element
            .as_object()
            .into_iter()
            .flat_map(ObjectSchema::keys)
            .collect();
        let merges =
            matches!(value, Value::Set(_)) && element.any_attribute(&|a| a.default.is_some());
        if keys.is_empty() && !merges {
            return;
        }
        let mut seen = HashSet::new();
        let repeats = value.items().iter().any(|item| {
            let item = element.with_defaults(item.clone());
            let identity = match &keys[..] {
                _ if item.is_unknown() => item,
                [] => item,
                keys => Value::List(keys.iter().map(|key| item.get(&key.name).clone()).collect()),
            };
            identity.is_wholly_known() && !seen.insert(identity)
        });
        if repeats && keys.is_empty() {
            self.fail(
                "Duplicate element",
                "has two elements that are the same once defaults are filled in",
            );
        } else if repeats {
            let names = super::list_names(keys.iter().map(|key| &key.name), "and");
            self.fail(
                "Duplicate element",
                format_args!("has two elements with the same {names}"),
            );
        }
    }

    fn object(&mut self, shape: &Shape, object: &ObjectSchema, value: &Value) {
        for attribute in &object.attributes {
            let child = value.get(&attribute.name);
            if !child.is_null() || attribute.is_required() {
                self.inside(Step::Attribute(attribute.name.to_string()), |this| {
                    this.attribute(attribute, child)
                });
            }
        }
        for error in object
            .rules
            .iter()
            .filter_map(|rule| rule.judge(object, value))
        {
            self.report(Severity::Error, error);
        }
        for hook in &object.hooks {
            for mut found in hook(shape.with_defaults(value.clone()), value) {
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
        if is_set && attribute.shape.write_only && !self.write_only_allowed {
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

impl Shape {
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
