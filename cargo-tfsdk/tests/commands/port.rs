use crate::{Project, succeed};
use std::path::{Path, PathBuf};
use tfsdk_tests::host::{Host, tool};
use tfsdk_tests::{assert_contains, assert_lacks};

const PET: &str = "src/types/resources/pet.rs";

pub(crate) fn go(name: &str) -> PathBuf {
    let version = if name == "time" { "0.14.0" } else { "3.9.0" };
    tool(&format!("terraform-provider-{name}"), version)
}

pub(crate) fn port(
    project: &Project,
    binary: &Path,
    source: &str,
    types: &str,
) -> Result<String, String> {
    project.tfsdk(&[
        "port",
        binary.to_str().unwrap(),
        "--source",
        source,
        "--types",
        types,
    ])
}

/// Ports every type, and returns the binary.
pub(crate) fn assert_all_types_are_identical(
    project: &Project,
    go: &Path,
    source: &str,
) -> PathBuf {
    let said = port(project, go, source, "all").unwrap();
    let counts = said.lines().find(|it| it.contains("Forwarded to"));
    assert!(counts.unwrap().ends_with(": 0."), "{said}");
    project.assert_formatted();
    let ported = project.build(source.split('/').next_back().unwrap());
    let differences = Host::TERRAFORM
        .workspace(&ported, source)
        .schema_differences(go);
    assert_eq!(
        Vec::from_iter(differences.iter().map(ToString::to_string)),
        [""; 0]
    );
    ported
}

#[test]
fn with_no_types_all_is_forwarded_and_then_all_can_be_ported() {
    let (project, go) = (Project::new(), go("time"));
    project.generate(&["port", go.to_str().unwrap(), "--source", "hashicorp/time"]);
    let forwarding = project.build("time");
    project.write("main.tf", r#"resource "time_static" "it" {}"#);
    let mut run = std::process::Command::new(forwarding);
    run.args(["run", "--cli"]).arg(Host::TERRAFORM.cli()).args([
        "--",
        "apply",
        "-auto-approve",
        "-no-color",
    ]);
    assert_contains(
        succeed(
            run.current_dir(project.path(""))
                .env("CHECKPOINT_DISABLE", "1")
                .env("HOME", project.path("")),
        ),
        "1 added",
    );

    let ported = assert_all_types_are_identical(&project, &go, "hashicorp/time");
    let mut tf = Host::TERRAFORM.workspace(ported, "hashicorp/time");
    tf.try_apply(r#"resource "time_static" "it" {}"#)
        .assert_error("not ported yet");
    let tested = succeed(&mut project.cargo(&["test"]));
    assert_contains(&tested, "the_schema_is_the_go_providers ... ok");
    assert_contains(&tested, "SKIPPED static_::edits_are_planned_as_in_go");

    let mut test = project.cargo(&["test", "--test", "port", "static_::an_object"]);
    let said = crate::finish(test.env("TF_ACC", "1")).unwrap_err();
    assert_contains(said, "not ported yet");
}

#[test]
fn a_wrapper_accepts_the_provider_blocks_that_go_does() {
    let (project, go) = (Project::new(), tool("terraform-provider-vault", "3.0.1"));
    project.generate(&["port", go.to_str().unwrap(), "--source", "hashicorp/vault"]);
    let hcl = r#"
        provider "vault" {
          auth_login {
            path       = "auth/a/login"
            parameters = { role = null }
          }
        }
        resource "vault_policy" "it" {
          name   = "a"
          policy = ""
        }"#;
    for provider in [go, project.build("vault")] {
        let mut tf = Host::TERRAFORM.workspace(provider, "hashicorp/vault");
        tf.env("VAULT_ADDR", "")
            .try_validate(hcl)
            .assert_error("address");
        tf.env("VAULT_ADDR", "http://127.0.0.1:1")
            .try_validate(hcl)
            .assert_success();
    }
}

#[test]
fn comparing_plans_shows_what_a_schema_does_not() {
    let (project, go) = (Project::new(), go("random"));
    let bare = assert_all_types_are_identical(&project, &go, "hashicorp/random");
    let example = project.read("examples/resources/random_pet/resource.tf");
    let compare = |binary| {
        let mut tf = Host::TERRAFORM.workspace(binary, "hashicorp/random");
        tf.exercise("random_pet.example", &example)
            .skip("keepers")
            .skip("separator")
            .compare_plans(&go)
    };
    let report = compare(bare);
    assert_contains(
        &report,
        "the original plans `length` as 2, and the port as known after apply",
    );
    assert_contains(
        &report,
        "the original plans a replacement, and the port an update",
    );

    project.edit(
        PET,
        "#[tf(optional)]\n    length: Computed<Number>",
        "#[tf(default = 2, replace)]\n    length: u32",
    );
    project.edit(
        PET,
        "#[tf(optional)]\n    separator: Computed<String>",
        "#[tf(default = \"-\", replace)]\n    separator: String",
    );
    project.edit(PET, "prefix: Option", "#[tf(replace)]\n    prefix: Option");
    let report = compare(project.build("random"));
    assert!(report.failures.is_empty(), "{report}");
    assert_contains(&report, "remove `prefix`");
}

#[test]
fn a_changed_schema_is_reported() {
    let differences = Host::TERRAFORM
        .workspace(go("time"), "hashicorp/time")
        .schema_differences(go("random"));
    let lines = Vec::from_iter(differences.iter().map(ToString::to_string));
    assert_contains(
        lines.join("\n"),
        "resource_schemas.random_pet: present in the original, absent in the port",
    );
    assert!(differences.iter().all(|it| !it.is_harmless()));
}

#[test]
fn another_run_adds_types_and_keeps_edits() {
    let (project, go) = (Project::new(), go("random"));
    let run = |types| port(&project, &go, "hashicorp/random", types).unwrap();
    run("random_pet");
    project.edit(PET, "not ported yet", "mine");
    // As Git may check it out, which is no edit.
    project.write(
        "src/types.rs",
        &project.read("src/types.rs").replace('\n', "\r\n"),
    );
    assert_lacks(run("random_id, ephemeral.random_password"), "Kept");
    assert_contains(project.read(PET), "mine");
    for path in [
        "resources::pet::Pet",
        "resources::id::Id",
        "ephemerals::password::Password",
    ] {
        assert_contains(project.read("src/types.rs"), path);
    }

    project.edit("src/types.rs", "use tfsdk", "// Mine.\nuse tfsdk");
    assert_contains(run("random_uuid"), "Kept your src/types.rs");
    assert_contains(project.read("src/types.rs"), "// Mine.");
    assert_contains(project.read("src/types.rs.new"), "resources::uuid::Uuid");
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let (project, go) = (Project::new(), go("random"));
    let text = project.input("notes.txt", "not a program");
    let cases = [
        (
            &*go,
            "hashicorp/random",
            "random_pe",
            "no type `random_pe`; it has random_pet, ",
        ),
        (&*go, "random", "all", "write it like `acme/acme`"),
        (&*go, "hashicorp/../x_y", "all", "no provider's name"),
        (Path::new(&text), "hashicorp/random", "all", "notes.txt"),
    ];
    for (binary, source, types, said) in cases {
        assert_contains(port(&project, binary, source, types).unwrap_err(), said);
        assert!(!project.path("").exists());
    }
    project.write("Cargo.toml", "mine");
    assert_contains(
        port(&project, &go, "hashicorp/random", "all").unwrap_err(),
        "did not write",
    );
}
