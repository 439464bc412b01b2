//! The options of `#[provider(…)]`.

use crate::function::describer;
use crate::options::Options;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitInt, LitStr, Path};

pub(crate) fn items(name: &LitStr, options: &mut Options<'_>) -> TokenStream {
    let source = source(name, options);
    let version = options
        .value::<Expr>("version")
        .map_or(quote!(::core::env!("CARGO_PKG_VERSION")), |it| quote!(#it));
    let protocol = options.value::<LitInt>("protocol").and_then(|version| {
        if !matches!(version.base10_digits(), "5" | "6") {
            options.errors.at(version, "the protocol is 5 or 6");
            return None;
        }
        let variant = format_ident!("V{}", version.base10_digits());
        Some(quote!(const PROTOCOL: ::core::option::Option<__tfsdk::Protocol> = ::core::option::Option::Some(__tfsdk::Protocol::#variant);))
    });

    let (mut calls, registry) = (Vec::new(), quote!(registry));
    let kinds = [
        ("resources", "resource"),
        ("data_sources", "data_source"),
        ("ephemerals", "ephemeral"),
        ("actions", "action"),
        ("lists", "list"),
        ("meta", "meta"),
    ];
    for (option, method) in kinds {
        calls.extend(options.list::<Path>(option).iter().map(|ty| {
            let method = format_ident!("{method}", span = ty.span());
            quote_spanned!(ty.span()=> #registry.#method::<#ty>();)
        }));
    }
    for mut path in options.list::<Path>("functions") {
        path.segments
            .last_mut()
            .into_iter()
            .for_each(|last| last.ident = describer(&last.ident));
        calls.push(quote!(registry.function(#path());));
    }
    calls.extend(
        options
            .value::<Path>("register")
            .map(|path| quote_spanned!(path.span()=> #path(#registry);)),
    );
    quote! {
        const SOURCE: &'static str = #source;
        const VERSION: &'static str = #version;
        #protocol

        #[allow(unused_variables)]
        fn register(registry: &mut __tfsdk::Registry<Self>) {
            #(#calls)*
        }
    }
}

fn source(name: &LitStr, options: &mut Options<'_>) -> LitStr {
    let advice = format!(
        "`source = \"namespace/{0}\"` or `source = \"host/namespace/{0}\"`",
        name.value()
    );
    let Some(source) = options.value::<LitStr>("source") else {
        options
            .errors
            .at(name, format!("add the provider's address: {advice}"));
        return name.clone();
    };
    let address = source.value();
    let parts: Vec<_> = address.split('/').collect();
    if !matches!(parts.len(), 2 | 3) || parts.contains(&"") || parts.last() != Some(&&*name.value())
    {
        options.errors.at(&source, format!("write {advice}"));
    }
    source
}
