//! The options in `timeouts(…)`.

use crate::errors::Errors;
use crate::options::Options;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Expr;
use tfsdk_model::names;

const OPERATIONS: [&str; 4] = ["create", "read", "update", "delete"];

/// A resource's time limits.
pub(crate) struct Timeouts {
    /// The operations that the block has, if not all.
    only: Option<Vec<Ident>>,
    limits: Vec<Limit>,
    /// For the operations that `only` leaves out.
    default: Option<Expr>,
}

struct Limit {
    operation: &'static str,
    default: Expr,
}

impl Timeouts {
    pub(crate) fn parse(options: &mut Options<'_>) -> Option<Self> {
        let errors = options.errors;
        let mut given = options.group("timeouts")?.options;
        let limit = |operation| {
            let default = given.value(operation)?;
            Some(Limit { operation, default })
        };
        let limits = OPERATIONS.into_iter().filter_map(limit).collect();
        let lists = given.lists::<Ident>("only");
        let only = (!lists.is_empty()).then(|| operations(lists.concat(), errors));
        let default = given.value("default");
        given.finish();
        Some(Self {
            only,
            limits,
            default,
        })
    }

    pub(crate) fn calls(&self) -> Vec<TokenStream> {
        let mut calls = vec![quote!(timeouts())];
        if let Some(only) = &self.only {
            let operations = only.iter().map(|name| variant(&name.to_string()));
            calls.push(quote!(timeouts().only(&[#(#operations),*])));
        }
        for Limit { operation, default } in &self.limits {
            let operation = variant(operation);
            calls.push(quote!(timeouts().usual(#operation, #default)));
        }
        if let Some(default) = &self.default {
            calls.push(quote!(timeouts().others(#default)));
        }
        calls
    }
}

/// Reports and drops the names that are not operations.
fn operations(mut listed: Vec<Ident>, errors: &Errors) -> Vec<Ident> {
    listed.retain(|name| {
        let text = name.to_string();
        let is_known = OPERATIONS.contains(&text.as_str());
        if !is_known {
            let hint = match text.as_str() {
                "default" => "write `default = \"20m\"` beside `only(…)`".into(),
                _ => names::suggestion(&text, OPERATIONS),
            };
            errors.at(name, format!("unknown operation `{name}`; {hint}"));
        }
        is_known
    });
    listed
}

fn variant(operation: &str) -> TokenStream {
    let (initial, rest) = operation.split_at(1);
    let variant = format_ident!("{}{rest}", initial.to_uppercase());
    quote!(__tfsdk::Operation::#variant)
}

/// The call for a data source's `timeouts` or `timeouts(read = …)`.
pub(crate) fn data_source_call(options: &mut Options<'_>) -> Option<TokenStream> {
    let mut given = options.group("timeouts")?.options;
    let read: Option<Expr> = given.value("read");
    given.finish();
    Some(match read {
        Some(default) => quote!(timeouts().usual(__tfsdk::Operation::Read, #default)),
        None => quote!(timeouts()),
    })
}
