//! A create is sent once, and what a request has made or renamed is accounted for.

use super::store::{Store, stored};
use crate::resource;
use serde_json::{Value as Json, json};
use std::io::Write;
use tfsdk_tests::mock::Answer;

fn note() -> String {
    resource("fx_note", "title = \"a\"")
}

fn wiki(name: &str) -> String {
    resource("fx_wiki", &format!("name = \"{name}\"\ntext = \"a\""))
}

/// Makes the object, and gives this answer instead.
fn answering_a_create(answer: Answer, mut next: Vec<Answer>) -> Store {
    Store::start(move |asked, objects| match &*asked.method {
        "POST" => Some(objects.answer(asked)).map(|_| answer.clone()),
        _ => next.pop(),
    })
}

#[test]
fn after_a_303_only_the_get_is_repeated() {
    let see_other = Answer::empty(303).header("location", "/notes/7");
    for fault in [
        Answer::empty(429),
        Answer::empty(401),
        Answer::hang_up(),
        Answer::empty(404),
    ] {
        let api = answering_a_create(see_other.clone(), vec![fault]);
        api.workspace()
            .apply(&note())
            .assert_value("fx_note.it", "id", 7);
        assert_eq!(api.writes(), ["POST /notes", "DELETE /notes/7"]);
    }
}

#[test]
fn the_id_in_a_location_is_stored_though_no_get_works() {
    let see_other = Answer::empty(303).header("location", "/notes/7");
    let api = answering_a_create(see_other, vec![Answer::empty(401); 3]);
    let mut tf = api.workspace();
    tf.try_apply(&note()).assert_error("401");
    assert_eq!(stored(&tf)["id"], 7);
}

#[test]
fn a_create_goes_on_from_whatever_names_the_object() {
    let too_large = Answer::json(201, "x".repeat(200_000).into());
    for answer in [Answer::empty(302), too_large] {
        let api = answering_a_create(answer.clone().header("location", "/notes/7"), Vec::new());
        api.workspace()
            .apply(&note())
            .assert_value("fx_note.it", "id", 7);

        let api = answering_a_create(answer.header("location", "/login"), Vec::new());
        api.workspace()
            .try_apply(&note())
            .assert_error("may exist")
            .assert_error("/notes");
        assert_eq!(api.writes(), ["POST /notes"]);
    }
}

#[test]
fn a_job_that_stops_answering_is_told_of() {
    let api = Store::start(|asked, _| match &*asked.method {
        "POST" => Some(Answer::empty(202).header("location", "/operations/1")),
        _ => None,
    });
    let hcl = resource("fx_export", "table = \"t\"");
    api.workspace()
        .try_apply(&hcl)
        .assert_error("may exist")
        .assert_error("404");
}

#[test]
fn a_put_whose_reply_is_lost_is_found_by_its_name() {
    let api = Store::start(|asked, objects| match &*asked.method {
        "PUT" if objects.0.is_empty() => Some(objects.answer(asked)).map(|_| Answer::hang_up()),
        "PUT" => Some(Answer::empty(409)),
        _ => None,
    });
    api.workspace().apply(&wiki("docs"));
    assert_eq!(api.writes(), ["PUT /wikis/docs", "DELETE /wikis/docs"]);
}

#[test]
fn a_create_ends_when_the_object_can_be_read() {
    let mut misses = 4;
    let api = Store::start(move |asked, _| {
        misses -= i32::from(asked.method != "POST");
        (asked.method != "POST" && misses >= 0).then(|| super::not_found(asked))
    });
    api.workspace().apply(&resource(
        "fx_account",
        "password = \"hush\"\nlocked = true",
    ));
    assert_eq!(
        api.writes(),
        ["POST /accounts", "PATCH /accounts/7", "DELETE /accounts/7"]
    );
}

#[test]
fn a_rename_whose_reply_is_lost_is_stored() {
    let api = Store::start(|asked, objects| {
        let is_rename = asked.method == "PATCH" && objects.0.contains_key("/wikis/old");
        is_rename
            .then(|| objects.answer(asked))
            .map(|_| Answer::hang_up())
    });
    let mut tf = api.workspace();
    tf.apply(&wiki("old"));
    tf.apply(&wiki("new"))
        .assert_value("fx_wiki.it", "name", "new");
}

#[test]
fn a_renamed_object_that_cannot_be_read_stays_under_its_name() {
    for answer in [Answer::empty(204), Answer::hang_up()] {
        let mut failures = 0;
        let api = Store::start(move |asked, objects| match &*asked.method {
            "PATCH" if objects.0.contains_key("/wikis/old") => {
                failures = 3;
                Some(objects.answer(asked)).map(|_| answer.clone())
            }
            "GET" if failures > 0 => Some(Answer::empty(401)).inspect(|_| failures -= 1),
            _ => None,
        });
        let mut tf = api.workspace();
        tf.apply(&wiki("old"));
        assert!(!tf.try_apply(&wiki("new")).succeeded());
        tf.plan(&wiki("new")).assert_no_changes();
    }
}

#[test]
fn an_id_that_an_update_changes_is_stored() {
    let api = Store::start(|asked, objects| {
        let mut note = objects
            .0
            .get("/notes/7")
            .filter(|_| asked.method == "PATCH")?
            .clone();
        (note["id"], note["title"]) = (8.into(), asked.json()["title"].clone());
        objects.0 = [("/notes/8".into(), note)].into();
        Some(Answer::json(200, json!({"id": 8})))
    });
    let mut tf = api.workspace();
    tf.apply(&note());
    let edited = resource("fx_note", "title = \"b\"");
    tf.try_apply(&edited).assert_error("a new ID");
    assert_eq!(stored(&tf)["id"], 8);
    tf.plan(&edited).assert_no_changes();
}

#[test]
fn a_long_id_keeps_its_digits_in_a_compressed_reply() {
    const ID: &str = "123456789012345678901";
    let api = Store::start(|asked, _| {
        let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        write!(zipped, r#"{{"id": {ID}, "note": "a"}}"#).unwrap();
        let found = Answer::text(200, "application/json", zipped.finish().unwrap());
        match &*asked.method {
            "DELETE" => Some(Answer::empty(204)),
            _ => Some(found.header("content-encoding", "gzip")),
        }
    });
    api.workspace()
        .apply(&resource("fx_account", "password = \"hush\"\nnote = \"a\""));
    assert_eq!(api.writes()[1], format!("DELETE /accounts/{ID}"));
}

#[test]
fn an_id_that_its_field_cannot_hold_is_told() {
    let api = answering_a_create(Answer::json(201, json!({"id": "n-7"})), Vec::new());
    let mut tf = api.workspace();
    tf.try_apply(&note())
        .assert_error("the ID n-7")
        .assert_error("may exist");
    assert_eq!(stored(&tf), Json::Null);
}
