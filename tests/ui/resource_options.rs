use tfsdk::prelude::*;

#[resource("acme record")]
struct BadName;

#[resource("acme_record", moved_from("acme_old_record"))]
struct MovedWithoutState;

#[resource("acme_record", identity(verison = 1), timeouts(craete = "1m"))]
struct MisspeltInGroups;

fn main() {}
