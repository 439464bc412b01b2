//! An update changes what the user changed, all of it and nothing else.

use super::store::{Store, import, stored};
use crate::resource;
use serde_json::{Value as Json, json};
use tfsdk_test::Change;
use tfsdk_tests::mock::Answer;
use tfsdk_tests::{assert_contains, assert_lacks};

fn account(more: &str) -> String {
    resource("fx_account", &format!("password = \"hush\"\n{more}"))
}

fn last_body(api: &Store) -> Json {
    api.mock.writes().pop().unwrap().1
}

#[test]
fn a_placeholder_never_reaches_the_wire() {
    let api = Store::plain();
    api.put("/accounts/7", json!({"id": 7, "note": "a"}));
    let ignoring = |note| {
        account(&format!(
            "note = \"{note}\"\nlifecycle {{ ignore_changes = [password] }}"
        ))
    };
    let mut tf = api.workspace();
    tf.apply(&(ignoring("a") + &import("fx_account", "7")));
    tf.apply(&ignoring("b"));
    assert_eq!(last_body(&api), json!({"note": "b"}));
}

#[test]
fn a_secret_is_sent_only_when_it_is_to_change() {
    let api = Store::plain();
    let with = |note, version| {
        account(&format!(
            "note = \"{note}\"\npin_wo = \"1234\"\npin_wo_version = {version}"
        ))
    };
    let mut tf = api.workspace();
    tf.apply(&with("a", 1));
    tf.apply(&with("b", 1));
    assert_eq!(last_body(&api), json!({"note": "b"}));
    tf.apply(&with("b", 2));
    assert_eq!(last_body(&api), json!({"note": "b", "pin_wo": "1234"}));
}

#[test]
fn what_a_patch_erases_is_given_back() {
    let api = Store::start(|asked, objects| {
        let mut body = Some(asked.json()).filter(|_| asked.method == "PATCH")?;
        body["id"] = 7.into();
        objects.0.insert(asked.target.clone(), body);
        Some(Answer::empty(204))
    });
    let mut tf = api.workspace();
    tf.apply(&account("note = \"a\""));
    api.put("/accounts/7", json!({"id": 7, "note": "a", "website": "w"}));
    tf.apply(&account("note = \"b\""));
    let whole = |note| json!({"id": 7, "note": note, "website": "w", "password": "hush"});
    assert_eq!(api.get("/accounts/7"), whole("b"));
    api.writes();
    tf.apply(&account("note = \"c\""));
    assert_eq!(
        (api.writes().len(), api.get("/accounts/7")),
        (1, whole("c"))
    );
}

#[test]
fn what_follows_from_an_edit_is_not_undone() {
    let api = Store::start(|asked, objects| {
        let account = objects
            .0
            .get_mut(&asked.target)
            .filter(|_| asked.method == "PATCH")?;
        if account["note"] != asked.json()["note"] {
            account["verified"] = false.into();
        }
        None
    });
    let mut tf = api.workspace();
    tf.apply(&account("note = \"a\""));
    api.put(
        "/accounts/7",
        json!({"id": 7, "note": "a", "verified": true}),
    );
    tf.apply(&account("note = \"b\""));
    assert_eq!(
        api.get("/accounts/7"),
        json!({"id": 7, "note": "b", "verified": false})
    );
}

#[test]
fn an_overlay_sends_all_else_back_as_it_came() {
    let (mut version, mut settings) = (
        0,
        r#"{"theme":"a","deep":{"x":1.10},"big":123456789012345678901}"#.to_owned(),
    );
    let mut is_broken = true;
    let api = Store::start(move |asked, _| {
        if asked.method == "PUT" {
            version += 1;
            if version == 1 {
                settings = settings.replace("\"x\"", "\"y\"");
                return Some(Answer::empty(412));
            }
            settings = asked.body.clone();
        } else if std::mem::take(&mut is_broken) {
            return Some(Answer::json(200, json!({"error": "try later"})));
        }
        Some(
            Answer::text(200, "application/json", &settings)
                .header("etag", format!("\"{version}\"")),
        )
    });
    api.workspace()
        .apply(&resource("fx_settings", "theme = \"b\""));
    let puts = Vec::from_iter(api.mock.asked().into_iter().filter(|it| it.method == "PUT"));
    assert_eq!(
        Vec::from_iter(puts.iter().map(|it| it.header("if-match"))),
        [Some("\"0\""), Some("\"1\"")]
    );
    assert_eq!(
        puts[1].body,
        r#"{"big":123456789012345678901,"deep":{"y":1.10},"theme":"b"}"#
    );
}

#[test]
fn create_only_holds_inside_an_object() {
    let api = Store::plain();
    let disk = |size, kind| account(&format!("disk = {{ size = {size}, kind = \"{kind}\" }}"));
    let mut tf = api.workspace();
    tf.apply(&disk(1, "ssd"));
    tf.apply(&disk(2, "ssd"));
    assert_eq!(last_body(&api), json!({"disk": {"size": 2}}));
    tf.plan(&disk(2, "hdd"))
        .assert_change("fx_account.it", Change::Replace);
}

#[test]
fn a_key_that_is_removed_goes_whether_maps_are_merged_or_replaced() {
    let replacing = Store::start(|asked, objects| {
        let account = objects
            .0
            .get_mut(&asked.target)
            .filter(|_| asked.method == "PATCH")?;
        account["labels"] = Json::Null;
        asked.body.contains("null").then(|| Answer::empty(422))
    });
    for api in [Store::plain(), replacing] {
        let mut tf = api.workspace();
        tf.apply(&account("labels = { a = 1, b = 2 }"));
        tf.apply(&account("labels = { a = 1 }"));
        assert_eq!(api.get("/accounts/7")["labels"], json!({"a": "1"}));
    }
}

#[test]
fn an_argument_that_does_not_take_is_named() {
    let api = Store::start(|asked, objects| {
        Some(Answer::json(
            200,
            objects
                .0
                .get(&asked.target)
                .filter(|_| asked.method == "PATCH")?
                .clone(),
        ))
    });
    let mut tf = api.workspace();
    tf.apply(&account("note = \"a\""));
    tf.try_apply(&account("note = \"b\""))
        .assert_warning_at("did not take effect", "note");
}

#[test]
fn what_only_the_create_returns_is_kept() {
    let told =
        json!({"token": "t0p", "codes": ["c"], "login": {"user": "u", "key": "k"}, "serial": 12});
    for mask in [Json::Null, json!("")] {
        let masked = json!({"token": mask, "codes": [], "login": {"user": "u", "key": mask}, "serial": "**"});
        let told_once = told.clone();
        let api = Store::start(move |asked, objects| {
            let whole = |part: &Json| {
                let mut whole = part.clone();
                (whole["id"], whole["name"], whole["uses"]) = (7.into(), "a".into(), 0.into());
                whole
            };
            (asked.method == "POST")
                .then(|| objects.0.insert("/credentials/7".into(), whole(&masked)))?;
            Some(Answer::json(201, whole(&told_once)))
        });
        let mut tf = api.workspace();
        tf.apply(&resource("fx_credential", "name = \"a\""));
        tf.apply(&resource("fx_credential", "name = \"b\""));
        for (name, value) in told.as_object().unwrap() {
            assert_eq!(stored(&tf)[name], *value);
        }
    }
}

#[test]
fn a_computed_value_of_another_type_taints_nothing() {
    let api = Store::start(|asked, objects| {
        let credential = json!({"id": 7, "name": "a", "uses": {"today": 1}, "serial": 1, "login": {"user": "u"}});
        (asked.method == "POST").then(|| {
            objects
                .0
                .insert("/credentials/7".into(), credential.clone())
        })?;
        Some(Answer::json(201, credential))
    });
    let applied = api
        .workspace()
        .apply(&resource("fx_credential", "name = \"a\""));
    applied
        .assert_warning("`uses` is of type number")
        .assert_value("fx_credential.it", "uses", Json::Null);
}

#[test]
fn a_long_secret_in_a_refusal_is_not_cut_into_view() {
    let api = Store::start(|asked, _| {
        Some(Answer::json(
            400,
            json!({"message": format!("bad: {}", asked.json()["password"])}),
        ))
    });
    let key = "private/key".repeat(300);
    let refused = api
        .workspace()
        .try_apply(&resource("fx_account", &format!("password = \"{key}\"")));
    let said = &refused.errors()[0].text;
    assert_contains(said, "bad: \"(sensitive)\"");
    assert_lacks(said, "private/key");
}
