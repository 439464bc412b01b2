//! A resource's fields and options, from its operations.

mod endpoints;
mod keys;
mod parameters;
mod updates;

use super::bodies::{Bodies, Choices};
use super::provider::Supplied;
use super::resource::{Advice, Resource};
use super::routes::Routes;
use super::{fields, path, wire};
use crate::names::{self, Scope};
use anyhow::Result;
use keys::OwnKey;
use std::collections::BTreeSet;
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::{Presence, Type};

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
    own_key: OwnKey<'a>,
    /// The property that an update must send back.
    version: Option<&'a str>,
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
        own_key: OwnKey::Usual,
        version: None,
    };
    inference.add_keys(choices)?;
    inference.add_parents_of_create();
    inference.set_version_apart();
    inference.leave_out_bulk_arguments();
    inference.add_variants();
    inference.add_properties();
    inference.add_operations()?;
    inference.use_full_name();
    inference.move_to_places();
    inference.describe();
    inference.resource.outline = path::outline(routes.path);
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

    /// A create that takes `names` in place of a `name` makes objects that no state would have.
    fn leave_out_bulk_arguments(&mut self) {
        let views = &self.bodies.views;
        let are_alternatives = views
            .create
            .as_ref()
            .is_some_and(|it| it.partial.contains("name") && it.partial.contains("names"));
        let is_returned = views
            .read
            .as_ref()
            .is_some_and(|it| it.properties.contains_key("names"));
        if are_alternatives && !is_returned {
            self.left.remove("names");
        }
    }

    fn add_variants(&mut self) {
        if let Some(mut field) = fields::of_whole_body(&self.bodies.views, &mut self.left) {
            field.name = self.claim(&field.name);
            self.resource.object.fields.push(field);
        } else if self
            .bodies
            .views
            .written()
            .is_some_and(|it| !it.partial.is_empty())
        {
            self.guess(
                "it has the arguments of all its variants, and the API judges which go together",
            );
        }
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

    /// Until now, a field that was lifted has been placed by its property's name.
    fn move_to_places(&mut self) {
        let places = &self.bodies.places;
        for options in self
            .resource
            .object
            .fields
            .iter_mut()
            .map(|it| &mut it.rest)
        {
            for place in [&mut options.name, &mut options.read].into_iter().flatten() {
                let (property, inside) = place.split_at(place.find('.').unwrap_or(place.len()));
                if let Some(deeper) = places.get(property) {
                    *place = format!("{deeper}{inside}");
                }
            }
        }
    }

    /// The field that stands for a property, or has its name.
    fn field_for(&self, name: &str) -> Option<String> {
        let fields = &self.resource.object.fields;
        let by_place = fields
            .iter()
            .find(|it| it.rest.name.as_deref() == Some(name));
        let found = by_place.or_else(|| fields.iter().find(|it| it.name == names::snake(name)));
        found.map(|it| it.name.clone())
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
