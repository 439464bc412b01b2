//! The one form that every handler takes once its types are erased.

use crate::api::plan::Draft;
use crate::api::scope::{Around, Scope};
use crate::run::{Runner, Task};
use crate::value::Value;
use crate::{Attributes, Call, Context, Error, Object, Operation, PlanContext, Result};
use std::cell::Cell;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, ready};

type Body<In, Out> = dyn Fn(&mut In, &Invocation<'_>) -> Result<Out> + Send + Sync;

/// Converts `In` to the author's types, runs their function, and converts its result to `Out`. A
/// handler that changes its object leaves the changes in `In`, even when it fails.
pub(crate) struct Handler<In, Out = ()> {
    owner: Owner,
    body: Box<Body<In, Out>>,
}

#[derive(Clone, Copy)]
enum Owner {
    /// The provider itself, which has a function of this name.
    Provider(&'static str),
    /// One of its types, whose handlers the provider's hooks wrap.
    Type(Operation),
}

/// What a handler takes.
pub(crate) trait Input: 'static {
    /// The object that the provider's hooks get to see.
    fn object(&self, _: &Scope) -> Value {
        Value::Null
    }
}

impl Input for () {}

/// An ID to import.
impl Input for String {}

impl Input for Attributes {
    fn object(&self, _: &Scope) -> Value {
        self.to_partial_value()
    }
}

impl Input for Draft {
    fn object(&self, scope: &Scope) -> Value {
        if self.planned.is_null() {
            scope.prior.clone()
        } else {
            self.planned.clone()
        }
    }
}

impl<In: Input, Out: 'static> Handler<In, Out> {
    /// Takes a pointer, so that nothing here is compiled once for each type.
    pub(super) fn new(
        operation: Operation,
        body: fn(&mut In, &Invocation<'_>) -> Result<Out>,
    ) -> Self {
        Self {
            owner: Owner::Type(operation),
            body: Box::new(body),
        }
    }

    pub(super) fn of_provider(
        name: &'static str,
        body: fn(&mut In, &Invocation<'_>) -> Result<Out>,
    ) -> Self {
        Self {
            owner: Owner::Provider(name),
            body: Box::new(body),
        }
    }

    /// A method of `receiver`.
    pub(super) fn of<Receiver: Send + Sync + 'static>(
        receiver: &Arc<Receiver>,
        operation: Operation,
        body: fn(&Receiver, &mut In, &Invocation<'_>) -> Result<Out>,
    ) -> Self {
        let receiver = receiver.clone();
        Self {
            owner: Owner::Type(operation),
            body: Box::new(move |input, invocation| body(&receiver, input, invocation)),
        }
    }

    pub(crate) fn call(&self, input: &mut In, scope: &Arc<Scope>, runner: &Runner) -> Result<Out> {
        let is_write = matches!(self.owner, Owner::Type(operation) if operation.is_write());
        let writer = scope.client.as_ref().filter(|_| is_write);
        let _write = writer.map(|client| client.writes.start());
        let invocation = Invocation {
            owner: self.owner,
            object: around(scope)
                .map(|_| input.object(scope))
                .unwrap_or_default(),
            scope,
            runner,
        };
        (self.body)(input, &invocation)
    }
}

fn around(scope: &Scope) -> Option<Around> {
    scope.client.as_ref()?.around
}

/// One call of a [`Handler`], as its body sees it.
pub(super) struct Invocation<'a> {
    owner: Owner,
    /// Copied only if a hook can ask for it.
    object: Value,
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

    /// Runs a handler on this thread, which it is therefore free to block.
    pub(super) fn run<T>(&self, task: Task<'_, T>) -> Result<T> {
        // The result goes round `drive`, so that that is compiled only once.
        let mut output = None;
        self.drive(Box::pin(async {
            output = Some(task.await?);
            Ok(())
        }))?;
        output.ok_or_else(|| {
            Error::bug(
                "The provider's `around` hook succeeded, though the handler failed or never ran.",
            )
        })
    }

    pub(super) fn find<T: Object>(
        &self,
        search: Task<'_, Option<T>>,
    ) -> Result<Option<Attributes>> {
        self.run(Box::pin(Found(search)))
    }

    fn drive(&self, handler: Task<'_, ()>) -> Result<()> {
        match self.owner {
            Owner::Provider(name) => self.runner.run(name, handler),
            Owner::Type(operation) => match around(self.scope) {
                Some(around) => self.drive_within(around, operation, handler),
                None => self.runner.run(operation.name(), handler),
            },
        }
    }

    fn drive_within(
        &self,
        around: Around,
        operation: Operation,
        handler: Task<'_, ()>,
    ) -> Result<()> {
        let has_started = Cell::new(false);
        let call = Call {
            type_name: &self.scope.type_name,
            operation,
            object: &self.object,
            handler: Box::pin(async {
                has_started.set(true);
                handler.await
            }),
        };
        let result = self.runner.run(operation.name(), around(call, self.scope));
        if !has_started.get() {
            self.runner.note_handler_never_started();
        }
        result
    }
}

/// The struct's attributes replace those that it was built from, whether its handler has failed or not.
pub(super) fn store<Out>(
    attributes: &mut Attributes,
    object: &dyn Encode,
    result: Result<Out>,
) -> Result<Out> {
    *attributes = attributes_of(object);
    result
}

/// The part of [`Object`] that works without its type, so that its users are compiled only once.
pub(super) trait Encode {
    fn encode(&self, attributes: &mut Attributes);
}

impl<T: Object> Encode for T {
    fn encode(&self, attributes: &mut Attributes) {
        self.to_attributes(attributes);
    }
}

pub(super) fn attributes_of(object: &dyn Encode) -> Attributes {
    let mut attributes = Attributes::new();
    object.encode(&mut attributes);
    attributes
}

/// Erases the result of a handler that looks for an object. One copy serves a type's read and its imports.
struct Found<'a, T>(Task<'a, Option<T>>);

impl<T: Object> Future for Found<'_, T> {
    type Output = Result<Option<Attributes>>;

    fn poll(self: Pin<&mut Self>, cx: &mut task::Context<'_>) -> Poll<Self::Output> {
        Poll::Ready(match ready!(self.get_mut().0.as_mut().poll(cx)) {
            Ok(Some(ref object)) => Ok(Some(attributes_of(object))),
            Ok(None) => Ok(None),
            Err(error) => Err(error),
        })
    }
}
