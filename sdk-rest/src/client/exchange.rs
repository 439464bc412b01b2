//! From a request to its last reply: attempts, tokens and redirects, and what a failure may have done.

use super::request::Purpose;
use super::retry::Repetition;
use super::{Client, NoReply, Reply, Request, template};
use reqwest::header::HeaderMap;
use reqwest::{Method, StatusCode, Url};
use tfsdk::{Context, Error, Result};
use tokio::time::{Instant, MissedTickBehavior, interval};

const MOST_REDIRECTS: usize = 5;
const MAY_HAVE_HAPPENED: &str = "The API may have carried the request out all the same, so it was not repeated. \
                                 The object may exist. If so, import it.";

/// What a request that has failed did to the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    None,
    Possible,
}

pub(crate) struct Failed {
    pub(crate) error: Error,
    pub(crate) effect: Effect,
    /// The API's refusal, if that is how it ended.
    pub(crate) reply: Option<Box<Reply>>,
}

/// For what goes wrong before anything is sent.
impl From<Error> for Failed {
    fn from(error: Error) -> Self {
        Self {
            error,
            effect: Effect::None,
            reply: None,
        }
    }
}

impl Failed {
    pub(crate) fn status(&self) -> Option<StatusCode> {
        self.reply.as_ref().map(|it| it.status())
    }

    pub(super) fn explained(self, request: &Request) -> Error {
        if self.effect == Effect::Possible && !request.is_repeatable() {
            return self.error.detail(MAY_HAVE_HAPPENED);
        }
        self.error
    }
}

impl Reply {
    /// A refusal says that the API did nothing. Any other reply leaves that open.
    fn effect(&self) -> Effect {
        match self.status().as_u16() {
            _ if self.verdict.is_some() => Effect::None,
            408 => Effect::Possible,
            307 | 308 | 400..=499 | 501 => Effect::None,
            _ => Effect::Possible,
        }
    }
}

/// The attempts at one request so far.
struct Attempts {
    count: u32,
    effect: Effect,
}

impl Attempts {
    fn failed(&self, error: Error) -> Failed {
        Failed {
            error,
            effect: self.effect,
            reply: None,
        }
    }
}

impl Request {
    /// The last reply, whatever its status.
    pub(super) async fn exchange<P>(&self, cx: &Context<P>) -> Result<Reply, Failed> {
        Ok(self.exchange_with_effect(cx).await?.0)
    }

    /// Succeeds also if the API answers by pointing to the result, or with more than can be read.
    pub(crate) async fn write<P>(&self, cx: &Context<P>) -> Result<Reply, Failed> {
        let _in_flight = self.client.writes().start().await;
        let (reply, effect) = self.exchange_with_effect(cx).await?;
        if reply.is_success() || reply.status() == StatusCode::SEE_OTHER {
            return Ok(reply);
        }
        Err(Failed {
            error: reply.refusal(),
            effect,
            reply: Some(reply.into()),
        })
    }

    pub(super) fn accepted(&self, reply: Reply) -> Result<Reply> {
        let effect = reply.effect();
        reply.into_success().map_err(|error| {
            Failed {
                error,
                effect,
                reply: None,
            }
            .explained(self)
        })
    }

    pub(super) fn is_repeatable(&self) -> bool {
        self.repetition == Repetition::Harmless || self.idempotency_header().is_some()
    }

    fn idempotency_header(&self) -> Option<&str> {
        let name = self.client.0.settings.idempotency_header.as_deref();
        name.filter(|_| self.method == Method::POST && self.purpose == Purpose::Api)
    }

    async fn exchange_with_effect<P>(&self, cx: &Context<P>) -> Result<(Reply, Effect), Failed> {
        let mut attempts = Attempts {
            count: 0,
            effect: Effect::None,
        };
        // Boxed, so that its depth does not count toward the compiler's limit for an author's handler.
        match Box::pin(self.follow_redirects(&mut attempts, cx)).await {
            Ok(reply) => Ok((reply, attempts.effect)),
            Err(error) => Err(attempts.failed(error)),
        }
    }

    async fn follow_redirects<P>(&self, attempts: &mut Attempts, cx: &Context<P>) -> Result<Reply> {
        let mut hop = self.clone();
        if let Some(name) = self.idempotency_header() {
            hop = hop
                .header(name, &uuid::Uuid::new_v4().to_string())?
                .repeatable();
        }
        for redirects in 0..=MOST_REDIRECTS {
            let mut reply = cx.retry(async || hop.attempt(attempts, cx).await).await?;
            reply.was_redirected = redirects > 0;
            match hop.redirected_to(&reply)? {
                Some(url) => hop.url = url,
                None => return Ok(reply),
            }
        }
        Err(Error::new("The API redirects without end"))
    }

    fn redirected_to(&self, reply: &Reply) -> Result<Option<Url>> {
        let is_followed = match reply.status().as_u16() {
            307 | 308 => true,
            // These do not say that a write may be sent again.
            301..=303 => self.method.is_safe(),
            _ => false,
        };
        let Some(location) = reply
            .location()
            .filter(|_| is_followed && self.purpose == Purpose::Api)
        else {
            return Ok(None);
        };
        let url = self.client.own_url(&self.url, location)?;
        if !self.method.is_safe() && !self.is_same_object(&url) {
            return Err(
                Error::new("The API points to another object").detail(format!(
                    "It redirects {self:?} to {}, so nothing was written there.",
                    url.path()
                )),
            );
        }
        Ok(Some(url))
    }

    /// Another version of the API, or a slash at the end, does not make it another.
    fn is_same_object(&self, url: &Url) -> bool {
        let named = |url: &Url| {
            let mut segments = Vec::from_iter(url.path().split('/').map(template::decode));
            segments.extend(url.query_pairs().map(|(_, value)| value.into()));
            let is_name = |segment: &String| {
                self.names
                    .iter()
                    .any(|it| it == segment || it.split('/').any(|part| part == segment))
            };
            segments.retain(is_name);
            segments
        };
        let is_whole_segments = named(&self.url).len() >= self.names.len();
        match is_whole_segments {
            true => named(url) == named(&self.url),
            false => url.path().trim_end_matches('/') == self.url.path().trim_end_matches('/'),
        }
    }

    /// Fails with a retryable error if there is to be another.
    async fn attempt<P>(&self, attempts: &mut Attempts, cx: &Context<P>) -> Result<Reply> {
        attempts.count += 1;
        let outcome = self.with_credentials(cx).await?;
        let effect = match &outcome {
            Ok(reply) => reply.effect(),
            Err(NoReply::Unsent(_)) => Effect::None,
            Err(NoReply::Unanswered(_)) => Effect::Possible,
        };
        if effect == Effect::Possible {
            attempts.effect = effect;
        }
        match outcome {
            Ok(reply) => match reply.wait_to_repeat(self.repetition, attempts.count) {
                Some(wait) => Err(reply.refusal().retry_after(wait)),
                None => Ok(reply),
            },
            Err(failure) if failure.is_worth_repeating(self.repetition, attempts.count) => {
                Err(self.no_answer(failure).retryable())
            }
            Err(failure) => Err(self.no_answer(failure)),
        }
    }

    fn no_answer(&self, failure: NoReply) -> Error {
        let (NoReply::Unsent(error) | NoReply::Unanswered(error)) = failure;
        let origin = self.url.origin().ascii_serialization();
        error.summary(format!(
            "No answer to {} {origin}{}",
            self.method,
            self.url.path()
        ))
    }

    /// Renews a token that the API has refused, once.
    async fn with_credentials<P>(&self, cx: &Context<P>) -> Result<Result<Reply, NoReply>> {
        if self.purpose == Purpose::Login {
            return self.transmit(&HeaderMap::new(), cx).await;
        }
        let credentials = cx.interruptible(self.client.credentials(cx)).await??;
        let outcome = self.transmit(&credentials, cx).await?;
        let is_refused =
            matches!(&outcome, Ok(reply) if reply.status() == StatusCode::UNAUTHORIZED);
        if !is_refused || !self.client.0.auth.reject(&credentials).await {
            return Ok(outcome);
        }
        let renewed = cx.interruptible(self.client.credentials(cx)).await??;
        self.transmit(&renewed, cx).await
    }

    /// A write in flight is not dropped at an interrupt, so that its answer can still be stored.
    async fn transmit<P>(
        &self,
        credentials: &HeaderMap,
        cx: &Context<P>,
    ) -> Result<Result<Reply, NoReply>> {
        let shared = &self.client.0;
        cx.interruptible(self.client.wait_for_turn()).await?;
        // After the wait, since a signature may expire.
        let request = self.to_http(credentials)?;
        let started = Instant::now();
        let sent = async {
            #[cfg(feature = "record")]
            if matches!(self.purpose, Purpose::Api) {
                let (transport, credentials) = (&*shared.transport, &shared.auth.secrets);
                return crate::record::tapped(transport, request, credentials, cx.secrets()).await;
            }
            Result::<_>::Ok(shared.transport.send(request).await)
        };
        let outcome = if self.method.is_safe() {
            cx.interruptible(sent).await??
        } else {
            sent.await?
        };
        tracing::debug!(
            method = self.method.as_str(),
            path = self.url.path(),
            status = outcome.as_ref().ok().map(|it| it.status().as_u16()),
            duration_ms = started.elapsed().as_secs_f64() * 1000.0,
            "HTTP request"
        );
        let (method, url) = (self.method.clone(), self.url.clone());
        Ok(outcome.map(|response| {
            let mut reply = Reply::new(method, url, response, shared.settings.reply_limit);
            reply.verdict = self.signs.verdict(&reply);
            reply
        }))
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
