//! One request and its reply. Whatever goes wrong becomes a diagnostic in a well-formed reply.

use super::{Server, grpc, pb, wire};
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::engine::call::Call;
use crate::run::Stopwatch;
use crate::run::panic;
use crate::value::limits::MAX_MESSAGE_BYTES;
use crate::{Error, Result};
use bytes::Bytes;
use prost::Message;
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;

/// Makes the reply; given an error, the reply for having failed with it.
pub(super) type Handler = fn(&Exchange, Option<Error>) -> Vec<u8>;

#[derive(Clone)]
pub(super) struct Exchange {
    pub(super) server: Arc<Server>,
    pub(super) uri: hyper::Uri,
    pub(super) request: Bytes,
    pub(super) call: Arc<Call>,
    pub(super) events: Option<UnboundedSender<Vec<u8>>>,
}

impl Exchange {
    pub(super) fn engine(&self) -> &Engine {
        self.server.engine()
    }

    pub(super) fn send(&self, event: Vec<u8>) {
        // The host may have stopped listening.
        let _ = self.events.as_ref().map(|events| events.send(event));
    }

    /// Asks for a later round, if the provider's configuration is unknown and the host allows it.
    pub(super) fn deferral(&self, host: Option<pb::ClientCapabilities>) -> Option<pb::Deferred> {
        let defers =
            host.is_some_and(|host| host.deferral_allowed) && self.engine().waiting_for().is_some();
        defers.then_some(pb::Deferred {
            reason: pb::deferred::Reason::ProviderConfigUnknown.into(),
        })
    }
}

pub(super) trait Reply: Message + Default {
    fn attach(&mut self, diagnostics: Vec<Diagnostic>);
}

pub(super) trait Rpc: Message + Default {
    type Reply: Reply;

    /// Completes "Cannot …", to sum up an error that has no summary.
    const PURPOSE: &'static str;
    /// Whether the reply is the only record of something, and so is sent whatever its size.
    const IS_IRREPLACEABLE: bool = false;

    /// The resource type or function, for the log.
    fn subject(&self) -> &str {
        ""
    }

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply>;

    /// What to send along with the error, after `answer` failed or was given up on.
    fn rescue(self, exchange: &Exchange) -> Self::Reply {
        let _ = exchange;
        Self::Reply::default()
    }
}

pub(super) fn serve<R: Rpc>(exchange: &Exchange, failure: Option<Error>) -> Vec<u8> {
    let (stopwatch, call) = (Stopwatch::start(), &exchange.call);
    let decode = || {
        R::decode(exchange.request.clone())
            .map_err(|error| Error::from(error).summary("Invalid request"))
    };
    let request = failure.map_or_else(decode, Err);
    let _span = enter(exchange, request.as_ref().map_or("", R::subject));

    let answered = request.and_then(|request| panic::catch(|| request.answer(exchange)));
    let answered = answered.and_then(|reply| {
        if R::IS_IRREPLACEABLE {
            Ok(reply)
        } else {
            fitting(reply)
        }
    });
    let mut reply = answered.unwrap_or_else(|error| {
        call.diagnostics
            .fail(error.or_summary(|| format!("Cannot {}", R::PURPOSE)));
        panic::catch(|| Ok(decode()?.rescue(exchange))).unwrap_or_default()
    });
    reply.attach(conclude(exchange, stopwatch));
    reply.encode_to_vec()
}

pub(super) fn fitting<M: Message>(message: M) -> Result<M> {
    match message.encoded_len() {
        size if size > MAX_MESSAGE_BYTES => Err(grpc::too_large(
            "reply",
            &format!("It is {} MiB.", size.div_ceil(1 << 20)),
        )),
        _ => Ok(message),
    }
}

fn method(exchange: &Exchange) -> &str {
    exchange.uri.path().rsplit('/').next().unwrap_or_default()
}

fn enter(exchange: &Exchange, subject: &str) -> tracing::span::EnteredSpan {
    // At the top level of severity, so that the author's events carry it at any `TF_LOG`.
    let span = tracing::error_span!("rpc", tf_rpc = method(exchange), tf_type = subject).entered();
    tracing::debug!(
        tf_protocol = exchange.server.protocol as u8,
        "{} received",
        method(exchange)
    );
    span
}

fn conclude(exchange: &Exchange, stopwatch: Stopwatch) -> Vec<Diagnostic> {
    let (ok, duration_ms) = (
        !exchange.call.diagnostics.has_error(),
        stopwatch.milliseconds(),
    );
    tracing::debug!(duration_ms, ok, "{} answered", method(exchange));
    panic::take_stray()
        .into_iter()
        .for_each(|stray| exchange.call.diagnostics.warn(stray));
    exchange.call.diagnostics.take()
}

macro_rules! replies {
    ($($reply:ty),* $(,)?) => {$(
        impl Reply for $reply {
            fn attach(&mut self, diagnostics: Vec<Diagnostic>) {
                self.diagnostics = wire::diagnostics(diagnostics);
            }
        }
    )*};
}
replies!(
    super::v5::get_provider_schema::Response,
    pb::apply_resource_change::Response,
    pb::close_ephemeral_resource::Response,
    pb::configure_provider::Response,
    pb::generate_resource_config::Response,
    pb::get_functions::Response,
    pb::get_metadata::Response,
    pb::get_provider_schema::Response,
    pb::get_resource_identity_schemas::Response,
    pb::import_resource_state::Response,
    pb::move_resource_state::Response,
    pb::open_ephemeral_resource::Response,
    pb::plan_action::Response,
    pb::plan_resource_change::Response,
    pb::read_data_source::Response,
    pb::read_resource::Response,
    pb::renew_ephemeral_resource::Response,
    pb::upgrade_resource_identity::Response,
    pb::upgrade_resource_state::Response,
    pb::validate_action_config::Response,
    pb::validate_data_resource_config::Response,
    pb::validate_ephemeral_resource_config::Response,
    pb::validate_list_resource_config::Response,
    pb::validate_provider_config::Response,
    pb::validate_resource_config::Response,
);
