//! Another provider, asked what it would validate and plan. Nothing here applies or reads.

use super::with_unknowns;
use crate::Result;
use crate::fallback::child::{Child, Echo, Launch, MethodName};
use crate::fallback::method::{CONFIGURE, GET_SCHEMA, PLAN, VALIDATE_RESOURCE};
use crate::fallback::schemas::{decode, is_error};
use crate::fallback::setup::argument_at;
use crate::value::{Type, json, msgpack};
use prost::Message;
use serde_json::Value as Json;
use std::path::Path;
use tfsdk_proto::tfplugin6 as pb;
use tokio::runtime::Runtime;

const HOST: pb::ClientCapabilities = pb::ClientCapabilities {
    deferral_allowed: false,
    write_only_attributes_allowed: true,
    store_planned_private: false,
    computed_blocks_allowed: true,
};

/// A running provider. Values are as a state file has them, and a call fails once it has crashed.
pub struct Original {
    child: Child,
    runtime: Runtime,
}

impl std::fmt::Debug for Original {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Original").finish_non_exhaustive()
    }
}

/// One of its errors.
#[derive(Clone, Debug, PartialEq)]
pub struct Complaint {
    /// Such as `rule.port`, with no index; empty if it names none.
    pub argument: String,
    /// Its summary, then its detail.
    pub text: String,
}

/// What it plans.
#[derive(Clone, Debug)]
pub struct OriginalPlan {
    /// With [`unknown`](crate::tooling::unknown) for what is known after apply.
    pub values: Json,
    /// The attributes that replace the object if they change.
    pub requires_replace: Vec<String>,
    /// Whether it says so, by `legacy_type_system`.
    pub is_of_sdkv2: bool,
}

impl Original {
    /// As Terraform would, which first asks for the schema.
    pub fn launch(binary: &Path) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let launch = Launch {
            binary: binary.to_owned(),
            echo: Echo::Nothing,
        };
        let child = runtime.block_on(Child::launch(&launch))?;
        let original = Self { child, runtime };
        original
            .runtime
            .block_on(original.child.call(GET_SCHEMA, &[]))?;
        Ok(original)
    }

    /// It may log in.
    pub fn configure(&self, ty: &Type, config: &Json) -> Result<Vec<Complaint>> {
        let request = pb::configure_provider::Request {
            terraform_version: "1.15.0".into(),
            config: encoded(config, ty)?,
            client_capabilities: Some(HOST),
        };
        let reply: pb::configure_provider::Response = self.call(CONFIGURE, &request)?;
        Ok(complaints(&reply.diagnostics))
    }

    /// Returns its errors.
    pub fn validate(&self, type_name: &str, ty: &Type, config: &Json) -> Result<Vec<Complaint>> {
        let request = pb::validate_resource_config::Request {
            type_name: type_name.into(),
            config: encoded(config, ty)?,
            client_capabilities: Some(HOST),
        };
        let reply: pb::validate_resource_config::Response =
            self.call(VALIDATE_RESOURCE, &request)?;
        Ok(complaints(&reply.diagnostics))
    }

    /// From the prior state, the host's proposal, and the configuration.
    pub fn plan(
        &self,
        type_name: &str,
        ty: &Type,
        [prior, proposed, config]: [&Json; 3],
    ) -> Result<Result<OriginalPlan, Vec<Complaint>>> {
        let request = pb::plan_resource_change::Request {
            type_name: type_name.into(),
            prior_state: encoded(prior, ty)?,
            proposed_new_state: encoded(proposed, ty)?,
            config: encoded(config, ty)?,
            client_capabilities: Some(HOST),
            ..Default::default()
        };
        let reply: pb::plan_resource_change::Response = self.call(PLAN, &request)?;
        let errors = complaints(&reply.diagnostics);
        if !errors.is_empty() {
            return Ok(Err(errors));
        }
        let planned = msgpack::decode(&reply.planned_state.unwrap_or_default().msgpack, ty)?;
        Ok(Ok(OriginalPlan {
            values: with_unknowns(&planned),
            requires_replace: reply.requires_replace.iter().map(argument_at).collect(),
            is_of_sdkv2: reply.legacy_type_system,
        }))
    }

    fn call<Reply: Message + Default>(
        &self,
        method: MethodName,
        request: &impl Message,
    ) -> Result<Reply> {
        decode(
            self.runtime
                .block_on(self.child.call(method, &request.encode_to_vec()))?,
        )
    }
}

impl Drop for Original {
    fn drop(&mut self) {
        self.runtime.block_on(self.child.shut_down());
    }
}

fn encoded(value: &Json, ty: &Type) -> Result<Option<pb::DynamicValue>> {
    let value = json::decode(value.to_string().as_bytes(), ty)?;
    Ok(Some(pb::DynamicValue {
        msgpack: msgpack::encode(&value, ty)?.into(),
        ..Default::default()
    }))
}

fn complaints(diagnostics: &[pb::Diagnostic]) -> Vec<Complaint> {
    let complaint = |it: &pb::Diagnostic| Complaint {
        argument: it.attribute.as_ref().map(argument_at).unwrap_or_default(),
        text: format!("{}: {}", it.summary, it.detail)
            .trim_end_matches([':', ' '])
            .to_owned(),
    };
    diagnostics
        .iter()
        .filter(|it| is_error(it))
        .map(complaint)
        .collect()
}
