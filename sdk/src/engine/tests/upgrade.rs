use super::fixture::{Lab, Server, server, with};
use super::host::Host;
use crate::Resource;
use crate::engine::upgrade::UpgradeResourceState;
use crate::engine::{RawState, Request};
use serde_json::{Value as Json, json};

const CURRENT: i64 = 1;

fn upgrade(version: i64, state: Json) -> UpgradeResourceState {
    UpgradeResourceState {
        type_name: Server::NAME.into(),
        version,
        state: RawState::Json(state.to_string().into()),
    }
}

#[test]
fn an_earlier_version_is_converted() {
    let host = Host::lab("north");
    let state = host.ask(&upgrade(0, json!({"hostname": "a"}))).clean();
    assert_eq!(host.state(&state), with(server("a"), json!({"id": null})));
}

#[test]
fn a_field_that_the_writer_did_not_have_gets_its_default() {
    let host = Host::lab("north");
    let stored = json!({"name": "a", "id": "north/a", "revision": 1});
    let state = host.ask(&upgrade(CURRENT, stored)).clean();
    assert_eq!(host.state(&state), server("a"));
}

#[test]
fn an_upgrade_is_trivial_only_once_the_schema_is_built() {
    let host = Host::new::<Lab, Server>();
    let request = upgrade(CURRENT, server("a"));
    assert!(!request.is_trivial(&host.engine));
    host.configure(json!({"region": "north"}));
    assert!(!request.is_trivial(&host.engine));
    host.ask(&request).clean();
    assert!(request.is_trivial(&host.engine));
}

#[test]
fn another_version_or_a_large_or_flat_state_is_not_trivial() {
    let host = Host::lab("north");
    host.ask(&upgrade(CURRENT, server("a"))).clean();
    let flat = UpgradeResourceState {
        state: RawState::Flatmap,
        ..upgrade(CURRENT, json!(null))
    };
    let large = upgrade(CURRENT, server(&"a".repeat(5000)));
    assert!(!flat.is_trivial(&host.engine));
    assert!(!large.is_trivial(&host.engine));
    assert!(!upgrade(CURRENT - 1, server("a")).is_trivial(&host.engine));
    assert!(!upgrade(CURRENT + 1, server("a")).is_trivial(&host.engine));
}
