//! The patterns of `#[rest]` that a description shows.

use super::*;

/// The options of an update, once `change` has been made to its operation.
fn update_after(change: impl Fn(&mut Json)) -> Json {
    let mut paths = things("name!", "name", "id name etag");
    change(&mut paths["/things/{thing_id}"]["patch"]);
    options(&only(paths))["update"].clone()
}

#[test]
fn an_update_has_its_declared_media_type() {
    let body = |media_type: &str| json!({"content": {media_type: {"schema": object("name")}}});
    for media_type in [
        "application/merge-patch+json",
        "application/x-www-form-urlencoded",
        "multipart/form-data",
    ] {
        assert_eq!(
            update_after(|it| it["requestBody"] = body(media_type)),
            json!({"media_type": media_type})
        );
    }
    assert_eq!(
        update_after(|it| it["requestBody"] = body("application/json-patch+json")),
        json!({"json_patch": true})
    );
}

#[test]
fn a_mask_and_a_tag_are_found_among_the_parameters() {
    let masked = update_after(|it| {
        it["parameters"] = json!([{"name": "updateMask", "in": "query", "required": true}])
    });
    assert_eq!(masked, json!({"merge": true, "mask": "updateMask"}));
    let tagged =
        update_after(|it| it["parameters"] = json!([{"name": "If-Match", "in": "header"}]));
    assert_eq!(tagged, json!({"headers": {"If-Match": {"field": "etag"}}}));
}

#[test]
fn a_version_is_sent_back_unless_the_user_chooses_it() {
    let counted = only(things("name!", "name version#!", "id name version#"));
    assert_eq!(
        counted.object.field("version").unwrap().presence,
        Presence::Computed
    );
    assert_eq!(
        options(&counted)["update"]["body"],
        json!({"version": {"field": "version"}})
    );
    let chosen = only(things(
        "name! version#",
        "name version#!",
        "id name version#",
    ));
    assert!(chosen.object.field("version").unwrap().is_argument());
}
