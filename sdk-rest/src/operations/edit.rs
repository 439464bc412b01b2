//! Which fields an update sends.

use crate::convert::Places;
use crate::convert::{
    Carry, Sides, Writing, elements, field_options, has_inside, is_hidden, is_set,
};
use crate::definition::Definition;
use crate::document::Document;
use crate::place;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::rest::path::{self, has_parameter};
use tfsdk_model::rest::{Method, Route};
use tfsdk_model::rest::{Sent, UpdateStyle};

/// Why an update is sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    Update,
    /// The object has just been made, with all that a create can send.
    FollowUp,
    /// The object was there before its resource.
    Takeover,
}

/// What the API does with a field that an update leaves out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Omission {
    Keeps,
    Erases,
}

#[derive(Clone, Copy)]
pub(super) struct Edit<'a> {
    pub(super) definition: &'a Definition,
    pub(super) route: &'a Route<'a>,
    pub(super) occasion: Occasion,
    pub(super) sides: Sides<'a>,
}

impl Definition {
    /// As far as the resource says. A PUT replaces, unless it says `merge`.
    pub(super) fn omission(&self) -> Omission {
        match (self.options.update.style, self.update_route().method) {
            // An entry is written whole, however its parent is.
            _ if path::of_entry(&self.path).is_some() => Omission::Erases,
            _ if self.update.mask.is_some() => Omission::Keeps,
            (UpdateStyle::Replace | UpdateStyle::Overlay, _) | (UpdateStyle::Full, Method::Put) => {
                Omission::Erases
            }
            _ => Omission::Keeps,
        }
    }

    pub(super) fn carry(&self) -> Carry {
        match (self.options.update.style, self.omission()) {
            _ if path::of_entry(&self.path).is_some() => Carry::Everything,
            (UpdateStyle::Overlay, _) => Carry::Everything,
            (_, Omission::Erases) => Carry::Foreign,
            (_, Omission::Keeps) => Carry::InArrays,
        }
    }
}

impl<'a> Edit<'a> {
    fn attributes(self) -> impl Iterator<Item = &'a Attribute> {
        self.definition
            .schema
            .attributes()
            .iter()
            .filter(move |it| self.can_send(it))
    }

    fn can_send(self, attribute: &Attribute) -> bool {
        let (name, style) = (attribute.name(), self.definition.options.update.style);
        match field_options(attribute).sent {
            Sent::Always => true,
            Sent::Skip | Sent::CreateOnly => false,
            _ if !attribute.is_argument() => false,
            // A rename.
            _ if has_parameter(self.route.path, name) => {
                is_set(self.sides.prior.get(name)) && self.is_changed(attribute)
            }
            _ if has_parameter(self.definition.create_route().path, name) => false,
            _ => {
                let is_whole = matches!(style, UpdateStyle::Replace | UpdateStyle::Overlay)
                    || self.definition.carry() == Carry::Everything;
                !attribute.is_replace() || is_whole || self.is_changed(attribute)
            }
        }
    }

    /// The attributes that it has something to tell the API about.
    pub(super) fn changed(self) -> impl Iterator<Item = &'a Attribute> {
        self.attributes().filter(move |it| self.is_changed(it))
    }

    fn is_changed(self, attribute: &Attribute) -> bool {
        self.is_changed_in(&self.definition.schema, attribute, self.sides)
    }

    fn is_changed_in(
        self,
        object: &ObjectSchema,
        attribute: &Attribute,
        parent: Sides<'_>,
    ) -> bool {
        let (shape, sides) = (attribute.shape(), parent.of(attribute));
        if !shape.is_write_only() {
            return sides.is_changed(shape) || self.has_new_write_only(shape, sides);
        }
        let versions = object
            .attributes()
            .iter()
            .filter(|it| is_version_of(object, attribute, it));
        let mut versions = versions
            .filter(|it| is_set(parent.of(it).planned) || is_set(parent.of(it).prior))
            .peekable();
        match self.occasion {
            _ if !is_set(sides.planned) => false,
            Occasion::Takeover => true,
            Occasion::FollowUp => field_options(attribute).sent == Sent::UpdateOnly,
            // With no version, nothing says whether it has changed.
            Occasion::Update => {
                versions.peek().is_none() || versions.any(|it| parent.of(it).is_changed(it.shape()))
            }
        }
    }

    /// In a value that is otherwise as it was, and so has its versions too.
    fn has_new_write_only(self, shape: &Shape, sides: Sides<'_>) -> bool {
        let alone = |planned| Sides {
            prior: planned,
            ..Sides::new(planned)
        };
        match shape.holds() {
            _ if !is_set(sides.planned)
                || !shape.has_attribute(|it| it.shape().is_write_only()) =>
            {
                false
            }
            Contents::Object(object) => object
                .attributes()
                .iter()
                .any(|it| self.is_changed_in(object, it, alone(sides.planned))),
            Contents::List(element) | Contents::Map(element) => elements(sides.planned)
                .into_iter()
                .any(|it| self.has_new_write_only(element, alone(it))),
            _ => false,
        }
    }

    /// Whether it is or holds a value that the API does not show, and that may have changed there.
    fn holds_secret(self, attribute: &Attribute) -> bool {
        let is_secret =
            |it: &Attribute, value: &Value| is_hidden(it) && it.is_argument() && !value.is_null();
        let planned = self.sides.of(attribute).planned;
        is_secret(attribute, planned) || has_inside(attribute.shape(), planned, &is_secret)
    }

    /// Many APIs merge only the top of a body. So what shares an entry there is sent together, or not at all.
    fn sent(self, omission: Omission) -> BTreeSet<&'a str> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for attribute in self.attributes() {
            let entry = self.entry_of(attribute);
            groups.entry(entry).or_default().push(attribute);
        }
        let sent = groups.into_values().filter(|group| {
            omission == Omission::Erases || self.is_safe_to_repeat(group) || self.is_wanted(group)
        });
        sent.flatten().map(Attribute::name).collect()
    }

    /// The key at the top of a body under which it goes.
    pub(super) fn entry_of(self, attribute: &Attribute) -> Option<String> {
        let place = self.definition.options.sent_at(attribute);
        place::steps(&place).first().map(|it| it.to_string())
    }

    fn is_safe_to_repeat(self, group: &[&Attribute]) -> bool {
        let is_risky = |it: &&Attribute| self.holds_secret(it) || field_options(it).shared;
        self.definition.options.update.style == UpdateStyle::Full && !group.iter().any(is_risky)
    }

    fn is_wanted(self, group: &[&Attribute]) -> bool {
        let mut group = group.iter();
        group.any(|it| field_options(it).sent == Sent::Always || self.is_changed(it))
    }

    pub(super) fn body(self, omission: Omission, carry: Carry) -> Result<Document> {
        let encoder = self.definition.encoder(Writing::Revision(carry));
        let sent = self.sent(omission);
        encoder.object(&self.definition.schema, self.sides, &|it| {
            sent.contains(it.name()) && !self.route.endpoint.has_outside_body(it.name())
        })
    }

    /// The top-level fields that it sets or clears.
    pub(super) fn mask(self, body: &Document) -> String {
        let in_body = self
            .changed()
            .filter(|it| !self.route.endpoint.has_outside_body(it.name()));
        let changed = in_body.filter_map(|it| self.entry_of(it));
        let names = BTreeSet::from_iter(body.entries().map(|it| it.0.to_owned()).chain(changed));
        Vec::from_iter(names).join(",")
    }

    /// A secret that the API needs, and that would be erased since nobody here knows it.
    pub(super) fn unknown_secret(self) -> Option<Error> {
        let is_gap = |it: &Attribute, value: &Value| {
            let shape = it.shape();
            it.is_unreadable() && value.is_unknown() && !shape.is_nullable() && !shape.is_computed()
        };
        let mut attributes = self.attributes();
        let name = attributes
            .find(|it| {
                let planned = self.sides.of(it).planned;
                is_gap(it, planned) || has_inside(it.shape(), planned, &is_gap)
            })?
            .name();
        let detail = format!(
            "This API erases what an update leaves out, and does not show the `{name}` of an imported object. Take it \
             out of `ignore_changes`, so that the configured value is sent."
        );
        Some(
            Error::new("An update erases a value that is not known")
                .detail(detail)
                .at(Path::root().attribute(name)),
        )
    }
}

/// As `password_wo_version` is of `password_wo`: by its name, or since one of the two requires the other.
fn is_version_of(object: &ObjectSchema, secret: &Attribute, other: &Attribute) -> bool {
    let (name, own) = (other.name(), secret.name());
    let stem = own.strip_suffix("_wo").unwrap_or(own);
    let Some(subject) = ["version", "revision", "trigger"]
        .iter()
        .find_map(|it| name.strip_suffix(it))
    else {
        return object.is_requiring(name, own) && field_options(other).sent == Sent::Skip;
    };
    let subject = subject.trim_end_matches('_');
    let is_general = subject.is_empty() && field_options(other).sent == Sent::Skip;
    [own, stem].contains(&subject.trim_end_matches("_wo"))
        || is_general
        || object.is_requiring(name, own)
        || object.is_requiring(own, name)
}
