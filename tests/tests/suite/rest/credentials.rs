//! Where credentials go, and where they never do.

use super::{TOKEN, builder, client, context, failure, fine, notes, send, workspace};
use crate::resource;
use serde_json::json;
use tfsdk_rest::{Client, Method};
use tfsdk_test::block_on;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::mock::{Answer, Mock};
use tfsdk_tests::{assert_contains, assert_lacks};

#[test]
fn each_kind_is_sent_as_its_header() {
    let api = Mock::in_turn([fine()]);
    let cases = [
        (
            builder(&api).bearer("from-a-file\r\n"),
            "authorization",
            "Bearer from-a-file",
        ),
        (
            builder(&api).basic("me", "pw"),
            "authorization",
            "Basic bWU6cHc=",
        ),
        (
            builder(&api).secret_header("X-API-Key", "k3y"),
            "x-api-key",
            "k3y",
        ),
        (builder(&api).user_agent("acme/1"), "user-agent", "acme/1"),
    ];
    for (builder, name, value) in cases {
        send(&builder.build().unwrap(), Method::GET, "/a").unwrap();
        assert_eq!(api.asked()[0].header(name), Some(value));
    }
}

fn with_oauth2(api: &Mock, issuer: &Mock) -> Client {
    builder(api)
        .oauth2(&issuer.url, "me", "s3cret", &["read", "write"])
        .build()
        .unwrap()
}

fn token(text: &str, seconds: u32) -> Answer {
    Answer::json(200, json!({"access_token": text, "expires_in": seconds}))
}

#[test]
fn an_oauth2_token_is_kept_until_it_expires_or_is_refused() {
    let issuer = Mock::in_turn([
        token("brief", 0),
        token("revoked", 3600),
        token("third", 3600),
    ]);
    let api = Mock::in_turn([fine(), fine(), Answer::empty(401), fine()]);
    let client = with_oauth2(&api, &issuer);
    for _ in 0..4 {
        send(&client, Method::POST, "/a").unwrap();
    }
    let asked = api.asked();
    let sent = Vec::from_iter(
        asked
            .iter()
            .map(|it| &it.header("authorization").unwrap()["Bearer ".len()..]),
    );
    assert_eq!(sent, ["brief", "revoked", "revoked", "third", "third"]);
    let first = &issuer.asked()[0];
    assert_eq!(first.body, "grant_type=client_credentials&scope=read+write");
    assert_eq!(first.header("authorization"), Some("Basic bWU6czNjcmV0"));
}

#[test]
fn a_token_request_follows_the_specification_and_is_repeated() {
    let brief = Answer::json(200, json!({"access_token": "brief", "expires_in": "0"}));
    let (issuer, api) = (
        Mock::in_turn([Answer::empty(503), brief]),
        Mock::in_turn([fine()]),
    );
    let client = builder(&api)
        .oauth2(&issuer.url, "m e", "a:b+", &[])
        .build()
        .unwrap();
    for _ in 0..2 {
        send(&client, Method::GET, "/a").unwrap();
    }
    let asked = issuer.asked();
    assert_eq!(asked.len(), 3);
    // That is `m+e:a%3Ab%2B`.
    assert_eq!(
        asked[0].header("authorization"),
        Some("Basic bStlOmElM0FiJTJC")
    );
}

#[test]
fn an_issuer_that_refuses_the_header_is_asked_in_the_body() {
    let api = Mock::in_turn([fine()]);
    let issuer = Mock::in_turn([Answer::json(401, json!({"error": "s3cret is wrong"}))]);
    let said = failure(&with_oauth2(&api, &issuer), Method::GET, "/a");
    assert_contains(&said, "(sensitive) is wrong");
    assert_contains(&issuer.asked()[1].body, "client_id=me&client_secret=s3cret");
    assert_eq!(api.asked().len(), 0);
}

#[test]
fn a_redirect_is_followed_only_within_the_origin() {
    let other = Mock::in_turn([fine()]);
    let to = |location: &str| Answer::empty(307).header("location", location);
    let api = Mock::in_turn([to("/b"), fine(), to(&other.url), to("/a")]);
    send(&client(&api), Method::POST, "/a").unwrap();
    assert_eq!(api.lines(), ["POST /a", "POST /b"]);
    assert_contains(
        failure(&client(&api), Method::GET, "/a"),
        "must not be given the credentials",
    );
    assert_eq!(other.asked().len(), 0);
    assert_contains(
        failure(&client(&api), Method::GET, "/a"),
        "redirects without end",
    );
}

#[test]
fn nor_is_a_next_page_elsewhere() {
    let other = Mock::in_turn([fine()]);
    let api = Mock::in_turn([
        Answer::json(200, json!([1])).header("link", format!("<{}>; rel=next", other.url))
    ]);
    let pages = client(&api)
        .request(Method::GET, "/a", &[])
        .unwrap()
        .pages(None);
    assert_contains(
        block_on(pages.all(&context())).unwrap_err(),
        "must not be given the credentials",
    );
    assert_eq!(other.asked().len(), 0);
}

#[test]
fn an_error_that_echoes_them_does_not_show_them() {
    let api =
        Mock::start(|asked| Answer::json(403, json!({"message": asked.header("authorization")})));
    assert_contains(
        failure(&client(&api), Method::GET, "/a"),
        "Bearer (sensitive)",
    );
    let basic = builder(&api).basic("me", "passw0rd");
    assert_lacks(format!("{basic:?}"), "passw0rd");
    assert_contains(
        failure(&basic.build().unwrap(), Method::GET, "/a"),
        "Basic (sensitive)",
    );
}

#[test]
fn the_log_has_each_request_and_no_credential() {
    let api = notes();
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    tf.env("TF_LOG", "trace")
        .env("TF_LOG_PATH", "log")
        .apply(&resource("fx_note", "title = \"a\""));
    let log = read(&tf, "log");
    let line = log.lines().find(|it| it.contains("HTTP request")).unwrap();
    for part in [
        "[DEBUG]",
        "method=POST",
        "path=/notes",
        "status=200",
        "duration_ms=",
    ] {
        assert_contains(line, part);
    }
    assert_lacks(&log, TOKEN);
}
