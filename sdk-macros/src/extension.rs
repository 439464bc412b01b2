//! What another attribute, such as `#[rest(…)]`, adds to a derive.

use proc_macro2::TokenStream;

#[derive(Default)]
pub(crate) struct Extension {
    /// In the impl of the kind's trait.
    pub(crate) items: TokenStream,
    pub(crate) impls: TokenStream,
}
