use super::fixture::{server, with};
use super::host::{Host, UNKNOWN, as_json};
use crate::Deferral;
use crate::Error;
use crate::engine::Encoded;
use crate::engine::read::{ReadResource, Refreshed};
use serde_json::json;

/// In an encoding that the engine would not write, so that an echo can be told from a copy.
fn request_in_json(host: &Host, name: &str) -> ReadResource {
    let mut request = host.read_request(json!(null));
    request.current.state = as_json(server(name));
    request.current.identity = as_json(json!({"id": "stored"}));
    request
}

#[track_caller]
fn assert_echoes(reply: &Refreshed, request: &ReadResource) {
    assert_eq!(reply.instance.state, request.current.state);
    assert_eq!(reply.instance.private, request.current.private);
    assert_eq!(reply.instance.identity, request.current.identity);
}

#[test]
fn drift_is_reported_and_the_identity_follows_the_state() {
    let host = Host::lab("north");
    let found = host.ask(&request_in_json(&host, "drifts")).clean().instance;
    let expected = with(server("drifts"), json!({"size": 9}));
    assert_eq!(host.state(&found.state), expected);
    let identity = json!({"id": "north/drifts"});
    assert_eq!(host.identity(&found.identity), identity);
}

#[test]
fn an_object_that_is_gone_has_a_null_state() {
    let host = Host::lab("north");
    let reply = host.ask(&host.read_request(server("gone"))).clean();
    assert_ne!(reply.instance.state, Encoded::Absent);
    assert_eq!(host.state(&reply.instance.state), json!(null));
}

#[test]
fn the_stored_identity_stands_in_when_the_state_has_none() {
    let host = Host::lab("north");
    let mut request = host.read_request(with(server("a"), json!({"id": null})));
    request.current.identity = as_json(json!({"id": "stored"}));
    let reply = host.ask(&request).clean();
    assert_eq!(reply.instance.identity, request.current.identity);
}

#[test]
fn an_error_or_a_panic_echoes_the_instance_as_it_came() {
    let host = Host::lab("north");
    for (name, message) in [
        ("fails", "Cannot read the resource: refused"),
        ("panics", "The provider panicked"),
    ] {
        let request = request_in_json(&host, name);
        assert_echoes(&host.ask(&request).failed_with(message), &request);
    }
}

#[test]
fn an_unreadable_state_is_echoed_too() {
    let host = Host::lab("north");
    let mut request = request_in_json(&host, "a");
    request.current.state = Encoded::Msgpack(vec![0xc1].into());
    request.current.private = "not JSON".into();
    let reply = host.ask(&request).failed_with("Cannot decode the state");
    assert_echoes(&reply, &request);
}

#[test]
fn a_read_that_is_given_up_on_runs_no_handler() {
    let host = Host::lab("north");
    let request = request_in_json(&host, "drifts");
    let error = Error::from("too slow");
    let answer = host.engine.answer_failure(&request, error, &host.call());
    let reply = answer.failed_with("Cannot read the resource: too slow");
    assert_echoes(&reply, &request);
}

#[test]
fn an_unknown_provider_configuration_defers_the_read() {
    let mut host = Host::lab(UNKNOWN);
    host.capabilities.deferral_allowed = true;
    let request = request_in_json(&host, "drifts");
    let reply = host.ask(&request).clean();
    assert_eq!(reply.deferred, Some(Deferral::ProviderConfigUnknown));
    assert_echoes(&reply, &request);
}

#[test]
fn a_host_that_cannot_defer_gets_the_stored_state_and_a_warning() {
    let host = Host::lab(UNKNOWN);
    let answer = host.ask(&host.read_request(server("drifts")));
    assert_eq!(answer.reply.deferred, None);
    assert_eq!(host.state(&answer.reply.instance.state), server("drifts"));
    let [warning] = &answer.diagnostics[..] else {
        panic!("{:?}", answer.diagnostics);
    };
    assert!(!warning.is_error());
    assert!(warning.detail.contains("`region`"), "{warning}");
}
