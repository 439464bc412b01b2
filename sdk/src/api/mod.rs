//! The traits that authors implement and the types that their handlers receive. Each kind is erased
//! when it is registered, so that the engine is compiled once and knows no author's type.

pub(crate) mod action;
pub(crate) mod call;
pub(crate) mod catalog;
pub(crate) mod config;
pub(crate) mod context;
pub(crate) mod data_source;
pub(crate) mod ephemeral;
pub(crate) mod function;
pub(crate) mod import;
pub(crate) mod list;
pub(crate) mod options;
pub(crate) mod panic;
pub(crate) mod plan;
pub(crate) mod provider;
pub(crate) mod resource;
pub(crate) mod retry;
pub(crate) mod runtime_resource;
pub(crate) mod timeouts;
pub(crate) mod upgrades;

use crate::{Attributes, Error, Object, Result};

/// Builds the author's struct from what the host sent.
fn decode<T: Object>(attributes: &mut Attributes) -> Result<T> {
    T::from_attributes(attributes).map_err(|error| undecodable(error, std::any::type_name::<T>()))
}

fn undecodable(error: crate::value::ValueError, rust_type: &str) -> Error {
    Error::from(error).summary("The stored or planned value does not fit the provider's type").detail(format!(
        "If an earlier release of the provider stored it, `{rust_type}` needs a state upgrade (`version` and \
         `upgrades`), or an `Option` or a default for this field. The state has not been changed."
    ))
}

/// Runs a handler on the struct in `attributes`, and stores it back even if the handler fails.
fn in_place<T: Object>(
    attributes: &mut Attributes,
    handle: impl FnOnce(&mut T) -> Result<()>,
) -> Result<()> {
    let mut object = decode(attributes)?;
    let result = handle(&mut object);
    *attributes = Attributes::of(&object);
    result
}

/// `Debug` that prints only the name, since these hold values that may be secret.
macro_rules! opaque_debug {
    ($($name:ident $(<$($parameter:ident),*>)?),*) => {$(
        impl$(<$($parameter),*>)? std::fmt::Debug for crate::$name$(<$($parameter),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque_debug!(Config<T>, Context<P>, Field<O, T>, FieldPath<O, T>, Function, Plan<R>, PlanContext<P>);
