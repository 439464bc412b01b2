//! The impls of a resource of a JSON API.

use super::options::{ExtraValue, Operation, Rest};
use super::paths::parameters;
use super::{optional_member, support};
use crate::kind::Extension;
use crate::object::Object;
use crate::resource::ResourceOptions;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::spanned::Spanned;

impl Rest {
    pub(super) fn expand(&self, object: &Object<'_>, resource: &ResourceOptions) -> Extension {
        let ident = object.ident;
        let support = support();
        let options = self.options();
        let lifecycle = self.lifecycle(resource);
        let import = handler(self.import.as_ref(), "rest_import", quote!(id, cx));
        let example_id = self.example_id();
        let by_identity = (!parameters(&self.path).is_empty()).then(|| import_by_identity(object));
        let header = quote_spanned!(self.provider.span()=> impl ::tfsdk_rest::Rest for #ident);
        let impls = quote! {
            #[automatically_derived]
            #[allow(clippy::needless_update)]
            #header {
                fn definition() -> &'static #support::Definition {
                    static DEFINITION: ::std::sync::OnceLock<#support::Definition> = ::std::sync::OnceLock::new();
                    DEFINITION.get_or_init(|| #support::Definition::new(
                        <Self as __tfsdk::Resource>::NAME,
                        __tfsdk::schema::ObjectSchema::of_resource::<Self>(),
                        #options,
                    ))
                }
            }

            #[automatically_derived]
            impl __tfsdk::Lifecycle for #ident {
                #lifecycle
            }

            #[automatically_derived]
            impl __tfsdk::Import for #ident {
                const EXAMPLE_ID: &'static str = #example_id;

                async fn import(
                    id: &str,
                    cx: &__tfsdk::Context<Self::Provider>,
                ) -> __tfsdk::Result<::core::option::Option<Self>> {
                    #import
                }
            }

            #by_identity
        };
        Extension {
            items: self.companions(),
            impls,
        }
    }

    fn example_id(&self) -> String {
        let keys = parameters(&self.path);
        if keys.is_empty() {
            "any".to_owned()
        } else {
            keys.join("/").to_uppercase()
        }
    }

    fn options(&self) -> TokenStream {
        let Self { path, members, .. } = self;
        let support = support();
        let operations = [
            &self.create,
            &self.read,
            &self.update,
            &self.delete,
            &self.list,
        ];
        let [create, read, update, delete, list] = operations.map(Operation::endpoint);
        let has_own_read = self.read.with.is_some();
        quote! {
            #support::Options {
                path: #path,
                create: #create,
                read: #read,
                update: #update,
                delete: #delete,
                list: #list,
                has_own_read: #has_own_read,
                #members
                ..::core::default::Default::default()
            }
        }
    }

    fn lifecycle(&self, resource: &ResourceOptions) -> TokenStream {
        let provider = &self.provider;
        let context = quote!(&__tfsdk::Context<Self::Provider>);
        let create = handler(self.create.with.as_ref(), "rest_create", quote!(self, cx));
        let read = handler(self.read.with.as_ref(), "rest_read", quote!(self, cx));
        let delete = handler(self.delete.with.as_ref(), "rest_delete", quote!(self, cx));
        let update = resource.never_updated.is_none().then(|| {
            let body = handler(self.update.with.as_ref(), "rest_update", quote!(self, prior, cx));
            quote!(async fn update(&mut self, prior: &Self, cx: #context) -> __tfsdk::Result<()> { #body })
        });
        let plan = self.plan.as_ref().map(|function| {
            let body = own_function(function, quote!(plan, cx));
            quote! {
                async fn plan(
                    plan: &mut __tfsdk::Plan<Self>,
                    cx: &__tfsdk::PlanContext<Self::Provider>,
                ) -> __tfsdk::Result<()> {
                    #body
                }
            }
        });
        quote! {
            type Provider = #provider;

            async fn create(&mut self, cx: #context) -> __tfsdk::Result<()> { #create }
            async fn read(self, cx: #context) -> __tfsdk::Result<::core::option::Option<Self>> { #read }
            #update
            async fn delete(&self, cx: #context) -> __tfsdk::Result<()> { #delete }
            #plan
        }
    }

    fn companions(&self) -> TokenStream {
        let support = support();
        let data_source = self
            .has_data_source
            .then(|| quote!(_companions.data_source::<#support::Part<Self, #support::Search>>();));
        let list = self
            .has_list
            .then(|| quote!(_companions.list::<#support::Part<Self, #support::Parent>>();));
        quote! {
            fn companions(_companions: &mut __tfsdk::Companions<'_, Self>) {
                #data_source
                #list
            }
        }
    }
}

impl Operation {
    fn endpoint(&self) -> TokenStream {
        let (support, members) = (support(), &self.members);
        let path = optional_member("path", self.path.as_ref());
        let extras = self.body.iter().map(|extra| {
            let place = &extra.place;
            match &extra.value {
                ExtraValue::Constant(value) => {
                    quote!((#place, #support::Extra::Constant(::tfsdk_rest::Json::from(#value))))
                }
                ExtraValue::Attribute(name) => quote!((#place, #support::Extra::Field(#name))),
                ExtraValue::Field(_) => unreachable!("the fields have been resolved"),
            }
        });
        quote! {
            #support::Endpoint { #path #members body: ::std::vec![#(#extras),*], ..::core::default::Default::default() }
        }
    }
}

fn handler(own: Option<&Path>, derived: &str, arguments: TokenStream) -> TokenStream {
    let derived = format_ident!("{derived}");
    match own {
        Some(function) => own_function(function, arguments),
        None => quote!(<Self as ::tfsdk_rest::Rest>::#derived(#arguments).await),
    }
}

/// A wrong signature is reported at the function's name.
fn own_function(function: &Path, arguments: TokenStream) -> TokenStream {
    quote_spanned!(function.span()=> #function(#arguments).await)
}

fn import_by_identity(object: &Object<'_>) -> TokenStream {
    let (support, ident) = (support(), object.ident);
    quote! {
        #[automatically_derived]
        impl __tfsdk::ImportByIdentity for #ident {
            type Identity = #support::Part<Self, #support::Identity>;

            async fn import_by_identity(
                identity: Self::Identity,
                cx: &__tfsdk::Context<Self::Provider>,
            ) -> __tfsdk::Result<::core::option::Option<Self>> {
                #support::import_by_identity(identity, cx).await
            }
        }
    }
}
