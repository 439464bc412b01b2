use super::fixture::server;
use super::host::Host;
use serde_json::json;

#[test]
fn an_identity_of_one_string_serves_as_the_id() {
    let host = Host::lab("north");
    let identity = json!({"id": "north/a"});
    let imported = host.ask(&host.import_request(identity.clone())).clean();
    let instance = imported.instance.unwrap();
    assert_eq!(host.state(&instance.state), server("a"));
    assert_eq!(host.identity(&instance.identity), identity);
}

#[test]
fn an_identity_that_names_nothing_is_refused() {
    let host = Host::lab("north");
    for (id, message) in [
        (json!("nowhere"), "Nothing to import"),
        (json!(null), "The identity is empty"),
    ] {
        let answer = host.ask(&host.import_request(json!({"id": id})));
        assert!(answer.failed_with(message).instance.is_none());
    }
}
