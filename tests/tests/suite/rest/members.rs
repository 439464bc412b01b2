//! A set whose elements are each added and removed by a request of their own.

use super::patterns::workspace;
use super::store::{Store, stored};
use crate::resource;
use serde_json::json;
use std::collections::BTreeSet;
use tfsdk_tests::mock::Answer;

/// It takes names in any case and with or without `@home`, and refuses the request that is `refused`.
fn crews(refused: &'static str) -> Store {
    let mut members = BTreeSet::new();
    let api = Store::start(move |asked, _| {
        let name = asked.target.strip_prefix("/crews/c/members")?;
        let name = name.trim_start_matches('/').to_lowercase();
        let name = name.split(['@', '%']).next()?;
        if asked.line() == refused {
            return Some(Answer::json(422, json!({"message": "not that one"})));
        }
        match &*asked.method {
            "PUT" => members.insert(name.to_owned()),
            "DELETE" => members.remove(name),
            _ => return Some(Answer::json(200, json!(members))),
        };
        Some(Answer::empty(204))
    });
    api.put("/crews/c", json!({"name": "c"}));
    api.put("/crews/c/owners", json!(["ada"]));
    api
}

fn crew(members: &[&str]) -> String {
    resource("fx_crew", &format!("name = \"c\"\nmembers = {members:?}"))
}

#[test]
fn a_write_that_fails_stores_the_members_that_it_had_added_and_removed() {
    for (refused, left) in [
        ("PUT /crews/c/members/d", json!(["a", "b", "c"])),
        ("PUT /crews/c/members/e", json!(["a", "b", "c", "d"])),
        ("DELETE /crews/c/members/b", json!(["b", "c", "d", "e"])),
    ] {
        let api = crews(refused);
        let mut tf = workspace(&api.mock.url);
        tf.apply(&crew(&["a", "b", "c"]));
        tf.try_apply(&crew(&["c", "d", "e"]))
            .assert_error("not that one");
        assert_eq!(stored(&tf)["members"], left, "{refused}");
        tf.abandon();
    }
}

#[test]
fn a_member_that_is_written_another_way_is_not_lost() {
    let api = crews("");
    let mut tf = workspace(&api.mock.url);
    tf.apply(&crew(&["ada", "bob", "cy"]));
    api.writes();
    tf.try_apply(&crew(&["ADA", "bob@home", "dee"]))
        .assert_success();
    // Only those two are added again, after the three additions and the three removals.
    let writes = api.writes();
    assert_eq!(writes[6..], writes[..2]);
    tf.abandon();
}

#[test]
fn members_keep_their_order_and_a_destroy_removes_only_those_that_were_configured() {
    let api = crews("");
    let mut tf = workspace(&api.mock.url);
    tf.apply(&crew(&["z", "a"]));
    api.writes();
    tf.destroy();
    assert_eq!(
        api.writes(),
        ["DELETE /crews/c/members/z", "DELETE /crews/c/members/a"]
    );
}
