//! Whatever parses must print, and come back equal.
#![no_main]

use tfsdk::value::Type;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(ty) = Type::from_json(data) {
        assert_eq!(
            Type::from_json(ty.to_json().to_string().as_bytes()).unwrap(),
            ty
        );
    }
});
