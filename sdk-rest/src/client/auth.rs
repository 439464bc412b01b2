//! Credentials: adding them to requests, and keeping them out of text.

use super::reply::Reply;
use super::{Client, error};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use tfsdk::{Error, Result};

/// Redacting shorter text would garble messages.
const SHORTEST_SECRET: usize = 4;
/// The part of a token's life after which it is renewed.
const RENEW_AFTER: f64 = 0.9;

pub(super) struct ClientCredentials {
    pub(super) token_url: String,
    pub(super) client_id: String,
    pub(super) client_secret: String,
    pub(super) scope: String,
}

pub(super) struct Auth {
    headers: HeaderMap,
    oauth2: Option<ClientCredentials>,
    token: tokio::sync::Mutex<Option<Token>>,
    secrets: Mutex<Vec<String>>,
}

struct Token {
    header: HeaderValue,
    renew_at: Option<Instant>,
}

/// Where a token request has the client's credentials. Servers take one or the other.
#[derive(Clone, Copy)]
enum Placement {
    Header,
    Body,
}

impl Auth {
    pub(super) fn new(
        headers: HeaderMap,
        oauth2: Option<ClientCredentials>,
        secrets: Vec<String>,
    ) -> Self {
        Self {
            headers,
            oauth2,
            token: Default::default(),
            secrets: Mutex::new(secrets),
        }
    }

    pub(super) fn secrets(&self) -> Vec<String> {
        let mut secrets = self
            .secrets
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        secrets.retain(|it| it.len() >= SHORTEST_SECRET);
        secrets
    }

    pub(super) fn redact(&self, text: &str) -> String {
        let secrets = self.secrets().into_iter();
        secrets.fold(text.to_owned(), |text, secret| {
            text.replace(&secret, "(sensitive)")
        })
    }

    /// Drops the token, unless another call has renewed it since `sent`. Returns whether there is one
    /// to renew.
    pub(super) async fn reject(&self, sent: &HeaderMap) -> bool {
        self.token
            .lock()
            .await
            .take_if(|token| Some(&token.header) == sent.get(AUTHORIZATION));
        self.oauth2.is_some()
    }
}

impl Client {
    pub(super) async fn credentials(&self) -> Result<HeaderMap> {
        let auth = &self.0.auth;
        let mut headers = auth.headers.clone();
        #[cfg(feature = "record")]
        if crate::record::is_replaying() {
            return Ok(headers);
        }
        if let Some(oauth2) = &auth.oauth2 {
            let mut held = auth.token.lock().await;
            let is_fresh = |token: &Token| token.renew_at.is_none_or(|at| Instant::now() < at);
            let token = match held.take().filter(is_fresh) {
                Some(token) => token,
                None => self.new_token(oauth2).await?,
            };
            headers.insert(AUTHORIZATION, held.insert(token).header.clone());
        }
        Ok(headers)
    }

    async fn new_token(&self, oauth2: &ClientCredentials) -> Result<Token> {
        let failed = |error: Error| error.summary("Cannot get an OAuth 2.0 token");
        let mut reply = self
            .ask_for_token(oauth2, Placement::Header)
            .await
            .map_err(failed)?;
        if matches!(
            reply.status(),
            StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED
        ) {
            reply = self
                .ask_for_token(oauth2, Placement::Body)
                .await
                .map_err(failed)?;
        }
        let granted = reply.parsed().unwrap_or_default();
        let Some(token) = granted["access_token"]
            .as_str()
            .filter(|_| reply.status().is_success())
        else {
            return Err(failed(error::refused(&Method::POST, &reply, &self.0.auth)));
        };
        self.0
            .auth
            .secrets
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(token.to_owned());
        let mut header = HeaderValue::from_str(&format!("Bearer {token}"))?;
        header.set_sensitive(true);
        let life = granted["expires_in"]
            .as_f64()
            .and_then(|it| Duration::try_from_secs_f64(it * RENEW_AFTER).ok());
        Ok(Token {
            header,
            renew_at: life.and_then(|life| Instant::now().checked_add(life)),
        })
    }

    async fn ask_for_token(
        &self,
        oauth2: &ClientCredentials,
        placement: Placement,
    ) -> Result<Reply> {
        let ClientCredentials {
            token_url,
            client_id,
            client_secret,
            scope,
        } = oauth2;
        let mut form = vec![("grant_type", "client_credentials")];
        form.extend((!scope.is_empty()).then_some(("scope", &**scope)));
        let mut request = self.0.http.post(token_url);
        match placement {
            Placement::Header => request = request.basic_auth(client_id, Some(client_secret)),
            Placement::Body => form.extend([
                ("client_id", &**client_id),
                ("client_secret", &**client_secret),
            ]),
        }
        let response = request
            .form(&form)
            .send()
            .await
            .map_err(reqwest::Error::without_url)?;
        let url = response.url().clone();
        Reply::receive(response, url, self.0.settings.reply_limit)
            .await
            .map_err(|failure| failure.into_error())
    }
}
