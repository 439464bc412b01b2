use tfsdk::prelude::*;

#[resource("acme_record")]
struct Record {
    address: Option<std::net::IpAddr>,
}

fn main() {}
