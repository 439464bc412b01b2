//! gRPC framing. Messages pass through as bytes, so that tonic is instantiated once, not per call.

use crate::Error;
use crate::engine::too_large;
use crate::value::limits::MAX_MESSAGE_BYTES;
use bytes::{Buf, BufMut, Bytes};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use tokio_stream::{Stream, StreamExt};
use tonic::body::Body;
use tonic::codec::{BufferSettings, DecodeBuf, Decoder, EncodeBody, EncodeBuf, Encoder, Streaming};
use tonic::{Code, Status};

pub(crate) type Response = hyper::Response<Body>;

struct Passthrough;

fn small_buffers() -> BufferSettings {
    BufferSettings::new(1024, 32 << 10)
}

impl Decoder for Passthrough {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, source: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(source.copy_to_bytes(source.remaining())))
    }

    fn buffer_settings(&self) -> BufferSettings {
        small_buffers()
    }
}

impl Encoder for Passthrough {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, target: &mut EncodeBuf<'_>) -> Result<(), Status> {
        target.put_slice(&message);
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        small_buffers()
    }
}

pub(super) async fn receive(body: Incoming) -> Result<Bytes, Error> {
    let mut messages = Streaming::new_request(Passthrough, body, None, Some(MAX_MESSAGE_BYTES));
    match messages.message().await {
        Ok(Some(message)) => {
            // Replying before the request has ended would reset the stream.
            let _ = messages.message().await;
            Ok(message)
        }
        Ok(None) => Err(Error::new("Invalid request").detail("It has no message.")),
        Err(status) if status.code() == Code::OutOfRange => {
            Err(too_large("request", status.message()))
        }
        Err(status) => Err(Error::new("Invalid request").detail(status.message())),
    }
}

pub(super) fn respond(messages: impl Stream<Item = Vec<u8>> + Send + 'static) -> Response {
    let body = EncodeBody::new_server(
        Passthrough,
        messages.map(Ok),
        None,
        Default::default(),
        Some(i32::MAX as usize),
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
