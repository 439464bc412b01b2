//! Only the API's own 404 means that an object is gone.

use super::store::{Store, import};
use super::{builder, client, context, not_found, notes, workspace};
use crate::resource;
use serde_json::json;
use std::sync::{Arc, Mutex};
use tfsdk_rest::{Client, Method};
use tfsdk_test::{Change, block_on};
use tfsdk_tests::host::Host;
use tfsdk_tests::mock::{Answer, Mock};
use tfsdk_tests::{assert_contains, run_under};

fn is_gone(client: &Client) -> tfsdk::Result<bool> {
    let request = client.request(Method::GET, "/notes/7", &[])?;
    Ok(block_on(request.find(&context()))?.is_none())
}

fn a_wrong_endpoint_does_not_empty_the_state(host: Host) {
    let api = notes();
    let mut tf = workspace(host, &api.url);
    let hcl = resource("fx_note", "title = \"a\"");
    tf.apply(&hcl);
    let impostors = [
        Mock::in_turn([Answer::text(404, "text/html", "<h1>Not Found</h1>")]),
        Mock::in_turn([Answer::text(404, "text/plain", "404 page not found")]),
        Mock::in_turn([Answer::empty(404)]),
        Mock::in_turn([Answer::json(404, json!({"message": "no Route matched"}))]),
        Mock::start(|asked| {
            Answer::json(404, json!({"message": format!("Cannot {}", asked.line())}))
        }),
        Mock::start(|asked| {
            let service = asked.target.split('/').nth(1).unwrap();
            Answer::json(
                404,
                json!({"message": format!("no service {service}, nor {service}Service")}),
            )
        }),
        Mock::start(|asked| {
            Answer::json(
                if asked.target == "/notes/7" { 404 } else { 401 },
                json!({"message": asked.target}),
            )
        }),
    ];
    for impostor in &impostors {
        tf.env("FX_URL", &impostor.url)
            .try_plan(&hcl)
            .assert_error("not taken to be gone");
    }
    tf.try_destroy().assert_error("not taken to be gone");
    let login_page = Mock::in_turn([Answer::text(200, "text/html", "<form></form>")]);
    tf.env("FX_URL", &login_page.url)
        .try_plan(&hcl)
        .assert_error("a web page, not JSON");
    for body in [
        json!({"hello": "world"}),
        json!({}),
        json!({"id": null, "title": null}),
        json!({"id": 0, "title": ""}),
    ] {
        let other_api = Mock::in_turn([Answer::json(200, body)]);
        tf.env("FX_URL", &other_api.url)
            .try_plan(&hcl)
            .assert_error("is not the object");
    }

    tf.env("FX_URL", &api.url).plan(&hcl).assert_no_changes();
    let emptied = notes();
    tf.env("FX_URL", &emptied.url)
        .plan(&hcl)
        .assert_change("fx_note.it", Change::Create);
    tf.destroy();
}

#[test]
fn an_api_that_says_the_same_of_every_path_is_known_by_its_collection() {
    let api = Mock::start(|asked| match &*asked.target {
        "/notes" => Answer::json(200, json!([])),
        _ => Answer::empty(404),
    });
    assert!(is_gone(&client(&api)).unwrap());
    assert_eq!(api.lines(), ["GET /notes/7", "GET /notes", "GET /notes/7"]);
}

#[test]
fn a_health_path_must_answer() {
    let api = Mock::start(|asked| match &*asked.target {
        "/version" => Answer::json(200, json!("1.0")),
        _ => not_found(asked),
    });
    let with_path = |path| is_gone(&builder(&api).health_path(path).build()?);
    assert!(with_path("/version").unwrap());
    assert_contains(with_path("/health").unwrap_err(), "not taken to be gone");
}

#[test]
fn the_author_can_decide() {
    let api = Mock::in_turn([
        Answer::json(400, json!({"code": "gone"})),
        Answer::json(404, json!({})),
    ]);
    let client = builder(&api)
        .gone_if(|reply| reply.status() == 400)
        .build()
        .unwrap();
    assert!(is_gone(&client).unwrap());
    assert_contains(is_gone(&client).unwrap_err(), "404");
}

fn entries(count: usize) -> String {
    resource(
        "fx_entry",
        &format!("count = {count}\ntext = \"t${{count.index}}\""),
    )
}

/// Gives the list of entries as `page` says, or else whole.
fn listing(page: Arc<Mutex<Option<Answer>>>) -> Mock {
    let mut all = Vec::new();
    Mock::start(move |asked| match &*asked.method {
        "POST" => {
            all.push(json!({"id": all.len(), "text": asked.json()["text"]}));
            Answer::json(201, all[all.len() - 1].clone())
        }
        "GET" => page
            .lock()
            .unwrap()
            .clone()
            .unwrap_or_else(|| Answer::json(200, all.clone().into())),
        _ => Answer::empty(204),
    })
}

#[test]
fn only_a_whole_listing_shows_that_an_object_is_gone() {
    let page = Arc::<Mutex<Option<Answer>>>::default();
    let api = listing(page.clone());
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    tf.apply(&entries(1));
    let others = json!([{"id": 9, "text": "theirs"}]);
    for partial in [
        Answer::json(200, others.clone()).header("x-total-count", 2),
        Answer::json(200, json!({"items": others, "total": 2})),
        Answer::json(
            200,
            json!({"items": others, "meta": {"next_cursor": "abc"}}),
        ),
        Answer::json(200, json!({"items": others, "hasMore": true})),
        Answer::json(200, others.clone()).header("link", "</entries?page=2>; Rel=\"next\""),
        Answer::empty(200),
        Answer::json(200, json!({})),
        Answer::json(200, json!(null)),
    ] {
        *page.lock().unwrap() = Some(partial);
        assert!(!tf.try_plan(&entries(1)).succeeded());
    }
    *page.lock().unwrap() = Some(Answer::json(200, others));
    tf.plan(&entries(1))
        .assert_change("fx_entry.it[0]", Change::Create);
}

#[test]
fn one_listing_serves_all_reads_of_a_parent() {
    let api = listing(Arc::default());
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    tf.apply(&entries(30));
    api.asked();
    tf.plan(&entries(30)).assert_no_changes();
    assert_eq!(api.lines(), ["GET /entries"]);
}

#[test]
fn what_a_reply_lacks_replaces_nothing() {
    let api = Store::plain();
    api.put("/seats/7", json!({"id": 7, "holder": "ada"}));
    let seat = |row| {
        resource(
            "fx_seat",
            &format!("team = \"red\"\nrow = {row}\nholder = \"ada\""),
        )
    };
    let mut tf = api.workspace();
    tf.apply(&(seat(3) + &import("fx_seat", "7")))
        .assert_change("fx_seat.it", Change::Update)
        .assert_warning("could not read `row` or `team`");
    assert_eq!(api.writes(), [""; 0]);
    tf.plan(&seat(4))
        .assert_change("fx_seat.it", Change::Replace);
}

run_under!(both_clis: a_wrong_endpoint_does_not_empty_the_state);
