//! A value and its properties, as create, update and read each describe them.

use super::document::Node;
use super::shape::{Kind, Shape};
use super::union::{Union, Unions, Variant};
use crate::names;
use std::collections::BTreeSet;

pub(super) const SET_ONCE: [&str; 8] = [
    "id",
    "uuid",
    "created",
    "created_at",
    "created_on",
    "create_time",
    "creation_date",
    "creation_time",
];
const SET_OFTEN: [&str; 7] = [
    "managed_fields",
    "self_link",
    "updated",
    "updated_at",
    "update_time",
    "modified_at",
    "modified_on",
];

/// One value, as each operation has it.
#[derive(Clone)]
pub(super) struct Views<'a> {
    pub(super) create: Option<Shape<'a>>,
    pub(super) update: Option<Shape<'a>>,
    pub(super) read: Option<Shape<'a>>,
    pub(super) change: Change,
    pub(super) unions: Unions,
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
    pub(super) is_always_returned: bool,
    /// In an object of which only other properties can be updated.
    pub(super) is_fixed: bool,
    /// In a choice of objects, of which only some have it.
    pub(super) is_partial: bool,
    pub(super) origin: Node<'a>,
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
            // A schema of requests alone that requires it has the last word, whatever it refers to.
            let is_demanded = is_required(side) && self.is_only_referred_to(side, name);
            side.as_ref()?
                .property(name)
                .filter(|it| (is_demanded || !it.is_read_only()) && !is_own)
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
            unions: self.unions,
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

    /// Whether `readOnly` can only have come with a type that the request borrows.
    fn is_only_referred_to(&self, side: &Option<Shape<'a>>, name: &str) -> bool {
        let schema = side.as_ref().and_then(|it| it.properties.get(name));
        let is_borrowed = schema
            .is_some_and(|it| it.origin().get("$ref").exists() && !it.origin().flag("readOnly"));
        is_borrowed && self.read.is_some() && !self.is_shared(name) && !SET_ONCE.contains(&name)
    }

    /// Whether requests and replies have the very same schema for it.
    fn is_shared(&self, name: &str) -> bool {
        let origin_in = |side: Option<&Shape<'a>>| Some(side?.properties.get(name)?.origin());
        origin_in(self.written())
            .zip(origin_in(self.read.as_ref()))
            .is_some_and(|(a, b)| a.is(b))
    }

    /// Descriptions that have one schema for requests and replies often forget `readOnly`.
    fn is_set_by_api(&self, name: &str) -> bool {
        let is_required = self.written().is_some_and(|it| it.required.contains(name));
        let is_bookkeeping = SET_ONCE
            .iter()
            .chain(&SET_OFTEN)
            .any(|it| *it == names::snake(name));
        let is_outcome = name == "status"
            && self
                .written()
                .is_some_and(|it| it.properties.contains_key("spec"));
        self.is_shared(name) && !is_required && (is_bookkeeping || is_outcome)
    }

    /// The choice that the user makes, if that is to be an enum.
    pub(super) fn union(&self) -> Option<&Union<'a>> {
        self.written()?
            .union
            .as_ref()
            .filter(|_| self.unions == Unions::Enums)
    }

    pub(super) fn narrowed(&self, union: &Union<'a>, variant: &Variant<'a>) -> Self {
        let [create, update, read] = [&self.create, &self.update, &self.read]
            .map(|it| Some(union.narrowed(variant, it.as_ref()?)));
        Self {
            create,
            update,
            read,
            ..*self
        }
    }

    /// An element is sent whole.
    pub(super) fn element(&self) -> Self {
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
            unions: self.unions,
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
