//! How Rust types become attributes.

mod builder;
mod collections;
mod decoding;
mod depth;
mod duration;
mod handle;
mod json;
mod object;
mod placeholder;
mod primitives;
mod recursion;
#[cfg(feature = "schemars")]
mod serde_bridge;
mod set;
mod sharing;
mod single;
mod stored;
mod strings;
mod timestamp;
mod wrappers;

pub use decoding::Decoding;
pub use depth::Recursive;
pub use handle::{Field, FieldPath, Known, PrivateField};
pub use json::Json;
pub use object::{Attributes, Flatten, Object};
#[cfg(feature = "schemars")]
pub use serde_bridge::Serde;
pub use set::Set;
pub use single::Single;
pub use stored::from_stored;
pub use strings::{ByteString, Parsed};
pub use wrappers::{Computed, Sensitive, Unset, WriteOnly};

pub(crate) use duration::{SignedDuration, format_duration};
pub(crate) use object::PRIVATE_PREFIX;
pub(crate) use placeholder::erase_placeholders;
pub(crate) use recursion::describe_once;
pub(crate) use strings::{parse, parsed_shape};

use crate::schema::Shape;
use crate::value::{Value, ValueError};

/// A Rust type that can be an attribute, an element, or a function's parameter or result.
///
/// Usually derived: see [`derive@crate::FieldType`] and [`derive@crate::Object`]. By hand:
///
/// ```
/// use tfsdk::{FieldType, schema::Shape, value::{Value, ValueError}};
///
/// /// Written `true` or `false` in HCL.
/// enum Power { On, Off }
///
/// impl FieldType for Power {
///     type Inner = Self;
///
///     fn shape() -> Shape {
///         Shape::bool()
///     }
///     fn from_value(value: Value) -> Result<Self, ValueError> {
///         Ok(if bool::from_value(value)? { Self::On } else { Self::Off })
///     }
///     fn to_value(&self) -> Result<Value, ValueError> {
///         Ok(matches!(self, Self::On).into())
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type that Terraform can hold",
    label = "unsupported type",
    note = "for your own struct, derive `Object`; for your own enum or newtype, derive `FieldType`",
    note = "for another crate's type, write `Parsed<T>` if it has `FromStr` and `Display`, or add `#[tf(serde)]`",
    note = "a `Box<T>` is for an object that contains itself, and needs `#[tf(depth = …)]` on `T`"
)]
pub trait FieldType: Sized {
    /// The type that defaults and validators work with: `Self`, except in wrappers such as `Option`.
    type Inner: FieldType;

    #[doc(hidden)]
    const TRAITS: Traits = Traits::ANY;

    /// What this type is to Terraform.
    fn shape() -> Shape;

    /// Converts from a value of that shape.
    fn from_value(value: Value) -> Result<Self, ValueError>;

    /// Converts to a value of that shape.
    fn to_value(&self) -> Result<Value, ValueError>;
}

/// The part of a shape that the derives check at compile time.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Traits {
    pub nullable: bool,
    pub computed: bool,
    pub write_only: bool,
    pub reads_text: bool,
}

impl Traits {
    const ANY: Self = Self {
        nullable: false,
        computed: false,
        write_only: false,
        reads_text: true,
    };
    const NOT_TEXT: Self = Self {
        reads_text: false,
        ..Self::ANY
    };
}

pub(crate) fn decodes<T: FieldType>(value: &Value) -> Result<(), ValueError> {
    T::from_value(value.clone()).map(drop)
}

/// The value as a `T` writes it.
fn rewritten<T: FieldType>(value: &Value) -> Option<Value> {
    T::from_value(value.clone()).ok()?.to_value().ok()
}

/// Whether two values become the same `T`, so that no handler could tell them apart.
fn decode_alike<T: FieldType>(a: &Value, b: &Value) -> bool {
    rewritten::<T>(a).is_some_and(|a| Some(a) == rewritten::<T>(b))
}

pub(crate) fn equal_as<T: FieldType>(a: &Value, b: &Value, equal: fn(&T, &T) -> bool) -> bool {
    matches!((T::from_value(a.clone()), T::from_value(b.clone())), (Ok(a), Ok(b)) if equal(&a, &b))
}
