//! Malformed and oversized requests, sent to a real process under a cap on memory.

use crate::FIXTURE;
use prost::Message;
use serde_json::json;
use std::collections::BTreeMap;
use tfsdk_proto::tfplugin6 as pb;
use tfsdk_tests::client::{Client, framed, text};
use tfsdk_tests::process::{Process, limited};
use tfsdk_tests::values::{Resource, packed};
use tfsdk_tests::{assert_contains, assert_lacks, call};

async fn capped() -> (Process, Client) {
    let process = Process::start(&mut limited(FIXTURE, "-d 700000"));
    let client = process.connect().await;
    (process, client)
}

/// `fx_echo` with this msgpack as its `input`.
fn echo(input: &[u8]) -> Vec<u8> {
    [b"\x82\xa6output\xc0\xa5input", input].concat()
}

fn typed(description: &str, value: &[u8]) -> Vec<u8> {
    echo(
        &[
            b"\x92\xc6",
            &(description.len() as u32).to_be_bytes()[..],
            description.as_bytes(),
            value,
        ]
        .concat(),
    )
}

#[tokio::test]
async fn bad_msgpack_is_named_and_drops_nothing_from_state() {
    let (_process, client) = capped().await;
    let resource = Resource::of(&client.configured().await, "fx_echo").await;
    let deep_type = format!(
        "{}\"bool\"{}",
        "[\"list\",".repeat(100_000),
        "]".repeat(100_000)
    );
    let cases = [
        (echo(b""), "`input`: the msgpack data is truncated"),
        (echo(b"\xc0\xc0"), "1 bytes follow the end"),
        (echo(b"\xc1"), "not msgpack"),
        (
            b"\x81\xa5input\xc0".to_vec(),
            "`output`: the attribute is missing",
        ),
        (
            b"\x81\xa5other\xc0".to_vec(),
            "`other`: there is no such attribute",
        ),
        (b"\x82\xa5input\xc0\xa5input\xc0".to_vec(), "appears twice"),
        (b"\x81\x01\xc0".to_vec(), "expected a key"),
        (b"\x90".to_vec(), "expected an object, found an array"),
        (
            typed(r#"["list","bool"]"#, b"\x92\xc3\xa7hunter2"),
            "`input[1]`: expected a bool, found a string",
        ),
        (
            typed(r#"["list","bool"]"#, b"\xdd\xff\xff\xff\xff\xc3"),
            "a length in it is wrong",
        ),
        (
            typed(r#""string""#, b"\xdb\xff\xff\xff\xffabc"),
            "a length in it is wrong",
        ),
        (
            typed(r#"["tuple",["bool"]]"#, b"\x90"),
            "a tuple of 1 elements, found 0",
        ),
        (typed(r#""number""#, b"\xcb\x7f\xf8\0\0\0\0\0\0"), "NaN"),
        (
            typed(r#""number""#, b"\xa7hunter2"),
            "expected a decimal number",
        ),
        (
            typed(r#""number""#, b"\xab1e999999999"),
            "past the limit of 4096 digits",
        ),
        (
            typed(r#"["lisp","bool"]"#, b"\xc0"),
            "invalid type description",
        ),
        (
            typed(r#"["list""#, b"\xc0"),
            "invalid type description: EOF",
        ),
        (typed(&deep_type, b"\xc0"), "the limit of 128 levels"),
        (
            echo(&b"\x92\xc4\x09\"dynamic\"".repeat(100_000)),
            "the limit of 128 levels",
        ),
    ];
    for (bytes, message) in cases {
        let state = packed(bytes);
        let read = resource.read(&state).await;
        assert_contains(text(&read.diagnostics), message);
        assert_lacks(text(&read.diagnostics), "hunter2");
        assert!(read.new_state == state);
        let deleted = call!(
            resource.client,
            "ApplyResourceChange",
            apply_resource_change {
                type_name: "fx_echo".into(),
                prior_state: state.clone()
            }
        )
        .await;
        assert_contains(text(&deleted.diagnostics), message);
        assert!(deleted.new_state == state);
    }
    assert_eq!(
        text(
            &resource
                .read(&packed(typed(r#""bool""#, b"\xc3")))
                .await
                .diagnostics
        ),
        ""
    );
}

#[tokio::test]
async fn bad_stored_json_is_named() {
    let (_process, client) = capped().await;
    let wide_object: BTreeMap<_, _> = (0..1000).map(|name| (name, "bool")).collect();
    let input =
        |ty: &str, value: &str| format!(r#"{{"input": {{"type": {ty}, "value": {value}}}}}"#);
    let cases = [
        (r#"{"input": "#.to_owned(), "invalid JSON"),
        ("null".to_owned(), "It is null"),
        (r#""hunter2""#.to_owned(), "expected an object"),
        (
            r#"{"input": {"value": 1}}"#.to_owned(),
            "`input`: expected both `type` and `value`",
        ),
        (
            input(r#"["map","number"]"#, r#"{"k": "hunter2"}"#),
            r#"`input["k"]`: expected a decimal number"#,
        ),
        (
            input(r#"["list","bool"]"#, r#""hunter2""#),
            "`input`: expected a list",
        ),
        (
            input(r#""number""#, &"9".repeat(1_000_000)),
            "past the limit",
        ),
        (
            input(r#"["list","bool"]"#, &"[".repeat(1_000_000)),
            "invalid JSON",
        ),
        (
            input(
                &json!(["list", ["object", wide_object]]).to_string(),
                &format!("[{}{{}}]", "{},".repeat(5000)),
            ),
            "the limit of 4000000 attributes",
        ),
    ];
    let flat = pb::RawState {
        flatmap: [("id".into(), "1".into())].into(),
        ..Default::default()
    };
    let cases = cases.map(|(json, message)| {
        (
            pb::RawState {
                json: json.into(),
                ..Default::default()
            },
            message,
        )
    });
    for (raw, message) in cases
        .into_iter()
        .chain([(flat, "flat format of Terraform 0.11")])
    {
        let reply = call!(
            client,
            "UpgradeResourceState",
            upgrade_resource_state {
                type_name: "fx_echo".into(),
                raw_state: Some(raw)
            }
        )
        .await;
        assert_contains(text(&reply.diagnostics), message);
        assert_lacks(text(&reply.diagnostics), "hunter2");
    }
}

#[tokio::test]
async fn bad_private_bytes_are_named_and_kept() {
    let (_process, client) = capped().await;
    let resource = Resource::of(&client.configured().await, "fx_faulty").await;
    let current_state = resource.encode(&json!({"script": "", "id": "1"}));
    for (private, message) in [
        (b"\xff\x00".to_vec(), "invalid JSON"),
        (b"[1]".to_vec(), "expected a map"),
        (
            br#"{"attempts": "!"}"#.to_vec(),
            "`attempts` is not base64 of JSON",
        ),
        (
            br#"{"attempts": "Imh1bnRlcjIi"}"#.to_vec(),
            "the private field `attempts` is invalid: expected u32",
        ),
    ] {
        let read = call!(
            resource.client,
            "ReadResource",
            read_resource {
                type_name: "fx_faulty".into(),
                current_state: current_state.clone(),
                private: private.clone().into(),
            }
        )
        .await;
        assert_contains(text(&read.diagnostics), message);
        assert!(read.new_state == current_state && read.private == private);
    }
}

#[tokio::test]
async fn calls_out_of_order_or_about_nothing_are_named() {
    let (_process, client) = capped().await;
    let resource = Resource::of(&client, "fx_echo").await;
    let state = resource.encode(&json!({}));
    let early = resource.read(&state).await;
    assert_contains(text(&early.diagnostics), "The provider is not configured");
    assert_eq!(early.new_state, state);

    let client = client.configured().await;
    let unknown = Resource {
        name: "fx_nothing".into(),
        ..resource
    }
    .read(&state)
    .await;
    assert_contains(
        text(&unknown.diagnostics),
        "This provider has no resource \"fx_nothing\"",
    );
    assert_eq!(unknown.new_state, state);
    let close = call!(
        client,
        "CloseEphemeralResource",
        close_ephemeral_resource {
            type_name: "fx_lease".into(),
            private: Some("7".into())
        }
    )
    .await;
    assert_contains(text(&close.diagnostics), "is not open");
    let call = call!(
        client,
        "CallFunction",
        call_function {
            name: "echo".into()
        }
    )
    .await;
    assert_contains(
        call.error.unwrap().text,
        "takes 1 arguments, but was given 0",
    );
    let raw_state = Some(pb::RawState {
        json: "{}".into(),
        ..Default::default()
    });
    let future = call!(
        client,
        "UpgradeResourceState",
        upgrade_resource_state {
            type_name: "fx_echo".into(),
            version: 9,
            raw_state
        }
    )
    .await;
    assert_contains(text(&future.diagnostics), "upgrade the provider");
}

#[tokio::test]
async fn bad_framing_is_named() {
    let (_process, client) = capped().await;
    for (body, message) in [
        (framed(b"\x0a\xff"), "Invalid request"),
        (b"\0\0\0\0\x09abc".to_vec(), "Invalid request"),
        (b"\0\x7f\xff\xff\xff".to_vec(), "Its message is cut short"),
        (b"\0\x80\0\0\0".to_vec(), "A message may hold 2 GiB"),
        (b"\x01\0\0\0\0".to_vec(), "It is compressed"),
        (framed(b"").repeat(2), "more than one message"),
        (Vec::new(), "It has no message"),
    ] {
        let reply = pb::read_resource::Response::decode(
            client.send("ReadResource", body).await.unwrap().remove(0),
        )
        .unwrap();
        assert_contains(text(&reply.diagnostics), message);
    }
}

#[tokio::test]
async fn values_may_come_as_json() {
    let (_process, client) = capped().await;
    let resource = Resource::of(&client.configured().await, "fx_echo").await;
    let json = json!({"input": {"type": ["set", "string"], "value": ["a"]}});
    let read = resource
        .read(&Some(pb::DynamicValue {
            json: json.to_string().into(),
            ..Default::default()
        }))
        .await;
    assert_eq!(read.new_state, resource.encode(&json));
}
