//! Values as bare msgpack. The types are the fallback's, and rearranging a value needs none of them.

use super::pb;
use crate::{Result, ResultExt};
use rmpv::Value;

pub(super) fn decode(sent: &Option<pb::DynamicValue>) -> Result<Value> {
    let Some(sent) = sent.as_ref().filter(|it| **it != Default::default()) else {
        return Ok(Value::Nil);
    };
    rmpv::decode::read_value(&mut &sent.msgpack[..]).summary("Cannot decode what Terraform sent")
}

pub(super) fn encode(value: &Value) -> pb::DynamicValue {
    let mut msgpack = Vec::new();
    rmpv::encode::write_value(&mut msgpack, value).expect("a vector takes every write");
    pb::DynamicValue {
        msgpack: msgpack.into(),
        ..Default::default()
    }
}

/// `object`, with these attributes as another object has them.
pub(super) fn overlaid(
    object: &Option<pb::DynamicValue>,
    mut other: &[u8],
    names: &[String],
) -> Result<pb::DynamicValue> {
    let (mut object, other) = (decode(object)?, rmpv::decode::read_value(&mut other)?);
    if let Value::Map(entries) = &mut object {
        for (name, value) in entries {
            if let Some(name) = names.iter().find(|it| name.as_str() == Some(it)) {
                *value = other[name.as_str()].clone();
            }
        }
    }
    Ok(encode(&object))
}

pub(super) fn is_null(sent: &Option<pb::DynamicValue>) -> bool {
    sent.as_ref().is_none_or(|sent| match &sent.msgpack[..] {
        [] => matches!(&sent.json[..], b"" | b"null"),
        msgpack => msgpack == [rmp::Marker::Null.to_u8()],
    })
}
