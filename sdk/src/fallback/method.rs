//! The methods of the protocol.

use super::child::MethodName;

const fn named(name: &'static str) -> MethodName {
    renamed(name, name)
}

const fn renamed(five: &'static str, six: &'static str) -> MethodName {
    MethodName { five, six }
}

pub(super) const GET_SCHEMA: MethodName = renamed("GetSchema", "GetProviderSchema");
pub(super) const GET_IDENTITIES: MethodName = named("GetResourceIdentitySchemas");
