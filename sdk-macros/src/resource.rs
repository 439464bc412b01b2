//! The options of `#[resource(…)]`.

use crate::options::{Options, contents};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitStr, Path};

pub(crate) fn items(options: &mut Options<'_>) -> TokenStream {
    let mut calls = history(options, "");
    if let Some((_, mut identity)) = options.group("identity") {
        calls.extend(history(&mut identity, "identity_"));
        identity.finish();
    }
    if let Some((_, mut defaults)) = options.group("timeouts") {
        calls.push(quote!(timeouts()));
        for (name, variant) in [
            ("create", "Create"),
            ("read", "Read"),
            ("update", "Update"),
            ("delete", "Delete"),
        ] {
            let variant = format_ident!("{variant}");
            calls.extend(
                defaults
                    .value::<Expr>(name)
                    .map(|limit| quote!(timeout(__tfsdk::Operation::#variant, #limit))),
            );
        }
        defaults.finish();
    }
    for (key, given) in options.all("moved_from") {
        calls.extend(moved_from(contents(&key, given, options.errors), options));
    }
    quote! {
        fn options(options: &mut __tfsdk::ResourceOptions<Self>) {
            #(options.#calls;)*
            __tfsdk::__private::Probe::<Self>::import(options);
            __tfsdk::__private::Probe::<Self>::import_by_identity(options);
        }
    }
}

fn history(options: &mut Options<'_>, prefix: &str) -> Vec<TokenStream> {
    let version = format_ident!("{prefix}version");
    let mut calls = Vec::from_iter(
        options
            .value::<Expr>("version")
            .map(|number| quote!(#version(#number))),
    );
    let forms = options.list::<Path>("upgrades");
    if let ([oldest, later @ ..], Some(last)) = (&forms[..], forms.last()) {
        let upgrades = format_ident!("{prefix}upgrades", span = last.span());
        let first = quote_spanned!(oldest.span()=> __tfsdk::Upgrades::<#oldest>::starting_with());
        calls.push(quote!(#upgrades(#first #(.then::<#later>())*)));
    }
    calls
}

fn moved_from(source: TokenStream, outer: &Options<'_>) -> Option<TokenStream> {
    if let Ok(sibling) = syn::parse2::<Path>(source.clone()) {
        return Some(quote_spanned!(sibling.span()=> moved_from::<#sibling>()));
    }
    let mut options = Options::parse([source.clone()], outer.errors);
    let (type_name, state) = (options.name(), options.value::<Path>("state"));
    let provider = match options.value::<LitStr>("provider") {
        Some(provider) => quote!(::core::option::Option::Some(#provider)),
        None => quote!(::core::option::Option::None),
    };
    let version = options
        .value::<Expr>("version")
        .map_or(quote!(0), |version| quote!(#version));
    options.finish();
    if type_name.is_none() || state.is_none() {
        outer.errors.at(
            source,
            "write `moved_from(OtherResource)` or `moved_from(\"type_name\", state = SerdeStruct)`",
        );
        return None;
    }
    Some(quote_spanned!(state.span()=> moved_from_state::<#state>(#provider, #type_name, #version)))
}
