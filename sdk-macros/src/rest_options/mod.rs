//! The options in `#[rest(…)]`, as they are written on a struct or a field.

mod field;

pub(crate) use field::RestField;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub(crate) fn support() -> TokenStream {
    quote!(::tfsdk_rest::__private)
}

pub(crate) fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
