//! Which message each method takes.

use super::exchange::{Open, open};
use super::{pb, v5};

pub(super) enum Route {
    Unary(Open),
    Streaming(Open),
    Stop,
    Shutdown,
}

pub(super) fn route(path: &str) -> Option<Route> {
    match path.strip_prefix('/')?.split_once('/')? {
        ("plugin.GRPCController", "Shutdown") => Some(Route::Shutdown),
        ("tfplugin5.Provider", "GetSchema") => {
            Some(Route::Unary(open::<v5::get_provider_schema::Request>))
        }
        ("tfplugin5.Provider" | "tfplugin6.Provider", method) => match method {
            "Stop" | "StopProvider" => Some(Route::Stop),
            "InvokeAction" => Some(Route::Streaming(open::<pb::invoke_action::Request>)),
            "ListResource" => Some(Route::Streaming(open::<pb::list_resource::Request>)),
            _ => unary(method).map(Route::Unary),
        },
        _ => None,
    }
}

/// Where there are two names, the first is protocol 5's.
fn unary(method: &str) -> Option<Open> {
    Some(match method {
        "GetProviderSchema" => open::<pb::get_provider_schema::Request>,
        "GetMetadata" => open::<pb::get_metadata::Request>,
        "GetFunctions" => open::<pb::get_functions::Request>,
        "GetResourceIdentitySchemas" => open::<pb::get_resource_identity_schemas::Request>,
        "PrepareProviderConfig" | "ValidateProviderConfig" => {
            open::<pb::validate_provider_config::Request>
        }
        "Configure" | "ConfigureProvider" => open::<pb::configure_provider::Request>,
        "ValidateResourceTypeConfig" | "ValidateResourceConfig" => {
            open::<pb::validate_resource_config::Request>
        }
        "UpgradeResourceIdentity" => open::<pb::upgrade_resource_identity::Request>,
        "ReadResource" => open::<pb::read_resource::Request>,
        "PlanResourceChange" => open::<pb::plan_resource_change::Request>,
        "ApplyResourceChange" => open::<pb::apply_resource_change::Request>,
        "ImportResourceState" => open::<pb::import_resource_state::Request>,
        "MoveResourceState" => open::<pb::move_resource_state::Request>,
        "GenerateResourceConfig" => open::<pb::generate_resource_config::Request>,
        "ValidateDataSourceConfig" | "ValidateDataResourceConfig" => {
            open::<pb::validate_data_resource_config::Request>
        }
        "ReadDataSource" => open::<pb::read_data_source::Request>,
        "ValidateEphemeralResourceConfig" => {
            open::<pb::validate_ephemeral_resource_config::Request>
        }
        "OpenEphemeralResource" => open::<pb::open_ephemeral_resource::Request>,
        "RenewEphemeralResource" => open::<pb::renew_ephemeral_resource::Request>,
        "CloseEphemeralResource" => open::<pb::close_ephemeral_resource::Request>,
        "ValidateActionConfig" => open::<pb::validate_action_config::Request>,
        "PlanAction" => open::<pb::plan_action::Request>,
        "ValidateListResourceConfig" => open::<pb::validate_list_resource_config::Request>,
        "CallFunction" => open::<pb::call_function::Request>,
        "UpgradeResourceState" => open::<pb::upgrade_resource_state::Request>,
        _ => return None,
    })
}
