//! Gives each call a thread, and answers for it if it will not return. The transport thread runs no
//! author's code, so Stop and Shutdown always answer.

use super::exchange::{Exchange, Handler};
use super::grpc::{self, Response};
use super::{Route, route, workers};
use crate::engine::Engine;
use crate::engine::call::Call;
use crate::registry::provider::ProviderType;
use crate::run::{GRACE, Runner};
use crate::sync::lock;
use crate::{Error, Protocol};
use bytes::Bytes;
use hyper::Request;
use hyper::body::Incoming;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;

/// How long a handler's thread gets to drop it, before it is taken to be blocked.
const UNWINDING: Duration = Duration::from_millis(500);

pub(crate) struct Server {
    pub(super) protocol: Protocol,
    define: fn() -> ProviderType,
    /// Built by the first call, so that the handshake waits for none of the author's code.
    pub(super) engine: OnceLock<Engine>,
    /// Replaced by each Stop, which interrupts only the calls in flight.
    running: Mutex<CancellationToken>,
    closing: CancellationToken,
    /// Has a receiver for each call in flight.
    in_flight: watch::Sender<()>,
    pub(crate) shutdown_requested: CancellationToken,
}

impl Server {
    pub(crate) fn new(protocol: Protocol, define: fn() -> ProviderType) -> Self {
        Self {
            protocol,
            define,
            engine: OnceLock::new(),
            running: Mutex::default(),
            closing: CancellationToken::new(),
            in_flight: watch::Sender::new(()),
            shutdown_requested: CancellationToken::new(),
        }
    }

    pub(super) fn engine(&self) -> &Engine {
        self.engine.get_or_init(|| Engine::new((self.define)()))
    }

    /// Drops every handler, which kills the child processes that they own.
    pub(crate) async fn close(&self) {
        self.closing.cancel();
        let _ = tokio::time::timeout(UNWINDING, self.in_flight.closed()).await;
    }

    pub(crate) async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let Some(route) = route(head.uri.path()) else {
            return grpc::unimplemented(head.uri.path());
        };
        let request = grpc::receive(body).await;
        let (handler, is_streaming) = match route {
            Route::Unary(handler) | Route::UnaryOrTrivial(handler, _) => (handler, false),
            Route::Streaming(handler) => (handler, true),
            Route::Stop | Route::Shutdown => {
                tracing::debug!("{} received", head.uri.path());
                std::mem::take(&mut *lock(&self.running)).cancel();
                if matches!(route, Route::Shutdown) {
                    self.shutdown_requested.cancel();
                }
                return grpc::respond(tokio_stream::once(Vec::new()));
            }
        };

        let told = lock(&self.running).child_token();
        let interrupt_if_host_hangs_up = told.clone().drop_guard();
        let call = Arc::new(Call::new(Runner::new(
            told,
            self.closing.child_token(),
            Handle::current(),
        )));
        let (events, stream) = is_streaming.then(mpsc::unbounded_channel).unzip();
        let (request, refusal) = request.map_or_else(
            |error| (Bytes::new(), Some(error)),
            |request| (request, None),
        );
        let exchange = Arc::new(Exchange {
            server: self,
            uri: head.uri,
            request,
            call,
            events,
        });
        let Some(stream) = stream else {
            let reply = match route {
                Route::UnaryOrTrivial(_, is_trivial) if is_trivial(&exchange) => {
                    handler(&exchange, refusal)
                }
                _ => supervise(exchange, handler, refusal).await,
            };
            interrupt_if_host_hangs_up.disarm();
            return grpc::respond(tokio_stream::once(reply));
        };
        tokio::spawn(async move {
            let last = supervise(exchange.clone(), handler, refusal).await;
            exchange.send(last);
            exchange.send(Vec::new());
        });
        // An empty event ends the stream, since a blocked handler never drops its sender.
        grpc::respond(
            UnboundedReceiverStream::new(stream).take_while(move |event| {
                let _held_with_the_stream = &interrupt_if_host_hangs_up;
                !event.is_empty()
            }),
        )
    }
}

async fn supervise(exchange: Arc<Exchange>, handler: Handler, refusal: Option<Error>) -> Vec<u8> {
    let start = |refusal: Option<Error>| {
        let (exchange, counted) = (exchange.clone(), exchange.server.in_flight.subscribe());
        workers::run(move || (handler(&exchange, refusal), drop(counted)).0)
    };
    let blocked = async {
        exchange
            .call
            .runner
            .interrupt
            .stop_requested
            .cancelled()
            .await;
        tokio::time::sleep(GRACE + UNWINDING).await;
    };
    let failure = tokio::select! {
        biased;
        finished = start(refusal) => match finished {
            Ok(reply) => return reply,
            Err(crash) => Error::from(crash),
        },
        () = blocked => exchange.call.runner.interrupt.error().detail("The provider's code is blocked, and was left running."),
    };
    // With no thread to be had, failing here is better than an empty reply, which would forget the object.
    let last_resort = |error| handler(&exchange, Some(Error::from(error)));
    start(Some(failure)).await.unwrap_or_else(last_resort)
}
