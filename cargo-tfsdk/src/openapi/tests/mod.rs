//! The inference, from a description to the model.

mod discovery;
mod logins;
mod pages;
mod patterns;

use super::document::Description;
use super::resource::Resource;
use super::surface::Surface;
use super::{Findings, Inputs, find, mapping, preview};
use serde_json::{Value as Json, json};
use tfsdk_model::Presence;
use tfsdk_model::options::written;
use tfsdk_model::rest::{Rest, Sent};

fn file(suffix: &str, text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn found_after(earlier: Surface, mut description: Json, mapping: &str) -> anyhow::Result<Findings> {
    description["openapi"] = "3.0.0".into();
    let description = Description::load(file(".json", &description.to_string()).path(), &[])?;
    let mapping = mapping::load(file(".toml", mapping).path())?;
    find(
        "x",
        &Inputs {
            description,
            mapping,
            has_mapping_file: true,
            earlier,
        },
    )
}

fn found(description: Json, mapping: &str) -> Findings {
    found_after(Surface::default(), description, mapping).unwrap()
}

fn surface_of(found: &Findings) -> Surface {
    let described = preview::describe(&found.provider.model, &found.resources).unwrap();
    Surface::decode(&Surface::encode(&described, &found.resources)).unwrap()
}

fn inferred(paths: Json) -> Vec<Resource> {
    found(json!({"paths": paths}), "").resources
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

/// The operation, with one more entry.
fn with(mut operation: Json, key: &str, value: Json) -> Json {
    operation[key] = value;
    operation
}

fn record(properties: Json) -> Json {
    json!({"type": "object", "properties": properties})
}

fn in_query(name: &str, ty: &str) -> Json {
    json!({"name": name, "in": "query", "schema": {"type": ty}})
}

#[track_caller]
fn only(paths: Json) -> Resource {
    let mut found = inferred(paths);
    assert_eq!(found.len(), 1);
    found.remove(0)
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
fn a_create_that_takes_one_object_or_many_takes_one() {
    let (mut paths, one) = (things("name!", "name", "id# name"), object("name!"));
    paths["/things/"]["post"] = operation(
        Some(&json!({"oneOf": [one, array(&one)]})),
        &object("id# name"),
    );
    assert_eq!(
        only(paths).object.field("name").unwrap().presence,
        Presence::Required
    );
}

#[test]
fn an_envelope_that_only_the_mapping_knows_holds_the_described_object() {
    let paths = things("name!", "name", "id# name state");
    let found = found(
        json!({"paths": paths}),
        "resources.thing.envelope = \"result\"",
    );
    let thing = &found.resources[0];
    assert_eq!(thing.rest.create_route().envelope, "result");
    assert!(thing.object.field("state").is_some());
    assert!(!thing.object.field("name").unwrap().tf.unreadable);
}

#[test]
fn a_deprecated_argument_keeps_the_apis_value_and_has_no_default() {
    let (mut paths, mut body) = (
        things("name!", "name old#", "id# name old#"),
        object("name!"),
    );
    body["properties"]["old"] = json!({"type": "integer", "default": 0, "deprecated": true});
    paths["/things/"]["post"] = operation(Some(&body), &object("id# name old#"));
    let old = only(paths).object.field("old").cloned().unwrap();
    assert_eq!(
        (old.presence, old.tf.default),
        (Presence::OptionalComputed, None)
    );
}

#[test]
fn a_reference_among_the_values_of_json_stays_a_reference() {
    let mapping = r#"resources.thing.fields.site = { type = "json", values = ["${x_site.example.id}", "a"] }"#;
    let found = found(
        json!({"paths": things("name! site", "site", "id# name site")}),
        mapping,
    );
    let super::resource::Advice::Values(values) = &found.resources[0].advice["site"] else {
        panic!("it has no values");
    };
    assert_eq!(*values, ["${x_site.example.id}", "\"a\""]);
}

#[test]
fn only_what_is_unusual_is_an_option() {
    let found = inferred(things("name!", "name", "id# name"));
    assert_eq!(
        options(&found[0]),
        json!({"path": "/things/{id}", "create": {"path": "/things/"}, "list": true, "data_source": true, "find_by": ["name"], "plural": "x_things"})
    );
}

#[test]
fn a_surface_of_format_1_opens() {
    let surface = Surface::decode(include_str!(
        "../../../tests/commands/openapi/surface-1.json"
    ))
    .unwrap();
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

#[test]
fn the_report_leads_with_decisions_and_folds_notes() {
    let mut paths = things("name! zone", "name", "id name zone");
    (0..40).for_each(|it| paths[format!("/ping{it}")] = json!({"get": {}}));
    let report = found(json!({"paths": paths}), "provider.auth_basic = true").report;
    let folded = report.text(super::Detail::Folded);
    assert!(
        folded.starts_with("To decide:\n  x_thing: no update takes these"),
        "{folded}"
    );
    assert!(folded.contains("and 28 more, which `--verbose` shows"));
    assert_eq!(
        report.text(super::Detail::Full).matches("/ping").count(),
        40
    );
}

#[test]
fn a_foreign_key_brings_its_parent_into_the_example() {
    let mut paths = things("name! home", "name home", "id name home");
    let site = object("id slug!");
    paths["/sites"] = json!({"post": operation(Some(&site), &site)});
    paths["/sites/{id}"] = json!({"get": operation(None, &site)});
    let mapping = "resources.thing.fields.home.references = 'site.slug'";
    let all = found(json!({"paths": paths}), mapping).resources;
    let (example, _) = super::example::configuration(&all[1], &all);
    assert!(example.starts_with("resource \"x_site\""), "{example}");
    assert!(example.contains("home = x_site.example.slug"), "{example}");
}

#[test]
fn what_only_a_request_requires_is_an_argument_though_its_type_is_read_only() {
    let mut paths = things("name! kind!", "name", "id name kind");
    let body =
        &mut paths["/things/"]["post"]["requestBody"]["content"]["application/json"]["schema"];
    body["properties"]["kind"] = json!({"$ref": "#/kind"});
    let found = found(
        json!({"paths": paths, "kind": {"type": "string", "readOnly": true}}),
        "",
    );
    assert!(
        found.resources[0]
            .object
            .field("kind")
            .unwrap()
            .is_required()
    );
}

#[test]
fn an_example_gives_another_resource_the_arguments_that_it_needs_there() {
    let mut paths = things("name! home", "name home", "id name home");
    let site = object("id slug! zone");
    paths["/sites"] = json!({"post": operation(Some(&site), &site)});
    paths["/sites/{id}"] = json!({"get": operation(None, &site)});
    let with = |line: &str| {
        let mapping = format!("[resources.thing]\nfields.home.references = 'site'\n{line}");
        found_after(Surface::default(), json!({"paths": paths}), &mapping)
    };
    let all = with("beside.site = { zone = 'north' }").unwrap().resources;
    let example = |index: usize| super::example::configuration(&all[index], &all).0;
    assert!(example(1).contains("zone = \"north\""), "{}", example(1));
    assert!(!example(0).contains("north"));

    for (line, mistake) in [
        ("beside.sight = { zone = 'north' }", "sight"),
        ("beside.site = { zoen = 'north' }", "zoen"),
        ("exactly_one_of = ['home', 'name']", "optional argument"),
    ] {
        let said = with(line).err().unwrap().to_string();
        assert!(said.contains("line 3") && said.contains(mistake), "{said}");
    }
}
