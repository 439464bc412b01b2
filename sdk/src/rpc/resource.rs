//! Calls about managed resources.

use super::exchange::{Events, Reply, Translate};
use super::{pb, wire};
use crate::diagnostic::Diagnostic;
use crate::engine::StoredInstance;
use crate::engine::apply::ApplyResourceChange;
use crate::engine::generate::GenerateResourceConfig;
use crate::engine::import::ImportResourceState;
use crate::engine::move_state::MoveResourceState;
use crate::engine::plan::PlanResourceChange;
use crate::engine::read::ReadResource;
use crate::engine::upgrade::{UpgradeResourceIdentity, UpgradeResourceState};
use pb::import_resource_state::ImportedResource;

impl Translate for pb::upgrade_resource_state::Request {
    type Request = UpgradeResourceState;
    type Response = pb::upgrade_resource_state::Response;

    fn request(self, _: &Events) -> UpgradeResourceState {
        UpgradeResourceState {
            type_name: self.type_name,
            version: self.version,
            state: wire::raw_state(self.raw_state),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            upgraded_state: wire::dynamic_value(reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::upgrade_resource_identity::Request {
    type Request = UpgradeResourceIdentity;
    type Response = pb::upgrade_resource_identity::Response;

    fn request(self, _: &Events) -> UpgradeResourceIdentity {
        UpgradeResourceIdentity {
            type_name: self.type_name,
            version: self.version,
            identity: wire::raw_state(self.raw_identity),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            upgraded_identity: wire::identity_data(reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::read_resource::Request {
    type Request = ReadResource;
    type Response = pb::read_resource::Response;

    fn request(self, _: &Events) -> ReadResource {
        ReadResource {
            type_name: self.type_name,
            current: StoredInstance {
                state: wire::encoded(self.current_state),
                private: self.private,
                identity: wire::encoded_identity(self.current_identity),
            },
            provider_meta: wire::encoded(self.provider_meta),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            new_state: wire::dynamic_value(reply.instance.state),
            private: reply.instance.private,
            new_identity: wire::identity_data(reply.instance.identity),
            deferred: wire::deferred(reply.deferred),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::plan_resource_change::Request {
    type Request = PlanResourceChange;
    type Response = pb::plan_resource_change::Response;

    fn request(self, _: &Events) -> PlanResourceChange {
        PlanResourceChange {
            type_name: self.type_name,
            prior: StoredInstance {
                state: wire::encoded(self.prior_state),
                private: self.prior_private,
                identity: wire::encoded_identity(self.prior_identity),
            },
            first_private: self.planned_private,
            config: wire::encoded(self.config),
            provider_meta: wire::encoded(self.provider_meta),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            planned_state: wire::dynamic_value(reply.planned.state),
            planned_private: reply.planned.private,
            planned_identity: wire::identity_data(reply.planned.identity),
            requires_replace: reply.requires_replace.into_iter().map(wire::path).collect(),
            deferred: wire::deferred(reply.deferred),
            diagnostics: wire::diagnostics(diagnostics),
            ..Default::default()
        }
    }
}

impl Translate for pb::apply_resource_change::Request {
    type Request = ApplyResourceChange;
    type Response = pb::apply_resource_change::Response;

    fn request(self, _: &Events) -> ApplyResourceChange {
        ApplyResourceChange {
            type_name: self.type_name,
            prior_state: wire::encoded(self.prior_state),
            planned: StoredInstance {
                state: wire::encoded(self.planned_state),
                private: self.planned_private,
                identity: wire::encoded_identity(self.planned_identity),
            },
            config: wire::encoded(self.config),
            provider_meta: wire::encoded(self.provider_meta),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            new_state: wire::dynamic_value(reply.state),
            private: reply.private,
            new_identity: wire::identity_data(reply.identity),
            diagnostics: wire::diagnostics(diagnostics),
            ..Default::default()
        }
    }
}

impl Translate for pb::import_resource_state::Request {
    type Request = ImportResourceState;
    type Response = pb::import_resource_state::Response;

    fn request(self, _: &Events) -> ImportResourceState {
        ImportResourceState {
            type_name: self.type_name,
            id: self.id,
            identity: wire::encoded_identity(self.identity),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        let imported = reply.instance.map(|instance| ImportedResource {
            type_name: reply.type_name,
            state: wire::dynamic_value(instance.state),
            private: instance.private,
            identity: wire::identity_data(instance.identity),
        });
        Self::Response {
            imported_resources: Vec::from_iter(imported),
            deferred: wire::deferred(reply.deferred),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::move_resource_state::Request {
    type Request = MoveResourceState;
    type Response = pb::move_resource_state::Response;

    fn request(self, _: &Events) -> MoveResourceState {
        MoveResourceState {
            target_type_name: self.target_type_name,
            source_provider_address: self.source_provider_address,
            source_type_name: self.source_type_name,
            source_version: self.source_schema_version,
            source_state: wire::raw_state(self.source_state),
            source_private: self.source_private,
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            target_state: wire::dynamic_value(reply.state),
            target_private: reply.private,
            target_identity: wire::identity_data(reply.identity),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::generate_resource_config::Request {
    type Request = GenerateResourceConfig;
    type Response = pb::generate_resource_config::Response;

    fn request(self, _: &Events) -> GenerateResourceConfig {
        GenerateResourceConfig {
            type_name: self.type_name,
            state: wire::encoded(self.state),
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            config: wire::dynamic_value(reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}
