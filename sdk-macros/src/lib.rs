//! The macros of `tfsdk`, which re-exports and documents them.
//!
//! Each parses its input into a model, checks it, and expands to calls into `tfsdk`. Mistakes are
//! collected and reported together, beside an expansion without them, so that none cascades.
#![allow(missing_docs)]

mod errors;
mod field;
mod field_type;
mod function;
mod kind;
mod names;
mod object;
mod options;
mod provider;
mod resource;
mod validators;

use kind::Kind;
use proc_macro::TokenStream;

#[proc_macro_derive(Object, attributes(tf))]
pub fn derive_object(input: TokenStream) -> TokenStream {
    kind::derive(None, input.into()).into()
}

#[proc_macro_derive(FieldType, attributes(tf))]
pub fn derive_field_type(input: TokenStream) -> TokenStream {
    errors::collecting(input.into(), field_type::expand).into()
}

#[proc_macro_attribute]
pub fn function(arguments: TokenStream, item: TokenStream) -> TokenStream {
    errors::collecting(item.into(), |item, errors| {
        function::expand(arguments.into(), item, errors)
    })
    .into()
}

macro_rules! kinds {
    ($($kind:ident $derive:ident $attribute:ident;)*) => {$(
        #[proc_macro_derive($kind, attributes($attribute, tf))]
        pub fn $derive(input: TokenStream) -> TokenStream {
            kind::derive(Some(Kind::$kind), input.into()).into()
        }

        #[proc_macro_attribute]
        pub fn $attribute(arguments: TokenStream, item: TokenStream) -> TokenStream {
            kind::add_derive(Kind::$kind, arguments.into(), item.into()).into()
        }
    )*};
}
kinds! {
    Provider derive_provider provider;
    Resource derive_resource resource;
    DataSource derive_data_source data_source;
    Ephemeral derive_ephemeral ephemeral;
    Action derive_action action;
}
