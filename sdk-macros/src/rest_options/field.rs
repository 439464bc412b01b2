//! `#[rest(…)]` on a field.

use super::support;
use crate::errors::Errors;
use crate::options::Options;
use crate::written::Written;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Attribute;
use tfsdk_model::rest::FieldOptions;

pub(crate) struct RestField {
    pub(crate) written: Written,
    pub(crate) options: FieldOptions,
}

impl RestField {
    pub(crate) fn parse(attributes: &[Attribute], errors: &Errors) -> Self {
        let written = Written::of(
            Options::of(attributes, "rest", errors).into_entries(),
            errors,
        );
        Self {
            options: written.read(errors),
            written,
        }
    }

    /// `builder` with the options, if there are any.
    pub(crate) fn annotate(&self, builder: TokenStream) -> TokenStream {
        if self.written.first_key().is_none() {
            return builder;
        }
        let (support, options) = (support(), serde_json::json!(self.options).to_string());
        let [to_wire, from_wire] =
            ["to_wire", "from_wire"].map(|it| super::optional(self.written.code(it)));
        quote!(#support::annotate(#builder, #options, #support::Converters { to_wire: #to_wire, from_wire: #from_wire }))
    }
}
