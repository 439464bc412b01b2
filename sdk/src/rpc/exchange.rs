//! One message in and one out, with the engine between them.

use crate::diagnostic::Diagnostic;
use crate::engine::{Answer, Call, Engine, Request};
use crate::{Error, Result};
use bytes::Bytes;
use prost::Message;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;

/// Makes a request message the engine's request, and the engine's reply the response message.
pub(super) trait Translate: Message + Default + 'static {
    type Request: Request + Send + Sync + 'static;
    type Response: Message;

    fn request(self, events: &Events) -> Self::Request;

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response;
}

pub(super) type Reply<M> = <<M as Translate>::Request as Request>::Reply;

/// Where a streaming call sends the messages before its last. A unary call has nowhere.
#[derive(Clone, Default)]
pub(super) struct Events(pub(super) Option<UnboundedSender<Vec<u8>>>);

impl Events {
    pub(super) fn send(&self, event: &impl Message) {
        if let Some(stream) = &self.0 {
            // The host may have stopped listening.
            let _ = stream.send(event.encode_to_vec());
        }
    }
}

/// A request of any kind, so that the server is compiled once.
pub(super) trait Exchange: Send + Sync {
    fn type_name(&self) -> &str;

    fn is_trivial(&self, engine: &Engine) -> bool;

    /// With a `failure`, the request is not carried out.
    fn respond(&self, engine: &Engine, call: &Arc<Call>, failure: Option<Error>) -> Responded;
}

pub(super) struct Responded {
    pub(super) message: Vec<u8>,
    pub(super) has_error: bool,
}

/// A request that cannot be read still gets a well-formed response: that of an empty one, which
/// failed with `refusal`.
pub(super) struct Opened {
    pub(super) exchange: Box<dyn Exchange>,
    pub(super) refusal: Option<Error>,
}

pub(super) type Open = fn(Result<Bytes>, &Events) -> Opened;

pub(super) fn open<M: Translate>(received: Result<Bytes>, events: &Events) -> Opened {
    let decode =
        |bytes| M::decode(bytes).map_err(|error| Error::from(error).summary("Invalid request"));
    let (message, refusal) = match received.and_then(decode) {
        Ok(message) => (message, None),
        Err(error) => (M::default(), Some(error)),
    };
    Opened {
        exchange: Box::new(Translated::<M>(message.request(events))),
        refusal,
    }
}

struct Translated<M: Translate>(M::Request);

impl<M: Translate> Exchange for Translated<M> {
    fn type_name(&self) -> &str {
        self.0.type_name()
    }

    fn is_trivial(&self, engine: &Engine) -> bool {
        self.0.is_trivial(engine)
    }

    fn respond(&self, engine: &Engine, call: &Arc<Call>, failure: Option<Error>) -> Responded {
        let Answer { reply, diagnostics } = match failure {
            None => engine.answer(&self.0, call),
            Some(error) => engine.answer_failure(&self.0, error, call),
        };
        Responded {
            has_error: diagnostics.iter().any(Diagnostic::is_error),
            message: M::response(reply, diagnostics).encode_to_vec(),
        }
    }
}
