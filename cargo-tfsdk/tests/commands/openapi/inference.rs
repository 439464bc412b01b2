//! Descriptions for which the obvious reading would show a secret, or plan a needless change.

use crate::Project;
use tfsdk_tests::{assert_contains, assert_lacks};

const THING: &str = "src/types/resources/thing.rs";
const THINGS: &str = r##"
openapi: 3.1.0
components:
  schemas:
    Thing:
      required: [rule]
      properties:
        id: { type: string, readOnly: true }
        auth: { oneOf: [{ type: string }, { properties: { userPassword: { type: string } } }] }
        codes: { type: array, items: { type: string, format: password } }
        size: { oneOf: [{ type: string }, { properties: { token: { type: boolean } } }] }
        rule: { oneOf: [{ type: string }, { properties: { id: { type: string, readOnly: true } } }] }
        support:
          oneOf:
            - properties: { depth: { type: integer, default: 1 }, height: { type: integer, default: 10 } }
            - properties: { depth: { type: integer, default: 1 } }
paths:
  /things:
    post:
      requestBody: &thing
        content: { application/json: { schema: { $ref: "#/components/schemas/Thing" } } }
      responses: { 201: *thing }
  /things/{id}:
    get: { responses: { 200: *thing } }
    put: { requestBody: *thing, responses: { 200: *thing } }
    delete: { responses: { 204: { description: Done } } }
"##;

fn thing(description: &str) -> String {
    let project = Project::new();
    project.garden(description);
    project.code(THING)
}

#[test]
fn json_or_a_list_that_holds_a_secret_is_sensitive() {
    let code = thing(THINGS);
    assert_contains(&code, "pub auth: Computed<Option<Sensitive<Json>>>,");
    assert_contains(&code, "pub codes: Option<Sensitive<Vec<String>>>,");
    assert_contains(&code, "pub size: Computed<Option<Json>>,");
}

#[test]
fn json_to_which_the_api_adds_is_not_read_back() {
    let code = thing(THINGS);
    assert_contains(&code, "#[tf(unreadable)] pub rule: Json,");
    assert_eq!(code.matches("unreadable").count(), 1);
}

#[test]
fn the_default_of_one_variant_is_left_to_the_api() {
    let code = thing(THINGS);
    assert_contains(&code, "#[tf(default = 1)] pub depth: i64,");
    assert_contains(&code, "#[tf(optional)] pub height: Computed<Option<i64>>,");
}

#[test]
fn a_post_to_the_collection_creates_rather_than_one_to_the_object() {
    let post = "    post: { requestBody: *thing, responses: { 200: *thing } }\n";
    let code = thing(&format!("{THINGS}{post}"));
    assert_contains(&code, "pub id: Computed<String>,");
    assert_lacks(&code, "create(");
}

#[test]
fn the_report_names_nested_fields_that_replace_the_object() {
    let narrower = "patch: { requestBody: { content: { application/json: { schema: \
        { properties: { support: { properties: { depth: { type: integer } } } } } } } } }";
    let put = "put: { requestBody: *thing, responses: { 200: *thing } }";
    let said = Project::new().garden(&THINGS.replace(put, narrower));
    assert_contains(
        said,
        "a change replaces the object: rule, auth, codes, size, support.height",
    );
}
