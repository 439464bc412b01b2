//! Keeps the manual in step with the code.

use std::fs;
use std::path::PathBuf;
use tfsdk_tests::checkout;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let manual = fs::read_dir(checkout().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all = manual.chain(["README.md", "CONTRIBUTING.md"].map(|name| checkout().join(name)));
    all.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn unindented(code: &str) -> String {
    code.lines()
        .map(str::trim_start)
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn each_rust_block_is_an_excerpt_of_code_that_is_built() {
    let mut excerpts = 0;
    // The tutorial's code changes from step to step, so a test of cargo-tfsdk builds it from the page.
    for (path, text) in pages().filter(|(path, _)| !path.ends_with("tutorial.md")) {
        let parts: Vec<_> = text.split("```rust\n").collect();
        for pair in parts.windows(2) {
            let file = pair[0]
                .lines()
                .last()
                .and_then(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->"));
            let source =
                fs::read_to_string(checkout().join(file.expect("a block names its file"))).unwrap();
            let excerpt = pair[1].split("\n```").next().unwrap();
            assert!(
                unindented(&source).contains(&unindented(excerpt)),
                "{} is out of step:\n{excerpt}",
                path.display()
            );
            excerpts += 1;
        }
    }
    assert!(excerpts > 10);
}

#[test]
fn links_lead_somewhere() {
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|it| !it.contains(':'))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{}: {link}", path.display());
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['.', ',', '`'], "")
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(
                anchor.is_empty() || has_heading(),
                "{}: {link}",
                path.display()
            );
        }
    }
}
