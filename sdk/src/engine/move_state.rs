//! The state of another type, as that of this one: a `moved` block.

use super::instance::Instance;
use super::private::Private;
use super::respell::restore_spellings;
use super::settle::settle_converted;
use super::unrecorded::Unrecorded;
use super::upgrade::{restore_timeouts, upgrade};
use super::{Call, Engine, RawState, Request, StoredInstance};
use crate::registry::options::MoveSource;
use crate::registry::provider::ProviderType;
use crate::registry::resource::ResourceType;
use crate::schema::list_names;
use crate::{Attributes, Error, Result};
use bytes::Bytes;
use std::sync::Arc;

pub(crate) struct MoveResourceState {
    pub(crate) target_type_name: String,
    pub(crate) source_provider_address: String,
    pub(crate) source_type_name: String,
    pub(crate) source_version: i64,
    pub(crate) source_state: RawState,
    pub(crate) source_private: Bytes,
}

impl Request for MoveResourceState {
    type Reply = StoredInstance;

    fn purpose(&self) -> &'static str {
        "move the resource"
    }

    fn type_name(&self) -> &str {
        &self.target_type_name
    }

    fn carry_out(&self, engine: &Engine, call: &Arc<Call>) -> Result<StoredInstance> {
        let target = engine.provider().resources.get(&self.target_type_name)?;
        let json = self.source_state.json()?;
        let converted = self.convert(engine.provider(), target, json, call)?;
        let mut moved = settle_converted(target.schema(), converted, "the move", call);
        restore_timeouts(target, &mut moved.state, json);
        restore_spellings(&target.schema().shape, &mut moved.state, json);
        let unrecorded = Unrecorded::load(&self.private(), target.schema(), &moved.state);
        unrecorded.erase(target.schema(), &mut moved.state);
        unrecorded.store(&mut moved.private);
        moved.encode(target, call)
    }
}

impl MoveResourceState {
    /// Another provider's private bytes may be in any format.
    fn private(&self) -> Private {
        Private::decode(&self.source_private).unwrap_or_default()
    }

    fn convert(
        &self,
        provider: &ProviderType,
        target: &ResourceType,
        json: &[u8],
        call: &Call,
    ) -> Result<Attributes> {
        let private = self.private();
        let source = target
            .options
            .moves
            .iter()
            .find(|source| self.is_from(source, provider.name));
        match source.ok_or_else(|| self.unsupported(target))? {
            MoveSource::Stored { convert, .. } => {
                Ok(convert(json)?.with(&private.fields(target.schema())?))
            }
            MoveSource::Sibling { type_name, convert } => {
                let sibling = provider.resources.get(type_name)?;
                let state = upgrade(sibling, self.source_version, json, call)?;
                call.learn_secrets(sibling.schema(), &state);
                convert(
                    Instance { state, private }.attributes(sibling.schema(), &call.memory.gaps)?,
                )
            }
        }
    }

    fn is_from(&self, source: &MoveSource, this_provider: &str) -> bool {
        match source {
            MoveSource::Sibling { type_name, .. } => {
                *type_name == self.source_type_name && self.is_from_provider(this_provider)
            }
            MoveSource::Stored {
                provider,
                type_name,
                version,
                ..
            } => {
                *type_name == self.source_type_name
                    && *version == self.source_version
                    && self.is_from_provider(provider.as_deref().unwrap_or(this_provider))
            }
        }
    }

    /// By the segments that both have: OpenTofu sends only the name, and a mirror has another host.
    fn is_from_provider(&self, address: &str) -> bool {
        let given = self.source_provider_address.rsplit('/');
        address
            .rsplit('/')
            .zip(given)
            .all(|(wanted, given)| wanted.eq_ignore_ascii_case(given))
    }

    fn unsupported(&self, target: &ResourceType) -> Error {
        let sources = target.options.moves.iter().map(|source| match source {
            MoveSource::Sibling { type_name, .. } => type_name.to_string(),
            MoveSource::Stored {
                type_name, version, ..
            } => format!("{type_name} (version {version})"),
        });
        let accepted = if sources.len() == 0 {
            "no other type".into()
        } else {
            list_names(sources, "or")
        };
        Error::new("Unsupported move").detail(format!(
            "The source is `{}` (version {}) of {}, but this type can be moved from {accepted}.",
            self.source_type_name, self.source_version, self.source_provider_address
        ))
    }
}
