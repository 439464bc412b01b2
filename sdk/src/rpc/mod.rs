//! Protocols 5 and 6, written once: decode, call the engine, encode. They differ only in method
//! names and in how schemas are laid out.

mod exchange;
mod grpc;
mod provider;
mod resource;
pub(crate) mod schema;
mod server;
mod stateless;
mod wire;
mod workers;

pub(crate) use server::Server;

use exchange::{Exchange, Handler, serve};
use tfsdk_proto::{tfplugin5 as v5, tfplugin6 as pb};

enum Route {
    Unary(Handler),
    /// Needs no thread when the test holds.
    UnaryOrTrivial(Handler, fn(&Exchange) -> bool),
    Streaming(Handler),
    Stop,
    Shutdown,
}

fn route(path: &str) -> Option<Route> {
    let (service, method) = path.strip_prefix('/')?.split_once('/')?;
    let handler: Handler = match (service, method) {
        ("plugin.GRPCController", "Shutdown") => return Some(Route::Shutdown),
        ("tfplugin5.Provider", "GetSchema") => serve::<v5::get_provider_schema::Request>,
        ("tfplugin5.Provider" | "tfplugin6.Provider", _) => match method {
            "Stop" | "StopProvider" => return Some(Route::Stop),
            "InvokeAction" => return Some(Route::Streaming(serve::<pb::invoke_action::Request>)),
            "ListResource" => return Some(Route::Streaming(serve::<pb::list_resource::Request>)),
            "GetProviderSchema" => serve::<pb::get_provider_schema::Request>,
            "GetMetadata" => serve::<pb::get_metadata::Request>,
            "GetFunctions" => serve::<pb::get_functions::Request>,
            "GetResourceIdentitySchemas" => serve::<pb::get_resource_identity_schemas::Request>,
            "PrepareProviderConfig" | "ValidateProviderConfig" => {
                serve::<pb::validate_provider_config::Request>
            }
            "Configure" | "ConfigureProvider" => serve::<pb::configure_provider::Request>,
            "ValidateResourceTypeConfig" | "ValidateResourceConfig" => {
                serve::<pb::validate_resource_config::Request>
            }
            "UpgradeResourceState" => {
                return Some(Route::UnaryOrTrivial(
                    serve::<pb::upgrade_resource_state::Request>,
                    resource::is_trivial_upgrade,
                ));
            }
            "UpgradeResourceIdentity" => serve::<pb::upgrade_resource_identity::Request>,
            "ReadResource" => serve::<pb::read_resource::Request>,
            "PlanResourceChange" => serve::<pb::plan_resource_change::Request>,
            "ApplyResourceChange" => serve::<pb::apply_resource_change::Request>,
            "ImportResourceState" => serve::<pb::import_resource_state::Request>,
            "MoveResourceState" => serve::<pb::move_resource_state::Request>,
            "GenerateResourceConfig" => serve::<pb::generate_resource_config::Request>,
            "ValidateDataSourceConfig" | "ValidateDataResourceConfig" => {
                serve::<pb::validate_data_resource_config::Request>
            }
            "ReadDataSource" => serve::<pb::read_data_source::Request>,
            "ValidateEphemeralResourceConfig" => {
                serve::<pb::validate_ephemeral_resource_config::Request>
            }
            "OpenEphemeralResource" => serve::<pb::open_ephemeral_resource::Request>,
            "RenewEphemeralResource" => serve::<pb::renew_ephemeral_resource::Request>,
            "CloseEphemeralResource" => serve::<pb::close_ephemeral_resource::Request>,
            "ValidateActionConfig" => serve::<pb::validate_action_config::Request>,
            "PlanAction" => serve::<pb::plan_action::Request>,
            "ValidateListResourceConfig" => serve::<pb::validate_list_resource_config::Request>,
            "CallFunction" => serve::<pb::call_function::Request>,
            _ => return None,
        },
        _ => return None,
    };
    Some(Route::Unary(handler))
}
