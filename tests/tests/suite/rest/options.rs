//! The ways in which APIs differ. Each `apply` also asserts that the next plan is empty.

use super::{not_found, notes, workspace};
use crate::resource;
use serde_json::{Value as Json, json};
use tfsdk_test::Change;
use tfsdk_tests::host::{Host, state};
use tfsdk_tests::mock::{Answer, Mock};
use tfsdk_tests::run_under;

#[track_caller]
fn assert_writes<const N: usize>(api: &Mock, expected: [(&str, Json); N]) {
    assert_eq!(
        api.writes(),
        expected.map(|(line, body)| (line.to_owned(), body))
    );
}

fn merge(object: &mut Json, changes: &Json) {
    for (key, value) in changes.as_object().unwrap() {
        object[key] = value.clone();
    }
}

fn the_common_case_needs_no_option(host: Host) {
    let api = notes();
    let mut tf = workspace(host, &api.url);
    tf.apply(&resource("fx_note", "title = \"a\"\ntext = \"b\""));
    tf.assert_import("fx_note.it", "7", &[]);
    let lookup = "data \"fx_note\" \"it\" { id = fx_note.it.id }\noutput \"title\" { value = data.fx_note.it.title }";
    tf.apply(&(resource("fx_note", "title = \"a\"") + lookup))
        .assert_output("title", "a");
    tf.destroy();
    assert_writes(
        &api,
        [
            ("POST /notes", json!({"title": "a", "text": "b"})),
            ("PATCH /notes/7", json!({"title": "a", "text": null})),
            ("DELETE /notes/7", Json::Null),
        ],
    );
}

/// Each action is still running when it is first polled, and then has this `outcome`.
fn servers(outcome: &'static str) -> Mock {
    let (mut server, mut polls) = (Json::Null, 0);
    Mock::start(move |asked| {
        match &*asked.line() {
            "POST /servers" | "PATCH /servers/3" => {
                merge(&mut server, &asked.json()["server"]);
                server["id"] = 3.into();
            }
            "DELETE /servers/3" => server = Json::Null,
            "GET /servers/3" if !server.is_null() => {
                let mut shown = server.clone();
                shown["network"] = json!({"id": server["network"], "name": "lan"});
                return Answer::json(200, json!({"server": shown}));
            }
            "GET /actions/9" => {
                polls += 1;
                let status = if polls % 2 == 0 { outcome } else { "running" };
                return Answer::json(
                    200,
                    json!({"action": {"status": status}, "message": "no room"}),
                );
            }
            _ => return not_found(asked),
        }
        Answer::json(202, json!({"server": {"id": 3}, "action": {"id": 9}}))
    })
}

fn server(image: &str, more: &str) -> String {
    resource(
        "fx_server",
        &format!("host_name = \"a\"\nimage = \"{image}\"\n{more}"),
    )
}

fn envelopes_cases_and_operations(host: Host) {
    let api = servers("success");
    let mut tf = workspace(host, &api.url);
    let settings = "delete_protection = true\nbackup {\nstart_hour = 4\n}";
    tf.apply(&server(
        "one",
        &format!("network = 5\nroot_password = \"hush\"\n{settings}"),
    ));
    let created = json!({"hostName": "a", "image": "one", "network": 5, "rootPassword": "hush", "backup": {"startHour": 4}});
    assert_writes(
        &api,
        [
            ("POST /servers", json!({"server": created})),
            (
                "PATCH /servers/3",
                json!({"server": {"deleteProtection": true}}),
            ),
        ],
    );
    tf.apply(&server("one", settings));
    assert_writes(
        &api,
        [("PATCH /servers/3", json!({"server": {"network": null}}))],
    );
    tf.plan(&server("two", settings))
        .assert_change("fx_server.it", Change::Replace);
    tf.destroy();
    assert!(
        api.lines().ends_with(
            &["DELETE /servers/3", "GET /actions/9", "GET /actions/9"].map(String::from)
        )
    );
}

fn an_operation_that_fails_leaves_the_object_in_state(host: Host) {
    let api = servers("error");
    let mut tf = workspace(host, &api.url);
    tf.try_apply(&server("one", "")).assert_error("no room");
    let instance = &state(&tf)["resources"][0]["instances"][0];
    assert_eq!(
        (&instance["status"], &instance["attributes"]["id"]),
        (&json!("tainted"), &json!(3))
    );
    tf.abandon();
}

/// No write has a body in its reply, and each takes effect only after one more read.
fn volumes() -> Mock {
    let (mut volume, mut is_busy) = (Json::Null, false);
    Mock::start(move |asked| match &*asked.line() {
        "POST /volumes" | "PUT /volumes/vol%201" | "DELETE /volumes/vol%201" => {
            (volume, is_busy) = (asked.json(), true);
            Answer::empty(202).header("location", "/volumes/vol%201")
        }
        "GET /volumes/vol%201" if std::mem::take(&mut is_busy) => {
            Answer::json(200, json!({"state": "busy"}))
        }
        "GET /volumes/vol%201" if !volume.is_null() => {
            volume["state"] = "ready".into();
            Answer::json(200, volume.clone())
        }
        _ => not_found(asked),
    })
}

fn a_location_a_status_and_updates_that_replace(host: Host) {
    let api = volumes();
    let mut tf = workspace(host, &api.url);
    tf.apply(&resource("fx_volume", "size = 1\nlabel = \"a\""))
        .assert_value("fx_volume.it", "id", "vol 1")
        .assert_value("fx_volume.it", "state", "ready");
    tf.apply(&resource("fx_volume", "size = 1"));
    assert_writes(
        &api,
        [
            ("POST /volumes", json!({"size": 1, "label": "a"})),
            ("PUT /volumes/vol%201", json!({"size": 1})),
        ],
    );
    tf.destroy();
    let reads_after = api
        .lines()
        .into_iter()
        .skip_while(|it| !it.starts_with("DELETE"));
    assert_eq!(
        reads_after
            .filter(|it| it == "GET /volumes/vol%201")
            .count(),
        2
    );
}

fn a_singleton_keeps_what_the_struct_lacks(host: Host) {
    let mut settings = json!({"theme": "light", "limit": 0, "other": true});
    let api = Mock::start(move |asked| {
        if asked.line() == "PUT /settings" {
            settings = asked.json();
        }
        Answer::json(200, settings.clone())
    });
    let mut tf = workspace(host, &api.url);
    let hcl = resource("fx_settings", "theme = \"dark\"");
    tf.plan(&hcl).assert_warning("There is no limit");
    tf.apply(&hcl)
        .assert_value("fx_settings.it", "limit", Json::Null);
    tf.destroy();
    assert_writes(
        &api,
        [(
            "PUT /settings",
            json!({"theme": "dark", "limit": 0, "other": true}),
        )],
    );
}

fn flows() -> Mock {
    let mut flows = Vec::<Json>::new();
    Mock::start(move |asked| match &*asked.line() {
        "POST /flows/" => {
            flows.push(json!({"id": asked.json()["name"], "name": asked.json()["name"]}));
            Answer::json(201, flows[flows.len() - 1].clone())
        }
        "POST /flows/filter" => {
            let offset = asked.json()["offset"].as_u64().unwrap_or(0);
            Answer::json(
                200,
                flows
                    .iter()
                    .skip(offset as usize)
                    .take(2)
                    .cloned()
                    .collect(),
            )
        }
        _ if asked.method == "GET" => not_found(asked),
        _ => Answer::empty(204),
    })
}

fn a_list_by_post_and_a_function_of_the_authors(host: Host) {
    let api = flows();
    let mut tf = workspace(host, &api.url);
    let hcl = |count| {
        resource(
            "fx_flow",
            &format!("count = {count}\nname = \"f${{count.index}}\""),
        )
    };
    tf.apply(&hcl(3));
    api.asked();
    tf.plan(&hcl(3)).assert_no_changes();
    let pages = [json!({"limit": 2}), json!({"limit": 2, "offset": 2})];
    assert_writes(&api, pages.map(|body| ("POST /flows/filter", body)));
    tf.apply(&hcl(2));
    let is_write = |it: &String| !it.ends_with("filter") && !it.starts_with("GET");
    let lines = Vec::from_iter(api.lines().into_iter().filter(is_write));
    assert_eq!(lines, ["POST /flows/f2/pause", "DELETE /flows/f2"]);
}

fn an_operation_in_a_header_gives_the_id(host: Host) {
    let api = Mock::start(|asked| match &*asked.line() {
        "POST /exports" => Answer::empty(202).header("location", "/operations/1"),
        "GET /operations/1" => Answer::json(200, json!({"done": true, "response": {"id": "e"}})),
        "GET /exports/e" => Answer::json(200, json!({"id": "e", "table": "t", "rows": 12})),
        _ => not_found(asked),
    });
    let mut tf = workspace(host, &api.url);
    tf.apply(&resource("fx_export", "table = \"t\""))
        .assert_value("fx_export.it", "rows", 12);
    tf.destroy();
    assert_writes(&api, [("POST /exports", json!({"table": "t"}))]);
}

#[test]
fn a_monitor_is_polled_as_it_asks_until_it_stops_answering_202() {
    for header in ["azure-asyncoperation", "location"] {
        let mut polls = 0;
        let api = Mock::start(move |asked| match &*asked.line() {
            "POST /exports" => Answer::empty(202).header(header, "/operations/1"),
            "GET /operations/1" if polls == 0 => Some(Answer::empty(202).header("retry-after", 1))
                .inspect(|_| polls += 1)
                .unwrap(),
            "GET /operations/1" | "GET /exports/e" => {
                Answer::json(200, json!({"id": "e", "table": "t", "rows": 12}))
            }
            _ => not_found(asked),
        });
        let applied =
            workspace(Host::TERRAFORM, &api.url).apply(&resource("fx_export", "table = \"t\""));
        applied.assert_value("fx_export.it", "id", "e");
        let asked = api.asked();
        assert!(asked[2].at - asked[1].at >= std::time::Duration::from_secs(1));
    }
}

run_under!(both_clis:
    the_common_case_needs_no_option,
    envelopes_cases_and_operations,
    an_operation_that_fails_leaves_the_object_in_state,
    a_location_a_status_and_updates_that_replace,
    a_singleton_keeps_what_the_struct_lacks,
    a_list_by_post_and_a_function_of_the_authors,
    an_operation_in_a_header_gives_the_id,
);

#[test]
fn bodies_can_be_forms_and_a_secret_that_is_told_once_is_kept() {
    let mut key =
        json!({"id": 4, "name": "a&b c", "scopes": ["x", "y"], "labels": {"k": "v"}, "uses": 0});
    let api = Mock::start(move |asked| match &*asked.line() {
        "POST /keys" => Answer::json(201, json!({"id": 4, "secret": "hush"})),
        "POST /keys/4" => {
            key["scopes"].take();
            Answer::empty(204)
        }
        _ => Answer::json(200, key.clone()),
    });
    let mut tf = workspace(Host::TERRAFORM, &api.url);
    let named = "name = \"a&b c\"\nlabels = { k = \"v\" }";
    tf.apply(&resource(
        "fx_key",
        &format!("{named}\nscopes = [\"x\", \"y\"]"),
    ));
    tf.apply(&resource("fx_key", named))
        .assert_value("fx_key.it", "secret", "hush");

    let posts = Vec::from_iter(api.asked().into_iter().filter(|it| it.method == "POST"));
    assert_eq!(
        posts[0].header("content-type"),
        Some("application/x-www-form-urlencoded")
    );
    assert_eq!(
        posts[0].body,
        "labels%5Bk%5D=v&name=a%26b+c&scopes%5B0%5D=x&scopes%5B1%5D=y"
    );
    assert_eq!(posts[1].body, "scopes=");
}
