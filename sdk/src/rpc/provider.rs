//! Calls about the provider as a whole.

use super::exchange::{Events, Reply, Translate};
use super::{pb, protocol_5, schema, v5, wire};
use crate::Protocol;
use crate::diagnostic::Diagnostic;
use crate::engine::configure::ConfigureProvider;
use crate::engine::describe::{
    GetFunctions, GetMetadata, GetProviderSchema, GetResourceIdentitySchemas,
};

impl Translate for pb::get_provider_schema::Request {
    type Request = GetProviderSchema;
    type Response = pb::get_provider_schema::Response;

    fn request(self, _: &Events) -> GetProviderSchema {
        GetProviderSchema {
            protocol: Protocol::V6,
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
            ..schema::provider(&reply, Protocol::V6)
        }
    }
}

impl Translate for v5::get_provider_schema::Request {
    type Request = GetProviderSchema;
    type Response = v5::get_provider_schema::Response;

    fn request(self, _: &Events) -> GetProviderSchema {
        GetProviderSchema {
            protocol: Protocol::V5,
        }
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        protocol_5::provider_schema(pb::get_provider_schema::Response {
            diagnostics: wire::diagnostics(diagnostics),
            ..schema::provider(&reply, Protocol::V5)
        })
    }
}

impl Translate for pb::get_resource_identity_schemas::Request {
    type Request = GetResourceIdentitySchemas;
    type Response = pb::get_resource_identity_schemas::Response;

    fn request(self, _: &Events) -> GetResourceIdentitySchemas {
        GetResourceIdentitySchemas
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            identity_schemas: schema::identities(&reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::get_functions::Request {
    type Request = GetFunctions;
    type Response = pb::get_functions::Response;

    fn request(self, _: &Events) -> GetFunctions {
        GetFunctions
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            functions: schema::functions(&reply),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

impl Translate for pb::get_metadata::Request {
    type Request = GetMetadata;
    type Response = pb::get_metadata::Response;

    fn request(self, _: &Events) -> GetMetadata {
        GetMetadata
    }

    fn response(reply: Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        use pb::get_metadata::*;
        Response {
            server_capabilities: Some(schema::CAPABILITIES),
            resources: each(reply.resources, |type_name| ResourceMetadata { type_name }),
            data_sources: each(reply.data_sources, |type_name| DataSourceMetadata {
                type_name,
            }),
            ephemeral_resources: each(reply.ephemerals, |type_name| EphemeralResourceMetadata {
                type_name,
            }),
            list_resources: each(reply.lists, |type_name| ListResourceMetadata { type_name }),
            actions: each(reply.actions, |type_name| ActionMetadata { type_name }),
            functions: each(reply.functions, |name| FunctionMetadata { name }),
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}

fn each<M>(names: Vec<String>, message: fn(String) -> M) -> Vec<M> {
    names.into_iter().map(message).collect()
}

impl Translate for pb::configure_provider::Request {
    type Request = ConfigureProvider;
    type Response = pb::configure_provider::Response;

    fn request(self, _: &Events) -> ConfigureProvider {
        ConfigureProvider {
            config: wire::encoded(self.config),
            host_version: self.terraform_version,
            host: wire::capabilities(self.client_capabilities),
        }
    }

    fn response((): Reply<Self>, diagnostics: Vec<Diagnostic>) -> Self::Response {
        Self::Response {
            diagnostics: wire::diagnostics(diagnostics),
        }
    }
}
