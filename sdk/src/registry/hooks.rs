//! A provider's [`Hooks`], with its type erased.

use super::handler::Handler;
use super::resource::plan_with;
use crate::api::plan::Draft;
use crate::api::scope::{Around, Scope};
use crate::{Attributes, Context, Hooks, Result};
use std::sync::Arc;

pub(crate) type AfterRead = fn(&mut Attributes, &Arc<Scope>) -> Result<()>;

pub(crate) struct ProviderHooks {
    pub(crate) around: Option<Around>,
    pub(crate) plan: Option<Handler<Draft>>,
    pub(crate) after_read: Option<AfterRead>,
}

impl ProviderHooks {
    pub(super) const NONE: Self = Self {
        around: None,
        plan: None,
        after_read: None,
    };

    pub(super) fn of<P: Hooks>() -> Self {
        Self {
            around: Some(|call, scope| {
                let cx = Context::new(scope);
                Box::pin(async move { P::around(call, &cx).await })
            }),
            plan: Some(Handler::of_provider("Hooks::plan", |draft, handler| {
                plan_with(draft, handler, |plan| {
                    handler.run(Box::pin(P::plan(plan, &handler.plan_context())))
                })
            })),
            after_read: Some(|found, scope| {
                P::after_read(&scope.type_name, found, &Context::new(scope))
            }),
        }
    }
}
