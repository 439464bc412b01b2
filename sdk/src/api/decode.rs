//! Builds the author's struct from what the host sent.

use crate::value::ValueError;
use crate::{Attributes, Error, Object, Result};

pub(crate) fn decode<T: Object>(attributes: &mut Attributes) -> Result<T> {
    match T::from_attributes(attributes) {
        Ok(object) => Ok(object),
        Err(error) => Err(undecodable(error, std::any::type_name::<T>())),
    }
}

fn undecodable(error: ValueError, rust_type: &str) -> Error {
    Error::from(error).summary("The stored or planned value does not fit the provider's type").detail(format!(
        "If an earlier release of the provider stored it, `{rust_type}` needs a state upgrade (`version` and \
         `upgrades`), or an `Option` or a default for this field. The state has not been changed."
    ))
}
