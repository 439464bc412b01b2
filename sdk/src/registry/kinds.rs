//! Data sources, ephemeral resources and actions, with their types erased.

use super::catalog::Registered;
use super::data_source::DataSourceOptions;
use super::handler::{Handler, Input, Invocation, store};
use super::timeouts::Timeouts;
use crate::api::decode::decode;
use crate::api::scope::{ObjectType, Scope};
use crate::schema::{ObjectSchema, Role, Schema};
use crate::value::Value;
use crate::{Action, Attributes, Config, DataSource, Ephemeral, Invoke, Lookup, Open, Operation};
use std::any::TypeId;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct DataSourceHandlers {
    pub(crate) lookup: Handler<Attributes>,
    pub(crate) timeouts: Option<Timeouts>,
}

pub(crate) type DataSourceType = Registered<DataSourceHandlers>;

pub(super) fn erase_data_source<D: DataSource + Lookup>() -> DataSourceType {
    let lookup = Handler::new(Operation::Lookup, lookup::<D>);
    let options = DataSourceOptions::of::<D>();
    data_source_type(D::object_schema(), TypeId::of::<D>(), options, lookup)
}

fn lookup<D: Lookup>(attributes: &mut Attributes, handler: &Invocation<'_>) -> crate::Result<()> {
    let mut object: D = decode(attributes)?;
    let result = handler.run(Box::pin(object.lookup(&handler.context())));
    store(attributes, &object, result)
}

pub(super) fn data_source_type(
    mut object: ObjectSchema,
    rust_type: TypeId,
    options: DataSourceOptions,
    lookup: Handler<Attributes>,
) -> DataSourceType {
    let DataSourceOptions {
        timeouts,
        subcategory,
    } = options;
    if let Some(timeouts) = &timeouts {
        timeouts.add_block_to(&mut object);
    }
    let schema = Arc::new(Schema::new(object, Role::DataSource));
    Registered {
        object_type: ObjectType { schema, rust_type },
        subcategory,
        handlers: DataSourceHandlers { lookup, timeouts },
    }
}

/// `open` and `renew` return how long to wait before the next renewal.
pub(crate) struct EphemeralHandlers {
    pub(crate) open: Handler<Attributes, Option<Duration>>,
    pub(crate) renew: Handler<Attributes, Option<Duration>>,
    pub(crate) close: Handler<Attributes>,
}

pub(crate) type EphemeralType = Registered<EphemeralHandlers>;

pub(super) fn erase_ephemeral<E: Ephemeral + Open>() -> EphemeralType {
    let handlers = EphemeralHandlers {
        open: Handler::new(Operation::Open, |attributes, handler| {
            let mut object: E = decode(attributes)?;
            let result = handler.run(Box::pin(object.open(&handler.context())));
            store(attributes, &object, result).map(|()| object.renew_after())
        }),
        renew: Handler::new(Operation::Renew, |attributes, handler| {
            let mut object: E = decode(attributes)?;
            let result = handler.run(Box::pin(object.renew(&handler.context())));
            store(attributes, &object, result).map(|()| object.renew_after())
        }),
        close: Handler::new(Operation::Close, |object, handler| {
            handler.run(Box::pin(decode::<E>(object)?.close(&handler.context())))
        }),
    };
    Registered {
        object_type: ObjectType::of::<E>(Role::Ephemeral),
        subcategory: E::SUBCATEGORY.map(Into::into),
        handlers,
    }
}

#[derive(Default)]
pub(crate) struct ActionConfig {
    pub(crate) with_defaults: Value,
    pub(crate) written: Value,
}

impl Input for ActionConfig {
    fn object(&self, _: &Scope) -> Value {
        self.with_defaults.clone()
    }
}

pub(crate) struct ActionHandlers {
    pub(crate) plan: Handler<ActionConfig>,
    pub(crate) invoke: Handler<Attributes>,
}

pub(crate) type ActionType = Registered<ActionHandlers>;

pub(super) fn erase_action<A: Action + Invoke>() -> ActionType {
    let handlers = ActionHandlers {
        plan: Handler::new(Operation::Plan, |given, handler| {
            let ActionConfig {
                with_defaults,
                written,
            } = take(given);
            let mut config = Config::new(with_defaults, written);
            let result = handler.run(Box::pin(A::plan(&mut config, &handler.plan_context())));
            handler.scope.diagnostics.extend(config.finish(result));
            Ok(())
        }),
        invoke: Handler::new(Operation::Invoke, |config, handler| {
            handler.run(Box::pin(decode::<A>(config)?.invoke(&handler.context())))
        }),
    };
    Registered {
        object_type: ObjectType::of::<A>(Role::Action),
        subcategory: A::SUBCATEGORY.map(Into::into),
        handlers,
    }
}
