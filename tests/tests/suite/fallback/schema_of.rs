//! Reading the schema of any provider's binary.

use super::{go, write_script};
use crate::FIXTURE;
use serde_json::Value;
use std::fs;
use std::path::Path;
use tempfile::TempDir;
use tfsdk::fallback::schema_of;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, is_running};

#[test]
fn it_is_what_terraform_prints() {
    let binaries = [
        ("time", go("time"), 5),
        ("local", go("local"), 5),
        ("postgresql", go("postgresql"), 5),
        ("fx", FIXTURE.into(), 6),
    ];
    for (name, binary, protocol) in binaries {
        let tf = Host::TERRAFORM.workspace(&binary, &format!("tests/{name}"));
        let printed = tf.command(&["providers", "schema", "-json"]).output();
        let printed: Value = serde_json::from_slice(&printed.unwrap().stdout).unwrap();
        let printed = &printed["provider_schemas"][format!("registry.terraform.io/tests/{name}")];

        let mut read = schema_of(&binary).unwrap();
        let extras = read.as_object_mut().unwrap();
        assert_eq!(extras.remove("protocol").unwrap(), protocol, "{name}");
        let meta = extras.remove("provider_meta");
        assert!(name != "fx" || meta.unwrap()["block"]["attributes"].is_object());
        assert!(read == *printed, "{name}:\n{read}\n{printed}");
    }
}

#[test]
fn what_is_no_provider_is_refused() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("program");
    let refusal = |path: &Path| schema_of(path).unwrap_err().to_string();
    assert_contains(refusal(&file), "program: there is no such file");
    assert_contains(refusal(folder.path()), "it is not a file");
    fs::write(&file, "").unwrap();
    assert_contains(refusal(&file), "it is not executable");

    for (script, expected) in [
        ("cat", "ended (exit status: 0) without a handshake"),
        (
            "echo 'no libc' >&2; exit 3",
            "status: 3) without a handshake\nno libc",
        ),
        (
            "echo hello; exec sleep 600",
            "in place of a handshake it printed \"hello\"",
        ),
        ("exec cat /dev/zero", "it is not a provider"),
        ("echo '1|4|unix|socket|grpc|'", "it speaks protocol 4"),
        (
            "echo '1|5|unix|socket|grpc|'",
            "does not offer gRPC with mutual TLS",
        ),
    ] {
        write_script(&file, &format!("echo $$ >\"$0.pid\"; {script}"));
        assert_contains(refusal(&file), expected);
        let pid = fs::read_to_string(file.with_extension("pid")).unwrap();
        tfsdk_tests::wait_until("it has ended", || !is_running(&pid));
    }
}

#[test]
fn a_provider_must_hold_the_certificate_that_it_announces() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("program");
    let swap = "sed -u 's/|grpc|.*/|grpc|AAAA/'";
    write_script(
        &file,
        &format!(
            "TMPDIR=${{0%/*}} exec '{}' > >({swap})",
            go("time").display()
        ),
    );
    assert_contains(schema_of(&file).unwrap_err(), "invalid peer certificate");
}
