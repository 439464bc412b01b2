//! Where objects and their fields are on the wire, beyond a body at a path.

use super::store::{Store, import, stored};
use crate::resource;
use serde_json::json;
use tfsdk_test::{Change, Workspace};
use tfsdk_tests::host::Host;
use tfsdk_tests::mock::Answer;

pub(super) fn workspace(url: &str) -> Workspace {
    let mut tf = super::workspace(Host::TERRAFORM, url);
    tf.env("FX_RELEASE", "rest_patterns");
    tf
}

#[test]
fn writers_of_one_parent_take_turns_with_no_etag() {
    let api = Store::plain();
    let theirs = json!({"port": 22, "comment": "theirs", "other": true});
    api.put(
        "/firewalls/f",
        json!({"name": "f", "size": 3, "rules": [theirs]}),
    );
    let rules = |comment: &str| {
        resource(
            "fx_rule",
            &format!(
                "count = 8\nfirewall = \"f\"\nport = 80 + count.index\ncomment = \"{comment}\""
            ),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&rules("a"));
    tf.apply(&rules("b"));
    assert_eq!(
        api.get("/firewalls/f")["rules"].as_array().unwrap().len(),
        9
    );
    tf.try_apply(&resource("fx_rule", "firewall = \"f\"\nport = 22"))
        .assert_error("id = \"f/22\"");
    tf.destroy();
    assert_eq!(
        api.get("/firewalls/f"),
        json!({"name": "f", "size": 3, "rules": [theirs]})
    );
}

#[test]
fn an_entry_is_not_written_beside_masked_ones_nor_forgotten_for_a_strange_reply() {
    let api = Store::plain();
    api.put("/firewalls/f", json!({"name": "f"}));
    let rule = |comment| {
        resource(
            "fx_rule",
            &format!("firewall = \"f\"\nport = 80\ncomment = \"{comment}\""),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&rule("a"));
    api.put("/firewalls/f", json!({"maintenance": true}));
    tf.try_plan(&rule("a"))
        .assert_error("no array or map at `/rules`");
    api.put(
        "/firewalls/f",
        json!({"rules": [{"port": 80}, {"port": 22, "key": "*****"}]}),
    );
    tf.try_apply(&rule("b")).assert_error("masks a secret");
    tf.abandon();
}

#[test]
fn an_entry_of_a_map_can_be_a_bare_value() {
    let api = Store::plain();
    api.put("/apps/a", json!({"name": "a"}));
    let mut tf = workspace(&api.mock.url);
    let setting = |value| {
        resource(
            "fx_setting",
            &format!("app = \"a\"\nname = \"A.B\"\nvalue = \"{value}\""),
        )
    };
    tf.apply(&setting("1"));
    api.put(
        "/apps/a",
        json!({"name": "a", "env": {"A.B": "1", "THEIRS": "2"}}),
    );
    let all = "data \"fx_settings\" \"all\" { app = \"a\" }\noutput \"last\" { value = \"${data.fx_settings.all.items[1].name}=${data.fx_settings.all.items[1].value}\" }";
    tf.apply(&setting("3"));
    tf.apply(&(setting("3") + all))
        .assert_output("last", "THEIRS=2");
    tf.destroy();
    assert_eq!(api.get("/apps/a")["env"], json!({"THEIRS": "2"}));
}

#[test]
fn fields_go_in_queries_headers_and_arrays_and_the_provider_gives_the_project() {
    let api = Store::start(|asked, objects| {
        let mut body = asked.json();
        (body["version"], body["ttl"]) = (4.into(), 60.into());
        let (path, _) = asked.target.split_once('?')?;
        objects.0.insert(path.into(), body.clone());
        Some(Answer::json(201, body))
    });
    let disk = |address| {
        resource(
            "fx_disk",
            &format!(
                "name = \"d\"\nzone = \"eu 1\"\nreason = \"why\"\nttl = \"1m\"\naddress = \"{address}\""
            ),
        )
    };
    let last_write = || {
        api.mock
            .asked()
            .into_iter()
            .rfind(|it| it.method != "GET")
            .unwrap()
    };
    let mut tf = workspace(&api.mock.url);
    tf.env("FX_PROJECT", "p")
        .apply(&disk("a"))
        .assert_value("fx_disk.it", "id", "p/d");
    let create = last_write();
    assert_eq!(
        (&*create.target, create.header("x-reason")),
        ("/projects/p/disks/d?zone=eu+1", Some("why"))
    );
    assert_eq!(create.json(), json!({"addresses": ["a"], "ttl": "1m"}));

    let found =
        "data \"fx_disk\" \"it\" { name = \"d\" }\noutput \"id\" { value = data.fx_disk.it.id }";
    tf.apply(&(disk("a") + found)).assert_output("id", "p/d");

    let path = "/projects/p/disks/d";
    api.put(
        path,
        json!({"addresses": ["a", "theirs"], "ttl": 60, "version": 5}),
    );
    tf.env("FX_PROJECT", "other").apply(&disk("b"));
    assert_eq!(last_write().header("x-version"), Some("5"));
    assert_eq!(api.get(path)["addresses"], json!(["b", "theirs"]));

    for version in [json!(0), json!(null)] {
        api.put(
            path,
            json!({"addresses": ["b"], "ttl": 60, "version": version}),
        );
        tf.apply(&disk("b"))
            .assert_value("fx_disk.it", "version", version);
    }

    api.put(
        path,
        json!({"addresses": ["b"], "deleted_at": "2030-01-01"}),
    );
    tf.plan(&disk("b"))
        .assert_change("fx_disk.it", Change::Create);
    tf.destroy();
}

#[test]
fn the_declared_media_type_is_sent_and_asked_for_and_an_empty_reply_can_mean_gone() {
    let api = Store::start(|asked, objects| {
        let is_lacking = asked.line() == "GET /workspaces/w" && objects.0.is_empty();
        match &*asked.target {
            "/workspaces" => Some(Answer::json(200, json!({"data": []}))),
            _ => is_lacking.then(|| Answer::json(200, json!({}))),
        }
    });
    let (mut tf, hcl) = (
        workspace(&api.mock.url),
        resource("fx_workspace", "name = \"w\"\ndescription = \"d\""),
    );
    tf.apply(&hcl);
    let put = api
        .mock
        .asked()
        .into_iter()
        .find(|it| it.method == "PUT")
        .unwrap();
    assert_eq!(
        ["content-type", "accept"].map(|it| put.header(it)),
        [Some("application/vnd.api+json"); 2]
    );
    assert_eq!(
        put.json(),
        json!({"data": {"type": "workspaces", "attributes": {"description": "d"}}})
    );
    api.objects().0.clear();
    tf.plan(&hcl)
        .assert_change("fx_workspace.it", Change::Create);
    tf.destroy();
}

#[test]
fn a_key_can_be_inside_an_object_and_a_list_can_be_a_map() {
    let api = Store::start(|asked, objects| match &*asked.line() {
        "POST /pods" => objects
            .0
            .insert("/pods/p".into(), asked.json())
            .or(Some(json!({})))
            .map(|_| Answer::empty(201)),
        "GET /pods" => Some(Answer::json(
            200,
            json!({"q": {"metadata": {"owner": "bo"}}}),
        )),
        _ => None,
    });
    let all =
        "data \"fx_pods\" \"all\" {}\noutput \"first\" { value = data.fx_pods.all.items[0].name }";
    let mut tf = workspace(&api.mock.url);
    tf.apply(&(resource("fx_pod", "name = \"p\"\nmetadata = { owner = \"ada\" }") + all))
        .assert_output("first", "q");
    assert_eq!(
        api.get("/pods/p"),
        json!({"metadata": {"name": "p", "owner": "ada"}})
    );
    tf.destroy();
}

#[test]
fn one_post_creates_and_updates_with_repeated_keys_and_a_list_can_be_of_names() {
    let api = Store::start(|asked, objects| match &*asked.line() {
        "POST /policies/p" => {
            let paths = Vec::from_iter(
                asked
                    .body
                    .split('&')
                    .filter_map(|it| it.strip_prefix("paths=")),
            );
            objects
                .0
                .insert(asked.target.clone(), json!({"paths": paths}));
            Some(Answer::empty(204))
        }
        "GET /policies" => Some(Answer::json(200, json!({"keys": ["root"]}))),
        _ => None,
    });
    let all = "data \"fx_policies\" \"all\" {}\noutput \"first\" { value = data.fx_policies.all.items[0].name }";
    let mut tf = workspace(&api.mock.url);
    for paths in [json!(["a", "b"]), json!(["c"])] {
        tf.apply(&(resource("fx_policy", &format!("name = \"p\"\npaths = {paths}")) + all))
            .assert_output("first", "root");
        assert_eq!(api.get("/policies/p")["paths"], paths);
    }
    tf.destroy();
}

#[test]
fn a_folder_keeps_its_slashes_in_an_import_and_may_end_in_one() {
    let api = Store::plain();
    api.put("/a/b/items/c", json!({"text": "t"}));
    let item = |folder| {
        resource(
            "fx_item",
            &format!("folder = \"{folder}\"\nname = \"c\"\ntext = \"t\""),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&(import("fx_item", "a/b/c") + &item("a/b")));
    assert_eq!(api.writes(), [""; 0]);
    tf.apply(&item("x/y/"));
    assert_eq!(api.writes(), ["DELETE /a/b/items/c", "PUT /x/y/items/c"]);
    tf.destroy();
}

#[test]
fn a_switch_of_variant_leaves_nothing_of_the_old_one() {
    let api = Store::plain();
    let trigger = |when| resource("fx_trigger", &format!("name = \"n\"\nwhen = {when}"));
    let mut tf = workspace(&api.mock.url);
    tf.apply(&trigger("{ interval = { every_minutes = 5 } }"));
    tf.apply(&trigger("{ cron = { cron = \"@daily\" } }"));
    assert_eq!(
        api.get("/triggers/7"),
        json!({"id": 7, "name": "n", "cron": "@daily"})
    );
    tf.apply(&trigger("null"));
    assert_eq!(api.get("/triggers/7"), json!({"id": 7, "name": "n"}));
    tf.destroy();
}

#[test]
fn a_failure_between_the_calls_stores_what_was_done() {
    let api = Store::start(|asked, _| {
        (asked.json()["retries"] == 9).then(|| Answer::json(422, json!({"message": "too many"})))
    });
    let hook = |name, retries| {
        resource(
            "fx_hook",
            &format!("name = \"{name}\"\nretries = {retries}"),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&hook("a", 1));
    tf.try_apply(&hook("b", 9)).assert_error("too many");
    assert_eq!(stored(&tf), json!({"id": 7, "name": "b", "retries": 1}));
    tf.destroy();
}

#[test]
fn an_ephemeral_resource_takes_back_what_it_made() {
    let api = Store::plain();
    workspace(&api.mock.url).plan("ephemeral \"fx_lease\" \"it\" { role = \"r\" }");
    assert_eq!(
        api.mock.writes(),
        [
            ("POST /leases".into(), json!({"role": "r"})),
            ("DELETE /leases/7".into(), json!(null))
        ]
    );
}

#[test]
fn secrets_of_others_are_not_written_back_as_masks_or_as_nothing() {
    let api = Store::plain();
    api.put("/servers/s", json!({"data": {"name": "s"}}));
    let logins = |count| {
        resource(
            "fx_login",
            &format!(
                "count = {count}\nserver = \"s\"\nname = \"n${{count.index}}\"\npassword = \"hush\""
            ),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&logins(1));
    assert_eq!(
        api.get("/servers/s")["data"]["logins"],
        json!([{"name": "n0", "password": "hush"}])
    );
    tf.try_apply(&logins(2))
        .assert_error("needs `update = json_patch`");

    let trigger = |name, value| {
        resource(
            "fx_trigger",
            &format!("name = \"{name}\"\nenv = {{ MINE = {value} }}"),
        )
    };
    tf.apply(&trigger("a", 1));
    api.put(
        "/triggers/7",
        json!({"id": 7, "name": "a", "env": {"MINE": "1", "THEIRS": "REDACTED"}}),
    );
    api.writes();
    tf.apply(&trigger("b", 1));
    tf.try_apply(&trigger("b", 2))
        .assert_error("masks the value of `THEIRS`");
    assert_eq!(
        api.mock.writes(),
        [("PATCH /triggers/7".into(), json!({"name": "b"}))]
    );
    tf.destroy();
}

#[test]
fn a_403_for_everything_forgets_nothing() {
    let api = Store::start(|asked, objects| {
        let is_refused = objects.0.contains_key("/revoked") && asked.target.starts_with("/buckets");
        is_refused.then(|| Answer::json(403, json!({"message": "invalid token"})))
    });
    api.put("/buckets/b/groups/g", json!({"data": {"id": "g"}}));
    let (mut tf, group) = (workspace(&api.mock.url), resource("fx_group", "id = \"g\""));
    tf.apply(&(import("fx_group", "b/g") + &group));
    api.put("/revoked", json!({}));
    tf.try_plan(&group).assert_error("not taken to be gone");
    tf.abandon();
}

#[test]
fn a_singleton_that_cannot_be_read_is_written() {
    let api = Store::plain();
    workspace(&api.mock.url).apply(&resource("fx_mode", "level = 2"));
    assert_eq!(api.mock.lines(), ["PUT /mode"]);
}

#[test]
fn a_search_keeps_the_parent_that_replies_lack() {
    let api = Store::plain();
    api.put("/teams/t/things", json!([{"id": 3, "name": "a"}]));
    api.put("/things/3", json!({"id": 3, "name": "a"}));
    let hcl = "data \"fx_thing\" \"it\" {\nteam = \"t\"\nname = \"a\"\n}\noutput \"id\" { value = data.fx_thing.it.id }";
    workspace(&api.mock.url).apply(hcl).assert_output("id", 3);
}

#[test]
fn a_computed_value_of_an_element_that_does_not_fit_is_null_or_stays_as_it_was() {
    let api = Store::start(|asked, objects| {
        if asked.method != "POST" {
            return None;
        }
        let slots = json!([{"label": "a", "watts": 1}, {"label": "b", "watts": "many"}]);
        let rack = json!({"id": 7, "name": "r", "slots": slots, "spares": slots});
        objects.0.insert("/racks/7".into(), rack.clone());
        Some(Answer::json(201, rack))
    });
    let rack = |name: &str| {
        let slots = "[{ label = \"a\" }, { label = \"b\" }]";
        resource(
            "fx_rack",
            &format!("name = \"{name}\"\nslots = {slots}\nspares = {slots}"),
        )
    };
    let mut tf = workspace(&api.mock.url);
    tf.apply(&rack("r")).assert_warning("does not fit");
    let slots = json!([{"label": "a", "watts": 1}, {"label": "b", "watts": null}]);
    assert_eq!([&stored(&tf)["slots"], &stored(&tf)["spares"]], [&slots; 2]);

    api.objects().0.get_mut("/racks/7").unwrap()["slots"][0]["watts"] = "few".into();
    tf.apply(&rack("r")).assert_warning("does not fit");
    assert_eq!(stored(&tf)["slots"], slots);
    tf.apply(&rack("s"));
}

const ALARM: &str =
    "reaction = { silence = {} }\npayload = \"[1]\"\nsince = \"2030-01-01T00:00:00Z\"";

#[test]
fn an_import_can_lack_a_required_argument_whose_type_has_no_empty_value() {
    let api = Store::plain();
    api.put(
        "/alarms/7",
        json!({"id": 7, "reaction": {"kind": "silence"}}),
    );
    let mut tf = workspace(&api.mock.url);
    tf.apply(&(resource("fx_alarm", ALARM) + "\nimport {\nto = fx_alarm.it\nid = \"7\"\n}"));
    assert_eq!(stored(&tf)["payload"], "[1]");
    tf.destroy();
}

#[test]
fn a_variant_with_no_fields_goes_when_the_api_has_another() {
    let api = Store::plain();
    let mut tf = workspace(&api.mock.url);
    tf.apply(&resource("fx_alarm", ALARM));
    api.put(
        "/alarms/7",
        json!({"id": 7, "reaction": {"kind": "cron", "cron": "@daily"}}),
    );
    tf.run(&["apply", "-json", "-refresh-only", "-auto-approve"])
        .assert_success();
    assert_eq!(
        stored(&tf)["reaction"],
        json!({"silence": null, "cron": {"cron": "@daily"}})
    );
    tf.destroy();
}
