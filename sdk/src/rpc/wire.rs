//! The small messages that many calls share, to and from the engine's types.

use super::pb;
use crate::Deferral;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::{ClientCapabilities, Encoded, RawState};
use crate::value::{Path, Step};
use pb::attribute_path::step::Selector;

pub(super) fn encoded(value: Option<pb::DynamicValue>) -> Encoded {
    match value {
        None => Encoded::Absent,
        Some(value) if value.msgpack.is_empty() && !value.json.is_empty() => {
            Encoded::Json(value.json)
        }
        Some(value) => Encoded::Msgpack(value.msgpack),
    }
}

pub(super) fn dynamic_value(value: Encoded) -> Option<pb::DynamicValue> {
    match value {
        Encoded::Absent => None,
        Encoded::Msgpack(msgpack) => Some(pb::DynamicValue {
            msgpack,
            ..Default::default()
        }),
        Encoded::Json(json) => Some(pb::DynamicValue {
            json,
            ..Default::default()
        }),
    }
}

pub(super) fn encoded_identity(identity: Option<pb::ResourceIdentityData>) -> Encoded {
    encoded(identity.and_then(|identity| identity.identity_data))
}

pub(super) fn identity_data(identity: Encoded) -> Option<pb::ResourceIdentityData> {
    let data = dynamic_value(identity)?;
    Some(pb::ResourceIdentityData {
        identity_data: Some(data),
    })
}

pub(super) fn raw_state(raw: Option<pb::RawState>) -> RawState {
    match raw {
        Some(raw) if !raw.json.is_empty() => RawState::Json(raw.json),
        Some(raw) if !raw.flatmap.is_empty() => RawState::Flatmap,
        _ => RawState::Absent,
    }
}

pub(super) fn capabilities(host: Option<pb::ClientCapabilities>) -> ClientCapabilities {
    let host = host.unwrap_or_default();
    ClientCapabilities {
        deferral_allowed: host.deferral_allowed,
        write_only_attributes_allowed: host.write_only_attributes_allowed,
        computed_blocks_allowed: host.computed_blocks_allowed,
    }
}

pub(super) fn deferred(reason: Option<Deferral>) -> Option<pb::Deferred> {
    let reason = match reason? {
        Deferral::AbsentPrerequisite => pb::deferred::Reason::AbsentPrereq,
        Deferral::ResourceConfigUnknown => pb::deferred::Reason::ResourceConfigUnknown,
        Deferral::ProviderConfigUnknown => pb::deferred::Reason::ProviderConfigUnknown,
    };
    Some(pb::Deferred {
        reason: reason.into(),
    })
}

pub(super) fn path(path: Path) -> pb::AttributePath {
    let selectors = path.0.into_iter().map_while(|step| match step {
        Step::Attribute(name) => Some(Selector::AttributeName(name)),
        Step::Key(key) => Some(Selector::ElementKeyString(key)),
        Step::Index(index) => Some(Selector::ElementKeyInt(index as i64)),
        Step::Member => None,
    });
    pb::AttributePath {
        steps: selectors
            .map(|selector| pb::attribute_path::Step {
                selector: Some(selector),
            })
            .collect(),
    }
}

pub(crate) fn diagnostics(all: Vec<Diagnostic>) -> Vec<pb::Diagnostic> {
    let convert = |found: Diagnostic| pb::Diagnostic {
        severity: match found.severity {
            Severity::Error => pb::diagnostic::Severity::Error.into(),
            Severity::Warning => pb::diagnostic::Severity::Warning.into(),
        },
        summary: found.summary,
        detail: found.detail,
        attribute: (!found.path.is_root()).then(|| path(found.path)),
    };
    all.into_iter().map(convert).collect()
}
