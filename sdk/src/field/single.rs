//! One object in Rust that is a list or set block of at most one in Terraform, as SDKv2 has it.

use crate::schema::{Shape, Validator};
use crate::value::{Step, Value, ValueError};

/// What holds the one object.
#[derive(Clone, Copy, Debug)]
pub enum Single {
    /// `#[tf(in_list)]`
    InList,
    /// `#[tf(in_set)]`
    InSet,
}

impl Shape {
    /// Makes an object, which may be nullable, a list of at most one, as `#[tf(in_list)]` does.
    #[must_use]
    pub fn in_list(self) -> Self {
        Single::InList.shape(self)
    }

    /// Like [`in_list`](Self::in_list), for a set.
    #[must_use]
    pub fn in_set(self) -> Self {
        Single::InSet.shape(self)
    }
}

impl Single {
    /// From the shape of `T` or `Option<T>`.
    pub fn shape(self, mut object: Shape) -> Shape {
        if object.as_object().is_none() {
            return object
                .flawed("`in_list` and `in_set` are for an `Object`, or an `Option` of one");
        }
        let is_optional = std::mem::take(&mut object.nullable);
        let mut collection = match self {
            Self::InList => Shape::list(object),
            Self::InSet => Shape::set(object),
        };
        collection.is_single = true;
        collection.validators.push(Validator::MaxLength(1));
        collection
            .validators
            .extend((!is_optional).then_some(Validator::MinLength(1)));
        collection
    }

    /// The collection that holds `object`, or nothing for null.
    pub fn wrap(self, object: Result<Value, ValueError>) -> Result<Value, ValueError> {
        let object = object.map_err(|error| error.within(self.step()))?;
        let items = if object.is_null() {
            Vec::new()
        } else {
            vec![object]
        };
        Ok(match self {
            Self::InList => Value::List(items),
            Self::InSet => Value::Set(items),
        })
    }

    pub(super) fn step(self) -> Step {
        match self {
            Self::InList => Step::Index(0),
            Self::InSet => Step::Member,
        }
    }
}
