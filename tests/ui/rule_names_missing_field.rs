use tfsdk::prelude::*;

#[resource("acme_record")]
#[tf(exactly_one_of(address, alais))]
struct Record {
    #[tf(conflicts_with(zone))]
    address: Option<String>,
    alias: Option<String>,
}

fn main() {}
