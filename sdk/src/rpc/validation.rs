//! The calls that validate a block.

use super::exchange::{Events, Reply, Translate};
use super::{pb, wire};
use crate::diagnostic::Diagnostic;
use crate::engine::validate::{Block, ValidateConfig};

impl Translate for pb::validate_provider_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_provider_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::Provider,
            type_name: String::new(),
            config: wire::encoded(self.config),
            host: Default::default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::validate_resource_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_resource_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::Resource,
            type_name: self.type_name,
            config: wire::encoded(self.config),
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::validate_data_resource_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_data_resource_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::DataSource,
            type_name: self.type_name,
            config: wire::encoded(self.config),
            host: Default::default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::validate_ephemeral_resource_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_ephemeral_resource_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::Ephemeral,
            type_name: self.type_name,
            config: wire::encoded(self.config),
            host: Default::default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::validate_action_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_action_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::Action,
            type_name: self.action_type,
            config: wire::encoded(self.config),
            host: Default::default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::validate_list_resource_config::Request {
    type Request = ValidateConfig;
    type Response = pb::validate_list_resource_config::Response;

    fn request(self, _: &Events) -> ValidateConfig {
        ValidateConfig {
            block: Block::List,
            type_name: self.type_name,
            config: wire::encoded(self.config),
            host: Default::default(),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}
