//! Numbers print as they parse, and order and hash consistently.
#![no_main]

use std::hash::{BuildHasher, RandomState};
use tfsdk::Number;

libfuzzer_sys::fuzz_target!(|input: (f64, &str)| {
    let (Ok(float), Ok(parsed)) = (Number::try_from(input.0), input.1.parse::<Number>()) else {
        return;
    };
    let hasher = RandomState::new();
    for number in [&float, &parsed]
        .into_iter()
        .filter(|number| number.is_finite())
    {
        let again: Number = number.to_string().parse().unwrap();
        assert_eq!(
            (&again, hasher.hash_one(&again)),
            (number, hasher.hash_one(number))
        );
    }
    if float.to_f64() < parsed.to_f64() {
        assert!(float < parsed);
    }
});
