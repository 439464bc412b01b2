//! Typed handles, by which hooks and errors refer to fields.

use super::{Attributes, FieldType, Flatten, Object};
use crate::schema::ObjectSchema;
use crate::value::{Path, Value, ValueError};
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// A value that may not be known until apply, such as the `id` of a resource that is not created yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known<T> {
    /// The value.
    Value(T),
    /// The value, or an argument inside it, is not known yet.
    Unknown,
}

impl<T> Known<T> {
    /// The value, if it is known.
    pub fn known(self) -> Option<T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Unknown => None,
        }
    }

    /// Converts the value, if it is known.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Known<U> {
        self.known()
            .map_or(Known::Unknown, |value| Known::Value(convert(value)))
    }
}

/// A *handle*: it names a field of type `T` in the object `O`, for hooks and errors. Get it from
/// [`Object::fields`].
pub struct Field<O, T> {
    name: &'static str,
    inline: Option<fn() -> ObjectSchema>,
    decode: fn(Value) -> Result<T, ValueError>,
    owner: PhantomData<fn() -> O>,
}

impl<O, T> Clone for Field<O, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O, T> Copy for Field<O, T> {}

impl<O, T> Field<O, T> {
    /// The handle of the attribute `name`.
    pub const fn named(name: &'static str) -> Self
    where
        T: FieldType,
    {
        Self::decoded_by(name, T::from_value)
    }

    pub(crate) const fn decoded_by(
        name: &'static str,
        decode: fn(Value) -> Result<T, ValueError>,
    ) -> Self {
        Self {
            name,
            inline: None,
            decode,
            owner: PhantomData,
        }
    }

    /// The handle of a flattened field, which stands for all its attributes.
    pub const fn flattened() -> Self
    where
        T: Flatten,
    {
        let decode = |value| T::from_inline(&mut Attributes::from_value_of_object(value)?);
        Self {
            name: "",
            inline: Some(T::inline_schema),
            decode,
            owner: PhantomData,
        }
    }

    /// A field inside this one: `Server::fields().disk.then(Disk::fields().size)`.
    pub fn then<U>(self, inner: Field<T::Inner, U>) -> FieldPath<O, U>
    where
        T: FieldType<Inner: Object>,
    {
        FieldPath::from(self).then(inner)
    }

    /// An element of this list.
    pub fn index<E: FieldType>(self, index: usize) -> FieldPath<O, E>
    where
        T: FieldType<Inner = Vec<E>>,
    {
        FieldPath::from(self).index(index)
    }

    /// An entry of this map.
    pub fn key<E: FieldType>(self, key: &str) -> FieldPath<O, E>
    where
        T: FieldType<Inner = BTreeMap<String, E>>,
    {
        FieldPath::from(self).key(key)
    }
}

/// Like a [`Field`], for a value of type `T` at any depth in the object `O`. If the block or element
/// that would hold the value is absent, it reads as unknown, unless `T` is an `Option`.
pub struct FieldPath<O, T> {
    /// For a flattened field, the object that holds its attributes.
    pub(crate) path: Path,
    field: Field<O, T>,
}

impl<O, T> FieldPath<O, T> {
    fn below<P>(parent: &Path, field: Field<P, T>) -> Self {
        let path = if field.inline.is_some() {
            parent.clone()
        } else {
            parent.attribute(field.name)
        };
        Self {
            path,
            field: Field {
                name: field.name,
                inline: field.inline,
                decode: field.decode,
                owner: PhantomData,
            },
        }
    }

    /// A field inside this one.
    pub fn then<U>(self, inner: Field<T::Inner, U>) -> FieldPath<O, U>
    where
        T: FieldType<Inner: Object>,
    {
        FieldPath::below(&self.path, inner)
    }

    /// An element of this list.
    pub fn index<E: FieldType>(self, index: usize) -> FieldPath<O, E>
    where
        T: FieldType<Inner = Vec<E>>,
    {
        FieldPath {
            path: self.path.index(index),
            field: Field::named(""),
        }
    }

    /// An entry of this map.
    pub fn key<E: FieldType>(self, key: &str) -> FieldPath<O, E>
    where
        T: FieldType<Inner = BTreeMap<String, E>>,
    {
        FieldPath {
            path: self.path.key(key),
            field: Field::named(""),
        }
    }

    /// The attributes that this stands for: one, or all of a flattened field's.
    pub(crate) fn attribute_paths(&self) -> Vec<Path> {
        match self.field.inline {
            Some(schema) => schema()
                .attributes
                .iter()
                .map(|attribute| self.path.attribute(&attribute.name))
                .collect(),
            None => vec![self.path.clone()],
        }
    }

    /// A value that does not decode reads as unknown too: validation has reported it already.
    pub(crate) fn read(&self, root: &Value) -> Known<T> {
        let value = self.path.find(root);
        if value.is_unknown() || self.has_configured_unknown(root) {
            return Known::Unknown;
        }
        (self.field.decode)(value.clone()).map_or(Known::Unknown, Known::Value)
    }

    /// A `Computed` would decode one as unset, as if the user had left it to the provider.
    fn has_configured_unknown(&self, root: &Value) -> bool {
        let has_one = |path: &Path| path.find(root).has_host_unknown();
        // The path of a flattened field holds its neighbours too, so it can only rule one out.
        has_one(&self.path) && self.attribute_paths().iter().any(has_one)
    }
}

impl<O, T> Clone for FieldPath<O, T> {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            field: self.field,
        }
    }
}

impl<O, T> From<Field<O, T>> for FieldPath<O, T> {
    fn from(field: Field<O, T>) -> Self {
        Self::below(&Path::root(), field)
    }
}

impl<O, T> From<Field<O, T>> for Path {
    fn from(field: Field<O, T>) -> Self {
        FieldPath::from(field).path
    }
}

impl<O, T> From<FieldPath<O, T>> for Path {
    fn from(field: FieldPath<O, T>) -> Self {
        field.path
    }
}

/// A `#[tf(private)]` field of type `T` in the object `O`, for a plan hook.
pub struct PrivateField<O, T> {
    pub(crate) name: &'static str,
    types: PhantomData<fn(T) -> O>,
}

impl<O, T> PrivateField<O, T> {
    /// The handle of the private field `name`.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            types: PhantomData,
        }
    }
}

impl<O, T> Clone for PrivateField<O, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O, T> Copy for PrivateField<O, T> {}
