//! The provider block.

use super::*;
use crate::layout::Layout;
use crate::openapi::provider;
use tfsdk_tests::{assert_contains, assert_lacks};

/// Of the provider block, with no white space.
fn code(description: Json, mapping: &str) -> String {
    let code = provider::code(&found(description, mapping).provider, "X", Layout::OneCrate);
    code.split_whitespace().collect()
}

fn with_scheme(scheme: Json) -> Json {
    json!({"components": {"securitySchemes": {"it": scheme}}})
}

#[test]
fn a_mapped_header_takes_the_place_of_the_descriptions_logins() {
    let basic = with_scheme(json!({"type": "http", "scheme": "basic"}));
    let code = code(basic, "provider.auth_header = 'X-Key'");
    assert_contains(
        &code,
        r#"=&self.token{client=client.secret_header("X-Key",given.expose());}"#,
    );
    assert_contains(&code, "X_TOKEN");
    assert_lacks(code, "password");
}

#[test]
fn a_key_in_the_query_and_a_prefix_in_words_are_inferred() {
    let in_query = with_scheme(json!({"type": "apiKey", "in": "query", "name": "k"}));
    assert_contains(
        code(in_query, ""),
        r#"&self.api_key{client=client.secret_query("k","#,
    );
    let in_words = json!({"type": "apiKey", "in": "header", "name": "Authorization", "description": "As `Key key=<KEY>`"});
    assert_contains(
        code(with_scheme(in_words), ""),
        r#"["Keykey=",given.expose()]"#,
    );
}

#[test]
fn a_login_call_nests_its_arguments() {
    let mapping = "provider.auth_call = { path = '/in', token = 'jwt', body = { 'as.user' = { field = 'username' }, 'as.word' = { field = 'password' } } }";
    assert_contains(
        code(json!({}), mapping),
        r#"{"as":{"user":given,"word":self.password"#,
    );
}

#[test]
fn the_provider_gives_its_parameters_to_resources() {
    let thing = object("id name");
    let version = json!([{"name": "api-version", "in": "query", "required": true}]);
    let description = json!({"info": {"version": "7"}, "paths": {
        "/{project}/things": {"parameters": version, "post": operation(Some(&thing), &thing)},
        "/{project}/things/{id}": {"parameters": version, "get": operation(None, &thing)},
    }});
    let found = found(description, "provider.parameters = ['project']");
    let version = found.provider.model.config.field("api_version").unwrap();
    assert_eq!(version.tf.default, Some("7".into()));
    let project = found.resources[0].object.field("project").unwrap();
    assert_eq!(project.presence, Presence::OptionalComputed);
}
