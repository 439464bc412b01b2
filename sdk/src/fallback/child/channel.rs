//! A gRPC client on one connection. Messages pass through as bytes.

use super::handshake::Socket;
use crate::Result;
use bytes::{Buf, BufMut, Bytes, BytesMut};
use http_body_util::{BodyExt, Full};
use hyper::HeaderMap;
use hyper::body::Incoming;
use hyper::client::conn::http2::{SendRequest, handshake};
use hyper::header::{CONTENT_TYPE, TE};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{copy_bidirectional, duplex};
use tonic::{Code, Status};

/// A flag for compression, and the message's length.
const HEADER_BYTES: usize = 5;
const PIPE_BYTES: usize = 64 << 10;

/// Why a call has no reply.
pub(super) enum Fault {
    /// The provider lives, and answered with this in place of a message.
    Status(Box<Status>),
    Broken(String),
}

impl From<hyper::Error> for Fault {
    fn from(error: hyper::Error) -> Self {
        Self::Broken(error.to_string())
    }
}

pub(super) struct Channel(SendRequest<Full<Bytes>>);

impl Channel {
    pub(super) async fn over(mut socket: impl Socket + 'static) -> Result<Self> {
        // HTTP/2 flushes a request's headers and its data apart. Through a pipe, all that is
        // waiting leaves in one TLS record.
        let (near_end, mut far_end) = duplex(PIPE_BYTES);
        tokio::spawn(async move { copy_bidirectional(&mut far_end, &mut socket).await });
        let (sender, connection) = handshake(TokioExecutor::new(), TokioIo::new(near_end)).await?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    /// `path` is like `plugin.GRPCController/Shutdown`.
    pub(super) fn call(
        &self,
        path: &str,
        message: &[u8],
    ) -> impl Future<Output = Result<Replies, Fault>> + use<> {
        let request = hyper::Request::post(format!("https://localhost/{path}"))
            .header(CONTENT_TYPE, "application/grpc")
            .header(TE, "trailers")
            .body(Full::new(framed(message)))
            .expect("a method's name is a valid path");
        let response = self.0.clone().send_request(request);
        async move {
            let (head, body) = response.await?.into_parts();
            Ok(Replies {
                body,
                received: BytesMut::new(),
                last_headers: head.headers,
            })
        }
    }
}

fn framed(message: &[u8]) -> Bytes {
    let mut frame = BytesMut::with_capacity(HEADER_BYTES + message.len());
    frame.put_u8(0);
    frame.put_u32(message.len() as u32);
    frame.put_slice(message);
    frame.freeze()
}

/// Dropping it cancels the call.
pub(super) struct Replies {
    body: Incoming,
    received: BytesMut,
    /// The status is in the trailers, or in the headers of a reply that has nothing else.
    last_headers: HeaderMap,
}

impl Replies {
    /// `None` once the call has ended well.
    pub(super) async fn next(&mut self) -> Result<Option<Bytes>, Fault> {
        loop {
            if let Some(message) = self.take_message() {
                return Ok(Some(message));
            }
            let Some(frame) = self.body.frame().await.transpose()? else {
                return self.outcome().map(|()| None);
            };
            match frame.into_data() {
                Ok(data) => self.received.extend_from_slice(&data),
                Err(frame) => self.last_headers = frame.into_trailers().unwrap_or_default(),
            }
        }
    }

    fn take_message(&mut self) -> Option<Bytes> {
        let &[_, length @ ..] = self.received.first_chunk::<HEADER_BYTES>()?;
        let length = u32::from_be_bytes(length) as usize;
        if self.received.len() - HEADER_BYTES < length {
            return None;
        }
        self.received.advance(HEADER_BYTES);
        Some(self.received.split_to(length).freeze())
    }

    fn outcome(&self) -> Result<(), Fault> {
        match Status::from_header_map(&self.last_headers) {
            Some(status) if status.code() != Code::Ok => Err(Fault::Status(Box::new(status))),
            Some(_) if self.received.is_empty() => Ok(()),
            _ => Err(Fault::Broken("its reply was cut short".into())),
        }
    }
}
