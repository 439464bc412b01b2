//! The provider as a process: handshake, TLS, signals, logs and exit.

use crate::{FIXTURE, fixture, resource};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use tfsdk_tests::certificate::Credentials;
use tfsdk_tests::client::framed;
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::{assert_contains, assert_lacks, call, run_under, signal, wait_until};
use tokio_rustls::rustls::version::{TLS12, TLS13};

#[test]
fn run_by_hand_it_says_what_it_is() {
    for cookie in ["", "wrong"] {
        let output = Command::new(FIXTURE)
            .env("TF_PLUGIN_MAGIC_COOKIE", cookie)
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..]),
            (Some(1), &b""[..])
        );
        let said = String::from_utf8_lossy(&output.stderr);
        assert_contains(
            &said,
            "terraform-provider-fx 1.2.3 is a plugin that Terraform and OpenTofu start",
        );
        assert_contains(&said, r#"fx = { source = "tests/fx" }"#);
    }
}

#[test]
fn picks_the_highest_shared_protocol_unless_pinned() {
    for (offered, release, chosen) in [
        ("5,6", "", "6"),
        ("6,5", "", "6"),
        ("4,5", "", "5"),
        ("6,5", "strict", "5"),
    ] {
        let process = Process::start(
            command(FIXTURE)
                .env("PLUGIN_PROTOCOL_VERSIONS", offered)
                .env("FX_RELEASE", release),
        );
        assert_eq!(
            process.handshake,
            ["1", chosen, "unix", &process.handshake[3], "grpc", ""]
        );
    }
    let output = command(FIXTURE)
        .env("PLUGIN_PROTOCOL_VERSIONS", "6")
        .env("FX_RELEASE", "strict")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_contains(
        String::from_utf8_lossy(&output.stdout),
        "speaks version 5, and Terraform offers 6",
    );
}

#[tokio::test]
async fn only_the_holder_of_the_hosts_key_gets_in() {
    let (host, stranger) = (Credentials::from_seed(1), Credentials::from_seed(2));
    let impostor = Credentials {
        certificate: host.certificate.clone(),
        key: stranger.key.clone(),
    };
    let process = Process::start(command(FIXTURE).env("PLUGIN_CLIENT_CERT", host.pem()));
    let _silent = tokio::net::UnixStream::connect(process.socket())
        .await
        .unwrap();
    for version in [&TLS12, &TLS13] {
        let cases = [
            (None, false),
            (Some(&stranger), false),
            (Some(&impostor), false),
            (Some(&host), true),
        ];
        for (credentials, is_let_in) in cases {
            let attempt = async {
                process
                    .connect_tls(credentials.cloned(), version)
                    .await?
                    .send("GetMetadata", framed(&[]))
                    .await
            };
            let attempt = attempt.await;
            assert_eq!(attempt.is_ok(), is_let_in, "{version:?}: {attempt:?}");
        }
    }
    assert!(
        process
            .connect()
            .await
            .send("GetMetadata", framed(&[]))
            .await
            .is_err(),
        "cleartext got in"
    );
}

#[tokio::test]
async fn ignores_sigint_and_cleans_up_on_shutdown() {
    let mut process = Process::start(&mut command(FIXTURE));
    let directory = process.socket().parent().unwrap().to_owned();
    assert_eq!(
        directory.metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    signal("INT", process.child.id());
    let client = process.connect().await;
    let metadata = call!(client, "GetMetadata", get_metadata {}).await;
    assert!(
        metadata
            .resources
            .iter()
            .any(|it| it.type_name == "fx_types")
    );
    assert_eq!(metadata.actions[0].type_name, "fx_steps");

    client.send("Shutdown", framed(&[])).await.unwrap();
    wait_until("it exits, though we stay connected", || {
        process.child.try_wait().unwrap().is_some()
    });
    assert!(process.child.wait().unwrap().success());
    assert!(!directory.exists());
}

#[tokio::test]
async fn a_schema_is_built_only_when_its_type_is_called() {
    let process = Process::start(command(FIXTURE).env("FX_RELEASE", "watched"));
    let client = process.connect().await.configured().await;
    for (name, builds) in [("fx_echo", 0), ("fx_table", 1), ("fx_table", 1)] {
        call!(
            client,
            "ValidateResourceConfig",
            validate_resource_config {
                type_name: name.into()
            }
        )
        .await;
        let calls =
            std::fs::read_to_string(process.scratch.path().join("calls.log")).unwrap_or_default();
        assert_eq!(calls.lines().count(), builds);
    }
}

#[test]
fn a_bad_host_certificate_is_explained() {
    let output = command(FIXTURE)
        .env("PLUGIN_CLIENT_CERT", "nonsense")
        .stderr(Stdio::null())
        .output()
        .unwrap();
    assert_contains(
        String::from_utf8_lossy(&output.stdout),
        "PLUGIN_CLIENT_CERT is not a PEM certificate",
    );
}

fn works_without_tls_and_over_tcp(host: Host) {
    for (name, value, sign) in [
        ("TF_DISABLE_PLUGIN_TLS", "1", "tls=false"),
        ("TFSDK_NETWORK", "tcp", "network=tcp"),
    ] {
        let mut tf = fixture(host);
        tf.env(name, value)
            .env("TF_LOG", "debug")
            .env("TF_LOG_PATH", "log")
            .apply(&resource("fx_echo", "input = 1"));
        assert_contains(read(&tf, "log"), sign);
    }
}

fn logs_follow_a_call_at_the_right_levels(host: Host) {
    let mut tf = fixture(host);
    let hcl = resource("fx_faulty", "");
    tf.apply(&hcl);
    tf.write("read.script", "log");
    let mut log_at = |level: &str| {
        tf.env("TF_LOG", level).env("TF_LOG_PATH", level).plan(&hcl);
        read(&tf, level)
    };
    let log = log_at("debug");
    let mut lines = log
        .lines()
        .filter(|line| line.contains("tf_rpc=ReadResource") && line.contains("tf_type=fx_faulty"));
    for parts in [
        &["[DEBUG]", "ReadResource received"][..],
        &["[DEBUG]", "calling the provider's `read`"],
        &["of two lines", "answer=42"],
        &["the provider's `read` returned", "duration_ms="],
        &["ReadResource answered", "duration_ms="],
    ] {
        let line = lines.next().unwrap();
        parts.iter().for_each(|part| assert_contains(line, part));
    }
    assert_lacks(&log, "a fine detail");
    let log = log_at("info");
    assert!(
        log.lines()
            .any(|line| line.contains("[INFO]") && line.ends_with("an event")),
        "{log}"
    );
    assert_lacks(&log, "ReadResource received");
}

fn copes_with_odd_hosts(host: Host) {
    let mut tf = fixture(host);
    let long = tf.path("long".repeat(40));
    let accented = tf.path("é t");
    [&long, &accented]
        .into_iter()
        .for_each(|directory| std::fs::create_dir(directory).unwrap());
    std::fs::copy(FIXTURE, accented.join("prövider")).unwrap();
    // Only the provider is put there: the CLI needs a working TMPDIR of its own.
    tfsdk_tests::host::wrap(
        &mut tf,
        accented.join("prövider"),
        r#"unset HOME; TMPDIR=$ODD exec "$PROVIDER""#,
    );
    for odd in [
        long.clone(),
        accented,
        tf.path("missing"),
        "/proc".into(),
        "a|b".into(),
        ".".into(),
    ] {
        tf.env("ODD", odd)
            .plan(&resource("fx_echo", "input = 1"))
            .assert_unknown("fx_echo.it", "output");
    }
    assert_eq!(long.read_dir().unwrap().count(), 0);
}

run_under!(both_clis: works_without_tls_and_over_tcp, logs_follow_a_call_at_the_right_levels, copes_with_odd_hosts);
