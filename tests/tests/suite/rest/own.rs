//! No write reaches an object that the resource did not create or import.

use super::store::{Store, stored};
use crate::resource;
use serde_json::{Value as Json, json};
use tfsdk_tests::mock::Answer;

#[test]
fn a_jobs_id_is_never_the_objects() {
    let in_body = Answer::json(202, json!({"id": 41}));
    let in_header = Answer::empty(202).header("location", "/jobs/41");
    let resources = [
        resource("fx_note", "title = \"mine\""),
        resource("fx_volume", "size = 1"),
        resource("fx_export", "table = \"mine\""),
    ];
    for (answer, hcl) in [in_body, in_header]
        .iter()
        .flat_map(|it| resources.iter().map(move |hcl| (it.clone(), hcl)))
    {
        let api = Store::start(move |asked, _| (asked.method == "POST").then(|| answer.clone()));
        let theirs =
            json!({"id": 41, "title": "theirs", "size": 9, "table": "theirs", "state": "ready"});
        for path in ["/notes/41", "/volumes/41", "/exports/41"] {
            api.put(path, theirs.clone());
        }
        api.put("/jobs/41", json!({"id": 41, "done": true}));
        let mut tf = api.workspace();
        tf.try_apply(hcl).assert_error("may exist");
        assert_eq!(stored(&tf), Json::Null);
    }
}

#[test]
fn an_accepted_create_is_followed_to_its_object() {
    let with_id = Answer::json(202, json!({"id": 7}));
    let with_job = Answer::json(202, json!({"id": 41})).header("location", "/jobs/41");
    for answer in [with_id, with_job] {
        let api = Store::start(move |asked, objects| {
            (asked.method == "POST")
                .then(|| objects.answer(asked))
                .map(|_| answer.clone())
        });
        api.put(
            "/jobs/41",
            json!({"id": 41, "status": "done", "note_id": 7}),
        );
        let hcl = resource("fx_note", "title = \"mine\"");
        api.workspace()
            .apply(&hcl)
            .assert_value("fx_note.it", "id", 7);
    }
}

#[test]
fn a_name_that_is_taken_is_refused_unless_the_author_adopts() {
    let api = Store::plain();
    let theirs = json!({"name": "docs", "text": "theirs"});
    api.put("/wikis/docs", theirs.clone());
    api.put("/pages/docs", theirs);
    let arguments = "name = \"docs\"\ntext = \"mine\"";
    let mut tf = api.workspace();
    tf.try_apply(&resource("fx_wiki", arguments))
        .assert_error_at("exists already", "name")
        .assert_error("id = \"docs\"");
    assert_eq!(api.writes(), [""; 0]);

    tf.apply(&resource("fx_page", arguments));
    assert_eq!(api.writes(), ["PATCH /pages/docs"]);
}

#[test]
fn a_rename_does_not_take_anothers_name() {
    let api = Store::plain();
    api.put("/wikis/taken", json!({"name": "taken", "text": "theirs"}));
    let mut tf = api.workspace();
    tf.apply(&resource("fx_wiki", "name = \"docs\"\ntext = \"mine\""));
    tf.try_apply(&resource("fx_wiki", "name = \"taken\"\ntext = \"mine\""))
        .assert_error("exists already");
    assert_eq!(api.get("/wikis/taken")["text"], "theirs");
}

#[test]
fn an_object_that_answers_for_another_is_not_written_to() {
    let theirs = json!({"name": "taken", "text": "mine"});
    for answer in [
        Answer::empty(307).header("location", "/wikis/taken"),
        Answer::json(200, theirs.clone()),
    ] {
        let api = Store::start(move |asked, objects| {
            (asked.target == "/wikis/docs" && objects.0.contains_key("/wikis/taken"))
                .then(|| answer.clone())
        });
        let mut tf = api.workspace();
        tf.apply(&resource("fx_wiki", "name = \"docs\"\ntext = \"mine\""));
        api.put("/wikis/taken", theirs.clone());
        api.writes();
        tf.try_apply(&resource("fx_wiki", "name = \"docs\"\ntext = \"edited\""))
            .assert_error("another object");
        tf.run(&["apply", "-json", "-auto-approve", "-refresh=false"])
            .assert_error("another object");
        assert_eq!(api.writes(), [""; 0]);
        tf.abandon();
    }
}
