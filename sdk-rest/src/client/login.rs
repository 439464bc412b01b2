//! Getting a token: by OAuth 2.0, or by a call of the API's own.

use super::{Client, Reply, Request, lock};
use crate::document::Document;
use crate::place;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::header::AUTHORIZATION;
use reqwest::{Method, StatusCode};
use serde_json::json;
use std::sync::Mutex;
use tfsdk::{Context, Error, Result, ResultExt};

pub(super) enum Login {
    OAuth(OAuth),
    Call {
        path: String,
        body: Document,
        /// A place in the reply, or the name of its header.
        token_at: String,
    },
}

pub(super) struct OAuth {
    pub(super) token_url: String,
    pub(super) client_id: String,
    pub(super) client_secret: String,
    pub(super) scope: String,
    pub(super) audience: String,
    /// With none, the client's own credentials get the token. A server may hand out another with each use.
    pub(super) refresh_token: Mutex<Option<String>>,
}

pub(super) struct Granted {
    pub(super) token: String,
    /// In seconds.
    pub(super) life: Option<f64>,
}

/// Where a token request has the client's credentials. Servers take one or the other.
#[derive(Clone, Copy)]
enum Placement {
    Header,
    Body,
}

impl Client {
    pub(super) async fn log_in<P>(&self, login: &Login, cx: &Context<P>) -> Result<Granted> {
        match login {
            Login::OAuth(oauth) => self
                .by_oauth(oauth, cx)
                .await
                .summary("Cannot get an OAuth 2.0 token"),
            Login::Call {
                path,
                body,
                token_at,
            } => self
                .by_call(path, body, token_at, cx)
                .await
                .summary("Cannot log in"),
        }
    }

    async fn by_call<P>(
        &self,
        path: &str,
        body: &Document,
        token_at: &str,
        cx: &Context<P>,
    ) -> Result<Granted> {
        let request = Request::new(self.clone(), Method::POST, self.url(path)?);
        let reply = request
            .logging_in()
            .json_document(body.clone())
            .exchange(cx)
            .await;
        granted(&reply.map_err(|it| it.error)?, token_at)
    }

    async fn by_oauth<P>(&self, oauth: &OAuth, cx: &Context<P>) -> Result<Granted> {
        let first = if oauth.client_secret.is_empty() {
            Placement::Body
        } else {
            Placement::Header
        };
        let mut reply = self.ask_for_token(oauth, first, cx).await?;
        if matches!(first, Placement::Header)
            && matches!(
                reply.status(),
                StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED
            )
        {
            reply = self.ask_for_token(oauth, Placement::Body, cx).await?;
        }
        if let Some(next) = place::text(&reply.document().unwrap_or_default(), "refresh_token") {
            self.0.auth.secrets.learn([&next]);
            lock(&oauth.refresh_token)
                .iter_mut()
                .for_each(|it| it.clone_from(&next));
        }
        granted(&reply, "access_token")
    }

    async fn ask_for_token<P>(
        &self,
        oauth: &OAuth,
        placement: Placement,
        cx: &Context<P>,
    ) -> Result<Reply> {
        let mut form = match &*lock(&oauth.refresh_token) {
            Some(token) => json!({"grant_type": "refresh_token", "refresh_token": token}),
            None => json!({"grant_type": "client_credentials"}),
        };
        let mut given = vec![("scope", &oauth.scope), ("audience", &oauth.audience)];
        let url = self.0.base.join(&oauth.token_url)?;
        let mut request = Request::new(self.clone(), Method::POST, url).logging_in();
        match placement {
            Placement::Header => {
                request = request.header(AUTHORIZATION.as_str(), &oauth.as_basic())?
            }
            Placement::Body => given.extend([
                ("client_id", &oauth.client_id),
                ("client_secret", &oauth.client_secret),
            ]),
        }
        for (name, value) in given.into_iter().filter(|(_, it)| !it.is_empty()) {
            form[name] = value.clone().into();
        }
        request
            .form(&form)?
            .exchange(cx)
            .await
            .map_err(|it| it.error)
    }
}

fn granted(reply: &Reply, token_at: &str) -> Result<Granted> {
    let body = reply.document().unwrap_or_default();
    let token = place::text(&body, token_at).or_else(|| reply.header(token_at).map(str::to_owned));
    match token.filter(|_| reply.status().is_success()) {
        Some(token) => Ok(Granted {
            token,
            life: place::text(&body, "expires_in").and_then(|it| it.trim().parse().ok()),
        }),
        None => Err(without_token(reply, token_at)),
    }
}

/// A reply that succeeds may hold a token under another name, so it is not shown.
fn without_token(reply: &Reply, token_at: &str) -> Error {
    let has_complaint = !reply.document().unwrap_or_default().get("error").is_null();
    if reply.status().is_success() && !has_complaint {
        return format!("The reply has no `{token_at}`.").into();
    }
    reply.refusal()
}

impl OAuth {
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
