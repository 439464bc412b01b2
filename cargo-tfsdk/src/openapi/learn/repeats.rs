//! Half of all requests would only repeat the GET before them: an update reads the object before and after
//! its write, and the refresh reads it again. Those are answered from memory, where that hides nothing.

use tfsdk_rest::http::{Method, Request, Response, Uri};

/// How far a reply is believed to stay as it is, until the next write or wait.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Trust {
    /// Once the server has given it twice, so that a value which changes by itself still shows.
    #[default]
    WhenRepeated,
    /// For a search, whose result is then rehearsed with less trust.
    AtOnce,
}

#[derive(Default)]
pub(super) struct Repeats {
    pub(super) trust: Trust,
    last: Option<Read>,
}

struct Read {
    uri: Uri,
    response: Response<Vec<u8>>,
    is_repeated: bool,
}

impl Repeats {
    pub(super) fn recall<B>(&self, request: &Request<B>) -> Option<Response<Vec<u8>>> {
        let last = self.last.as_ref()?;
        let is_same = request.method() == Method::GET && *request.uri() == last.uri;
        let is_trusted = last.is_repeated || self.trust == Trust::AtOnce;
        (is_same && is_trusted).then(|| last.response.clone())
    }

    pub(super) fn note(&mut self, method: &Method, uri: Uri, response: &Response<Vec<u8>>) {
        let earlier = self.last.take();
        if method != Method::GET || response.status() != 200 {
            return;
        }
        self.last = Some(Read {
            is_repeated: earlier
                .is_some_and(|it| it.uri == uri && it.response.body() == response.body()),
            uri,
            response: response.clone(),
        });
    }

    pub(super) fn forget(&mut self) {
        self.last = None;
    }
}

#[test]
fn only_a_steady_reply_is_recalled_and_only_until_a_write() {
    let get = Request::get("/a").body(()).unwrap();
    let mut repeats = Repeats::default();
    let mut after = |method: Method, body: &str| {
        repeats.note(&method, get.uri().clone(), &Response::new(body.into()));
        repeats.recall(&get).map(Response::into_body)
    };
    assert_eq!(after(Method::GET, "1"), None);
    assert_eq!(after(Method::GET, "2"), None);
    assert_eq!(after(Method::GET, "2"), Some("2".into()));
    assert_eq!(after(Method::PATCH, "2"), None);
    assert_eq!(after(Method::GET, "2"), None);
}
