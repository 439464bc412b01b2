//! Values for direct calls, written as JSON.

use crate::call;
use crate::client::{Client, text};
use std::collections::BTreeMap;
use tfsdk::value::{Type, Value, json, msgpack};
use tfsdk_proto::tfplugin6::schema::{Attribute, Block};
use tfsdk_proto::tfplugin6::{self as pb, DynamicValue};

fn nested(mode: i32, attributes: BTreeMap<String, Type>) -> Type {
    let object = Box::new(Type::Object(attributes));
    match pb::schema::nested_block::NestingMode::try_from(mode)
        .unwrap()
        .as_str_name()
    {
        "LIST" => Type::List(object),
        "SET" => Type::Set(object),
        "MAP" => Type::Map(object),
        _ => *object,
    }
}

fn attribute_types(attributes: &[Attribute]) -> BTreeMap<String, Type> {
    let type_of = |attribute: &Attribute| match &attribute.nested_type {
        Some(object) => nested(object.nesting, attribute_types(&object.attributes)),
        None => Type::from_json(&attribute.r#type).unwrap(),
    };
    attributes
        .iter()
        .map(|attribute| (attribute.name.clone(), type_of(attribute)))
        .collect()
}

fn block_types(block: &Block) -> BTreeMap<String, Type> {
    let blocks = block.block_types.iter();
    let blocks = blocks.map(|it| {
        (
            it.type_name.clone(),
            nested(it.nesting, block_types(it.block.as_ref().unwrap())),
        )
    });
    attribute_types(&block.attributes)
        .into_iter()
        .chain(blocks)
        .collect()
}

pub fn packed(msgpack: impl Into<Vec<u8>>) -> Option<DynamicValue> {
    Some(DynamicValue {
        msgpack: msgpack.into().into(),
        ..Default::default()
    })
}

/// One resource type of a running provider.
#[derive(Clone)]
pub struct Resource {
    pub client: Client,
    pub name: String,
    pub ty: Type,
}

impl Resource {
    pub async fn of(client: &Client, name: &str) -> Self {
        let schema = call!(client, "GetProviderSchema", get_provider_schema {}).await;
        let ty = Type::Object(block_types(
            schema.resource_schemas[name].block.as_ref().unwrap(),
        ));
        Self {
            client: client.clone(),
            name: name.to_owned(),
            ty,
        }
    }

    pub fn encode(&self, value: &serde_json::Value) -> Option<DynamicValue> {
        packed(
            msgpack::encode(
                &json::decode(value.to_string().as_bytes(), &self.ty).unwrap(),
                &self.ty,
            )
            .unwrap(),
        )
    }

    pub fn decode(&self, value: &Option<DynamicValue>) -> Value {
        msgpack::decode(&value.clone().unwrap_or_default().msgpack, &self.ty).unwrap()
    }

    pub async fn plan(
        &self,
        prior: &Option<DynamicValue>,
        config: &Option<DynamicValue>,
    ) -> pb::plan_resource_change::Response {
        call!(
            self.client,
            "PlanResourceChange",
            plan_resource_change {
                type_name: self.name.clone(),
                prior_state: prior.clone(),
                config: config.clone(),
                proposed_new_state: config.clone(),
            }
        )
        .await
    }

    /// Plans and applies; no configuration is a destroy.
    pub async fn apply(
        &self,
        prior: &Option<DynamicValue>,
        config: &Option<DynamicValue>,
    ) -> pb::apply_resource_change::Response {
        let plan = self.plan(prior, config).await;
        assert_eq!(text(&plan.diagnostics), "");
        call!(
            self.client,
            "ApplyResourceChange",
            apply_resource_change {
                type_name: self.name.clone(),
                prior_state: prior.clone(),
                planned_state: plan.planned_state,
                config: config.clone(),
            }
        )
        .await
    }

    pub async fn read(&self, state: &Option<DynamicValue>) -> pb::read_resource::Response {
        call!(
            self.client,
            "ReadResource",
            read_resource {
                type_name: self.name.clone(),
                current_state: state.clone()
            }
        )
        .await
    }
}

/// Runs `work` for each number below `count`, `at_once` at a time, and returns the results in order.
pub async fn in_parallel<T: Send + 'static, F>(
    count: usize,
    at_once: usize,
    work: impl Fn(usize) -> F,
) -> Vec<T>
where
    F: Future<Output = T> + Send + 'static,
{
    let slots = std::sync::Arc::new(tokio::sync::Semaphore::new(at_once));
    let (mut tasks, mut results) = (Vec::new(), Vec::new());
    for number in 0..count {
        let (slot, work) = (slots.clone().acquire_owned().await.unwrap(), work(number));
        tasks.push(tokio::spawn(async move { (work.await, drop(slot)).0 }));
    }
    for task in tasks {
        results.push(task.await.unwrap());
    }
    results
}
