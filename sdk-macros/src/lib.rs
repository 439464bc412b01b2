//! The macros of `tfsdk`, which re-exports and documents them.
//!
//! Each parses its input into a model, checks it, and expands to calls into `tfsdk`. Mistakes are
//! collected and reported together, beside an expansion without them, so that none cascades.
#![allow(missing_docs)]

mod builder;
mod docs;
mod errors;
mod extension;
mod field;
mod field_type;
mod function;
mod kind;
mod names;
mod object;
mod options;
mod private;
mod provider;
mod resource;
#[cfg(feature = "rest")]
mod rest;
#[cfg(feature = "rest")]
mod rest_options;
mod timeouts;
mod validators;
mod written;

use kind::Kind;
use proc_macro::TokenStream;

#[cfg_attr(feature = "rest", proc_macro_derive(Object, attributes(tf, rest)))]
#[cfg_attr(not(feature = "rest"), proc_macro_derive(Object, attributes(tf)))]
pub fn derive_object(input: TokenStream) -> TokenStream {
    errors::collecting(input.into(), kind::derive_object).into()
}

#[proc_macro_derive(FieldType, attributes(tf))]
pub fn derive_field_type(input: TokenStream) -> TokenStream {
    errors::collecting(input.into(), field_type::derive).into()
}

#[proc_macro_attribute]
pub fn function(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expand = |item, errors: &_| function::expand(arguments.into(), item, errors);
    errors::collecting(item.into(), expand).into()
}

#[cfg_attr(
    feature = "rest",
    proc_macro_derive(Provider, attributes(provider, tf, rest))
)]
#[cfg_attr(
    not(feature = "rest"),
    proc_macro_derive(Provider, attributes(provider, tf))
)]
pub fn derive_provider(input: TokenStream) -> TokenStream {
    derive_kind(Kind::Provider, input)
}

#[proc_macro_attribute]
pub fn provider(arguments: TokenStream, item: TokenStream) -> TokenStream {
    add_derive(Kind::Provider, arguments, item)
}

#[cfg_attr(
    feature = "rest",
    proc_macro_derive(Resource, attributes(resource, tf, rest))
)]
#[cfg_attr(
    not(feature = "rest"),
    proc_macro_derive(Resource, attributes(resource, tf))
)]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive_kind(Kind::Resource, input)
}

#[proc_macro_attribute]
pub fn resource(arguments: TokenStream, item: TokenStream) -> TokenStream {
    add_derive(Kind::Resource, arguments, item)
}

#[cfg_attr(
    feature = "rest",
    proc_macro_derive(DataSource, attributes(data_source, tf, rest))
)]
#[cfg_attr(
    not(feature = "rest"),
    proc_macro_derive(DataSource, attributes(data_source, tf))
)]
pub fn derive_data_source(input: TokenStream) -> TokenStream {
    derive_kind(Kind::DataSource, input)
}

#[proc_macro_attribute]
pub fn data_source(arguments: TokenStream, item: TokenStream) -> TokenStream {
    add_derive(Kind::DataSource, arguments, item)
}

#[cfg_attr(
    feature = "rest",
    proc_macro_derive(Ephemeral, attributes(ephemeral, tf, rest))
)]
#[cfg_attr(
    not(feature = "rest"),
    proc_macro_derive(Ephemeral, attributes(ephemeral, tf))
)]
pub fn derive_ephemeral(input: TokenStream) -> TokenStream {
    derive_kind(Kind::Ephemeral, input)
}

#[proc_macro_attribute]
pub fn ephemeral(arguments: TokenStream, item: TokenStream) -> TokenStream {
    add_derive(Kind::Ephemeral, arguments, item)
}

#[cfg_attr(
    feature = "rest",
    proc_macro_derive(Action, attributes(action, tf, rest))
)]
#[cfg_attr(
    not(feature = "rest"),
    proc_macro_derive(Action, attributes(action, tf))
)]
pub fn derive_action(input: TokenStream) -> TokenStream {
    derive_kind(Kind::Action, input)
}

#[proc_macro_attribute]
pub fn action(arguments: TokenStream, item: TokenStream) -> TokenStream {
    add_derive(Kind::Action, arguments, item)
}

fn derive_kind(kind: Kind, input: TokenStream) -> TokenStream {
    let expand = |input, errors: &_| kind::derive(kind, input, errors);
    errors::collecting(input.into(), expand).into()
}

fn add_derive(kind: Kind, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expand = |item, _: &_| kind::add_derive(kind, arguments.into(), item);
    errors::collecting(item.into(), expand).into()
}

#[proc_macro]
pub fn function_of(input: TokenStream) -> TokenStream {
    let describer = provider::describer_path(&syn::parse_macro_input!(input));
    quote::quote!(#describer()).into()
}
