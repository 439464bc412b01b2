//! A second run, after the API has changed.

use super::{BED, GARDEN};
use crate::Project;
use tfsdk_tests::{assert_contains, assert_lacks};

#[test]
fn the_same_description_changes_nothing_and_a_new_field_little() {
    let project = Project::new();
    project.garden(GARDEN);
    let before = project.files();
    project.garden(GARDEN);
    assert_eq!(project.files(), before);

    let said = project.garden(&GARDEN.replace(
        "        sunHours:",
        "        shade: { type: string }\n        sunHours:",
    ));
    assert_lacks(said, "would break");
    let changed = project
        .files()
        .into_iter()
        .filter(|(path, text)| before[path] != *text);
    let changed = Vec::from_iter(changed.map(|(path, _)| path.to_str().unwrap().to_owned()));
    assert_eq!(
        changed,
        [
            ".tfsdk/generated",
            ".tfsdk/surface.json",
            "docs/data-sources/bed.md",
            "docs/data-sources/beds.md",
            "docs/resources/bed.md",
            BED
        ]
    );
    assert_contains(project.code(BED), "pub shade: Option<String>");
}

#[test]
fn edits_are_kept() {
    let project = Project::new();
    project.garden(GARDEN);
    project.write("src/custom.rs", "// mine");
    for file in ["src/main.rs", BED] {
        project.write(file, &(project.read(file) + "// mine\n"));
    }
    let said = project.garden(&GARDEN.replace("default: 3", "default: 4"));
    assert_contains(said, "Kept your src/types/resources/bed.rs");
    assert_contains(project.read(&format!("{BED}.new")), "default = 4");
    for file in ["src/custom.rs", "src/main.rs", BED] {
        assert_contains(project.read(file), "// mine");
    }
}

#[test]
fn what_would_break_users_is_said() {
    let project = Project::new();
    project.garden(GARDEN);
    let edits = [
        (
            "[clay, sand, no]",
            "[clay, sand]",
            "garden_bed.soil: allows fewer choices",
        ),
        (
            "default: 3",
            "default: 4",
            "garden_bed.row_count: has another default",
        ),
        (
            "maxLength: 60",
            "maxLength: 50",
            "garden_bed.name: allows fewer values",
        ),
        (
            "sunHours: { type: number }",
            "sunHours: { type: string }",
            "garden_bed.sun_hours: retyped from number to string",
        ),
        ("labels: {", "marks: {", "garden_bed.labels: removed"),
        (
            "required: [soil]",
            "required: [soil, note, marks]",
            "garden_bed.note: now required",
        ),
        (
            "        name: { type: string }\n",
            "",
            "garden_bed.name: a change now replaces the object",
        ),
        (
            "{id}/plants:",
            "{id}/weeds:",
            "garden_bed.marks: new, and required",
        ),
    ];
    let said = project.garden(
        &edits.iter().fold(GARDEN.to_owned(), |text, (old, new, _)| {
            text.replace(old, new)
        }),
    );
    let breaks = said.split_once("would break users:").unwrap().1;
    for (_, _, expected) in edits {
        assert_contains(breaks, expected);
    }
}

#[test]
fn a_new_path_does_not_take_an_old_name() {
    let project = Project::new();
    project.garden(&GARDEN.replace("/beds", "/v2/beds"));
    let old = GARDEN
        .split_once("paths:\n")
        .unwrap()
        .1
        .split("  /photos:")
        .next()
        .unwrap();
    let said = project.garden(&(GARDEN.to_owned() + &old.replace("/beds", "/v2/beds")));
    assert_contains(&said, "garden_bed at /v2/beds/{id}");
    assert_contains(&said, "garden_bed_2 at /beds/{id}");
}

#[test]
fn a_provider_that_was_written_by_hand_only_gains_the_types() {
    const MAIN: &str = r#"
mod generated;
use tfsdk::prelude::*;

/// By hand.
#[provider("garden", source = "example/garden", register = crate::generated::register)]
pub struct Mine {}

impl Configure for Mine {
    type Client = tfsdk_rest::Client;

    async fn configure(self, _: &ConfigureContext) -> Result<Self::Client> {
        tfsdk_rest::Client::builder("http://127.0.0.1:1").build()
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Mine>()
}
"#;
    let (model, project) = (Project::new(), Project::new());
    model.garden(GARDEN);
    project.write("Cargo.toml", &model.read("Cargo.toml"));
    project.write("src/main.rs", MAIN);
    assert_contains(project.garden(GARDEN), "add `mod generated;`");
    let files = project.files();
    project.garden(GARDEN);
    assert_eq!(project.files(), files);
    assert_eq!(project.read("src/main.rs"), MAIN);
    assert!(!project.path("src/provider.rs").exists());

    let mut tf =
        tfsdk_tests::host::Host::TERRAFORM.workspace(project.build("garden"), "example/garden");
    tf.plan(&project.read("examples/resources/garden_bed/resource.tf"))
        .assert_value("garden_bed.example", "row_count", 3);
}

#[test]
fn a_crate_stays_ours_without_its_surface() {
    let project = Project::new();
    project.garden(GARDEN);
    let before = project.files();
    std::fs::remove_file(project.path(".tfsdk/surface.json")).unwrap();
    project.garden(GARDEN);
    assert_eq!(project.files(), before);
}
