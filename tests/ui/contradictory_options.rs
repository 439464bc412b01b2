use tfsdk::prelude::*;

#[resource("acme_record")]
struct Record {
    #[tf(required, default = 1)]
    ttl: Option<u32>,
    #[tf(stable)]
    name: String,
    #[tf(private, replace)]
    etag: String,
}

fn main() {}
