//! Generic objects, and objects that contain themselves.

use crate::{fixture, resource, take_calls};
use tfsdk::prelude::*;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, run_under};

const POLICY: &str = "fx_policy.it";

fn workspace(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "nesting");
    tf
}

fn policy(body: &str) -> String {
    resource("fx_policy", body)
}

/// A condition on the path, inside this many `not` blocks.
fn negated(times: usize) -> String {
    let (open, close) = ("not {\n".repeat(times), "}\n".repeat(times));
    policy(&format!("condition {{\n{open}path = \"/\"\n{close}}}"))
}

fn each_use_of_a_generic_object_has_its_own_types(host: Host) {
    let mut tf = workspace(host);
    let ranges = "ports {\nlow = 9\nhigh = 10\n}\nnames {\nlow = 10\nhigh = 9\n}";
    tf.apply(&policy(ranges))
        .assert_value(POLICY, "ports.low", 9)
        .assert_value(POLICY, "names.low", "10")
        .assert_value(POLICY, "names.label", "none");
    tf.try_validate(&policy("names {\nlow = 9\nhigh = 10\n}"))
        .assert_error_at("`high` is below `low`", "high");
}

fn a_recursive_object_reaches_the_handler_whole(host: Host) {
    let mut tf = workspace(host);
    tf.apply(&policy(
        r#"
        condition {
          all {
            condition { path = "/a" }
            condition {
              not { path = "/b" }
            }
          }
        }
        tree {
          value = 1
          child { value = 2 }
        }"#,
    ));
    let seen = take_calls(&tf).concat();
    assert_contains(
        &seen,
        r#"All(Group { condition: [Path("/a"), Not(Path("/b"))] })"#,
    );
    assert_contains(
        &seen,
        "Tree { value: 1, child: [Tree { value: 2, child: [] }] }",
    );
}

fn nothing_goes_past_the_depth_unnoticed(host: Host) {
    let mut tf = workspace(host);
    tf.try_validate(&negated(3))
        .assert_error("Unsupported block type");
    tf.apply(&negated(1));
    tf.write("negated", "");
    tf.plan(&negated(1)).assert_change(POLICY, Change::Update);
    tf.run(&["apply", "-refresh-only", "-auto-approve"])
        .assert_success();
    tf.try_plan(&negated(1))
        .assert_error("deeper than the 3 levels");
    std::fs::remove_file(tf.path("negated")).unwrap();
}

#[test]
fn a_type_that_cannot_end_fails_the_self_check() {
    #[derive(Object)]
    #[tf(depth = 2)]
    struct Chain {
        next: Box<Chain>,
    }

    #[provider("endless", source = "tests/endless")]
    struct Endless {
        chain: Chain,
    }

    impl Configure for Endless {
        type Client = ();

        async fn configure(self, _: &ConfigureContext) -> Result<()> {
            Ok(())
        }
    }

    assert_contains(
        tfsdk::check::<Endless>().unwrap_err(),
        "Chain: it has no last level",
    );
}

run_under!(both_clis:
    each_use_of_a_generic_object_has_its_own_types,
    a_recursive_object_reaches_the_handler_whole,
    nothing_goes_past_the_depth_unnoticed,
);
