//! The arguments that each way to log in needs.

use super::Provider;
use crate::openapi::servers::{is_real_url, path_of};
use tfsdk_model::rest::Login;

pub(super) enum Scheme<'a> {
    Bearer,
    Basic,
    Header { name: &'a str, prefix: String },
    Query { name: &'a str },
    OAuth(OAuth<'a>),
}

pub(super) struct OAuth<'a> {
    pub(super) token_url: String,
    /// The default of that argument.
    pub(super) audience: Option<&'a str>,
    pub(super) takes_refresh_token: bool,
}

impl OAuth<'_> {
    /// At a description's URL, whose host may be a placeholder.
    pub(super) fn at(url: &str) -> Self {
        Self {
            token_url: if is_real_url(url) {
                url.to_owned()
            } else {
                path_of(url)
            },
            audience: None,
            takes_refresh_token: false,
        }
    }
}

/// Whether a header can have this name.
pub(super) fn is_token(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
}

impl Provider {
    /// `key_name` is for the argument of a scheme that has only a key.
    pub(super) fn add_scheme(&mut self, scheme: Scheme<'_>, key_name: &str) {
        const BASIC: &str = "For basic authentication.";
        let has_bearer = self
            .model
            .logins
            .iter()
            .any(|it| matches!(it, Login::Bearer { .. }));
        let login = match scheme {
            Scheme::Bearer if has_bearer => return,
            Scheme::Bearer => Login::Bearer {
                token: self.add_secret("token", "A bearer token."),
            },
            Scheme::Header { name, prefix } => Login::Header {
                key: self.add_secret(
                    if prefix.contains(' ') {
                        "token"
                    } else {
                        key_name
                    },
                    &format!("Sent in the `{name}` header."),
                ),
                name: name.to_owned(),
                prefix,
            },
            Scheme::Query { name } => Login::Query {
                key: self.add_secret(key_name, "Sent in the query of each request."),
                name: name.to_owned(),
            },
            Scheme::Basic => Login::Basic {
                username: self.add_text("username", BASIC),
                password: self.add_secret("password", BASIC),
            },
            Scheme::OAuth(oauth) => self.oauth(oauth),
        };
        self.model.logins.push(login);
    }

    fn oauth(&mut self, oauth: OAuth<'_>) -> Login {
        const CLIENT: &str = "For OAuth 2.0's client credentials.";
        const REFRESH: &str =
            "An OAuth 2.0 refresh token, to log in with in place of the client's own credentials.";
        Login::Oauth2 {
            client_id: self.add_text("client_id", CLIENT),
            client_secret: self.add_secret("client_secret", CLIENT),
            scope: self.add_text("scope", "The scopes to ask for, with spaces between them."),
            token_url: self.add_text(
                "token_url",
                "Where tokens come from, if not from the API's usual place.",
            ),
            usual_url: oauth.token_url,
            audience: oauth
                .audience
                .map(|it| self.add_with_default("audience", "The API that tokens are for.", it)),
            refresh_token: oauth
                .takes_refresh_token
                .then(|| self.add_secret("refresh_token", REFRESH)),
        }
    }
}
