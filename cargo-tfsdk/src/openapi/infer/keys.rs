//! The fields that name the object and its parents.

use super::Inference;
use crate::names;
use crate::openapi::bodies::Choices;
use crate::openapi::full_names::FullName;
use crate::openapi::keys::Key;
use crate::openapi::naming::singular;
use crate::openapi::operation::{Method, Operation};
use crate::openapi::resource::Resource;
use crate::openapi::views::Property;
use crate::openapi::{fields, path};
use anyhow::{Context, Result};
use tfsdk_model::rest::{self, Sent};
use tfsdk_model::{Field, FieldOptions, Presence, Type};

/// How a new object gets the last parameter of its path.
#[derive(Clone, Copy)]
pub(super) enum OwnKey<'a> {
    /// By a body, a reply or the path of its create.
    Usual,
    /// By this parameter of the create's query.
    InQuery(&'a str),
    /// Only as the end of its full name.
    InFullName,
}

impl<'a> Inference<'a> {
    pub(super) fn add_keys(&mut self, choices: &Choices<'a>) -> Result<()> {
        let routes = self.routes;
        let mut at_path = routes
            .operations()
            .filter(|it| path::outline(it.path) == path::outline(routes.path));
        let operation = at_path.next().context("no operation has its path")?;
        let mut parents = path::parameters(routes.path).len();
        let mut own = None;
        if path::is_of_item(routes.path) {
            parents -= 1;
            own = Some(self.last_key(operation, parents, choices)?);
        }
        let parents = Vec::from_iter(
            (0..parents)
                .map(|index| self.given_key(Key::of_parent(operation, index, &self.bodies.views))),
        );
        self.resource
            .object
            .fields
            .extend(parents.into_iter().chain(own));
        self.keys = Vec::from_iter(self.resource.object.fields.iter().map(|it| it.name.clone()));
        Ok(())
    }

    fn last_key(
        &mut self,
        operation: &Operation<'a>,
        index: usize,
        choices: &Choices<'a>,
    ) -> Result<Field> {
        let declared = Key::declared(operation, index);
        if let (None, Some(parameter)) = (choices.key, self.key_in_query()) {
            self.own_key = OwnKey::InQuery(parameter);
            let mut field = self.given_key(declared);
            field.example = field
                .example
                .filter(|_| field.tf.pattern.is_some())
                .or(Some("example".into()));
            return Ok(field);
        }
        if choices.key.is_none() && self.full_name().is_some() {
            if self.routes.is_created_in_place() {
                return Ok(self.given_key(declared));
            }
            if self.bodies.views.property("id").is_none() {
                self.own_key = OwnKey::InFullName;
                return Ok(declared.field(&self.claim(&declared.name)));
            }
        }
        let key = Key::of_object(operation, &self.routes, &self.bodies.views, choices.key);
        let unclear = "it is not clear which property its path's last parameter is; name that as `key` in the mapping";
        Ok(self.own_key(key.context(unclear)?))
    }

    fn take_property(&mut self, key: &Key<'a>) -> Option<(&'a str, Property<'a>)> {
        let name = key.property.filter(|it| self.left.remove(it))?;
        Some((name, self.bodies.views.property(name)?))
    }

    /// One that the user gives, for the path.
    fn given_key(&mut self, key: Key<'a>) -> Field {
        let mut field = key.field(&self.claim(&key.name));
        if let Some((name, property)) = self.take_property(&key) {
            field.rest.name = Some(name.to_owned());
            if property.is_demanded_in_bodies() || self.bodies.nesting.holds_key(name) {
                field.rest.sent = Sent::Always;
            }
        } else if self
            .bodies
            .views
            .names()
            .iter()
            .any(|it| names::snake(it) == field.name)
        {
            field.rest.sent = Sent::Skip;
        }
        field
    }

    fn own_key(&mut self, key: Key<'a>) -> Field {
        self.key_property = key.property;
        match key.property {
            Some(property) if property == key.parameter => {}
            Some(property) => self.guess(format!(
                "`{{{}}}` in its path is the property `{property}`",
                key.parameter
            )),
            None if self.routes.is_created_in_place() => {}
            None => self.guess(format!(
                "a create gives `{{{}}}` as `id`, or in its `Location` header",
                key.parameter
            )),
        }
        if self.routes.is_created_in_place() {
            return self.given_key(key);
        }
        let name = self.claim(&key.name);
        let Some((wire_name, property)) = self.take_property(&key) else {
            return assigned_by_api(key.field(&name));
        };
        let mut field = fields::top_level(&name, wire_name, &property, &self.bodies.views);
        field.sensitive = false;
        if matches!(field.ty, Type::Json | Type::Time | Type::Float) {
            field.ty = key.field(&name).ty;
        }
        field.rest = rest::FieldOptions {
            name: field.rest.name,
            ..Default::default()
        };
        (
            field.tf.default,
            field.tf.stable,
            field.tf.unreadable,
            field.nullable,
        ) = Default::default();
        if property.is_required_by_update || self.bodies.nesting.holds_key(wire_name) {
            field.rest.sent = Sent::Always;
        }
        if property.is_required {
            field.presence = Presence::Required;
        } else if property.views.create.is_some() {
            field.presence = Presence::OptionalComputed;
        } else {
            field = assigned_by_api(field);
        }
        field
    }

    /// An object may be made below a parent that its own path lacks.
    pub(super) fn add_parents_of_create(&mut self) {
        let Some(create) = self.routes.create else {
            return;
        };
        let parents_in_path = self.keys.len().saturating_sub(1);
        let count = path::parameters(create.path).len();
        for index in 0..count {
            let by_position = || (count == parents_in_path).then(|| self.keys[index].clone());
            let known = self.key_for(create, index).or_else(by_position);
            let name = known.unwrap_or_else(|| self.add_parent(create, index));
            self.create_keys.push(name);
        }
    }

    fn add_parent(&mut self, create: &Operation<'a>, index: usize) -> String {
        let key = Key::of_parent(create, index, &self.bodies.views);
        let is_returned = key
            .property
            .and_then(|it| self.bodies.views.property(it)?.views.read)
            .is_some();
        let mut field = self.given_key(key);
        field.tf.unreadable = !is_returned;
        let name = field.name.clone();
        self.resource.object.fields.insert(0, field);
        name
    }

    /// The field for a parameter that the object's own path has too: in the same place, or by name.
    pub(super) fn key_for(&self, operation: &Operation<'_>, index: usize) -> Option<String> {
        let own = self.routes.path;
        let is_same_place = index < self.keys.len()
            && path::outline_through(own, index) == path::outline_through(operation.path, index);
        let parameter = path::parameters(operation.path)[index];
        let parents = self.keys.len()
            - usize::from(path::is_of_item(own) && operation.method == Method::Post);
        let by_name = || {
            path::parameters(own)[..parents]
                .iter()
                .position(|it| *it == parameter)
        };
        is_same_place
            .then_some(index)
            .or_else(by_name)
            .map(|it| self.keys[it].clone())
    }

    /// Such as `?book_id=`, for an object that has no ID among its properties.
    fn key_in_query(&self) -> Option<&'a str> {
        let own = singular(path::words(self.routes.path).next_back()?) + "_id";
        let mut parameters = self.routes.create?.parameters_in("query").map(|it| it.name);
        let found = parameters.find(|it| *it == "id" || names::snake(it) == own);
        found.filter(|_| {
            self.bodies.views.property("id").is_none() && !self.routes.is_created_in_place()
        })
    }

    fn full_name(&self) -> Option<&'a FullName> {
        let name = self.routes.read?.full_name.as_ref();
        name.filter(|it| self.bodies.views.property(&it.property).is_some())
    }

    /// The API gives an object its full name. If nothing else has the key, that name stands for the path.
    pub(super) fn use_full_name(&mut self) -> Option<()> {
        let full_name = self.full_name()?;
        let name = self.field_for(&full_name.property)?;
        let Resource { object, rest, .. } = &mut self.resource;
        let field = object.field_mut(&name)?;
        field.set_presence(Presence::Computed);
        (field.tf.stable, field.example) = (Some(true), None);
        if !matches!(self.own_key, OwnKey::InFullName) {
            return None;
        }
        (field.tf.stable, field.nullable) = (None, false);
        rest.create.endpoint.path = Some(rest.create_route().path.to_owned());
        rest.path = format!("{}{{+{name}}}", full_name.prefix);
        let own = self.keys.pop()?;
        object.fields.retain(|it| it.name != own);
        for parent in object
            .fields
            .iter_mut()
            .filter(|it| self.keys.contains(&it.name))
        {
            parent.tf.unreadable = true;
        }
        Some(())
    }
}

fn assigned_by_api(mut field: Field) -> Field {
    field.presence = Presence::Computed;
    field.tf = FieldOptions::default();
    field.example = None;
    field
}
