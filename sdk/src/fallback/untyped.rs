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

pub(super) fn is_null(sent: &Option<pb::DynamicValue>) -> bool {
    sent.as_ref().is_none_or(|sent| match &sent.msgpack[..] {
        [] => matches!(&sent.json[..], b"" | b"null"),
        msgpack => msgpack == [rmp::Marker::Null.to_u8()],
    })
}
