//! The self-check: finds what Terraform would refuse, or the SDK could not honour.

use super::validate::Validation;
use super::{Attribute, Kind, ObjectSchema, Role, Schema, Shape};
use crate::diagnostic::Severity;
use crate::value::msgpack;
use std::collections::HashSet;

pub(crate) const META_ARGUMENTS: [&str; 7] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];
const PROVIDER_META_ARGUMENTS: [&str; 6] = [
    "alias",
    "version",
    "count",
    "depends_on",
    "for_each",
    "source",
];

pub(crate) fn is_valid_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_';
    name.bytes().all(is_allowed)
        && name
            .bytes()
            .next()
            .is_some_and(|first| !first.is_ascii_digit())
}

/// What surrounds an attribute.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    nested: bool,
    in_attribute: bool,
    in_set: bool,
    in_computed: bool,
    in_write_only: bool,
    /// Inside a type that Terraform cannot describe attribute by attribute.
    in_plain_type: bool,
}

struct Checker {
    role: Role,
    flaws: Vec<String>,
}

/// Every flaw of a schema, each naming its Rust field.
pub(crate) fn flaws(schema: &Schema) -> Vec<String> {
    let mut checker = Checker {
        role: schema.role,
        flaws: Vec::new(),
    };
    checker.object(schema.object(), Surroundings::default());
    checker.flaws
}

/// Every flaw of a function's parameter or result.
pub(crate) fn function_flaws(name: &str, shape: &Shape) -> Vec<String> {
    let mut checker = Checker {
        role: Role::Function,
        flaws: Vec::new(),
    };
    if shape.computed || shape.write_only {
        checker.flaws.push(format!(
            "{name}: a function cannot use `Computed` or `WriteOnly`"
        ));
    }
    checker.shape(
        &|| name.to_owned(),
        shape,
        Surroundings {
            in_plain_type: true,
            ..Surroundings::default()
        },
    );
    checker.flaws
}

/// Protocol 5 has only plain object types, which cannot let a plan differ from the configuration.
pub(crate) fn protocol_5_flaws(schema: &Schema) -> Vec<String> {
    fn visit(object: &ObjectSchema, role: Role, flaws: &mut Vec<String>) {
        for attribute in &object.attributes {
            let differs = |inner: &Attribute| inner.is_filled_in() && role.has_result();
            match attribute.nested() {
                Some((_, inner)) if attribute.block => visit(inner, role, flaws),
                Some(_) if !attribute.is_read_only() && attribute.shape.any_attribute(&differs) => flaws.push(format!(
                    "{}: `{}` is a nested attribute with computed, defaulted or write-only fields, which protocol 5 \
                     cannot express; use Terraform 1.0 or later, or make it a `#[tf(block)]`",
                    object.rust_path(attribute),
                    attribute.name
                )),
                _ => {}
            }
        }
    }
    let mut flaws = Vec::new();
    visit(schema.object(), schema.role, &mut flaws);
    flaws
}

impl Checker {
    fn object(&mut self, object: &ObjectSchema, around: Surroundings) {
        let mut flaws = object.flaws.clone();
        if !object.private.is_empty()
            && (around.nested || !matches!(self.role, Role::Resource | Role::Ephemeral))
        {
            flaws.push(
                "`private` fields belong directly in a resource or an ephemeral resource".into(),
            );
        }
        let mut private = HashSet::new();
        let repeated = object.private.iter().filter(|name| !private.insert(**name));
        flaws.extend(repeated.map(|name| format!("two private fields are named `{name}`")));
        for name in object.rules.iter().flat_map(|rule| rule.names()) {
            match object.get(name) {
                None => flaws.push(format!("a rule names `{name}`, which is not an attribute")),
                Some(found) if found.is_read_only() => {
                    flaws.push(format!("a rule names `{name}`, which is read-only"))
                }
                Some(_) => {}
            }
        }
        self.flaws.extend(
            flaws
                .into_iter()
                .map(|flaw| format!("{}: {flaw}", object.rust_name)),
        );

        let mut names = HashSet::with_capacity(object.attributes.len());
        for attribute in &object.attributes {
            let name = || object.rust_path(attribute);
            if !names.insert(&attribute.name) {
                self.flaws.push(format!(
                    "{}: two attributes are named `{}`; use `rename`",
                    name(),
                    attribute.name
                ));
            }
            let flaws = self
                .option_flaws(attribute, around)
                .chain(self.placement_flaws(attribute, around));
            self.flaws
                .extend(flaws.map(|flaw| format!("{}: {flaw}", name())));
            self.flaws.extend(
                default_flaw(attribute)
                    .map(|flaw| format!("{}: the default is invalid: {flaw}", name())),
            );
            let nesting = attribute.nested().map(|(nesting, _)| nesting);
            let inside = Surroundings {
                nested: true,
                in_attribute: around.in_attribute || !attribute.block,
                in_set: around.in_set,
                in_computed: around.in_computed || attribute.shape.computed,
                in_write_only: around.in_write_only || attribute.shape.write_only,
                in_plain_type: around.in_plain_type
                    || (nesting.is_none() && !attribute.is_read_only()),
            };
            self.shape(&name, &attribute.shape, inside);
        }
    }

    fn shape(&mut self, name: &dyn Fn() -> String, shape: &Shape, around: Surroundings) {
        let mut report = |flaw: &str| self.flaws.push(format!("{}: {flaw}", name()));
        shape.flaw.iter().for_each(|flaw| report(flaw));
        shape
            .validators
            .iter()
            .filter_map(|validator| validator.flaw(shape))
            .for_each(|flaw| report(&flaw));
        if around.in_set && matches!(shape.kind, Kind::Dynamic) {
            report("a set cannot hold `Dynamic` values; use a `Vec`");
        }
        if shape
            .elements()
            .iter()
            .any(|element| element.computed || element.write_only)
        {
            report(
                "put `Computed` or `WriteOnly` around the whole collection, not around its elements",
            );
        }
        let inside = Surroundings {
            in_set: around.in_set || matches!(shape.kind, Kind::Set(_)),
            ..around
        };
        shape
            .elements()
            .iter()
            .for_each(|element| self.shape(name, element, inside));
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

    fn option_flaws(
        &self,
        a: &Attribute,
        around: Surroundings,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let (shape, has_default) = (&a.shape, a.default.is_some());
        let reserved = match self.role {
            _ if around.nested => &[][..],
            Role::Provider => &PROVIDER_META_ARGUMENTS,
            role if role.has_result() => &META_ARGUMENTS,
            _ => &[],
        };
        let is_simple = shape.is_primitive()
            || matches!(&shape.kind, Kind::List(element) if element.is_primitive());
        flagged([
            (
                !is_valid_name(&a.name),
                "a name has only `a-z`, `0-9` and `_`, and starts with no digit; use `rename`",
            ),
            (
                reserved.contains(&&*a.name),
                "Terraform reserves this name; use `rename`",
            ),
            (
                a.optional && !shape.computed,
                "`optional` is for `Computed<T>`; otherwise write `Option<T>`",
            ),
            (a.stable && !shape.computed, "`stable` is for `Computed<T>`"),
            (
                a.required && (shape.computed || has_default),
                "`required` excludes `Computed` and `default`",
            ),
            (
                has_default && shape.computed,
                "`default` excludes `Computed`; write a plain type",
            ),
            (
                shape.write_only && shape.computed,
                "a field cannot be both `WriteOnly` and `Computed`",
            ),
            (
                shape.write_only && (a.replace || a.key || has_default),
                "`WriteOnly` excludes `replace`, `identity`, `key` and `default`, since it is never stored",
            ),
            (
                a.key && shape.computed,
                "a `key` must come from the configuration, so it cannot be `Computed`",
            ),
            (
                a.identity && !is_simple,
                "an `identity` field is a string, number or bool, or a list of them",
            ),
            (
                a.identity && shape.any(&Shape::is_secret),
                "an `identity` field is shown, so it cannot be sensitive",
            ),
            (
                a.block && a.nested().is_none(),
                "a `block` is an `Object`, or an `Option`, `Vec`, `Set` or map of one",
            ),
            (
                a.block && (a.is_filled_in() || shape.sensitive || shape.innermost().sensitive),
                "a `block` cannot be computed, write-only, sensitive or defaulted; mark its fields instead",
            ),
        ])
    }

    fn placement_flaws(
        &self,
        a: &Attribute,
        around: Surroundings,
    ) -> impl Iterator<Item = &'static str> + use<> {
        let (shape, role) = (&a.shape, self.role);
        flagged([
            (
                a.env.is_some() && role != Role::Provider,
                "`env` is for provider arguments",
            ),
            (
                a.env.is_some() && a.block,
                "`env` is for attributes, not blocks",
            ),
            (
                shape.computed && !around.nested && !role.has_result(),
                "nothing here can set a `Computed` field",
            ),
            (
                shape.write_only && role != Role::Resource,
                "`WriteOnly` is for resources; use `Sensitive`",
            ),
            (
                a.identity && !around.nested && role != Role::Resource,
                "`identity` is for resources",
            ),
            (
                a.identity && around.nested,
                "`identity` fields belong directly in the resource",
            ),
            (
                a.key && !around.nested,
                "`key` is for the elements of a list or set",
            ),
            (
                a.block && around.in_attribute,
                "a `block` cannot be inside an attribute; make its parent a `block` too",
            ),
            (
                shape.write_only && around.in_set,
                "a set cannot hold `WriteOnly` fields; use a `Vec`",
            ),
            (
                shape.write_only && around.in_computed,
                "a `Computed` object cannot hold `WriteOnly` fields",
            ),
            (
                around.in_write_only && (shape.computed || a.replace),
                "a `WriteOnly` object cannot hold `Computed` or `replace` fields",
            ),
            (
                around.in_plain_type && role.has_result() && a.is_filled_in(),
                "Terraform cannot compute or default a field inside a tuple or a collection of collections; \
                 wrap the inner collection in an `Object`",
            ),
        ])
    }
}

fn flagged<const N: usize>(rules: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    rules
        .into_iter()
        .filter(|(is_broken, _)| *is_broken)
        .map(|(_, flaw)| flaw)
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
