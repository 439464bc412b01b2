//! gRPC framing. Messages pass through as bytes, so that tonic is instantiated once, not per call.

use crate::Error;
use crate::engine::too_large;
use crate::value::limits::MAX_MESSAGE_BYTES;
use bytes::{BufMut, Bytes, BytesMut};
use hyper::body::{Body as _, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use std::future::poll_fn;
use std::pin::Pin;
use tokio_stream::{Stream, StreamExt};
use tonic::Status;
use tonic::body::Body;
use tonic::codec::{BufferSettings, EncodeBody, EncodeBuf, Encoder};

pub(crate) type Response = hyper::Response<Body>;

/// A flag for compression, and the message's length.
const HEADER_BYTES: usize = 5;

struct Passthrough;

impl Encoder for Passthrough {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, target: &mut EncodeBuf<'_>) -> Result<(), Status> {
        target.put_slice(&message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(1024, 32 << 10)
    }
}

/// tonic would allocate the length that the header claims, before any of it has come. This reads
/// the request to its end, too: replying sooner would reset the stream.
pub(crate) async fn receive(mut body: Incoming) -> Result<Bytes, Error> {
    let mut received = BytesMut::new();
    while let Some(frame) = poll_fn(|cx| Pin::new(&mut body).poll_frame(cx)).await {
        let frame = frame.map_err(|error| invalid(&error.to_string()))?;
        received.extend_from_slice(&frame.into_data().unwrap_or_default());
        if claimed_length(&received)?.is_some_and(|length| received.len() > HEADER_BYTES + length) {
            return Err(invalid("It has more than one message."));
        }
    }
    match claimed_length(&received)? {
        None => Err(invalid("It has no message.")),
        Some(length) if received.len() < HEADER_BYTES + length => {
            Err(invalid("Its message is cut short."))
        }
        Some(_) => Ok(received.freeze().slice(HEADER_BYTES..)),
    }
}

/// `None` until the header has come.
fn claimed_length(received: &[u8]) -> Result<Option<usize>, Error> {
    let Some(&[compression, length @ ..]) = received.first_chunk::<HEADER_BYTES>() else {
        return Ok(None);
    };
    if compression != 0 {
        return Err(invalid("It is compressed."));
    }
    let length = u32::from_be_bytes(length) as usize;
    if length > MAX_MESSAGE_BYTES {
        return Err(too_large("request", &format!("It is {length} bytes.")));
    }
    Ok(Some(length))
}

fn invalid(detail: &str) -> Error {
    Error::new("Invalid request").detail(detail)
}

pub(crate) fn respond(messages: impl Stream<Item = Vec<u8>> + Send + 'static) -> Response {
    let body = EncodeBody::new_server(
        Passthrough,
        messages.map(Ok),
        None,
        Default::default(),
        Some(MAX_MESSAGE_BYTES),
    );
    let mut response = Response::new(Body::new(body));
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    response
}

pub(super) fn unimplemented(path: &str) -> Response {
    Status::unimplemented(format!("this provider does not serve {path}")).into_http()
}
