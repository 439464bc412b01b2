//! Types that contain themselves, to the depth that their author states. Only the last level differs
//! from its Rust type, so describing and converting both count the levels.

use super::recursion::allowing_repeats;
use super::{Attributes, Object};
use crate::schema::{ObjectSchema, Shape};
use crate::value::{Value, ValueError};
use std::any::TypeId;
use std::cell::RefCell;
use std::cmp::Ordering;

thread_local! {
    static ENTERED: RefCell<Vec<TypeId>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn is_inside_limited_type() -> bool {
    ENTERED.with_borrow(|entered| !entered.is_empty())
}

/// One level of a type, while it is being described or converted.
struct Level(usize);

impl Level {
    fn enter(ty: TypeId) -> Self {
        ENTERED.with_borrow_mut(|entered| {
            entered.push(ty);
            Self(entered.iter().filter(|it| **it == ty).count())
        })
    }
}

impl Drop for Level {
    fn drop(&mut self) {
        ENTERED.with_borrow_mut(Vec::pop);
    }
}

/// A type with `#[tf(depth = …)]`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Recursive {
    ty: TypeId,
    schema: fn() -> ObjectSchema,
    depth: usize,
}

#[doc(hidden)]
impl Recursive {
    pub fn of<T: Object>(depth: usize) -> Self {
        Self {
            ty: TypeId::of::<T>(),
            schema: T::object_schema,
            depth,
        }
    }

    pub fn describe(self, describe: fn() -> ObjectSchema) -> ObjectSchema {
        let level = Level::enter(self.ty);
        match level.0.cmp(&self.depth) {
            Ordering::Less => allowing_repeats(describe),
            Ordering::Equal => {
                let mut schema = allowing_repeats(describe);
                schema.end_recursion();
                schema
            }
            Ordering::Greater => ObjectSchema::too_deep(),
        }
    }

    pub fn decode<T>(
        self,
        attributes: &mut Attributes,
        decode: fn(&mut Attributes) -> Result<T, ValueError>,
    ) -> Result<T, ValueError> {
        if let Some(last_level) = self.shape_if_next_is_last() {
            attributes.edit(|value| last_level.visit_objects(value, &mut supply_omitted));
        }
        let _level = Level::enter(self.ty);
        decode(attributes)
    }

    pub fn encode(self, attributes: &mut Attributes, encode: impl FnOnce(&mut Attributes)) {
        let last_level = self.shape_if_next_is_last();
        let _level = Level::enter(self.ty);
        encode(attributes);
        if let Some(last_level) = last_level {
            self.remove_omitted(&last_level, attributes);
        }
    }

    fn shape_if_next_is_last(self) -> Option<Shape> {
        let is_last = Level::enter(self.ty).0 == self.depth;
        is_last.then(|| Shape::object((self.schema)()))
    }

    /// A value that has no place in the schema is an error: dropping it would hide drift.
    fn remove_omitted(self, last_level: &Shape, attributes: &mut Attributes) {
        let mut lost = None;
        attributes.edit(|value| {
            last_level.visit_objects(value, &mut |object, value| {
                let Value::Map(entries) = value else { return };
                for omitted in &object.omitted {
                    let removed = entries.remove(&omitted.name).unwrap_or_default();
                    if !is_nothing(&removed) {
                        lost = Some(omitted.name.clone());
                    }
                }
            });
        });
        if let Some(name) = lost {
            let depth = self.depth;
            let message =
                format!("this is nested deeper than the {depth} levels that the provider supports");
            attributes.store(&name, Err(ValueError::new(message)));
        }
    }
}

fn supply_omitted(object: &ObjectSchema, value: &mut Value) {
    let Value::Map(entries) = value else { return };
    for omitted in &object.omitted {
        entries.insert(&omitted.name, omitted.value.clone());
    }
}

fn is_nothing(value: &Value) -> bool {
    value.is_null() || value.is_unknown() || value.is_empty_collection()
}
