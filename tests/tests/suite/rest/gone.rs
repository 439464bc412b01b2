//! Only the API's own 404 means that an object is gone.

use super::{builder, client, context, not_found, notes, workspace};
use crate::resource;
use serde_json::json;
use tfsdk::test::{Change, block_on};
use tfsdk_rest::{Client, Method};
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
    let other_api = Mock::in_turn([Answer::json(200, json!({"hello": "world"}))]);
    tf.env("FX_URL", &other_api.url)
        .try_plan(&hcl)
        .assert_error("is not the object");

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
    let client = client(&api);
    assert!(is_gone(&client).unwrap());
    api.asked();
    assert!(is_gone(&client).unwrap());
    assert_eq!(api.lines(), ["GET /notes/7"]);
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

run_under!(both_clis: a_wrong_endpoint_does_not_empty_the_state);
