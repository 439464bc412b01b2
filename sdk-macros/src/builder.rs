//! Writes a chain of calls on one of the SDK's builders, leaving out the options not given.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

#[derive(Default)]
pub(crate) struct Calls(TokenStream);

impl Calls {
    /// Adds `.flag()`: a flag has the name of its method.
    pub(crate) fn flag(&mut self, flag: Option<&Ident>) {
        if let Some(flag) = flag {
            self.0.extend(quote!(.#flag()));
        }
    }

    /// Adds `.method(argument)`.
    pub(crate) fn value(&mut self, method: &str, argument: Option<impl ToTokens>) {
        if let Some(argument) = argument {
            let method = format_ident!("{method}");
            self.0.extend(quote!(.#method(#argument)));
        }
    }

    /// Adds calls that are written out, each with its leading dot.
    pub(crate) fn push(&mut self, calls: impl ToTokens) {
        calls.to_tokens(&mut self.0);
    }
}

impl ToTokens for Calls {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
