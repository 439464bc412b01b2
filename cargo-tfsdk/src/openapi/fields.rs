//! The fields of an object, from comparing what create and update take with what a read returns.
//!
//! Where the description leaves a doubt, the choice is the one that cannot replace an object by mistake.

use super::contents::has_part;
use super::document::Node;
use super::secrets::is_secret;
use super::shape::{Kind, Shape};
use super::{constraints, example, wire};
use crate::model::{Field, Object, Presence, Secrecy, Setting, Type};
use crate::names::{self, Scope};
use std::collections::BTreeSet;

/// An argument's objects nest at most this deep, and have at most so many fields. The rest is JSON.
const ARGUMENTS: Limits = Limits {
    depth: 6,
    fields: 150,
};
const RESULTS: Limits = Limits {
    depth: 3,
    fields: 30,
};

/// An object seldom does without these, whatever its description says.
const NEVER_EMPTY: [&str; 12] = [
    "name",
    "title",
    "email",
    "state",
    "status",
    "type",
    "kind",
    "mode",
    "style",
    "region",
    "visibility",
    "version",
];
const SET_ONCE: [&str; 8] = [
    "id",
    "uuid",
    "created",
    "created_at",
    "created_on",
    "create_time",
    "creation_date",
    "creation_time",
];
const SET_OFTEN: [&str; 5] = [
    "updated",
    "updated_at",
    "update_time",
    "modified_at",
    "modified_on",
];

#[derive(Clone, Copy)]
struct Limits {
    depth: usize,
    fields: usize,
}

/// One value, as each operation has it.
#[derive(Clone)]
pub(super) struct Views<'a> {
    pub(super) create: Option<Shape<'a>>,
    pub(super) update: Option<Shape<'a>>,
    pub(super) read: Option<Shape<'a>>,
    pub(super) change: Change,
}

/// How a change to an argument reaches the API.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// What an update leaves out stays.
    Merged,
    /// What an update leaves out is erased.
    Overwritten,
    Replacement,
}

/// A property, with what its object says of it.
pub(super) struct Property<'a> {
    pub(super) views: Views<'a>,
    pub(super) is_required: bool,
    pub(super) is_required_by_update: bool,
    is_always_returned: bool,
    /// In an object of which only other properties can be updated.
    is_fixed: bool,
    /// In a choice of objects, of which only some have it.
    is_partial: bool,
    origin: Node<'a>,
}

impl<'a> Views<'a> {
    pub(super) fn all(&self) -> impl Iterator<Item = &Shape<'a>> {
        [&self.create, &self.update, &self.read]
            .into_iter()
            .flatten()
    }

    pub(super) fn written(&self) -> Option<&Shape<'a>> {
        self.create.as_ref().or(self.update.as_ref())
    }

    pub(super) fn names(&self) -> BTreeSet<&'a str> {
        self.all()
            .flat_map(|it| it.properties.keys().copied())
            .collect()
    }

    /// `None` if no operation takes or returns it.
    pub(super) fn property(&self, name: &str) -> Option<Property<'a>> {
        let is_required =
            |side: &Option<Shape<'_>>| side.as_ref().is_some_and(|it| it.required.contains(name));
        let is_own = self.is_set_by_api(name);
        let taken = |side: &Option<Shape<'a>>| {
            side.as_ref()?
                .property(name)
                .filter(|it| !it.is("readOnly") && !is_own)
        };
        let (create, update) = (taken(&self.create), taken(&self.update));
        let read = match &self.read {
            // A reply that is not described probably has what was sent.
            Some(read) if !read.is_record() => create.clone().or(update.clone()),
            read => read.as_ref().and_then(|it| it.property(name)),
        };
        let is_hidden = |it: &Shape<'_>| it.is("writeOnly");
        let read = read.filter(|it| !is_hidden(it) && !create.as_ref().is_some_and(is_hidden));
        let is_fixed = create.is_some()
            && update.is_none()
            && self.update.as_ref().is_some_and(Shape::is_record);
        let change = if is_fixed {
            Change::Replacement
        } else {
            self.change
        };
        let views = Views {
            create,
            update,
            read,
            change,
        };
        views.all().next()?;
        Some(Property {
            is_required: match &self.create {
                Some(_) => is_required(&self.create) && views.create.is_some(),
                None => is_required(&self.update) && views.update.is_some(),
            },
            is_required_by_update: is_required(&self.update) && views.update.is_some(),
            is_always_returned: is_required(&self.read)
                && views.read.as_ref().is_some_and(|it| !it.is_nullable),
            is_fixed,
            is_partial: self.written().is_some_and(|it| it.partial.contains(name)),
            origin: self.all().find_map(|it| it.properties.get(name))?.origin(),
            views,
        })
    }

    /// Descriptions that have one schema for requests and replies often forget `readOnly`.
    fn is_set_by_api(&self, name: &str) -> bool {
        let origin_in = |side: Option<&Shape<'a>>| Some(side?.properties.get(name)?.origin());
        let is_shared = origin_in(self.written())
            .zip(origin_in(self.read.as_ref()))
            .is_some_and(|(a, b)| a.is(b));
        let is_required = self.written().is_some_and(|it| it.required.contains(name));
        is_shared
            && !is_required
            && SET_ONCE
                .iter()
                .chain(&SET_OFTEN)
                .any(|it| *it == names::snake(name))
    }

    /// An element is sent whole.
    fn element(&self) -> Self {
        let element = |side: &Option<Shape<'a>>| side.as_ref().map(Shape::element);
        let change = if self.change == Change::Merged {
            Change::Overwritten
        } else {
            self.change
        };
        Self {
            create: element(&self.create),
            update: element(&self.update),
            read: element(&self.read),
            change,
        }
    }
}

impl Property<'_> {
    pub(super) fn kind(&self) -> Kind {
        self.views
            .all()
            .next()
            .map(|it| it.kind)
            .unwrap_or_default()
    }

    /// Arguments that must be written come first, and results last.
    pub(super) fn rank(&self) -> (bool, bool) {
        (!self.is_required, self.views.written().is_none())
    }

    pub(super) fn is_demanded_in_bodies(&self) -> bool {
        self.is_required || self.is_required_by_update
    }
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
    let attempt = |depth| {
        let mut walk = Walk {
            left: Limits { depth, ..limits },
            inside: Vec::new(),
            is_too_large: false,
        };
        let field = walk.field(name, place, property, siblings);
        (!walk.is_too_large).then_some(field)
    };
    let mut field = (0..=limits.depth)
        .rev()
        .find_map(attempt)
        .expect("JSON is never too large");
    let Views {
        create,
        update,
        read,
        ..
    } = &property.views;
    if field.options.has("replace") {
        field.options.remove("replace");
        field.wire.mark("create_only");
    }
    if create.is_none() && update.is_some() && siblings.create.is_some() {
        field.wire.mark("update_only");
    }
    if read.is_some() && !field.is_argument() {
        field.presence = if property.is_always_returned {
            Presence::Computed
        } else {
            Presence::ComputedOrNull
        };
        if SET_ONCE.contains(&name) {
            field.options.mark("stable");
        }
    }
    // Many APIs need one, though their description does not say so.
    if let Some(written) = create
        .as_ref()
        .filter(|_| matches!(name, "name" | "title") && !field.has("default"))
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
}

impl<'a> Walk<'a> {
    fn field(
        &mut self,
        name: &str,
        place: &str,
        property: &Property<'a>,
        siblings: &Views<'a>,
    ) -> Field {
        let mut views = property.views.clone();
        let mut field = Field::new(name, Type::Json, Presence::ComputedOrNull);
        field.wire.set(Setting::literal("name", place));
        find_in_reply(&mut field, &mut views, place, siblings);

        if !self.inside.iter().any(|it| it.is(property.origin)) {
            self.inside.push(property.origin);
            field.ty = self.type_of(&views);
            self.inside.pop();
        }
        field.doc = doc(&views, &field.ty);
        if is_secret(name, &views, &field.ty) {
            field.secrecy = Secrecy::Sensitive;
        }
        if field.ty == Type::Json && is_returned_with_more(&views) {
            views.read = None;
        }
        if views.written().is_some() {
            describe_argument(&mut field, property, &views);
        }
        if views.written().is_some() && views.read.is_none() && siblings.read.is_some() {
            field.options.mark("unreadable");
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
            Kind::Object if shape.is_record() => self.object(views),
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

    fn object(&mut self, views: &Views<'a>) -> Type {
        if self.left.depth == 0 {
            return Type::Json;
        }
        let wire_names = views.names();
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
        _ if !wire::is_plain(place) => None,
        Some(read) => key_in(written, read).map(|(key, shape)| (format!("{place}.{key}"), shape)),
        None => ["_id", "Id"].into_iter().find_map(|suffix| {
            let object = place.strip_suffix(suffix)?;
            let id = siblings.read.as_ref()?.property(object)?.property("id")?;
            fits(written, &id).then(|| (format!("{object}.id"), id))
        }),
    };
    views.read = found.map(|(place, shape)| {
        field.wire.set(Setting::literal("read", place));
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

fn describe_argument(field: &mut Field, property: &Property<'_>, views: &Views<'_>) {
    let written = views.written().expect("it is an argument");
    field
        .options
        .extend(constraints::validators(&field.ty, written));
    if written.is("deprecated") {
        field.options.set(Setting::literal(
            "deprecated",
            "The API's description marks this as deprecated.",
        ));
    }
    if property.is_fixed {
        field.options.mark("replace");
    }
    let default = written
        .keyword("default")
        .filter(|_| field.ty.element().is_none() && field.secrecy == Secrecy::Shown);
    // The default of one variant must not be sent with the others.
    let depends_on_variant = property.is_partial && default.is_some();
    let default = default.filter(|_| !depends_on_variant);
    if let Some(default) = default.and_then(|it| constraints::accepted(field, it)) {
        field.presence = Presence::Always;
        field.options.set(Setting::literal("default", default));
    } else if property.is_required || (property.is_required_by_update && views.read.is_none()) {
        field.presence = Presence::Always;
        field.example = example::of(field, written);
    } else if let Some(clearing) = clearing(field, property, views) {
        field.presence = Presence::Optional;
        field.wire.set(Setting::code("clear", clearing));
    } else if let Some(read) = &views.read {
        let is_never_null =
            property.is_always_returned || (field.ty == Type::Bool && !read.is_nullable);
        field.presence = if is_never_null {
            Presence::Computed
        } else {
            Presence::ComputedOrNull
        };
        field.options.mark("optional");
        if !depends_on_variant {
            field.options.mark("stable");
        }
    } else {
        field.presence = Presence::Optional;
    }
}

/// How to unset an optional argument; `None` if the API may give it a value of its own instead.
fn clearing(field: &Field, property: &Property<'_>, views: &Views<'_>) -> Option<&'static str> {
    let written = views.update.as_ref().or(views.create.as_ref())?;
    let has_default = views
        .all()
        .filter_map(|it| it.keyword("default"))
        .any(|it| !is_empty(it));
    if views.change == Change::Replacement || has_default || property.is_required_by_update {
        return None;
    }
    // An import's generated configuration lacks a deprecated argument, and must not clear it.
    if field.has("deprecated") {
        return None;
    }
    let may_be_null = views
        .read
        .as_ref()
        .map_or(written.is_nullable, |it| it.is_nullable);
    let may_be_empty = match &field.ty {
        Type::String => {
            !is_never_empty(&field.name)
                && written.text("format").is_none()
                && constraints::accepted(field, &"".into()).is_some()
        }
        ty => ty.element().is_some() && field.options.bound("length", "min").is_none(),
    };
    let is_unset_when_empty =
        may_be_empty && (field.ty != Type::String || !property.is_always_returned);
    match views.change {
        Change::Overwritten => {
            (may_be_null || is_unset_when_empty || views.read.is_none()).then_some("omit")
        }
        _ if may_be_null && written.is_nullable => Some("null"),
        _ => is_unset_when_empty.then_some("zero"),
    }
}

fn is_never_empty(name: &str) -> bool {
    let is_kind_of_thing = ["_type", "_mode", "_style", "_status"]
        .iter()
        .any(|it| name.ends_with(it));
    NEVER_EMPTY.contains(&name) || is_kind_of_thing || name.starts_with("default_")
}

fn is_empty(json: &serde_json::Value) -> bool {
    ["\"\"", "[]", "{}"].contains(&&*json.to_string())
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
            .filter(|it| names::is_valid(&it.replace('-', "_")));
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
