//! `cargo tfsdk new`.

use crate::names;
use crate::output::{self, Files};
use crate::project::{self, Basis, fill};
use crate::sdk::Sdk;
use anyhow::Result;
use std::path::Path;

const TEMPLATES: [(&str, &str); 11] = [
    ("README.md", include_str!("../templates/new/README.md.in")),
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

pub(crate) fn run(name: &str, out: Option<&Path>, sdk: &Sdk) -> Result<()> {
    let package = format!("terraform-provider-{name}");
    let out = out.unwrap_or(Path::new(&package));
    output::create(out, files(name, sdk))?;
    output::say(&format!(
        "Made {}. There, `cargo test` tests it with Terraform or OpenTofu, and README.md says what is next.\n",
        out.display()
    ));
    Ok(())
}

fn files(name: &str, sdk: &Sdk) -> Files {
    let values = [
        ("NAME", name),
        ("PROVIDER", &names::provider_struct(name)),
        ("VARIABLE", &name.replace('-', "_").to_uppercase()),
    ];
    let mut files = project::scaffold(&names::Source::example(name), sdk, Basis::Nothing);
    files.extend(TEMPLATES.map(|(path, text)| (fill(path, &values), fill(text, &values))));
    files
}
