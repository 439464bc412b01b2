//! A resource's fields and options, from its operations.

use super::bodies::{self, Bodies, Choices};
use super::fields;
use super::keys::Key;
use super::operation::{Method, Operation};
use super::paging;
use super::provider::Supplied;
use super::resource::{Advice, Resource};
use super::routes::Routes;
use super::views::Property;
use super::{path, wire};
use crate::names::{self, Scope};
use anyhow::{Context, Result, anyhow, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use std::collections::BTreeSet;
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::rest::{self, Endpoint, Rest, Route, Sent, UpdateStyle};
use tfsdk_model::{Field, FieldOptions, Presence, Type};

struct Inference<'a> {
    routes: Routes<'a>,
    supplied: &'a Supplied,
    bodies: Bodies<'a>,
    resource: Resource,
    names: Scope,
    /// The properties that have no field yet.
    left: BTreeSet<&'a str>,
    /// The fields for the parameters of the object's path, and for those of its create's.
    keys: Vec<String>,
    create_keys: Vec<String>,
    /// The property that tells the object from the others of its list.
    key_property: Option<&'a str>,
}

pub(super) fn resource<'a>(
    routes: Routes<'a>,
    choices: &Choices<'a>,
    supplied: &'a Supplied,
) -> Result<Resource> {
    let bodies = Bodies::of(&routes, choices)?;
    let mut inference = Inference {
        routes,
        supplied,
        left: bodies.views.names(),
        bodies,
        resource: Resource::default(),
        names: Scope::without(&RESERVED_IN_RESOURCES),
        keys: Vec::new(),
        create_keys: Vec::new(),
        key_property: None,
    };
    inference.add_keys(choices)?;
    inference.add_parents_of_create();
    inference.add_properties();
    inference.add_operations()?;
    inference.describe();
    Ok(inference.resource)
}

impl<'a> Inference<'a> {
    fn guess(&mut self, guess: impl Into<String>) {
        self.resource.guesses.push(guess.into());
    }

    fn claim(&mut self, name: &str) -> String {
        self.names
            .claim(&[name.to_owned(), format!("{name}_value")], "_")
    }

    fn add_keys(&mut self, choices: &Choices<'a>) -> Result<()> {
        let routes = self.routes;
        let mut at_path = routes
            .operations()
            .filter(|it| path::outline(it.path) == path::outline(routes.path));
        let operation = at_path.next().context("no operation has its path")?;
        let mut parents = path::parameters(routes.path).len();
        let mut own = None;
        if path::is_of_item(routes.path) {
            parents -= 1;
            let key = Key::of_object(operation, &routes, &self.bodies.views, choices.key);
            let unclear = "it is not clear which property its path's last parameter is; name that as `key` in the mapping";
            own = Some(self.own_key(key.context(unclear)?));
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

    fn take_property(&mut self, key: &Key<'a>) -> Option<(&'a str, Property<'a>)> {
        let name = key.property.filter(|it| self.left.remove(it))?;
        Some((name, self.bodies.views.property(name)?))
    }

    /// One that the user gives, for the path.
    fn given_key(&mut self, key: Key<'a>) -> Field {
        let mut field = key.field(&self.claim(&key.name));
        if let Some((name, property)) = self.take_property(&key) {
            field.rest.name = Some(name.to_owned());
            if property.is_demanded_in_bodies() {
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
        if matches!(field.ty, Type::Json | Type::Time) {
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
        if property.is_required_by_update {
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
    fn add_parents_of_create(&mut self) {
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
    fn key_for(&self, operation: &Operation<'_>, index: usize) -> Option<String> {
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

    fn add_properties(&mut self) {
        let views = self.bodies.views.clone();
        for (wire_name, property) in fields::ranked(&views, std::mem::take(&mut self.left)) {
            let Some(place) = wire::place(wire_name) else {
                self.guess(format!(
                    "the property `{wire_name}` is left out, since `#[rest]` cannot name it"
                ));
                continue;
            };
            let name = self.claim(&names::snake(wire_name));
            let mut field = fields::top_level(&name, &place, &property, &views);
            let subject = path::words(self.routes.path)
                .next_back()
                .unwrap_or_default();
            super::secrets::hide_content(&mut field, subject);
            field.tf.unreadable |= views.read.is_none();
            if self.bodies.only_in_create_reply.contains(&wire_name) {
                (field.presence, field.nullable, field.tf.stable) =
                    (Presence::Computed, false, Some(true));
                field.sensitive |= field.ty == Type::String;
                self.resource
                    .advice
                    .insert(name.clone(), Advice::SkipImport);
            }
            // A made-up value would name no other object.
            if field.is_argument() && (name.ends_with("_id") || name.ends_with("_ids")) {
                self.resource.advice.insert(name, Advice::Skip);
            }
            self.resource.object.fields.push(field);
        }
    }

    fn add_operations(&mut self) -> Result<()> {
        let Routes {
            path,
            create,
            read,
            update,
            delete,
            list,
        } = self.routes;
        self.resource.rest = Rest {
            path: path::renamed(path, &self.keys),
            envelope: self.bodies.envelope.clone(),
            request_envelope: self.bodies.request_envelope.clone(),
            form: self.bodies.is_form,
            singleton: create.is_none(),
            data_source: self.bodies.views.read.is_some(),
            ..Rest::default()
        };
        if let Some(create) = create {
            self.add_create(create)?;
        }
        match read {
            Some(read) => {
                self.resource.rest.read.endpoint = self.endpoint(read, Rest::read_route)?
            }
            None => self.resource.rest.read.from_list = true,
        }
        match update {
            Some(update) => self.add_update(update)?,
            None => self.resource.options.never_updated = true,
        }
        self.add_delete(delete)?;
        if let Some(Err(cause)) = list.map(|it| self.add_list(it)) {
            read.context(format!(
                "nothing reads it, and its list cannot be used: {cause}"
            ))?;
            self.guess(format!("it has no list resource: {cause}"));
        }
        Ok(())
    }

    fn add_create(&mut self, create: &'a Operation<'a>) -> Result<()> {
        // The usual path depends on the method.
        self.resource.rest.create.endpoint.method =
            Some(create.method).filter(|it| *it != Method::Post);
        let path =
            path::renamed(create.path, &self.create_keys) + &constants(create, self.supplied)?;
        self.resource.rest.create.endpoint.path =
            Some(path).filter(|it| it != self.resource.rest.create_route().path);
        self.resource.rest.create.endpoint.envelope = self.reply_envelope(create);
        self.note_use(create);
        Ok(())
    }

    fn add_update(&mut self, update: &'a Operation<'a>) -> Result<()> {
        self.resource.rest.update.style = match update.method {
            Method::Put => UpdateStyle::Replace,
            Method::Post => UpdateStyle::Merge,
            _ => UpdateStyle::Full,
        };
        self.resource.rest.update.endpoint = Endpoint {
            envelope: self.reply_envelope(update),
            ..self.endpoint(update, Rest::update_route)?
        };
        Ok(())
    }

    fn add_delete(&mut self, delete: Option<&'a Operation<'a>>) -> Result<()> {
        let is_singleton = self.routes.is_singleton();
        let Some(delete) = delete else {
            if !is_singleton {
                self.resource.rest.delete.forget = true;
                self.guess("nothing deletes it, so destroying it only forgets it");
            }
            return Ok(());
        };
        let mut endpoint = self.endpoint(delete, Rest::delete_route)?;
        endpoint.method = endpoint.method.or(is_singleton.then_some(delete.method));
        self.resource.rest.delete.endpoint = endpoint;
        Ok(())
    }

    fn add_list(&mut self, list: &'a Operation<'a>) -> Result<()> {
        let (place, item) = bodies::items_of(list, &self.routes)
            .with_context(|| format!("{list} returns no list of objects"))?;
        if !self
            .key_property
            .is_some_and(|it| item.properties.contains_key(it))
        {
            bail!("the items of {list} lack what names each");
        }
        // Half a list would have `from_list` take objects for gone.
        let paging = paging::of(list, &list.reply_shape().unwrap_or_default());
        let paging = paging.map_err(|it| {
            anyhow!("it is not clear what {list} takes as `{it}` for the next page")
        })?;
        self.resource.rest.list = Some(rest::List {
            endpoint: self.endpoint(list, Rest::list_route)?,
            items: Some(place).filter(|it| !it.is_empty()),
            paging,
            ..Default::default()
        });
        Ok(())
    }

    /// Where the operation differs from the `usual` route.
    fn endpoint(
        &mut self,
        operation: &'a Operation<'a>,
        usual: fn(&Rest) -> Route<'_>,
    ) -> Result<Endpoint> {
        let (path, usual) = (self.path_of(operation)?, usual(&self.resource.rest));
        let endpoint = Endpoint {
            method: Some(operation.method).filter(|it| *it != usual.method),
            path: Some(path).filter(|it| it != usual.path),
            ..Endpoint::default()
        };
        self.note_use(operation);
        Ok(endpoint)
    }

    fn note_use(&mut self, operation: &Operation<'a>) {
        self.resource.operations.push(operation.to_string());
        let is_list = self
            .routes
            .list
            .is_some_and(|it| std::ptr::eq(it, operation));
        if operation.method != Method::Get && !is_list && operation.may_be_pending() {
            self.guess(format!(
                "{operation} may answer before it has finished, and nothing waits; give it a `wait`"
            ));
        }
        for header in operation
            .parameters_in("header")
            .filter(|it| it.is_required() && !self.supplied.has(it))
        {
            self.guess(format!(
                "{operation} needs the header `{}`; give the client one in src/provider.rs",
                header.name
            ));
        }
    }

    /// With the fields' names, and the query that it cannot do without.
    fn path_of(&self, operation: &Operation<'a>) -> Result<String> {
        let parameters = path::parameters(operation.path);
        let name_of = |index: usize| {
            let is_as_in_create = |create: &Operation<'_>| {
                index < self.create_keys.len()
                    && path::outline_through(create.path, index)
                        == path::outline_through(operation.path, index)
            };
            let as_in_create = self
                .routes
                .create
                .is_some_and(is_as_in_create)
                .then(|| self.create_keys[index].clone());
            let by_position = || {
                [&self.keys, &self.create_keys]
                    .into_iter()
                    .find(|it| it.len() == parameters.len())
                    .map(|it| it[index].clone())
            };
            let found = as_in_create
                .or_else(|| self.key_for(operation, index))
                .or_else(by_position);
            found.with_context(|| {
                format!(
                    "no field stands for `{{{}}}` in {operation}",
                    parameters[index]
                )
            })
        };
        let names = (0..parameters.len())
            .map(name_of)
            .collect::<Result<Vec<_>>>()?;
        Ok(path::renamed(operation.path, names) + &constants(operation, self.supplied)?)
    }

    fn reply_envelope(&self, operation: &Operation<'a>) -> Option<String> {
        self.bodies
            .envelope_of(operation)
            .filter(|it| *it != self.bodies.envelope)
    }

    fn describe(&mut self) {
        let described = self
            .bodies
            .views
            .read
            .as_ref()
            .and_then(|it| it.text("description"));
        let plain = || {
            format!(
                "Manages an object at `{}`.",
                self.routes.path.replace('`', "'")
            )
        };
        self.resource.object.doc = described.map_or_else(plain, str::to_owned);
        let tags = self
            .routes
            .operations()
            .filter_map(|it| it.node.json["tags"][0].as_str());
        self.resource.options.subcategory = tags.map(names::one_line).find(|it| !it.is_empty());
    }
}

fn assigned_by_api(mut field: Field) -> Field {
    field.presence = Presence::Computed;
    field.tf = FieldOptions::default();
    field.example = None;
    field
}

/// The required parameters of the query, such as `?api-version=3`. Each must have one obvious value.
fn constants(operation: &Operation<'_>, supplied: &Supplied) -> Result<String> {
    let mut query = String::new();
    for parameter in operation
        .parameters_in("query")
        .filter(|it| it.is_required() && !supplied.has(it))
    {
        let value = parameter
            .obvious_value()
            .with_context(|| format!("{operation} needs `{}` in its query", parameter.name))?;
        let escaped = |text| {
            utf8_percent_encode(
                text,
                const { &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.') },
            )
        };
        query += if query.is_empty() { "?" } else { "&" };
        query += &format!("{}={}", escaped(parameter.name), escaped(&value));
    }
    Ok(query)
}
