use crate::api::scope::{Configured, ObjectType, Scope};
use crate::api::writes::Writes;
use crate::run::handler_runtime;
use crate::schema::Role;
use crate::sync::lock;
use crate::value::Value;
use crate::{Attributes, Configure, Context, Object};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

/// Runs a handler to its end, on the runtime that it would have under Terraform.
#[track_caller]
pub fn block_on<T>(handler: impl Future<Output = T>) -> T {
    handler_runtime()
        .expect("cannot start the async runtime")
        .block_on(handler)
}

/// A [`Context`] for calling handlers directly, with no CLI.
///
/// ```
/// use tfsdk::prelude::*;
/// use tfsdk_test::{TestContext, block_on};
/// # #[provider("acme", source = "acme/acme")] struct Acme;
/// # impl Configure for Acme { type Client = u32; async fn configure(self, _: &ConfigureContext) -> Result<u32> { Ok(7) } }
/// # #[resource("acme_ticket")] struct Ticket { id: Computed<u32> }
/// # impl Lifecycle for Ticket {
/// #     type Provider = Acme;
/// #     async fn create(&mut self, cx: &Context<Acme>) -> Result<()> {
/// #         self.id.set(*cx.client()); cx.checkpoint(self); Ok(())
/// #     }
/// #     async fn read(self, _: &Context<Acme>) -> Result<Option<Self>> { Ok(Some(self)) }
/// #     async fn delete(&self, _: &Context<Acme>) -> Result<()> { Ok(()) }
/// # }
///
/// let cx = TestContext::<Acme>::new(7);
/// let mut ticket = Ticket { id: Computed::unset() };
/// block_on(ticket.create(&cx))?;
/// assert_eq!(ticket.id.get()?, &7);
/// assert!(cx.checkpointed::<Ticket>().is_some());
/// # Ok::<(), Error>(())
/// ```
pub struct TestContext<P> {
    context: Context<P>,
    progress: Arc<Mutex<Vec<String>>>,
}

impl<P: Configure> TestContext<P> {
    /// A context with this client, in which nothing is changed or configured.
    pub fn new(client: P::Client) -> Self {
        Self::within(Scope::default(), client)
    }

    /// A context for an update from `prior` to `planned`, in which every argument that is set
    /// counts as configured, unless it is write-only.
    pub fn for_update<R: Object>(client: P::Client, prior: &R, planned: &R) -> Self {
        let desired = Attributes::of(planned).to_partial_value();
        let mut config = desired.clone();
        config.replace_unknowns(&Value::Null);
        let scope = Scope {
            object_type: Some(ObjectType::of::<R>(Role::Resource)),
            config,
            prior: Attributes::of(prior).to_partial_value(),
            desired,
            ..Scope::default()
        };
        Self::within(scope, client)
    }

    fn within(mut scope: Scope, client: P::Client) -> Self {
        let progress = Arc::<Mutex<Vec<String>>>::default();
        let lines = progress.clone();
        scope.client = Some(Arc::new(Configured {
            client: Box::new(client),
            around: None,
            writes: Writes::unending(),
        }));
        scope.progress = Some(Arc::new(move |line| lock(&lines).push(line)));
        Self {
            context: Context::new(&Arc::new(scope)),
            progress,
        }
    }

    /// Acts as if the user had pressed Ctrl-C.
    pub fn interrupt(&self) {
        self.context.scope.interrupt.stop_requested.cancel();
    }

    /// The object as it was last passed to a checkpoint.
    pub fn checkpointed<R: Object>(&self) -> Option<R> {
        R::from_attributes(&mut self.context.scope.checkpoints.latest()?.object).ok()
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&self) -> Vec<String> {
        self.context
            .scope
            .diagnostics
            .take()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// Takes the lines of progress so far.
    pub fn take_progress(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.progress))
    }
}

impl<P> Deref for TestContext<P> {
    type Target = Context<P>;

    fn deref(&self) -> &Context<P> {
        &self.context
    }
}
