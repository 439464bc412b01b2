//! Which paths are resources, and under which names.

use super::*;
use crate::openapi::naming::{names_for, singular};
use tfsdk_model::{Integer, Type};

fn crud(collection: &str, item: &str, thing: &Json) -> Json {
    json!({
        collection: {"post": operation(Some(thing), thing)},
        item: {"get": operation(None, thing), "put": operation(Some(thing), thing), "delete": {}},
    })
}

#[test]
fn names_are_singular_and_short() {
    let words = [
        "status",
        "statuses",
        "dns",
        "sms",
        "policies",
        "aliases",
        "databases",
        "addresses",
        "indices",
        "cookies",
        "licenses",
        "data",
    ];
    let expected = [
        "status", "status", "dns", "sms", "policy", "alias", "database", "address", "index",
        "cookie", "license", "data",
    ];
    assert_eq!(words.map(singular), expected);
    assert_eq!(
        names_for("/apis/dns.acme.io/v1/zones/{name}")[0],
        "dns_zone"
    );
    assert_eq!(
        names_for("/teams/{team}/providers/Acme.Disks/disks/{name}")[0],
        "disk"
    );
}

#[test]
fn a_suffix_for_the_format_is_no_part_of_a_name() {
    let found = only(crud(
        "/things.json",
        "/things/{id}.json",
        &object("id name"),
    ));
    assert_eq!(found.name, "thing");
    assert_eq!(found.rest.create_route().path, "/things.json");
    assert_eq!(found.rest.path, "/things/{id}.json");
}

#[test]
fn a_verb_is_an_operation_and_no_object() {
    let thing = object("id name");
    let post = json!({"post": operation(Some(&thing), &thing)});
    let found = only(json!({
        "/things:create": post, "/things/{id}:update": post, "/things/{id}:delete": post, "/things/{id}:archive": post,
        "/things/{id}": {"get": operation(None, &thing)},
    }));
    assert_eq!(found.rest.create_route().path, "/things:create");
    assert_eq!(found.rest.update_route().path, "/things/{id}:update");
    assert_eq!(found.rest.delete_route().path, "/things/{id}:delete");
}

#[test]
fn a_name_that_is_a_path_is_spelled_out_if_the_user_gives_its_end() {
    let mut paths = crud(
        "/v1/{parent=shelves/*}/books",
        "/v1/{name=shelves/*/books/*}",
        &object("name title"),
    );
    let by_api = only(paths.clone());
    assert_eq!(by_api.rest.path, "/v1/{+name}");
    assert_eq!(by_api.rest.create_route().path, "/v1/shelves/{shelf}/books");

    paths["/v1/{parent=shelves/*}/books"]["post"]["parameters"] =
        json!([in_query("bookId", "string")]);
    let by_user = only(paths);
    assert_eq!(by_user.rest.path, "/v1/shelves/{shelf}/books/{book}");
    assert_eq!(
        options(&by_user)["create"]["query"],
        json!({"bookId": {"field": "book"}})
    );
    assert_eq!(
        by_user.object.field("name").unwrap().presence,
        Presence::Computed
    );
}

#[test]
fn a_create_may_be_at_another_path_unless_it_only_adds() {
    let paths = |summary: &str| {
        json!({
            "/orgs/{org}/repos": {"post": with(operation(Some(&object("name!")), &object("id# name url")), "summary", summary.into())},
            "/repos/{owner}/{repo}": {"get": operation(None, &object("id# name url stars")), "delete": {}},
        })
    };
    assert_eq!(
        only(paths("Create a repo")).rest.create_route().path,
        "/orgs/{owner}/repos"
    );
    assert!(inferred(paths("Add a repo to an org")).is_empty());
}

#[test]
fn a_link_gives_the_create_and_the_key() {
    let thing = object("serial name colour");
    let mut create = operation(Some(&object("name!")), &thing);
    create["responses"]["200"]["links"] =
        json!({"it": {"operationId": "get", "parameters": {"which": "$response.body#/serial"}}});
    let read = with(operation(None, &thing), "operationId", "get".into());
    let found = only(json!({"/factory": {"post": create}, "/things/{which}": {"get": read}}));
    assert_eq!(found.rest.path, "/things/{serial}");
}

#[test]
fn a_number_in_the_path_is_never_a_name() {
    let mut paths = crud("/things", "/things/{thing}", &object("name!"));
    paths["/things/{thing}"]["parameters"] =
        json!([{"name": "thing", "in": "path", "schema": {"type": "integer"}}]);
    let found = only(paths);
    assert_eq!(found.rest.path, "/things/{id}");
    assert_eq!(
        found.object.field("id").unwrap().ty,
        Type::Integer(Integer::I64)
    );
}

#[test]
fn a_post_to_the_object_creates_only_if_it_says_so() {
    let thing = object("note");
    let paths = |summary: &str| {
        json!({"/roles/{name}": {
            "get": operation(None, &thing), "delete": {},
            "post": with(operation(Some(&thing), &thing), "summary", summary.into()),
        }})
    };
    let both = only(paths("Create or update a role"));
    assert_eq!(both.rest.create_route().path, "/roles/{name}");
    assert_eq!(options(&both)["update"]["method"], "POST");
    assert!(inferred(paths("Update a role")).is_empty());
}

#[test]
fn a_bulk_update_is_no_singleton_unless_it_was_one() {
    let page = record(json!({"count": {"type": "integer"}, "results": array(&object("id name"))}));
    let paths = json!({"/things": {"get": operation(None, &page), "patch": operation(Some(&object("name")), &page)}});
    assert!(inferred(paths.clone()).is_empty());
    let earlier = Surface::decode(r#"{"version": 2, "names": {"/things": "all"}}"#).unwrap();
    assert_eq!(
        found_after(earlier, json!({"paths": paths}), "")
            .unwrap()
            .resources[0]
            .name,
        "all"
    );
}

#[test]
fn an_operation_may_have_its_own_server() {
    let mut paths = crud("/things", "/things/{id}", &object("id name"));
    paths["/things"]["servers"] = json!([{"url": "/api/v2"}]);
    paths["/things/{id}"]["servers"] = json!([{"url": "/api/v2"}]);
    paths["/ping"] = json!({"get": {}});
    let found = found(
        json!({"servers": [{"url": "./api/v1"}], "paths": paths}),
        "",
    );
    assert_eq!(found.provider.base_path.as_deref(), Some("/api"));
    assert_eq!(found.resources[0].rest.path, "/v2/things/{id}");
}

#[test]
fn keys_are_lifted_out_of_the_metadata() {
    let thing = record(json!({"metadata": object("name space note"), "spec": object("size")}));
    let found = only(crud(
        "/spaces/{space}/things",
        "/spaces/{space}/things/{name}",
        &thing,
    ));
    let name = found.object.field("name").unwrap();
    assert_eq!(
        (name.rest.name.as_deref(), name.rest.sent),
        (Some("metadata.name"), Sent::Always)
    );
    assert!(found.object.field("metadata.note").is_some());
    assert!(found.object.field("metadata.name").is_none());
}

#[test]
fn json_api_has_its_attributes_as_fields() {
    let data = record(
        json!({"id": {"type": "string"}, "type": {"enum": ["things"]}, "attributes": object("name!")}),
    );
    let found = only(crud(
        "/things",
        "/things/{id}",
        &record(json!({"data": data})),
    ));
    assert_eq!(
        found.object.field("name").unwrap().rest.name.as_deref(),
        Some("attributes.name")
    );
    assert_eq!(
        options(&found)["update"]["body"],
        json!({"type": "things", "id": {"field": "id"}})
    );
    assert_eq!(found.rest.request_envelope, "data");
}

#[test]
fn what_a_create_requires_in_its_query_is_an_argument() {
    let mut paths = crud("/things", "/things/{id}", &object("id name"));
    paths["/things"]["parameters"] = json!([
        {"name": "zone", "in": "query", "required": true},
        {"name": "Accept", "in": "header", "required": true, "schema": {"default": "a/b+json"}},
    ]);
    let expected = json!({"query": {"zone": {"field": "zone"}}, "headers": {"Accept": "a/b+json"}});
    assert_eq!(options(&only(paths))["create"], expected);
}

#[test]
fn an_envelope_may_have_the_id_or_other_objects_beside_it() {
    let mut paths = crud("/things", "/things/{id}", &object("name note"));
    let reply = record(json!({"id": {"type": "integer"}, "result": object("name note")}));
    paths["/things"]["post"] = operation(Some(&object("name note")), &reply);
    paths["/things/{id}"]["get"] = operation(None, &reply);
    let found = only(paths);
    assert_eq!(
        (&*found.rest.envelope, found.rest.create_route().envelope),
        ("result", "")
    );

    let mut paths = crud(
        "/things",
        "/things/{id}",
        &record(json!({"thing": object("name")})),
    );
    paths["/things/{id}"]["get"] = operation(
        None,
        &record(json!({"thing": object("id name"), "extras": object("tip")})),
    );
    assert_eq!(only(paths).rest.request_envelope, "thing");
}

#[test]
fn a_put_that_only_adds_is_no_singleton() {
    let members = object("names");
    let paths = |summary: &str| {
        json!({"/members": {
            "get": operation(None, &members),
            "put": with(operation(Some(&members), &members), "summary", summary.into()),
        }})
    };
    assert!(only(paths("Set the members")).rest.singleton);
    assert!(inferred(paths("Add members")).is_empty());
}

#[test]
fn a_plain_name_is_the_only_one_that_a_create_takes() {
    let paths = |names| crud("/rules", "/rules/{name}", &object(names));
    assert_eq!(
        only(paths("rule_name note")).rest.path,
        "/rules/{rule_name}"
    );
    assert!(inferred(paths("rule_name owner_name")).is_empty());
}

#[test]
fn attributes_stay_nested_where_the_mapping_or_users_know_them_so() {
    let data = record(
        json!({"id": {"type": "string"}, "type": {"enum": ["things"]}, "attributes": object("name!")}),
    );
    let description =
        json!({"paths": crud("/things", "/things/{id}", &record(json!({"data": data})))});
    let mapped = found(
        description.clone(),
        "resources.thing.fields.'attributes.name'.replace = true",
    );
    let again = found_after(surface_of(&mapped), description, "").unwrap();
    assert!(again.resources[0].object.field("attributes.name").is_some());
}

#[test]
fn a_header_of_the_create_never_replaces_the_object() {
    let mut paths = crud("/things", "/things/{id}", &object("id name"));
    paths["/things"]["parameters"] =
        json!([{"name": "X-Reason", "in": "header", "required": true}]);
    let found = only(paths);
    assert_eq!(
        options(&found)["create"]["headers"],
        json!({"X-Reason": {"field": "x_reason"}})
    );
    assert!(
        !found
            .model()
            .is_replaced_by(found.object.field("x_reason").unwrap())
    );
}
