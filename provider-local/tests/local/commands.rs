//! `local_command`, in its three forms.

use crate::{block, local, local_after, sh};
use serde_json::json;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use tfsdk_test::Outcome;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, is_running, run_under, signal, wait_until};

fn shell(script: &str) -> String {
    format!("command = \"sh\"\narguments = [\"-c\", {script:?}]\n")
}

fn data(name: &str, body: &str) -> String {
    block(&format!("data.local_command.{name}"), body)
}

fn results(outcome: &Outcome, name: &str) -> serde_json::Value {
    let all = outcome.value(&format!("data.local_command.{name}"), "");
    json!([all["exit_code"], all["stdout"], all["stderr"]])
}

fn input_output_and_exit_codes(host: Host) {
    let tolerant = "allow_non_zero_exit_code = true\n";
    let big = "stdin = format(\"%300000s\", \"\")";
    let cases = [
        (r#"command = "true""#.into(), json!([0, null, null])),
        (
            r#"command = "printf" ; arguments = ["[%s]", null, "", "$HOME *"]"#.into(),
            json!([0, "[][$HOME *]", null]),
        ),
        (
            shell("echo $0; echo note >&2"),
            json!([0, "sh\n", "note\n"]),
        ),
        (
            shell("cat; exit 3") + tolerant + "stdin = \"piped\"",
            json!([3, "piped", null]),
        ),
        (shell("kill $$") + tolerant, json!([-1, null, null])),
        // The provider outlives SIGINT and SIGPIPE, but its children must not.
        (
            shell("kill -INT $$; echo alive") + tolerant,
            json!([-1, null, null]),
        ),
        (
            shell("kill -PIPE $$; echo alive") + tolerant,
            json!([-1, null, null]),
        ),
        (
            shell("test -c /dev/stdin && echo device"),
            json!([0, "device\n", null]),
        ),
        (
            shell("test -p /dev/stdin && echo pipe") + "stdin = \"\"",
            json!([0, "pipe\n", null]),
        ),
        (shell("echo unread") + big, json!([0, "unread\n", null])),
        (
            shell("(sleep 0.2; echo late) & echo early"),
            json!([0, "early\nlate\n", null]),
        ),
        (
            shell(r"printf 'a\342\202'"),
            json!([0, "a\u{fffd}\u{fffd}", null]),
        ),
        (
            shell("echo $PLUGIN_PROTOCOL_VERSIONS | wc -c | tr -d ' '"),
            json!([0, "4\n", null]),
        ),
    ];
    let hcl: String = cases
        .iter()
        .enumerate()
        .map(|(n, (body, _))| data(&format!("c{n}"), body))
        .collect();
    let applied =
        local(host).apply(&(hcl + &data("full", &(shell("seq 50000 >&2; seq 50000; cat") + big))));
    for (n, (body, expected)) in cases.iter().enumerate() {
        assert_eq!(results(&applied, &format!("c{n}")), *expected, "{body}");
    }
    let full = results(&applied, "full");
    assert_eq!(
        (
            full[1].as_str().unwrap().len(),
            full[2].as_str().unwrap().len()
        ),
        (288_894 + 300_000, 288_894)
    );
    applied.assert_value(
        "data.local_command.c0",
        "allow_non_zero_exit_code",
        json!(null),
    );
    applied.assert_value("data.local_command.c1", "arguments.1", json!(null));
}

fn lookup_and_working_directory(host: Host) {
    let mut tf = local_after(host, "PATH=$PATH:.");
    sh(
        &tf,
        r"mkdir real; ln -s real link; echo 'echo bare' > bare; touch plain
              printf '#!/bin/sh\necho outer' > x; printf '#!/bin/sh\necho inner' > real/x; cp real/x real/y; chmod +x x bare real/*",
    );
    let inside = r#"working_directory = "link""#;
    let applied = tf.apply(
        &[
            data("second", &format!("command = \"./x\" ; {inside}")),
            data(
                "pwd",
                &format!("command = \"printenv\" ; arguments = [\"PWD\"] ; {inside}"),
            ),
            data("here", r#"command = "./x" ; working_directory = """#),
        ]
        .concat(),
    );
    assert_eq!(
        [
            &results(&applied, "second")[1],
            &results(&applied, "here")[1]
        ],
        ["inner\n", "outer\n"]
    );
    assert!(
        results(&applied, "pwd")[1]
            .as_str()
            .unwrap()
            .ends_with("/work/link\n")
    );

    let cases = [
        (
            r#"command = "no-such-program""#,
            "Command Lookup Failed: \"no-such-program\" is not found",
        ),
        (
            r#"command = "x""#,
            "Command Lookup Failed: \"x\" is found only through a relative entry",
        ),
        (
            r#"command = "./plain""#,
            "Command Lookup Failed: \"./plain\"",
        ),
        (r#"command = "./real""#, "Command Lookup Failed: \"./real\""),
        (
            r#"command = "./y" ; working_directory = "real""#,
            "Command Lookup Failed: \"./y\"",
        ),
        (
            r#"command = "./bare""#,
            "Command Execution Failed: ./bare: Exec format error",
        ),
        (
            r#"command = "./bare" ; working_directory = ".""#,
            "Command Execution Failed: ./bare: Exec format error",
        ),
        (
            r#"command = "true" ; working_directory = "absent""#,
            "chdir absent: No such file",
        ),
        (r#"command = "true" ; arguments = ["\u0000"]"#, "nul byte"),
    ];
    let hcl = cases.iter().enumerate().map(|(n, (body, _))| {
        data(
            &format!("c{n}"),
            &format!("allow_non_zero_exit_code = true ; {body}"),
        )
    });
    let failed = tf.try_plan(&hcl.collect::<String>());
    cases
        .iter()
        .for_each(|(_, message)| _ = failed.assert_error_at(message, "command"));
    assert_eq!(failed.errors().len(), cases.len());
}

fn errors_show_stderr_and_only_the_ephemeral_form_strikes_arguments(host: Host) {
    let secret = r#"join("", ["hun", "ter2\n"])"#;
    let body = format!(
        "command = \"sh\"\narguments = [\"-c\", \"echo $((6 * 7))42; echo bad $0 >&2; exit 3\", {secret}]"
    );
    let failed = local(host).try_plan(
        &[
            data(
                "it",
                r#"command = "cat" ; arguments = ["main.tf", "missing.txt"]"#,
            ),
            block("ephemeral.local_command.it", &body),
            data("killed", &shell("kill $$")),
        ]
        .concat(),
    );
    failed
        .assert_error_at("exit status: 3\n\nbad (argument)", "command")
        .assert_error("cat: missing.txt: No such file")
        .assert_error("SIGTERM");
    assert_eq!(failed.errors().len(), 3);
    ["hunter2", "4242"]
        .iter()
        .for_each(|part| assert_lacks(&failed, part));
}

fn the_ephemeral_form_runs_at_plan_and_at_apply(host: Host) {
    let mut tf = local(host);
    let user = crate::file(
        crate::SECRET,
        "out",
        "content_wo = ephemeral.local_command.it.stdout",
    );
    tf.try_apply(
        &(block(
            "ephemeral.local_command.it",
            &shell("echo run >> runs; printf token"),
        ) + &user),
    )
    .assert_success();
    assert_eq!(
        [read(&tf, "runs"), read(&tf, "out")],
        ["run\nrun\n", "token"]
    );
}

fn the_action(host: Host) {
    let mut tf = local(host);
    sh(&tf, "mkdir sub");
    tf.env("KEPT", "kept").env("EMPTIED", "full");
    let printed = format!(
        "\n\nkept\n\nB=c\n{}\n\n",
        tf.path("").canonicalize().unwrap().display()
    );
    let action =
        |body: &str| format!("action \"local_command\" \"it\" {{\nconfig {{\n{body}\n}}\n}}");
    let mut invoke = |verb: &[&str], body: &str| {
        tf.configure(&action(body))
            .run(&[verb, &["-json", "-invoke=action.local_command.it"]].concat())
    };
    let progress = |outcome: &Outcome| {
        outcome
            .events("action_progress")
            .map(|it| it["hook"]["message"].clone())
            .collect::<Vec<_>>()
    };
    let apply = ["apply", "-auto-approve"];
    let printenv = r#"command = "printenv"
        arguments = ["KEPT", "EMPTIED", "A", "PWD"]
        working_directory = "sub"
        environment = { EMPTIED = null, "A=B" = "c", PATH = "/nowhere" }"#;
    for (body, shown) in [
        (printenv.into(), &*printed),
        (shell("echo dropped >&2"), "\n\n\n"),
        (
            shell(r"cat; printf '\377'") + "stdin = \"in\"",
            "\n\nin\u{fffd}\n",
        ),
    ] {
        assert_eq!(progress(invoke(&apply, &body).assert_success()), [shown]);
    }
    assert!(
        progress(invoke(&apply, &shell("echo out; exit 1")).assert_error("exit status: 1"))
            .is_empty()
    );
    invoke(&["plan"], r#"command = "no-such-program""#).assert_error("Command Lookup Failed");
    tf.try_validate(&action(r#"command = "no-such-program""#))
        .assert_success();
}

fn ctrl_c_kills_the_child(host: Host) {
    let mut tf = local(host);
    tf.configure(&data(
        "it",
        &shell("trap '' INT; echo $$ > pid; exec sleep 600"),
    ));
    let cli = tf
        .command(&["plan", "-no-color"])
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the child runs", || {
        std::fs::read_to_string(tf.path("pid")).is_ok_and(|pid| pid.ends_with('\n'))
    });
    signal("INT", format!("-{}", cli.id()));
    assert_contains(
        String::from_utf8(cli.wait_with_output().unwrap().stderr).unwrap(),
        "Interrupted",
    );
    wait_until("the child is gone", || !is_running(&read(&tf, "pid")));
}

run_under!(both_clis_and_protocols: input_output_and_exit_codes);
run_under!(both_clis:
    lookup_and_working_directory,
    errors_show_stderr_and_only_the_ephemeral_form_strikes_arguments,
    the_ephemeral_form_runs_at_plan_and_at_apply,
    ctrl_c_kills_the_child,
);
run_under!(terraform_only("OpenTofu 1.11 has no actions"): the_action);
