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
    let said = project.generate(&[
        "port",
        go.to_str().unwrap(),
        "--source",
        source,
        "--types",
        "all",
        "--schema-only",
    ]);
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
fn what_the_binary_tells_is_written_into_the_structs_and_plans_as_in_go() {
    let (project, go) = (Project::new(), go("random"));
    let said = port(&project, &go, "hashicorp/random", "all").unwrap();
    assert_contains(&said, "random_pet: 15 of 15 edits are planned as in Go");
    assert_contains(
        project.read(PET),
        "#[tf(replace, default = 2)]\n    length: i64,",
    );
    let string = project.read("src/types/resources/string.rs");
    assert_contains(&string, "#[tf(replace, range(min = 1))]\n    length: i64,");
    for text in [&said, &string] {
        assert_contains(
            text,
            "set `min_lower` and `min_numeric`: only Go refuses it",
        );
    }
    project.assert_formatted();

    let ported = project.build("random");
    Host::TERRAFORM
        .workspace(&ported, "hashicorp/random")
        .assert_same_schema(&go);
    for name in ["random_pet", "random_integer", "random_shuffle"] {
        let example = project.read(&format!("examples/resources/{name}/resource.tf"));
        let mut tf = Host::TERRAFORM.workspace(&ported, "hashicorp/random");
        let report = tf
            .exercise(&format!("{name}.example"), &example)
            .assert_plans_like(&go);
        assert_contains(report, "remove `keepers`");
    }
}

/// It is never configured. SDKv2's types have a removal that Go ignores, choices, sets and rules.
#[test]
fn twenty_types_of_a_muxed_provider_plan_as_in_go() {
    let (project, go) = (Project::new(), tool("terraform-provider-grafana", "4.29.0"));
    let types = "annotation apps_playlist_playlist_v0alpha1 cloud_stack dashboard dashboard_permission dashboard_public \
        data_source folder folder_permission machine_learning_holiday message_template mute_timing oncall_integration \
        oncall_schedule organization playlist report role service_account team";
    let types = Vec::from_iter(types.split_whitespace().map(|it| format!("grafana_{it}")));
    let said = port(&project, &go, "grafana/grafana", &types.join(",")).unwrap();
    assert_lacks(&said, "schema alone");
    let counts = said.split_once("Planned as in Go: ").unwrap().1.split(' ');
    let counts = Vec::from_iter(counts.take(3).filter_map(|it| it.parse::<f64>().ok()));
    assert!(counts[0] / counts[1] >= 0.95, "{said}");
    assert_eq!(said.matches("\n  ").count() as f64, counts[1] - counts[0]);

    let read = |name: &str| project.read(&format!("src/types/resources/{name}.rs"));
    assert_contains(read("folder"), "plan.keep_prior(field.org_id)");
    assert_contains(
        read("folder_permission"),
        r#"one_of("View", "Edit", "Admin")"#,
    );
    assert_contains(read("dashboard"), "config_json: Json");
    Host::TERRAFORM
        .workspace(project.build("grafana"), "grafana/grafana")
        .assert_same_schema(&go);
}

#[test]
fn a_provider_block_is_used_only_if_it_is_given_and_valid() {
    let (project, go) = (
        Project::new(),
        tool("terraform-provider-postgresql", "1.26.0"),
    );
    let run = |block: &str| {
        let file = project.input(
            "test.tf",
            format!("\u{feff}provider \"postgresql\" {{\r\n{block}\r\n}}\r\n"),
        );
        project.tfsdk(&[
            "port",
            go.to_str().unwrap(),
            "--source",
            "cyrilgdn/postgresql",
            "--types",
            "postgresql_extension",
            "--provider-block",
            &file,
        ])
    };
    assert_contains(run("hosts = \"a\"").unwrap_err(), "no argument `hosts`");
    assert_contains(
        run("host = var.host").unwrap_err(),
        "`host` must be a plain value",
    );
    assert_contains(
        run("host = \"127.0.0.1\"\nport = 1\nazure_identity_auth = true").unwrap_err(),
        "the provider refuses its block",
    );
    assert_contains(
        run("host = \"127.0.0.1\"\nport = 1").unwrap(),
        "postgresql_extension: 18 of 18",
    );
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
    for difference in &differences {
        assert_eq!(
            difference.is_harmless(),
            difference.to_string().contains("absent in the original")
        );
    }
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
