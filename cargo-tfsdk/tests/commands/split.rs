//! Providers in several crates.

use crate::port::{assert_all_types_are_identical, go, port};
use crate::{Project, succeed};
use serde_json::json;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks};

#[test]
fn splitting_a_port_keeps_its_handlers_and_its_schema() {
    let (project, go) = (Project::new(), go("time"));
    let source = "hashicorp/time";
    port(&project, &go, source, "time_sleep").unwrap();
    project.edit(
        "src/types/resources/sleep.rs",
        "not ported yet",
        "my own words",
    );
    let said = project.generate(&["port", go.to_str().unwrap(), "--source", source, "--split"]);
    assert_lacks(said, "Kept");
    assert!(!project.path("src/types").exists());
    assert!(!project.path("src/provider.rs").exists());

    // With no `--split` this time.
    let ported = assert_all_types_are_identical(&project, &go, source);
    assert!(
        project
            .path("types/other_o/src/types/resources/offset.rs")
            .exists()
    );
    Host::TERRAFORM
        .workspace(ported, source)
        .try_apply(r#"resource "time_sleep" "it" { create_duration = "1s" }"#)
        .assert_error("my own words");

    let sleep = "types/other_s/src/types/resources/sleep.rs";
    project.write(sleep, &(project.read(sleep) + PLAN_TEST));
    let tested = succeed(&mut project.cargo(&["test", "--lib", "--bins", "--workspace"]));
    assert_contains(&tested, "the_schema_is_sound ... ok");
    assert_contains(&tested, "is_planned_in_its_own_crate ... ok");
}

const PLAN_TEST: &str = r#"
#[test]
fn is_planned_in_its_own_crate() {
    let (prior, config) = ("null".parse().unwrap(), "{\"create_duration\": \"1s\"}".parse().unwrap());
    let planned = tfsdk_test::plan::<Sleep>(Some(()), prior, config);
    assert_eq!(planned.change(), tfsdk_test::Change::Create);
}
"#;

fn description(resources: &[(&str, usize)]) -> String {
    let schema = json!({"properties": {"id": {"type": "string", "readOnly": true}, "name": {"type": "string"}}});
    let body = json!({"content": {"application/json": {"schema": schema}}});
    let mut paths = json!({});
    for (service, count) in resources {
        for number in 0..*count {
            let path = format!("/{service}_item{number}s");
            paths[&path] = json!({"post": {"requestBody": body, "responses": {"200": body}}});
            paths[path + "/{id}"] = json!({"get": {"responses": {"200": body}}, "delete": {}});
        }
    }
    json!({"openapi": "3.0.0", "paths": paths}).to_string()
}

fn generate(project: &Project, resources: &[(&str, usize)], flags: &[&str]) -> String {
    let file = project.input("api.json", description(resources));
    project.generate(&[&["openapi", &file, "--name", "big-api"], flags].concat())
}

fn crates_of_types(project: &Project) -> Vec<String> {
    let entries = std::fs::read_dir(project.path("types")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_large_provider_starts_split_and_its_types_stay_where_they_are() {
    let project = Project::new();
    generate(
        &project,
        &[("disk", 130), ("aux", 20), ("mail", 2), ("map", 1)],
        &[],
    );
    assert_eq!(crates_of_types(&project), ["aux_", "disk", "other_m"]);
    generate(
        &project,
        &[("disk", 1), ("aux", 1), ("mail", 30), ("net", 20)],
        &[],
    );
    assert_eq!(
        crates_of_types(&project),
        ["aux_", "disk", "net", "other_m"]
    );
}

#[test]
fn a_provider_that_grows_is_split_only_when_asked() {
    let project = Project::new();
    generate(&project, &[("disk", 1)], &[]);
    assert_contains(generate(&project, &[("disk", 151)], &[]), "add `--split`");
    assert!(!project.path("types").exists());

    generate(&project, &[("disk", 1), ("mail", 1)], &["--split"]);
    project.assert_formatted();
    let provider = project.build("big-api");
    project.assert_docs_are_current(&provider);
}
