//! Stops the description of a type that contains itself.

use super::sharing::shared;
use crate::schema::{ObjectSchema, Shape};
use std::cell::RefCell;

/// A generic newtype need not be `'static`, so it has no `TypeId`. Two types can share a name, and
/// two others a function, so both are compared.
#[derive(Clone, Copy, PartialEq)]
struct Described {
    name: &'static str,
    describe: *const (),
}

thread_local! {
    static BEING_DESCRIBED: RefCell<Vec<Described>> = const { RefCell::new(Vec::new()) };
}

/// The shape of the type `name`, or a flawed one if that type is being described already.
pub(crate) fn describe_once(name: &'static str, describe: fn() -> Shape) -> Shape {
    unless_inside_itself(name, describe as *const (), &describe)
}

/// The same for an object, which so needs no closure of its own.
pub(super) fn describe_object_once(name: &'static str, describe: fn() -> ObjectSchema) -> Shape {
    unless_inside_itself(name, describe as *const (), &|| {
        Shape::shared_object(shared(describe))
    })
}

fn unless_inside_itself(
    name: &'static str,
    address: *const (),
    describe: &dyn Fn() -> Shape,
) -> Shape {
    let described = Described {
        name,
        describe: address,
    };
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
