//! `#[rest(…)]` on an action, an ephemeral resource or a data source, each of which is one request.

use super::expand::{definition, provider_of};
use super::{find, options_of};
use crate::errors::Errors;
use crate::extension::Extension;
use crate::object::Object;
use crate::rest_options::support;
use quote::quote;
use syn::Attribute;

/// The options that a resource has inside `create(…)`.
const OF_REQUEST: [&str; 4] = ["method", "body", "query", "headers"];

#[derive(Clone, Copy)]
pub(crate) enum Lone {
    Action,
    Ephemeral,
    DataSource,
}

pub(crate) fn extend_lone(
    kind: Lone,
    object: &Object<'_>,
    attributes: &[Attribute],
    errors: &Errors,
) -> Extension {
    let mut found = find(attributes, errors);
    if let Some((_, written)) = &mut found {
        written.move_into("create", &OF_REQUEST);
    }
    let Some((_, written)) = options_of(object, found, errors) else {
        return Extension::default();
    };
    let (ident, support) = (object.ident, support());
    let provider = provider_of(ident, &written);
    let context = quote!(&__tfsdk::Context<Self::Provider>);
    let (named_by, handled_by) = match kind {
        Lone::Action => (quote!(Action), quote!(Invoke)),
        Lone::Ephemeral => (quote!(Ephemeral), quote!(Open)),
        Lone::DataSource => (quote!(DataSource), quote!(Lookup)),
    };
    let handlers = match kind {
        Lone::Action => quote! {
            async fn invoke(self, cx: #context) -> __tfsdk::Result<()> {
                #support::invoke(definition, self, cx).await
            }
        },
        Lone::Ephemeral => quote! {
            async fn open(&mut self, cx: #context) -> __tfsdk::Result<()> {
                #support::open(definition, self, cx).await
            }
            async fn close(self, cx: #context) -> __tfsdk::Result<()> {
                #support::close(definition, self, cx).await
            }
        },
        Lone::DataSource => quote! {
            async fn lookup(&mut self, cx: #context) -> __tfsdk::Result<()> {
                #support::lookup(definition, self, cx).await
            }
        },
    };
    let definition = definition(
        &provider,
        &written,
        quote!(<#ident as __tfsdk::#named_by>::NAME, <#ident as __tfsdk::Object>::object_schema()),
    );
    let impls = quote! {
        fn definition() -> &'static #support::Definition #definition

        #[automatically_derived]
        impl __tfsdk::#handled_by for #ident {
            type Provider = #provider;
            #handlers
        }
    };
    Extension {
        impls,
        ..Extension::default()
    }
}
