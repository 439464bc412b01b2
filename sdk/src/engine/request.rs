//! The one way into the engine. Whatever goes wrong becomes a diagnostic beside a well-formed reply.

use super::{Call, Engine};
use crate::diagnostic::Diagnostic;
use crate::run::panic;
use crate::{Deferral, Error, Result};
use std::sync::Arc;

/// What the host asks for in one operation.
pub(crate) trait Request {
    type Reply: Default;

    /// Completes "Cannot …", to sum up an error that has no summary.
    fn purpose(&self) -> &'static str;

    /// The type or function that it is about, for the log.
    fn type_name(&self) -> &str {
        ""
    }

    /// Whether answering is quick and runs none of the author's code, and so needs no thread.
    fn is_trivial(&self, _: &Engine) -> bool {
        false
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<Self::Reply>;

    /// Whether a handler may put this off to a later round. Terraform allows that in every apply too,
    /// where no round follows, and then skips a data source as if all were well. So only what it
    /// reports, or never asks for in an apply, may be deferred.
    fn may_be_deferred(&self) -> bool {
        false
    }

    /// The reply that puts it off.
    fn defer(&self, _: Deferral, _: &Engine, _: &Arc<Call>) -> Result<Self::Reply> {
        Ok(Self::Reply::default())
    }

    /// What to send along with the error, once `carry_out` has failed or has been given up on.
    fn after_failure(&self, _: &Engine, _: &Arc<Call>) -> Self::Reply {
        Self::Reply::default()
    }
}

pub(crate) struct Answer<Reply> {
    pub(crate) reply: Reply,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// What the host can do. One that does not say can do nothing.
#[derive(Clone, Copy, Default)]
pub(crate) struct ClientCapabilities {
    pub(crate) deferral_allowed: bool,
    pub(crate) write_only_attributes_allowed: bool,
    pub(crate) computed_blocks_allowed: bool,
}

impl Engine {
    pub(crate) fn answer<R: Request>(&self, request: &R, call: &Arc<Call>) -> Answer<R::Reply> {
        call.type_name.get_or_init(|| request.type_name().into());
        match panic::catch(|| self.carry_out_or_defer(request, call)) {
            Ok(reply) => conclude(reply, call),
            Err(error) => self.answer_failure(request, error, call),
        }
    }

    fn carry_out_or_defer<R: Request>(&self, request: &R, call: &Arc<Call>) -> Result<R::Reply> {
        request.carry_out(self, call).or_else(|error| {
            let Some(reason) = error.deferral().filter(|_| request.may_be_deferred()) else {
                return Err(error);
            };
            call.diagnostics.warn(error);
            request.defer(reason, self, call)
        })
    }

    /// Answers without running a handler: the request was unreadable, or its handler will not return.
    pub(crate) fn answer_failure<R: Request>(
        &self,
        request: &R,
        error: Error,
        call: &Arc<Call>,
    ) -> Answer<R::Reply> {
        call.diagnostics
            .fail(error.or_summary(|| format!("Cannot {}", request.purpose())));
        let reply = panic::catch(|| Ok(request.after_failure(self, call)));
        conclude(reply.unwrap_or_default(), call)
    }
}

fn conclude<Reply>(reply: Reply, call: &Call) -> Answer<Reply> {
    if let Some(stray) = panic::take_stray() {
        call.diagnostics.warn(stray);
    }
    Answer {
        reply,
        diagnostics: call.diagnostics.take(),
    }
}
