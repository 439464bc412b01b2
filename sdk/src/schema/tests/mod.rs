//! Comparison and pairing, by example and on small random inputs.

mod compare;
mod pairing;
mod samples;
mod secrets;
