//! The provider block.

use crate::{FIXTURE, fixture, late, resource, take_calls};
use serde_json::json;
use tfsdk::value::{Type, Value, msgpack};
use tfsdk_test::Change;
use tfsdk_tests::host::Host;
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::{Resource, packed};
use tfsdk_tests::{call, run_under};

const INFO: &str =
    "data \"fx_info\" \"it\" {}\noutput \"info\" { value = data.fx_info.it.summary }\n";

fn arguments_fall_back_to_the_environment_then_the_default(host: Host) {
    let mut tf = fixture(host);
    tf.apply(INFO).assert_output("info", "north None None None");
    tf.env("FX_REGION", "south")
        .env("FX_RETRIES", " 3\r")
        .env("FX_TOKEN", "12345");
    let aliased = r#"
        provider "fx" {
          alias = "other"
          region = "north"
          retries = 9
        }
        data "fx_info" "other" { provider = fx.other }
        output "other" { value = data.fx_info.other.summary }
    "#;
    tf.apply(&format!("{INFO}{aliased}"))
        .assert_output("info", "south Some(3) Some(5) None")
        .assert_output("other", "north Some(9) Some(5) None");
    tf.env("FX_RETRIES", "300")
        .env("FX_REGION", "west")
        .try_plan(INFO)
        .assert_error("FX_RETRIES is invalid for `retries`: expected a whole number from 0 to 255")
        .assert_error("`region` must be");
}

fn a_missing_argument_names_its_variable(host: Host) {
    let mut tf = fixture(host);
    let hcl = "provider \"fx\" {}\ndata \"fx_nothing\" \"it\" {}";
    tf.env("FX_RELEASE", "strict")
        .try_validate(hcl)
        .assert_success();
    tf.try_plan(hcl)
        .assert_error("Set `token` in the provider block, or the environment variable FX_TOKEN");
}

fn a_first_plan_works_while_the_configuration_is_unknown(host: Host) {
    let provider = |region: &str| {
        late(&format!("{region:?}")) + "provider \"fx\" { region = terraform_data.late.output }\n"
    };
    let resources = resource("fx_hooked", "name = \"app\"") + &resource("fx_remote", "");
    let mut tf = fixture(host);
    tf.plan(&(provider("south") + &resources))
        .assert_unknown("fx_hooked.it", "url");
    let with_lease =
        tf.try_plan(&(provider("south") + "ephemeral \"fx_lease\" \"it\" { name = \"n\" }"));
    assert_eq!(
        with_lease
            .assert_warning("Ephemeral resource not opened")
            .succeeded(),
        host == Host::TERRAFORM
    );
    tf.apply(&(provider("south") + &resources)).assert_value(
        "fx_hooked.it",
        "url",
        "https://app.south",
    );

    take_calls(&tf);
    let unknown_again = provider("north") + &resources;
    tf.plan(&unknown_again)
        .assert_warning("argument `region` is not known until apply")
        .assert_change("fx_remote.it", Change::None);
    assert!(take_calls(&tf).is_empty());
    tf.try_plan(&format!("{unknown_again}{INFO}"))
        .assert_error("Its argument `region` depends on");
    let import = "resource \"fx_remote\" \"new\" {}\nimport {\nto = fx_remote.new\nid = \"1\"\n}";
    tf.try_plan(&format!("{unknown_again}{import}"))
        .assert_error("Its argument `region` depends on");
}

/// No stable CLI allows deferral while planning.
#[tokio::test]
async fn defers_where_the_host_allows_it() {
    use tfsdk_proto::tfplugin6::{ClientCapabilities, deferred::Reason};
    let process = Process::start(&mut command(FIXTURE));
    let client = process.connect().await;
    let ty = Type::from_json(
        br#"["object", {"token": "string", "region": "string", "retries": "number"}]"#,
    )
    .unwrap();
    let config = packed(
        msgpack::encode(&Value::Map([("token".into(), Value::UNKNOWN)].into()), &ty).unwrap(),
    );
    call!(client, "ConfigureProvider", configure_provider { config }).await;

    let client_capabilities = Some(ClientCapabilities {
        deferral_allowed: true,
        ..Default::default()
    });
    let state = Resource::of(&client, "fx_echo").await.encode(&json!({}));
    let read = call!(
        client,
        "ReadResource",
        read_resource {
            type_name: "fx_echo".into(),
            current_state: state.clone(),
            client_capabilities
        }
    )
    .await;
    let plan = call!(
        client,
        "PlanResourceChange",
        plan_resource_change {
            type_name: "fx_echo".into(),
            config: state.clone(),
            client_capabilities
        }
    )
    .await;
    let import = call!(
        client,
        "ImportResourceState",
        import_resource_state {
            type_name: "fx_remote".into(),
            client_capabilities
        }
    )
    .await;
    let data = call!(
        client,
        "ReadDataSource",
        read_data_source {
            type_name: "fx_info".into(),
            client_capabilities
        }
    )
    .await;
    assert_eq!(read.new_state, state);
    for deferred in [read.deferred, plan.deferred, import.deferred, data.deferred] {
        assert_eq!(deferred.unwrap().reason(), Reason::ProviderConfigUnknown);
    }
}

run_under!(both_clis_and_protocols: arguments_fall_back_to_the_environment_then_the_default);
run_under!(both_clis: a_missing_argument_names_its_variable, a_first_plan_works_while_the_configuration_is_unknown);
