//! Credentials: adding them to requests, and keeping them out of text.

use super::Client;
use super::login::{Granted, Login};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use std::time::Duration;
use tfsdk::{Context, Result, Secrets};
use tokio::sync::Mutex;
use tokio::time::Instant;

/// The part of a token's life after which it is renewed.
const RENEW_AFTER: f64 = 0.9;

pub(super) type Signer = Box<dyn Fn(&mut http::Request<Vec<u8>>) -> Result<()> + Send + Sync>;

pub(super) struct Auth {
    pub(super) headers: HeaderMap,
    pub(super) query: Vec<(String, String)>,
    pub(super) login: Option<Login>,
    /// The header for the token that a login gives, and what goes before that.
    pub(super) token_header: (HeaderName, String),
    pub(super) token: Mutex<Option<Token>>,
    pub(super) signer: Option<Signer>,
    pub(super) secrets: Secrets,
}

pub(super) struct Token {
    header: HeaderValue,
    renew_at: Option<Instant>,
}

impl Auth {
    /// Drops the token, unless another call has renewed it since `sent`. Returns whether there is one
    /// to renew.
    pub(super) async fn reject(&self, sent: &HeaderMap) -> bool {
        let was_sent = |token: &mut Token| Some(&token.header) == sent.get(&self.token_header.0);
        self.token.lock().await.take_if(was_sent);
        self.login.is_some()
    }

    fn token_of(&self, Granted { token, life }: Granted) -> Result<Token> {
        self.secrets.learn([&token]);
        let mut header = HeaderValue::from_str(&format!("{}{token}", self.token_header.1))?;
        header.set_sensitive(true);
        let life = life.and_then(|it| Duration::try_from_secs_f64(it * RENEW_AFTER).ok());
        Ok(Token {
            header,
            renew_at: life.and_then(|life| Instant::now().checked_add(life)),
        })
    }
}

impl Client {
    /// Logs in, if this is the first request to need a token.
    pub(super) async fn credentials<P>(&self, cx: &Context<P>) -> Result<HeaderMap> {
        let auth = &self.0.auth;
        let mut headers = auth.headers.clone();
        #[cfg(feature = "record")]
        if crate::record::is_replaying() {
            return Ok(headers);
        }
        if let Some(login) = &auth.login {
            let mut held = auth.token.lock().await;
            let is_fresh = |token: &Token| token.renew_at.is_none_or(|at| Instant::now() < at);
            let token = match held.take().filter(is_fresh) {
                Some(token) => token,
                None => auth.token_of(Box::pin(self.log_in(login, cx)).await?)?,
            };
            headers.insert(&auth.token_header.0, held.insert(token).header.clone());
        }
        Ok(headers)
    }
}
