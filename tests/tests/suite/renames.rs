//! Fields that change their names: `renamed_from`, `alias`, and several variables for `env`.

use crate::{by_hand, finish, fixture, late, resource, take_calls};
use serde_json::{Value, json};
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read, state};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

pub(crate) fn schema_of(tf: &Workspace, release: &str) -> Value {
    let output = by_hand(tf, &["schema"]).env("FX_RELEASE", release).output();
    let printed = String::from_utf8(output.unwrap().stdout).unwrap();
    // The fixture prints a line of its own first.
    printed.split_once('\n').unwrap().1.parse().unwrap()
}

/// Every argument is `replace`, so a value that is lost or upgraded twice shows in the plan.
fn state_of_every_earlier_release_opens(host: Host) {
    let mut tf = fixture(host);
    let releases = [
        "title = \"q\"\nseconds = 9007199254740993\nreader { login = \"ann\" }",
        "label = \"q\"\nseconds = 9007199254740993\nreader { user = \"ann\" }",
        "name = \"q\"\nmillis = 9007199254740993000\nconsumer { user = \"ann\" }",
        "name = \"q\"\nmillis = 9007199254740993000",
    ];
    let hcl = releases.map(|body| resource("fx_queue", body));
    tf.env("FX_RELEASE", "renames-1")
        .try_apply(&hcl[0])
        .assert_success();
    tf.env("FX_RELEASE", "renames-3")
        .plan(&hcl[2])
        .assert_no_changes();

    for (index, version) in [(1, 2003), (2, 4004), (3, 4004)] {
        tf.env("FX_RELEASE", format!("renames-{}", index + 1));
        tf.try_apply(&hcl[index])
            .assert_success()
            .assert_change("fx_queue.it", Change::None);
        let instance = &state(&tf)["resources"][0]["instances"][0];
        assert_eq!(instance["schema_version"], version);
        if host == Host::TERRAFORM && index > 1 {
            assert_eq!(instance["identity"], json!({"name": "q"}));
        }
    }
    tf.abandon();
}

#[test]
fn a_version_that_a_rename_has_left_wrong_is_reported() {
    let tf = fixture(Host::TERRAFORM);
    tf.write("saved.json", schema_of(&tf, "renames-2").to_string());
    let mut compare = by_hand(&tf, &["schema", "--breaking-since", "saved.json"]);
    let (code, said) = finish(compare.env("FX_RELEASE", "renames-forgotten"));
    assert_eq!(code, 1);
    assert_contains(
        said,
        "resource fx_queue: its version went down; add 1000 to `version`",
    );
}

#[test]
fn a_rename_that_leaves_the_version_as_it_was_is_reported() {
    let tf = fixture(Host::TERRAFORM);
    let mut saved = schema_of(&tf, "renames-1");
    let compare = |saved: &Value| {
        tf.write("saved.json", saved.to_string());
        let mut command = by_hand(&tf, &["schema", "--breaking-since", "saved.json"]);
        finish(command.env("FX_RELEASE", "renames-2")).1
    };
    let complaint = "resource fx_queue: a field is renamed, but the version is the same";
    assert_lacks(compare(&saved), complaint);
    let schemas = saved["provider_schemas"].as_object_mut().unwrap();
    schemas.values_mut().next().unwrap()["resource_schemas"]["fx_queue"]["version"] = json!(2003);
    assert_contains(compare(&saved), complaint);
}

const OLD_NAMES: &str =
    "title = \"t\"\nshards = 3\nsecret = \"s\"\nlimits = { max = 1 }\ntier { max = 2 }";
const NEW_NAMES: &str =
    "name = \"t\"\npartitions = 3\ntoken = \"s\"\nquota = { most = 1 }\ntier { most = 2 }";

fn either_name_is_the_same_argument(host: Host) {
    let mut tf = fixture(host);
    let topic = |body: &str| resource("fx_topic", body);
    tf.env("FX_RELEASE", "aliases-before")
        .try_apply(&topic("title = \"t\""))
        .assert_success();
    tf.env("FX_RELEASE", "aliases")
        .plan(&topic("title = \"t\""))
        .assert_no_changes()
        .assert_warning_at("`title` is deprecated. Use `name` instead.", "title");

    let references = r#"
        data "fx_greeting" "it" { who = fx_topic.it.name }
        output "seen" { value = [data.fx_greeting.it.words, fx_topic.it.quota.most, fx_topic.it.uid == fx_topic.it.id] }
    "#;
    tf.apply(&(topic(OLD_NAMES) + references))
        .assert_change("fx_topic.it", Change::Update)
        .assert_output("seen", json!(["hello t", 1, true]));
    assert_eq!(take_calls(&tf), ["write t 3"]);
    tf.plan(&(topic(NEW_NAMES) + references))
        .assert_no_changes();

    let ignoring = NEW_NAMES.replace("= 3", "= 4") + "\nlifecycle { ignore_changes = [shards] }";
    tf.plan(&(topic(&ignoring) + references))
        .assert_no_changes();
    tf.plan(&topic("title = \"other\""))
        .assert_change("fx_topic.it", Change::Replace)
        .assert_value("fx_topic.it", "name", "other")
        .assert_value("fx_topic.it", "shards", 1);
    tf.abandon();
}

fn an_argument_is_written_once(host: Host) {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "aliases");
    let mistakes = r#"
        resource "fx_topic" "both" {
          name = "a"
          title = "a"
        }
        resource "fx_topic" "neither" {
          shards = 10
        }
    "#;
    tf.try_validate(mistakes)
        .assert_error_at("`name` and `title` are names of the same argument", "title")
        .assert_error("`name` is required")
        .assert_error_at("must be at most 9", "shards");

    let topic = |title: &str| resource("fx_topic", &format!("name = \"a\"\ntitle = {title}"));
    tf.try_apply(&(late("\"b\"") + &topic("terraform_data.late.output")))
        .assert_error("are names of the same argument");
    assert!(take_calls(&tf).is_empty());
    let null_at_last = topic("terraform_data.late.output == \"c\" ? null : \"b\"");
    tf.try_apply(&(late("\"c\"") + &null_at_last))
        .assert_value("fx_topic.it", "title", "a");
    tf.abandon();
}

fn generated_configuration_has_the_new_names(host: Host) {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "aliases")
        .configure("import {\nto = fx_topic.it\nid = \"t\"\n}")
        .run(&["plan", "-json", "-generate-config-out=generated.tf"])
        .assert_success();
    let generated = read(&tf, "generated.tf");
    for name in ["name ", "partitions ", "most "] {
        assert_contains(&generated, name);
    }
    for name in ["title", "shards", "limits"] {
        assert_lacks(&generated, name);
    }
}

fn a_provider_argument_comes_from_its_alias_or_the_first_variable(host: Host) {
    let mut tf = fixture(host);
    let hcl = |body: &str| {
        let reader =
            "data \"fx_endpoint\" \"it\" {}\noutput \"it\" { value = data.fx_endpoint.it.value }";
        format!("provider \"fx\" {{ {body} }}\n{reader}")
    };
    tf.env("FX_RELEASE", "moved-endpoint")
        .try_plan(&hcl(""))
        .assert_error("the environment variable FX_ENDPOINT or FX_URL");
    tf.env("FX_ENDPOINT", "").env("FX_URL", "second");
    tf.try_apply(&hcl("")).assert_output("it", "second");
    tf.env("FX_ENDPOINT", "first");
    tf.try_apply(&hcl("")).assert_output("it", "first");
    tf.try_apply(&hcl("url = \"written\""))
        .assert_output("it", "written")
        .assert_warning("`url` is deprecated");
}

run_under!(both_clis:
    state_of_every_earlier_release_opens,
    either_name_is_the_same_argument,
    an_argument_is_written_once,
    generated_configuration_has_the_new_names,
    a_provider_argument_comes_from_its_alias_or_the_first_variable,
);
