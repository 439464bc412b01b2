use super::retry::{self, Failure, Repetition};
use super::{Client, Reply, error};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Method, StatusCode, Url};
use serde::Serialize;
use serde_json::Value as Json;
use std::fmt::{self, Display};
use std::time::Instant;
use tfsdk::{Context, Error, Result};
use tokio::time::{MissedTickBehavior, interval};

const MOST_REDIRECTS: usize = 5;
const MAY_HAVE_HAPPENED: &str = "The API may have carried the request out all the same, so it was not repeated. \
                                 If the object exists now, import it.";

/// A request that is about to be sent. See [`Client::request`].
#[derive(Clone)]
#[must_use = "nothing is sent until `send` or `find` is called"]
pub struct Request {
    pub(super) client: Client,
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) body: Option<Json>,
    encoding: Encoding,
    headers: HeaderMap,
    repetition: Repetition,
}

#[derive(Clone, Copy)]
enum Encoding {
    Json,
    Form,
}

impl Request {
    pub(super) fn new(client: Client, method: Method, url: Url) -> Self {
        let repetition = if method.is_idempotent() {
            Repetition::Harmless
        } else {
            Repetition::Harmful
        };
        let headers = HeaderMap::new();
        Self {
            client,
            method,
            url,
            body: None,
            encoding: Encoding::Json,
            headers,
            repetition,
        }
    }

    pub(super) fn with_url(self, url: Url) -> Self {
        Self { url, ..self }
    }

    /// Sends this as the body.
    pub fn json(mut self, body: &impl Serialize) -> Result<Self> {
        self.body = Some(serde_json::to_value(body)?);
        self.encoding = Encoding::Json;
        Ok(self)
    }

    /// Sends an object as a URL-encoded form, with nested names like `rules[0][port]`.
    pub fn form(self, body: &impl Serialize) -> Result<Self> {
        Ok(Self {
            encoding: Encoding::Form,
            ..self.json(body)?
        })
    }

    /// Adds a parameter to the query.
    pub fn query(mut self, name: &str, value: impl Display) -> Self {
        self.url
            .query_pairs_mut()
            .append_pair(name, &value.to_string());
        self
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        self.headers.insert(
            HeaderName::from_bytes(name.as_bytes())?,
            HeaderValue::from_str(value)?,
        );
        Ok(self)
    }

    /// Says that this POST or PATCH does no harm if it is carried out twice, so that it is repeated
    /// after a passing failure, as other methods are.
    pub fn repeatable(mut self) -> Self {
        self.repetition = Repetition::Harmless;
        self
    }

    /// Sends it, backing off after a passing failure. Any status but success is an error, whose cause
    /// is an [`ApiError`](crate::ApiError).
    pub async fn send<P>(self, cx: &Context<P>) -> Result<Reply> {
        let reply = self.clone().exchange(cx).await?;
        self.successful(reply)
    }

    /// Like [`send`](Self::send), but `None` if the API itself says that the object does not exist.
    pub async fn find<P>(self, cx: &Context<P>) -> Result<Option<Reply>> {
        let reply = self.clone().exchange(cx).await?;
        if self.means_gone(&reply, cx).await? {
            return Ok(None);
        }
        self.successful(reply).map(Some)
    }

    fn successful(&self, reply: Reply) -> Result<Reply> {
        if reply.status().is_success() && !reply.is_web_page() {
            return Ok(reply);
        }
        let error = self.refusal(&reply);
        let is_repeatable = self.repetition == Repetition::Harmless || self.takes_key();
        if reply.status().is_server_error() && !is_repeatable {
            return Err(error.detail(MAY_HAVE_HAPPENED));
        }
        Err(error)
    }

    pub(super) fn refusal(&self, reply: &Reply) -> Error {
        error::refused(&self.method, reply, &self.client.0.auth)
    }

    fn takes_key(&self) -> bool {
        self.method == Method::POST && self.client.0.settings.idempotency_header.is_some()
    }

    /// The last reply, whatever its status.
    pub(super) async fn exchange<P>(mut self, cx: &Context<P>) -> Result<Reply> {
        if let Some(name) = self
            .client
            .0
            .settings
            .idempotency_header
            .clone()
            .filter(|_| self.takes_key())
        {
            self = self
                .header(&name, &uuid::Uuid::new_v4().to_string())?
                .repeatable();
        }
        let mut attempts = 0;
        cx.retry(async || {
            attempts += 1;
            match self.attempt(cx).await {
                Ok(reply) => match retry::wait_after(&reply, self.repetition, attempts) {
                    Some(wait) => Err(self.refusal(&reply).retry_after(wait)),
                    None => Ok(reply),
                },
                Err(failure) if failure.is_worth_repeating(self.repetition, attempts) => {
                    Err(failure.into_error().retryable())
                }
                Err(failure) => Err(self.explain(failure)),
            }
        })
        .await
    }

    fn explain(&self, failure: Failure) -> Error {
        let place = format!(
            "{} {}{}",
            self.method,
            self.url.origin().ascii_serialization(),
            self.url.path()
        );
        match failure {
            Failure::Final(error) => error,
            Failure::Unanswered(error) if self.repetition == Repetition::Harmful => error
                .summary(format!("No answer to {place}"))
                .detail(MAY_HAVE_HAPPENED),
            other => other.into_error().summary(format!("No answer to {place}")),
        }
    }

    /// Renews a token that the API has refused, once.
    async fn attempt<P>(&self, cx: &Context<P>) -> Result<Reply, Failure> {
        let credentials = cx.interruptible(self.client.credentials()).await??;
        let reply = self.follow_redirects(&credentials, cx).await?;
        if reply.status() != StatusCode::UNAUTHORIZED
            || !self.client.0.auth.reject(&credentials).await
        {
            return Ok(reply);
        }
        let renewed = cx.interruptible(self.client.credentials()).await??;
        self.follow_redirects(&renewed, cx).await
    }

    async fn follow_redirects<P>(
        &self,
        credentials: &HeaderMap,
        cx: &Context<P>,
    ) -> Result<Reply, Failure> {
        let mut hop = self.clone();
        for _ in 0..MOST_REDIRECTS {
            let reply = hop.transmit(credentials, cx).await?;
            let Some(location) = reply.header(LOCATION.as_str()) else {
                return Ok(reply);
            };
            match reply.status() {
                StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => {}
                // The request is done, and its result is elsewhere.
                StatusCode::SEE_OTHER => (hop.method, hop.body) = (Method::GET, None),
                // These do not say that a write may be sent again.
                StatusCode::MOVED_PERMANENTLY | StatusCode::FOUND if hop.method.is_safe() => {}
                _ => return Ok(reply),
            }
            hop.url = self.client.own_url(&hop.url, location)?;
        }
        Err(Error::new("The API redirects without end").into())
    }

    /// A write in flight is not dropped at an interrupt, so that its answer can still be stored.
    async fn transmit<P>(
        &self,
        credentials: &HeaderMap,
        cx: &Context<P>,
    ) -> Result<Reply, Failure> {
        cx.interruptible(self.client.wait_for_turn()).await?;
        let started = Instant::now();
        let sent = self.send_once(credentials);
        let outcome = if self.method.is_safe() {
            cx.interruptible(sent).await?
        } else {
            sent.await
        };
        tracing::debug!(
            method = self.method.as_str(),
            path = self.url.path(),
            status = outcome.as_ref().ok().map(|reply| reply.status().as_u16()),
            duration_ms = started.elapsed().as_secs_f64() * 1000.0,
            "HTTP request"
        );
        outcome
    }

    async fn send_once(&self, credentials: &HeaderMap) -> Result<Reply, Failure> {
        let shared = &self.client.0;
        let mut request = shared
            .http
            .request(self.method.clone(), self.url.clone())
            .header(ACCEPT, "application/json");
        if let Some(body) = &self.body {
            request = match self.encoding {
                Encoding::Json => request
                    .header(CONTENT_TYPE, "application/json")
                    .body(body.to_string()),
                Encoding::Form => request.form(&super::form::pairs(body)),
            };
        }
        let request = request
            .headers(credentials.clone())
            .headers(self.headers.clone())
            .build()?;
        #[cfg(feature = "record")]
        let request = crate::record::divert(request, &shared.auth.secrets())?;
        let response = match &shared.settings.transport {
            None => shared.http.execute(request).await?,
            Some(transport) => {
                let body = request.body().and_then(|it| it.as_bytes());
                let body = body.unwrap_or_default().to_vec();
                let sent = transport.send(http::Request::try_from(request)?.map(|_| body));
                let response = sent.await.map_err(|failure| match failure {
                    super::NoReply::Unsent(error) => Failure::Unsent(error),
                    super::NoReply::Unanswered(error) => Failure::Unanswered(error),
                });
                response?.into()
            }
        };
        Reply::receive(response, self.url.clone(), shared.settings.reply_limit).await
    }
}

impl Client {
    async fn wait_for_turn(&self) {
        let period = self.0.settings.between_requests;
        if period.is_zero() {
            return;
        }
        let mut pace = self.0.pace.lock().await;
        let ticks = pace.get_or_insert_with(|| interval(period));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        ticks.tick().await;
    }
}

/// Leaves out the query, headers and body, which may be secret.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Request({} {})", self.method, self.url.path())
    }
}
