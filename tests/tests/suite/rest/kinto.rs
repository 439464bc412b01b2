//! The patterns that a real Kinto has: a 403 for what is gone, JSON Patch, and arrays inside an object.

use super::{context, patterns};
use serde_json::{Value as Json, json};
use tfsdk_rest::{Client, Method};
use tfsdk_test::{Change, block_on};
use tfsdk_tests::kinto::Kinto;

fn ask(kinto: &Kinto, method: Method, path: &str, data: Json) -> Json {
    let client = Client::builder(&kinto.url)
        .basic("tester", "test-only-1")
        .build()
        .unwrap();
    let mut request = client.request(method, path, &[]).unwrap();
    if !data.is_null() {
        request = request.json(&json!({"data": data})).unwrap();
    }
    block_on(request.send(&context()))
        .unwrap()
        .json::<Json>()
        .unwrap()["data"]
        .take()
}

fn bucket(labels: &str, when: &str) -> String {
    format!(
        "resource \"fx_bucket\" \"it\" {{\nid = \"b\"\ntitle = \"t\"\nlabels = {labels}\nschedule = {{ when = {when} }}\n}}\n"
    )
}

#[test]
fn a_patch_changes_only_the_edit_and_a_403_is_gone() {
    let kinto = Kinto::start();
    let mut tf = patterns::workspace(&kinto.url);
    tf.apply(&bucket(
        "{ a = 1, b = 2 }",
        "{ interval = { every_minutes = 5 } }",
    ));
    ask(
        &kinto,
        Method::PATCH,
        "/buckets/b",
        json!({"other": 1, "labels": {"a": "1", "b": "2", "theirs": "3"}}),
    );

    let edited = bucket("{ a = 4 }", "{ cron = { cron = \"@daily\" } }");
    let found = "data \"fx_bucket\" \"it\" { title = fx_bucket.it.title }\noutput \"id\" { value = data.fx_bucket.it.id }";
    tf.apply(&(edited.clone() + found)).assert_output("id", "b");
    let held = ask(&kinto, Method::GET, "/buckets/b", Json::Null);
    assert_eq!(held["labels"], json!({"a": "4", "theirs": "3"}));
    assert_eq!(held["schedule"], json!({"when": {"cron": "@daily"}}));
    assert_eq!(held["other"], 1);

    ask(&kinto, Method::DELETE, "/buckets/b", Json::Null);
    tf.plan(&edited)
        .assert_change("fx_bucket.it", Change::Create);
    tf.destroy();
}

#[test]
fn many_writers_of_one_array_keep_each_others_entries() {
    let kinto = Kinto::start();
    ask(&kinto, Method::PUT, "/buckets/b", json!({}));
    ask(
        &kinto,
        Method::PUT,
        "/buckets/b/groups/g",
        json!({"members": ["theirs"], "note": "kept"}),
    );
    let readers = |count| {
        format!(
            "resource \"fx_reader\" \"it\" {{\ncount = {count}\nbucket = \"b\"\ngroup = \"g\"\nname = \"n${{count.index}}\"\n}}"
        )
    };
    let group = || ask(&kinto, Method::GET, "/buckets/b/groups/g", Json::Null);
    let mut tf = patterns::workspace(&kinto.url);
    tf.apply(&readers(12));
    assert_eq!(group()["members"].as_array().unwrap().len(), 13);
    let by_default = "\ndata \"fx_group\" \"it\" { id = \"g\" }\noutput \"bucket\" { value = data.fx_group.it.bucket }";
    tf.apply(&(readers(1) + by_default))
        .assert_output("bucket", "b");
    assert_eq!(group()["members"], json!(["theirs", "n0"]));
    tf.destroy();
    assert_eq!(
        (&group()["members"], &group()["note"]),
        (&json!(["theirs"]), &json!("kept"))
    );
}
