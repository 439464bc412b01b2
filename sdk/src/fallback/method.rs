//! The methods of the protocol, and what each is about.

use super::child::MethodName;
use super::pb;
use crate::schema::Role;
use bytes::Bytes;
use prost::Message;

const fn named(name: &'static str) -> MethodName {
    renamed(name, name)
}

const fn renamed(five: &'static str, six: &'static str) -> MethodName {
    MethodName { five, six }
}

pub(crate) const GET_SCHEMA: MethodName = renamed("GetSchema", "GetProviderSchema");
pub(super) const GET_IDENTITIES: MethodName = named("GetResourceIdentitySchemas");
pub(super) const GET_FUNCTIONS: MethodName = named("GetFunctions");
const GET_METADATA: MethodName = named("GetMetadata");
pub(super) const VALIDATE: MethodName = renamed("PrepareProviderConfig", "ValidateProviderConfig");
pub(crate) const CONFIGURE: MethodName = renamed("Configure", "ConfigureProvider");
pub(super) const STOP: MethodName = renamed("Stop", "StopProvider");

pub(crate) const VALIDATE_RESOURCE: MethodName =
    renamed("ValidateResourceTypeConfig", "ValidateResourceConfig");
pub(super) const READ: MethodName = named("ReadResource");
pub(crate) const PLAN: MethodName = named("PlanResourceChange");
pub(super) const APPLY: MethodName = named("ApplyResourceChange");
pub(super) const MOVE: MethodName = named("MoveResourceState");
pub(super) const GENERATE_CONFIG: MethodName = named("GenerateResourceConfig");
pub(super) const READ_DATA_SOURCE: MethodName = named("ReadDataSource");

#[derive(Clone, Copy)]
pub(super) enum Method {
    Describe(Description),
    /// It carries the provider block.
    SetUp(MethodName),
    Stop,
    OfType(TypeMethod),
}

#[derive(Clone, Copy)]
pub(super) enum Description {
    Schema,
    Identities,
    Functions,
    Metadata,
}

/// A method whose request names one type or function.
#[derive(Clone, Copy)]
pub(super) struct TypeMethod {
    pub(super) name: MethodName,
    pub(super) role: Role,
    pub(super) reply: Reply,
}

#[derive(Clone, Copy)]
pub(super) enum Reply {
    /// One message. The function encodes such a message that has only these diagnostics.
    WithDiagnostics(fn(Vec<pb::Diagnostic>) -> Vec<u8>),
    FunctionResult,
    Stream,
}

/// A row of [`TYPE_METHODS`].
macro_rules! method {
    ($name:expr, $role:ident, Reply::$reply:ident) => {
        method!(@ $name, $role, Reply::$reply)
    };
    ($name:expr, $role:ident, $messages:ident) => {
        method!(@ $name, $role, Reply::WithDiagnostics(|diagnostics| {
            #[allow(clippy::needless_update)]
            let reply = pb::$messages::Response { diagnostics, ..Default::default() };
            reply.encode_to_vec()
        }))
    };
    (@ $name:expr, $role:ident, $reply:expr) => {
        TypeMethod { name: $name, role: Role::$role, reply: $reply }
    };
}

#[rustfmt::skip]
const TYPE_METHODS: [TypeMethod; 21] = [
    method!(VALIDATE_RESOURCE, Resource, validate_resource_config),
    method!(named("UpgradeResourceState"), Resource, upgrade_resource_state),
    method!(named("UpgradeResourceIdentity"), Resource, upgrade_resource_identity),
    method!(READ, Resource, read_resource),
    method!(PLAN, Resource, plan_resource_change),
    method!(APPLY, Resource, apply_resource_change),
    method!(named("ImportResourceState"), Resource, import_resource_state),
    method!(MOVE, Resource, move_resource_state),
    method!(GENERATE_CONFIG, Resource, generate_resource_config),
    method!(renamed("ValidateDataSourceConfig", "ValidateDataResourceConfig"), DataSource, validate_data_resource_config),
    method!(READ_DATA_SOURCE, DataSource, read_data_source),
    method!(named("ValidateEphemeralResourceConfig"), Ephemeral, validate_ephemeral_resource_config),
    method!(named("OpenEphemeralResource"), Ephemeral, open_ephemeral_resource),
    method!(named("RenewEphemeralResource"), Ephemeral, renew_ephemeral_resource),
    method!(named("CloseEphemeralResource"), Ephemeral, close_ephemeral_resource),
    method!(named("ValidateActionConfig"), Action, validate_action_config),
    method!(named("PlanAction"), Action, plan_action),
    method!(named("InvokeAction"), Action, Reply::Stream),
    method!(named("ValidateListResourceConfig"), List, validate_list_resource_config),
    method!(named("ListResource"), List, Reply::Stream),
    method!(named("CallFunction"), Function, Reply::FunctionResult),
];

const PROVIDER_METHODS: [(MethodName, Method); 7] = [
    (GET_SCHEMA, Method::Describe(Description::Schema)),
    (GET_IDENTITIES, Method::Describe(Description::Identities)),
    (GET_FUNCTIONS, Method::Describe(Description::Functions)),
    (GET_METADATA, Method::Describe(Description::Metadata)),
    (VALIDATE, Method::SetUp(VALIDATE)),
    (CONFIGURE, Method::SetUp(CONFIGURE)),
    (STOP, Method::Stop),
];

impl Method {
    /// `None` for one that concerns only this process, such as Shutdown.
    pub(super) fn at(path: &str) -> Option<Self> {
        let (service, called) = path.strip_prefix('/')?.split_once('/')?;
        let is_called = |name: MethodName| match service {
            "tfplugin5.Provider" => name.five == called,
            "tfplugin6.Provider" => name.six == called,
            _ => false,
        };
        let of_types = TYPE_METHODS.iter().map(|it| (it.name, Self::OfType(*it)));
        let mut all = of_types.chain(PROVIDER_METHODS);
        all.find_map(|(name, method)| is_called(name).then_some(method))
    }
}

/// How every request about a type starts, apart from a move.
#[derive(Message)]
struct Named {
    #[prost(string, tag = "1")]
    name: String,
}

impl TypeMethod {
    /// A move is carried out by the type that it is to.
    pub(super) fn type_name(self, request: Bytes) -> Option<String> {
        if self.name == MOVE {
            let request = pb::move_resource_state::Request::decode(request).ok()?;
            return Some(request.target_type_name);
        }
        Some(Named::decode(request).ok()?.name)
    }
}
