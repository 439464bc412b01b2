//! Stored JSON to current state: from earlier versions, and from other types.

use super::plan::erase_write_only;
use super::settle::{Against, settle_strictly};
use super::{Engine, Instance, Private};
use crate::engine::call::Call;
use crate::registry::options::MoveSource;
use crate::registry::resource::ResourceType;
use crate::registry::timeouts;
use crate::schema::{Schema, list_names};
use crate::value::{Type, Value, json};
use crate::{Attributes, Error, Result};

pub(crate) struct MoveRequest<'a> {
    pub(crate) provider_address: &'a str,
    pub(crate) type_name: &'a str,
    pub(crate) version: i64,
    pub(crate) json: &'a [u8],
    pub(crate) private: Private,
}

/// Fields that the writer did not have get their defaults, so that they plan no change.
fn open_current(schema: &Schema, json: &[u8]) -> Result<Value> {
    let unreadable = |error| {
        Error::from(error).summary("Cannot read the stored state").detail(
            "If this attribute changed type between releases, the provider needs a state upgrade. The state has not \
             been changed.",
        )
    };
    let mut state = schema
        .shape
        .with_defaults(schema.decode_json(json).map_err(unreadable)?);
    erase_write_only(schema, &mut state);
    if state.is_null() {
        Err(Error::new("Cannot read the stored state").detail("It is null."))
    } else {
        Ok(state)
    }
}

fn settle_converted(
    schema: &Schema,
    converted: Attributes,
    conversion: &str,
    call: &Call,
) -> Instance {
    settle_strictly(
        schema,
        (Against::Nothing, &Value::Null),
        (converted, conversion),
        Private::default(),
        call,
    )
}

impl ResourceType {
    pub(crate) fn upgrade(&self, version: i64, json: &[u8], call: &Call) -> Result<Value> {
        let schema = self.schema();
        let Some(upgrade) = self.options.state.upgrade_from(version)? else {
            return open_current(schema, json);
        };
        let state = settle_converted(schema, upgrade(json)?, "the state upgrade", call).state;
        Ok(self.with_stored_timeouts(state, json))
    }

    pub(crate) fn upgrade_identity(
        &self,
        schema: &Schema,
        version: i64,
        json: &[u8],
        call: &Call,
    ) -> Result<Value> {
        let Some(upgrade) = self.options.identity.upgrade_from(version)? else {
            return Ok(schema.decode_json(json)?);
        };
        Ok(settle_converted(schema, upgrade(json)?, "the identity upgrade", call).state)
    }

    /// The author's structs know nothing of `timeouts`.
    fn with_stored_timeouts(&self, mut state: Value, json: &[u8]) -> Value {
        if let Some(block) = self
            .options
            .timeouts
            .as_ref()
            .and(self.schema().object().get(timeouts::BLOCK))
        {
            let only_timeouts =
                Type::Object([(timeouts::BLOCK.to_owned(), block.shape.ty())].into());
            let stored = json::decode(json, &only_timeouts).unwrap_or_default();
            state.put(timeouts::BLOCK, stored.get(timeouts::BLOCK).clone());
        }
        state
    }
}

impl Engine {
    pub(crate) fn move_state(
        &self,
        target: &ResourceType,
        from: MoveRequest<'_>,
        call: &Call,
    ) -> Result<Instance> {
        let comes_from = |provider: Option<&str>| {
            // By the segments that both have: OpenTofu sends only the name, and a mirror has another host.
            let mut segments = provider
                .unwrap_or(self.provider.name)
                .rsplit('/')
                .zip(from.provider_address.rsplit('/'));
            segments.all(|(wanted, given)| wanted.eq_ignore_ascii_case(given))
        };
        let source = target.options.moves.iter().find(|source| match source {
            MoveSource::Sibling { type_name, .. } => {
                *type_name == from.type_name && comes_from(None)
            }
            MoveSource::Stored {
                provider,
                type_name,
                version,
                ..
            } => {
                type_name == from.type_name
                    && *version == from.version
                    && comes_from(provider.as_deref())
            }
        });
        let moved = match source.ok_or_else(|| unsupported_move(target, &from))? {
            MoveSource::Stored { convert, .. } => {
                convert(from.json)?.with(&from.private.fields(target.schema())?)
            }
            MoveSource::Sibling { type_name, convert } => {
                let sibling = self.provider.resources.get(type_name)?;
                let state = sibling.upgrade(from.version, from.json, call)?;
                call.learn_secrets(sibling.schema(), &state);
                convert(
                    Instance {
                        state,
                        private: from.private,
                    }
                    .attributes(sibling.schema())?,
                )?
            }
        };
        let moved = settle_converted(target.schema(), moved, "the move", call);
        Ok(Instance {
            state: target.with_stored_timeouts(moved.state, from.json),
            ..moved
        })
    }
}

fn unsupported_move(target: &ResourceType, from: &MoveRequest<'_>) -> Error {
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
        from.type_name, from.version, from.provider_address
    ))
}
