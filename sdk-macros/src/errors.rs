use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::cell::RefCell;
use std::fmt::Display;

#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub(crate) fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.0
            .borrow_mut()
            .push(syn::Error::new_spanned(tokens, message));
    }

    pub(crate) fn ok<T>(&self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.borrow_mut().push(error)).ok()
    }
}

/// Parses `input` and expands it, putting every error found beside the expansion.
pub(crate) fn collecting<T: syn::parse::Parse>(
    input: TokenStream,
    expand: impl FnOnce(T, &Errors) -> TokenStream,
) -> TokenStream {
    let errors = Errors::default();
    let expansion = errors
        .ok(syn::parse2(input))
        .map(|input| expand(input, &errors));
    let errors = errors
        .0
        .into_inner()
        .into_iter()
        .map(syn::Error::into_compile_error);
    quote!(#(#errors)* #expansion)
}
