use super::fixture::{Lab, Server, server, with};
use super::host::{Host, UNKNOWN, as_json};
use crate::Deferral;
use crate::engine::Encoded;
use crate::value::Path;
use serde_json::json;

#[test]
fn a_create_fills_in_defaults_and_leaves_computed_values_unknown() {
    let host = Host::lab("north");
    let request = host.plan_request(json!(null), json!({"name": "a"}));
    let change = host.ask(&request).clean();
    let expected = json!({"name": "a", "size": 1, "id": UNKNOWN, "revision": UNKNOWN});
    assert_eq!(host.state(&change.planned.state), expected);
    assert_eq!(change.planned.identity, Encoded::Absent);
    assert_eq!(change.requires_replace, []);
}

#[test]
fn no_change_keeps_every_computed_value() {
    let host = Host::lab("north");
    let request = host.plan_request(server("a"), json!({"name": "a"}));
    let change = host.ask(&request).clean();
    assert_eq!(host.state(&change.planned.state), server("a"));
}

#[test]
fn an_update_keeps_only_stable_values() {
    let host = Host::lab("north");
    let request = host.plan_request(server("a"), json!({"name": "a", "size": 2}));
    let change = host.ask(&request).clean();
    let expected = with(server("a"), json!({"size": 2, "revision": UNKNOWN}));
    assert_eq!(host.state(&change.planned.state), expected);
    assert_eq!(change.requires_replace, []);
}

#[test]
fn only_the_replace_argument_that_changes_or_may_change_is_a_reason() {
    let host = Host::lab("north");
    for name in ["b", UNKNOWN] {
        let request = host.plan_request(server("a"), json!({"name": name, "size": 2}));
        let change = host.ask(&request).clean();
        assert_eq!(change.requires_replace, [Path::root().attribute("name")]);
    }
}

#[test]
fn a_delete_plans_null() {
    let host = Host::lab("north");
    let request = host.plan_request(server("a"), json!(null));
    let change = host.ask(&request).clean();
    assert_eq!(host.state(&change.planned.state), json!(null));
    assert_eq!(change.requires_replace, []);
}

#[test]
fn the_prior_identity_stands_in_except_for_a_create() {
    let host = Host::lab("north");
    let identity = as_json(json!({"id": "stored"}));
    let planned_identity = |prior| {
        let mut request = host.plan_request(prior, json!({"name": "a"}));
        request.prior.identity = identity.clone();
        host.ask(&request).clean().planned.identity
    };
    let without_id = with(server("a"), json!({"id": null}));
    assert_eq!(planned_identity(without_id), identity);
    assert_eq!(planned_identity(json!(null)), Encoded::Absent);
}

#[test]
fn an_unknown_provider_configuration_defers_if_the_host_allows_it() {
    let deferred = |region, deferral_allowed| {
        let mut host = Host::lab(region);
        host.capabilities.deferral_allowed = deferral_allowed;
        let request = host.plan_request(json!(null), json!({"name": "a"}));
        let change = host.ask(&request).clean();
        assert_eq!(host.state(&change.planned.state)["name"], "a");
        change.deferred
    };
    let reason = Some(Deferral::ProviderConfigUnknown);
    assert_eq!(deferred(UNKNOWN, true), reason);
    assert_eq!(deferred(UNKNOWN, false), None);
    assert_eq!(deferred("north", true), None);
}

#[test]
fn a_plan_needs_a_configured_provider() {
    let host = Host::new::<Lab, Server>();
    let request = host.plan_request(json!(null), json!({"name": "a"}));
    host.ask(&request).failed_with("not configured");
}
