//! The host's proposal for a ported type that is forwarded after all.
//!
//! Rust declares an argument computed if it has a default or keeps a zero, and the host then proposes
//! its prior value once the user removes it. SDKv2 would take that for no change.

use super::pb;
use super::schemas::decode;
use crate::Result;
use crate::rpc::Server;
use crate::schema::{Attribute, Kind, Pairing, Shape};
use crate::value::{Value, msgpack};
use bytes::Bytes;
use prost::Message;
use std::sync::Arc;

/// On a thread, since the schema is built by the author's code.
pub(super) async fn as_the_fallback_declares(server: Arc<Server>, request: Bytes) -> Result<Bytes> {
    let rewrite = move || {
        let mut request: pb::plan_resource_change::Request = decode(request)?;
        let schema = server
            .provider()
            .resources
            .get(&request.type_name)?
            .schema();
        if let (Some(proposed), Some(config)) = (&mut request.proposed_new_state, &request.config) {
            let ty = schema.wire_type();
            let mut value = msgpack::decode(&proposed.msgpack, ty)?;
            withdraw_prior_values(
                &schema.shape,
                &mut value,
                &msgpack::decode(&config.msgpack, ty)?,
            );
            proposed.msgpack = msgpack::encode(&value, ty)?.into();
        }
        Ok(request.encode_to_vec().into())
    };
    tokio::task::spawn_blocking(rewrite).await?
}

fn is_computed_only_in_rust(attribute: &Attribute) -> bool {
    attribute.keeps_zero || attribute.default.is_some()
}

fn withdraw_prior_values(shape: &Shape, proposed: &mut Value, config: &Value) {
    // Nothing says which element of a set is which.
    if matches!(shape.kind, Kind::Set(_))
        && shape.any_attribute(&is_computed_only_in_rust)
        && !config.is_null()
    {
        *proposed = config.clone();
        return;
    }
    Pairing::Position.visit_pairs(shape, proposed, config, |pair| {
        let config = pair.other_or_null();
        match pair.place.attribute() {
            Some(it) if is_computed_only_in_rust(it) => *pair.value = config.clone(),
            _ if config.is_null() => {}
            _ => withdraw_prior_values(pair.shape, pair.value, config),
        }
    });
}
