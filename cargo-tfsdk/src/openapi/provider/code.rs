//! The code of the provider block, and of its `configure`.

use super::Provider;
use crate::layout::Layout;
use crate::names::Scope;
use crate::rust::{self, Module};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;
use tfsdk_model::Object;
use tfsdk_model::rest::{Extra, Login, place};

/// With a struct of this name.
pub(crate) fn code(provider: &Provider, name: &str, layout: Layout) -> String {
    let model = &provider.model;
    let mut module = Module::new();
    module.import("std::time::Duration");
    module.import("tfsdk_rest::Client");
    let source = &model.source;
    let macros = rust::named_attribute(
        "provider",
        &model.name,
        [quote!(source = #source)]
            .into_iter()
            .chain(layout.registration()),
    );
    let definition = module.definition(name, &macros, &model.config);
    module.finish("", [definition, configure(provider, name)], "")
}

fn configure(provider: &Provider, name: &str) -> TokenStream {
    let (name, logins) = (
        rust::path(name),
        Vec::from_iter(
            provider
                .model
                .logins
                .iter()
                .map(|it| login(it, &provider.model.config)),
        ),
    );
    let base_path = provider
        .base_path
        .as_ref()
        .map(|path| quote!(let endpoint = endpoint.trim_end_matches(#path).to_owned() + #path;));
    let user_agent = format!("terraform-provider-{}/{{}}", provider.model.name);
    let parameters = provider.parameter_statements();
    let network = provider.network.statements();
    quote! {
        impl Configure for #name {
            type Client = Client;

            async fn configure(self, _: &ConfigureContext) -> Result<Client> {
                let endpoint = self.endpoint.trim().trim_end_matches('/').to_owned();
                #base_path
                let user_agent = format!(#user_agent, Self::VERSION);
                let mut client = Client::builder(&endpoint).user_agent(user_agent);
                #(#logins)*
                #parameters
                #network
                client.build()
            }
        }
    }
}

pub(super) fn field(name: &str) -> TokenStream {
    let identifier = rust::path(&Scope::default().identifier(name));
    quote!(self.#identifier)
}

/// The secret that must go with `user`.
pub(super) fn secret_of(user: &str, secret: &str) -> TokenStream {
    let (given, lacking) = (field(secret), format!("`{user}` needs a `{secret}`"));
    quote!(let secret = #given.as_ref().ok_or(#lacking)?.expose();)
}

fn login(login: &Login, config: &Object) -> TokenStream {
    let (first, statements) = match login {
        Login::Bearer { token } => (token, quote!(client = client.bearer(given.expose());)),
        Login::Header { key, name, prefix } if prefix.is_empty() => (
            key,
            quote!(client = client.secret_header(#name, given.expose());),
        ),
        Login::Header { key, name, prefix } => (
            key,
            quote!(client = client.secret_header(#name, &[#prefix, given.expose()].concat());),
        ),
        Login::Basic { username, password } => {
            let secret = secret_of(username, password);
            (
                username,
                quote!(#secret client = client.basic(given, secret);),
            )
        }
        Login::Query { key, name } => (
            key,
            quote!(client = client.secret_query(#name, given.expose());),
        ),
        Login::Call {
            first,
            path,
            body,
            token_at,
            header,
        } => {
            let body = call_body(first, body, config);
            let header = header
                .iter()
                .map(|(name, prefix)| quote!(.token_header(#name, #prefix)));
            (
                first,
                quote!(client = client.login(#path, tfsdk_rest::json!(#body), #token_at) #(#header)*;),
            )
        }
        Login::Oauth2 {
            client_id,
            client_secret,
            scope,
            token_url,
            usual_url,
            audience,
            refresh_token,
        } => {
            let secret = match refresh_token {
                Some(_) => secret_or_none(client_secret),
                None => secret_of(client_id, client_secret),
            };
            let (scope, url) = (field(scope), field(token_url));
            let audience = audience.iter().map(|it| field(it));
            let refresh_token = refresh_token.iter().map(|it| field(it));
            let statements = quote! {
                #secret
                let url = #url.as_deref().unwrap_or(#usual_url);
                client = client.oauth2(url, given, secret, &Vec::from_iter(#scope.as_deref()));
                #(client = client.audience(&#audience);)*
                #(if let Some(token) = &#refresh_token { client = client.refresh_token(token.expose()); })*
            };
            (client_id, statements)
        }
    };
    let first = field(first);
    quote!(if let Some(given) = &#first { #statements })
}

/// A client that has a refresh token may have no secret.
fn secret_or_none(secret: &str) -> TokenStream {
    let given = field(secret);
    quote!(let secret = #given.as_ref().map_or("", |it| it.expose());)
}

/// As `json!` takes it. The argument that is `first` is at hand as `given`.
fn call_body(first: &str, body: &BTreeMap<String, Extra>, config: &Object) -> TokenStream {
    let value = |extra: &Extra| match extra {
        Extra::Constant(json) => rust::json(json),
        Extra::Field { field: name } => {
            let is_secret = config.field(name).is_some_and(|it| it.sensitive);
            let exposed = is_secret.then(|| quote!(.expose()));
            let (argument, lacking) = (field(name), format!("`{first}` needs a `{name}`"));
            if name == first {
                quote!(given #exposed)
            } else {
                quote!(#argument.as_ref().ok_or(#lacking)? #exposed)
            }
        }
    };
    let parts = body.iter().map(|(at, extra)| {
        let steps = place::steps(at).into_iter().map(String::from);
        (steps.collect(), value(extra))
    });
    nested(parts.collect())
}

/// The object that has each value at the end of its steps.
fn nested(parts: Vec<(Vec<String>, TokenStream)>) -> TokenStream {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for (steps, value) in parts {
        let Some((key, inner)) = steps.split_first() else {
            return value;
        };
        by_key
            .entry(key.clone())
            .or_default()
            .push((inner.to_vec(), value));
    }
    let (keys, values): (Vec<_>, Vec<_>) = by_key
        .into_iter()
        .map(|(key, inner)| (key, nested(inner)))
        .unzip();
    quote!({#(#keys: #values),*})
}
