//! Fetching a list page by page, and knowing whether that was all of it.

use super::more::Hints;
use super::{Absence, Paging, Reply, Request};
use crate::document::Document;
use crate::place;
use reqwest::Method;
use serde_json::Value as Json;
use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use tfsdk::{Context, Error, Result};
use tfsdk_model::rest::Scheme;
use tfsdk_model::rest::place::EACH;

/// An API that filters each page after fetching it may give this many empty ones in a row.
const MOST_EMPTY_PAGES: u64 = 100;

/// The pages of a list, fetched one at a time. See [`Request::pages`].
#[derive(Debug)]
pub struct Pages {
    first: Request,
    /// `None` if the provider has not said how the API pages.
    paging: Option<Paging>,
    items_at: Option<String>,
    upcoming: Result<Request, End>,
    pages: u64,
    items: u64,
    empty_in_a_row: u64,
    /// The most items that any page has said that there are.
    total: u64,
    hasher: RandomState,
    /// The hashes of the requests and pages so far.
    seen: HashSet<u64>,
    trusts_total: bool,
    /// The replies to the requests that are expected next.
    ahead: VecDeque<(Request, Option<Reply>)>,
}

/// What is known of the pages that have not been fetched.
pub(crate) enum Remainder {
    Unstarted,
    /// So many are left, and their addresses are known.
    Numbered(u64),
    PageByPage,
}

/// How a list has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Whole,
    /// The last page has null for its items. Go writes an empty list so, but it says little.
    Null,
    /// The API has more pages, and the provider does not know how to ask for them.
    Unfollowed,
    /// There were fewer items than the API has counted.
    Short,
    /// The API says that the list itself does not exist.
    Gone,
}

impl Request {
    /// Makes it the first request of a list. With no `paging`, the client's is used.
    pub fn pages(self, paging: Option<Paging>) -> Pages {
        let paging = paging.or_else(|| self.client.0.settings.paging.clone());
        let mut first = self.repeatable();
        if let Some((parameter, items)) = paging.as_ref().and_then(|it| it.size.as_ref()) {
            first = first.with_parameter(parameter, (*items).into());
        }
        let upcoming = match paging.as_ref().and_then(|it| it.scheme.numbering()) {
            Some((parameter, number)) => first.clone().with_parameter(parameter, number.into()),
            None => first.clone(),
        };
        Pages {
            first,
            paging,
            items_at: None,
            upcoming: Ok(upcoming),
            pages: 0,
            items: 0,
            empty_in_a_row: 0,
            total: 0,
            hasher: RandomState::new(),
            seen: HashSet::new(),
            trusts_total: true,
            ahead: VecDeque::new(),
        }
    }

    fn with_parameter(mut self, name: &str, value: Document) -> Self {
        if self.method == Method::GET {
            return self.query(name, value.text().unwrap_or_default());
        }
        place::put(self.body.get_or_insert(Document::EMPTY), name, value);
        self
    }
}

impl Pages {
    /// Says where a reply has its items, such as `data`. By default it is an array, or has just one.
    #[must_use]
    pub fn items_at(mut self, place: &str) -> Self {
        self.items_at = Some(place.to_owned());
        self
    }

    /// Asks for the page after the last, also where a total says that it is empty.
    pub(crate) fn distrusting_total(mut self) -> Self {
        self.trusts_total = false;
        self
    }

    /// The items of the next page, or `None` after the last. It warns if the API has more pages than
    /// the provider can ask for.
    pub async fn next<P>(&mut self, cx: &Context<P>) -> Result<Option<Vec<Json>>> {
        let items = self.next_or_warn(cx).await?;
        Ok(items.map(|items| items.iter().map(Document::to_json).collect()))
    }

    /// Every item, or `None` if the API says that the list itself does not exist. It fails if the API
    /// has more pages than the provider can ask for.
    pub async fn all<P>(self, cx: &Context<P>) -> Result<Option<Vec<Json>>> {
        let all = self.all_documents(cx).await?;
        Ok(all.map(|items| items.iter().map(Document::to_json).collect()))
    }

    pub(crate) async fn all_documents<P>(
        mut self,
        cx: &Context<P>,
    ) -> Result<Option<Vec<Document>>> {
        let mut all = Vec::new();
        loop {
            match self.advance(Some(Absence::NeedsProof), cx).await? {
                Ok(items) => all.extend(items),
                Err(End::Gone) => return Ok(None),
                Err(End::Unfollowed) => return Err(self.not_whole()),
                Err(_) => return Ok(Some(all)),
            }
        }
    }

    pub(crate) async fn next_or_warn<P>(
        &mut self,
        cx: &Context<P>,
    ) -> Result<Option<Vec<Document>>> {
        let page = self.advance(None, cx).await?;
        if page == Err(End::Unfollowed) {
            cx.warn(self.not_whole());
        }
        Ok(page.ok())
    }

    pub(crate) fn not_whole(&self) -> Error {
        Error::new("The API's list has more pages").detail(format!(
            "{:?} gives only part of the list. The provider must say how the API pages it, with `paging`.",
            self.first
        ))
    }

    pub(crate) fn remainder(&self) -> Remainder {
        match self.counted_pages_left() {
            _ if self.pages == 0 => Remainder::Unstarted,
            left @ 1.. if self.request_after(0).is_some() => Remainder::Numbered(left),
            _ => Remainder::PageByPage,
        }
    }

    /// The fewest pages that the whole list can have, if it has not ended.
    pub(crate) fn least_in_all(&self) -> u64 {
        self.pages + self.counted_pages_left().max(1)
    }

    fn page_size(&self) -> u64 {
        self.items.div_ceil(self.pages.max(1)).max(1)
    }

    fn counted_pages_left(&self) -> u64 {
        self.total
            .saturating_sub(self.items)
            .div_ceil(self.page_size())
    }

    /// For the page that comes after `skipped` more, if pages are asked for by a number.
    fn request_after(&self, skipped: u64) -> Option<Request> {
        let (parameter, number) = match self.scheme() {
            Scheme::Offset(parameter) => (&**parameter, self.items + skipped * self.page_size()),
            other => other
                .numbering()
                .map(|(parameter, first)| (parameter, first + self.pages + skipped))?,
        };
        Some(self.first.clone().with_parameter(parameter, number.into()))
    }

    /// Fetches the next pages side by side, for [`advance`](Self::advance) to take in their order.
    pub(crate) async fn fetch_ahead<P>(&mut self, count: u64, cx: &Context<P>) -> Result<()> {
        let requests = (0..count).filter_map(|skipped| self.request_after(skipped));
        let fetches = requests.map(async |request| {
            let reply = request.look(Absence::Passing, cx).await?;
            Result::<_>::Ok((request, reply))
        });
        self.ahead = futures_util::future::try_join_all(fetches).await?.into();
        Ok(())
    }

    /// The items of the next page, or how the list has ended. With no `absence`, the list must exist.
    pub(crate) async fn advance<P>(
        &mut self,
        absence: Option<Absence>,
        cx: &Context<P>,
    ) -> Result<Result<Vec<Document>, End>> {
        let request = match &self.upcoming {
            Ok(request) => request.clone(),
            Err(end) => return Ok(Err(*end)),
        };
        // A page of another size moves the offsets that were expected.
        let is_expected = |it: &Request| (&it.url, &it.body) == (&request.url, &request.body);
        let fetched = self.ahead.pop_front().filter(|(it, _)| is_expected(it));
        let reply = match (fetched, absence) {
            (Some((_, reply)), _) => reply,
            _ if self.pages > 0 => request.look(Absence::Passing, cx).await?,
            (_, Some(absence)) => request.look(absence, cx).await?,
            (_, None) => Some(request.clone().send(cx).await?),
        };
        let Some(reply) = reply else {
            let end = if self.pages == 0 {
                End::Gone
            } else {
                self.counted_end()
            };
            self.upcoming = Err(end);
            return Ok(Err(end));
        };
        self.take_page(&request, &reply).map(Ok)
    }

    fn take_page(&mut self, request: &Request, reply: &Reply) -> Result<Vec<Document>> {
        let body = reply.document()?;
        let given = items_of(reply, &body, self.items_at.as_deref())?;
        let hints = Hints::of(reply, &body);
        let is_null = given.is_none() && hints.total().is_none();
        let items = given.unwrap_or_default();
        if !self.is_new(request, &items) {
            // Some APIs answer with the last page for any that comes after it.
            if self.total == 0 || self.items < self.total {
                return Err(loops(request));
            }
            self.upcoming = Err(End::Whole);
            return Ok(Vec::new());
        }
        self.pages += 1;
        self.items += items.len() as u64;
        self.empty_in_a_row = if items.is_empty() {
            self.empty_in_a_row + 1
        } else {
            0
        };
        self.total = self.total.max(hints.total().unwrap_or(0));
        self.upcoming = match self.following(reply, &body, &hints)? {
            Some(request) => Ok(request),
            None if is_null => Err(End::Null),
            None if self.leaves_pages(&hints) => Err(End::Unfollowed),
            None => Err(self.counted_end()),
        };
        Ok(items)
    }

    fn is_new(&mut self, request: &Request, items: &[Document]) -> bool {
        let is_new_request = self
            .seen
            .insert(self.hasher.hash_one((&request.url, &request.body)));
        is_new_request && (items.is_empty() || self.seen.insert(self.hasher.hash_one(items)))
    }

    fn scheme(&self) -> &Scheme {
        self.paging
            .as_ref()
            .map_or(&Scheme::LinkHeader, |it| &it.scheme)
    }

    fn following(&self, reply: &Reply, body: &Document, hints: &Hints) -> Result<Option<Request>> {
        let counted = reply
            .header("x-total-count")
            .and_then(|it| it.parse::<u64>().ok());
        let is_all = self.trusts_total && counted == Some(self.items);
        let has_more = self.empty_in_a_row == 0 && !is_all;
        let with = |parameter: &str, value| self.first.clone().with_parameter(parameter, value);
        let link = match self.scheme() {
            Scheme::None => None,
            Scheme::Page(_) | Scheme::PageFromZero(_) | Scheme::Offset(_) => {
                return Ok(self.request_after(0).filter(|_| has_more));
            }
            Scheme::Cursor(parameter, place) => {
                let cursor =
                    place::find(body, place).filter(|it| !it.is_null() && it.as_str() != Some(""));
                let cursor = cursor.filter(|_| self.empty_in_a_row < MOST_EMPTY_PAGES);
                return Ok(cursor.map(|cursor| with(parameter, cursor.into_owned())));
            }
            Scheme::NextUrl(place) => place::text(body, place),
            Scheme::LinkHeader => hints.next_url().map(str::to_owned),
        };
        let url = link
            .map(|link| self.first.client.own_url(&reply.url, &link))
            .transpose()?;
        let leads_on = |url: &reqwest::Url| match self.empty_in_a_row {
            0 => true,
            count => count < MOST_EMPTY_PAGES && has_new_token(url, &reply.url),
        };
        Ok(url
            .filter(leads_on)
            .map(|url| self.first.clone().with_url(url)))
    }

    /// Only a first page that the scheme did not get past shows that it is the wrong scheme.
    fn leaves_pages(&self, hints: &Hints) -> bool {
        let is_numbered = matches!(
            self.scheme(),
            Scheme::Page(_) | Scheme::PageFromZero(_) | Scheme::Offset(_)
        );
        let is_stuck = self.pages == 1 && !is_numbered && self.items > 0;
        self.empty_in_a_row >= MOST_EMPTY_PAGES
            || (is_stuck && (hints.has_another_page(self.pages) || self.items < self.total))
    }

    fn counted_end(&self) -> End {
        if self.items < self.total {
            End::Short
        } else {
            End::Whole
        }
    }

    /// For a list of one page, of which the provider has said nothing: what the usual parameters for a
    /// second page get. An API that has only one ignores them, refuses them, or has nothing to give.
    pub(crate) async fn try_second_page<P>(&self, cx: &Context<P>) -> Result<Vec<Document>> {
        if self.paging.is_some() || self.pages != 1 || self.items == 0 {
            return Ok(Vec::new());
        }
        let mut request = self.first.clone().with_parameter("page", 2.into());
        for parameter in ["offset", "skip", "start"] {
            request = request.with_parameter(parameter, self.items.into());
        }
        let reply = request.exchange(cx).await.map_err(|failed| failed.error)?;
        if matches!(reply.status().as_u16(), 400 | 404 | 422) {
            return Ok(Vec::new());
        }
        let reply = reply.into_success()?;
        Ok(items_of(&reply, &reply.document()?, self.items_at.as_deref())?.unwrap_or_default())
    }
}

fn loops(request: &Request) -> Error {
    Error::new("The API's paging loops").detail(format!(
        "{} gives a page that it has given before. The provider's `paging` may be wrong.",
        request.url.path()
    ))
}

/// An empty page ends a list whose links only count on. One with a token may be a pause.
fn has_new_token(next: &reqwest::Url, last: &reqwest::Url) -> bool {
    let mut parameters = next.query_pairs();
    parameters.any(|it| it.1.parse::<u64>().is_err() && !last.query_pairs().any(|old| old == it))
}

/// The entries of the map before the last `*` of the place. An empty body says too little to be one.
fn keyed(body: &Document, place: &str) -> Option<Document> {
    let mut steps = place::steps(place);
    steps.pop();
    match &*place::find(body, &tfsdk_model::rest::place::of(&steps))? {
        map @ Document::Object(_) if *body != Document::EMPTY => Some(Document::Array(map.pairs())),
        Document::Object(_) => Some(Document::Null),
        other => Some(other.clone()),
    }
}

/// `None` if the reply has null for them.
fn items_of(reply: &Reply, body: &Document, place: Option<&str>) -> Result<Option<Vec<Document>>> {
    let of_kind = |is_wanted: fn(&Document) -> bool| {
        let found = Vec::from_iter(body.entries().map(|it| it.1).filter(|it| is_wanted(it)));
        <[_; 1]>::try_from(found).ok().map(|[only]| only.clone())
    };
    let found = match place {
        _ if reply.has_no_body() => {
            (reply.status() == reqwest::StatusCode::NO_CONTENT).then_some(Document::Null)
        }
        Some(place) if place::steps(place).last().is_some_and(|it| it == EACH) => {
            keyed(body, place)
        }
        Some(place) => place::find(body, place).map(|it| it.into_owned()),
        None if body.is_object() => of_kind(|it| matches!(it, Document::Array(_))),
        None => Some(body.clone()),
    };
    match found {
        Some(Document::Array(items)) => Ok(Some(items)),
        Some(Document::Null) => Ok(None),
        _ => Err(Error::new("Cannot find the items in the API's list").detail(format!(
            "If the reply to {} has them, the provider must say where they are, with `list(items = \"…\")`.",
            reply.url.path()
        ))),
    }
}
