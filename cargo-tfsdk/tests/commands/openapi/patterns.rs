//! The patterns and logins, from a description and a mapping to the requests.

use crate::Project;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use tfsdk_tests::host::Host;
use tfsdk_tests::mock::{Answer, Asked, Mock};

const MAPPING: &str = r#"
[provider]
auth_header = "X-Key"
auth_call = { path = "/login", token = "jwt", header = "X-Key", body = { user = { field = "username" }, "proof.word" = { field = "password" }, ttl = 60 } }
auth_oauth = { token_url = "/oauth", audience = "jobs", refresh_token = true }
auth_query = "key"
parameters = ["project"]
query = { api-version = "7" }
headers = { X-Tenant = "ours" }

[resources.job]
gone = { status = [403], says = "no such job" }
fields.name = { ignore = { case = true } }
fields.note = { at = "/{project}/jobs/{id}/note", method = "PUT" }
fields.address = { type = "string", presence = "computed", template = "{project}/{id}" }

[actions.run]
operation = "runJob"

[ephemerals.token]
operation = "POST /tokens"
"#;

#[derive(Default)]
struct Jobs {
    job: Json,
    note: Json,
    tags: BTreeSet<String>,
}

impl Jobs {
    fn answer(&mut self, asked: &Asked) -> Answer {
        let (path, query) = asked.target.split_once('?').unwrap_or((&asked.target, ""));
        if path == "/login"
            && asked.json() == json!({"user": "ann", "proof": {"word": "open"}, "ttl": 60})
        {
            return Answer::json(200, json!({"jwt": "the-key"}));
        }
        let is_known = asked.header("x-key").is_some_and(|it| it == "the-key")
            && asked.header("authorization").is_none();
        if !is_known || !query.contains("api-version=7") || asked.header("x-tenant").is_none() {
            return Answer::json(401, json!({"message": "log in"}));
        }
        match (&*asked.method, path) {
            ("POST", "/tokens") => return Answer::json(200, json!({"value": "brief"})),
            ("POST", "/p1/jobs") if asked.header("x-reason").is_none() => {
                return Answer::empty(400);
            }
            ("POST", "/p1/jobs") | ("PUT", "/p1/jobs/j1") => {
                self.job = asked.json();
                self.job["id"] = "j1".into();
                self.job["name"] = self.job["name"].as_str().unwrap().to_lowercase().into();
            }
            _ if self.job.is_null() => return Answer::json(403, json!({"message": "No such job"})),
            ("GET", "/p1/jobs/j1/tags") => return Answer::json(200, json!(self.tags)),
            ("GET", "/p1/jobs/j1/note") => return Answer::json(200, json!({"note": self.note})),
            ("PUT", "/p1/jobs/j1/note") => self.note = asked.json()["note"].take(),
            ("PUT", "/p1/jobs/j1/tags/red") => _ = self.tags.insert("red".into()),
            ("DELETE", "/p1/jobs/j1") => self.job = Json::Null,
            _ => {}
        }
        match &*asked.method {
            "GET" | "POST" => Answer::json(200, self.job.clone()),
            _ => Answer::empty(204),
        }
    }
}

fn job(arguments: &str) -> String {
    format!(
        "resource \"jobs_job\" \"it\" {{\nname = \"Nightly\"\nx_reason = \"audit\"\nnote = \"Hush\"\ntags = [\"red\"]\n{arguments}\n}}\n"
    )
}

#[test]
fn each_pattern_reaches_the_api() {
    const RUN: &str = r#"
        ephemeral "jobs_token" "it" {}
        action "jobs_run" "now" {
          config {
            project = "p1"
            job_id  = "j1"
            dry_run = true
            reason  = "test"
          }
        }
        resource "terraform_data" "trigger" {
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.jobs_run.now]
            }
          }
        }"#;
    let project = Project::new();
    project.write("mapping.toml", MAPPING);
    project
        .openapi("jobs", "api.yaml", include_str!("jobs.yaml"))
        .unwrap();
    let provider = project.build("jobs");
    project.assert_docs_are_current(&provider);

    let mut jobs = Jobs::default();
    let api = Mock::start(move |asked| jobs.answer(asked));
    let mut tf = Host::TERRAFORM.workspace(provider, "example/jobs");
    tf.env("JOBS_ENDPOINT", &api.url)
        .env("JOBS_PROJECT", "p1")
        .env("JOBS_REQUEST_TIMEOUT", "20");
    let by_call = "provider \"jobs\" {\nusername = \"ann\"\npassword = \"open\"\n}\n";
    let copy =
        job("kind = { copy = { target = \"b\" } }\nschedule = { minutes = { minutes = 5 } }");
    tf.apply(&(copy + by_call))
        .assert_value("jobs_job.it", "address", "p1/j1");
    tf.env("JOBS_TOKEN", "the-key");
    let idle = job("kind = { idle = {} }\nschedule = { cron = { cron = \"@daily\" } }");
    tf.apply(&idle);
    tf.apply(&(idle + RUN));
    tf.destroy();

    let writes = Vec::from_iter(
        api.writes()
            .into_iter()
            .map(|(line, body)| format!("{line} {body}")),
    );
    for expected in [
        r#"POST /p1/jobs?api-version=7 {"kind":"Copy","name":"Nightly","schedule":{"minutes":5},"target":"b"}"#,
        r#"PUT /p1/jobs/j1/note?api-version=7 {"note":"Hush"}"#,
        "PUT /p1/jobs/j1/tags/red?api-version=7 null",
        r#"PUT /p1/jobs/j1?api-version=7 {"kind":"Idle","name":"nightly","schedule":{"cron":"@daily"}}"#,
        r#"POST /p1/jobs/j1:run?dryRun=true&api-version=7 {"reason":"test"}"#,
        "POST /tokens?api-version=7 null",
    ] {
        assert!(
            writes.iter().any(|it| it == expected),
            "{expected} in {writes:#?}"
        );
    }
}
