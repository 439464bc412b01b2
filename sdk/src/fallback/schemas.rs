//! Asks a provider for its schemas.

use super::child::{Child, Echo, Launch};
use super::method::{GET_IDENTITIES, GET_SCHEMA};
use super::{pb, v5};
use crate::rpc::protocol_6;
use crate::{Error, Protocol, Result, ResultExt};
use bytes::Bytes;
use prost::Message;
use std::collections::BTreeMap;
use std::path::Path;

pub(crate) type ProviderSchema = pb::get_provider_schema::Response;
pub(crate) type Identities = BTreeMap<String, pb::ResourceIdentitySchema>;

/// All that a provider says about itself, in protocol 6's layout.
pub(crate) struct Schemas {
    pub(crate) protocol: Protocol,
    pub(crate) provider: ProviderSchema,
    pub(crate) identities: Identities,
}

impl Schemas {
    /// Launches the binary, asks it, and stops it.
    pub(crate) fn of(binary: &Path) -> Result<Self> {
        let launch = Launch {
            binary: binary.to_owned(),
            echo: Echo::Nothing,
        };
        let ask = || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?;
            runtime.block_on(async {
                let child = Child::launch(&launch).await?;
                let schemas = Self::ask(&child).await;
                child.shut_down().await;
                schemas
            })
        };
        // On a thread of its own, since the caller's may be running a runtime.
        let outcome = std::thread::scope(|scope| scope.spawn(ask).join());
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    async fn ask(child: &Child) -> Result<Self> {
        let provider = provider_schema(child).await?;
        let identities = child.call_if_served(GET_IDENTITIES, &[]).await?;
        let identities: pb::get_resource_identity_schemas::Response =
            decode(identities.unwrap_or_default())?;
        refuse_errors(&identities.diagnostics)?;
        Ok(Self {
            protocol: child.protocol,
            provider,
            identities: identities.identity_schemas,
        })
    }
}

pub(super) async fn provider_schema(child: &Child) -> Result<ProviderSchema> {
    let reply = child.call(GET_SCHEMA, &[]).await?;
    let schema = decode_provider_schema(reply, child.protocol)?;
    refuse_errors(&schema.diagnostics)?;
    Ok(schema)
}

pub(super) fn decode_provider_schema(reply: Bytes, protocol: Protocol) -> Result<ProviderSchema> {
    match protocol {
        Protocol::V5 => {
            decode::<v5::get_provider_schema::Response>(reply).map(protocol_6::provider_schema)
        }
        Protocol::V6 => decode(reply),
    }
}

pub(crate) fn decode<M: Message + Default>(message: Bytes) -> Result<M> {
    M::decode(message).summary("Invalid message to or from the fallback provider")
}

pub(crate) fn is_error(diagnostic: &pb::Diagnostic) -> bool {
    diagnostic.severity() == pb::diagnostic::Severity::Error
}

fn refuse_errors(diagnostics: &[pb::Diagnostic]) -> Result<()> {
    let errors = diagnostics.iter().filter(|it| is_error(it));
    let errors: Vec<_> = errors
        .map(|it| format!("{}: {}", it.summary, it.detail))
        .collect();
    if errors.is_empty() {
        return Ok(());
    }
    Err(Error::new("The fallback provider cannot describe itself").detail(errors.join("\n\n")))
}
