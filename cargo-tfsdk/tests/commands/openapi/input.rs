//! Descriptions as people save them, broken ones, and those past the limits.

use super::GARDEN;
use crate::Project;
use tfsdk_tests::assert_contains;

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let generate = |file, content: &[u8]| {
        let project = Project::new();
        project.openapi("garden", file, content).unwrap();
        project.files()
    };
    let clean = generate("api.yaml", GARDEN.as_bytes());
    let marked = format!("\u{feff}{}", GARDEN.replace('\n', "\r\n"));
    let utf_16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let quoted = GARDEN.replace("200:", "'200':").replace("3.1.0", "3.1");
    let with_quoted_numbers = GARDEN
        .replace("minLength: 2", "minLength: '2'")
        .replace("minimum: 1.0", "minimum: '1.0'")
        .replace("default: 3", "default: '3'")
        .replace("readOnly: true", "readOnly: 'true'");
    assert!(generate("api.yaml", with_quoted_numbers.as_bytes()) == clean);
    assert!(generate("api.YML", marked.as_bytes()) == clean);
    assert!(generate("api.yaml", &utf_16) == clean);
    assert!(generate("api", format!("---\n{quoted}").as_bytes()) == clean);
}

#[test]
fn a_broken_file_gets_its_place_and_cause_and_nothing_is_written() {
    let aliases = String::from_iter(
        (1..12).map(|it| format!("a{it}: &a{it} [{}]\n", format!("*a{}, ", it - 1).repeat(9))),
    );
    let cases: [(_, Vec<u8>, &[_]); 9] = [
        (
            "a.json",
            "{\n\"openapi\": \"3.0.0\",\n}".into(),
            &["a.json", "line 3", "trailing comma"],
        ),
        (
            "a.yaml",
            "openapi: 3.0.0\npaths: [\n  a: b: c".into(),
            &["a.yaml", "line 3"],
        ),
        (
            "a.yaml",
            b"openapi: 3.0.0\ninfo: caf\xe9".into(),
            &["a.yaml, line 2", "not UTF-8"],
        ),
        (
            "a.yaml",
            "".into(),
            &["a.yaml", "not an OpenAPI description"],
        ),
        ("a.yaml", "swagger: 1.2".into(), &["a.yaml", "OpenAPI 1.2"]),
        (
            "a.yaml",
            "openapi: 3.0.0".into(),
            &["has no object that can be made and read"],
        ),
        (
            "a.json",
            "[".repeat(100_000).into(),
            &["a.json", "recursion limit"],
        ),
        (
            "a.yaml",
            format!("a0: &a0 [x]\n{aliases}").into(),
            &["a.yaml", "line"],
        ),
        ("a.json", vec![b' '; 65 << 20], &["limit of 64 MiB"]),
    ];
    for (file, content, expected) in cases {
        let project = Project::new();
        let said = project.openapi("acme", file, content).unwrap_err();
        expected.iter().for_each(|it| assert_contains(&said, it));
        assert!(!project.path("").exists());
    }
}

#[test]
fn a_schema_that_doubles_at_each_level_becomes_json() {
    let level = |it: usize| {
        let next = format!("{{ $ref: '#/x-levels/l{}' }}", it + 1);
        format!("  l{it}: {{ allOf: [{next}, {next}], properties: {{ a: {next}, b: {next} }} }}\n")
    };
    let levels = String::from_iter((0..50).map(level)) + "  l50: { type: object }\n";
    let description = GARDEN.replace(
        "sunHours: { type: number }",
        "tree: { $ref: '#/x-levels/l0' }",
    ) + "x-levels:\n"
        + &levels;
    let project = Project::new();
    project.garden(&description);
    assert_contains(project.code(super::BED), "pub tree: Computed<Option<Json>>");
}
