//! What GitHub Actions runs for a generated crate: its tests, and its releases.

use crate::names::Source;
use crate::output::Files;
use crate::project::{Basis, fill};
use std::path::Path;

const FALLBACK_FOR_TESTS: &str = r#"      - run: bash .github/get-fallback "$PLATFORM"
"#;

/// A build finds its fallback beside it under this name, and so does `package`.
const FALLBACK_FOR_RELEASE: &str = r#"      - name: Get the fallback
        run: |
          bash .github/get-fallback "$PLATFORM"
          cp "go/$NAME$SUFFIX" "builds/$PLATFORM/fallback-$NAME$SUFFIX"
"#;

pub(crate) fn files(source: &Source, basis: Basis) -> Files {
    let has_fallback = matches!(basis, Basis::GoProvider);
    let file = |path: &str, template, fallback_step| {
        let values = [
            ("NAME", &*source.name),
            ("SOURCE", &source.address),
            ("FALLBACK", if has_fallback { fallback_step } else { "" }),
        ];
        (format!(".github/{path}"), fill(template, &values))
    };
    Files::from([
        file(
            "workflows/release.yml",
            include_str!("../templates/github/release.yml"),
            FALLBACK_FOR_RELEASE,
        ),
        file(
            "workflows/test.yml",
            include_str!("../templates/github/test.yml"),
            FALLBACK_FOR_TESTS,
        ),
        file(
            "start/main.tf",
            include_str!("../templates/github/start.tf"),
            "",
        ),
    ])
}

pub(crate) const GET_FALLBACK: &str = ".github/get-fallback";

/// `earlier` is the script as it stands, which has the version once `binary` is the crate's own copy.
pub(crate) fn get_fallback(source: &Source, binary: &Path, earlier: &str) -> String {
    let in_name = binary
        .file_name()
        .and_then(|it| it.to_str()?.rsplit_once("_v"));
    let in_name = in_name.and_then(|(_, rest)| rest.trim_end_matches(".exe").split('_').next());
    let in_script = earlier.lines().filter_map(|it| it.strip_prefix("version="));
    let version = in_name
        .into_iter()
        .chain(in_script)
        .find(|it| semver::Version::parse(it).is_ok());
    let values = [
        ("NAME", &*source.name),
        ("SOURCE", &source.address),
        ("VERSION", version.unwrap_or_default()),
    ];
    fill(include_str!("../templates/github/get-fallback"), &values)
}
