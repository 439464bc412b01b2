use super::{Reply, Request};
use crate::place;
use reqwest::Method;
use serde_json::{Value as Json, json};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use tfsdk::{Context, Error, Result};

/// How to get the next page of a list. Parameters go in the query, or in the body of a POST.
///
/// ```
/// let gitea = tfsdk_rest::Paging::page("page").size("limit", 50);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Paging {
    scheme: Scheme,
    size: Option<(&'static str, u64)>,
}

#[derive(Clone, Debug)]
enum Scheme {
    Single,
    LinkHeader,
    NextUrl {
        place: &'static str,
    },
    Page {
        parameter: &'static str,
        first: u64,
    },
    Offset {
        parameter: &'static str,
    },
    Cursor {
        parameter: &'static str,
        place: &'static str,
    },
}

impl Paging {
    const fn by(scheme: Scheme) -> Self {
        Self { scheme, size: None }
    }

    /// One request gives everything.
    pub const fn none() -> Self {
        Self::by(Scheme::Single)
    }

    /// Follows the `Link` header whose `rel` is `next`.
    pub const fn link_header() -> Self {
        Self::by(Scheme::LinkHeader)
    }

    /// Follows the URL at this place in the reply, such as `links.next`.
    pub const fn next_url(place: &'static str) -> Self {
        Self::by(Scheme::NextUrl { place })
    }

    /// Numbers the pages from 1, until one is empty or `X-Total-Count` is reached.
    pub const fn page(parameter: &'static str) -> Self {
        Self::by(Scheme::Page {
            parameter,
            first: 1,
        })
    }

    /// Like [`page`](Self::page), from 0.
    pub const fn page_from_zero(parameter: &'static str) -> Self {
        Self::by(Scheme::Page {
            parameter,
            first: 0,
        })
    }

    /// Sends the number of items so far, until a page is empty or `X-Total-Count` is reached.
    pub const fn offset(parameter: &'static str) -> Self {
        Self::by(Scheme::Offset { parameter })
    }

    /// Sends back what the reply has at `place`, such as `meta.next_cursor`, until it has nothing there.
    pub const fn cursor(parameter: &'static str, place: &'static str) -> Self {
        Self::by(Scheme::Cursor { parameter, place })
    }

    /// Asks for this many items on each page. A shorter page is not taken for the last, since an API may
    /// allow fewer.
    pub const fn size(mut self, parameter: &'static str, items: u64) -> Self {
        self.size = Some((parameter, items));
        self
    }
}

/// The pages of a list, fetched one at a time. See [`Request::pages`].
#[derive(Debug)]
pub struct Pages {
    first: Request,
    paging: Paging,
    items_at: Option<&'static str>,
    upcoming: Option<Request>,
    pages: u64,
    items: u64,
    hasher: RandomState,
    /// The hashes of the requests and pages so far.
    seen: HashSet<u64>,
}

impl Request {
    /// Makes it the first request of a list. With no `paging`, the client's is used.
    pub fn pages(self, paging: Option<Paging>) -> Pages {
        let paging = paging.unwrap_or_else(|| self.client.paging().clone());
        let mut first = self.repeatable();
        if let Some((parameter, items)) = paging.size {
            first = first.with_parameter(parameter, items.into());
        }
        let upcoming = match paging.scheme {
            Scheme::Page {
                parameter,
                first: number,
            } => first.clone().with_parameter(parameter, number.into()),
            _ => first.clone(),
        };
        Pages {
            first,
            paging,
            items_at: None,
            upcoming: Some(upcoming),
            pages: 0,
            items: 0,
            hasher: RandomState::new(),
            seen: HashSet::new(),
        }
    }

    fn with_parameter(mut self, name: &str, value: Json) -> Self {
        if self.method == Method::GET {
            return self.query(name, place::text(&value).unwrap_or_default());
        }
        place::put(self.body.get_or_insert(json!({})), name, value);
        self
    }
}

impl Pages {
    /// Says where a reply has its items, such as `data`. By default it is an array, or has just one.
    #[must_use]
    pub fn items_at(mut self, place: &'static str) -> Self {
        self.items_at = Some(place);
        self
    }

    /// The items of the next page, or `None` after the last.
    pub async fn next<P>(&mut self, cx: &Context<P>) -> Result<Option<Vec<Json>>> {
        let Some(request) = self.upcoming.take() else {
            return Ok(None);
        };
        let reply = request.clone().send(cx).await?;
        self.take_page(&request, &reply).map(Some)
    }

    /// Every item, or `None` if the API says that the list itself does not exist.
    pub async fn all<P>(mut self, cx: &Context<P>) -> Result<Option<Vec<Json>>> {
        let mut all = Vec::new();
        if let Some(request) = self.upcoming.take() {
            let Some(reply) = request.clone().find(cx).await? else {
                return Ok(None);
            };
            all = self.take_page(&request, &reply)?;
        }
        while let Some(items) = self.next(cx).await? {
            all.extend(items);
        }
        Ok(Some(all))
    }

    fn take_page(&mut self, request: &Request, reply: &Reply) -> Result<Vec<Json>> {
        let body: Json = reply.json()?;
        let items = items_of(&body, self.items_at)?;
        let is_new_request = self
            .seen
            .insert(self.hasher.hash_one((&request.url, &request.body)));
        let is_new_page = items.is_empty() || self.seen.insert(self.hasher.hash_one(&items));
        if !is_new_request || !is_new_page {
            let detail = format!(
                "{} gives a page that it has given before. The provider's `paging` may be wrong.",
                request.url.path()
            );
            return Err(Error::new("The API's paging loops").detail(detail));
        }
        self.pages += 1;
        self.items += items.len() as u64;
        self.upcoming = self.following(reply, &body, items.len())?;
        Ok(items)
    }

    fn following(&self, reply: &Reply, body: &Json, count: usize) -> Result<Option<Request>> {
        let total = reply
            .header("x-total-count")
            .and_then(|it| it.parse::<u64>().ok());
        let has_more = count > 0 && total != Some(self.items);
        let with = |parameter, value: Json| self.first.clone().with_parameter(parameter, value);
        let given = |place| place::find(body, place).filter(|it| !it.is_null() && *it != "");
        let link = match self.paging.scheme {
            Scheme::Single => None,
            Scheme::Page { parameter, first } => {
                return Ok(has_more.then(|| with(parameter, (first + self.pages).into())));
            }
            Scheme::Offset { parameter } => {
                return Ok(has_more.then(|| with(parameter, self.items.into())));
            }
            Scheme::Cursor { parameter, place } => {
                return Ok(given(place).map(|cursor| with(parameter, cursor)));
            }
            Scheme::NextUrl { place } => given(place).as_ref().and_then(place::text),
            Scheme::LinkHeader => reply.all_headers("link").find_map(next_link),
        };
        let url = link
            .map(|link| self.first.client.own_url(&reply.url, &link))
            .transpose()?;
        Ok(url.map(|url| self.first.clone().with_url(url)))
    }
}

fn items_of(body: &Json, place: Option<&str>) -> Result<Vec<Json>> {
    let arrays = || {
        Vec::from_iter(
            body.as_object()
                .into_iter()
                .flatten()
                .map(|it| it.1)
                .filter(|it| it.is_array()),
        )
    };
    let found = match place {
        Some(place) => place::find(body, place),
        None if body.is_object() => <[_; 1]>::try_from(arrays()).ok().map(|[only]| only.clone()),
        None => Some(body.clone()),
    };
    match found {
        Some(Json::Array(items)) => Ok(items),
        // Go writes an empty list so.
        Some(Json::Null) => Ok(Vec::new()),
        _ => Err(Error::new("Cannot find the items in the API's list")
            .detail("The provider must say where they are, with `list(items = \"…\")`.")),
    }
}

/// From `<https://…>; rel="prev", <https://…>; rel="next"`. A URL may itself have commas.
fn next_link(header: &str) -> Option<String> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    let is_next = |parameters: &str| {
        let mut relations = parameters
            .split(';')
            .filter_map(|it| it.trim().strip_prefix("rel="));
        relations.any(|it| {
            it.split(['"', ' ', ','])
                .any(|word| word.eq_ignore_ascii_case("next"))
        })
    };
    links
        .find(|(_, parameters)| is_next(parameters))
        .map(|(url, _)| url.to_owned())
}
