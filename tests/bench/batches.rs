//! A refresh of 500 labels on a real Gitea, one by one and in batches.

use crate::{Table, built, timed};
use tfsdk_test::Workspace;
use tfsdk_tests::gitea::Gitea;
use tfsdk_tests::host::{Host, read};

const ROUNDS: usize = 5;
const PLAN: [&str; 2] = ["plan", "-detailed-exitcode"];

const LABELS: &str = r#"
resource "gitea_repository" "it" {
  owner = "root1"
  name  = "labels"
}
resource "gitea_label" "it" {
  count      = 500
  owner      = gitea_repository.it.owner
  repository = gitea_repository.it.name
  name       = "label ${count.index}"
  color      = "00aabb"
}"#;

pub(crate) fn run() {
    let server = Gitea::shared();
    let mut tf = Host::TERRAFORM.workspace(built("terraform-provider-gitea"), "example/gitea");
    tf.env("GITEA_URL", &server.url)
        .env("GITEA_TOKEN", &server.token);
    tf.apply(LABELS);
    let mut table = Table::default();
    for (column, is_batched) in (0..ROUNDS).flat_map(|_| [false, true].into_iter().enumerate()) {
        tf.configure(&format!(
            "provider \"gitea\" {{\nbatch_reads = {is_batched}\n}}{LABELS}"
        ));
        table.record(
            "Requests for labels",
            column,
            requests_of_a_plan(&mut tf) as f64,
        );
        let (seconds, outcome) = timed(|| tf.run(&PLAN));
        outcome.assert_success();
        table.record("`plan`, wall s", column, seconds);
    }
    tf.abandon();
    table.print(["One by one", "In batches", "Ratio"], |single, batched| {
        format!("{:.1}x", single / batched)
    });
}

fn requests_of_a_plan(tf: &mut Workspace) -> usize {
    tf.write("log", "");
    tf.env("TF_LOG_PROVIDER", "debug")
        .env("TF_LOG_PATH", "log")
        .run(&PLAN)
        .assert_success();
    tf.env("TF_LOG_PROVIDER", "").env("TF_LOG_PATH", "");
    let log = read(tf, "log");
    log.lines()
        .filter(|it| it.contains("HTTP request") && it.contains("/labels/labels"))
        .count()
}
