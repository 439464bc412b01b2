//! The provider, against a real Gitea.

mod exercises;
mod model;
mod patterns;
mod scenario;

use std::path::Path;
use std::process::Command;
use tfsdk_test::Workspace;
use tfsdk_tests::gitea::Gitea;
use tfsdk_tests::host::Host;
use tfsdk_tests::validate_examples;

const PROVIDER: &str = env!("CARGO_BIN_EXE_terraform-provider-gitea");

fn workspace(host: Host) -> Workspace {
    let server = Gitea::shared();
    let mut tf = host.workspace(PROVIDER, "example/gitea");
    tf.env("GITEA_URL", &server.url)
        .env("GITEA_TOKEN", &server.token);
    tf
}

#[test]
fn the_docs_are_current_and_their_examples_valid() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let checked = Command::new(PROVIDER)
        .args(["docs", "--check"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(checked.status.success(), "{checked:?}");
    let mut tf = Host::TERRAFORM.workspace(PROVIDER, "example/gitea");
    assert!(validate_examples(&mut tf, &folder.join("docs")) >= 13);
}
