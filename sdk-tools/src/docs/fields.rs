//! The fields of a template that name example files, as tfplugindocs has them.

use super::example;
use super::template::Fields;
use serde_json::Value as Json;
use std::path::Path;

pub(super) fn of_examples(folder: &Path, prefix: &str) -> Fields {
    let mut files = example::files(folder, prefix);
    files.retain(|file| example::language(file) == Some("terraform"));
    let usual = folder.join(format!("{prefix}.tf"));
    Fields::from([
        ("HasExample", (!files.is_empty()).into()),
        ("HasExamples", (!files.is_empty()).into()),
        ("ExampleFile", path_text(files.first().unwrap_or(&usual))),
        (
            "ExampleFiles",
            files.iter().map(|file| path_text(file)).collect(),
        ),
    ])
}

pub(super) fn of_import_examples(folder: &Path) -> Fields {
    let command = folder.join("import.sh");
    let by_id = folder.join("import-by-string-id.tf");
    let by_identity = folder.join("import-by-identity.tf");
    Fields::from([
        ("HasImport", command.is_file().into()),
        ("ImportFile", path_text(&command)),
        ("HasImportIDConfig", by_id.is_file().into()),
        ("ImportIDConfigFile", path_text(&by_id)),
        ("HasImportIdentityConfig", by_identity.is_file().into()),
        ("ImportIdentityConfigFile", path_text(&by_identity)),
    ])
}

fn path_text(path: &Path) -> Json {
    path.display().to_string().into()
}
