//! Plan hooks, and what handlers can ask and must keep to.

use crate::{fixture, late, resource, take_calls};
use serde_json::json;
use tfsdk_test::Change;
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

const HOOKED: &str = "fx_hooked.it";
const FAULTY: &str = "fx_faulty.it";

fn hooked(more: &str) -> String {
    resource("fx_hooked", &format!("name = \"app\"\n{more}"))
}

fn a_hook_sets_a_value_unless_the_user_did(host: Host) {
    let mut tf = fixture(host);
    tf.plan(&hooked(""))
        .assert_value(HOOKED, "url", "https://app.north");
    tf.plan(&hooked("url = \"mine\""))
        .assert_value(HOOKED, "url", "mine");
    tf.apply(&(late("\"web\"") + &resource("fx_hooked", "name = terraform_data.late.output")))
        .assert_value(HOOKED, "url", "https://web.north");
}

fn a_hook_can_start_an_update_or_a_replacement(host: Host) {
    let mut tf = fixture(host);
    let first = tf.apply(&hooked("size = 2"));
    tf.write("expired", "");
    let renewed = tf.try_apply(&hooked("size = 2"));
    renewed
        .assert_success()
        .assert_change(HOOKED, Change::Update);
    assert_ne!(
        renewed.value(HOOKED, "certificate"),
        first.value(HOOKED, "certificate")
    );
    std::fs::rename(tf.path("expired"), tf.path("corrupt")).unwrap();
    tf.plan(&hooked("size = 2"))
        .assert_change(HOOKED, Change::Replace);
    std::fs::remove_file(tf.path("corrupt")).unwrap();

    tf.apply(&hooked("size = 1"))
        .assert_change(HOOKED, Change::Replace)
        .assert_warning_at("Shrinking loses data", "size");
    tf.destroy();
    assert_eq!(take_calls(&tf), ["delete Some(\"shrunk\")", "delete None"]);
}

fn a_hook_can_refuse_a_destroy(host: Host) {
    let mut tf = fixture(host);
    tf.apply(&hooked("protected = true"));
    tf.try_plan("").assert_error("It is protected");
    tf.apply(&hooked(""));
}

fn a_broken_promise_names_the_rust_field_and_keeps_the_object(host: Host) {
    for (script, message) in [
        ("etag", "`create` left `Faulty::id` unset. Set it there"),
        (
            "id etag respell",
            "`create` changed `Faulty::first` from its planned value. Leave it alone",
        ),
        ("id etag nan", "`ratio`: NaN is not a Terraform number"),
        (
            "id etag infinity",
            "`create` set `Faulty::ratio` to an infinity",
        ),
        (
            "id etag checkpoint-other",
            "`checkpoint` was given `terraform_provider_fx::Meta`",
        ),
    ] {
        let mut tf = fixture(host);
        let failed = tf.try_apply(&resource(
            "fx_faulty",
            &format!("script = \"{script}\"\nfirst = \"a\""),
        ));
        failed
            .assert_error(message)
            .assert_value(FAULTY, "etag", "e2");
        assert_eq!(failed.errors().len(), 1, "{failed}");
    }
    let mut tf = fixture(host);
    tf.apply(&resource("fx_faulty", ""))
        .assert_value(FAULTY, "etag", json!(null));
    tf.try_apply(&resource("fx_faulty", "script = \"other-id\""))
        .assert_error("write `#[tf(stable = false)]`")
        .assert_value(FAULTY, "id", "i-999");
}

fn handlers_can_ask_what_changed(host: Host) {
    let mut tf = fixture(host);
    tf.apply(&resource("fx_faulty", "first = \"same\""));
    tf.apply(&resource(
        "fx_faulty",
        "script = \"changes\"\nfirst = \"same\"\nsecond = \"new\"",
    ));
    assert_eq!(
        take_calls(&tf).last().unwrap(),
        "[false, true, true, false]"
    );
}

fn errors_keep_their_causes_and_paths(host: Host) {
    let mut tf = fixture(host);
    tf.try_apply(&resource("fx_faulty", "script = \"fail\""))
        .assert_error("Cannot create the resource: calling the API: disk on fire");
    tf.try_apply(&resource(
        "fx_faulty",
        "script = \"fail-at\"\nsecond = \"x\"",
    ))
    .assert_error_at("Bad number: invalid digit", "second");
}

fn retries_back_off_until_the_timeout(host: Host) {
    let mut tf = fixture(host);
    tf.try_apply(&resource(
        "fx_faulty",
        "script = \"poll\"\ntimeouts { create = \"300ms\" }",
    ))
    .assert_error("did not finish within 300ms")
    .assert_error("The last attempt failed: still busy");
    tf.apply(&resource("fx_faulty", "script = \"flaky id\""));
    assert_eq!(take_calls(&tf), ["poll", "flaky", "0", "1", "id"]);
}

run_under!(both_clis:
    a_hook_sets_a_value_unless_the_user_did,
    a_hook_can_start_an_update_or_a_replacement,
    a_hook_can_refuse_a_destroy,
    a_broken_promise_names_the_rust_field_and_keeps_the_object,
    handlers_can_ask_what_changed,
    errors_keep_their_causes_and_paths,
    retries_back_off_until_the_timeout,
);
