//! The derives on structs: an `Object` impl, and the impl that names the kind.

use crate::errors::Errors;
use crate::names::{self, Separators};
use crate::object::Object;
use crate::options::Options;
use crate::private::PRIVATE;
use crate::provider::ProviderOptions;
use crate::resource::ResourceOptions;
use crate::timeouts;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, DeriveInput, Expr, LitStr, parse_quote};

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Action,
}

impl Kind {
    /// The name of its trait, and of its derive.
    fn trait_name(self) -> &'static str {
        match self {
            Self::Provider => "Provider",
            Self::Resource => "Resource",
            Self::DataSource => "DataSource",
            Self::Ephemeral => "Ephemeral",
            Self::Action => "Action",
        }
    }

    fn attribute_name(self) -> String {
        names::snake_case(self.trait_name())
    }

    fn reserved_names(self) -> &'static [&'static str] {
        match self {
            Self::Provider => &tfsdk_model::names::RESERVED_IN_PROVIDERS,
            Self::Resource | Self::DataSource | Self::Ephemeral => {
                &tfsdk_model::names::RESERVED_IN_RESOURCES
            }
            Self::Action => &[],
        }
    }

    fn separators(self) -> Separators {
        match self {
            Self::Provider => Separators::Hyphen,
            _ => Separators::UnderscoreOrHyphen,
        }
    }

    fn example_arguments(self) -> &'static str {
        match self {
            Self::Provider => r#""acme", source = "acme/acme""#,
            _ => r#""acme_thing""#,
        }
    }
}

/// `#[resource(…)]`, or its like.
struct KindAttribute {
    kind: Kind,
    name: LitStr,
    options: KindOptions,
}

enum KindOptions {
    Provider(Box<ProviderOptions>),
    Resource(Box<ResourceOptions>),
    /// The calls on its `DataSourceOptions`.
    DataSource(Vec<TokenStream>),
    Subcategory(Option<Box<Expr>>),
}

impl KindAttribute {
    fn parse(kind: Kind, input: &DeriveInput, errors: &Errors) -> Self {
        let mut given = Options::of(&input.attrs, &kind.attribute_name(), errors);
        let name = match given.name() {
            Some(name) => name,
            None => report_missing_name(kind, &input.ident, errors),
        };
        let options = match kind {
            Kind::Provider => KindOptions::Provider(ProviderOptions::parse(&mut given).into()),
            Kind::Resource => KindOptions::Resource(ResourceOptions::parse(&mut given).into()),
            Kind::DataSource => KindOptions::DataSource(data_source_calls(&mut given)),
            Kind::Ephemeral | Kind::Action => KindOptions::Subcategory(given.value("subcategory")),
        };
        given.finish();
        Self {
            kind,
            name,
            options,
        }
    }

    fn check(&self, errors: &Errors) {
        names::check(&self.name, self.kind.separators(), errors);
        match &self.options {
            KindOptions::Provider(provider) => provider.check(&self.name, errors),
            KindOptions::Resource(resource) => resource.check(errors),
            KindOptions::DataSource(_) | KindOptions::Subcategory(_) => {}
        }
    }

    /// `more_items` are those that another attribute adds to the impl.
    fn expand(&self, ident: &Ident, more_items: &TokenStream) -> TokenStream {
        let name = &self.name;
        let kind = format_ident!("{}", self.kind.trait_name());
        let items = match &self.options {
            KindOptions::Provider(provider) => provider.expand(name),
            KindOptions::Resource(resource) => resource.expand(),
            KindOptions::DataSource(calls) => quote! {
                fn data_source_options(_options: &mut __tfsdk::DataSourceOptions) {
                    #(_options.#calls;)*
                }
            },
            KindOptions::Subcategory(Some(subcategory)) => quote! {
                const SUBCATEGORY: ::core::option::Option<&'static str> =
                    ::core::option::Option::Some(#subcategory);
            },
            KindOptions::Subcategory(None) => TokenStream::new(),
        };
        quote! {
            #[automatically_derived]
            impl __tfsdk::#kind for #ident {
                const NAME: &'static str = #name;
                #items
                #more_items
            }
        }
    }
}

fn data_source_calls(options: &mut Options<'_>) -> Vec<TokenStream> {
    let mut calls = Vec::from_iter(timeouts::data_source_call(options));
    if let Some(name) = options.value::<Expr>("subcategory") {
        calls.push(quote!(subcategory(#name)));
    }
    calls
}

/// Returns a stand-in, so that the impl can still be written.
fn report_missing_name(kind: Kind, ident: &Ident, errors: &Errors) -> LitStr {
    let attribute = kind.attribute_name();
    let example = kind.example_arguments();
    let message = format!("give it a name: `#[{attribute}({example})]`");
    errors.at(ident, message);
    LitStr::new("unnamed", ident.span())
}

/// `#[derive(Object)]`.
pub(crate) fn derive_object(input: DeriveInput, errors: &Errors) -> TokenStream {
    let Some(object) = Object::parse(&input, errors) else {
        return TokenStream::new();
    };
    object.check(&[], errors);
    expand(&object, TokenStream::new())
}

/// `#[derive(Resource)]` and its like.
pub(crate) fn derive(kind: Kind, input: DeriveInput, errors: &Errors) -> TokenStream {
    let Some(object) = Object::parse(&input, errors) else {
        return TokenStream::new();
    };
    if object.is_generic() {
        let message =
            "only an `Object` can be generic; derive that, and hold it here with `#[tf(flatten)]`";
        errors.at(object.generics, message);
        return TokenStream::new();
    }
    let attribute = KindAttribute::parse(kind, &input, errors);
    #[cfg(feature = "rest")]
    let mut object = object;
    #[cfg(feature = "rest")]
    let extension = match &attribute.options {
        KindOptions::Resource(resource) => {
            crate::rest::extend_resource(&mut object, &input.attrs, resource, errors)
        }
        KindOptions::Provider(provider) => {
            crate::rest::extend_provider(object.ident, &input.attrs, provider, errors)
        }
        _ => {
            let lone = match kind {
                Kind::Action => crate::rest::Lone::Action,
                Kind::Ephemeral => crate::rest::Lone::Ephemeral,
                _ => crate::rest::Lone::DataSource,
            };
            crate::rest::extend_lone(lone, &object, &input.attrs, errors)
        }
    };
    #[cfg(not(feature = "rest"))]
    let extension = crate::extension::Extension::default();
    object.check(kind.reserved_names(), errors);
    attribute.check(errors);
    let mut impls = attribute.expand(object.ident, &extension.items);
    impls.extend(extension.impls);
    expand(&object, impls)
}

fn expand(object: &Object<'_>, more_impls: TokenStream) -> TokenStream {
    let sdk = &object.sdk;
    let object_impl = object.expand();
    quote! {
        const _: () = {
            use #sdk as __tfsdk;
            #[allow(unused_imports)]
            use #PRIVATE::Absent as _;

            #object_impl
            #more_impls
        };
    }
}

/// Makes `#[resource(…)]` and its like work without the derive.
pub(crate) fn add_derive(
    kind: Kind,
    arguments: TokenStream,
    mut input: DeriveInput,
) -> TokenStream {
    if !is_derived(kind, &input.attrs) {
        // The derive reports any mistake in these options.
        let sdk = Options::of(&input.attrs, "tf", &Errors::default()).sdk();
        let derive = format_ident!("{}", kind.trait_name());
        input
            .attrs
            .insert(0, parse_quote!(#[derive(#sdk::#derive)]));
    }
    let attribute = format_ident!("{}", kind.attribute_name());
    input.attrs.push(parse_quote!(#[#attribute(#arguments)]));
    quote!(#input)
}

fn is_derived(kind: Kind, attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"))
        .filter_map(|attribute| attribute.meta.require_list().ok())
        .flat_map(|list| list.tokens.clone())
        .any(|token| token.to_string() == kind.trait_name())
}
