//! `cargo tfsdk learn`, on a model API.

mod api;
mod depot;
mod servers;
mod stations;

use crate::{Project, finish};
use api::{Api, Habits, Quirk};
use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use tfsdk_tests::{assert_contains, assert_lacks, signal};

fn learn(project: &Project, api: &Api) -> Command {
    let description = project.input("api.json", api.state.lock().unwrap().habits.description());
    project.command(&[
        "learn",
        &description,
        "--name",
        "things",
        "--sandbox",
        &api.mock.url,
    ])
}

/// Without the lines that only say what tests try.
fn facts(project: &Project) -> BTreeSet<String> {
    let is_fact = |line: &&str| {
        line.contains(" = ") && !["#", "version"].iter().any(|it| line.starts_with(it))
    };
    let is_for_tests = |line: &&str| {
        [".example = ", ".values = "]
            .iter()
            .any(|it| line.contains(it))
    };
    let learned = project.read("learned.toml");
    learned
        .lines()
        .filter(is_fact)
        .filter(|it| !is_for_tests(it))
        .map(str::to_owned)
        .collect()
}

#[test]
fn it_recovers_random_habits_and_states_nothing_else() {
    let count = std::env::var("TFSDK_APIS").map_or(12, |it| it.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..count {
        let (habits, project) = (Habits::random(seed), Project::new());
        let api = Api::start(&habits);
        let report = finish(&mut learn(&project, &api)).unwrap();
        let (found, truth) = (facts(&project), habits.truth());
        if found != truth
            || !api.has_only_the_stranger()
            || !report.contains("Proven: 1 of 1 resources, and 6 of 6 arguments.")
        {
            let wrong = Vec::from_iter(found.symmetric_difference(&truth));
            failures.push(format!(
                "seed {seed}: {habits:?}\nfalse or missed: {wrong:?}\n{report}"
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_same_server_gives_the_same_files_and_openapi_needs_no_server() {
    let (api, project) = (Api::start(&Habits::random(3)), Project::new());
    finish(&mut learn(&project, &api)).unwrap();
    let files = project.files();
    finish(&mut learn(&project, &api)).unwrap();
    assert_eq!(project.files(), files);

    let description = project.input("api.json", Habits::random(3).description());
    drop(api);
    project.generate(&["openapi", &description, "--name", "things"]);
    assert_eq!(project.files(), files);
}

#[test]
fn the_mapping_wins() {
    let (api, project) = (
        Api::start(&Habits::with(Quirk::IgnoredByUpdates)),
        Project::new(),
    );
    finish(&mut learn(&project, &api)).unwrap();
    assert_contains(project.read("src/types/resources/thing.rs"), "create_only");

    project.write(
        "mapping.toml",
        "[resources.thing]\nfields.alpha.create_only = false\n",
    );
    let description = project.input("api.json", Habits::with(Quirk::None).description());
    project.generate(&["openapi", &description, "--name", "things"]);
    assert_lacks(project.read("src/types/resources/thing.rs"), "create_only");
}

#[test]
fn a_later_version_of_the_file_is_refused() {
    let project = Project::new();
    project.write("learned.toml", "version = 2\n");
    let description = project.input("api.json", Habits::with(Quirk::None).description());
    let said = project
        .tfsdk(&["openapi", &description, "--name", "things"])
        .unwrap_err();
    assert_contains(
        said,
        "learned.toml, line 1: this release cannot read that version",
    );
    project.write("learned.toml", "");
    let said = project.tfsdk(&["openapi", &description, "--name", "things"]);
    assert_contains(said.unwrap_err(), "learned.toml: it has no `version`");
}

#[test]
fn a_check_writes_nothing_and_fails_once_the_server_acts_otherwise() {
    let (api, project) = (Api::start(&Habits::with(Quirk::LowerCased)), Project::new());
    finish(&mut learn(&project, &api)).unwrap();
    let files = project.files();
    finish(learn(&project, &api).arg("--check")).unwrap();

    api.state.lock().unwrap().habits = Habits::with(Quirk::NeverShown);
    let said = finish(learn(&project, &api).arg("--check")).unwrap_err();
    assert_contains(
        &said,
        "no longer: resources.thing.fields.alpha.ignore.case = true",
    );
    assert_contains(&said, "now: resources.thing.fields.alpha.unreadable = true");
    assert_eq!(project.files(), files);
}

/// Sends the signal while the API has taken a create and not yet answered.
fn stop_during_create(project: &Project, api: &Api, name: &'static str) {
    let (tell, told) = channel::<u32>();
    api.state.lock().unwrap().after_create = Box::new(move |count| {
        if count == 3 {
            signal(name, told.recv().unwrap());
        }
    });
    let mut child = learn(project, api)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    tell.send(child.id()).unwrap();
    assert!(!child.wait().unwrap().success());
}

#[test]
fn it_cleans_up_after_ctrl_c() {
    let (api, project) = (Api::start(&Habits::with(Quirk::None)), Project::new());
    stop_during_create(&project, &api, "INT");
    assert!(api.has_only_the_stranger());
}

#[test]
fn the_run_after_a_crash_removes_what_that_left_and_goes_on() {
    let (api, project) = (Api::start(&Habits::with(Quirk::FilledIn)), Project::new());
    stop_during_create(&project, &api, "KILL");
    assert!(!api.has_only_the_stranger());

    let report = finish(&mut learn(&project, &api)).unwrap();
    assert!(api.has_only_the_stranger());
    assert_contains(report, "Proven: 1 of 1 resources");
}

#[test]
fn a_sandbox_that_lacks_the_base_path_is_told_so() {
    use tfsdk_tests::mock::{Answer, Mock};
    let api = Mock::start(|_| Answer::json(404, serde_json::json!({"message": "no such route"})));
    let servers = format!("{{\"servers\": [{{\"url\": \"{}/v1\"}}], ", api.url);
    let project = Project::new();
    let description = project.input(
        "api.json",
        Habits::with(Quirk::None)
            .description()
            .replacen('{', &servers, 1),
    );
    let said = project.tfsdk(&[
        "learn",
        &description,
        "--name",
        "things",
        "--sandbox",
        &api.url,
    ]);
    assert_contains(
        said.unwrap_err(),
        &format!("try `--sandbox {}/v1`", api.url),
    );
}

#[test]
fn it_needs_a_sandbox_that_answers() {
    let (api, project) = (Api::start(&Habits::with(Quirk::None)), Project::new());
    let description = project.input("api.json", Habits::with(Quirk::None).description());
    assert_contains(
        project
            .tfsdk(&["learn", &description, "--name", "things"])
            .unwrap_err(),
        "--sandbox",
    );
    let mut command = learn(&project, &api);
    drop(api);
    assert_contains(
        finish(&mut command).unwrap_err(),
        "the sandbox does not answer",
    );
}
