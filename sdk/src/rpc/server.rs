//! Takes each call from the transport to the engine and back. The transport thread runs none of the
//! author's code, so Stop and Shutdown always answer.

use super::exchange::{Events, Exchange, Opened};
use super::grpc::{self, Response};
use super::route::{Route, route};
#[cfg(feature = "fallback")]
use crate::engine::login::{ChooseLogin, PassedOnBlock};
use crate::engine::{Call, Engine};
use crate::registry::provider::Define;
#[cfg(feature = "fallback")]
use crate::registry::provider::ProviderType;
use crate::run::{Stopwatch, Supervisor, Work};
use crate::{Error, Protocol, Result};
use bytes::Bytes;
use hyper::body::Incoming;
use hyper::{Request, Uri};
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::{CancellationToken, DropGuard};

pub(crate) struct Server {
    pub(crate) protocol: Protocol,
    engine: Engine,
    supervisor: Supervisor,
    pub(crate) shutdown_requested: CancellationToken,
}

impl Server {
    pub(crate) fn new(protocol: Protocol, define: Define) -> Self {
        Self {
            protocol,
            engine: Engine::new(protocol, define),
            supervisor: Supervisor::new(),
            shutdown_requested: CancellationToken::new(),
        }
    }

    pub(crate) async fn close(self: Arc<Self>) {
        self.supervisor.close().await;
        if self.engine.is_configured() {
            Supervisor::run_last(move |runner| self.engine.close(&Call::new(runner))).await;
        }
    }

    pub(crate) async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        // The request of a method that is not served may be a stream that never ends.
        if route(head.uri.path()).is_none() {
            return grpc::unimplemented(head.uri.path());
        }
        self.answer(head.uri, grpc::receive(body).await).await
    }

    pub(crate) async fn answer(self: Arc<Self>, uri: Uri, received: Result<Bytes>) -> Response {
        let Some(route) = route(uri.path()) else {
            return grpc::unimplemented(uri.path());
        };
        match route {
            Route::Unary(open) => {
                let Opened { exchange, refusal } = open(received, &Events::default());
                InFlight::new(self, uri, exchange).unary(refusal).await
            }
            Route::Streaming(open) => {
                let (events, stream) = mpsc::unbounded_channel();
                let Opened { exchange, refusal } = open(received, &Events(Some(events.clone())));
                InFlight::new(self, uri, exchange).streaming(refusal, events, stream)
            }
            Route::Stop => self.stop(&uri),
            Route::Shutdown => {
                self.shutdown_requested.cancel();
                self.stop(&uri)
            }
        }
    }

    fn stop(&self, uri: &Uri) -> Response {
        tracing::debug!("{} received", uri.path());
        self.supervisor.interrupt_all();
        grpc::respond(tokio_stream::once(Vec::new()))
    }
}

#[cfg(feature = "fallback")]
impl Server {
    /// The first use runs the author's code.
    pub(crate) fn provider(&self) -> &ProviderType {
        self.engine.provider()
    }

    /// It runs the author's code. A block that cannot be read is left for `configure` to refuse.
    pub(crate) fn login(&self, config: Option<super::pb::DynamicValue>) -> crate::Login {
        let request = ChooseLogin {
            config: super::wire::encoded(config),
        };
        self.engine
            .answer(&request, &Arc::new(Call::new(self.supervisor.runner())))
            .reply
    }

    pub(crate) fn take_passed_on(&self) -> Option<PassedOnBlock> {
        self.engine.take_passed_on()
    }

    /// The last message of a call. With a `failure`, the request is not carried out.
    pub(crate) async fn reply(
        self: &Arc<Self>,
        uri: &Uri,
        request: Bytes,
        failure: Option<Error>,
    ) -> Vec<u8> {
        let Some(Route::Unary(open) | Route::Streaming(open)) = route(uri.path()) else {
            return Vec::new();
        };
        let Opened { exchange, refusal } = open(Ok(request), &Events::default());
        let call = InFlight::new(self.clone(), uri.clone(), exchange);
        call.last_message(failure.or(refusal)).await
    }
}

struct InFlight {
    server: Arc<Server>,
    uri: Uri,
    exchange: Box<dyn Exchange>,
    call: Arc<Call>,
}

impl InFlight {
    fn new(server: Arc<Server>, uri: Uri, exchange: Box<dyn Exchange>) -> Arc<Self> {
        let call = Arc::new(Call::new(server.supervisor.runner()));
        Arc::new(Self {
            server,
            uri,
            exchange,
            call,
        })
    }

    async fn unary(self: Arc<Self>, refusal: Option<Error>) -> Response {
        let guard = self.interrupt_if_host_hangs_up();
        let message = self.last_message(refusal).await;
        guard.disarm();
        grpc::respond(tokio_stream::once(message))
    }

    fn streaming(
        self: Arc<Self>,
        refusal: Option<Error>,
        events: mpsc::UnboundedSender<Vec<u8>>,
        stream: mpsc::UnboundedReceiver<Vec<u8>>,
    ) -> Response {
        let guard = self.interrupt_if_host_hangs_up();
        tokio::spawn(async move {
            // The host may have stopped listening.
            let _ = events.send(self.last_message(refusal).await);
            let _ = events.send(Vec::new());
        });
        // An empty event ends the stream, since a blocked handler never drops its sender.
        grpc::respond(
            UnboundedReceiverStream::new(stream).take_while(move |event| {
                let _held_with_the_stream = &guard;
                !event.is_empty()
            }),
        )
    }

    fn interrupt_if_host_hangs_up(&self) -> DropGuard {
        self.call
            .runner
            .interrupt
            .stop_requested
            .clone()
            .drop_guard()
    }

    async fn last_message(self: &Arc<Self>, refusal: Option<Error>) -> Vec<u8> {
        if self.exchange.is_trivial(&self.server.engine) {
            return self.respond(refusal);
        }
        let this = self.clone();
        let work: Work = Arc::new(move |failure| this.respond(failure));
        let supervisor = &self.server.supervisor;
        match refusal {
            Some(refusal) => supervisor.fail(work, refusal).await,
            None => supervisor.supervise(work, &self.call.runner).await,
        }
    }

    fn respond(&self, failure: Option<Error>) -> Vec<u8> {
        let stopwatch = Stopwatch::start();
        let method = self.uri.path().rsplit('/').next().unwrap_or_default();
        // At the top level of severity, so that the author's events carry it at any `TF_LOG`.
        let _span =
            tracing::error_span!("rpc", tf_rpc = method, tf_type = self.exchange.type_name())
                .entered();
        tracing::debug!(
            tf_protocol = self.server.protocol as u8,
            "{method} received"
        );
        let responded = self
            .exchange
            .respond(&self.server.engine, &self.call, failure);
        tracing::debug!(
            duration_ms = stopwatch.milliseconds(),
            ok = !responded.has_error,
            "{method} answered"
        );
        responded.message
    }
}
