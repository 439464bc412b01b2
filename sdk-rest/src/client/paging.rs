/// How to get the next page of a list. Parameters go in the query, or in the body of a POST.
///
/// ```
/// let gitea = tfsdk_rest::Paging::page("page").size("limit", 50);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Paging {
    pub(super) scheme: Scheme,
    pub(super) size: Option<(&'static str, u64)>,
}

#[derive(Clone, Debug)]
pub(super) enum Scheme {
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

    /// Follows the `Link` header whose `rel` is `next`, or else a URL that the reply calls next.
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
