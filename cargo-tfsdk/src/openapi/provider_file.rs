//! The code of the provider block, and of its `configure`.

use super::provider::Provider;
use crate::layout::Layout;
use crate::names::Scope;
use crate::rust::{self, Module};
use proc_macro2::TokenStream;
use quote::quote;
use tfsdk_model::rest::Login;

/// With a struct of this name.
pub(super) fn code(provider: &Provider, name: &str, layout: Layout) -> String {
    let model = &provider.model;
    let mut module = Module::new();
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
        Vec::from_iter(provider.model.logins.iter().map(login)),
    );
    let base_path = provider
        .base_path
        .as_ref()
        .map(|path| quote!(let endpoint = endpoint.trim_end_matches(#path).to_owned() + #path;));
    let user_agent = format!("terraform-provider-{}/{{}}", provider.model.name);
    let mutability = (!logins.is_empty()).then(|| quote!(mut));
    quote! {
        impl Configure for #name {
            type Client = Client;

            async fn configure(self, _: &ConfigureContext) -> Result<Client> {
                let endpoint = self.endpoint.trim().trim_end_matches('/').to_owned();
                #base_path
                let user_agent = format!(#user_agent, Self::VERSION);
                let #mutability client = Client::builder(&endpoint).user_agent(user_agent);
                #(#logins)*
                client.build()
            }
        }
    }
}

fn field(name: &str) -> TokenStream {
    let identifier = rust::path(&Scope::default().identifier(name));
    quote!(self.#identifier)
}

/// The secret that must go with `user`.
fn secret_of(user: &str, secret: &str) -> TokenStream {
    let (given, lacking) = (field(secret), format!("`{user}` needs a `{secret}`"));
    quote!(let secret = #given.as_ref().ok_or(#lacking)?.expose();)
}

fn login(login: &Login) -> TokenStream {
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
        Login::Oauth2 {
            client_id,
            client_secret,
            scope,
            token_url,
            usual_url,
        } => {
            let (secret, scope, url) = (
                secret_of(client_id, client_secret),
                field(scope),
                field(token_url),
            );
            let statements = quote! {
                #secret
                let url = #url.as_deref().unwrap_or(#usual_url);
                client = client.oauth2(url, given, secret, &Vec::from_iter(#scope.as_deref()));
            };
            (client_id, statements)
        }
    };
    let first = field(first);
    quote!(if let Some(given) = &#first { #statements })
}
