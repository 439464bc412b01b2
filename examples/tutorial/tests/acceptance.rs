//! These run `terraform`, or else `tofu`, in a scratch folder. `TFSDK_TEST_CLI` names another program.

use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use tfsdk_test::{Change, Workspace};

const PROVIDER: &str = env!("CARGO_BIN_EXE_terraform-provider-gate");
const WEB: &str = "gate_firewall.web";

/// A Gate for one test, so that tests can run in parallel.
struct Service {
    process: Child,
    url: String,
}

impl Service {
    fn start() -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_gate-service"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self { process, url }
    }

    fn workspace(&self) -> Workspace {
        let mut tf = Workspace::new(PROVIDER, "example/gate");
        tf.env("GATE_ENDPOINT", &self.url)
            .env("GATE_TOKEN", "open-sesame");
        tf
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn web(rules: &str) -> String {
    format!("resource \"gate_firewall\" \"web\" {{\n name = \"web\"\n rules = {rules}\n}}\n")
}

#[test]
fn the_firewall_works() {
    let service = Service::start();
    let mut tf = service.workspace();
    tf.exercise(WEB, r#"resource "gate_firewall" "web" { name = "web" }"#)
        .run();
}

#[test]
fn a_rule_keeps_its_id_when_it_moves() {
    let service = Service::start();
    let mut tf = service.workspace();
    let https = r#"{ name = "https", port = 443 }"#;
    tf.apply(&web(&format!("[{https}]")))
        .assert_value(WEB, "rules.0.id", "rule-0002");
    tf.apply(&web(&format!(
        r#"[{{ name = "ssh", port = 22 }}, {https}]"#
    )))
    .assert_change(WEB, Change::Update)
    .assert_value(WEB, "rules.1.id", "rule-0002");
}

#[test]
fn searches_every_page() {
    let service = Service::start();
    let mut tf = service.workspace();
    let five = r#"
        resource "gate_firewall" "all" {
          count  = 5
          name   = "number-${count.index}"
          region = count.index < 2 ? "north" : "south"
        }
        data "gate_firewall" "each" {
          count = 5
          name  = gate_firewall.all[count.index].name
        }
        output "found" { value = data.gate_firewall.each[*].id == gate_firewall.all[*].id }
    "#;
    tf.apply(five).assert_output("found", true);
    let found = tf.query(
        r#"list "gate_firewall" "south" {
        provider = gate
        config { region = "south" }
    }"#,
    );
    assert_eq!(found.listed().len(), 3);
}

#[test]
fn upgrades_the_first_releases_state() {
    let service = Service::start();
    let mut tf = service.workspace();
    let current = web(r#"[{ name = "port-80", port = 80 }]"#);
    tf.apply(&current);
    tf.rewrite_state(
        WEB,
        0,
        json!({"id": "fw-0001", "name": "web", "ports": [80]}),
    );
    tf.run(&["plan", "-json", "-refresh=false"])
        .assert_no_changes();
    tf.apply(&current)
        .assert_value(WEB, "rules.0.id", "rule-0002");
}

#[test]
fn a_wrong_token_is_explained() {
    let service = Service::start();
    service
        .workspace()
        .env("GATE_TOKEN", "guess")
        .try_apply(&web("[]"))
        .assert_error("401 Unauthorized");
}

#[test]
fn the_docs_are_current() {
    let status = Command::new(PROVIDER).args(["docs", "--check"]).status();
    assert!(status.unwrap().success());
}
