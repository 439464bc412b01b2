//! Private state that opens must be stored again unchanged.
#![no_main]

use tfsdk::__private::reencode_private;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(stored) = reencode_private(data) {
        assert_eq!(reencode_private(&stored).unwrap(), stored);
    }
});
