use tfsdk::prelude::*;

#[resource("acme_record")]
struct Record {
    count: u32,
    #[tf(rename = "Bad-Name")]
    name: String,
}

fn main() {}
