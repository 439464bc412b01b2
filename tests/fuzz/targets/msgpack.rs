//! Whatever decodes must encode, or be refused cleanly, and come back equal.
#![no_main]

use tfsdk::value::{Type, msgpack};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A type description and a newline may come first, which is easier to reach than one inside msgpack.
    let split = data.iter().position(|byte| *byte == b'\n');
    let typed = split.and_then(|end| Some((Type::from_json(&data[..end]).ok()?, &data[end + 1..])));
    let (ty, bytes) = typed.unwrap_or((Type::Dynamic, data));
    if let Ok(value) = msgpack::decode(bytes, &ty)
        && let Ok(encoded) = msgpack::encode(&value, &ty)
    {
        assert_eq!(msgpack::decode(&encoded, &ty).unwrap(), value);
    }
});
