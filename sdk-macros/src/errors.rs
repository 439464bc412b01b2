//! Collects mistakes, so that one compilation reports them all.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::cell::RefCell;
use std::fmt::Display;
use syn::parse::Parse;

#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub(crate) fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value of `result`, or `None` after recording its error.
    pub(crate) fn ok<T>(&self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    fn push(&self, error: syn::Error) {
        self.0.borrow_mut().push(error);
    }

    fn into_compile_errors(self) -> TokenStream {
        let errors = self.0.into_inner().into_iter();
        errors.map(syn::Error::into_compile_error).collect()
    }
}

/// Parses `input` and expands it, putting every error found beside the expansion.
pub(crate) fn collecting<T: Parse>(
    input: TokenStream,
    expand: impl FnOnce(T, &Errors) -> TokenStream,
) -> TokenStream {
    let errors = Errors::default();
    let parsed = errors.ok(syn::parse2(input));
    let expansion = parsed.map(|input| expand(input, &errors));
    let errors = errors.into_compile_errors();
    quote! {
        #errors
        #expansion
    }
}
