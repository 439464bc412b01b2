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
    let repeated = json!({"name": "update_mask", "in": "query", "schema": {"type": "array"}});
    assert!(update_after(|it| it["parameters"] = json!([repeated]))["mask"].is_null());
    let with_commas = json!({"name": "update_mask", "in": "query", "type": "array"});
    assert_eq!(
        update_after(|it| it["parameters"] = json!([with_commas]))["mask"],
        "update_mask"
    );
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

fn with_schedule(schedule: Json) -> Json {
    let job =
        record(json!({"id": {"type": "string"}, "name": {"type": "string"}, "schedule": schedule}));
    with_body(&job)
}

fn with_body(job: &Json) -> Json {
    json!({"paths": {
        "/jobs": {"post": operation(Some(job), job)},
        "/jobs/{id}": {"get": operation(None, job), "put": operation(Some(job), job)},
    }})
}

fn names_in(resource: &Resource) -> Vec<String> {
    resource
        .object
        .all_fields()
        .into_iter()
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn a_choice_is_an_enum_unless_users_or_the_mapping_know_it_merged() {
    let description = with_schedule(json!({"oneOf": [object("minutes#!"), object("cron! zone")]}));
    let typed = found(description.clone(), "").resources.remove(0);
    assert!(typed.object.field("schedule").unwrap().rest.untagged);
    assert!(typed.object.field("schedule.cron.zone").is_some());

    let merged = found(
        description.clone(),
        "resources.job.fields.'schedule.zone'.sensitive = true",
    );
    assert!(
        merged.resources[0]
            .object
            .field("schedule.zone")
            .unwrap()
            .sensitive
    );

    for earlier in [merged, found(description.clone(), "")] {
        let again = found_after(surface_of(&earlier), description.clone(), "").unwrap();
        assert_eq!(
            names_in(&again.resources[0]),
            names_in(&earlier.resources[0])
        );
    }
}

#[test]
fn the_subtypes_of_a_body_are_variants_beside_its_own_fields() {
    let base = json!({"$ref": "#/components/schemas/Job"});
    let mut description = with_body(&base);
    description["components"]["schemas"] = json!({
        "Job": with(object("id name! kind!"), "discriminator", json!({"propertyName": "kind"})),
        "Copy": {"allOf": [base, object("target!")]},
        "Wipe": {"allOf": [base, object("depth#")]},
    });
    let job = found(description, "").resources.remove(0);
    assert_eq!(
        names_in(&job),
        [
            "id",
            "kind",
            "kind.copy",
            "kind.copy.target",
            "kind.wipe",
            "kind.wipe.depth",
            "name"
        ]
    );
    let kind = &job.object.field("kind").unwrap().rest;
    assert_eq!(
        (kind.name.as_deref(), kind.tag.as_deref()),
        (Some(""), Some("kind"))
    );
    assert_eq!(
        job.object.field("kind.copy").unwrap().rest.name.as_deref(),
        Some("Copy")
    );
}

#[test]
fn a_set_of_names_is_a_field_unless_its_list_has_pages() {
    let mut paths = things("name!", "name", "id name");
    paths["/things/{id}/tags"] =
        json!({"get": operation(None, &array(&json!({"type": "string"})))});
    paths["/things/{id}/tags/{tag}"] = json!({"put": {}, "delete": {}});
    let tags = only(paths.clone()).object.field("tags").cloned().unwrap();
    assert_eq!(tags.rest.at.as_deref(), Some("/things/{id}/tags/{tags}"));
    assert_eq!(tags.presence, Presence::OptionalComputed);

    paths["/things/{id}/tags"]["parameters"] = json!([in_query("page", "integer")]);
    let renamed = found(json!({"paths": paths}), "").resources.remove(0);
    assert!(renamed.object.field("tags").is_none());
}

#[test]
fn a_lone_post_is_what_the_mapping_names_it() {
    let paths = json!({"/users/{id}/tokens": {"post": operation(Some(&object("scope!")), &object("scope value"))}});
    let mapping = "actions.grant.operation = 'POST /users/{id}/tokens'\nephemerals.token.operation = 'POST /users/{id}/tokens'";
    let all = found(json!({"paths": paths}), mapping).resources;
    assert_eq!(
        (all[0].kind, names_in(&all[0])),
        (
            tfsdk_model::Kind::Action,
            vec!["user_id".to_owned(), "scope".to_owned()]
        )
    );
    assert_eq!(all[1].rest.path, "/users/{user_id}/tokens");
    assert!(all[1].object.field("value").unwrap().sensitive);
}

#[test]
fn a_variant_that_makes_several_objects_is_left_out() {
    let mut paths = things("name!", "name", "id name");
    let several = record(json!({"names": array(&json!({"type": "string"}))}));
    paths["/things/"]["post"] = operation(
        Some(&json!({"oneOf": [object("name!"), several]})),
        &object("id name"),
    );
    assert_eq!(names_in(&only(paths)), ["id", "name"]);
}
