//! One field of a struct, or one variant of an enum with data: the model that all derives share.
//!
//! A new `#[tf(…)]` option goes in [`options`]. If it can be misused, its rule goes in [`check`],
//! or in [`type_check`] when the rule depends on the field's type.

mod check;
mod expand;
mod options;
mod type_check;

use crate::docs::Doc;
use crate::errors::Errors;
use crate::names;
use crate::options::Options;
use options::FieldOptions;
use proc_macro2::Ident;
use syn::{Attribute, LitStr, Type, Visibility};

pub(crate) struct Field<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) visibility: &'a Visibility,
    pub(crate) ty: &'a Type,
    pub(crate) owner: Owner,
    /// Its name in Terraform, and the token that gave it.
    pub(crate) name: LitStr,
    pub(crate) storage: Storage,
    pub(crate) doc: Option<Doc>,
    pub(crate) options: FieldOptions,
    #[cfg(feature = "rest")]
    pub(crate) rest: crate::rest_options::RestField,
}

/// The kind of item that a field is declared in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Struct,
    /// The field is a variant.
    Enum,
}

/// How a field's value is kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    /// As one attribute or block, converted by `FieldType`.
    Attribute,
    /// As one attribute or block, converted by serde.
    Serde,
    /// As the attributes of its own fields, among those of its owner.
    Flattened,
    /// In private state, outside the schema.
    Private,
}

impl Storage {
    fn of(options: &FieldOptions) -> Self {
        if options.private.is_some() {
            Self::Private
        } else if options.flatten.is_some() {
            Self::Flattened
        } else if options.serde.is_some() {
            Self::Serde
        } else {
            Self::Attribute
        }
    }
}

/// The syntax that a struct's field and an enum's variant have in common.
pub(crate) struct Declaration<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) visibility: &'a Visibility,
    pub(crate) ty: &'a Type,
    pub(crate) attributes: &'a [Attribute],
    pub(crate) owner: Owner,
}

impl Declaration<'_> {
    fn default_name(&self) -> LitStr {
        let rust_name = names::unraw(self.ident);
        let name = match self.owner {
            Owner::Struct => rust_name,
            Owner::Enum => names::snake_case(&rust_name),
        };
        LitStr::new(&name, self.ident.span())
    }
}

impl<'a> Field<'a> {
    pub(crate) fn parse(declared: Declaration<'a>, errors: &Errors) -> Self {
        let options = FieldOptions::parse(Options::of(declared.attributes, "tf", errors));
        let renamed = options.rename.clone();
        Self {
            ident: declared.ident,
            visibility: declared.visibility,
            ty: declared.ty,
            owner: declared.owner,
            name: renamed.unwrap_or_else(|| declared.default_name()),
            storage: Storage::of(&options),
            doc: Doc::parse(declared.attributes),
            options,
            #[cfg(feature = "rest")]
            rest: crate::rest_options::RestField::parse(declared.attributes, errors),
        }
    }

    /// Whether the schema has an attribute or block of this field's name.
    pub(crate) fn is_attribute(&self) -> bool {
        matches!(self.storage, Storage::Attribute | Storage::Serde)
    }

    pub(crate) fn is_variant(&self) -> bool {
        self.owner == Owner::Enum
    }
}
