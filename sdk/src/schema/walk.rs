//! The one way to go from a value to its children. `pairing` adds a second value beside it.

use super::{Attribute, Kind, ObjectSchema, Shape};
use crate::value::{Step, Value};

/// Where a child is in its parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place<'s, 'v> {
    Attribute(&'s Attribute),
    Key(&'v str),
    /// In a list or tuple.
    Index(usize),
    /// In a set, where the index tells only the order in which the elements happen to be held.
    Member(usize),
}

impl<'s> Place<'s, '_> {
    pub(crate) fn attribute(self) -> Option<&'s Attribute> {
        match self {
            Self::Attribute(attribute) => Some(attribute),
            _ => None,
        }
    }

    pub(crate) fn step(self) -> Step {
        match self {
            Self::Attribute(attribute) => Step::Attribute(attribute.name.to_string()),
            Self::Key(key) => Step::Key(key.to_owned()),
            Self::Index(index) => Step::Index(index),
            Self::Member(_) => Step::Member,
        }
    }

    /// What another value of the parent's shape has at this place.
    pub(crate) fn find_in(self, other: &Value) -> Option<&Value> {
        match (self, other) {
            (Self::Attribute(attribute), Value::Map(_)) => Some(other.get(&attribute.name)),
            (Self::Key(key), Value::Map(entries)) => {
                entries.find_entry(key).map(|(_, value)| value)
            }
            (Self::Index(index) | Self::Member(index), _) => other.items().get(index),
            _ => None,
        }
    }
}

/// An attribute, entry or element. `V` is a reference to its value.
pub(crate) struct Child<'s, 'v, V> {
    pub(crate) place: Place<'s, 'v>,
    pub(crate) shape: &'s Shape,
    pub(crate) value: V,
}

impl<'s, 'v, V> Child<'s, 'v, V> {
    fn attribute(attribute: &'s Attribute, value: V) -> Self {
        Self {
            place: Place::Attribute(attribute),
            shape: &attribute.shape,
            value,
        }
    }

    fn entry(element: &'s Shape, key: &'v str, value: V) -> Self {
        Self {
            place: Place::Key(key),
            shape: element,
            value,
        }
    }

    /// `None` if `collection` has no such element, which a handler's mistake can bring about.
    fn element(collection: &'s Shape, index: usize, value: V) -> Option<Self> {
        let (place, shape) = match &collection.kind {
            Kind::List(element) => (Place::Index(index), &**element),
            Kind::Set(element) => (Place::Member(index), &**element),
            Kind::Tuple(elements) => (Place::Index(index), elements.get(index)?),
            _ => return None,
        };
        Some(Self {
            place,
            shape,
            value,
        })
    }
}

impl Shape {
    /// The children of `value`, with attributes in the schema's order. A null, an unknown and a
    /// dynamic value have none.
    pub(crate) fn children<'s, 'v>(
        &'s self,
        value: &'v Value,
    ) -> impl Iterator<Item = Child<'s, 'v, &'v Value>> {
        let (attributes, map) = match (&self.kind, value) {
            (Kind::Object(object), Value::Map(_)) => (&object.attributes[..], None),
            (Kind::Map(element), Value::Map(entries)) => (&[][..], Some((element, entries))),
            _ => (&[][..], None),
        };
        let attributes = attributes
            .iter()
            .map(|attribute| Child::attribute(attribute, value.get(&attribute.name)));
        let entries = map.into_iter().flat_map(|(element, entries)| {
            entries
                .iter()
                .map(|(key, entry)| Child::entry(element, key, entry))
        });
        let items = value.items().iter().enumerate();
        let elements = items.filter_map(|(index, item)| Child::element(self, index, item));
        attributes.chain(entries).chain(elements)
    }

    /// Like [`children`](Self::children), for changing them.
    pub(crate) fn visit_children<'s>(
        &'s self,
        value: &mut Value,
        mut visit: impl FnMut(Child<'s, '_, &mut Value>),
    ) {
        match (&self.kind, value) {
            (Kind::Object(object), Value::Map(entries)) => {
                for attribute in &object.attributes {
                    if let Some(entry) = entries.get_mut(&attribute.name) {
                        visit(Child::attribute(attribute, entry));
                    }
                }
            }
            (Kind::Map(element), Value::Map(entries)) => {
                for (key, entry) in entries.iter_mut() {
                    visit(Child::entry(element, key, entry));
                }
            }
            (_, Value::List(items) | Value::Set(items)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    if let Some(child) = Child::element(self, index, item) {
                        visit(child);
                    }
                }
            }
            _ => {}
        }
    }

    /// Calls `visit` on every object in `value`, outermost first.
    pub(crate) fn visit_objects(
        &self,
        value: &mut Value,
        visit: &mut dyn FnMut(&ObjectSchema, &mut Value),
    ) {
        if let (Some(object), Value::Map(_)) = (self.as_object(), &value) {
            visit(object, value);
        }
        let is_flat = self.attributes().iter().all(|it| it.shape.is_primitive())
            && self.elements().iter().all(Self::is_primitive);
        if !is_flat {
            self.visit_children(value, |child| child.shape.visit_objects(child.value, visit));
        }
    }
}
