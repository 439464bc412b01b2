use tfsdk::prelude::*;

struct Maths;

impl Maths {
    #[function]
    fn method<T>(&self, value: T) -> T {
        value
    }
}

#[function]
fn pattern(_: String) -> bool {
    true
}

#[function]
fn nothing() {}

#[function("to-upper")]
fn upper(text: String) -> String {
    text.to_uppercase()
}

fn main() {}
