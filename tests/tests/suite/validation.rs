use crate::{fixture, late, resource};
use tfsdk_tests::host::Host;
use tfsdk_tests::run_under;

fn rules(body: &str) -> String {
    resource("fx_rules", body)
}

fn all_errors_come_in_one_pass_each_on_its_line(host: Host) {
    let refused = fixture(host).try_validate(&rules(
        r#"
        host = "h"
        socket = "s"
        low = 5000000001
        high = 1
        ratio = 0.51
        code = "four"
        words = ["fine", "NOT"]
        scheme_port = 81
        pairs = 3
        word = "w"
        listener {
          name = "admin"
          port = 23
        }
        listener {
          name = "web"
          port = 1025
        }
        "#,
    ));
    let expected = [
        (
            "`host` and `socket` are set together. Set exactly one of `host` or `socket`.",
            "socket",
        ),
        ("`low` must be at most 5000000000", "low"),
        ("Upside down", "high"),
        ("`ratio` must be at most 0.5", "ratio"),
        ("`code` must have at most 3 characters", "code"),
        ("Set at most one of `ratio` or `code`", "code"),
        ("`words[1]` must match `^[a-z]+$`", "words"),
        ("Set at most one of `scheme_port` or `words`", "words"),
        ("`scheme_port` must be `80` or `443`", "scheme_port"),
        ("it must be even", "pairs"),
        ("That name is taken", "admin"),
        ("`listener[1].port` must be at most 1024", "1025"),
    ];
    for (message, line) in expected {
        refused.assert_error_at(message, line);
    }
    assert_eq!(refused.errors().len(), expected.len(), "{refused}");
    refused
        .assert_warning_at("`word` is deprecated. Use `words`.", "word")
        .assert_warning_at("Telnet is unsafe", "23");
}

fn what_is_missing_is_named(host: Host) {
    let twice =
        "listener {\n name = \"a\"\n port = 1\n}\nlistener {\n name = \"a\"\n port = null\n}";
    fixture(host)
        .try_validate(&rules(&format!("pairs = 2\nwords = []\n{twice}")))
        .assert_error("Set exactly one of `host` or `socket`")
        .assert_error("Set at least one of `low` or `high`")
        .assert_error_at("`pairs` needs `high`", "pairs")
        .assert_error_at("must have at least 1 element", "words")
        .assert_error_at("`listener[1].port` is required", "null")
        .assert_error("two elements with the same `name`");
}

fn a_check_on_an_unknown_waits_and_is_not_forgotten(host: Host) {
    for (value, body, message) in [
        (
            "-6",
            "host = \"h\"\nlow = terraform_data.late.output",
            "`low` must be at least -5",
        ),
        (
            "\"s\"",
            "host = \"h\"\nlow = 1\nsocket = terraform_data.late.output",
            "are set together",
        ),
        (
            "0",
            "host = \"h\"\nlow = 1\nhigh = terraform_data.late.output",
            "Upside down",
        ),
    ] {
        let (mut tf, hcl) = (fixture(host), late(value) + &rules(body));
        tf.plan(&hcl);
        tf.try_apply(&hcl).assert_error(message);
        tf.abandon();
    }
    let turns_out_null = "host = \"h\"\nlow = 1\nsocket = terraform_data.late.output.socket";
    fixture(host)
        .apply(&(late("{ socket = null }") + &rules(turns_out_null)))
        .assert_value("fx_rules.it", "host", "h");
}

fn a_type_warns_of_each_known_and_valid_value(host: Host) {
    let body = r#"
        host = "h"
        low = 1
        mirror = "http://a"
        mirrors = ["https://b", terraform_data.late.output, "http://c"]
    "#;
    let validated = fixture(host).try_validate(&(late("\"http://d\"") + &rules(body)));
    validated
        .assert_success()
        .assert_warning_at("`mirror` is not encrypted", "mirror")
        .assert_warning_at("`mirrors[2]` is not encrypted", "mirrors");
    assert_eq!(validated.to_string().matches("not encrypted").count(), 2);

    let too_long = "host = \"h\"\nlow = 1\nmirror = \"http://far-too-long.example\"";
    let refused = fixture(host).try_validate(&rules(too_long));
    refused.assert_error("`mirror` must have at most 20 characters");
    assert!(!refused.to_string().contains("not encrypted"), "{refused}");
}

fn set_elements_that_defaults_would_merge_are_refused(host: Host) {
    let hcl = resource(
        "fx_in_blocks",
        "plain_set { name = \"x\" }\nplain_set {\n name = \"x\"\n a = false\n}",
    );
    fixture(host)
        .try_validate(&hcl)
        .assert_error("the same once defaults are filled in");
}

run_under!(both_clis_and_protocols: all_errors_come_in_one_pass_each_on_its_line);
run_under!(both_clis:
    what_is_missing_is_named,
    a_check_on_an_unknown_waits_and_is_not_forgotten,
    a_type_warns_of_each_known_and_valid_value,
    set_elements_that_defaults_would_merge_are_refused,
);
