//! How lists are paged.

use super::*;

/// Of a list that takes these parameters, and has these properties beside its items.
fn paging(parameters: Json, mut beside: Json) -> Json {
    let mut paths = things("name!", "name", "id name");
    beside["items"] = array(&object("id name"));
    paths["/things/"]["get"] = with(operation(None, &record(beside)), "parameters", parameters);
    options(&only(paths))["list"]["paging"].clone()
}

#[test]
fn a_link_to_the_next_page_wins_over_counting() {
    let links = json!({"links": record(json!({"pages": object("next")}))});
    assert_eq!(
        paging(json!([in_query("page", "integer")]), links),
        json!({"next_url": "links.pages.next"})
    );
}

#[test]
fn a_cursor_may_be_inside_an_object() {
    let paging = paging(
        json!([in_query("continue", "string")]),
        json!({"metadata": object("continue")}),
    );
    assert_eq!(paging, json!({"cursor": ["continue", "metadata.continue"]}));
}

#[test]
fn first_is_an_offset_only_beside_a_size() {
    let [first, max] = ["first", "max"].map(|it| in_query(it, "integer"));
    assert_eq!(
        paging(json!([first, max]), json!({})),
        json!({"offset": "first"})
    );
    assert_eq!(paging(json!([first]), json!({})), Json::Null);
}
