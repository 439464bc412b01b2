//! The ways to log in that take more than a header.

use super::{builder, failure, fine, send};
use serde_json::json;
use tfsdk_rest::{ClientBuilder, Method};
use tfsdk_tests::mock::{Answer, Mock};
use tfsdk_tests::{assert_contains, assert_lacks};

fn get(builder: ClientBuilder) -> tfsdk::Result<()> {
    send(&builder.build()?, Method::GET, "/a").map(drop)
}

#[test]
fn a_login_call_is_made_when_first_needed_and_again_after_a_401() {
    let token = |text| Answer::json(200, json!({"auth": {"token": text}}));
    let api = Mock::in_turn([token("first"), Answer::empty(401), token("second"), fine()]);
    let login = builder(&api).login(
        "/login",
        json!({"user": "ada", "pass": "hush-hush"}),
        "auth.token",
    );
    let client = login.token_header("x-token", "").build().unwrap();
    assert_eq!(api.lines(), [""; 0]);
    send(&client, Method::GET, "/a").unwrap();
    let asked = api.asked();
    assert_eq!(asked[0].json()["user"], "ada");
    assert_eq!(
        Vec::from_iter(asked.iter().map(|it| it.header("x-token"))),
        [None, Some("first"), None, Some("second")]
    );
}

#[test]
fn a_refused_login_shows_no_password() {
    let api = Mock::start(|asked| Answer::json(400, json!({"message": asked.body})));
    let client = builder(&api).login(
        "/login",
        json!({"user": "ada", "pass": "hush-hush"}),
        "token",
    );
    let said = failure(&client.build().unwrap(), Method::GET, "/a");
    assert_contains(&said, "ada");
    assert_lacks(&said, "hush");
}

#[test]
fn a_refresh_token_gives_way_to_the_next_and_has_an_audience() {
    let granted = Answer::json(200, json!({"access_token": "a", "refresh_token": "next"}));
    let api = Mock::in_turn([granted.clone(), Answer::empty(401), granted, fine()]);
    get(builder(&api)
        .oauth2("/token", "id", "", &[])
        .refresh_token("given")
        .audience("api"))
    .unwrap();
    let form =
        |token| format!("audience=api&client_id=id&grant_type=refresh_token&refresh_token={token}");
    let asked = api.asked();
    assert_eq!(
        [&asked[0].body, &asked[2].body],
        [&form("given"), &form("next")]
    );
}

#[test]
fn a_signature_covers_the_query_with_its_key() {
    let api = Mock::in_turn([fine()]);
    let signed = builder(&api)
        .secret_query("key", "k 1")
        .query("api-version", 3)
        .sign(|request| {
            let signature = request.uri().query().unwrap_or_default().parse()?;
            request.headers_mut().insert("x-signature", signature);
            Ok(())
        });
    get(signed).unwrap();
    let asked = &api.asked()[0];
    assert_eq!(
        (&*asked.target, asked.header("x-signature")),
        ("/a?key=k+1&api-version=3", Some("key=k+1&api-version=3"))
    );
}

#[test]
fn a_server_is_trusted_under_another_name_or_if_the_user_skips_the_check() {
    let names = rcgen::CertificateParams::new(["api.test".to_owned()]).unwrap();
    let (api, pem) = Mock::with_certificate(names, fine());
    let trusting = || builder(&api).certificate_authority(&pem);
    assert!(get(trusting()).is_err());
    assert!(get(trusting().server_name("other.test")).is_err());
    get(trusting().server_name("api.test")).unwrap();
    assert!(get(builder(&api).skip_verification(false)).is_err());
    get(builder(&api).skip_verification(true)).unwrap();
}

#[test]
fn a_client_shows_its_certificate() {
    let key = rcgen::KeyPair::generate().unwrap();
    let certificate = rcgen::CertificateParams::default()
        .self_signed(&key)
        .unwrap();
    let (api, pem) = Mock::demanding(certificate.der().clone(), fine());
    let trusting = || builder(&api).certificate_authority(&pem);
    assert!(get(trusting()).is_err());
    get(trusting().client_certificate(certificate.pem(), key.serialize_pem())).unwrap();
    let wrong = get(trusting().client_certificate(certificate.pem(), "no key"));
    assert_contains(wrong.unwrap_err().to_string(), "no passphrase");
}
