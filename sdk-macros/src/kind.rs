//! The derives on structs: an `Object` impl, and the impl that names the kind.

use crate::errors::{self, Errors};
use crate::object::Object;
use crate::options::Options;
use crate::{names, provider, resource};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, LitStr};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Action,
}

impl Kind {
    fn attribute(self) -> String {
        names::snake_case(&format!("{self:?}"))
    }

    fn reserved_names(self) -> &'static [&'static str] {
        match self {
            Self::Provider => &[
                "alias",
                "version",
                "count",
                "depends_on",
                "for_each",
                "source",
            ],
            Self::Action => &[],
            _ => &[
                "connection",
                "count",
                "depends_on",
                "for_each",
                "lifecycle",
                "provider",
                "provisioner",
            ],
        }
    }

    fn expand(self, input: &DeriveInput, errors: &Errors) -> TokenStream {
        let (ident, attribute, is_provider) =
            (&input.ident, self.attribute(), self == Self::Provider);
        let mut options = Options::of(&input.attrs, &attribute, errors);
        let name = options.name().unwrap_or_else(|| {
            let example = if is_provider {
                "\"acme\", source = \"acme/acme\""
            } else {
                "\"acme_thing\""
            };
            errors.at(
                ident,
                format!("give it a name: `#[{attribute}({example})]`"),
            );
            LitStr::new("unnamed", ident.span())
        });
        names::check(
            &name.value(),
            if is_provider { "-" } else { "_-" },
            &name,
            errors,
        );
        let items = match self {
            Self::Provider => provider::items(&name, &mut options),
            Self::Resource => resource::items(&mut options),
            _ => TokenStream::new(),
        };
        options.finish();
        let kind = format_ident!("{self:?}");
        quote! {
            #[automatically_derived]
            impl __tfsdk::#kind for #ident {
                const NAME: &'static str = #name;
                #items
            }
        }
    }
}

pub(crate) fn derive(kind: Option<Kind>, input: TokenStream) -> TokenStream {
    errors::collecting(input, |input: DeriveInput, errors| {
        let mut options = Options::of(&input.attrs, "tf", errors);
        let sdk = options.sdk();
        let Some(object) = Object::parse(&input, options, kind.map_or(&[], Kind::reserved_names))
        else {
            return TokenStream::new();
        };
        let (object, kind) = (
            object.expand(),
            kind.map(|kind| kind.expand(&input, errors)),
        );
        quote! {
            const _: () = {
                use #sdk as __tfsdk;
                #[allow(unused_imports)]
                use __tfsdk::__private::Absent as _;
                #object
                #kind
            };
        }
    })
}

/// Makes `#[resource(…)]` and its like work without the derive.
pub(crate) fn add_derive(kind: Kind, arguments: TokenStream, item: TokenStream) -> TokenStream {
    errors::collecting(item, |mut input: DeriveInput, _| {
        let (derive, attribute) = (
            format_ident!("{kind:?}"),
            format_ident!("{}", kind.attribute()),
        );
        let derives = input
            .attrs
            .iter()
            .filter(|it| it.path().is_ident("derive"))
            .filter_map(|it| it.meta.require_list().ok());
        let is_derived = derives
            .flat_map(|list| list.tokens.clone())
            .any(|token| derive == token.to_string());
        // The derive reports any mistake in these options.
        let sdk = Options::of(&input.attrs, "tf", &Errors::default()).sdk();
        if !is_derived {
            input
                .attrs
                .insert(0, syn::parse_quote!(#[derive(#sdk::#derive)]));
        }
        input
            .attrs
            .push(syn::parse_quote!(#[#attribute(#arguments)]));
        quote!(#input)
    })
}
