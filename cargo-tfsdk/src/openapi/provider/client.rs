//! The client that the provider's `configure` will build, for experiments that compile nothing.

use super::Provider;
use anyhow::{Context, Result};
use serde_json::Value as Json;
use tfsdk_model::rest::{Extra, Login, place};
use tfsdk_rest::{Client, ClientBuilder};

impl Provider {
    /// `server` stands for the `endpoint`. The other arguments come from their variables.
    pub(crate) fn client(&self, server: &str) -> Result<ClientBuilder> {
        let mut client = Client::builder(self.base_url(server));
        for login in &self.model.logins {
            client = self.log_in(client, login)?;
        }
        client = self.supplied.apply(client, &|name| self.argument(name));
        Ok(self.network.apply(client, &|name| self.argument(name)))
    }

    /// The limit that the user has set on requests in a second.
    pub(crate) fn rate(&self) -> Option<u32> {
        self.argument(&self.network.rate)?
            .parse()
            .ok()
            .filter(|it| *it > 0)
    }

    fn base_url(&self, server: &str) -> String {
        let (server, path) = (
            server.trim().trim_end_matches('/'),
            self.base_path.as_deref().unwrap_or_default(),
        );
        server.strip_suffix(path).unwrap_or(server).to_owned() + path
    }

    fn argument(&self, name: &str) -> Option<String> {
        let field = self.model.config.field(name)?;
        let given = field
            .tf
            .env
            .iter()
            .filter_map(|it| std::env::var(it).ok())
            .find(|it| !it.is_empty());
        given.or_else(|| Some(field.tf.default.as_ref()?.as_str()?.to_owned()))
    }

    fn log_in(&self, client: ClientBuilder, login: &Login) -> Result<ClientBuilder> {
        let (Login::Bearer { token: first }
        | Login::Basic {
            username: first, ..
        }
        | Login::Header { key: first, .. }
        | Login::Query { key: first, .. }
        | Login::Call { first, .. }
        | Login::Oauth2 {
            client_id: first, ..
        }) = login;
        let Some(given) = self.argument(first) else {
            return Ok(client);
        };
        let needed = |name: &str| {
            self.argument(name).with_context(|| {
                format!("{} needs {} too", self.variable(first), self.variable(name))
            })
        };
        let optional = |name: &Option<String>| self.argument(name.as_ref()?);
        Ok(match login {
            Login::Bearer { .. } => client.bearer(&given),
            Login::Basic { password, .. } => client.basic(&given, &needed(password)?),
            Login::Header { name, prefix, .. } => {
                client.secret_header(name, &format!("{prefix}{given}"))
            }
            Login::Query { name, .. } => client.secret_query(name, &given),
            Login::Call {
                path,
                body,
                token_at,
                header,
                ..
            } => {
                let mut sent = Json::Null;
                for (at, extra) in body {
                    *place::steps(at)
                        .iter()
                        .fold(&mut sent, |it, step| &mut it[&**step]) = match extra {
                        Extra::Constant(value) => value.clone(),
                        Extra::Field { field } => needed(field)?.into(),
                    };
                }
                header
                    .iter()
                    .fold(client.login(path, sent, token_at), |it, (name, prefix)| {
                        it.token_header(name, prefix)
                    })
            }
            Login::Oauth2 {
                client_secret,
                scope,
                token_url,
                usual_url,
                audience,
                refresh_token,
                ..
            } => {
                let (url, scope) = (
                    self.argument(token_url).unwrap_or(usual_url.clone()),
                    self.argument(scope),
                );
                let secret = self.argument(client_secret).unwrap_or_default();
                let client = client.oauth2(url, &given, &secret, &Vec::from_iter(scope.as_deref()));
                let client = optional(audience)
                    .iter()
                    .fold(client, |it, audience| it.audience(audience));
                optional(refresh_token)
                    .iter()
                    .fold(client, |it, token| it.refresh_token(token))
            }
        })
    }
}
