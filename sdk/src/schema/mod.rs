//! The schema builder that the derives are shorthand for.
//!
//! ```
//! use tfsdk::schema::ObjectSchema;
//!
//! let mut schema = ObjectSchema::new("Listener");
//! schema.field::<String>("name").doc("Shown in the console.").replace();
//! schema.field::<u16>("port").default_value(443).min(1);
//! ```

mod alias;
mod attribute;
pub(crate) mod check;
mod companion;
mod compare;
mod declaration;
mod depth;
mod digest;
mod dynamic_blocks;
mod ignored;
mod inspect;
mod matching;
pub(crate) mod never_updated;
mod object;
mod pairing;
mod root;
mod rule;
pub(crate) mod sdkv2;
mod secrets;
mod shape;
mod sites;
#[cfg(test)]
mod tests;
mod unreadable;
mod untyped;
pub(crate) mod validate;
mod validator;
mod walk;
mod zeros;

pub use attribute::Attribute;
pub use inspect::{Contents, Counterpart};
pub use object::{Flattened, ObjectSchema};
pub use shape::Shape;
pub use tfsdk_model::{Ignored, Precision, Protocol};

pub(crate) use attribute::Nesting;
pub(crate) use compare::Likeness;
pub(crate) use declaration::Flags;
pub(crate) use pairing::{Pair, Pairing};
pub(crate) use root::{Role, Schema};
pub(crate) use shape::Kind;
pub(crate) use sites::Site;
pub(crate) use tfsdk_model::names::list as list_names;
pub(crate) use tfsdk_model::{Quantity, Rule};
pub(crate) use untyped::is_json_form_of;
pub(crate) use validator::Validator;
pub(crate) use walk::{Child, Place};

/// Text that is usually a literal, which is then not copied.
pub type Text = std::borrow::Cow<'static, str>;
