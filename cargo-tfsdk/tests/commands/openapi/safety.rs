//! Guesses that would destroy or leak, if they were wrong.

use crate::Project;
use tfsdk_tests::{assert_contains, assert_lacks};

const DESCRIPTION: &str = r#"
openapi: 3.0.3
servers: [{url: "https://{subdomain}.acme.io/v1", variables: {subdomain: {default: acme}}}]
paths:
  /projects/{id}:
    get: &read {responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/Thing'}}}}}}
    put: {operationId: updateProject, requestBody: &body {content: {application/json: {schema: {$ref: '#/components/schemas/Thing'}}}}}
    delete: {}
  /boards/create: {post: {requestBody: *body}}
  /boards/{id}: {get: *read, put: {summary: Update a board, requestBody: *body}, delete: {}}
  /tokens:
    get:
      parameters: [{name: startRow, in: query}, {name: maxResults, in: query}]
      responses: {200: {content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Thing'}}}}}}
    post:
      requestBody: *body
      responses: {201: {content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Thing'}, {properties: {shown_once: {type: string}}}]}}}}}
  /tokens/{id}: {get: *read, patch: {requestBody: *body}, delete: {}}
components:
  schemas:
    Thing:
      required: [name]
      properties:
        id: {type: integer}
        name: {type: string}
        release: {type: string, default: 1.10, enum: [1.10, 1.20]}
        mode: {type: string, default: 0644}
        ratio: {type: number, default: 1.50}
        passwd: {type: string}
        apikey: {type: string}
        private_key_pem: {type: string}
        secret_value: {type: string}
        password_confirmation: {type: string}
        token_url: {type: string}
        key: {type: string}
        value: {type: string}
        sha1: {type: string}
"#;

const TOKEN: &str = "src/types/resources/token.rs";

fn generated(mapping: &str) -> (Project, String) {
    let project = Project::new();
    let mapping = project.input("mapping.toml", mapping);
    let description = project.input("api.yaml", DESCRIPTION);
    let said = project
        .tfsdk(&[
            "openapi",
            &description,
            "--name",
            "acme",
            "--mapping",
            &mapping,
        ])
        .unwrap();
    (project, said)
}

#[test]
fn an_update_is_no_create() {
    let (project, said) = generated("");
    assert_lacks(&said, "acme_project");
    assert_contains(
        &said,
        "/projects/{id}: nothing creates such an object: the PUT is an update",
    );
    assert_contains(
        project.code("src/types/resources/board.rs"),
        r#"create(path = "/boards/create")"#,
    );
}

#[test]
fn a_list_with_unknown_paging_is_not_taken_for_whole() {
    let (project, said) = generated("");
    assert_contains(said, "acme_token: it has no list resource");
    assert_lacks(project.code(TOKEN), "list");
}

#[test]
fn a_placeholder_is_no_default_endpoint() {
    let provider = generated("").0.code("src/provider.rs");
    assert_lacks(&provider, "acme.io");
    assert_contains(&provider, r#"#[tf(env = "ACME_ENDPOINT")]"#);
    assert_contains(&provider, r#""/v1""#);
}

#[test]
fn what_may_be_a_secret_is_sensitive() {
    let code = generated("").0.read(TOKEN);
    let is_hidden = |name: &str| {
        code.lines()
            .find(|it| it.contains(&format!("pub {name}:")))
            .unwrap()
            .contains("Sensitive")
    };
    for name in [
        "passwd",
        "apikey",
        "private_key_pem",
        "secret_value",
        "password_confirmation",
        "key",
        "value",
        "sha1",
        "shown_once",
    ] {
        assert!(is_hidden(name), "{name}");
    }
    assert!(!is_hidden("token_url") && !is_hidden("name"));
}

#[test]
fn text_that_looks_like_a_number_is_as_written() {
    let code = generated("").0.code(TOKEN);
    for part in [
        r#"one_of("1.10", "1.20")"#,
        r#"default = "1.10""#,
        r#"default = "0644""#,
        "default = 1.5",
    ] {
        assert_contains(&code, part);
    }
}

#[test]
fn the_mapping_can_withdraw_a_default() {
    let code = generated("[resources.token.fields]\nmode.default = false")
        .0
        .code(TOKEN);
    assert_lacks(&code, "false");
    assert_lacks(&code, "0644");
}

#[test]
fn a_mapped_name_is_made_unique_for_each_test() {
    let (project, _) = generated("[resources.token.fields]\nname.example = \"deploy\"");
    assert_contains(
        project.read("tests/acceptance/token.rs"),
        r#"with_unique_names(EXAMPLE, &["deploy"])"#,
    );
}
