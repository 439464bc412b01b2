use std::fs;
use std::path::Path;
use tfsdk_test::Workspace;

/// Validates the HCL on each page under `docs` as one configuration, and returns how many pages
/// there were. Each import block is tried in turn, since they share a target.
pub fn validate_examples(tf: &mut Workspace, docs: &Path) -> usize {
    let validate = |page: &Path, tf: &mut Workspace| {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text
            .split("```terraform\n")
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap().to_owned() + "\n");
        let (imports, others): (Vec<_>, Vec<_>) =
            blocks.partition(|block| block.starts_with("import"));
        assert!(!others.is_empty(), "{} has no example", page.display());
        for import in imports
            .iter()
            .map(String::as_str)
            .chain(imports.is_empty().then_some(""))
        {
            let (hcl, is_query) = (others.concat() + import, others[0].starts_with("list"));
            tf.write("example.tfquery.hcl", if is_query { &hcl } else { "" });
            let outcome = tf
                .configure(if is_query { "" } else { &hcl })
                .run(&["validate", "-json", "-query"]);
            assert!(outcome.succeeded(), "{}:\n{outcome}", page.display());
        }
        1
    };
    let entries = fs::read_dir(docs)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("guides"));
    entries
        .map(|path| {
            if path.is_dir() {
                validate_examples(tf, &path)
            } else {
                validate(&path, tf)
            }
        })
        .sum()
}
