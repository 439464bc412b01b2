//! The `docs` command.

use crate::{by_hand, finish, fixture, succeed};
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, validate_examples};

#[test]
fn pages_say_what_the_schema_knows() {
    let tf = fixture(Host::TERRAFORM);
    succeed(by_hand(&tf, &["docs"]).env("PATH", ""));
    for (page, parts) in [
        (
            "index",
            &[
                "Must be `\"north\"` or `\"south\"`. Falls back to the environment variable `FX_REGION`. Defaults to `\"north\"`.",
                r#"description: "A provider for tests: \"quoted\", with -\u002d- and &lt;b>markup&lt;/b>.""#,
            ][..],
        ),
        (
            "resources/rules",
            &[
                "- `low` (Number) Must be a whole number and at least -5 and at most 5000000000.",
                "Must have at least 1 element. Each element must match `^[a-z]+$`. Set at most one of `scheme_port` or `words`.",
                "(String, Deprecated) **Deprecated:** Use `words`.",
                "`pairs` needs `high` to be set too.",
                "- `listener` (Block List) Must have at most 2 elements. See [below](#nestedblock--listener).",
                "<a id=\"nestedblock--listener\"></a>\n\n### Nested Schema for `listener`\n\nRequired:\n\n- `name` (String) Identifies",
            ],
        ),
        (
            "resources/types",
            &[
                "\\---\n## A heading\nA &lt;script>alert(1)&lt;/script> | pipe, and `<kept>` in code.",
            ],
        ),
        (
            "resources/zone",
            &[
                "The zone's domain. Changing it replaces the resource.",
                "terraform import fx_zone.example 'example.com'",
                "- `region` (String, Optional)",
            ],
        ),
        (
            "resources/faulty",
            &[
                "(String, Write-only)",
                "How long to allow for create; `\"10m\"` if left out.",
            ],
        ),
        (
            "data-sources/info",
            &[
                "page_title: \"fx_info Data Source - terraform-provider-fx\"",
                "### Read-Only",
            ],
        ),
        (
            "ephemeral-resources/lease",
            &["# fx_lease (Ephemeral Resource)"],
        ),
        (
            "actions/steps",
            &["action \"fx_steps\" \"example\" {\n  config {\n    steps = [\"example\"]"],
        ),
        (
            "list-resources/zone",
            &["list \"fx_zone\" \"example\" {\n  provider = fx"],
        ),
        (
            "functions/sum",
            &[
                "sum(first number, rest ...number) number",
                "- `first` (Number) The first term.",
            ],
        ),
    ] {
        parts
            .iter()
            .for_each(|part| assert_contains(read(&tf, &format!("docs/{page}.md")), part));
    }
    assert_lacks(read(&tf, "docs/resources/echo.md"), "## Import");
}

#[test]
fn generated_examples_validate() {
    let mut tf = fixture(Host::TERRAFORM);
    succeed(&mut by_hand(&tf, &["docs"]));
    let docs = tf.path("docs");
    assert_eq!(validate_examples(&mut tf, &docs), 23);
}

#[test]
fn only_generated_pages_are_touched_and_stale_ones_are_named() {
    let tf = fixture(Host::TERRAFORM);
    let docs = |more: &[&str]| {
        finish(&mut by_hand(
            &tf,
            &[&["docs", "--out", "site"], more].concat(),
        ))
    };
    ["site/guides/intro.md", "site/resources/notes.md"]
        .iter()
        .for_each(|page| tf.write(page, "mine"));
    assert_eq!(docs(&[]).0, 0);
    tf.write(
        "site/index.md",
        read(&tf, "site/index.md").replace('\n', "\r\n"),
    );
    assert_eq!(docs(&["--check"]).0, 0);

    tf.write(
        "site/resources/retired.md",
        read(&tf, "site/resources/echo.md"),
    );
    tf.write(
        "examples/resources/fx_echo/resource.tf",
        "\u{feff}# ```\r\nresource \"fx_echo\" \"mine\" {}\r\n",
    );
    let (code, said) = docs(&["--check"]);
    assert_eq!(code, 1);
    assert!(
        said.ends_with(":\n  site/resources/echo.md\n  site/resources/retired.md\n"),
        "{said}"
    );
    assert_eq!(docs(&[]).0, 0);
    assert_contains(
        read(&tf, "site/resources/echo.md"),
        "````terraform\n# ```\nresource \"fx_echo\" \"mine\" {}\n````",
    );
    assert!(!tf.path("site/resources/retired.md").exists());

    tf.write("site/resources/table.md", "mine");
    assert_contains(docs(&[]).1, "site/resources/table.md is written by hand");
    assert_eq!(
        ["guides/intro", "resources/notes", "resources/table"]
            .map(|page| read(&tf, &format!("site/{page}.md"))),
        ["mine"; 3]
    );
}
