//! Exactly what a fallback is sent, and what the host gets back.

use super::mock::Mocked;
use bytes::Bytes;
use prost::Message;
use tfsdk::value::{Type, json, msgpack};
use tfsdk_proto::{tfplugin5 as v5, tfplugin6 as pb};
use tfsdk_tests::client::{framed, text};
use tfsdk_tests::{assert_contains, call, is_running, wait_until};

/// Field 1000, which no protocol has yet.
const FROM_THE_FUTURE: &[u8] = b"\xc2\x3e\x03new";
const NULL: &[u8] = b"\xc0";
const EMPTY_OBJECT: &[u8] = b"\x80";

fn value(msgpack: &[u8]) -> Option<pb::DynamicValue> {
    Some(pb::DynamicValue {
        msgpack: Bytes::copy_from_slice(msgpack),
        ..Default::default()
    })
}

/// It has every capability, and says so in its schema.
async fn modern() -> Mocked {
    let mocked = Mocked::start().await;
    let schema = v5::get_provider_schema::Response {
        server_capabilities: Some(pb::ServerCapabilities {
            plan_destroy: true,
            get_provider_schema_optional: true,
            move_resource_state: true,
            generate_resource_config: true,
        }),
        ..Default::default()
    };
    mocked.reply("GetSchema", schema.encode_to_vec());
    mocked
}

/// It has no capability, and serves only its schema.
async fn old(block: v5::schema::Block) -> Mocked {
    let mocked = Mocked::start().await;
    let schema = v5::Schema {
        version: 0,
        block: Some(block),
    };
    let all = v5::get_provider_schema::Response {
        resource_schemas: [("a_b".into(), schema)].into(),
        ..Default::default()
    };
    mocked.reply("GetSchema", all.encode_to_vec());
    mocked
}

#[tokio::test]
async fn every_call_about_a_type_passes_byte_for_byte() {
    let mocked = modern().await;
    let service = tfsdk_tests::checkout().join("proto/proto/tfplugin6.proto");
    let service = std::fs::read_to_string(service).unwrap();
    let lines = service.lines().map(str::trim);
    let methods = lines.filter_map(|line| line.strip_prefix("rpc ")?.split('(').next());
    let methods = methods.filter(|it| !it.starts_with("Get") && !it.contains("Provider"));
    let methods: Vec<_> = methods.collect();
    assert_eq!(methods.len(), 21);

    let request = [b"\x0a\x03a_b", FROM_THE_FUTURE].concat();
    let plan = pb::plan_resource_change::Response {
        legacy_type_system: true,
        planned_private: "opaque".into(),
        deferred: Some(pb::Deferred { reason: 3 }),
        ..Default::default()
    };
    let reply = [FROM_THE_FUTURE, &plan.encode_to_vec()].concat();
    for method in methods {
        let in_protocol_5 = match method {
            "ValidateResourceConfig" => "ValidateResourceTypeConfig",
            "ValidateDataResourceConfig" => "ValidateDataSourceConfig",
            same => same,
        };
        mocked.reply(in_protocol_5, reply.clone());
        let replies = mocked.client.send(method, framed(&request)).await.unwrap();
        assert_eq!(replies, [&reply[..]], "{method}");
        let received = mocked.take_calls().pop().unwrap();
        assert_eq!(received, (in_protocol_5.into(), request.clone().into()));
    }
}

#[tokio::test]
async fn the_provider_block_is_sent_once_when_it_is_first_needed() {
    let mocked = modern().await;
    let client = &mocked.client;
    let warned = pb::configure_provider::Response {
        diagnostics: vec![pb::Diagnostic {
            severity: pb::diagnostic::Severity::Warning.into(),
            summary: "Old API".into(),
            ..Default::default()
        }],
    };
    mocked.reply("Configure", warned.encode_to_vec());
    for method in ["PrepareProviderConfig", "ReadDataSource", "Stop"] {
        mocked.reply(method, []);
    }
    let configure = pb::configure_provider::Request {
        config: value(b"\x81\xa4host\xa1h"),
        ..Default::default()
    };
    let configure = [&configure.encode_to_vec(), FROM_THE_FUTURE].concat();
    call!(
        client,
        "ValidateProviderConfig",
        validate_provider_config {}
    )
    .await;
    client
        .send("ConfigureProvider", framed(&configure))
        .await
        .unwrap();
    call!(client, "StopProvider", stop_provider {}).await;
    assert!(!mocked.process.scratch.path().join("child").exists());

    let read = || {
        call!(
            client,
            "ReadDataSource",
            read_data_source {
                type_name: "a_b".into()
            }
        )
    };
    let (first, second) = tokio::join!(read(), read());
    assert_eq!(
        text(&[first.diagnostics, second.diagnostics].concat()),
        "Old API: This is about the provider block.\n"
    );
    call!(client, "StopProvider", stop_provider {}).await;
    let (methods, requests): (Vec<_>, Vec<_>) = mocked.take_calls().into_iter().unzip();
    assert_eq!(
        methods.join(" "),
        "PrepareProviderConfig Configure ReadDataSource ReadDataSource Stop"
    );
    assert_eq!(requests[1], configure);
}

#[tokio::test]
async fn an_old_fallback_is_asked_for_its_schema_first_and_plans_no_destroy() {
    let mocked = old(Default::default()).await;
    let plan = |proposed| {
        call!(
            mocked.client,
            "PlanResourceChange",
            plan_resource_change {
                type_name: "a_b".into(),
                prior_private: "kept".into(),
                proposed_new_state: value(proposed),
            }
        )
    };
    let destroy = plan(NULL).await;
    assert_eq!(text(&destroy.diagnostics), "");
    assert_eq!(destroy.planned_state, value(NULL));
    assert_eq!(destroy.planned_private, "kept");
    assert_eq!(mocked.take_methods(), ["GetSchema"]);

    mocked.reply("PlanResourceChange", []);
    plan(EMPTY_OBJECT).await;
    assert_eq!(mocked.take_methods(), ["PlanResourceChange"]);
}

#[tokio::test]
async fn an_old_fallback_is_described_in_spite_of_the_calls_that_it_lacks() {
    let mocked = old(Default::default()).await;
    let client = &mocked.client;
    let identities = call!(
        client,
        "GetResourceIdentitySchemas",
        get_resource_identity_schemas {}
    );
    assert_eq!(identities.await, Default::default());
    assert_eq!(
        call!(client, "GetFunctions", get_functions {}).await,
        Default::default()
    );
    let metadata = call!(client, "GetMetadata", get_metadata {}).await;
    assert_eq!(metadata.resources[0].type_name, "a_b");
    assert!(metadata.server_capabilities.unwrap().plan_destroy);

    let functions = pb::get_functions::Response {
        functions: [("late".into(), Default::default())].into(),
        ..Default::default()
    };
    mocked.reply("GetFunctions", functions.encode_to_vec());
    assert_eq!(
        call!(client, "GetFunctions", get_functions {}).await,
        functions
    );
}

#[tokio::test]
async fn a_call_that_fails_says_so_and_a_read_keeps_its_state() {
    let mocked = modern().await;
    let client = &mocked.client;
    let read = call!(
        client,
        "ReadResource",
        read_resource {
            type_name: "a_b".into(),
            current_state: value(EMPTY_OBJECT),
            private: "kept".into(),
        }
    );
    let read = read.await;
    assert_contains(text(&read.diagnostics), "does not serve ReadResource");
    assert_eq!(read.new_state, value(EMPTY_OBJECT));
    assert_eq!(read.private, "kept");

    let called = call!(client, "CallFunction", call_function { name: "f".into() }).await;
    assert_contains(called.error.unwrap().text, "does not serve CallFunction");
    let request = pb::list_resource::Request::default();
    let event: pb::list_resource::Event = client.call("ListResource", request).await;
    assert_contains(text(&event.diagnostic), "does not serve ListResource");
}

#[tokio::test]
async fn configuration_is_generated_for_an_old_fallback_as_terraform_would() {
    let attribute = |name: &str, optional, computed| v5::schema::Attribute {
        name: name.into(),
        optional,
        computed,
        deprecated: name == "legacy",
        ..Default::default()
    };
    let inner = v5::schema::Block {
        attributes: vec![attribute("id", true, true), attribute("etag", false, true)],
        ..Default::default()
    };
    let mut block = inner.clone();
    block
        .attributes
        .extend(["legacy", "note"].map(|name| attribute(name, true, false)));
    block.attributes.push(attribute("name", false, false));
    block.block_types.push(v5::schema::NestedBlock {
        type_name: "rule".into(),
        block: Some(inner),
        nesting: v5::schema::nested_block::NestingMode::List.into(),
        ..Default::default()
    });
    let ty = Type::from_json(
        br#"["object", {"id": "string", "etag": "string", "legacy": "string", "note": "string", "name": "string",
            "rule": ["list", ["object", {"id": "string", "etag": "string"}]]}]"#,
    );
    let ty = ty.unwrap();
    let decoded = |text: &str| json::decode(text.as_bytes(), &ty).unwrap();
    let state = decoded(
        r#"{"id": "1", "etag": "e", "legacy": "l", "note": "", "name": "", "rule": [{"id": "2", "etag": "e"}]}"#,
    );

    let mocked = old(block).await;
    let generated = call!(
        mocked.client,
        "GenerateResourceConfig",
        generate_resource_config {
            type_name: "a_b".into(),
            state: value(&msgpack::encode(&state, &ty).unwrap()),
        }
    );
    let config = generated.await.config.unwrap().msgpack;
    let expected = decoded(r#"{"name": "", "rule": [{"id": "2"}]}"#);
    assert_eq!(msgpack::decode(&config, &ty).unwrap(), expected);
}

#[tokio::test]
async fn a_schema_of_tens_of_megabytes_passes() {
    let description = "x".repeat(60 << 20);
    let mocked = old(v5::schema::Block {
        description,
        ..Default::default()
    })
    .await;
    let all = call!(mocked.client, "GetProviderSchema", get_provider_schema {}).await;
    let block = all.resource_schemas["a_b"].block.as_ref().unwrap();
    assert_eq!(block.description.len(), 60 << 20);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fallback_that_ignores_shutdown_is_killed() {
    let mut mocked = modern().await;
    call!(mocked.client, "GetFunctions", get_functions {}).await;
    let child = std::fs::read_to_string(mocked.process.scratch.path().join("child")).unwrap();
    mocked.client.send("Shutdown", framed(&[])).await.unwrap();
    assert!(mocked.process.child.wait().unwrap().success());
    wait_until("the fallback has ended", || !is_running(&child));
}

/// A Go provider blocks if that stream is not read.
#[tokio::test(flavor = "multi_thread")]
async fn what_a_fallback_prints_into_its_stdio_stream_is_logged() {
    let mocked = modern().await;
    mocked.reply("StreamStdio", b"\x08\x01\x12\x07printed");
    call!(mocked.client, "GetFunctions", get_functions {}).await;
    wait_until("it is logged", || mocked.stderr() == "printed\n");
}
