//! How a list is paged.

use serde::{Deserialize, Serialize};

/// How to get the next page of a list. Parameters go in the query, or in the body of a POST.
///
/// ```
/// # use tfsdk_model::rest::Paging;
/// let gitea = Paging::page("page").size("limit", 50);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
#[must_use]
pub struct Paging {
    /// How the next page is asked for.
    pub scheme: Scheme,
    /// The parameter for the size of a page, and its value.
    pub size: Option<(String, u64)>,
}

/// See the function of [`Paging`] that has the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the functions have them")]
pub enum Scheme {
    None,
    LinkHeader,
    NextUrl(String),
    Page(String),
    PageFromZero(String),
    Offset(String),
    Cursor(String, String),
}

/// `"none"`, or `{ page = "page", size = ["limit", 50] }`.
#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "\"none\", \"link_header\", or a table with one of `page`, `page_from_zero`, `offset`, `next_url` and `cursor = [\"after\", \"meta.next\"]`, and perhaps `size = [\"limit\", 50]`"
)]
enum Written {
    Sized {
        #[serde(flatten)]
        scheme: Scheme,
        size: (String, u64),
    },
    Bare(Scheme),
}

impl From<Written> for Paging {
    fn from(written: Written) -> Self {
        match written {
            Written::Sized { scheme, size } => Self {
                scheme,
                size: Some(size),
            },
            Written::Bare(scheme) => Self::by(scheme),
        }
    }
}

impl From<Paging> for Written {
    fn from(Paging { scheme, size }: Paging) -> Self {
        match size {
            Some(size) => Self::Sized { scheme, size },
            None => Self::Bare(scheme),
        }
    }
}

impl Paging {
    const fn by(scheme: Scheme) -> Self {
        Self { scheme, size: None }
    }

    /// One request gives everything.
    pub const fn none() -> Self {
        Self::by(Scheme::None)
    }

    /// Follows the `Link` header whose `rel` is `next`, or else a URL that the reply calls next.
    pub const fn link_header() -> Self {
        Self::by(Scheme::LinkHeader)
    }

    /// Follows the URL at this place in the reply, such as `links.next`.
    pub fn next_url(place: &str) -> Self {
        Self::by(Scheme::NextUrl(place.into()))
    }

    /// Numbers the pages from 1, until one is empty or `X-Total-Count` is reached.
    pub fn page(parameter: &str) -> Self {
        Self::by(Scheme::Page(parameter.into()))
    }

    /// Like [`page`](Self::page), from 0.
    pub fn page_from_zero(parameter: &str) -> Self {
        Self::by(Scheme::PageFromZero(parameter.into()))
    }

    /// Sends the number of items so far, until a page is empty or `X-Total-Count` is reached.
    pub fn offset(parameter: &str) -> Self {
        Self::by(Scheme::Offset(parameter.into()))
    }

    /// Sends back what the reply has at `place`, such as `meta.next_cursor`, until it has nothing there.
    pub fn cursor(parameter: &str, place: &str) -> Self {
        Self::by(Scheme::Cursor(parameter.into(), place.into()))
    }

    /// Asks for this many items on each page. A shorter page is not taken for the last, since an API may
    /// allow fewer.
    pub fn size(mut self, parameter: &str, items: u64) -> Self {
        self.size = Some((parameter.into(), items));
        self
    }
}

impl Scheme {
    /// The parameter that numbers the pages, and the number of the first.
    pub fn numbering(&self) -> Option<(&str, u64)> {
        match self {
            Self::Page(parameter) => Some((parameter, 1)),
            Self::PageFromZero(parameter) => Some((parameter, 0)),
            _ => None,
        }
    }
}
