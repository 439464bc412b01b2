//! A gRPC client that will send anything.

use anyhow::{Result, ensure};
use bytes::{Buf, Bytes};
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http2::{SendRequest, handshake};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use tfsdk_proto::tfplugin6 as pb;
use tokio::io::{AsyncRead, AsyncWrite};

#[derive(Clone)]
pub struct Client {
    sender: SendRequest<Full<Bytes>>,
    protocol: String,
}

pub fn framed(message: &[u8]) -> Vec<u8> {
    [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat()
}

/// All the diagnostics as one text.
pub fn text(diagnostics: &[pb::Diagnostic]) -> String {
    diagnostics
        .iter()
        .map(|it| format!("{}: {}\n", it.summary, it.detail))
        .collect()
}

/// Makes a call with these request fields, and returns the response.
#[macro_export]
macro_rules! call {
    ($client:expr, $method:literal, $module:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let request = tfsdk_proto::tfplugin6::$module::Request { $($field $(: $value)?,)* ..Default::default() };
        $client.call::<tfsdk_proto::tfplugin6::$module::Response>($method, request)
    }};
}

impl Client {
    pub async fn over(
        stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        protocol: &str,
    ) -> Result<Self> {
        let (sender, connection) = handshake(TokioExecutor::new(), TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        Ok(Self {
            sender,
            protocol: protocol.to_owned(),
        })
    }

    /// Sends `body` as it is, and returns the messages of a reply whose status is OK.
    pub async fn send(&self, method: &str, body: Vec<u8>) -> Result<Vec<Bytes>> {
        let service = if method == "Shutdown" {
            "plugin.GRPCController".into()
        } else {
            format!("tfplugin{}.Provider", self.protocol)
        };
        let request = hyper::Request::post(format!("http://localhost/{service}/{method}"))
            .header("content-type", "application/grpc");
        let (head, body) = self
            .sender
            .clone()
            .send_request(request.body(body.into())?)
            .await?
            .into_parts();
        let body = body.collect().await?;
        let status = body
            .trailers()
            .unwrap_or(&head.headers)
            .get("grpc-status")
            .cloned();
        ensure!(
            status.as_ref().is_some_and(|status| status == "0"),
            "{method} has gRPC status {status:?}"
        );
        let (mut rest, mut messages) = (body.to_bytes(), Vec::new());
        while rest.try_get_u8().is_ok() {
            let length = rest.get_u32() as usize;
            messages.push(rest.split_to(length));
        }
        Ok(messages)
    }

    pub async fn call<Reply: Message + Default>(
        &self,
        method: &str,
        request: impl Message,
    ) -> Reply {
        Reply::decode(
            self.send(method, framed(&request.encode_to_vec()))
                .await
                .unwrap()
                .remove(0),
        )
        .unwrap()
    }

    /// Configures the provider with an empty block.
    pub async fn configured(self) -> Self {
        let reply = call!(self, "ConfigureProvider", configure_provider {}).await;
        assert_eq!(text(&reply.diagnostics), "");
        self
    }
}
