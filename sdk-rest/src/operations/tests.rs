//! What the operations send, and make of a reply, without an API.

use super::edit::{Edit, Occasion};
use crate::convert::{Decoder, Reading, Sides};
use crate::declared::resource_schema;
use crate::definition::Definition;
use crate::document::Document;
use serde_json::{Value as Json, json};
use tfsdk::value::{Path, Value, json::decode};
use tfsdk_model::options::patched;
use tfsdk_model::rest::Rest;
use tfsdk_model::{Field, Object, Presence, Resource, Type};

fn note(options: Json) -> Definition {
    let field = |name, presence| Field::new(name, Type::String, presence);
    let object = Object::of([
        field("id", Presence::Computed),
        field("title", Presence::Required),
        field("text", Presence::Optional),
    ]);
    let base = Rest {
        path: "/notes/{id}".into(),
        ..Rest::default()
    };
    let (rest, mistakes) = patched(&base, &options);
    assert_eq!(mistakes, []);
    let resource = Resource {
        object,
        ..Resource::default()
    };
    Definition::new("x_note", resource_schema(&resource, &rest), rest)
}

fn value(definition: &Definition, json: &Json) -> Value {
    decode(json.to_string().as_bytes(), &definition.shape.ty()).unwrap()
}

/// For a plan that removes the text.
fn update(options: Json) -> Json {
    let definition = note(options);
    let prior = value(&definition, &json!({"id": "1", "title": "a", "text": "b"}));
    let planned = value(&definition, &json!({"id": "1", "title": "a", "text": null}));
    let shown =
        Document::from(json!({"id": "1", "title": "a", "text": "b", "other": 2, "created_at": 3}));
    let edit = Edit {
        definition: &definition,
        route: &definition.update_route(),
        occasion: Occasion::Update,
        sides: Sides {
            planned: &planned,
            prior: &prior,
            current: &prior,
            shown: &shown,
        },
    };
    edit.body(definition.omission(), definition.carry())
        .unwrap()
        .to_json()
}

#[test]
fn each_style_of_update_sends_its_own_fields() {
    assert_eq!(update(json!({})), json!({"title": "a", "text": null}));
    assert_eq!(
        update(json!({"update": "merge", "clear": "zero"})),
        json!({"text": ""})
    );
    assert_eq!(
        update(json!({"update": "replace", "clear": "omit"})),
        json!({"title": "a", "other": 2})
    );
    assert_eq!(
        update(json!({"update": "overlay"})),
        json!({"id": "1", "title": "a", "text": null, "other": 2, "created_at": 3})
    );
}

#[test]
fn a_create_sends_the_arguments_that_are_set_in_their_envelope() {
    let definition =
        note(json!({"request_envelope": "note", "case": "pascal", "create": {"body": {"v": 1}}}));
    let planned = value(
        &definition,
        &json!({"id": null, "title": "a", "text": null}),
    );
    let fields = definition.created_fields(&planned).unwrap();
    let body = definition
        .enveloped(fields, &definition.create_route(), &planned)
        .unwrap();
    assert_eq!(body.to_json(), json!({"note": {"Title": "a", "v": 1}}));
}

#[test]
fn a_computed_value_that_does_not_fit_keeps_the_stored_one_in_its_own_element() {
    let size = Field::new("size", Type::Number, Presence::Computed);
    let disk = Object::of([Field::new("name", Type::String, Presence::Required), size]);
    let disks = Type::List(Box::new(Type::Object(disk)));
    let resource = Resource {
        object: Object::of([Field::new("disks", disks, Presence::Required)]),
        ..Resource::default()
    };
    let rest = Rest::default();
    let definition = Definition::new("x_server", resource_schema(&resource, &rest), rest);
    let sizes =
        |a: Json, b: Json| json!({"disks": [{"name": "a", "size": a}, {"name": "b", "size": b}]});
    let known = value(&definition, &sizes(json!(1), json!(2)));
    let reply = Document::from(sizes(json!(null), json!("large")));

    let decoder = Decoder::new(&definition.options, Reading::Read);
    let mut found = decoder
        .object(&definition.schema, &reply, &Path::root())
        .unwrap();
    decoder.reconcile(&definition.shape, &mut found, &known);
    assert_eq!(found, value(&definition, &sizes(json!(null), json!(2))));
    assert_eq!(decoder.into_misfits().count(), 1);
}
