//! Real servers are learnt, and the crates that this writes pass their tests under Terraform.

use crate::{Project, finish, succeed};
use std::process::Command;
use tfsdk_tests::gitea::Gitea;
use tfsdk_tests::kinto::Kinto;
use tfsdk_tests::{assert_contains, assert_lacks};

const LOGIN: &str = "[provider]\nauth_header = \"Authorization\"\n";

struct Server<'a> {
    /// Of its provider.
    name: &'a str,
    url: &'a str,
    authorization: &'a str,
}

impl Server<'_> {
    fn get(&self, path: &str) -> String {
        let header = format!("Authorization: {}", self.authorization);
        succeed(Command::new("curl").args([
            "--fail",
            "--silent",
            "--noproxy",
            "*",
            "--header",
            &header,
            &format!("{}{path}", self.url),
        ]))
    }

    /// Returns the report.
    fn prove(&self, description: &str, mapping: &str) -> String {
        let project = Project::new();
        project.write("mapping.toml", mapping);
        let prefix = self.name.to_uppercase();
        let settings = [
            (format!("{prefix}_ENDPOINT"), self.url),
            (format!("{prefix}_TOKEN"), self.authorization),
        ];
        let description = project.input("api.json", self.get(description));
        let mut learn = project.command(&[
            "learn",
            &description,
            "--name",
            self.name,
            "--sandbox",
            self.url,
        ]);
        let report = finish(learn.envs(settings.clone())).unwrap();
        assert_lacks(&report, "Could not be removed");
        assert_lacks(
            project.read("learned.toml"),
            self.authorization.rsplit(' ').next().unwrap(),
        );

        project.build(self.name);
        let tested = succeed(
            project
                .cargo(&["test", "--test", "acceptance"])
                .env("TF_ACC", "1")
                .envs(settings),
        );
        assert_contains(tested, "::exercise ... ok");
        report
    }
}

#[test]
fn kinto() {
    let kinto = Kinto::start();
    let server = Server {
        name: "learnkinto",
        url: &kinto.url,
        authorization: "Basic YTpi",
    };
    assert_contains(server.prove("/__api__", LOGIN), "Proven: 4 of 4 resources");
    assert_eq!(server.get("/buckets"), r#"{"data":[]}"#);
}

#[test]
fn part_of_gitea() {
    let gitea = Gitea::shared();
    let server = Server {
        name: "learngitea",
        url: &gitea.url,
        authorization: &format!("token {}", gitea.token),
    };
    let only = r#"only = ["org", "org_label", "org_action_variable"]"#;
    assert_contains(
        server.prove("/swagger.v1.json", &format!("{only}\n{LOGIN}")),
        "Proven: 3 of 3 resources",
    );
    assert_eq!(server.get("/api/v1/orgs").trim(), "[]");
}
