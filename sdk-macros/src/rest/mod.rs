//! `#[rest(…)]`: the handlers of a resource of a JSON API. It fills in the options of `tfsdk-rest`,
//! which has all the logic.

mod expand;
mod field;
mod options;
mod paths;

pub(crate) use field::RestField;

use crate::errors::Errors;
use crate::kind::Extension;
use crate::object::Object;
use crate::options::Options;
use crate::resource::ResourceOptions;
use options::Rest;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Attribute;

/// Marks the fields as their use in paths demands, and gives the impls.
pub(crate) fn extend<'a>(
    mut object: Object<'a>,
    attributes: &[Attribute],
    resource: &ResourceOptions,
    errors: &Errors,
) -> (Object<'a>, Extension) {
    let Some(attribute) = attributes.iter().find(|it| it.path().is_ident("rest")) else {
        if let Some(option) = object
            .fields
            .iter()
            .find_map(|it| it.rest.first_option.as_ref())
        {
            errors.at(
                option,
                "this needs `#[rest(provider = …, path = \"…\")]` on the struct",
            );
        }
        return (object, Extension::default());
    };
    let Some(mut rest) = Rest::parse(attribute, Options::of(attributes, "rest", errors)) else {
        return (object, Extension::default());
    };
    rest.resolve_fields(&mut object, errors);
    let extension = rest.expand(&object, resource);
    (object, extension)
}

fn support() -> TokenStream {
    quote!(::tfsdk_rest::__private)
}

/// The variant of `tfsdk-rest`'s enum that an option's word names.
fn variant(kind: &str, word: &Ident, words: &[&str], errors: &Errors) -> Option<TokenStream> {
    let text = word.to_string();
    if !words.contains(&&*text) {
        errors.at(word, format!("write one of `{}`", words.join("`, `")));
        return None;
    }
    let (support, kind) = (support(), format_ident!("{kind}"));
    let (first, rest) = text.split_at(1);
    let variant = format_ident!("{}{rest}", first.to_uppercase());
    Some(quote!(#support::#kind::#variant))
}

fn clear(options: &mut Options<'_>) -> Option<TokenStream> {
    variant(
        "Clear",
        &options.value("clear")?,
        &["null", "zero", "omit"],
        options.errors,
    )
}

/// A field of one of `tfsdk-rest`'s structs, if its option is given.
fn member(name: &str, value: Option<impl quote::ToTokens>) -> Option<TokenStream> {
    let name = format_ident!("{name}");
    value.map(|value| quote!(#name: #value,))
}

/// The same for a field that is an `Option`.
fn optional_member(name: &str, value: Option<impl quote::ToTokens>) -> Option<TokenStream> {
    member(
        name,
        value.map(|value| quote!(::core::option::Option::Some(#value))),
    )
}
