//! Whether a 404 is the API's own. A wrong address, or a proxy in front of the API, answers 404 for
//! every object, and believing that would empty the state.

use super::signs::Verdict;
use super::{Client, Complaint, Reply, Request, lock, template};
use crate::document::Document;
use reqwest::{Method, StatusCode, Url};
use std::collections::BTreeSet;
use std::sync::Mutex;
use tfsdk::{Context, Result};

const NOT_THE_APIS: &str = "This answer may not be the API's own, so the object is not taken to be gone. Check the \
    provider's address for the API. If that is right, the provider needs a `health_path` or `gone_if`.";

/// How readily to believe that there is no such object.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Absence {
    /// Terraform would forget it.
    NeedsProof,
    /// It is about to be created, or has been deleted. The API must say so twice.
    Likely,
    /// The caller will ask again.
    Passing,
}

/// The words of a reply that do not vary with the request.
type Wording = Vec<String>;

/// How the API has twice over said that there is no such object.
#[derive(Default)]
pub(super) struct Wordings(Mutex<BTreeSet<Wording>>);

impl Client {
    pub(crate) fn says_gone(&self, reply: &Reply) -> bool {
        match self.0.settings.is_gone {
            _ if matches!(reply.verdict, Some(Verdict::SeemsGone | Verdict::SaysGone)) => true,
            Some(is_gone) => !reply.status().is_success() && is_gone(reply),
            None => matches!(reply.status(), StatusCode::NOT_FOUND | StatusCode::GONE),
        }
    }
}

impl Request {
    pub(crate) async fn look<P>(&self, absence: Absence, cx: &Context<P>) -> Result<Option<Reply>> {
        let first = self.ask(cx).await?;
        if !self.shows_none(&first, absence) {
            return self.result_of(first, cx).await.map(Some);
        }
        let wording = wording_of(&first, &[&first.url]);
        let is_believed = match absence {
            _ if self.client.0.settings.is_gone.is_some() => true,
            Absence::Passing => true,
            Absence::Likely => lock(&self.client.0.wordings.0).contains(&wording),
            Absence::NeedsProof => false,
        };
        if is_believed {
            return Ok(None);
        }
        let needs_proof =
            absence == Absence::NeedsProof && first.verdict != Some(Verdict::SaysGone);
        if needs_proof && !self.is_from_api(&first, cx).await? {
            return Err(first.refusal().detail(NOT_THE_APIS));
        }
        if !self.is_repeatable() {
            return Ok(None);
        }
        // The first answer may have come from a gateway that has since found the API again.
        let second = self.ask(cx).await?;
        if !self.shows_none(&second, absence) {
            return self.result_of(second, cx).await.map(Some);
        }
        if !wording.is_empty() && wording == wording_of(&second, &[&second.url]) {
            lock(&self.client.0.wordings.0).insert(wording);
        }
        Ok(None)
    }

    async fn ask<P>(&self, cx: &Context<P>) -> Result<Reply> {
        self.exchange(cx)
            .await
            .map_err(|failed| failed.explained(self))
    }

    /// Some APIs will not say whether an object exists, unless it does and is the caller's.
    fn shows_none(&self, reply: &Reply, absence: Absence) -> bool {
        let will_not_say = matches!(reply.status().as_u16(), 403 | 405 | 501);
        self.client.says_gone(reply) || (will_not_say && absence == Absence::Likely)
    }

    async fn is_from_api<P>(&self, reply: &Reply, cx: &Context<P>) -> Result<bool> {
        let is_json_or_blank = matches!(
            reply.document(),
            Ok(Document::Null | Document::Object(_) | Document::Array(_))
        );
        match &self.client.0.settings.health_path {
            _ if !is_json_or_blank => Ok(false),
            // A revoked token gets a 403 for every object too, and a gateway may answer `{}` to all.
            _ if reply.verdict == Some(Verdict::SeemsGone) => {
                let has_content = |it: &Reply| {
                    is_json_success(it) && it.document().is_ok_and(|it| it != Document::EMPTY)
                };
                self.has_ancestor(has_content, cx).await
            }
            Some(path) => Ok(is_json_success(
                &self.probe(self.client.url(path)?, cx).await?,
            )),
            None => Ok(self.has_ancestor(exists, cx).await?
                || self.differs_from_wrong_paths(reply, cx).await?),
        }
    }

    /// Its collection, or something above that, gives a reply that passes `test`.
    async fn has_ancestor<P>(&self, test: fn(&Reply) -> bool, cx: &Context<P>) -> Result<bool> {
        let mut path = self.url.path().trim_end_matches('/');
        while let Some((parent, _)) = path
            .rsplit_once('/')
            .filter(|(parent, _)| parent.len() > self.client.base_path().len())
        {
            let reply = self
                .probe(self.client.own_url(&self.url, parent)?, cx)
                .await?;
            if test(&reply) {
                return Ok(true);
            }
            path = parent;
        }
        Ok(false)
    }

    /// Whatever knows nothing of the API says the same of every path, or else something new of each.
    /// The API says one thing of all wrong paths, and another of an object.
    async fn differs_from_wrong_paths<P>(&self, reply: &Reply, cx: &Context<P>) -> Result<bool> {
        let path = self
            .url
            .path()
            .strip_prefix(self.client.base_path())
            .unwrap_or_default();
        let first = path.split('/').nth(1).unwrap_or_default();
        let as_deep = "/nowhere".repeat(path.matches('/').count().saturating_sub(1));
        let mut wrong = Vec::new();
        for path in [
            "/tfsdk-no-such-path".to_owned(),
            format!("/again-tfsdk-no-such-path{as_deep}"),
            format!("/{first}/tfsdk-no-such-path/nor/this/one/either"),
        ] {
            wrong.push(self.probe(self.client.url(&path)?, cx).await?);
        }
        let urls = Vec::from_iter(wrong.iter().chain([reply]).map(|it| &it.url));
        let wordings = BTreeSet::from_iter(wrong.iter().map(|it| wording_of(it, &urls)));
        let says_no_route = |it: &Reply| {
            it.status() == StatusCode::NOT_FOUND || (it.status().is_success() && it.is_web_page())
        };
        Ok(wrong.iter().all(says_no_route)
            && wordings.len() == 1
            && !wordings.contains(&wording_of(reply, &urls)))
    }

    async fn probe<P>(&self, url: Url, cx: &Context<P>) -> Result<Reply> {
        let mut probe = Self::new(self.client.clone(), Method::GET, url);
        probe.signs.failed.clone_from(&self.signs.failed);
        probe.ask(cx).await
    }
}

fn exists(reply: &Reply) -> bool {
    is_json_success(reply) || reply.status() == StatusCode::METHOD_NOT_ALLOWED
}

fn is_json_success(reply: &Reply) -> bool {
    reply.is_success() && reply.document().is_ok_and(|it| !it.is_null())
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| !it.is_alphanumeric());
    words.filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// What a reply says, less what tells one request from another: the words of `urls`, IDs and the method.
fn wording_of(reply: &Reply, urls: &[&Url]) -> Wording {
    let paths = String::from_iter(urls.iter().map(|url| template::decode(url.path())));
    let varying = BTreeSet::from_iter(words(&format!("{paths} get post put patch delete")));
    let is_fixed =
        |word: &String| !varying.contains(word) && !word.contains(|it: char| it.is_ascii_digit());
    let said = template::decode(&Complaint::of(reply).lines.join(" "));
    words(&said).filter(is_fixed).collect()
}
