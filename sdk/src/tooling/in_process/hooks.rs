//! Plan hooks and `Validate`, tested through the engine with no CLI.

use super::{Change, Message};
use crate::diagnostic::Diagnostic;
use crate::engine::plan::PlanResourceChange;
use crate::engine::{Call, Encoded, Engine, StoredInstance};
use crate::registry::provider::{ProviderType, Registry};
use crate::run::{Runner, handler_runtime};
use crate::schema::validate::Validation;
use crate::schema::{Kind, Role, Schema, Shape};
use crate::tooling::written::{Expressions, from_value};
use crate::value::{Path, Value};
use crate::{Configure, Lifecycle, Object, Protocol, Provider, Resource};
use serde_json::Value as Json;
use std::sync::Arc;
use tfsdk_model::written::{as_expression, children, expression};

/// Stands for a value that is not known until apply, in the JSON that [`validate`] and [`plan`] take.
pub fn unknown() -> Json {
    expression("known after apply")
}

/// Validates a configuration of `T`, given as JSON: its validators, its rules and its
/// [`Validate`](crate::Validate) hooks.
///
/// ```
/// # use {serde_json::json, tfsdk::prelude::*, tfsdk_test::{unknown, validate}};
/// #[derive(Object)]
/// struct Listener {
///     #[tf(range(min = 1))]
///     port: u16,
/// }
///
/// validate::<Listener>(json!({"port": 0})).assert_error_at("at least 1", "port");
/// validate::<Listener>(json!({"port": unknown()})).assert_success();
/// ```
#[track_caller]
pub fn validate<T: Object>(config: Json) -> Judged {
    let schema = Schema::new(T::object_schema(), Role::Resource);
    Judged(Validation::run(
        &schema.shape,
        &convert(&schema.shape, &config),
    ))
}

/// Plans a resource as Terraform would ask for it, with its own and its provider's hooks. `prior` and
/// `config` are JSON; null for `prior` is a create, and for `config` a destroy. With no `client`, the
/// provider's arguments are unknown.
///
/// Terraform plans a replacement twice, as an update and then as a create. This gives the first plan,
/// with the fields that force the replacement.
#[track_caller]
pub fn plan<R>(
    client: Option<<R::Provider as Configure>::Client>,
    prior: Json,
    config: Json,
) -> Planned
where
    R: Resource + Lifecycle<Provider: Provider>,
{
    let engine = Engine::new(Protocol::V6, &|| {
        ProviderType::with::<R::Provider>(Registry::resource_unless_listed::<R>)
    });
    engine.configure_for_test(client.map(|client| Box::new(client) as _));
    plan_in(&engine, R::NAME, &prior, &config)
}

#[track_caller]
fn plan_in(engine: &Engine, type_name: &str, prior: &Json, config: &Json) -> Planned {
    let schema = match engine.provider().resources.get(type_name) {
        Ok(resource) => resource.schema(),
        Err(error) => panic!("{error}"),
    };
    let prior = schema.shape.with_defaults(convert(&schema.shape, prior));
    let config = convert(&schema.shape, config);
    let mut found = if config.is_null() {
        Vec::new()
    } else {
        Validation::run(&schema.shape, &config)
    };
    let mut planned = Planned {
        judged: Judged(Vec::new()),
        change: Change::None,
        values: Json::Null,
        reasons: Vec::new(),
    };
    if !found.iter().any(Diagnostic::is_error) {
        let encode = |value: &Value| {
            Encoded::Msgpack(
                schema
                    .encode(value)
                    .expect("it has the schema's types")
                    .into(),
            )
        };
        let request = PlanResourceChange {
            type_name: type_name.to_owned(),
            prior: StoredInstance {
                state: encode(&prior),
                ..StoredInstance::default()
            },
            first_private: Default::default(),
            config: encode(&config),
            provider_meta: Encoded::Absent,
            host: super::HOST,
        };
        let call = new_call();
        let answer = engine.answer(&request, &call);
        let values = call
            .decode(schema, &answer.reply.planned.state, "plan")
            .expect("the engine wrote it");
        found.extend(answer.diagnostics);
        planned.reasons = answer
            .reply
            .requires_replace
            .iter()
            .map(ToString::to_string)
            .collect();
        planned.change = Change::between(&prior, &values, &answer.reply.requires_replace);
        planned.values = with_unknowns(&values);
    }
    Planned {
        judged: Judged(found),
        ..planned
    }
}

fn new_call() -> Arc<Call> {
    let clock = handler_runtime()
        .expect("cannot start the async runtime")
        .handle()
        .clone();
    Arc::new(Call::new(Runner::new(
        Default::default(),
        Default::default(),
        clock,
    )))
}

impl Change {
    pub(super) fn between(prior: &Value, planned: &Value, requires_replace: &[Path]) -> Self {
        match (prior, planned) {
            _ if prior == planned => Self::None,
            (Value::Null, _) => Self::Create,
            (_, Value::Null) => Self::Delete,
            _ if requires_replace.is_empty() => Self::Update,
            _ => Self::Replace,
        }
    }
}

pub(crate) fn with_unknowns(value: &Value) -> Json {
    match value {
        Value::Unknown(_) => unknown(),
        Value::List(items) | Value::Set(items) => items.iter().map(with_unknowns).collect(),
        Value::Map(entries) => entries
            .iter()
            .map(|(key, it)| (key, with_unknowns(it)))
            .collect(),
        _ => from_value(value),
    }
}

#[track_caller]
fn convert(shape: &Shape, written: &Json) -> Value {
    if let Some(mistake) = find_mistake(shape, written) {
        panic!("{mistake}");
    }
    Expressions::Unknown.to_value(shape, written)
}

/// A misspelt name would be passed over, and a value of the wrong type taken as unknown.
fn find_mistake(shape: &Shape, written: &Json) -> Option<String> {
    if as_expression(written).is_some() {
        return None;
    }
    if Expressions::Unknown.to_value(shape, written).is_unknown() {
        return Some(format!("{written} is not of type {}", shape.ty()));
    }
    match (&shape.kind, written) {
        (Kind::Object(object), Json::Object(entries)) => {
            entries
                .iter()
                .find_map(|(name, value)| match object.get(name) {
                    Some(attribute) => find_mistake(&attribute.shape, value),
                    None => Some(format!("`{}` has no attribute `{name}`", object.rust_name)),
                })
        }
        _ => children(written)
            .into_iter()
            .find_map(|child| find_mistake(shape.element()?, child)),
    }
}

/// The errors and warnings of [`validate`] or [`plan`]. In each [`Message`], `source` is the path
/// that it points at, such as `rule[0].port`.
#[derive(Debug)]
pub struct Judged(pub(super) Vec<Diagnostic>);

impl Judged {
    /// The errors.
    pub fn errors(&self) -> Vec<Message> {
        self.0
            .iter()
            .filter(|it| it.is_error())
            .map(message)
            .collect()
    }

    /// The warnings.
    pub fn warnings(&self) -> Vec<Message> {
        self.0
            .iter()
            .filter(|it| !it.is_error())
            .map(message)
            .collect()
    }

    /// Asserts that there is no error.
    #[track_caller]
    pub fn assert_success(&self) -> &Self {
        assert!(
            self.errors().is_empty(),
            "expected success, not {:#?}",
            self.errors()
        );
        self
    }

    /// Asserts an error whose text contains `part`, at this path; `""` is the whole object.
    #[track_caller]
    pub fn assert_error_at(&self, part: &str, path: &str) -> &Self {
        assert_has(&self.errors(), part, path);
        self
    }

    /// Asserts such a warning.
    #[track_caller]
    pub fn assert_warning_at(&self, part: &str, path: &str) -> &Self {
        assert_has(&self.warnings(), part, path);
        self
    }
}

fn message(found: &Diagnostic) -> Message {
    Message {
        text: found.to_string(),
        source: found.path.to_string(),
    }
}

#[track_caller]
fn assert_has(messages: &[Message], part: &str, path: &str) {
    let has_it = messages
        .iter()
        .any(|it| it.text.contains(part) && it.source == path);
    assert!(has_it, "expected {part:?} at `{path}`, among {messages:#?}");
}

/// The result of [`plan`]. It has the methods of [`Judged`] too; its own fail if the plan has.
#[derive(Debug)]
pub struct Planned {
    judged: Judged,
    change: Change,
    values: Json,
    reasons: Vec<String>,
}

impl Planned {
    /// What would be done.
    #[track_caller]
    pub fn change(&self) -> Change {
        self.assert_success();
        self.change
    }

    /// The paths that force replacement.
    #[track_caller]
    pub fn replaced_because_of(&self) -> &[String] {
        self.assert_success();
        &self.reasons
    }

    /// An attribute as planned, which may be [`unknown`]. `path` is like `rule.0.port`.
    #[track_caller]
    pub fn value(&self, path: &str) -> Json {
        self.assert_success();
        match self.values.pointer(&format!("/{}", path.replace('.', "/"))) {
            Some(value) => value.clone(),
            None => panic!("there is no `{path}` in {:#}", self.values),
        }
    }
}

impl std::ops::Deref for Planned {
    type Target = Judged;

    fn deref(&self) -> &Judged {
        &self.judged
    }
}
