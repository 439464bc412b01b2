use super::fixture::{server, with};
use super::host::Host;
use crate::Error;
use crate::engine::Encoded;
use serde_json::json;

#[test]
fn a_create_stores_computed_values_and_the_identity() {
    let host = Host::lab("north");
    let request = host.apply_request(json!(null), json!({"name": "a"}));
    let stored = host.ask(&request).clean();
    assert_eq!(host.state(&stored.state), server("a"));
    assert_eq!(host.identity(&stored.identity), json!({"id": "north/a"}));
}

#[test]
fn an_update_sees_the_prior_state() {
    let host = Host::lab("north");
    let request = host.apply_request(server("a"), json!({"name": "a", "size": 2}));
    let stored = host.ask(&request).clean();
    let expected = with(server("a"), json!({"size": 2, "revision": 2}));
    assert_eq!(host.state(&stored.state), expected);
}

#[test]
fn no_change_runs_no_handler() {
    let host = Host::lab("north");
    let request = host.apply_request(server("fails"), json!({"name": "fails"}));
    let stored = host.ask(&request).clean();
    assert_eq!(host.state(&stored.state), server("fails"));
}

#[test]
fn a_delete_stores_nothing() {
    let host = Host::lab("north");
    let request = host.apply_request(server("a"), json!(null));
    let stored = host.ask(&request).clean();
    assert_eq!(host.state(&stored.state), json!(null));
    assert_eq!(stored.identity, Encoded::Absent);
}

#[test]
fn a_failed_create_stores_nothing_and_tells_what_it_had_set() {
    let host = Host::lab("north");
    let request = host.apply_request(json!(null), json!({"name": "fails"}));
    let stored = host.ask(&request).failed_with("north/fails");
    assert_eq!(host.state(&stored.state), json!(null));
}

#[test]
fn a_failed_create_stores_its_checkpoint() {
    let host = Host::lab("north");
    let name = "fails_after_checkpoint";
    let request = host.apply_request(json!(null), json!({"name": name}));
    let stored = host.ask(&request).failed_with("Cannot start the server");
    let expected = with(server(name), json!({"revision": null}));
    assert_eq!(host.state(&stored.state), expected);
    assert_eq!(host.identity(&stored.identity)["id"], expected["id"]);
}

#[test]
fn a_failed_update_or_delete_keeps_the_prior_state() {
    let host = Host::lab("north");
    for (config, message) in [
        (json!({"name": "fails", "size": 2}), "Cannot update"),
        (json!(null), "Cannot delete"),
    ] {
        let request = host.apply_request(server("fails"), config);
        let stored = host.ask(&request).failed_with(message);
        assert_eq!(host.state(&stored.state), server("fails"));
    }
}

#[test]
fn the_checkpoint_of_an_update_gives_computed_values_but_no_arguments() {
    let host = Host::lab("north");
    let name = "fails_after_checkpoint";
    let request = host.apply_request(server(name), json!({"name": name, "size": 2}));
    let stored = host.ask(&request).failed_with("Cannot start the server");
    let expected = with(server(name), json!({"revision": 2}));
    assert_eq!(host.state(&stored.state), expected);
}

#[test]
fn a_panic_is_an_error_and_the_engine_carries_on() {
    let host = Host::lab("north");
    let request = host.apply_request(json!(null), json!({"name": "panics"}));
    let stored = host.ask(&request).failed_with("The provider panicked");
    assert_eq!(host.state(&stored.state), json!(null));

    let request = host.apply_request(json!(null), json!({"name": "a"}));
    assert_eq!(host.state(&host.ask(&request).clean().state), server("a"));
}

#[test]
fn a_delete_that_is_given_up_on_keeps_the_prior_state() {
    let host = Host::lab("north");
    let request = host.apply_request(server("a"), json!(null));
    let error = Error::from("too slow");
    let answer = host.engine.answer_failure(&request, error, &host.call());
    let stored = answer.failed_with("Cannot apply the change: too slow");
    assert_eq!(host.state(&stored.state), server("a"));
}

#[test]
fn an_unreadable_plan_echoes_the_prior_state() {
    let host = Host::lab("north");
    let mut request = host.apply_request(server("a"), json!(null));
    request.planned.state = Encoded::Msgpack(vec![0xc1].into());
    let stored = host.ask(&request).failed_with("Cannot decode the plan");
    assert_eq!(stored.state, request.prior_state);
}
