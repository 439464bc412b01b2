//! Resources whose state Go's SDKv2 may have written.

use super::{Attribute, Kind, ObjectSchema, Shape};
use std::collections::HashMap;
use std::sync::Arc;

/// What the plan does about a stored zero whose argument is left out.
///
/// Terraform lets a plan keep it only if the argument is declared computed. SDKv2 is spared that rule
/// by `legacy_type_system`, which would also switch off every check of our plans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoredZeros {
    /// It plans no change. Optional arguments are declared computed too.
    Kept,
    /// Every flag stays as SDKv2 declares it. The first plan shows the zero becoming null, in an update
    /// that calls no handler and replaces nothing.
    Erased,
}

pub(crate) fn adapt(resource: &mut ObjectSchema, zeros: StoredZeros) {
    let mut marker = Marker {
        zeros,
        copies: HashMap::new(),
    };
    for attribute in &mut resource.attributes {
        attribute.seems_optional = attribute.name == "id" && attribute.is_read_only();
        marker.attribute(attribute);
    }
}

struct Marker {
    zeros: StoredZeros,
    /// Of shared objects, by their address, so that they stay shared.
    copies: HashMap<*const ObjectSchema, MarkedCopy>,
}

struct MarkedCopy {
    /// Keeps its address from being used again.
    _original: Arc<ObjectSchema>,
    marked: Arc<ObjectSchema>,
}

impl Marker {
    fn shape(&mut self, shape: &mut Shape) {
        shape.zero_is_unset = true;
        match &mut shape.kind {
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => self.shape(element),
            Kind::Object(object) => self.object(object),
            _ => {}
        }
    }

    fn object(&mut self, object: &mut Arc<ObjectSchema>) {
        let address = Arc::as_ptr(object);
        if let Some(copy) = self.copies.get(&address) {
            *object = copy.marked.clone();
            return;
        }
        let original = (Arc::strong_count(object) > 1).then(|| object.clone());
        for attribute in &mut Arc::make_mut(object).attributes {
            self.attribute(attribute);
        }
        if let Some(_original) = original {
            let marked = object.clone();
            self.copies
                .insert(address, MarkedCopy { _original, marked });
        }
    }

    fn attribute(&mut self, attribute: &mut Attribute) {
        if attribute.is_read_only() || attribute.shape.write_only {
            return;
        }
        attribute.keeps_zero = self.zeros == StoredZeros::Kept && can_keep_zero(attribute);
        self.shape(&mut attribute.shape);
    }
}

fn can_keep_zero(attribute: &Attribute) -> bool {
    let has_zero = attribute.shape.is_primitive() || attribute.shape.element().is_some();
    // Terraform refuses a computed attribute that has write-only ones inside.
    let may_be_computed = || !attribute.shape.any(&|it| it.write_only);
    attribute.is_null_if_left_out() && has_zero && may_be_computed()
}
