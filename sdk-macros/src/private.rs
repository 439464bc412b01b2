//! The hidden module of `tfsdk` that expansions call into.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};

/// `tfsdk` pins this crate to its own version, so both know the name.
const NAME: &str = concat!(
    "__private_",
    env!("CARGO_PKG_VERSION_MAJOR"),
    "_",
    env!("CARGO_PKG_VERSION_MINOR"),
    "_",
    env!("CARGO_PKG_VERSION_PATCH"),
);

/// The module's path, as in `quote!(#PRIVATE::store(…))`.
pub(crate) const PRIVATE: PrivateModule = PrivateModule;

pub(crate) struct PrivateModule;

impl PrivateModule {
    /// The path, for a call whose errors belong at the author's token.
    pub(crate) fn at(&self, span: Span) -> TokenStream {
        let module = Ident::new(NAME, span);
        quote_spanned!(span=> __tfsdk::#module)
    }
}

impl ToTokens for PrivateModule {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.at(Span::call_site()));
    }
}
