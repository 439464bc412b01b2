//! A host's calls, from handshake to Shutdown, with no CLI. `scripts/check-platforms` makes them to
//! builds for other platforms, by naming an emulator and a build in the environment.

use serde_json::{Value as Json, json};
use std::env;
use std::fs;
use std::time::Duration;
use tfsdk_proto::tfplugin6::DynamicValue;
use tfsdk_test::block_on;
use tfsdk_tests::certificate::Credentials;
use tfsdk_tests::client::{Client, framed, text};
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::Resource;
use tfsdk_tests::{assert_contains, call, wait_until};
use tokio_rustls::rustls::version::{TLS12, TLS13};

const HOST: u8 = 1;
const STRANGER: u8 = 2;

fn is_windows() -> bool {
    env::var("TFSDK_EMULATED_PROVIDER").is_ok_and(|it| it.ends_with(".exe"))
}

fn start(protocols: &str) -> Process {
    let mut command = match env::var_os("TFSDK_EMULATOR") {
        Some(emulator) => command(emulator),
        None => command(crate::PROVIDER),
    };
    command.args(env::var_os("TFSDK_EMULATED_PROVIDER"));
    command.env("PLUGIN_CLIENT_CERT", Credentials::from_seed(HOST).pem());
    Process::start(command.env("PLUGIN_PROTOCOL_VERSIONS", protocols))
}

async fn connect(process: &Process) -> Client {
    let host = Some(Credentials::from_seed(HOST));
    let client = process.connect_tls(host, &TLS13).await.unwrap();
    client.configured().await
}

fn as_json(resource: &Resource, state: &Option<DynamicValue>) -> Json {
    let encoded = tfsdk::value::json::encode(&resource.decode(state)).unwrap();
    serde_json::from_slice(encoded.as_ref()).unwrap()
}

async fn create(resource: &Resource, config: Json) -> Option<DynamicValue> {
    let applied = resource.apply(&None, &resource.encode(&config)).await;
    assert_eq!(text(&applied.diagnostics), "");
    applied.new_state
}

async fn read(resource: &Resource, state: &Option<DynamicValue>) -> Json {
    let refreshed = resource.read(state).await;
    assert_eq!(text(&refreshed.diagnostics), "");
    as_json(resource, &refreshed.new_state)
}

/// In a process of its own, since a run never removes what it has just written.
async fn destroy(type_name: &str, state: &Option<DynamicValue>) {
    let process = start("6");
    let resource = Resource::of(&connect(&process).await, type_name).await;
    assert_eq!(text(&resource.apply(state, &None).await.diagnostics), "");
}

#[test]
fn only_the_host_is_served_over_either_protocol() {
    let network = if is_windows() { "tcp" } else { "unix" };
    for (protocol, method) in [("5", "GetSchema"), ("6", "GetProviderSchema")] {
        let process = start(protocol);
        assert_eq!(process.handshake[..3], ["1", protocol, network]);
        let schema = async |seed: Option<u8>, version| {
            let credentials = seed.map(Credentials::from_seed);
            let client = process.connect_tls(credentials, version).await?;
            client.send(method, framed(&[])).await
        };
        block_on(async {
            for version in [&TLS12, &TLS13] {
                let reply = schema(Some(HOST), version).await.unwrap();
                assert_contains(String::from_utf8_lossy(&reply[0]), "local_sensitive_file");
                assert!(schema(Some(STRANGER), version).await.is_err());
                assert!(schema(None, version).await.is_err());
            }
        });
    }
}

#[test]
fn a_file_is_planned_applied_read_and_destroyed() {
    let process = start("6");
    let path = process.scratch.path().join("new folder/grüße.txt");
    let config = json!({"filename": path, "content": "a\nb\n"});
    block_on(async {
        let file = Resource::of(&connect(&process).await, "local_file").await;
        let state = create(&file, config.clone()).await;
        assert_eq!(fs::read_to_string(&path).unwrap(), "a\nb\n");
        let stored = as_json(&file, &state);
        assert_eq!(stored["id"], "05dec960e24d918b8a73a1c53bcbbaac2ee5c2e0");
        assert_eq!(read(&file, &state).await, stored);
        let plan = file.plan(&state, &file.encode(&config)).await;
        assert_eq!(as_json(&file, &plan.planned_state), stored);

        fs::write(&path, "drifted").unwrap();
        assert_ne!(read(&file, &state).await, stored);
        fs::write(&path, "a\nb\n").unwrap();
        destroy("local_file", &state).await;
        assert!(!path.exists());
        assert_eq!(read(&file, &state).await, Json::Null);
    });
}

#[test]
fn a_directory_is_applied_read_and_destroyed() {
    let process = start("6");
    let path = process.scratch.path().join("a/b");
    block_on(async {
        let directory = Resource::of(&connect(&process).await, "local_directory").await;
        let state = create(&directory, json!({"path": path})).await;
        assert!(path.is_dir());
        assert_eq!(read(&directory, &state).await, as_json(&directory, &state));
        destroy("local_directory", &state).await;
        assert!(!path.exists());
    });
}

/// Writes the file `started`, and never ends.
fn endless_command() -> Json {
    if is_windows() {
        let script = "echo >started & for /l %i in (1,0,2) do rem";
        json!({"command": "cmd", "arguments": ["/c", script]})
    } else {
        json!({"command": "sh", "arguments": ["-c", ": >started; exec sleep 600"]})
    }
}

#[test]
fn stop_interrupts_a_command_and_shutdown_ends_the_process() {
    let mut process = start("6");
    let started = process.scratch.path().join("started");
    block_on(async {
        let client = connect(&process).await;
        let config = DynamicValue {
            json: endless_command().to_string().into(),
            ..Default::default()
        };
        let lookup = call!(
            client,
            "ReadDataSource",
            read_data_source {
                type_name: "local_command".into(),
                config: Some(config)
            }
        );
        tokio::pin!(lookup);
        while !started.exists() {
            let early = tokio::time::timeout(Duration::from_millis(20), &mut lookup).await;
            assert_eq!(early.ok().map(|it| text(&it.diagnostics)), None);
        }
        client.send("StopProvider", framed(&[])).await.unwrap();
        assert_contains(text(&lookup.await.diagnostics), "nterrupted");
        client.send("Shutdown", framed(&[])).await.unwrap();
    });
    wait_until("the provider ends", || {
        process.child.try_wait().unwrap().is_some()
    });
    assert!(process.child.wait().unwrap().success());
}
