//! Takes a struct's fields out of its attributes. The generic functions are compiled for each field's type,
//! so they do as little as they can.

use super::{Attributes, Single};
use crate::value::{Value, ValueError};

type Decoder<T> = fn(Value) -> Result<T, ValueError>;

/// Keeps the error of the field that gave `None`.
#[derive(Debug)]
pub struct Decoding<'a> {
    attributes: &'a mut Attributes,
    failure: Option<ValueError>,
}

impl<'a> Decoding<'a> {
    /// Starts with no failure.
    pub fn of(attributes: &'a mut Attributes) -> Self {
        Self {
            attributes,
            failure: None,
        }
    }

    /// An attribute.
    pub fn take<T>(&mut self, name: &str, decode: Decoder<T>) -> Option<T> {
        match decode(self.attributes.remove(name)) {
            Ok(value) => return Some(value),
            Err(error) => self.fail(name, None, error),
        }
        None
    }

    /// The one object of a list or set block, or null if it has none.
    pub fn take_single<T>(&mut self, name: &str, single: Single, decode: Decoder<T>) -> Option<T> {
        let object = self.only_element(name)?;
        match decode(object) {
            Ok(value) => return Some(value),
            Err(error) => self.fail(name, Some(single), error),
        }
        None
    }

    /// A field that is no one attribute.
    pub fn take_inline<T>(
        &mut self,
        decode: fn(&mut Attributes) -> Result<T, ValueError>,
    ) -> Option<T> {
        match decode(self.attributes) {
            Ok(value) => return Some(value),
            Err(error) => self.failure = Some(error),
        }
        None
    }

    /// Why a field gave `None`.
    pub fn failure(&mut self) -> ValueError {
        self.failure.take().expect("a field has failed")
    }

    fn only_element(&mut self, name: &str) -> Option<Value> {
        match self.attributes.remove(name) {
            Value::List(items) | Value::Set(items) if items.len() > 1 => {
                self.fail(name, None, ValueError::new("expected at most one block"));
                None
            }
            Value::List(mut items) | Value::Set(mut items) => Some(items.pop().unwrap_or_default()),
            other => Some(other),
        }
    }

    fn fail(&mut self, name: &str, single: Option<Single>, error: ValueError) {
        let error = single
            .into_iter()
            .fold(error, |error, it| error.within(it.step()));
        self.failure = Some(error.in_attribute(name));
    }
}
