//! Calls about the provider as a whole.

use super::exchange::{Exchange, Rpc};
use super::{pb, schema, v5};
use crate::{Protocol, Result};

impl Rpc for pb::get_provider_schema::Request {
    type Reply = pb::get_provider_schema::Response;
    const PURPOSE: &'static str = "describe the provider";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        schema::describe(&exchange.engine().provider, Protocol::V6)
    }
}

impl Rpc for v5::get_provider_schema::Request {
    type Reply = v5::get_provider_schema::Response;
    const PURPOSE: &'static str = "describe the provider";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        schema::describe(&exchange.engine().provider, Protocol::V5).map(schema::for_protocol_5)
    }
}

impl Rpc for pb::get_resource_identity_schemas::Request {
    type Reply = pb::get_resource_identity_schemas::Response;
    const PURPOSE: &'static str = "describe the identities";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        Ok(Self::Reply {
            identity_schemas: schema::identities(&exchange.engine().provider),
            ..Default::default()
        })
    }
}

impl Rpc for pb::get_functions::Request {
    type Reply = pb::get_functions::Response;
    const PURPOSE: &'static str = "describe the functions";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        Ok(Self::Reply {
            functions: schema::functions(&exchange.engine().provider),
            ..Default::default()
        })
    }
}

impl Rpc for pb::get_metadata::Request {
    type Reply = pb::get_metadata::Response;
    const PURPOSE: &'static str = "describe the provider";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let provider = &exchange.engine().provider;
        macro_rules! names {
            ($catalog:ident, $message:ident { $field:ident }) => {
                provider
                    .$catalog
                    .names()
                    .map(|name| pb::get_metadata::$message {
                        $field: name.to_owned(),
                    })
                    .collect()
            };
        }
        Ok(Self::Reply {
            server_capabilities: Some(schema::CAPABILITIES),
            resources: names!(resources, ResourceMetadata { type_name }),
            data_sources: names!(data_sources, DataSourceMetadata { type_name }),
            ephemeral_resources: names!(ephemerals, EphemeralResourceMetadata { type_name }),
            list_resources: names!(lists, ListResourceMetadata { type_name }),
            actions: names!(actions, ActionMetadata { type_name }),
            functions: names!(functions, FunctionMetadata { name }),
            diagnostics: Vec::new(),
        })
    }
}

impl Rpc for pb::validate_provider_config::Request {
    type Reply = pb::validate_provider_config::Response;
    const PURPOSE: &'static str = "validate the provider block";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let schema = &exchange.engine().provider.config.get()?.schema;
        exchange.engine().validate_provider(
            schema,
            exchange.decode(schema, self.config, "configuration")?,
            &exchange.call,
        );
        Ok(Self::Reply::default())
    }
}

impl Rpc for pb::configure_provider::Request {
    type Reply = pb::configure_provider::Response;
    const PURPOSE: &'static str = "configure the provider";

    fn answer(self, exchange: &Exchange) -> Result<Self::Reply> {
        let schema = &exchange.engine().provider.config.get()?.schema;
        exchange.engine().configure(
            schema,
            exchange.decode(schema, self.config, "configuration")?,
            &exchange.call,
        )?;
        Ok(Self::Reply::default())
    }
}
