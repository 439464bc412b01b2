//! `cargo tfsdk new`.

use crate::names::{self, Source};
use crate::output::{self, Files};
use crate::project::{self, Basis, fill};
use crate::sdk::Sdk;
use anyhow::Result;
use std::path::Path;

/// Each with its path in the crate.
type Templates = &'static [(&'static str, &'static str)];

const NOTES: Templates = &[
    ("src/main.rs", include_str!("../templates/new/main.rs.in")),
    ("src/note.rs", include_str!("../templates/new/note.rs.in")),
    (
        "src/search.rs",
        include_str!("../templates/new/search.rs.in"),
    ),
    (
        "tests/acceptance.rs",
        include_str!("../templates/new/acceptance.rs.in"),
    ),
    (
        "examples/provider/provider.tf",
        include_str!("../templates/new/provider.tf.in"),
    ),
    (
        "examples/resources/__NAME___note/resource.tf",
        include_str!("../templates/new/resource.tf.in"),
    ),
    (
        "examples/data-sources/__NAME___notes/data-source.tf",
        include_str!("../templates/new/data-source.tf.in"),
    ),
    (
        "docs/index.md",
        include_str!("../templates/new/index.md.in"),
    ),
    (
        "docs/resources/note.md",
        include_str!("../templates/new/note.md.in"),
    ),
    (
        "docs/data-sources/notes.md",
        include_str!("../templates/new/notes.md.in"),
    ),
];

const JSON_API: Templates = &[
    (
        "src/main.rs",
        include_str!("../templates/json-api/main.rs.in"),
    ),
    (
        "src/item.rs",
        include_str!("../templates/json-api/item.rs.in"),
    ),
    (
        "tests/acceptance.rs",
        include_str!("../templates/json-api/acceptance.rs.in"),
    ),
    (
        "examples/provider/provider.tf",
        include_str!("../templates/json-api/provider.tf.in"),
    ),
    (
        "examples/resources/__NAME___item/resource.tf",
        include_str!("../templates/json-api/resource.tf.in"),
    ),
];

pub(crate) fn run(name: &str, out: &Path, sdk: &Sdk, basis: Basis) -> Result<()> {
    output::create(out, files(name, sdk, basis))?;
    output::say(&format!(
        "Made {}. There, `cargo test` tests it, and README.md says what is next.\n",
        out.display()
    ));
    Ok(())
}

fn files(name: &str, sdk: &Sdk, basis: Basis) -> Files {
    let values = [
        ("NAME", name),
        ("PROVIDER", &names::provider_struct(name)),
        ("VARIABLE", &name.replace('-', "_").to_uppercase()),
    ];
    let (templates, guide) = match basis {
        Basis::JsonApi => (JSON_API, include_str!("../templates/json-api/guide.md")),
        _ => (NOTES, include_str!("../templates/new/guide.md")),
    };
    let mut files = project::scaffold(&Source::example(name), sdk, basis, guide);
    files.extend(
        templates
            .iter()
            .map(|(path, text)| (fill(path, &values), fill(text, &values))),
    );
    files
}
