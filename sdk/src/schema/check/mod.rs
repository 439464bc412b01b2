//! The self-check: finds what Terraform would refuse, or the SDK could not honour.

mod attribute_rules;
mod protocol_5;
mod warnings;

pub(crate) use protocol_5::protocol_5_flaws;
pub(crate) use warnings::warnings;

use super::validate::Validation;
use super::{Attribute, Kind, ObjectSchema, Role, Schema, Shape};
use crate::diagnostic::Severity;
use crate::value::msgpack;
use attribute_rules::Site;
use std::collections::HashSet;
use std::fmt::Display;

/// What surrounds an attribute.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Surroundings {
    nested: bool,
    in_attribute: bool,
    in_set: bool,
    in_computed: bool,
    in_write_only: bool,
    /// Inside a type that Terraform cannot describe attribute by attribute.
    in_plain_type: bool,
}

impl Surroundings {
    /// What surrounds the contents of `attribute`.
    fn inside(self, attribute: &Attribute) -> Self {
        let is_plain_type = attribute.nested().is_none() && !attribute.is_read_only();
        Self {
            nested: true,
            in_attribute: self.in_attribute || !attribute.block,
            in_set: self.in_set,
            in_computed: self.in_computed || attribute.shape.computed,
            in_write_only: self.in_write_only || attribute.shape.write_only,
            in_plain_type: self.in_plain_type || is_plain_type,
        }
    }
}

/// Every flaw of a schema, each naming its Rust field.
pub(crate) fn flaws(schema: &Schema) -> Vec<String> {
    let mut checker = Checker::new(schema.role);
    checker.object(schema.object(), Surroundings::default());
    checker.flaws
}

/// Every flaw of a function's parameter or result.
pub(crate) fn function_flaws(name: &str, shape: &Shape) -> Vec<String> {
    let mut checker = Checker::new(Role::Function);
    if shape.computed || shape.write_only {
        checker.report(name, "a function cannot use `Computed` or `WriteOnly`");
    }
    let around = Surroundings {
        in_plain_type: true,
        ..Surroundings::default()
    };
    checker.shape(&|| name.to_owned(), shape, around);
    checker.flaws
}

struct Checker {
    role: Role,
    flaws: Vec<String>,
    /// The uses of one struct share an object.
    checked: HashSet<(*const ObjectSchema, Surroundings)>,
}

impl Checker {
    fn new(role: Role) -> Self {
        Self {
            role,
            flaws: Vec::new(),
            checked: HashSet::new(),
        }
    }

    fn report(&mut self, place: &str, flaw: impl Display) {
        self.flaws.push(format!("{place}: {flaw}"));
    }

    fn object(&mut self, object: &ObjectSchema, around: Surroundings) {
        if !self.checked.insert((object, around)) {
            return;
        }
        for flaw in &object.flaws {
            self.report(&object.rust_name, flaw);
        }
        self.private_fields(object, around);
        self.names_in_rules(object);
        self.other_names(object);

        let mut names = HashSet::with_capacity(object.attributes.len());
        for attribute in &object.attributes {
            let place = || object.rust_path(attribute);
            let name = &attribute.name;
            if !names.insert(name) {
                self.report(
                    &place(),
                    format!("two attributes are named `{name}`; use `rename`"),
                );
            }
            self.attribute(&place, attribute, around);
        }
    }

    fn private_fields(&mut self, object: &ObjectSchema, around: Surroundings) {
        let has_private_data =
            !around.nested && matches!(self.role, Role::Resource | Role::Ephemeral);
        if !object.private.is_empty() && !has_private_data {
            self.report(
                &object.rust_name,
                "`private` fields belong directly in a resource or an ephemeral resource",
            );
        }
        let mut names = HashSet::new();
        for name in &object.private {
            if !names.insert(name) {
                self.report(
                    &object.rust_name,
                    format!("two private fields are named `{name}`"),
                );
            }
        }
    }

    /// A stored or configured value must belong to one attribute.
    fn other_names(&mut self, object: &ObjectSchema) {
        for attribute in &object.attributes {
            for name in attribute.other_names() {
                let mut owners = object
                    .attributes
                    .iter()
                    .filter(|it| it.all_names().any(|it| it == name));
                let flaw = if !tfsdk_model::names::is_valid(name) {
                    "is no valid name; write it as the earlier release's schema did"
                } else if name == attribute.name {
                    "is its present name; give the one that it had before"
                } else if owners.nth(1).is_some() {
                    "also names another field; to reuse a name, write an upgrade instead"
                } else {
                    continue;
                };
                self.report(
                    &object.rust_path(attribute),
                    format!("the old name `{name}` {flaw}"),
                );
            }
        }
    }

    fn names_in_rules(&mut self, object: &ObjectSchema) {
        for name in object.rules.iter().flat_map(|rule| rule.names()) {
            let fault = match object.get(name) {
                None => "not an attribute",
                Some(found) if found.is_read_only() => "read-only",
                Some(_) => continue,
            };
            self.report(
                &object.rust_name,
                format!("a rule names `{name}`, which is {fault}"),
            );
        }
    }

    /// `place` is a function, so that a sound schema formats no names when the provider starts.
    fn attribute(
        &mut self,
        place: &dyn Fn() -> String,
        attribute: &Attribute,
        around: Surroundings,
    ) {
        let site = Site {
            attribute,
            shape: &attribute.shape,
            role: self.role,
            around,
        };
        for flaw in site.flaws() {
            self.report(&place(), flaw);
        }
        if let Some(flaw) = default_flaw(attribute) {
            self.report(&place(), format!("the default is invalid: {flaw}"));
        }
        self.shape(place, &attribute.shape, around.inside(attribute));
    }

    fn shape(&mut self, place: &dyn Fn() -> String, shape: &Shape, around: Surroundings) {
        if let Some(flaw) = &shape.flaw {
            self.report(&place(), flaw);
        }
        for validator in &shape.validators {
            if let Some(flaw) = validator.flaw(shape) {
                self.report(&place(), flaw);
            }
        }
        if around.in_set && matches!(shape.kind, Kind::Dynamic) {
            self.report(&place(), "a set cannot hold `Dynamic` values; use a `Vec`");
        }
        self.elements(place, shape, around);
        if let Some(object) = shape.as_object() {
            self.object(
                object,
                Surroundings {
                    nested: true,
                    ..around
                },
            );
        }
    }

    fn elements(&mut self, place: &dyn Fn() -> String, shape: &Shape, around: Surroundings) {
        let elements = shape.elements();
        if elements.iter().any(|it| it.computed || it.write_only) {
            self.report(&place(), "put `Computed` or `WriteOnly` around the whole collection, not around its elements");
        }
        let in_set = around.in_set || matches!(shape.kind, Kind::Set(_));
        for element in elements {
            self.shape(place, element, Surroundings { in_set, ..around });
        }
    }
}

fn default_flaw(attribute: &Attribute) -> Option<String> {
    let default = attribute.default.as_ref()?;
    if let Err(error) = msgpack::encode(default, &attribute.shape.ty()) {
        return Some(error.to_string());
    }
    let found = Validation::run(&attribute.shape, default);
    found
        .into_iter()
        .find(|found| found.severity == Severity::Error)
        .map(|found| found.detail)
}
