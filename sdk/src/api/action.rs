use super::catalog::Simple;
use super::context::{ObjectType, Scope};
use super::data_source::InPlace;
use super::decode;
use crate::schema::Role;
use crate::{Config, Configure, Context, Object, PlanContext, Result};
use std::sync::Arc;

/// A struct that describes an action. See [`derive@crate::Action`] and [`Invoke`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an action",
    note = "add `#[action(\"provider_name\")]` to its definition"
)]
pub trait Action: Object {
    /// The type name, such as `acme_restart`.
    const NAME: &'static str;
}

/// What an action does. Needs Terraform 1.14.
#[diagnostic::on_unimplemented(
    message = "the action `{Self}` has no `invoke`",
    note = "write `impl Invoke for {Self}`, with `type Provider` and `invoke`"
)]
pub trait Invoke: Object {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// Does the work, telling the user how it goes with [`Context::progress`].
    async fn invoke(self, cx: &Context<Self::Provider>) -> Result<()>;

    /// Checks at plan what validation cannot, such as that a target exists.
    async fn plan(config: &mut Config<Self>, cx: &PlanContext<Self::Provider>) -> Result<()> {
        let _ = (config, cx);
        Ok(())
    }
}

pub(crate) struct ActionHandlers {
    pub(crate) plan: fn(&Arc<Scope>),
    pub(crate) invoke: InPlace,
}

pub(crate) type ActionType = Simple<ActionHandlers>;

pub(super) fn erase<A: Invoke>() -> ActionType {
    let handlers = ActionHandlers {
        plan: |scope| {
            let mut config = Config::new(scope.desired.clone(), &scope.config);
            let result = scope.call.run(
                "plan",
                Box::pin(A::plan(&mut config, &PlanContext::new(scope))),
            );
            scope.call.report(config.finish(result));
        },
        invoke: |config, scope| {
            scope.call.run(
                "invoke",
                Box::pin(decode::<A>(config)?.invoke(&Context::new(scope))),
            )
        },
    };
    Simple {
        object_type: ObjectType::of::<A>(Role::Action),
        handlers,
    }
}
