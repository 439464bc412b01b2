//! What an API does not give back as it was sent: `unreadable` and `unordered`.

use crate::renames::schema_of;
use crate::{by_hand, fixture, late, resource, succeed, take_calls};
use serde_json::json;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::{Host, read};
use tfsdk_tests::{assert_contains, assert_lacks, run_under};

const DATABASE: &str = "fx_database.it";
const LOGIN: &str = "fx_login.it";
const FIREWALL: &str = "fx_firewall.it";

fn masking_api(host: Host) -> Workspace {
    let mut tf = fixture(host);
    tf.env("FX_RELEASE", "unreadable");
    tf
}

fn database(arguments: &str) -> String {
    let user = |name: &str| format!("user {{\nname = \"{name}\"\npassword = \"of {name}\"\n}}\n");
    resource(
        "fx_database",
        &format!("{arguments}\n{}{}", user("ann"), user("bob")),
    )
}

fn unreadable_values_stay_as_stored(host: Host) {
    let mut tf = masking_api(host);
    tf.apply(&database("initial_password = \"p\""))
        .assert_value(DATABASE, "initial_password", "p");
    assert_lacks(read(&tf, "terraform.tfstate"), "***");
    tf.assert_import(DATABASE, "db", &[]);
    tf.plan(&database("initial_password = \"p\"\nseed = \"added\""))
        .assert_change(DATABASE, Change::Replace);
    tf.abandon();
}

fn unreadable_values_are_adopted_once_after_an_import(host: Host) {
    let mut tf = masking_api(host);
    let import = "import {\nto = fx_database.it\nid = \"db\"\n}\n";
    let unknown = database("initial_password = terraform_data.late.output") + &late("\"p\"");
    tf.apply(&(unknown + import))
        .assert_change(DATABASE, Change::Update)
        .assert_value(DATABASE, "initial_password", "p");
    tf.try_apply(&database("initial_password = \"p\"\nseed = \"s\""))
        .assert_success()
        .assert_change(DATABASE, Change::Update);
    assert!(take_calls(&tf).is_empty());

    for changed in [
        "initial_password = \"q\"\nseed = \"s\"",
        "initial_password = \"p\"\nseed = \"t\"",
        "initial_password = \"p\"\nseed = \"s\"\nsource = \"192.0.2.2\"",
    ] {
        tf.plan(&database(changed))
            .assert_change(DATABASE, Change::Replace);
    }
    tf.abandon();
}

fn an_import_that_is_not_adopted_yet_can_be_planned_and_destroyed(host: Host) {
    let mut tf = masking_api(host);
    tf.configure(&database(
        "initial_password = \"p\"\nsource = \"192.0.2.2\"",
    ));
    tf.run(&["import", DATABASE, "db"]).assert_success();
    let plan = tf.run(&["plan", "-no-color", "-refresh=false"]);
    assert_contains(plan.stdout(), "0 to add, 1 to change, 0 to destroy");
    tf.destroy();
}

fn an_ignored_value_stays_null_after_an_import(host: Host) {
    let mut tf = masking_api(host);
    let login = |role: &str, ignored: &str| {
        let lifecycle = format!("lifecycle {{\nignore_changes = [{ignored}]\n}}");
        resource(
            "fx_login",
            &format!("password = \"p\"\nrole = \"{role}\"\n{lifecycle}"),
        )
    };
    let import = "import {\nto = fx_login.it\nid = \"reader\"\n}\n";
    tf.try_apply(&(login("reader", "password") + import))
        .assert_success();
    assert!(take_calls(&tf).is_empty());

    tf.apply(&login("writer", "password"))
        .assert_change(LOGIN, Change::Update);
    assert_eq!(take_calls(&tf), ["update *** to ***"]);
    assert_lacks(read(&tf, "terraform.tfstate"), "***");

    tf.try_apply(&login("writer", ""))
        .assert_change(LOGIN, Change::Update)
        .assert_value(LOGIN, "password", "p");
    assert!(take_calls(&tf).is_empty());
    tf.abandon();
}

fn a_move_keeps_what_is_yet_to_be_adopted(host: Host) {
    let mut tf = masking_api(host);
    let import = "import {\nto = fx_database.it\nid = \"db\"\n}\n";
    tf.try_apply(&(database("initial_password = \"p\"") + import))
        .assert_success();
    let moved = "moved {\nfrom = fx_database.it\nto = fx_login.it\n}\n";
    let login = resource(
        "fx_login",
        "password = \"p\"\nseed = \"s\"\nrole = \"owner\"",
    );
    tf.apply(&(login + moved))
        .assert_change(LOGIN, Change::Update);
    assert!(take_calls(&tf).is_empty());
    tf.abandon();
}

fn firewall(zones: &str, sources: &str, rules: [&str; 2]) -> String {
    let rules = rules.map(|rule| format!("rule {{\n{rule}\n}}\n")).concat();
    resource(
        "fx_firewall",
        &format!("zones = {zones}\nsources = {sources}\n{rules}"),
    )
}

fn another_order_is_no_change(host: Host) {
    let mut tf = masking_api(host);
    let (ab, ba) = (r#"["a", "b"]"#, r#"["b", "a"]"#);
    let rules = ["port = 1", "port = 2"];
    let created = tf.apply(&firewall(ab, r#"["x", "x", "y"]"#, rules));
    let first_id = created.value(FIREWALL, "rule.0.id");
    assert!(first_id.as_str().unwrap().starts_with("1-"));

    let reordered = firewall(ba, r#"["y", "x", "x"]"#, ["port = 2", "port = 1"]);
    tf.plan(&reordered).assert_no_changes();
    tf.plan(&firewall(ab, r#"["x", "y", "y"]"#, rules))
        .assert_change(FIREWALL, Change::Update);

    // What is unknown turns out to be the same elements, in another order.
    let unknown = firewall(
        ba,
        r#"[terraform_data.late.output, "x", "x"]"#,
        ["port = 2", "port = 1"],
    );
    tf.try_apply(&(unknown + &late("\"y\"")))
        .assert_success()
        .assert_value(FIREWALL, "rule.1.id", first_id);
    assert_eq!(take_calls(&tf), ["create"]);

    tf.write("added-source", "z");
    tf.plan(&reordered).assert_change(FIREWALL, Change::Update);
    tf.abandon();
}

/// The host lets no prior value stand where the block at that index leaves the argument out.
fn blocks_that_the_host_wants_moved_call_no_handler(host: Host) {
    let mut tf = masking_api(host);
    let (plain, noted) = ("port = 1", "port = 2\nnote = \"n\"");
    let created = tf.try_apply(&firewall("[]", "[]", [plain, noted]));
    tf.apply(&firewall("[]", "[]", [noted, plain]))
        .assert_change(FIREWALL, Change::Update)
        .assert_value(FIREWALL, "rule.1.id", created.value(FIREWALL, "rule.0.id"));
    assert_eq!(take_calls(&tf), ["create"]);
    tf.abandon();
}

#[test]
fn the_schema_and_the_pages_tell_of_the_options() {
    let tf = fixture(Host::TERRAFORM);
    let schema = schema_of(&tf, "unreadable");
    let arguments = &schema["tfsdk"]["arguments"];
    assert_eq!(
        arguments["fx_database.seed"],
        json!({"replace": true, "unreadable": true})
    );
    assert_eq!(arguments["fx_firewall.rule"], json!({"unordered": true}));

    for (release, page, fact) in [
        ("unreadable", "resources/database", "It cannot be read back"),
        (
            "unreadable",
            "resources/firewall",
            "The order of its elements does not matter.",
        ),
        (
            "moved-endpoint",
            "index",
            "`FX_ENDPOINT`, then `FX_URL`. It must be set in one of these ways. `url` is a deprecated name for it.",
        ),
    ] {
        succeed(by_hand(&tf, &["docs"]).env("FX_RELEASE", release));
        assert_contains(read(&tf, &format!("docs/{page}.md")), fact);
    }
}

run_under!(both_clis_and_protocols: unreadable_values_stay_as_stored);
run_under!(both_clis:
    unreadable_values_are_adopted_once_after_an_import,
    an_import_that_is_not_adopted_yet_can_be_planned_and_destroyed,
    an_ignored_value_stays_null_after_an_import,
    a_move_keeps_what_is_yet_to_be_adopted,
    another_order_is_no_change,
    blocks_that_the_host_wants_moved_call_no_handler,
);
