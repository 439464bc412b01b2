use crate::{Project, finish, succeed};
use std::process::Command;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, validate_examples};

#[test]
fn a_new_provider_passes_its_tests_and_follows_its_readme() {
    let project = Project::new();
    project.generate(&["new", "my-cloud"]);
    project.assert_formatted();
    let provider = project.build("my-cloud");
    let said = succeed(&mut project.cargo(&["test"]));
    for test in [
        "the_schema_is_sound",
        "a_note_works",
        "notes_are_found",
        "the_docs_are_current",
    ] {
        assert_contains(&said, &format!("test {test} ... ok"));
    }
    assert_contains(
        project.read(".github/workflows/release.yml"),
        "NAME: terraform-provider-my-cloud\n",
    );
    assert_eq!(
        validate_examples(
            &mut Host::TERRAFORM.workspace(&provider, "example/my-cloud"),
            &project.path("docs/resources")
        ),
        1
    );

    let example = project.read("examples/provider/provider.tf")
        + &project.read("examples/resources/my-cloud_note/resource.tf");
    project.write("main.tf", &example);
    let mut run = Command::new(provider);
    run.args(["run", "--cli"])
        .arg(Host::TOFU.cli())
        .args(["--", "apply", "-auto-approve"]);
    succeed(
        run.current_dir(project.path(""))
            .env("CHECKPOINT_DISABLE", "1"),
    );
    assert_eq!(project.read("notes/welcome"), "Hello!");
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::new();
    project.write("src/main.rs", "mine");
    assert_contains(
        project.tfsdk(&["new", "acme"]).unwrap_err(),
        "src/main.rs exists already",
    );
    assert_eq!(Vec::from_iter(project.files().into_values()), ["mine"]);
}

#[test]
fn the_folder_is_named_after_the_provider_and_the_sdk_is_found() {
    let project = Project::new();
    let new = |name| {
        finish(
            Command::new(env!("CARGO_BIN_EXE_cargo-tfsdk"))
                .args(["new", name])
                .current_dir(&project.scratch),
        )
    };
    new("terraform-provider-acme").unwrap();
    assert_contains(
        std::fs::read_to_string(
            project
                .scratch
                .path()
                .join("terraform-provider-acme/Cargo.toml"),
        )
        .unwrap()
        .replace('\'', "\""),
        "/sdk\" }",
    );
    assert_contains(new("../Acme").unwrap_err(), "is no provider's name");
}
