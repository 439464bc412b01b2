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
