//! What carries one request to the API, and its reply back.

use std::pin::Pin;
use tfsdk::Error;

/// One request, in flight.
pub type Sending<'a> = Pin<Box<dyn Future<Output = Result<http::Response<Vec<u8>>, NoReply>> + 'a>>;

/// Takes the place of the network. See [`ClientBuilder::transport`](crate::ClientBuilder::transport).
pub trait Transport: Send + Sync + 'static {
    /// Sends it once, and follows no redirect.
    fn send(&self, request: http::Request<Vec<u8>>) -> Sending<'_>;
}

/// Why a request got no whole reply.
#[derive(Debug)]
pub enum NoReply {
    /// The API cannot have seen it.
    Unsent(Error),
    /// The API may have carried it out.
    Unanswered(Error),
}

pub(super) struct Network {
    pub(super) http: reqwest::Client,
    /// Once a body has more bytes than this, no more of it is read.
    pub(super) reply_limit: usize,
}

impl Transport for Network {
    fn send(&self, request: http::Request<Vec<u8>>) -> Sending<'_> {
        Box::pin(async move {
            let request = request.try_into().map_err(NoReply::of)?;
            let mut response = self.http.execute(request).await.map_err(NoReply::of)?;
            let mut body = Vec::new();
            while body.len() <= self.reply_limit
                && let Some(chunk) = response.chunk().await.map_err(NoReply::of)?
            {
                body.extend_from_slice(&chunk);
            }
            Ok(http::Response::from(response).map(|_| body))
        })
    }
}

impl NoReply {
    fn of(error: reqwest::Error) -> Self {
        let is_unsent = error.is_connect() || error.is_builder();
        // A URL's query may hold anything.
        let error = error.without_url().into();
        if is_unsent {
            Self::Unsent(error)
        } else {
            Self::Unanswered(error)
        }
    }
}
