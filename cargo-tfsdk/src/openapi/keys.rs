//! The fields that stand for a path's parameters.

use super::naming::singular;
use super::operation::{Operation, Parameter};
use super::routes::Routes;
use super::shape::{Kind, Shape};
use super::views::{Property, Views};
use super::{constraints, example, path};
use crate::names;
use tfsdk_model::rest::place;
use tfsdk_model::{Field, Presence, Type};

/// These say nothing of whose they are, so a parent's gets its name in front.
const GENERIC: [&str; 11] = [
    "id",
    "uuid",
    "uid",
    "name",
    "key",
    "slug",
    "index",
    "number",
    "identifier",
    "code",
    "pk",
];
const NAMES: [&str; 8] = [
    "name",
    "username",
    "slug",
    "key",
    "login",
    "code",
    "handle",
    "identifier",
];

/// A parameter of a path.
pub(super) struct Key<'a> {
    /// For its field.
    pub(super) name: String,
    /// The property of the object that has its value.
    pub(super) property: Option<&'a str>,
    pub(super) parameter: &'a str,
    pub(super) doc: &'a str,
    shape: Shape<'a>,
}

impl<'a> Key<'a> {
    pub(super) fn declared(operation: &Operation<'a>, index: usize) -> Self {
        let parameter = path::parameters(operation.path)[index];
        let declared = operation
            .parameters_in("path")
            .find(|it| it.name == parameter);
        Self {
            name: names::snake(parameter),
            property: None,
            parameter,
            doc: declared.map(|it| it.doc()).unwrap_or_default(),
            shape: declared.map(|it| it.shape()).unwrap_or_default(),
        }
    }

    /// For a parameter outside the path.
    pub(super) fn of_parameter(parameter: &Parameter<'a>) -> Self {
        Self {
            name: names::snake(parameter.name),
            property: None,
            parameter: parameter.name,
            doc: parameter.doc(),
            shape: parameter.shape(),
        }
    }

    /// For an object that the resource belongs to.
    pub(super) fn of_parent(operation: &Operation<'a>, index: usize, views: &Views<'a>) -> Self {
        let mut key = Self::declared(operation, index);
        if key.name.split("_or_").all(|it| GENERIC.contains(&it)) {
            key.name = format!(
                "{}_{}",
                singular(path::word_before(operation.path, index)),
                key.name
            );
        }
        key.property = scalar_named(views, &key.name);
        // In `/records/{record_name}/{record_type}`, both are the object's own.
        let is_own =
            !path::without_keys(operation.path).contains(&format!("{{{}}}", key.parameter));
        if is_own && !key.is_id() {
            let last = path::parameters(operation.path).pop();
            key.property = key
                .property
                .or_else(|| key.by_ending(views).filter(|it| Some(*it) != last));
            key.name = key.property.map_or(key.name, names::snake);
        }
        key
    }

    /// For the last parameter of the object's own path. `chosen` is the mapping's word on it.
    pub(super) fn of_object(
        operation: &Operation<'a>,
        routes: &Routes<'a>,
        views: &Views<'a>,
        chosen: Option<&'a str>,
    ) -> Option<Self> {
        let index = path::parameters(operation.path).len() - 1;
        let mut key = Self::declared(operation, index);
        let linked = routes.linked_key.filter(|it| is_candidate(views, it));
        let mut named = scalar_named(views, &key.name).filter(|it| key.can_hold(it, views));
        // `{promotion_code}` below `promotion_codes` says nothing of a `code`, if there is an ID.
        let is_kind_of_object = key.name == singular(path::word_before(operation.path, index));
        if !is_kind_of_object
            || (scalar_named(views, "id").is_none()
                && !routes.is_created_in_place()
                && key.by_type(views).is_none())
        {
            named = named.or_else(|| key.by_ending(views).filter(|it| key.can_hold(it, views)));
        }
        key.property = chosen.or(linked).or(named);
        if key.property.is_none() && !routes.is_created_in_place() {
            key.property = key.by_type(views).or_else(|| key.by_elimination(views));
            // If the reply has no `id` after all, it may come in a `Location` header.
            key.name = key
                .is_id()
                .then(|| "id".to_owned())
                .or(key.property.map(names::snake))?;
        }
        key.name = key.property.map_or(key.name, names::snake);
        Some(key)
    }

    fn is_id(&self) -> bool {
        self.name.ends_with("id")
            || self.name.ends_with("identifier")
            || self.name == "pk"
            || self.shape.kind == Kind::Integer
    }

    /// A number is no name.
    fn can_hold(&self, property: &str, views: &Views<'a>) -> bool {
        let is_text = views
            .property(property)
            .is_some_and(|it| it.kind() == Kind::String);
        self.shape.kind != Kind::Integer || !is_text || names::snake(property).ends_with("id")
    }

    /// `record_id` is the `id`, `variablename` the `name`, and `id_or_name` the `id`.
    fn by_ending(&self, views: &Views<'a>) -> Option<&'a str> {
        let first = self.name.split("_or_").next().unwrap_or_default();
        let last_word = first.rsplit('_').next().unwrap_or_default();
        let wishes: &[&str] = match last_word {
            "uuid" => &["uuid", "id"],
            "index" => &["number"],
            _ if last_word.ends_with("id") || last_word == "identifier" => &["id", "uuid", "uid"],
            _ if last_word.ends_with("name") => &["name"],
            _ => &[last_word],
        };
        let is_its_end = |it: &&str| it.len() > 3 && self.name.ends_with(&names::snake(it));
        let wished = wishes.iter().find_map(|it| scalar_named(views, it));
        wished.or_else(|| candidates(views).into_iter().find(is_its_end))
    }

    /// An ID is never taken for a name: that could address another object.
    fn by_type(&self, views: &Views<'a>) -> Option<&'a str> {
        let kind = |name| views.property(name).map(|it| it.kind());
        let has_its_kind =
            |name: &&'a str| kind(name) == Some(self.shape.kind) || self.shape.kind.is_untyped();
        let id = ["id", "uuid"]
            .into_iter()
            .filter_map(|it| scalar_named(views, it))
            .find(has_its_kind);

        let own_name = format!("{}_name", self.name);
        let own_names = candidates(views)
            .into_iter()
            .filter(|it| it.ends_with(&own_name));
        let usual_names = NAMES.into_iter().filter_map(|it| scalar_named(views, it));
        let name = own_names
            .chain(usual_names)
            .find(|it| views.property(it).is_some_and(|it| it.is_required));

        let says = |word| {
            names::snake(&format!("{} {}", self.name, self.doc))
                .split('_')
                .any(|it| it == word)
        };
        if self.is_id() {
            id.or_else(|| scalar_named(views, "id"))
        } else if says("name") && !says("id") {
            name
        } else {
            id.or(name)
        }
    }

    /// A plain `{name}` is the `rule_name`, if a create takes no other name that is still in use.
    fn by_elimination(&self, views: &Views<'a>) -> Option<&'a str> {
        let is_in_use = |it: &Shape<'_>| {
            !it.is("deprecated")
                && !it
                    .text("description")
                    .is_some_and(|it| it.starts_with("Deprecated"))
        };
        let is_given = |name: &&str| {
            views.property(name).is_some_and(|it| {
                it.views.read.is_some() && it.views.create.as_ref().is_some_and(is_in_use)
            })
        };
        let is_name = |name: &&str| {
            names::snake(name).ends_with("_name") && names::snake(name) != "display_name"
        };
        match Vec::from_iter(
            candidates(views)
                .into_iter()
                .filter(is_name)
                .filter(is_given),
        )[..]
        {
            [only] if self.name == "name" => Some(only),
            _ => None,
        }
    }

    /// As a required argument.
    pub(super) fn field(&self, name: &str) -> Field {
        let ty = match self.shape.kind {
            Kind::Integer => Type::Integer(constraints::integer(&self.shape)),
            _ => Type::String,
        };
        let mut field = Field::new(name, ty, Presence::Required);
        field.doc = self.doc.to_owned();
        constraints::add_validators(&mut field, &self.shape);
        field.example = example::of(&field, &self.shape);
        field
    }
}

/// The properties that could stand in a path.
pub(super) fn candidates<'a>(views: &Views<'a>) -> Vec<&'a str> {
    views
        .names()
        .into_iter()
        .filter(|it| is_candidate(views, it))
        .collect()
}

fn is_candidate(views: &Views<'_>, name: &str) -> bool {
    let is_scalar = |it: Property<'_>| {
        matches!(it.kind(), Kind::String | Kind::Integer | Kind::Unstated)
            || (name == "id" && it.kind() == Kind::Float)
    };
    place::is_plain(name) && views.property(name).is_some_and(is_scalar)
}

fn scalar_named<'a>(views: &Views<'a>, name: &str) -> Option<&'a str> {
    views
        .names()
        .into_iter()
        .find(|it| names::snake(it) == name && is_candidate(views, it))
}
