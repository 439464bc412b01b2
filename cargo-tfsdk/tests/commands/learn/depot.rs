//! Arguments that depend on each other, and on how other objects are made.

use super::facts;
use crate::{Project, finish, succeed};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use tfsdk_tests::mock::{Answer, Asked, Mock};
use tfsdk_tests::{assert_contains, assert_lacks};

/// Each object as it was written, with its collection, by an ID that is unique among all.
#[derive(Default)]
struct Depot {
    objects: BTreeMap<u64, (String, Json)>,
    made: u64,
}

impl Depot {
    fn answer(&mut self, asked: &Asked) -> Answer {
        let mut steps = asked.target.split('/').skip(2);
        let kind = steps.next().unwrap_or_default();
        let id = steps.next().and_then(|it| it.parse::<u64>().ok());
        let found = id.filter(|it| self.find(kind, &json!(it)).is_some());
        match (&*asked.method, id, found) {
            ("POST", None, _) => {
                self.made += 1;
                self.write(kind, self.made, json!({}), &asked.json())
            }
            ("GET", None, _) => Answer::json(200, json!([])),
            ("GET", _, Some(id)) => Answer::json(200, self.shown(id)),
            ("PATCH", _, Some(id)) => {
                self.write(kind, id, self.objects[&id].1.clone(), &asked.json())
            }
            ("DELETE", _, Some(id)) => {
                self.objects.remove(&id);
                Answer::empty(204)
            }
            _ => Answer::json(404, json!({"detail": "not found"})),
        }
    }

    fn find(&self, kind: &str, id: &Json) -> Option<&Json> {
        let (own, object) = self.objects.get(&id.as_u64()?)?;
        (own == kind).then_some(object)
    }

    fn all(&self, kind: &str) -> impl Iterator<Item = (&u64, &Json)> {
        let own = self.objects.iter().filter(move |it| it.1.0 == kind);
        own.map(|(id, it)| (id, &it.1))
    }

    fn custom_fields(&self) -> Vec<&str> {
        let all = self.all("custom-fields").map(|it| it.1);
        let of_bins = all.filter(|it| it["object_types"] == json!(["depot.bin"]));
        of_bins.filter_map(|it| it["name"].as_str()).collect()
    }

    fn write(&mut self, kind: &str, id: u64, mut object: Json, changes: &Json) -> Answer {
        for (name, value) in changes.as_object().unwrap() {
            object[name] = value.clone();
        }
        if object["weight"].is_null() {
            object["weight_unit"] = Json::Null;
        }
        if let Some(refusal) = self.refusal(kind, &object) {
            return Answer::json(400, json!({"detail": refusal}));
        }
        self.objects.insert(id, (kind.to_owned(), object));
        Answer::json(200, self.shown(id))
    }

    fn refusal(&self, kind: &str, object: &Json) -> Option<&'static str> {
        let has = |name: &str| !object[name].is_null();
        let is_lost =
            |name: &str, kind: &str| has(name) && self.find(kind, &object[name]).is_none();
        let is_type = |it: &Json| it.as_str().is_some_and(|it| it.starts_with("depot."));
        let mut keys = object["custom_fields"].as_object().into_iter().flatten();
        Some(match kind {
            "custom-fields" if !is_type(&object["object_types"][0]) => {
                "object_types: give a content type"
            }
            "drawers" if is_lost("rack", "racks") => "no such object",
            "drawers" if self.find("racks", &object["rack"])?["depth"] != "deep" => {
                "the depth must be \"deep\""
            }
            "bins" if has("holder") == has("cart") => "give either a holder or a cart",
            "bins" if is_lost("holder", "racks") || is_lost("cart", "carts") => "no such object",
            "bins" if has("weight") && !has("weight_unit") => "a weight needs its unit",
            "bins" if keys.any(|it| !self.custom_fields().contains(&&**it.0)) => "unknown key",
            _ => return None,
        })
    }

    fn shown(&self, id: u64) -> Json {
        let (kind, mut object) = self.objects[&id].clone();
        object["id"] = id.into();
        if kind == "bins" {
            let values = self.custom_fields().into_iter();
            let values = values.map(|it| (it, object["custom_fields"][it].clone()));
            object["custom_fields"] = values.collect();
            if let Some(spares) = object["spare_carts"].as_array_mut() {
                spares.sort_by_key(Json::as_u64);
            }
            let holder = object["holder"].as_u64();
            object["holder"] = json!(holder.map(|id| json!({"id": id})));
            let unit = object["weight_unit"].as_str();
            object["weight_unit"] = json!(unit.map(|it| json!({"value": it})));
        }
        let mut bins = self.all("bins");
        if let Some((bin, _)) = bins.find(|it| kind == "racks" && it.1["holder"] == id) {
            object["load"] = (*bin).into();
        }
        object
    }
}

fn description() -> String {
    let (text, number) = (
        json!({"type": "string"}),
        json!({"type": "integer", "nullable": true}),
    );
    let object = |required: &[&str], mut properties: Json| {
        properties["id"] = json!({"type": "integer", "readOnly": true});
        properties["name"] = text.clone();
        let required = [&["name"], required].concat();
        json!({"type": "object", "required": required, "properties": properties})
    };
    let named = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    let bin = |holder: Json, unit: Json| {
        let any = json!({"type": "object", "additionalProperties": {}});
        let properties = json!({"holder": holder, "cart": number, "spare_carts": {"type": "array", "items": {"type": "integer"}}, "weight": number, "weight_unit": unit, "custom_fields": any});
        object(&[], properties)
    };
    let schemas = json!({
        "Rack": object(&[], json!({"load": number, "depth": {"type": "string", "enum": ["flat", "deep"], "nullable": true}})),
        "NestedRack": {"type": "object", "properties": {"id": number}},
        "Drawer": object(&["rack"], json!({"rack": {"type": "integer"}})),
        "Cart": object(&[], json!({})),
        "CustomField": object(&["object_types"], json!({"object_types": {"type": "array", "items": text}})),
        "Bin": bin(named("NestedRack"), json!({"type": "object", "properties": {"value": text}})),
        "BinRequest": bin(number.clone(), json!({"type": "string", "enum": ["kg", "g"], "nullable": true})),
    });
    let content = |name: &str| json!({"description": "", "content": {"application/json": {"schema": named(name)}}});
    let mut paths = json!({});
    for (collection, request, reply) in [
        ("racks", "Rack", "Rack"),
        ("drawers", "Drawer", "Drawer"),
        ("carts", "Cart", "Cart"),
        ("custom-fields", "CustomField", "CustomField"),
        ("bins", "BinRequest", "Bin"),
    ] {
        let write = json!({"requestBody": content(request), "responses": {"200": content(reply)}});
        paths[format!("/depot/{collection}")] = json!({"post": write});
        paths[format!("/depot/{collection}/{{id}}")] = json!({
            "parameters": [{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}],
            "get": {"responses": {"200": content(reply)}},
            "patch": write,
            "delete": {"responses": {"204": {"description": ""}}},
        });
    }
    let info = json!({"title": "Depot", "version": "1"});
    json!({"openapi": "3.0.3", "info": info, "paths": paths, "components": {"schemas": schemas}})
        .to_string()
}

#[test]
fn what_depends_on_other_arguments_and_objects_is_learnt_and_passes() {
    let (depot, project) = (Arc::<Mutex<Depot>>::default(), Project::new());
    let served = depot.clone();
    let mock = Mock::start(move |asked| served.lock().unwrap().answer(asked));
    let description = project.input("api.json", description());
    let learn = [
        "learn",
        &description,
        "--name",
        "depot",
        "--sandbox",
        &mock.url,
    ];
    let report = finish(&mut project.command(&learn)).unwrap();

    assert_contains(&report, "depot_bin: 7 of 7 arguments");
    assert_contains(&report, "Proven: 5 of 5 resources");
    let found = facts(&project);
    for fact in [
        r#"beside = { depot_rack = { depth = "deep" } }"#,
        r#"beside = { depot_custom_field = { object_types = ["depot.bin"] } }"#,
        r#"exactly_one_of = ["cart", "holder"]"#,
        r#"fields.custom_fields.shared = true"#,
        r#"fields.load.presence = "optional_computed""#,
        r#"fields.spare_carts.unordered = true"#,
        r#"fields.weight.requires = ["weight_unit"]"#,
        r#"fields.weight_unit.read = "weight_unit.value""#,
        r#"fields.weight_unit.requires = ["weight"]"#,
    ] {
        assert!(found.contains(fact), "{fact}\n{found:#?}");
    }

    let learned = project.read("learned.toml");
    assert_contains(
        &learned,
        r#"holder.values = ["${depot_depot_rack.example.id}"]"#,
    );
    assert_lacks(learned, "create_only");

    project.build("depot");
    let mut test = project.cargo(&["test", "--test", "acceptance"]);
    let tested = succeed(test.env("TF_ACC", "1").env("DEPOT_ENDPOINT", &mock.url));
    assert_contains(tested, "5 passed");
    assert!(depot.lock().unwrap().objects.is_empty());

    let fewer = Project::new();
    fewer.write("learned.toml", &project.read("learned.toml"));
    fewer.write("mapping.toml", r#"only = ["depot_bin"]"#);
    fewer.generate(&[
        "openapi",
        &fewer.input("api.json", self::description()),
        "--name",
        "depot",
    ]);
    assert_lacks(fewer.read("tests/acceptance/depot_bin.rs"), "${depot_");
}
