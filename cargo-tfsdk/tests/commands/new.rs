use crate::{Project, finish, succeed};
use std::process::Command;
use tfsdk_tests::host::Host;
use tfsdk_tests::items::Items;
use tfsdk_tests::{assert_contains, checkout, validate_examples};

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
fn a_new_provider_of_a_json_api_passes_its_tests_on_one() {
    let (project, api) = (Project::new(), Items::start());
    project.generate(&["new", "shop", "--json-api"]);
    project.assert_formatted();
    project.build("shop");
    let mut test = project.cargo(&["test"]);
    test.env("TF_ACC", "1")
        .env("SHOP_ENDPOINT", &api.mock.url)
        .env("SHOP_TOKEN", "for-tests");
    assert_contains(succeed(&mut test), "test an_item_works ... ok");
    assert_eq!(
        api.mock.asked()[0].header("authorization"),
        Some("Bearer for-tests")
    );
    assert!(api.store().items.is_empty());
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
    new("terraform-other").unwrap();
    for name in ["acme", "other"] {
        let folder = project
            .scratch
            .path()
            .join(format!("terraform-provider-{name}"));
        let manifest: toml::Table = std::fs::read_to_string(folder.join("Cargo.toml"))
            .unwrap()
            .parse()
            .unwrap();
        let sdk = manifest["dependencies"]["tfsdk"]["path"].as_str().unwrap();
        assert!(sdk.starts_with("../"), "{sdk}");
        assert_eq!(
            folder.join(sdk).canonicalize().unwrap(),
            checkout().join("sdk").canonicalize().unwrap()
        );
    }
    assert_contains(new("../Acme").unwrap_err(), "is no provider's name");
}
