//! The files of the provider itself, and of the kinds that have no state.

use super::provider_block;
use super::schema::{check_type, for_rust};
use crate::layout::Layout;
use crate::names::{Scope, Source};
use crate::project::{self, Item, fill};
use crate::rust::{self, Module};
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::quote;
use tfsdk_model::{
    Field, FieldOptions, Function, Kind, Object, Presence, Provider, Resource, ResourceOptions,
    Timeouts, Type,
};

const WHAT_IS_MISSING: &str = "Ported from a schema, which does not show defaults, validators or what forces replacement. Take them from the Go source.";

/// Where clippy draws the line.
const MOST_PARAMETERS: usize = 7;

/// One type, and the file that it is written to.
pub(super) struct Target<'a> {
    pub(super) kind: Kind,
    pub(super) type_name: &'a str,
    /// Of the struct or function.
    pub(super) name: String,
    /// The provider's struct.
    pub(super) provider: &'a str,
    pub(super) module: Module,
}

impl<'a> Target<'a> {
    pub(super) fn new(kind: Kind, type_name: &'a str, short_name: &str, provider: &'a str) -> Self {
        let mut module = Module::new();
        let name = if kind == Kind::Function {
            Scope::default().identifier(type_name)
        } else {
            module.import(&format!("crate::provider::{provider}"));
            let suffix = if kind == Kind::List { "_query" } else { "" };
            module.type_name(&[
                &format!("{short_name}{suffix}"),
                &format!("{type_name}{suffix}"),
            ])
        };
        Self {
            kind,
            type_name,
            name,
            provider,
            module,
        }
    }

    pub(super) fn fill(&self, template: &str) -> String {
        fill(
            template,
            &[("TYPE", &self.name), ("PROVIDER", self.provider)],
        )
    }

    fn finish(self, item: TokenStream, handlers: &str) -> String {
        self.module.finish(WHAT_IS_MISSING, [item], handlers)
    }
}

/// A data source, an ephemeral resource or an action.
pub(super) fn stateless(mut target: Target<'_>, resource: &Resource) -> Result<String> {
    let (mut object, mut options) = (for_rust(&resource.object)?, ResourceOptions::default());
    let mut without_timeouts = object.clone();
    let is_of_read = |it: Timeouts| it.only == ["read"] && it.default.is_none();
    if target.kind == Kind::DataSource
        && take_timeouts(&mut without_timeouts).is_some_and(is_of_read)
    {
        (object, options.timeouts) = (without_timeouts, Some(Timeouts::default()));
    }
    let handlers = target.fill(match target.kind {
        Kind::DataSource => include_str!("../../templates/port/data_source.rs.in"),
        Kind::Ephemeral => include_str!("../../templates/port/ephemeral.rs.in"),
        _ => include_str!("../../templates/port/action.rs.in"),
    });
    let macros = rust::named_attribute(
        project::word(target.kind),
        target.type_name,
        rust::options(&options),
    );
    let definition = target.module.definition(&target.name, &macros, &object);
    Ok(target.finish(definition, &handlers))
}

pub(super) fn list(mut target: Target<'_>, list: &Resource, resource: &Item) -> Result<String> {
    target
        .module
        .import(&format!("crate::types::{}", resource.path()));
    let values = [
        ("TYPE", &*target.name),
        ("PROVIDER", target.provider),
        ("RESOURCE", &resource.name),
    ];
    let handlers = fill(include_str!("../../templates/port/list.rs.in"), &values);
    let definition = target.module.definition(
        &target.name,
        &quote!(#[derive(Object)]),
        &for_rust(&list.object)?,
    );
    Ok(target.finish(definition, &handlers))
}

pub(super) fn function(mut target: Target<'_>, function: &Function) -> Result<String> {
    let (mut scope, mut identifiers, mut parameters) = (Scope::default(), Vec::new(), Vec::new());
    for parameter in function.parameters.iter().chain(&function.variadic) {
        check_type(&parameter.ty)?;
        let mut ty = target
            .module
            .type_of(&parameter.ty, &parameter.name, target.type_name);
        if parameter.nullable {
            ty = quote!(Option<#ty>);
        }
        if identifiers.len() == function.parameters.len() {
            ty = quote!(Variadic<#ty>);
        }
        let (doc, identifier) = (
            rust::doc(&parameter.doc),
            rust::path(&scope.identifier(&parameter.name)),
        );
        parameters.push(quote!(#doc #identifier: #ty));
        identifiers.push(identifier);
    }
    check_type(&function.returns)?;
    let returned = target
        .module
        .type_of(&function.returns, "returned", target.type_name);
    let macros = rust::named_attribute(
        "function",
        target.type_name,
        function
            .deprecated
            .iter()
            .map(|it| quote!(deprecated = #it)),
    );
    let allowance =
        (identifiers.len() > MOST_PARAMETERS).then(|| quote!(#[allow(clippy::too_many_arguments)]));
    let (doc, name) = (rust::doc(&function.doc), rust::path(&target.name));
    let code = quote! {
        #doc #macros #allowance
        pub fn #name(#(#parameters),*) -> Result<#returned> {
            #(let _ = #identifiers;)*
            Err("not ported yet".into())
        }
    };
    Ok(target.finish(code, ""))
}

pub(super) fn provider(
    schema: &Provider,
    source: &Source,
    name: &str,
    go: &str,
    layout: Layout,
) -> Result<String> {
    let mut module = Module::new();
    module.type_name(&[name]);
    let (address, fallback) = (&source.address, layout.seen_by_provider(go));
    let mut options = vec![quote!(source = #address), quote!(fallback = #fallback)];
    options.extend(layout.registration());
    if !schema.meta.fields.is_empty() {
        let meta = module.type_of(&Type::Object(for_rust(&schema.meta)?), "meta", name);
        options.push(quote!(meta = #meta));
    }
    let macros = rust::named_attribute("provider", &source.name, options);
    let definition = module.definition(name, &macros, &provider_block::object(schema)?);
    let configure = fill(
        include_str!("../../templates/port/configure.rs.in"),
        &[("PROVIDER", name)],
    );
    let header = "Ported from a schema, which does not show defaults, validators or environment variables. \
        Take them from the Go source before a Rust type needs a client.";
    Ok(module.finish(header, [definition], &configure))
}

/// Removes the `timeouts` block if the SDK can add one like it.
pub(super) fn take_timeouts(object: &mut Object) -> Option<Timeouts> {
    const OPERATIONS: [&str; 4] = ["create", "read", "update", "delete"];
    let block = object.field("timeouts")?;
    let Type::Object(inner) = &block.ty else {
        return None;
    };
    let is_limit = |it: &Field| {
        let is_known = OPERATIONS.contains(&&*it.name) || it.name == "default";
        is_known
            && it.ty == Type::String
            && it.presence == Presence::Optional
            && it.tf == FieldOptions::default()
    };
    let is_usual = block.presence == Presence::Optional
        && block.nullable
        && block.tf
            == FieldOptions {
                block: true,
                ..FieldOptions::default()
            };
    // With all four operations, `default` would have nothing to limit.
    if !is_usual || !inner.fields.iter().all(is_limit) || !(1..=4).contains(&inner.fields.len()) {
        return None;
    }
    let only = Vec::from_iter(
        OPERATIONS
            .into_iter()
            .filter(|it| inner.field(it).is_some())
            .map(str::to_owned),
    );
    let timeouts = Timeouts {
        only: if only.len() == OPERATIONS.len() {
            Vec::new()
        } else {
            only
        },
        default: inner.field("default").map(|_| "20m".to_owned()),
        ..Timeouts::default()
    };
    object.fields.retain(|it| it.name != "timeouts");
    Some(timeouts)
}
