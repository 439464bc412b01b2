//! The fields of an object, from comparing what create and update take with what a read returns.
//!
//! Where the description leaves a doubt, the choice is the one that cannot replace an object by mistake.

mod arguments;
mod variants;

pub(super) use variants::of_whole_body;

use super::contents::has_part;
use super::document::Node;
use super::secrets::{hide_content, is_secret};
use super::shape::{Kind, Shape};
use super::union::Unions;
use super::views::{Property, SET_ONCE, Views};
use super::{constraints, example, wire};
use crate::names::{self, Scope};
use arguments::describe_argument;
use std::collections::BTreeSet;
use tfsdk_model::rest::{Sent, place};
use tfsdk_model::{Field, Object, Presence, Type};

/// An argument's objects nest at most this deep, and have at most so many fields. The rest is JSON.
const ARGUMENTS: Limits = Limits {
    depth: 6,
    fields: 150,
};
const RESULTS: Limits = Limits {
    depth: 3,
    fields: 30,
};

#[derive(Clone, Copy)]
struct Limits {
    depth: usize,
    fields: usize,
}

/// A field of the resource itself, whose objects are typed as deep as the limits allow.
pub(super) fn top_level(
    name: &str,
    place: &str,
    property: &Property<'_>,
    siblings: &Views<'_>,
) -> Field {
    let limits = if property.views.written().is_some() {
        ARGUMENTS
    } else {
        RESULTS
    };
    let attempt = |(depth, unions)| {
        let mut walk = Walk::within(Limits { depth, ..limits }, unions);
        let field = walk.field(name, place, property, siblings);
        (!walk.is_too_large).then_some(field)
    };
    // Variants repeat what they share, so an object may fit where an enum does not.
    let merged = (0..=limits.depth)
        .rev()
        .map(|depth| (depth, Unions::Merged));
    let mut attempts = [(limits.depth, Unions::Enums)].into_iter().chain(merged);
    let mut field = attempts.find_map(attempt).expect("JSON is never too large");
    let Views {
        create,
        update,
        read,
        ..
    } = &property.views;
    if std::mem::take(&mut field.tf.replace) {
        field.rest.sent = Sent::CreateOnly;
    }
    if create.is_none() && update.is_some() && siblings.create.is_some() {
        field.rest.sent = Sent::UpdateOnly;
    }
    if read.is_some() && !field.is_argument() {
        field.nullable = !property.is_always_returned;
        field.tf.stable = (SET_ONCE.contains(&name) && name != "id").then_some(true);
    }
    // Many APIs need one, though their description does not say so.
    if let Some(written) = create
        .as_ref()
        .filter(|_| matches!(name, "name" | "title") && field.tf.default.is_none())
    {
        field.example = example::of(&field, written);
    }
    field
}

struct Walk<'a> {
    left: Limits,
    /// The properties around the present one.
    inside: Vec<Node<'a>>,
    is_too_large: bool,
    unions: Unions,
    /// Of the enum that was made last.
    tag: Option<&'a str>,
}

impl<'a> Walk<'a> {
    fn within(left: Limits, unions: Unions) -> Self {
        Self {
            left,
            inside: Vec::new(),
            is_too_large: false,
            unions,
            tag: None,
        }
    }

    fn field(
        &mut self,
        name: &str,
        place: &str,
        property: &Property<'a>,
        siblings: &Views<'a>,
    ) -> Field {
        let mut views = property.views.clone();
        let mut field = Field::new(name, Type::Json, Presence::Computed);
        field.rest.name = Some(place.to_owned());
        find_in_reply(&mut field, &mut views, place, siblings);

        if !self.inside.iter().any(|it| it.is(property.origin)) {
            self.inside.push(property.origin);
            field.ty = self.type_of(&views);
            self.inside.pop();
        }
        self.mark_union(&mut field);
        field.doc = doc(&views, &field.ty);
        field.sensitive = is_secret(name, &views, &field.ty);
        if let Some(inner) = field.ty.nested_mut() {
            inner
                .fields
                .iter_mut()
                .for_each(|it| hide_content(it, name));
        }
        if field.ty == Type::Json && is_returned_with_more(&views) {
            views.read = None;
        }
        if views.written().is_some() {
            describe_argument(&mut field, property, &views);
        }
        if views.written().is_some() && views.read.is_none() && siblings.read.is_some() {
            field.tf.unreadable = true;
        }
        field
    }

    fn type_of(&mut self, views: &Views<'a>) -> Type {
        let Some(shape) = views.all().next() else {
            return Type::Json;
        };
        match shape.kind {
            Kind::Bool => Type::Bool,
            Kind::Integer => Type::Integer(constraints::integer(shape)),
            Kind::Float => Type::Float,
            // Only an argument needs to be compared by its meaning.
            Kind::String
                if shape.text("format") == Some("date-time") && views.written().is_some() =>
            {
                Type::Time
            }
            Kind::String => Type::String,
            Kind::Object if shape.is_record() => self
                .choice(views, |_| true)
                .unwrap_or_else(|| self.object(views, views.names())),
            Kind::Object | Kind::List => self.collection(shape, views),
            Kind::Unstated | Kind::Null | Kind::Mixed => Type::Json,
        }
    }

    fn collection(&mut self, shape: &Shape<'a>, views: &Views<'a>) -> Type {
        let elements = views.element();
        let is_nested = elements
            .all()
            .next()
            .is_some_and(|it| matches!(it.kind, Kind::List | Kind::Object) && !it.is_record());
        // Terraform can neither default nor compute a field in a collection of collections.
        if is_nested && !shape.element().element().kind.is_scalar() {
            return Type::Json;
        }
        match (self.type_of(&elements), shape.kind) {
            (Type::Json, _) => Type::Json,
            (element, Kind::Object) => Type::Map(element.into()),
            (element, _) if shape.is("uniqueItems") && shape.element().kind.is_scalar() => {
                Type::Set(element.into())
            }
            (element, _) => Type::List(element.into()),
        }
    }

    fn object(&mut self, views: &Views<'a>, wire_names: BTreeSet<&'a str>) -> Type {
        if self.left.depth == 0 {
            return Type::Json;
        }

        let Some(left) = self
            .left
            .fields
            .checked_sub(wire_names.len())
            .filter(|_| !self.is_too_large)
        else {
            self.is_too_large = true;
            return Type::Json;
        };
        self.left = Limits {
            depth: self.left.depth - 1,
            fields: left,
        };
        let mut scope = Scope::default();
        let mut fields = Vec::new();
        for (wire_name, property) in ranked(views, wire_names) {
            let Some(place) = wire::place(wire_name) else {
                continue;
            };
            let name = scope.claim(&[names::snake(wire_name)], "_");
            let mut field = self.field(&name, &place, &property, views);
            if views.written().is_none() {
                field.presence = Presence::Optional;
            }
            fields.push(field);
        }
        self.left.depth += 1;
        if fields.is_empty() {
            Type::Json
        } else {
            Type::Object(Object {
                fields,
                ..Object::default()
            })
        }
    }
}

/// In the order of their fields.
pub(super) fn ranked<'a>(
    views: &Views<'a>,
    wire_names: BTreeSet<&'a str>,
) -> Vec<(&'a str, Property<'a>)> {
    let mut properties = Vec::from_iter(
        wire_names
            .into_iter()
            .filter_map(|name| Some((name, views.property(name)?))),
    );
    properties.sort_by_key(|(_, it)| it.rank());
    properties
}

/// An API often takes an ID and returns the object. What comes back in any other form counts as unreadable.
fn find_in_reply<'a>(field: &mut Field, views: &mut Views<'a>, place: &str, siblings: &Views<'a>) {
    let Some(written) = views.written() else {
        return;
    };
    let found = match &views.read {
        Some(read) if fits(written, read) => return,
        _ if !place::is_plain(place) => None,
        Some(read) => key_in(written, read).map(|(key, shape)| (format!("{place}.{key}"), shape)),
        None => ["_id", "Id"].into_iter().find_map(|suffix| {
            let object = place.strip_suffix(suffix)?;
            let id = siblings.read.as_ref()?.property(object)?.property("id")?;
            fits(written, &id).then(|| (format!("{object}.id"), id))
        }),
    };
    views.read = found.map(|(place, shape)| {
        field.rest.read = Some(place);
        shape
    });
}

fn fits(written: &Shape<'_>, read: &Shape<'_>) -> bool {
    let is_alike = |a: &Shape<'_>, b: &Shape<'_>| {
        a.kind.is_untyped()
            || b.kind.is_untyped()
            || a.kind == b.kind
            || (a.kind.is_scalar() && b.kind.is_scalar())
    };
    let has_elements = |it: &Shape<'_>| it.element.is_some() && !it.is_record();
    let elements_are_alike = || {
        !has_elements(written)
            || !has_elements(read)
            || is_alike(&written.element(), &read.element())
    };
    is_alike(written, read) && elements_are_alike()
}

/// Only an `id` is taken, since a name could be any of several.
fn key_in<'a>(written: &Shape<'a>, read: &Shape<'a>) -> Option<(&'static str, Shape<'a>)> {
    let is_id_of = |id: &Shape<'_>, object: &Shape<'_>| {
        id.kind.is_scalar() && object.property("id").is_some_and(|it| it.kind == id.kind)
    };
    let mut shape = written.clone();
    shape.is_nullable = read.is_nullable;
    match (written.kind, read.kind) {
        (Kind::List, Kind::List) => {
            is_id_of(&written.element(), &read.element()).then_some(("*.id", shape))
        }
        _ => is_id_of(written, read).then_some(("id", shape)),
    }
}

/// JSON is compared whole, so what the API adds to it would be a change in every plan.
fn is_returned_with_more(views: &Views<'_>) -> bool {
    let is_added = |name: &str, it: &Shape<'_>| {
        !name.is_empty() && (it.is("readOnly") || it.keyword("default").is_some())
    };
    views.written().is_some() && views.read.iter().any(|it| has_part(it, is_added))
}

/// With what the description demands, and no option checks.
fn doc(views: &Views<'_>, ty: &Type) -> String {
    let text = views.all().find_map(|it| it.text("description"));
    let mut sentences = Vec::from_iter(text.map(|it| it.trim().to_owned()));
    if let Some(written) = views.written().filter(|_| *ty == Type::String) {
        let format = written
            .text("format")
            .filter(|it| tfsdk_model::names::is_valid(&it.replace('-', "_")));
        sentences.extend(
            format
                .filter(|it| !matches!(*it, "password" | "string"))
                .map(|it| format!("Format: `{it}`.")),
        );
        let unchecked = written
            .text("pattern")
            .filter(|it| !constraints::is_supported(it));
        sentences.extend(
            unchecked.map(|it| format!("The API checks it against `{}`.", it.replace('`', "'"))),
        );
    }
    sentences.join("\n\n")
}
