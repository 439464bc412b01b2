//! Stops the description of a type that contains itself.

use crate::schema::{ObjectSchema, Shape};
use std::cell::RefCell;
use std::ptr;

/// A generic newtype need not be `'static`, so it has no `TypeId`. Two types can share a name, and
/// two others a function, so both are compared.
#[derive(Clone, Copy)]
struct Described {
    name: &'static str,
    describe: fn() -> Shape,
}

impl PartialEq for Described {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && ptr::fn_addr_eq(self.describe, other.describe)
    }
}

thread_local! {
    static BEING_DESCRIBED: RefCell<Vec<Described>> = const { RefCell::new(Vec::new()) };
}

/// The shape of the type `name`, or a flawed one if that type is being described already.
pub(crate) fn describe_once(name: &'static str, describe: fn() -> Shape) -> Shape {
    let described = Described { name, describe };
    if BEING_DESCRIBED.with_borrow(|stack| stack.contains(&described)) {
        return Shape::string().flawed(format!(
            "`{name}` contains itself, which Terraform cannot express; give the struct a limit such as `#[tf(depth = 3)]`, or use `Json`"
        ));
    }
    BEING_DESCRIBED.with_borrow_mut(|stack| stack.push(described));
    let shape = describe();
    BEING_DESCRIBED.with_borrow_mut(Vec::pop);
    shape
}

/// Describes one level of a type whose depth is limited, in which the types around it may recur.
pub(super) fn allowing_repeats(describe: fn() -> ObjectSchema) -> ObjectSchema {
    let around = BEING_DESCRIBED.take();
    let schema = describe();
    BEING_DESCRIBED.set(around);
    schema
}
