//! `tfsdk_test` itself: that it fails when it should, and says why.

use crate::{FIXTURE, fixture, resource};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tfsdk::prelude::*;
use tfsdk_test::{Change, TestContext, Workspace, block_on};
use tfsdk_tests::assert_contains;
use tfsdk_tests::host::Host;

#[track_caller]
pub(crate) fn failure<T>(test: impl FnOnce() -> T) -> String {
    *catch_unwind(AssertUnwindSafe(test))
        .err()
        .expect("it should have failed")
        .downcast::<String>()
        .unwrap()
}

#[test]
fn each_assertion_can_fail() {
    let (mut tf, it) = (fixture(Host::TERRAFORM), "fx_faulty.it");
    let planned = tf.plan(&resource("fx_faulty", "first = \"a\""));
    assert_contains(
        failure(|| planned.assert_value(it, "first", "b")),
        "fx_faulty.it.first: \"b\" -> \"a\"",
    );
    assert_contains(
        failure(|| planned.assert_change(it, Change::Update)),
        "Update for fx_faulty.it, not Create",
    );
    assert_contains(
        failure(|| planned.assert_unknown(it, "first")),
        "to be unknown",
    );
    assert_contains(failure(|| planned.assert_drift(it)), "drift in");
    assert_contains(failure(|| planned.assert_no_changes()), "an empty plan");
    assert_contains(
        failure(|| planned.assert_warning("development overrides")),
        "Plan: 1 to add",
    );
    let refused = tf.try_validate(&resource("fx_table", "name = \"t\"\nleft = 11"));
    assert_contains(
        failure(|| refused.assert_error_at("at most 10", "name")),
        "left = 11",
    );
    assert_contains(failure(|| refused.assert_success()), "must be at most 10");
}

#[test]
fn a_plan_that_is_not_empty_after_apply_shows_the_attribute() {
    let mut tf = fixture(Host::TERRAFORM);
    tf.write("read.script", "respell");
    assert_contains(
        failure(|| tf.apply(&resource("fx_faulty", "first = \"a\""))),
        "fx_faulty.it.first: \"RESPELT\" -> \"a\"",
    );
}

#[test]
fn an_import_that_differs_shows_the_attribute() {
    let mut tf = fixture(Host::TERRAFORM);
    tf.apply(&resource("fx_remote", "text = \"mine\""));
    assert_contains(
        failure(|| tf.assert_import("fx_remote.it", "1", &[])),
        "fx_remote.it.text: \"mine\" -> null",
    );
    tf.assert_import("fx_remote.it", "1", &["text"]);
}

#[test]
fn it_destroys_after_a_failure() {
    let log = tempfile::NamedTempFile::new().unwrap();
    failure(|| {
        let mut tf = fixture(Host::TERRAFORM);
        std::os::unix::fs::symlink(log.path(), tf.path("calls.log")).unwrap();
        tf.apply(&resource("fx_hooked", "name = \"a\""));
        tf.apply("this is not HCL")
    });
    assert_eq!(std::fs::read_to_string(log).unwrap(), "delete None\n");
}

#[test]
fn with_no_cli_it_says_how_to_get_one() {
    assert_contains(
        failure(|| Workspace::with_cli("/no/such/terraform", FIXTURE, "tests/fx").plan("")),
        "Install Terraform",
    );
}

#[provider("unit", source = "tests/unit")]
struct Unit;

impl Configure for Unit {
    type Client = u32;

    async fn configure(self, _: &ConfigureContext) -> Result<u32> {
        Ok(1)
    }
}

#[derive(Clone, Object)]
struct Pair {
    left: u32,
    right: Option<u32>,
}

#[test]
fn a_context_for_unit_tests_answers_like_a_real_one() {
    let (prior, planned, field) = (
        Pair {
            left: 1,
            right: None,
        },
        Pair {
            left: 2,
            right: None,
        },
        Pair::fields(),
    );
    let cx = TestContext::<Unit>::for_update(7, &prior, &planned);
    assert_eq!(
        (
            *cx.client(),
            cx.changed(field.left),
            cx.changed(field.right),
            cx.is_configured(field.right)
        ),
        (7, true, false, false)
    );
    cx.checkpoint(&planned);
    cx.warn("careful");
    cx.progress("halfway");
    assert_eq!(
        (
            cx.checkpointed::<Pair>().unwrap().left,
            cx.take_warnings(),
            cx.take_progress()
        ),
        (2, vec!["careful".into()], vec!["halfway".into()])
    );
    cx.interrupt();
    assert_contains(
        block_on(cx.poll(async || Ok(None::<()>))).unwrap_err(),
        "Interrupted",
    );
}
