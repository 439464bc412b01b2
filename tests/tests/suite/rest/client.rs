//! What is repeated, what is escaped, and what errors say.

use super::{builder, client, context, failure, fine, notes, send, workspace};
use crate::resource;
use serde_json::json;
use std::time::Duration;
use tfsdk_rest::{ApiError, Client, Method};
use tfsdk_test::block_on;
use tfsdk_tests::assert_contains;
use tfsdk_tests::host::Host;
use tfsdk_tests::mock::{Answer, Mock};

const FOR_EVER: Duration = Duration::from_secs(3600);

#[test]
fn passing_failures_are_repeated() {
    for first in [429, 500, 502, 503, 504]
        .map(Answer::empty)
        .into_iter()
        .chain([Answer::hang_up()])
    {
        let api = Mock::in_turn([first, fine()]);
        send(&client(&api), Method::GET, "/a").unwrap();
        assert_eq!(api.lines(), ["GET /a"; 2]);
    }
}

#[test]
fn lasting_failures_are_given_up_on() {
    for (status, attempts) in [(500, 3), (501, 1), (400, 1), (403, 1)] {
        let api = Mock::in_turn([Answer::json(status, json!({"message": "never"}))]);
        let error = send(&client(&api), Method::DELETE, "/a").unwrap_err();
        assert_eq!(error.cause::<ApiError>().unwrap().status(), status);
        assert_eq!(api.asked().len(), attempts, "{status}");
    }
}

#[test]
fn retry_after_is_the_least_wait() {
    let api = Mock::in_turn([Answer::empty(429).header("retry-after", 2), fine()]);
    send(&client(&api), Method::POST, "/a").unwrap();
    let asked = api.asked();
    assert!(asked[1].at - asked[0].at >= Duration::from_secs(2));
}

#[test]
fn a_refusal_that_says_when_to_come_back_is_waited_out() {
    let limited = |reset: &str| {
        Answer::empty(403)
            .header("x-ratelimit-remaining", 0)
            .header("x-ratelimit-reset", reset)
    };
    for refusal in [
        Answer::empty(403).header("retry-after", 1),
        Answer::empty(409).header("retry-after", 1),
        limited("1"),
        limited("1500000001").header("date", "Fri, 14 Jul 2017 02:40:00 GMT"),
    ] {
        let api = Mock::in_turn([refusal, fine()]);
        send(&client(&api), Method::POST, "/a").unwrap();
        let asked = api.asked();
        assert!(asked[1].at - asked[0].at >= Duration::from_secs(1));
    }
}

#[test]
fn a_wait_that_is_longer_than_the_timeout_is_not_begun() {
    let api =
        Mock::in_turn([Answer::empty(503).header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]);
    assert_contains(
        failure(&client(&api), Method::GET, "/a"),
        "Gave up within 20m",
    );
    assert_eq!(api.asked().len(), 1);
}

#[test]
fn an_interrupt_ends_a_wait_and_a_read() {
    for answer in [
        Answer::empty(429).header("retry-after", 600),
        fine().after(FOR_EVER),
    ] {
        let (api, cx) = (Mock::in_turn([answer]), context());
        let request = client(&api).request(Method::GET, "/a", &[]).unwrap();
        let interrupt = async {
            while api.asked().is_empty() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            cx.interrupt();
        };
        let (outcome, ()) = block_on(async { tokio::join!(request.send(&cx), interrupt) });
        assert_contains(
            outcome.unwrap_err().to_string().to_lowercase(),
            "interrupted",
        );
        assert_eq!(api.asked().len(), 0);
    }
}

#[test]
fn a_create_that_may_have_happened_is_not_repeated() {
    for first in [
        Answer::empty(500),
        Answer::empty(503),
        Answer::hang_up(),
        fine().after(FOR_EVER),
    ] {
        let api = Mock::in_turn([first, fine()]);
        let client = builder(&api)
            .timeout(Duration::from_secs(2))
            .build()
            .unwrap();
        assert_contains(failure(&client, Method::POST, "/a"), "it was not repeated");
        assert_eq!(api.lines(), ["POST /a"]);
    }
}

#[test]
fn with_an_idempotency_key_it_is() {
    let api = Mock::in_turn([Answer::hang_up(), Answer::empty(503), fine()]);
    let client = builder(&api)
        .idempotency_header("Idempotency-Key")
        .build()
        .unwrap();
    send(&client, Method::POST, "/a").unwrap();
    send(&client, Method::POST, "/a").unwrap();
    let asked = api.asked();
    let keys = Vec::from_iter(asked.iter().map(|it| it.header("idempotency-key").unwrap()));
    assert_eq!(keys[..3], [keys[0]; 3]);
    assert_ne!(keys[3], keys[0]);
}

#[test]
fn a_name_reaches_its_own_object_or_none() {
    let api = Mock::in_turn([fine()]);
    let get = |path, name: &str| {
        block_on(
            client(&api)
                .request(Method::GET, path, &[&name])?
                .send(&context()),
        )
    };
    let escapes = [
        ("a/b", "a%2Fb"),
        ("../b", "..%2Fb"),
        ("a?b#c", "a%3Fb%23c"),
        ("%2e%2e", "%252e%252e"),
        ("é \\", "%C3%A9%20%5C"),
    ];
    for (name, escaped) in escapes {
        get("/things/{name}/x", name).unwrap();
        assert_eq!(api.lines(), [format!("GET /things/{escaped}/x")]);
    }
    get("/files/{+path}", "a b/c").unwrap();
    assert_eq!(api.lines(), ["GET /files/a%20b/c"]);
    for (path, name) in [
        ("/things/{name}", ""),
        ("/things/{name}", "."),
        ("/things/{name}", ".."),
        ("/files/{+path}", "a/../b"),
    ] {
        assert_contains(get(path, name).unwrap_err(), "would address another object");
    }
    assert_eq!(api.asked().len(), 0);
}

#[test]
fn errors_have_the_apis_own_words() {
    let cases = [
        (json!({"message": "too long"}), "too long"),
        (
            json!({"error": {"code": "x", "message": "too long"}}),
            "too long",
        ),
        (json!({"errors": ["one", "two"]}), "one; two"),
        (
            json!({"title": "Invalid", "detail": "too long"}),
            "Invalid; too long",
        ),
        (json!({"name": ["is taken"]}), "name: is taken"),
        (json!({"disk": {"size": ["is odd"]}}), "disk.size: is odd"),
        (
            json!({"errors": {"disk": {"size": "is odd"}}}),
            "disk.size: is odd",
        ),
        (json!({"Message": "too long"}), "too long"),
        (json!({"error_msg": "too long"}), "too long"),
        (json!({"why": "too long"}), r#"{"why":"too long"}"#),
    ];
    for (body, words) in cases {
        let api = Mock::in_turn([Answer::json(400, body)]);
        assert_contains(
            failure(&client(&api), Method::PUT, "/a"),
            &format!("PUT /a answered 400 Bad Request: {words}"),
        );
    }
}

#[test]
fn an_error_points_at_the_argument_that_the_api_names() {
    let bodies = [
        json!({"detail": [{"loc": ["body", "text"], "msg": "too long"}]}),
        json!({"errors": [{"source": {"pointer": "/data/attributes/text"}, "detail": "too long"}]}),
        json!({"error": {"param": "text", "message": "too long"}}),
    ];
    for body in bodies {
        let api = Mock::in_turn([Answer::json(422, body)]);
        let hcl = resource("fx_note", "title = \"a\"\ntext = \"b\"");
        workspace(Host::TERRAFORM, &api.url)
            .try_apply(&hcl)
            .assert_error_at("too long", "text");
    }
}

#[test]
fn a_reply_has_a_size_limit() {
    let api = Mock::in_turn([Answer::json(200, "x".repeat(98).into())]);
    let limited = |bytes| builder(&api).reply_limit(bytes).build().unwrap();
    send(&limited(100), Method::GET, "/a").unwrap();
    assert_contains(
        failure(&limited(99), Method::GET, "/a"),
        "more than 99 bytes",
    );
}

#[test]
fn a_rate_limit_spaces_requests() {
    let api = Mock::in_turn([fine()]);
    let client = builder(&api)
        .rate_limit(10, Duration::from_secs(1))
        .build()
        .unwrap();
    let started = std::time::Instant::now();
    for _ in 0..6 {
        send(&client, Method::GET, "/a").unwrap();
    }
    assert!(api.asked()[5].at - started >= Duration::from_millis(500));
}

#[test]
fn a_certificate_is_trusted_only_if_its_authority_is_given() {
    let (api, pem) = Mock::with_tls(fine());
    assert_contains(failure(&client(&api), Method::GET, "/a"), "certificate");
    assert_eq!(api.asked().len(), 0);
    for saved in [
        pem.clone(),
        format!("\u{feff}{}", pem.replace('\n', "\r\n")),
    ] {
        send(
            &builder(&api).certificate_authority(saved).build().unwrap(),
            Method::GET,
            "/a",
        )
        .unwrap();
    }
    assert_contains(
        builder(&api)
            .certificate_authority("ca.pem")
            .build()
            .unwrap_err(),
        "Give PEM text",
    );
}

/// As `openssl req -x509 -subj /CN=…` makes it.
#[test]
fn a_certificate_can_be_its_own_authority() {
    let get = |name: &str, last_year| {
        let mut params = rcgen::CertificateParams::default();
        params
            .distinguished_name
            .push(rcgen::DnType::CommonName, name);
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let (api, pem) = Mock::with_certificate(params, fine());
        send(
            &builder(&api).certificate_authority(pem).build()?,
            Method::GET,
            "/a",
        )
    };
    get("127.0.0.1", 3000).unwrap();
    assert_contains(get("elsewhere", 3000).unwrap_err(), "not valid for name");
    assert_contains(get("127.0.0.1", 2001).unwrap_err(), "Expired");
}

#[test]
fn plain_http_needs_no_system_roots() {
    let api = notes();
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    let nothing = tf.path("nothing");
    tf.env("SSL_CERT_FILE", &nothing)
        .env("SSL_CERT_DIR", &nothing);
    tf.apply(&resource("fx_note", "title = \"a\""));
}

#[test]
fn a_bad_address_is_explained() {
    assert_contains(
        Client::builder("example.com/api").build().unwrap_err(),
        "starts with `https://`",
    );
    assert_contains(
        Client::builder("https://me:pw@example.com")
            .build()
            .unwrap_err(),
        "no user, password",
    );
}

#[test]
fn a_proxy_comes_from_the_environment() {
    let proxy = notes();
    let mut tf = workspace(Host::TERRAFORM, "http://127.0.0.1:1");
    for name in ["HTTP_PROXY", "http_proxy"] {
        tf.env(name, &proxy.url);
    }
    tf.env("NO_PROXY", "").env("no_proxy", "");
    tf.apply(&resource("fx_note", "title = \"a\""));
    assert_eq!(proxy.lines()[0], "POST http://127.0.0.1:1/notes");
}
