use tfsdk::prelude::*;

#[derive(Resource)]
#[resource("acme_record", timeout)]
struct Record {
    #[tf(replce)]
    name: String,
    #[tf(range(minimum = 1))]
    ttl: u32,
    #[tf(computed)]
    id: String,
}

fn main() {}
