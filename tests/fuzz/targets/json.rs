//! Whatever decodes must encode, and come back equal.
#![no_main]

use tfsdk::value::{Type, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A type description and a newline may come first.
    let split = data.iter().position(|byte| *byte == b'\n');
    let typed = split.and_then(|end| Some((Type::from_json(&data[..end]).ok()?, &data[end + 1..])));
    let (ty, bytes) = typed.unwrap_or((Type::Dynamic, data));
    if let Ok(value) = json::decode(bytes, &ty) {
        assert_eq!(
            json::decode(json::encode(&value).unwrap().as_bytes(), &ty).unwrap(),
            value
        );
    }
});
