//! Credentials: adding them to requests, and keeping them out of text.

use super::{Client, Reply, Request};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode};
use serde_json::json;
use std::time::Duration;
use tfsdk::{Context, Error, Result, Secrets};
use tokio::sync::Mutex;
use tokio::time::Instant;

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
    token: Mutex<Option<Token>>,
    pub(super) secrets: Secrets,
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
        given: Vec<String>,
    ) -> Self {
        let secrets = Secrets::default();
        secrets.learn(given);
        Self {
            headers,
            oauth2,
            token: Mutex::default(),
            secrets,
        }
    }

    /// Drops the token, unless another call has renewed it since `sent`. Returns whether there is one
    /// to renew.
    pub(super) async fn reject(&self, sent: &HeaderMap) -> bool {
        let was_sent = |token: &mut Token| Some(&token.header) == sent.get(AUTHORIZATION);
        self.token.lock().await.take_if(was_sent);
        self.oauth2.is_some()
    }
}

impl Client {
    pub(super) async fn credentials<P>(&self, cx: &Context<P>) -> Result<HeaderMap> {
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
                None => {
                    let token = Box::pin(self.new_token(oauth2, cx)).await;
                    token.map_err(|error| error.summary("Cannot get an OAuth 2.0 token"))?
                }
            };
            headers.insert(AUTHORIZATION, held.insert(token).header.clone());
        }
        Ok(headers)
    }

    async fn new_token<P>(&self, oauth2: &ClientCredentials, cx: &Context<P>) -> Result<Token> {
        let mut reply = self.ask_for_token(oauth2, Placement::Header, cx).await?;
        if matches!(
            reply.status(),
            StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED
        ) {
            reply = self.ask_for_token(oauth2, Placement::Body, cx).await?;
        }
        let granted = reply.document().unwrap_or_default();
        let token = granted.get("access_token").as_str();
        let Some(token) = token.filter(|_| reply.status().is_success()) else {
            return Err(without_token(&reply));
        };
        self.0.auth.secrets.learn([token]);
        let mut header = HeaderValue::from_str(&format!("Bearer {token}"))?;
        header.set_sensitive(true);
        let seconds = granted
            .get("expires_in")
            .text()
            .and_then(|it| it.trim().parse::<f64>().ok());
        let life = seconds.and_then(|it| Duration::try_from_secs_f64(it * RENEW_AFTER).ok());
        Ok(Token {
            header,
            renew_at: life.and_then(|life| Instant::now().checked_add(life)),
        })
    }

    async fn ask_for_token<P>(
        &self,
        oauth2: &ClientCredentials,
        placement: Placement,
        cx: &Context<P>,
    ) -> Result<Reply> {
        let mut form = json!({"grant_type": "client_credentials"});
        if !oauth2.scope.is_empty() {
            form["scope"] = oauth2.scope.clone().into();
        }
        let url = self.0.base.join(&oauth2.token_url)?;
        let mut request = Request::new(self.clone(), Method::POST, url).logging_in();
        match placement {
            Placement::Header => {
                request = request.header(AUTHORIZATION.as_str(), &oauth2.as_basic())?
            }
            Placement::Body => {
                form["client_id"] = oauth2.client_id.clone().into();
                form["client_secret"] = oauth2.client_secret.clone().into();
            }
        }
        request
            .form(&form)?
            .exchange(cx)
            .await
            .map_err(|it| it.error)
    }
}

/// A reply that succeeds may hold a token under another name, so it is not shown.
fn without_token(reply: &Reply) -> Error {
    let has_complaint = !reply.document().unwrap_or_default().get("error").is_null();
    if reply.status().is_success() && !has_complaint {
        return "The reply has no `access_token`.".into();
    }
    reply.refusal()
}

impl ClientCredentials {
    /// RFC 6749, 2.3.1.
    fn as_basic(&self) -> String {
        let encoded =
            |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
        let pair = format!(
            "{}:{}",
            encoded(&self.client_id),
            encoded(&self.client_secret)
        );
        format!("Basic {}", BASE64_STANDARD.encode(pair))
    }
}
