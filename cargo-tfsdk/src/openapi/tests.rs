//! The inference, from a description to the model.

use super::document::Description;
use super::mapping::Entry;
use super::operation::Operations;
use super::report::Report;
use super::resource::Resource;
use super::surface::Surface;
use super::{preview, resources, selection};
use serde_json::{Value as Json, json};
use tfsdk_model::Presence;
use tfsdk_model::options::written;
use tfsdk_model::rest::{Rest, Sent};

fn inferred(paths: Json) -> Vec<Resource> {
    let file = tempfile::NamedTempFile::with_suffix(".json").unwrap();
    std::fs::write(
        &file,
        json!({"openapi": "3.0.0", "paths": paths}).to_string(),
    )
    .unwrap();
    let description = Description::load(file.path()).unwrap();
    let operations = Operations::read(description.root()).unwrap();
    let mapping = Entry::default();
    let candidates = selection::candidates(&operations, &mapping, &Default::default()).unwrap();
    resources(
        &candidates,
        "x",
        &mapping,
        &description,
        &mut Report::default(),
    )
    .unwrap()
}

/// Of strings, unless a name ends in `#`, for a whole number. Those that end in `!` are required.
fn object(names: &str) -> Json {
    let bare = |name: &str| name.trim_end_matches(['!', '#']).to_owned();
    let ty = |name: &str| {
        if name.contains('#') {
            "integer"
        } else {
            "string"
        }
    };
    let properties = names
        .split_whitespace()
        .map(|it| (bare(it), json!({"type": ty(it)})));
    let required = names
        .split_whitespace()
        .filter(|it| it.ends_with('!'))
        .map(bare);
    json!({"type": "object", "properties": Json::from_iter(properties), "required": Json::from_iter(required)})
}

fn operation(takes: Option<&Json>, returns: &Json) -> Json {
    let content = |schema| json!({"content": {"application/json": {"schema": schema}}});
    json!({"requestBody": takes.map(content), "responses": {"200": content(returns)}})
}

fn array(items: &Json) -> Json {
    json!({"type": "array", "items": items})
}

fn options(resource: &Resource) -> Json {
    written(&resource.rest, &Rest::default()).into()
}

fn things(created: &str, updated: &str, read: &str) -> Json {
    let read = object(read);
    json!({
        "/things/": {"post": operation(Some(&object(created)), &read), "get": operation(None, &array(&read))},
        "/things/{thing_id}": {"get": operation(None, &read), "patch": operation(Some(&object(updated)), &read), "delete": {}},
    })
}

#[test]
fn a_field_follows_from_what_each_operation_has() {
    let found = inferred(things(
        "name! zone pin",
        "name note pin",
        "id# name zone note state",
    ));
    let field = |name| found[0].object.field(name).unwrap();
    assert_eq!(field("name").presence, Presence::Required);
    assert_eq!(field("state").presence, Presence::Computed);
    assert_eq!(field("zone").rest.sent, Sent::CreateOnly);
    assert_eq!(field("note").rest.sent, Sent::UpdateOnly);
    assert!(field("pin").tf.unreadable);
}

#[test]
fn only_what_is_unusual_is_an_option() {
    let found = inferred(things("name!", "name", "id# name"));
    assert_eq!(
        options(&found[0]),
        json!({"path": "/things/{id}", "create": {"path": "/things/"}, "list": true, "data_source": true})
    );
}

#[test]
fn a_surface_of_format_1_opens() {
    let surface =
        Surface::decode(include_str!("../../tests/commands/openapi/surface-1.json")).unwrap();
    let broken_by = |paths| {
        let provider = tfsdk_model::Provider {
            name: "x".into(),
            source: "example/x".into(),
            ..Default::default()
        };
        let mut broken =
            surface.broken_by(&preview::describe(&provider, &inferred(paths)).unwrap());
        broken.retain(|it| it.contains("x_thing"));
        broken
    };
    assert_eq!(surface.names["/things/{}"], "thing");
    assert_eq!(
        broken_by(things("name! note", "name note", "id# name note")),
        [""; 0]
    );
    assert!(broken_by(things("name!", "name", "id# name"))[0].contains("note"));
}
