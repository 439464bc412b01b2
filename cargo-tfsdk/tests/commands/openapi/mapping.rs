//! The author's corrections.

use super::{GARDEN, api};
use crate::Project;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks};

const MAPPING: &str = r#"
only = ["plot"]

[provider]
source = "acme/yard"

[resources.plot]
path = "/beds/{id}"
create = { operation = "makeBed", body = { origin = "terraform", sign = { field = "title" } } }
update = { style = "merge" }
delete = { with = "Self::clear_away" }
list = { paging = { page = "page", size = ["per", 5] } }
timeouts = true

[resources.plot.fields]
id = { rename = "number" }
name = { rename = "title", length = false, pattern = "^[a-z]+$", example = "roses" }
soil = { one_of = ["clay", "peat"], default = "peat" }
note = { sensitive = true, conflicts_with = ["tags"], values = ["a", "b"] }
row_count = { presence = "computed" }
labels = { omit = true }
moss = { type = "bool", replace = true }
"#;

const CUSTOM: &str = r#"
use crate::{provider::Yard, types::resources::plot::Plot};
use tfsdk::prelude::*;
use tfsdk_rest::Rest;

impl Plot {
    pub async fn clear_away(&self, cx: &Context<Yard>) -> Result<()> {
        cx.warn(format!("Clearing {}", self.title));
        self.rest_delete(cx).await
    }
}
"#;

#[test]
fn corrections_and_own_code_take_effect() {
    let project = Project::new();
    project.write(
        "mapping.toml",
        &format!("\u{feff}{}", MAPPING.replace('\n', "\r\n")),
    );
    let said = project.openapi("yard", "api.yaml", GARDEN).unwrap();
    assert_contains(
        said,
        "yard_bed_plant at /beds/{id}/plants/{plant_name}: the mapping leaves it out",
    );
    let code = project.code("src/types/resources/plot.rs");
    assert_contains(&code, r#"Paging::page("page").size("per", 5)"#);
    assert_contains(
        &code,
        "#[tf(conflicts_with(tags))] pub note: Option<Sensitive<String>>",
    );
    assert_contains(&code, "pub row_count: Computed<Option<i32>>");
    assert_lacks(&code, "labels");
    project.write("src/custom.rs", CUSTOM);
    project.edit("src/main.rs", "mod provider;", "mod custom;\nmod provider;");
    let provider = project.build("yard");
    project.assert_docs_are_current(&provider);

    let api = api::start();
    let mut tf = Host::TOFU.workspace(provider, "acme/yard");
    tf.env("YARD_ENDPOINT", &api.url)
        .env("YARD_TOKEN", api::TOKEN);
    let example = project.read("examples/resources/yard_plot/resource.tf");
    tf.apply(&example)
        .assert_value("yard_plot.example", "number", 1);
    tf.apply(&example.replace("roses", "tulips"));
    tf.destroy().assert_warning("Clearing tulips");
    let writes = Vec::from_iter(
        api.writes()
            .into_iter()
            .map(|(line, body)| format!("{line} {body}")),
    );
    let expected = [
        r#"POST /api/beds {"name":"roses","origin":"terraform","sign":"roses","soil":"peat"}"#,
        r#"PATCH /api/beds/1 {"name":"tulips"}"#,
        "DELETE /api/beds/1 null",
    ];
    assert_eq!(writes, expected);
}

#[test]
fn a_mistake_names_its_line() {
    let mistakes = [
        (
            "onyl = []",
            "there is no option `onyl`; did you mean `only`?",
        ),
        (
            "only = [\"beds\"]",
            "there is no resource `beds`; did you mean `bed`?",
        ),
        ("only = bed", "quote"),
        ("provider.auth = [\"x\"]", "there is no security scheme `x`"),
        (
            "provider.source = \"a/b\"",
            "must end in the provider's name",
        ),
        ("resources.shed.batch = true", "there is no resource `shed`"),
        (
            "resources.\"../x\".path = \"/beds/{id}\"",
            "is no name for a resource",
        ),
        (
            "resources.x.path = \"/bedz/{id}\"",
            "there is no path `/bedz/{id}`",
        ),
        ("resources.photo.batch = true", "multipart/form-data"),
        (
            "resources.bed.create = \"makeBad\"",
            "did you mean `makeBed`?",
        ),
        ("resources.bed.key = \"nmae\"", "did you mean `name`?"),
        ("resources.bed.clear = \"blank\"", "must be one of \"null\""),
        (
            "resources.bed.wait = { status = \"a\" }",
            "say what to wait for",
        ),
        (
            "resources.bed.read = { path = \"/b/{nope}\" }",
            "needs the field `nope`",
        ),
        (
            "resources.bed.fields.sol.replace = true",
            "did you mean `soil`?",
        ),
        (
            "resources.bed.fields.soil.replace = \"yes\"",
            "must be `true` or `false`",
        ),
        (
            "resources.bed.fields.soil.stable = true",
            "`stable` is for `Computed<T>`",
        ),
        (
            "resources.bed.fields.soil.default = \"rock\"",
            "the default is invalid",
        ),
        (
            "resources.bed.fields.row_count.default = \"a\"",
            "is not of the field's type",
        ),
        (
            "resources.bed.fields.name.pattern = \"(\"",
            "`pattern` is invalid",
        ),
        (
            "resources.bed.fields.id.omit = true",
            "needs the field `id`",
        ),
        (
            "resources.bed.fields.\"name.a\".omit = true",
            "`name` has no fields",
        ),
    ];
    for (line, expected) in mistakes {
        let project = Project::new();
        project.write("mapping.toml", &format!("# A comment\n\n{line}\n"));
        let said = project.openapi("garden", "api.yaml", GARDEN).unwrap_err();
        assert_contains(&said, "mapping.toml, line 3: ");
        assert_contains(&said, expected);
        assert_eq!(project.files().len(), 1);
    }
}
