//! What Terraform 1.16 adds to the protocol. No CLI that the tests run has it, so a client stands in for it.

use crate::{FIXTURE, fixture, resource};
use serde_json::{Value as Json, json};
use tfsdk_proto::tfplugin6 as pb;
use tfsdk_tests::call;
use tfsdk_tests::client::text;
use tfsdk_tests::host::Host;
use tfsdk_tests::process::{Process, command};
use tfsdk_tests::values::Resource;

const HOST: Option<pb::ClientCapabilities> = Some(pb::ClientCapabilities {
    deferral_allowed: false,
    write_only_attributes_allowed: true,
    store_planned_private: true,
    computed_blocks_allowed: true,
});

/// The provider itself, and one that forwards to it.
fn providers() -> [Process; 2] {
    [
        Process::start(command(FIXTURE).env("FX_RELEASE", "computed-blocks")),
        Process::start(command(FIXTURE).envs([
            ("FX_RELEASE", "half-ported"),
            ("FX_CHILD", FIXTURE),
            ("FX_CHILD_RELEASE", "computed-blocks"),
        ])),
    ]
}

async fn served(provider: &Process, name: &str) -> Resource {
    Resource::of(&provider.connect().await.configured().await, name).await
}

async fn plan_cluster(it: &Resource, prior: Json, pool: Json) -> Option<pb::DynamicValue> {
    let config = it.encode(&json!({"pool": pool}));
    let planned = call!(
        it.client,
        "PlanResourceChange",
        plan_resource_change {
            type_name: "fx_cluster".into(),
            prior_state: it.encode(&prior),
            proposed_new_state: config.clone(),
            config,
            client_capabilities: HOST,
        }
    )
    .await;
    assert_eq!(text(&planned.diagnostics), "");
    planned.planned_state
}

#[tokio::test]
async fn a_computed_block_is_declared_as_terraform_demands() {
    for provider in providers() {
        let client = provider.connect().await;
        let all = call!(client, "GetProviderSchema", get_provider_schema {}).await;
        let resource = all.resource_schemas["fx_cluster"].block.as_ref().unwrap();
        let pool = resource.block_types[0].block.as_ref().unwrap();
        let size = &pool.attributes[0];
        assert_eq!((resource.computed, pool.computed), (false, true));
        assert_eq!(
            (size.required, size.optional, size.computed),
            (false, true, true)
        );
    }
}

#[tokio::test]
async fn the_provider_chooses_a_block_that_is_left_out_and_keeps_it() {
    for provider in providers() {
        let it = served(&provider, "fx_cluster").await;
        let (chosen, written) = (json!({"pool": [{"size": 3}]}), json!([{"size": 5}]));
        let planned = plan_cluster(&it, Json::Null, Json::Null).await;
        assert!(it.decode(&planned).get("pool").is_unknown());

        let applied = call!(
            it.client,
            "ApplyResourceChange",
            apply_resource_change {
                type_name: "fx_cluster".into(),
                planned_state: planned,
                config: it.encode(&json!({"pool": []})),
            }
        )
        .await;
        assert_eq!(applied.new_state, it.encode(&chosen));
        assert_eq!(
            plan_cluster(&it, chosen.clone(), Json::Null).await,
            applied.new_state
        );
        assert_eq!(
            plan_cluster(&it, chosen, written.clone()).await,
            it.encode(&json!({"pool": written}))
        );
    }
}

#[tokio::test]
async fn the_second_plan_sees_the_private_fields_of_the_first() {
    for provider in providers() {
        let it = served(&provider, "fx_ticket").await;
        let plan = |planned_private| {
            call!(
                it.client,
                "PlanResourceChange",
                plan_resource_change {
                    type_name: "fx_ticket".into(),
                    proposed_new_state: it.encode(&json!({})),
                    config: it.encode(&json!({})),
                    client_capabilities: HOST,
                    planned_private,
                }
            )
        };
        let first = plan(Default::default()).await;
        assert_eq!(
            plan(first.planned_private).await.planned_state,
            first.planned_state
        );
        assert_ne!(
            plan(Default::default()).await.planned_state,
            first.planned_state
        );
    }
}

#[test]
fn an_older_cli_takes_the_block_only_if_it_is_written() {
    let mut tf = fixture(Host::TERRAFORM);
    tf.env("FX_RELEASE", "computed-blocks");
    tf.try_plan(&resource("fx_cluster", ""))
        .assert_error("Terraform 1.16 or later");
    tf.try_validate(&resource("fx_cluster", "pool {}"))
        .assert_error("`pool[0].size` is required");
    tf.apply(&resource("fx_cluster", "pool { size = 2 }"))
        .assert_value("fx_cluster.it", "pool.0.size", 2);
}
