//! The impls of a resource of a JSON API.

use crate::extension::Extension;
use crate::resource::ResourceOptions;
use crate::rest_options::{optional, support};
use crate::written::Written;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;
use tfsdk_model::rest::Rest;

pub(super) fn resource(
    ident: &Ident,
    rest: &Rest,
    written: &Written,
    resource: &ResourceOptions,
) -> Extension {
    let support = support();
    let provider = provider_of(ident, written);
    let definition = definition(
        &provider,
        written,
        quote!(
            <Self as __tfsdk::Resource>::NAME,
            __tfsdk::schema::ObjectSchema::of_resource::<Self>()
        ),
    );
    let own_read = written.code("read.with").map(|_| {
        quote!(const OWN_READ: ::core::option::Option<#support::OwnRead<#provider>> = ::core::option::Option::Some(#support::own_read::<Self>);)
    });
    let lifecycle = lifecycle(written, resource);
    let import = handler(written.code("import"), "rest_import", quote!(id, cx));
    let example_id = rest.example_id();
    let by_identity = (!rest.keys().is_empty()).then(|| import_by_identity(ident));
    let header = quote_spanned!(provider.span()=> impl ::tfsdk_rest::Rest for #ident);
    let impls = quote! {
        #[automatically_derived]
        #header {
            #own_read

            fn definition() -> &'static #support::Definition #definition
        }

        #[automatically_derived]
        impl __tfsdk::Lifecycle for #ident {
            type Provider = #provider;

            #lifecycle
        }

        #[automatically_derived]
        impl __tfsdk::Import for #ident {
            const EXAMPLE_ID: &'static str = #example_id;

            async fn import(id: &str, cx: &__tfsdk::Context<Self::Provider>) -> __tfsdk::Result<::core::option::Option<Self>> {
                #import
            }
        }

        #by_identity
    };
    Extension {
        items: companions(rest, resource),
        impls,
    }
}

pub(super) fn provider_of(ident: &Ident, written: &Written) -> TokenStream {
    let support = support();
    match written.code("provider") {
        Some(provider) => provider.to_token_stream(),
        None => quote_spanned!(ident.span()=> <#ident as #support::Listed>::Provider),
    }
}

/// A block that gives the type's `&'static Definition`.
pub(super) fn definition(
    provider: &TokenStream,
    written: &Written,
    name_and_schema: TokenStream,
) -> TokenStream {
    let (support, options) = (support(), written.options.to_string());
    let paging = optional(written.code("list.paging"));
    quote!({
        #[allow(unused_imports)]
        use #support::NoDefaults as _;
        static DEFINITION: ::std::sync::OnceLock<#support::Definition> = ::std::sync::OnceLock::new();
        DEFINITION.get_or_init(|| #support::define(#name_and_schema, <#provider>::__REST_DEFAULTS, #options, #paging))
    })
}

fn lifecycle(written: &Written, resource: &ResourceOptions) -> TokenStream {
    let context = quote!(&__tfsdk::Context<Self::Provider>);
    let create = handler(written.code("create.with"), "rest_create", quote!(self, cx));
    let read = handler(written.code("read.with"), "rest_read", quote!(self, cx));
    let delete = handler(written.code("delete.with"), "rest_delete", quote!(self, cx));
    let update = resource.never_updated.is_none().then(|| {
        let body = handler(written.code("update.with"), "rest_update", quote!(self, prior, cx));
        quote!(async fn update(&mut self, prior: &Self, cx: #context) -> __tfsdk::Result<()> { #body })
    });
    let plan = written.code("plan").map(|function| {
        let body = own_function(function, quote!(plan, cx));
        quote! {
            async fn plan(plan: &mut __tfsdk::Plan<Self>, cx: &__tfsdk::PlanContext<Self::Provider>) -> __tfsdk::Result<()> {
                #body
            }
        }
    });
    quote! {
        async fn create(&mut self, cx: #context) -> __tfsdk::Result<()> { #create }
        async fn read(self, cx: #context) -> __tfsdk::Result<::core::option::Option<Self>> { #read }
        #update
        async fn delete(&self, cx: #context) -> __tfsdk::Result<()> { #delete }
        #plan
    }
}

fn companions(rest: &Rest, resource: &ResourceOptions) -> TokenStream {
    let (support, companions) = (support(), serde_json::json!(rest.companions()).to_string());
    let subcategory = optional(resource.subcategory.as_ref());
    quote! {
        fn companions(registry: &mut dyn ::core::any::Any) {
            #support::add_companions::<Self>(registry, #companions, #subcategory);
        }
    }
}

fn handler(own: Option<&Expr>, derived: &str, arguments: TokenStream) -> TokenStream {
    let derived = format_ident!("{derived}");
    match own {
        Some(function) => own_function(function, arguments),
        None => quote!(<Self as ::tfsdk_rest::Rest>::#derived(#arguments).await),
    }
}

/// A wrong signature is reported at the function's name.
fn own_function(function: &Expr, arguments: TokenStream) -> TokenStream {
    quote_spanned!(function.span()=> #function(#arguments).await)
}

fn import_by_identity(ident: &Ident) -> TokenStream {
    let support = support();
    quote! {
        #[automatically_derived]
        impl __tfsdk::ImportByIdentity for #ident {
            type Identity = #support::Identity<Self>;

            async fn import_by_identity(identity: Self::Identity, cx: &__tfsdk::Context<Self::Provider>) -> __tfsdk::Result<::core::option::Option<Self>> {
                #support::import_by_identity(identity, cx).await
            }
        }
    }
}
