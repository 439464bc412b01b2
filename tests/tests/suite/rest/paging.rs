use super::{client, context};
use serde_json::{Value as Json, json};
use tfsdk_rest::{Method, Paging};
use tfsdk_test::block_on;
use tfsdk_tests::assert_contains;
use tfsdk_tests::mock::{Answer, Mock};

fn page(body: Json) -> Answer {
    Answer::json(200, body)
}

fn list(api: &Mock, paging: Paging) -> tfsdk::Result<Option<Vec<Json>>> {
    block_on(
        client(api)
            .request(Method::GET, "/a", &[])?
            .pages(Some(paging))
            .all(&context()),
    )
}

#[track_caller]
fn assert_lists_three<const N: usize>(paging: Paging, pages: [Answer; N], targets: [&str; N]) {
    let api = Mock::in_turn(pages);
    assert_eq!(list(&api, paging).unwrap().unwrap(), [1, 2, 3]);
    assert_eq!(
        Vec::from_iter(api.asked().into_iter().map(|it| it.target)),
        targets
    );
}

#[test]
fn a_short_page_is_not_the_last() {
    assert_lists_three(
        Paging::page("p").size("n", 9),
        [json!([1, 2]), json!([3]), json!([])].map(page),
        ["/a?n=9&p=1", "/a?n=9&p=2", "/a?n=9&p=3"],
    );
}

#[test]
fn a_total_saves_the_empty_page() {
    let pages = || [json!([1, 2]), json!([3])].map(|it| page(it).header("x-total-count", 3));
    assert_lists_three(Paging::offset("skip"), pages(), ["/a", "/a?skip=2"]);
    assert_lists_three(Paging::page_from_zero("p"), pages(), ["/a?p=0", "/a?p=1"]);
}

#[test]
fn a_cursor_is_followed_past_an_empty_page() {
    let pages = [
        json!({"data": [1, 2], "meta": {"next": "a&b"}}),
        json!({"data": [], "meta": {"next": "c"}}),
        json!({"data": [3], "meta": {"next": ""}}),
    ];
    assert_lists_three(
        Paging::cursor("after", "meta.next"),
        pages.map(page),
        ["/a", "/a?after=a%26b", "/a?after=c"],
    );
}

#[test]
fn links_are_followed() {
    let links = r#"</a?ids=0,1>; rel="prev", </a?ids=3,4>; rel="next""#;
    assert_lists_three(
        Paging::link_header(),
        [page(json!([1, 2])).header("link", links), page(json!([3]))],
        ["/a", "/a?ids=3,4"],
    );
    let pages = [
        json!({"results": [1, 2], "next": "/b"}),
        json!({"results": [3], "next": null}),
    ];
    assert_lists_three(Paging::next_url("next"), pages.map(page), ["/a", "/b"]);
}

#[test]
fn a_404_or_an_empty_page_ends_a_list() {
    assert_lists_three(
        Paging::page("p"),
        [page(json!([1, 2, 3])), Answer::empty(404)],
        ["/a?p=1", "/a?p=2"],
    );
    let linked = |items, next| page(items).header("link", format!("</a?page={next}>; rel=next"));
    assert_lists_three(
        Paging::link_header(),
        [linked(json!([1, 2, 3]), 2), linked(json!([]), 3)],
        ["/a", "/a?page=2"],
    );
}

#[test]
fn paging_that_loops_is_an_error() {
    let ignores_the_parameter = Mock::in_turn([page(json!([1]))]);
    assert_contains(
        list(&ignores_the_parameter, Paging::page("p")).unwrap_err(),
        "paging loops",
    );
    let stuck = Mock::in_turn([page(json!({"data": [], "next": "same"}))]);
    assert_contains(
        list(&stuck, Paging::cursor("after", "next")).unwrap_err(),
        "paging loops",
    );
}

#[test]
fn a_reply_with_two_arrays_is_not_guessed_at() {
    let api = Mock::in_turn([page(json!({"errors": [], "result": [1]}))]);
    assert_contains(
        list(&api, Paging::none()).unwrap_err(),
        "must say where they are",
    );
}
