//! Calls that describe the provider, which both halves answer.

use super::method::{Description, GET_FUNCTIONS, GET_IDENTITIES};
use super::ported::Ported;
use super::schemas::{decode, decode_provider_schema};
use super::session::Session;
use super::{merge, pb};
use crate::rpc::protocol_5;
use crate::{Protocol, Result};
use bytes::Bytes;
use prost::Message;

pub(super) struct Describer<'a> {
    pub(super) session: &'a Session,
    pub(super) ported: &'a Ported,
    /// The host's.
    pub(super) protocol: Protocol,
}

impl Describer<'_> {
    /// Adds the fallback's part to the Rust half's reply.
    pub(super) async fn complete(&self, asked: Description, own: Bytes) -> Result<Vec<u8>> {
        match asked {
            Description::Schema => self.schema(own).await,
            Description::Identities => self.identities(decode(own)?).await,
            Description::Functions => self.functions(decode(own)?).await,
            Description::Metadata => self.metadata(decode(own)?).await,
        }
    }

    async fn schema(&self, own: Bytes) -> Result<Vec<u8>> {
        // Each command starts with this call.
        self.session.forget_errors().await;
        let own = decode_provider_schema(own, self.protocol)?;
        let fallback = self.session.fetch_schema().await?;
        let merged = merge::provider_schema(own, fallback, self.protocol)?;
        Ok(match self.protocol {
            Protocol::V5 => protocol_5::provider_schema(merged).encode_to_vec(),
            Protocol::V6 => merged.encode_to_vec(),
        })
    }

    async fn identities(
        &self,
        own: pb::get_resource_identity_schemas::Response,
    ) -> Result<Vec<u8>> {
        use pb::get_resource_identity_schemas::Response;
        let child = self.session.started().await?;
        let reply = child.call_if_served(GET_IDENTITIES, &[]).await?;
        let fallback: Response = decode(reply.unwrap_or_default())?;
        let merged = Response {
            identity_schemas: merge::identities(
                own.identity_schemas,
                fallback.identity_schemas,
                self.ported,
            ),
            diagnostics: [own.diagnostics, fallback.diagnostics].concat(),
        };
        Ok(merged.encode_to_vec())
    }

    /// OpenTofu asks for the functions that a provider has only once it is configured.
    async fn functions(&self, own: pb::get_functions::Response) -> Result<Vec<u8>> {
        use pb::get_functions::Response;
        let child = self.session.configured().await?;
        let reply = child.call_if_served(GET_FUNCTIONS, &[]).await?;
        let fallback: Response = decode(reply.unwrap_or_default())?;
        let merged = Response {
            functions: merge::union(own.functions, fallback.functions),
            diagnostics: [own.diagnostics, fallback.diagnostics].concat(),
        };
        Ok(merged.encode_to_vec())
    }

    /// From the schema, which every provider has.
    async fn metadata(&self, mut own: pb::get_metadata::Response) -> Result<Vec<u8>> {
        merge::add_metadata(&mut own, self.session.kept_schema().await?);
        Ok(own.encode_to_vec())
    }
}
