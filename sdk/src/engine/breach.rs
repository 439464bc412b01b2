//! The ways in which a handler's result can be unfit to store, and what its author should do.

use crate::Error;
use crate::schema::{Attribute, ObjectSchema};
use crate::value::Path;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    LeftUnset,
    Changed,
    Infinite,
}

pub(super) struct Breach<'s> {
    pub(super) fault: Fault,
    pub(super) path: Path,
    pub(super) attribute: &'s Attribute,
    pub(super) object: &'s ObjectSchema,
}

impl Breach<'_> {
    pub(super) fn explain(&self, handler: &str) -> Error {
        let field = self.object.rust_path(self.attribute);
        let detail = match self.fault {
            Fault::LeftUnset => format!(
                "`{handler}` left `{field}` unset. Set it there; {}or make it a `Computed<Option<_>>` if it may be null.",
                if handler == "update" {
                    "or mark it `#[tf(stable)]` if updates keep it; "
                } else {
                    ""
                }
            ),
            Fault::Changed if self.attribute.shape.computed => format!(
                "`{handler}` changed `{field}` from its planned value. Set it only while it is unset; or, if updates \
                 may change it, write `#[tf(stable = false)]`."
            ),
            Fault::Changed => format!(
                "`{handler}` changed `{field}` from its planned value. Leave it alone; or give its type semantic \
                 equality if the API rewrites it; or make it a `#[tf(optional)] Computed<_>` if the API chooses it."
            ),
            Fault::Infinite => {
                format!("`{handler}` set `{field}` to an infinity, which Terraform cannot store.")
            }
        };
        Error::bug(detail).at(self.path.clone())
    }
}
