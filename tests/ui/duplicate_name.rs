use tfsdk::prelude::*;

#[resource("acme_record")]
struct Record {
    name: String,
    #[tf(rename = "name")]
    label: String,
}

fn main() {}
