//! Whether a 404 is the API's own. A wrong address, or a proxy in front of the API, answers 404 for
//! every object, and believing that would empty the state.

use super::error::Complaint;
use super::{Reply, Request};
use reqwest::{Method, StatusCode, Url};
use std::sync::atomic::Ordering;
use tfsdk::{Context, Result};

const NO_SUCH_PATH: &str = "/tfsdk-no-such-path";
const NOT_THE_APIS: &str = "This answer may not be the API's own, so the object is not taken to be gone. Check the \
    provider's address for the API. If that is right, the provider needs a `health_path` or `gone_if`.";

impl Request {
    /// It is an error if the reply says "not found", but cannot be believed.
    pub(super) async fn means_gone<P>(&self, reply: &Reply, cx: &Context<P>) -> Result<bool> {
        if let Some(is_gone) = self.client.0.settings.is_gone {
            return Ok(!reply.status().is_success() && is_gone(reply));
        }
        if !matches!(reply.status(), StatusCode::NOT_FOUND | StatusCode::GONE) {
            return Ok(false);
        }
        let looks_right = reply.parsed().is_some() || reply.bytes().trim_ascii().is_empty();
        if looks_right && self.is_confirmed(reply, cx).await? {
            return Ok(true);
        }
        Err(self.refusal(reply).detail(NOT_THE_APIS))
    }

    async fn is_confirmed<P>(&self, reply: &Reply, cx: &Context<P>) -> Result<bool> {
        let shared = &self.client.0;
        let is_confirmed = match &shared.settings.health_path {
            _ if shared.is_confirmed.load(Ordering::Relaxed) => true,
            Some(path) => is_json_success(&self.probe(self.client.url(path)?, cx).await?),
            None => {
                self.differs_from_wrong_path(reply, cx).await?
                    || self.has_living_ancestor(cx).await?
            }
        };
        shared
            .is_confirmed
            .fetch_or(is_confirmed, Ordering::Relaxed);
        Ok(is_confirmed)
    }

    /// Whatever knows nothing of the API says the same of every path.
    async fn differs_from_wrong_path<P>(&self, reply: &Reply, cx: &Context<P>) -> Result<bool> {
        let wrong = self.probe(self.client.url(NO_SUCH_PATH)?, cx).await?;
        let is_comparable = reply.parsed().is_some() && !wrong.status().is_server_error();
        Ok(is_comparable && wording(reply) != wording(&wrong))
    }

    /// For an API that itself says the same of every path: its collection, or something above, exists.
    async fn has_living_ancestor<P>(&self, cx: &Context<P>) -> Result<bool> {
        let base = self.client.0.base.path().trim_end_matches('/');
        let mut path = self.url.path().trim_end_matches('/');
        while let Some((parent, _)) = path
            .rsplit_once('/')
            .filter(|(parent, _)| parent.len() > base.len())
        {
            let reply = self
                .probe(self.client.own_url(&self.url, parent)?, cx)
                .await?;
            if is_json_success(&reply) || reply.status() == StatusCode::METHOD_NOT_ALLOWED {
                return Ok(true);
            }
            path = parent;
        }
        Ok(false)
    }

    async fn probe<P>(&self, url: Url, cx: &Context<P>) -> Result<Reply> {
        Self::new(self.client.clone(), Method::GET, url)
            .exchange(cx)
            .await
    }
}

fn is_json_success(reply: &Reply) -> bool {
    reply.status().is_success()
        && reply
            .json::<serde_json::Value>()
            .is_ok_and(|it| !it.is_null())
}

/// What a reply says, less the words that tell one request from another: paths, IDs and the method.
fn wording(reply: &Reply) -> Vec<String> {
    let is_fixed = |word: &&str| {
        !word.contains(|it: char| it == '/' || it.is_ascii_digit())
            && !word.contains("GET")
            && !word.contains("DELETE")
    };
    let lines = Complaint::of(reply).lines;
    lines
        .iter()
        .flat_map(|line| line.split_whitespace())
        .filter(is_fixed)
        .map(str::to_owned)
        .collect()
}
