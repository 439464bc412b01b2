//! The one form that every handler takes once its types are erased.

use crate::api::decode::decode;
use crate::api::scope::Scope;
use crate::run::{Runner, Task};
use crate::{Attributes, Context, Object, PlanContext, Result};
use std::sync::Arc;

type Body<In, Out> = dyn Fn(&mut In, &Invocation<'_>) -> Result<Out> + Send + Sync;

/// Converts `In` to the author's types, runs their function, and converts its result to `Out`. A
/// handler that changes its object leaves the changes in `In`, even when it fails.
pub(crate) struct Handler<In, Out = ()> {
    /// What the author calls it.
    name: &'static str,
    body: Box<Body<In, Out>>,
}

impl<In: 'static, Out: 'static> Handler<In, Out> {
    /// Takes a pointer, so that nothing here is compiled once for each type.
    pub(super) fn new(
        name: &'static str,
        body: fn(&mut In, &Invocation<'_>) -> Result<Out>,
    ) -> Self {
        Self {
            name,
            body: Box::new(body),
        }
    }

    /// A method of `owner`.
    pub(super) fn of<Owner: Send + Sync + 'static>(
        owner: &Arc<Owner>,
        name: &'static str,
        body: fn(&Owner, &mut In, &Invocation<'_>) -> Result<Out>,
    ) -> Self {
        let owner = owner.clone();
        Self {
            name,
            body: Box::new(move |input, invocation| body(&owner, input, invocation)),
        }
    }

    pub(crate) fn call(&self, input: &mut In, scope: &Arc<Scope>, runner: &Runner) -> Result<Out> {
        (self.body)(
            input,
            &Invocation {
                name: self.name,
                scope,
                runner,
            },
        )
    }
}

/// One call of a [`Handler`], as its body sees it.
pub(super) struct Invocation<'a> {
    name: &'static str,
    pub(super) scope: &'a Arc<Scope>,
    runner: &'a Runner,
}

impl Invocation<'_> {
    pub(super) fn context<P>(&self) -> Context<P> {
        Context::new(self.scope)
    }

    pub(super) fn plan_context<P>(&self) -> PlanContext<P> {
        PlanContext::new(self.scope)
    }

    pub(super) fn run<T>(&self, task: Task<'_, T>) -> Result<T> {
        self.runner.run(self.name, task)
    }
}

/// Hands the struct in `attributes` to `handle`, and stores it back even if that fails.
pub(super) fn in_place<T: Object, Out>(
    attributes: &mut Attributes,
    handle: impl FnOnce(&mut T) -> Result<Out>,
) -> Result<Out> {
    let mut object = decode(attributes)?;
    let result = handle(&mut object);
    *attributes = Attributes::of(&object);
    result
}

/// Erases the result of a handler that looks for an object.
pub(super) async fn found<T: Object>(
    search: impl Future<Output = Result<Option<T>>>,
) -> Result<Option<Attributes>> {
    Ok(search.await?.as_ref().map(Attributes::of))
}
