//! A provider registry on loopback, which serves one release.

use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use tfsdk_tests::mock::{Answer, Mock};

pub(crate) const PLATFORM: (&str, &str) = (
    "linux",
    if cfg!(target_arch = "aarch64") {
        "arm64"
    } else {
        "amd64"
    },
);

/// `dist` has the files of the GitHub release, and `key` is the author's, as they registered it.
pub(crate) fn serve(dist: &Path, name: &str, version: &str, key: String) -> Mock {
    let (dist, prefix, version) = (
        dist.to_owned(),
        format!("{name}_{version}"),
        version.to_owned(),
    );
    Mock::start(move |asked| {
        let line = asked.line();
        let read = |file: &str| fs::read(dist.join(file)).unwrap();
        let manifest: Value =
            serde_json::from_slice(&read(&format!("{prefix}_manifest.json"))).unwrap();
        let protocols = &manifest["metadata"]["protocol_versions"];
        let (os, arch) = PLATFORM;
        if let Some(file) = line.strip_prefix("GET /files/") {
            return Answer::text(200, "application/octet-stream", read(file));
        }
        if line.ends_with("/versions") {
            let release = json!({"version": version, "protocols": protocols, "platforms": [{"os": os, "arch": arch}]});
            return Answer::json(200, json!({"versions": [release]}));
        }
        let zip = format!("{prefix}_{os}_{arch}.zip");
        let sums = String::from_utf8(read(&format!("{prefix}_SHA256SUMS"))).unwrap();
        let sum = sums
            .lines()
            .find_map(|it| it.strip_suffix(&zip))
            .unwrap()
            .trim();
        Answer::json(
            200,
            json!({
                "protocols": protocols, "os": os, "arch": arch, "filename": zip, "shasum": sum,
                "download_url": format!("/files/{zip}"),
                "shasums_url": format!("/files/{prefix}_SHA256SUMS"),
                "shasums_signature_url": format!("/files/{prefix}_SHA256SUMS.sig"),
                "signing_keys": {"gpg_public_keys": [{"ascii_armor": key}]},
            }),
        )
    })
}

/// The CLI settings that put it in the place of both public registries.
pub(crate) fn settings(registry: &Mock) -> String {
    let host = |name| {
        format!(
            "host \"{name}\" {{\n  services = {{ \"providers.v1\" = \"{}/v1/\" }}\n}}\n",
            registry.url
        )
    };
    host("registry.terraform.io") + &host("registry.opentofu.org")
}
