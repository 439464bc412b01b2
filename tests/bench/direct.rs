//! Starting a provider to call it directly, with no CLI.

use crate::built;
use std::process::Command;
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::Resource;

/// The fixture provider, with the types of that release.
pub(crate) fn fixture(release: &str) -> Command {
    let mut fixture = command(built("terraform-provider-fx"));
    fixture.env("FX_RELEASE", release);
    fixture
}

/// The fixture provider, as a client of that API.
pub(crate) fn fixture_on(url: &str) -> Command {
    let mut fixture = fixture("bench");
    fixture.env("FX_URL", url);
    fixture
}

pub(crate) async fn start(provider: &mut Command, type_name: &str) -> (Process, Resource) {
    let process = Process::start(provider);
    let resource = Resource::of(&process.connect().await.configured().await, type_name).await;
    (process, resource)
}
