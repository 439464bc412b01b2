//! What the Rust half serves and reads. It has only names, so that no type's schema is built for it.

use super::child::MethodName;
use super::method::{APPLY, CONFIGURE, PLAN, READ, READ_DATA_SOURCE, VALIDATE};
use super::{pb, untyped};
use crate::api::scope::ObjectType;
use crate::registry::catalog::Lazy;
use crate::registry::provider::ProviderType;
use crate::schema::Role;
use bytes::Bytes;
use prost::Message;
use rmpv::Value;
use std::collections::BTreeSet;

pub(crate) struct Ported {
    types: [(Role, BTreeSet<String>); 6],
    /// Of the provider block. `None` if its schema is flawed.
    arguments: Option<Vec<String>>,
    /// Of `provider_meta`, if the Rust half reads that.
    meta_arguments: Option<Vec<String>>,
}

impl Ported {
    pub(crate) fn of(provider: &ProviderType) -> Self {
        fn owned<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
            names.map(str::to_owned).collect()
        }
        Self {
            types: [
                (Role::Resource, owned(provider.resources.names())),
                (Role::DataSource, owned(provider.data_sources.names())),
                (Role::Ephemeral, owned(provider.ephemerals.names())),
                (Role::Action, owned(provider.actions.names())),
                (Role::List, owned(provider.lists.names())),
                (Role::Function, owned(provider.functions.names())),
            ],
            arguments: argument_names(&provider.config),
            meta_arguments: provider.meta.as_ref().and_then(argument_names),
        }
    }

    pub(super) fn serves(&self, role: Role, name: &str) -> bool {
        let mut kinds = self.types.iter();
        kinds.any(|(kind, names)| *kind == role && names.contains(name))
    }

    /// The host sends the provider block and `provider_meta` by the fallback's schemas. This is the
    /// request with them as the Rust half declares them.
    pub(super) fn adapt(&self, method: MethodName, request: Bytes) -> Bytes {
        let arguments = match method {
            VALIDATE | CONFIGURE => &self.arguments,
            _ => &self.meta_arguments,
        };
        let Some(arguments) = arguments else {
            return request;
        };
        let adapter = Adapter { request, arguments };
        match method {
            VALIDATE => {
                adapter.select(|it: &mut pb::validate_provider_config::Request| &mut it.config)
            }
            CONFIGURE => adapter.select(|it: &mut pb::configure_provider::Request| &mut it.config),
            READ => adapter.select(|it: &mut pb::read_resource::Request| &mut it.provider_meta),
            PLAN => {
                adapter.select(|it: &mut pb::plan_resource_change::Request| &mut it.provider_meta)
            }
            APPLY => {
                adapter.select(|it: &mut pb::apply_resource_change::Request| &mut it.provider_meta)
            }
            READ_DATA_SOURCE => {
                adapter.select(|it: &mut pb::read_data_source::Request| &mut it.provider_meta)
            }
            _ => adapter.request,
        }
    }
}

fn argument_names(declared: &Lazy<ObjectType>) -> Option<Vec<String>> {
    let attributes = &declared.get().ok()?.schema.declared().attributes;
    Some(attributes.iter().map(|it| it.name.to_string()).collect())
}

struct Adapter<'a> {
    request: Bytes,
    arguments: &'a [String],
}

impl Adapter<'_> {
    /// Gives the object in `field` exactly the wanted arguments, with null for those that it lacks.
    /// What cannot be read is left for the engine to refuse.
    fn select<M: Message + Default>(
        self,
        field: fn(&mut M) -> &mut Option<pb::DynamicValue>,
    ) -> Bytes {
        let Ok(mut request) = M::decode(self.request.clone()) else {
            return self.request;
        };
        let Ok(sent @ Value::Map(_)) = untyped::decode(field(&mut request)) else {
            return self.request;
        };
        let entry = |name: &String| (name.as_str().into(), sent[name.as_str()].clone());
        let selected = Value::Map(self.arguments.iter().map(entry).collect());
        *field(&mut request) = Some(untyped::encode(&selected));
        request.encode_to_vec().into()
    }
}
