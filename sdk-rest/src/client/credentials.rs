//! The settings by which a client logs in.

use super::ClientBuilder;
use super::auth::{Auth, Signer};
use super::login::{Login, OAuth};
use crate::Json;
use crate::document::plain;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use std::fmt::Display;
use tfsdk::{Result, ResultExt, Secrets};

#[derive(Default)]
pub(super) struct Credentials {
    pub(super) headers: Vec<(String, String)>,
    pub(super) query: Vec<(String, String)>,
    pub(super) secrets: Vec<String>,
    login: Option<Login>,
    audience: String,
    refresh_token: Option<String>,
    token_header: Option<(String, String)>,
    signer: Option<Signer>,
}

impl ClientBuilder {
    /// Sends `Authorization: Bearer …`.
    pub fn bearer(self, token: &str) -> Self {
        self.secret_header(AUTHORIZATION.as_str(), &format!("Bearer {}", token.trim()))
    }

    /// Sends `Authorization: Basic …`.
    pub fn basic(mut self, user: &str, password: &str) -> Self {
        self.credentials.secrets.push(password.to_owned());
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        self.secret_header(AUTHORIZATION.as_str(), &format!("Basic {encoded}"))
    }

    /// Sends a header that holds a credential, such as `X-API-Key`.
    pub fn secret_header(mut self, name: &str, value: &str) -> Self {
        let without_scheme = value.split_whitespace().last().unwrap_or_default();
        // As in `Token token=…`.
        let without_name = without_scheme
            .trim_end_matches('=')
            .split_once('=')
            .map(|it| it.1);
        self.credentials.secrets.extend(
            [without_scheme]
                .into_iter()
                .chain(without_name)
                .map(str::to_owned),
        );
        self.header(name, value)
    }

    /// Sends a credential in the query of every request.
    pub fn secret_query(mut self, name: &str, value: &str) -> Self {
        self.credentials.secrets.push(value.trim().to_owned());
        self.query(name, value.trim())
    }

    /// Gets bearer tokens by OAuth 2.0's client credentials, and a new one when one expires. `token_url`
    /// may be a path on the API's server.
    pub fn oauth2(
        mut self,
        token_url: impl Display,
        client_id: &str,
        client_secret: &str,
        scopes: &[&str],
    ) -> Self {
        self.credentials.secrets.push(client_secret.to_owned());
        self.credentials.login = Some(Login::OAuth(OAuth {
            token_url: token_url.to_string(),
            client_id: client_id.to_owned(),
            client_secret: client_secret.to_owned(),
            scope: scopes.join(" "),
            audience: String::new(),
            refresh_token: None.into(),
        }));
        self
    }

    /// With [`oauth2`](Self::oauth2): the API that its tokens are for.
    pub fn audience(mut self, audience: &str) -> Self {
        self.credentials.audience = audience.to_owned();
        self
    }

    /// With [`oauth2`](Self::oauth2): gets its tokens for this one. The client's secret may then be empty.
    pub fn refresh_token(mut self, token: &str) -> Self {
        self.credentials.secrets.push(token.trim().to_owned());
        self.credentials.refresh_token = Some(token.trim().to_owned());
        self
    }

    /// Gets bearer tokens by a POST of `body` to `path`: when the first is needed, and again when one is
    /// refused. `token_at` is its place in the reply, or the header that has it.
    pub fn login(mut self, path: &str, body: Json, token_at: &str) -> Self {
        self.credentials.secrets.extend(secrets_in("", &body));
        self.credentials.login = Some(Login::Call {
            path: path.to_owned(),
            body: body.into(),
            token_at: token_at.to_owned(),
        });
        self
    }

    /// Sends the tokens of a login in this header, after `prefix`, and not as bearer tokens.
    pub fn token_header(mut self, name: &str, prefix: &str) -> Self {
        self.credentials.token_header = Some((name.to_owned(), prefix.to_owned()));
        self
    }

    /// Calls this last on each attempt at a request to the API, which it may add a signature to.
    pub fn sign(
        mut self,
        sign: impl Fn(&mut http::Request<Vec<u8>>) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.credentials.signer = Some(Box::new(sign));
        self
    }
}

/// All of a login's body but what says who logs in, and how.
fn secrets_in(name: &str, body: &Json) -> Vec<String> {
    const PUBLIC: [&str; 9] = [
        "user", "name", "login", "email", "id", "type", "methods", "scope", "domain",
    ];
    match body {
        Json::String(text) if !PUBLIC.iter().any(|it| plain(name).ends_with(it)) => {
            vec![text.clone()]
        }
        Json::Object(entries) => entries
            .iter()
            .flat_map(|(name, it)| secrets_in(name, it))
            .collect(),
        Json::Array(items) => items.iter().flat_map(|it| secrets_in(name, it)).collect(),
        _ => Vec::new(),
    }
}

impl Credentials {
    pub(super) fn into_auth(mut self) -> Result<Auth> {
        match &mut self.login {
            Some(Login::OAuth(oauth)) => {
                (oauth.audience, oauth.refresh_token) = (self.audience, self.refresh_token.into())
            }
            _ if self.refresh_token.is_some() => {
                return Err("a `refresh_token` needs `oauth2` too".into());
            }
            _ => {}
        }
        let (name, prefix) = self
            .token_header
            .unwrap_or((AUTHORIZATION.to_string(), "Bearer ".into()));
        let secrets = Secrets::default();
        secrets.learn(self.secrets);
        Ok(Auth {
            headers: parse_headers(&self.headers)?,
            query: self.query,
            login: self.login,
            token_header: (name.parse()?, prefix),
            token: Default::default(),
            signer: self.signer,
            secrets,
        })
    }
}

fn parse_headers(given: &[(String, String)]) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in given {
        let mut value = HeaderValue::from_str(value)
            .summary(format!("The value of the `{name}` header is invalid"))?;
        value.set_sensitive(true);
        headers.insert(HeaderName::from_bytes(name.as_bytes())?, value);
    }
    Ok(headers)
}
