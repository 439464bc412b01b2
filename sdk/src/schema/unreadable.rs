//! Values with attributes that the API never returns.

use super::{Attribute, Kind, Pairing, Shape, Validator};
use crate::value::{Map, Value};

impl Shape {
    pub(crate) fn has_unreadable(&self) -> bool {
        self.any_attribute(&|it| it.unreadable)
    }

    pub(crate) fn without_unreadable(&self, mut value: Value) -> Value {
        self.visit_objects(&mut value, &mut |object, value| {
            for attribute in object.attributes.iter().filter(|it| it.unreadable) {
                value.put(&attribute.name, attribute.absent());
            }
        });
        value
    }

    /// For each element of a list or set, the index of the same object in `other`, going only by
    /// what can be read. `None` for what pairs by place.
    pub(crate) fn readable_partners(
        &self,
        value: &Value,
        other: &Value,
    ) -> Option<Vec<Option<usize>>> {
        let (Kind::List(element) | Kind::Set(element)) = &self.kind else {
            return None;
        };
        if other.is_null() {
            return None;
        }
        let readable = self.without_unreadable(value.clone());
        let other_readable = self.without_unreadable(other.clone());
        let mut partners = Pairing::SameObjects.partners(self, &readable, &other_readable)?;
        if element.keys().is_empty() {
            pair_edited(&mut partners, other.child_count());
        }
        Some(partners)
    }

    /// The plainest value of this shape.
    fn blank(&self) -> Value {
        match &self.kind {
            _ if self.nullable || self.computed || self.write_only => Value::Null,
            Kind::Bool => false.into(),
            Kind::Number => 0.into(),
            Kind::String => "".into(),
            Kind::Dynamic => Value::Null,
            Kind::List(_) => Value::List(Vec::new()),
            Kind::Set(_) => Value::Set(Vec::new()),
            Kind::Map(_) => Value::Map(Map::new()),
            Kind::Tuple(elements) => Value::List(elements.iter().map(Self::blank).collect()),
            Kind::Object(object) => {
                let attributes = object.attributes.iter();
                Value::Map(
                    attributes
                        .map(|it| (it.name.to_string(), it.blank()))
                        .collect(),
                )
            }
        }
    }
}

impl Attribute {
    /// For a Rust field that needs some value, where none is known.
    pub(crate) fn blank(&self) -> Value {
        self.default.clone().unwrap_or_else(|| self.shape.blank())
    }

    /// A plain value that its Rust type holds, and that is a change from `value`.
    pub(crate) fn other_than(&self, value: &Value) -> Option<Value> {
        let shape = &self.shape;
        let choices = shape.validators.iter().flat_map(|it| match it {
            Validator::OneOf(choices) => &choices[..],
            _ => &[],
        });
        let plain = match &shape.kind {
            Kind::Bool => vec![false.into(), true.into()],
            Kind::Number => vec![0.into(), 1.into()],
            Kind::String => ["", "0", "0s", "1s"].map(Value::from).into(),
            Kind::List(element) => vec![Value::List(vec![element.blank()])],
            Kind::Set(element) => vec![Value::Set(vec![element.blank()])],
            Kind::Map(element) => vec![Value::Map(Map::from_iter([(
                String::new(),
                element.blank(),
            )]))],
            _ => Vec::new(),
        };
        let is_held = |it: &Value| {
            shape.can_hold(it) && shape.children(it).all(|it| it.shape.can_hold(it.value))
        };
        let mut candidates = choices.cloned().chain([shape.blank()]).chain(plain);
        candidates.find(|it| !it.is_null() && is_held(it) && !shape.means_same(it, value))
    }
}

/// If as many elements are left on each side, they are taken to be edits of each other, in order.
fn pair_edited(partners: &mut [Option<usize>], others: usize) {
    if partners.len() != others {
        return;
    }
    let mut is_free = vec![true; others];
    for partner in partners.iter().flatten() {
        is_free[*partner] = false;
    }
    let mut free = (0..others).filter(|index| is_free[*index]);
    for partner in partners.iter_mut().filter(|it| it.is_none()) {
        *partner = free.next();
    }
}
