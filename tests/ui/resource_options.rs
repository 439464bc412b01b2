use tfsdk::prelude::*;

#[resource("acme record")]
struct BadName;

#[resource("acme_record", moved_from("acme_old_record"))]
struct MovedWithoutState;

#[resource("acme_record", identity(verison = 1), timeouts(craete = "1m"))]
struct MisspeltInGroups;

#[resource("acme_record", timeouts(only(craete, default)))]
struct UnknownOperations;

#[resource("acme_record", never_updated, identity(mutable))]
struct NeverUpdatedYetRenamed;

fn main() {}
