//! Providers generated from what real servers say of themselves. `scripts/check-openapi` runs these.

use crate::{Project, finish, succeed};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use tfsdk_tests::gitea::Gitea;

/// Returns the resources that pass `exercise`.
fn passing(name: &str, description: &str, mapping: &str, settings: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new();
    project.write("mapping.toml", mapping);
    project.generate(&[
        "openapi",
        &project.input("api.json", description),
        "--name",
        name,
    ]);
    project.build(name);
    let mut test = project.cargo(&["test", "--test", "acceptance"]);
    let (Ok(said) | Err(said)) = finish(test.env("TF_ACC", "1").envs(settings.iter().copied()));
    let ending_in = |verdict| {
        said.lines()
            .filter_map(move |it| it.strip_prefix("test ")?.strip_suffix(verdict))
    };
    let mut passed = Vec::from_iter(ending_in("::exercise ... ok").map(str::to_owned));
    passed.sort();
    let count = passed.len() + ending_in("::exercise ... FAILED").count();
    let how = if mapping.is_empty() { "no" } else { "a" };
    println!(
        "{name}, with {how} mapping: {} of {count} pass: {passed:?}",
        passed.len()
    );
    passed
}

fn download(url: &str) -> String {
    let mut curl = Command::new("curl");
    succeed(curl.args(["--fail", "--silent", "--noproxy", "*", url]))
}

#[test]
#[ignore = "takes minutes; run scripts/check-openapi"]
fn gitea() {
    let server = Gitea::shared();
    let description = download(&format!("{}/swagger.v1.json", server.url));
    let settings = [
        ("GITEA_ENDPOINT", &*server.url),
        ("GITEA_TOKEN", &server.token),
    ];
    let passed = passing(
        "gitea",
        &description,
        include_str!("live/gitea.toml"),
        &settings,
    );
    assert_eq!(
        passed,
        [
            "label",
            "milestone",
            "organization",
            "tag_protection",
            "team",
            "variable"
        ]
    );
    passing("gitea", &description, "", &settings);
}

struct Prefect {
    url: String,
    process: Child,
    _home: tempfile::TempDir,
}

impl Prefect {
    fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let _home = tempfile::tempdir().unwrap();
        let process = Command::new(std::env::var("PREFECT").expect("PREFECT names the program"))
            .args([
                "server",
                "start",
                "--no-services",
                "--host",
                "127.0.0.1",
                "--port",
                &port.to_string(),
            ])
            .env("PREFECT_HOME", _home.path())
            .env("DO_NOT_TRACK", "1")
            .env("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
            .env("PREFECT_SERVER_UI_ENABLED", "false")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self {
            url: format!("http://127.0.0.1:{port}"),
            process,
            _home,
        };
        let is_listening = |_| {
            sleep(Duration::from_secs(1));
            std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
        };
        assert!((0..300).any(is_listening), "Prefect does not start");
        server
    }
}

impl Drop for Prefect {
    fn drop(&mut self) {
        tfsdk_tests::signal("TERM", self.process.id());
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "takes minutes; run scripts/check-openapi"]
fn prefect() {
    let server = Prefect::start();
    let description = download(&format!("{}/api/openapi.json", server.url));
    let settings = [("PREFECT_ENDPOINT", &*server.url)];
    let passed = passing(
        "prefect",
        &description,
        include_str!("live/prefect.toml"),
        &settings,
    );
    assert_eq!(
        passed,
        [
            "artifact",
            "block_type",
            "flow",
            "global_concurrency_limit",
            "variable",
            "work_pool",
            "work_queue"
        ]
    );
    passing("prefect", &description, "", &settings);
}
