use tfsdk::prelude::*;

#[derive(Object)]
struct Record {
    #[tf(optional)]
    name: String,
    #[tf(required)]
    zone: Computed<String>,
    #[tf(default = 300)]
    ttl: Computed<u32>,
    #[tf(key)]
    id: Computed<String>,
}

#[derive(Object)]
enum Target {
    Address(Computed<String>),
    Alias(String),
}

fn main() {}
