//! The options of `#[provider(…)]`.

use crate::errors::Errors;
use crate::function::describer;
use crate::options::Options;
use crate::private::PRIVATE;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitInt, LitStr, Path};

pub(crate) struct ProviderOptions {
    source: Option<LitStr>,
    version: Option<Expr>,
    protocol: Option<Protocol>,
    fallback: Option<LitStr>,
    pub(crate) resources: Vec<Path>,
    pub(crate) data_sources: Vec<Path>,
    pub(crate) ephemerals: Vec<Path>,
    pub(crate) actions: Vec<Path>,
    lists: Vec<Path>,
    meta: Vec<Path>,
    functions: Vec<Path>,
    register: Option<Path>,
}

impl ProviderOptions {
    pub(crate) fn parse(options: &mut Options<'_>) -> Self {
        Self {
            source: options.value("source"),
            version: options.value("version"),
            protocol: Protocol::parse(options),
            fallback: options.value("fallback"),
            resources: options.list("resources"),
            data_sources: options.list("data_sources"),
            ephemerals: options.list("ephemerals"),
            actions: options.list("actions"),
            lists: options.list("lists"),
            meta: options.list("meta"),
            functions: options.list("functions"),
            register: options.value("register"),
        }
    }

    pub(crate) fn check(&self, name: &LitStr, errors: &Errors) {
        check_source(self.source.as_ref(), name, errors);
        if let Some(path) = &self.fallback {
            check_fallback(path, errors);
        }
    }

    /// The items of the `Provider` impl.
    pub(crate) fn expand(&self, name: &LitStr) -> TokenStream {
        let source = self.source.as_ref().unwrap_or(name);
        let version = match &self.version {
            Some(version) => quote!(#version),
            None => quote!(::core::env!("CARGO_PKG_VERSION")),
        };
        let protocol = self.protocol.map(Protocol::expand);
        let fallback = self.fallback.as_ref().and_then(expand_fallback);
        let registry = quote!(registry);
        let registrations = self.registrations(&registry);
        quote! {
            const SOURCE: &'static str = #source;
            const VERSION: &'static str = #version;
            #protocol
            #fallback

            #[allow(unused_variables)]
            fn register(#registry: &mut __tfsdk::Registry<Self>) {
                #PRIVATE::Probe::<Self>::hooks(#registry);
                #(#registrations)*
            }
        }
    }

    fn registrations(&self, registry: &TokenStream) -> Vec<TokenStream> {
        let mut statements = vec![
            register_types(registry, "resource", &self.resources),
            register_types(registry, "data_source", &self.data_sources),
            register_types(registry, "ephemeral", &self.ephemerals),
            register_types(registry, "action", &self.actions),
            register_types(registry, "list", &self.lists),
            register_types(registry, "meta", &self.meta),
        ];
        for function in &self.functions {
            let describer = describer_path(function);
            statements.push(quote!(#registry.function(#describer());));
        }
        if let Some(register) = &self.register {
            statements.push(quote_spanned!(register.span()=> #register(#registry);));
        }
        statements
    }
}

/// Each call has the span of its type, so that a missing impl is reported there.
fn register_types(registry: &TokenStream, method: &str, types: &[Path]) -> TokenStream {
    let mut statements = TokenStream::new();
    for ty in types {
        let method = Ident::new(method, ty.span());
        statements.extend(quote_spanned!(ty.span()=> #registry.#method::<#ty>();));
    }
    statements
}

pub(crate) fn describer_path(function: &Path) -> Path {
    let mut path = function.clone();
    if let Some(last) = path.segments.last_mut() {
        last.ident = describer(&last.ident);
    }
    path
}

/// Terraform finds a provider by its address, whose last part is the provider's name.
fn check_source(source: Option<&LitStr>, name: &LitStr, errors: &Errors) {
    let advice = format!(
        "`source = \"namespace/{0}\"` or `source = \"host/namespace/{0}\"`",
        name.value()
    );
    let Some(source) = source else {
        errors.at(name, format!("add the provider's address: {advice}"));
        return;
    };
    if !is_address_of(&source.value(), &name.value()) {
        errors.at(source, format!("write {advice}"));
    }
}

fn is_address_of(address: &str, name: &str) -> bool {
    let parts: Vec<_> = address.split('/').collect();
    match parts[..] {
        [_, last] | [_, _, last] => last == name && !parts.contains(&""),
        _ => false,
    }
}

fn check_fallback(path: &LitStr, errors: &Errors) {
    if !cfg!(feature = "fallback") {
        errors.at(
            path,
            "a fallback needs a feature of tfsdk: add `features = [\"fallback\"]` to it in Cargo.toml",
        );
    } else if path.value().is_empty() {
        errors.at(path, "give the path of the other provider's binary");
    }
}

/// `None` without the feature, where the trait has no such constant.
fn expand_fallback(path: &LitStr) -> Option<TokenStream> {
    let path = if std::path::Path::new(&path.value()).is_absolute() {
        quote!(#path)
    } else {
        quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #path))
    };
    cfg!(feature = "fallback").then_some(quote! {
        const FALLBACK: ::core::option::Option<&'static str> = ::core::option::Option::Some(#path);
    })
}

#[derive(Clone, Copy)]
enum Protocol {
    V5,
    V6,
}

impl Protocol {
    fn parse(options: &mut Options<'_>) -> Option<Self> {
        let version: LitInt = options.value("protocol")?;
        match version.base10_digits() {
            "5" => Some(Self::V5),
            "6" => Some(Self::V6),
            _ => {
                options.errors.at(version, "the protocol is 5 or 6");
                None
            }
        }
    }

    fn expand(self) -> TokenStream {
        let protocol = match self {
            Self::V5 => quote!(__tfsdk::Protocol::V5),
            Self::V6 => quote!(__tfsdk::Protocol::V6),
        };
        quote! {
            const PROTOCOL: ::core::option::Option<__tfsdk::Protocol> =
                ::core::option::Option::Some(#protocol);
        }
    }
}
