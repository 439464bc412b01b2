use tfsdk::prelude::*;

#[resource("acme_record")]
struct Record {
    #[tf(default = true)]
    name: Sensitive<String>,
    #[tf(default = "300")]
    ttl: u32,
}

fn main() {}
