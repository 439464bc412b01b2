//! The host's calls about the provider block, kept for one half until it is needed.

use super::child::MethodName;
use super::method::{CONFIGURE, VALIDATE};
use super::schemas::{decode, is_error};
use super::{pb, untyped};
use crate::engine::login::PassedOnBlock;
use crate::{Error, Result};
use bytes::Bytes;
use pb::attribute_path::step::Selector;
use prost::Message;
use std::collections::VecDeque;

#[derive(Default)]
pub(super) struct Setup {
    unsent: VecDeque<(MethodName, Bytes)>,
    /// They fail every call to that half, since the host would have made none after them.
    errors: Vec<pb::Diagnostic>,
    warnings: Vec<pb::Diagnostic>,
}

impl Setup {
    /// Under `--debug` one process is configured again and again, and only the last time counts.
    pub(super) fn remember(&mut self, method: MethodName, request: Bytes) {
        self.errors.clear();
        self.unsent.retain(|(earlier, _)| *earlier != method);
        self.unsent.push_back((method, request));
    }

    /// Under `--debug` the next command may have no provider block, which the host does not validate.
    pub(super) fn forget_errors(&mut self) {
        self.errors.clear();
    }

    /// Changes the block that has yet to be sent.
    pub(super) fn rewrite(&mut self, passed_on: &PassedOnBlock) -> Result<()> {
        for (_, bytes) in self.unsent.iter_mut().filter(|it| it.0 == CONFIGURE) {
            let mut request: pb::configure_provider::Request = decode(bytes.clone())?;
            request.config = Some(untyped::overlaid(
                &request.config,
                &passed_on.msgpack,
                &passed_on.names,
            )?);
            *bytes = request.encode_to_vec().into();
        }
        Ok(())
    }

    /// Brings the half to where it would be if it had served the host from the start.
    pub(super) async fn replay<Reply: Future<Output = Result<Bytes>>>(
        &mut self,
        send: impl Fn(MethodName, Bytes) -> Reply,
    ) -> Result<()> {
        while let Some((method, request)) = self.unsent.front() {
            let reply = send(*method, request.clone()).await?;
            let diagnostics = diagnostics_in(*method, reply)?;
            self.unsent.pop_front();
            let (errors, warnings) = diagnostics.into_iter().map(reworded).partition(is_error);
            self.errors = errors;
            self.warnings.extend::<Vec<_>>(warnings);
            if !self.errors.is_empty() {
                self.unsent.clear();
            }
        }
        let Some((first, others)) = self.errors.split_first() else {
            return Ok(());
        };
        let mut error = Error::new(&first.summary).detail(&first.detail);
        for other in others {
            error = error.detail(format!("{}: {}", other.summary, other.detail));
        }
        Err(error)
    }

    pub(super) fn take_warnings(&mut self) -> Vec<pb::Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}

fn diagnostics_in(method: MethodName, reply: Bytes) -> Result<Vec<pb::Diagnostic>> {
    Ok(match method {
        VALIDATE => decode::<pb::validate_provider_config::Response>(reply)?.diagnostics,
        _ => decode::<pb::configure_provider::Response>(reply)?.diagnostics,
    })
}

/// Such as `rule.port`, with no index or key.
pub(crate) fn argument_at(path: &pb::AttributePath) -> String {
    let names = path.steps.iter().filter_map(|step| match &step.selector {
        Some(Selector::AttributeName(name)) => Some(&**name),
        _ => None,
    });
    Vec::from_iter(names).join(".")
}

/// It will be shown at a resource, in which its path would mean something else.
fn reworded(mut diagnostic: pb::Diagnostic) -> pb::Diagnostic {
    let path = diagnostic.attribute.take().unwrap_or_default();
    let place = match argument_at(&path).as_str() {
        "" => "the provider block".to_owned(),
        argument => format!("`{argument}` in the provider block"),
    };
    let detail = format!("{}\n\nThis is about {place}.", diagnostic.detail);
    diagnostic.detail = detail.trim_start().to_owned();
    diagnostic
}
