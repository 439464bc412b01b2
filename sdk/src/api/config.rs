use crate::diagnostic::{Diagnostic, Severity};
use crate::schema::ObjectSchema;
use crate::value::Value;
use crate::{Error, FieldPath, Known, Object, Result};
use std::marker::PhantomData;

// A block comment, so that the manual can quote the example.
/**
Checks that compare one field with another. Implement it for any struct with one of this crate's
derives, nested objects included; there is nothing to register.

A value that comes from a resource not yet applied is [`Known::Unknown`]. Skip it: validation runs
again once it is known.

```
use tfsdk::prelude::*;

#[derive(Object)]
struct Ports {
    low: u16,
    high: u16,
}

impl Validate for Ports {
    fn validate(config: &mut Config<Self>) -> Result<()> {
        let field = Self::fields();
        if let (Known::Value(low), Known::Value(high)) = (config.get(field.low), config.get(field.high))
            && low > high
        {
            config.error(Error::new("`high` is below `low`").at(field.high));
        }
        Ok(())
    }
}
```
*/
pub trait Validate: Object {
    /// Reports problems through `config`, or by failing.
    fn validate(config: &mut Config<Self>) -> Result<()>;
}

impl ObjectSchema {
    /// Runs the [`Validate`] hook of `T` on each configured object.
    pub fn validated_by<T: Validate>(&mut self) -> &mut Self {
        self.hooks.push(Config::<T>::judge);
        self
    }
}

/// The configuration of a `T`, parts of which may be unknown.
pub struct Config<T> {
    with_defaults: Value,
    written: Value,
    found: Vec<Diagnostic>,
    object: PhantomData<fn() -> T>,
}

impl<T> Config<T> {
    pub(crate) fn new(with_defaults: Value, written: Value) -> Self {
        Self {
            with_defaults,
            written,
            found: Vec::new(),
            object: PhantomData,
        }
    }

    pub(crate) fn judge(with_defaults: Value, written: Value) -> Vec<Diagnostic>
    where
        T: Validate,
    {
        let mut config = Self::new(with_defaults, written);
        let result = T::validate(&mut config);
        config.finish(result)
    }

    pub(crate) fn finish(mut self, result: Result<()>) -> Vec<Diagnostic> {
        result.unwrap_or_else(|error| self.error(error));
        self.found
    }

    /// A field's value, or its default. A value that is invalid for its type reads as unknown, since
    /// it has been reported already.
    pub fn get<F>(&self, field: impl Into<FieldPath<T, F>>) -> Known<F> {
        field.into().read(&self.with_defaults)
    }

    /// Whether the user wrote the argument or block. One that is unknown counts as written.
    pub fn is_configured<F>(&self, field: impl Into<FieldPath<T, F>>) -> bool {
        field
            .into()
            .attribute_paths()
            .iter()
            .any(|path| !path.find(&self.written).is_null())
    }

    /// Reports an error and carries on, so that the user sees all of them at once.
    pub fn error(&mut self, error: impl Into<Error>) {
        self.found.push(
            error
                .into()
                .or_summary(|| "Invalid configuration".into())
                .into_diagnostic(Severity::Error),
        );
    }

    /// Reports a warning.
    pub fn warn(&mut self, warning: impl Into<Error>) {
        self.found
            .push(warning.into().into_diagnostic(Severity::Warning));
    }
}
