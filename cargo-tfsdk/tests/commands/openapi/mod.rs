//! `openapi`, on descriptions of our own.

mod again;
mod api;
mod inference;
mod input;
mod mapping;
mod patterns;
mod safety;

use crate::{Project, succeed};
use std::path::Path;
use std::process::Command;
use tfsdk_tests::host::Host;
use tfsdk_tests::{assert_contains, assert_lacks, validate_examples};

const GARDEN: &str = include_str!("garden.yaml");
const BED: &str = "src/types/resources/bed.rs";
const PLANT: &str = "src/types/resources/bed_plant.rs";

impl Project {
    fn openapi(
        &self,
        name: &str,
        file: &str,
        description: impl AsRef<[u8]>,
    ) -> Result<String, String> {
        self.input("plants/plant.json", include_str!("plant.json"));
        self.tfsdk(&["openapi", &self.input(file, description), "--name", name])
    }

    #[track_caller]
    fn garden(&self, description: &str) -> String {
        self.openapi("garden", "api.yaml", description)
            .unwrap_or_else(|said| panic!("{said}"))
    }

    /// On one line, and with no comments.
    fn code(&self, file: &str) -> String {
        let text = self.read(file);
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|it| !it.starts_with("//"));
        Vec::from_iter(lines)
            .join(" ")
            .replace("( ", "(")
            .replace(" )", ")")
    }

    #[track_caller]
    pub(crate) fn assert_docs_are_current(&self, provider: &Path) {
        succeed(
            Command::new(provider)
                .args(["docs", "--check"])
                .current_dir(self.path("")),
        );
    }
}

#[test]
fn with_no_mapping_the_provider_passes_its_own_tests() {
    let project = Project::new();
    project.garden(GARDEN);
    project.assert_formatted();
    let provider = project.build("garden");
    project.assert_docs_are_current(&provider);
    assert_contains(
        succeed(&mut project.cargo(&["test", "--", "--nocapture"])),
        "SKIPPED",
    );

    let api = api::start();
    let settings = [
        ("TF_ACC", "1"),
        ("GARDEN_ENDPOINT", &api.url),
        ("GARDEN_TOKEN", api::TOKEN),
    ];
    let said = succeed(project.cargo(&["test", "--", "--nocapture"]).envs(settings));
    for step in [
        "remove `note`",
        "change `soil`",
        "set `support`",
        "import by identity",
    ] {
        assert_contains(&said, step);
    }

    let mut tf = Host::TERRAFORM.workspace(provider, "example/garden");
    tf.env("GARDEN_ENDPOINT", format!("{}/api/", api.url))
        .env("GARDEN_TOKEN", api::TOKEN);
    let bed = project.read("examples/resources/garden_bed/resource.tf");
    tf.apply(&(bed.clone() + "data \"garden_bed\" \"it\" { id = garden_bed.example.id }"))
        .assert_value("data.garden_bed.it", "sun_hours", 6.5);
    let searches = "data \"garden_bed\" \"it\" { name = garden_bed.example.name }\ndata \"garden_beds\" \"all\" {}";
    tf.apply(&(bed + searches))
        .assert_value("data.garden_bed.it", "sun_hours", 6.5);
    assert_eq!(
        tf.query("list \"garden_bed\" \"all\" { provider = garden }")
            .listed()
            .len(),
        1
    );
}

#[test]
fn fields_follow_from_what_each_operation_takes_and_returns() {
    let project = Project::new();
    project.garden(GARDEN);
    for expected in [
        r#"#[resource("garden_bed", subcategory = "Beds")]"#,
        r#"path = "/beds/{id}", list(paging = Paging::page("page")), data_source, case = camel"#,
        "pub id: Computed<i64>,",
        "#[tf(length(min = 2, max = 60))] pub name: String,",
        r#"#[tf(one_of("clay", "sand", "no"))] #[rest(create_only)] pub soil: String,"#,
        "#[tf(unreadable)] #[rest(create_only)] pub gate_password: Option<Sensitive<String>>,",
        r#"#[rest(name = "count")] pub count_value: Option<i64>,"#,
        ", pub note: Option<String>,",
        "#[tf(range(min = 1, max = 9), default = 3)] pub row_count: i32,",
        "#[tf(optional, stable)] pub sun_hours: Computed<Option<f64>>,",
        "#[rest(clear = zero)] pub tags: Option<Set<String>>,",
        "pub labels: Option<BTreeMap<String, String>>,",
    ] {
        assert_contains(project.code(BED), expected);
    }
    for expected in [
        r#"path = "/beds/{bed_id}/plants/{name}", envelope = "plant", request_envelope = "plant", update = replace"#,
        "#[rest(always)] pub name: String,",
        "pub extra: Option<Json>,",
        "pub sown: Option<SystemTime>,",
        r#"#[tf(pattern = "^[a-z]+$")] pub r#type: Option<String>,"#,
        r#"#[rest(tag = "kind")] pub support: Option<Support>,"#,
        "pub enum Support { Stake(Stake), Net(Net), }",
        "pub stock: String, pub graft: Option<Json>,",
    ] {
        assert_contains(project.code(PLANT), expected);
    }
    assert_contains(
        project.read("examples/resources/garden_bed_plant/resource.tf"),
        "bed_id = garden_bed.example.id",
    );
}

#[test]
fn the_report_says_what_was_made_guessed_and_skipped() {
    let said = Project::new().garden(GARDEN);
    for expected in [
        "garden_bed at /beds/{id}, with a data source and a list",
        "garden_bed: `{bedId}` in its path is the property `id`",
        "garden_bed: no update takes these, so a change replaces the object: soil, gate_password",
        "the security scheme `digest`: the client knows only the types",
        "garden_photo at /photos/{id}: the body of POST /photos is multipart/form-data",
        "POST /beds/{id}/water: no one object can be read back from it",
        "api.yaml, at #/paths/~1photos~1{id}/get/responses/200: cannot follow `#/components/responses/Missing`",
    ] {
        assert_contains(&said, expected);
    }
    assert_lacks(said, "would break");
}

#[test]
fn an_odd_description_stays_text_and_builds() {
    let project = Project::new();
    let said = project
        .openapi("odd", "odd.yaml", include_str!("odd.yaml"))
        .unwrap();
    for expected in [
        "/../escapes: it is not a plain path",
        "JSON, for want of a type: grid, knot, loop, remote",
        "nothing is fetched",
    ] {
        assert_contains(&said, expected);
    }
    assert_contains(
        project.code("src/types/resources/main.rs"),
        r#"name = "/a.b~1c""#,
    );
    let settings = project.code("src/types/resources/settings.rs");
    assert_contains(
        settings,
        r#"form, singleton, update(replace, path = "/settings?api-version=1%20%26%202")"#,
    );
    assert_contains(
        project.code("src/provider.rs"),
        r#"default = "https://api.odd.test/v1""#,
    );
    let page = project.read("docs/resources/mod.md");
    assert_lacks(&page, "<script>");
    assert_contains(&page, r"[a]\(javascript:x)");

    project.assert_formatted();
    let provider = project.build("odd");
    project.assert_docs_are_current(&provider);
    let mut tf = Host::TERRAFORM.workspace(provider, "example/odd");
    tf.env("ODD_ENDPOINT", "http://127.0.0.1:1");
    assert_eq!(
        validate_examples(&mut tf, &project.path("docs/resources")),
        4
    );
    tf.plan(&project.read("examples/resources/odd_mod/resource.tf"))
        .assert_value(
            "odd_mod.example",
            "self",
            "${file(\"/etc/passwd\")} $${a} %{ if } \" \\ \u{8}",
        )
        .assert_value("odd_mod.example", "quote", "\"), x(\"")
        .assert_value("odd_mod.example", "provider_value", "\"]\n${x}");
}
