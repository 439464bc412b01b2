//! What handlers and plan hooks receive beside their object.

use super::retry::Backoff;
use super::scope::Scope;
use crate::sync::lock;
use crate::value::{Path, Value};
use crate::{
    Attributes, Configure, Error, FieldPath, FieldType, Gaps, Notes, Object, Result, Secrets,
};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Instant;

/// A handler's link to its provider `P` and to the request that it serves.
pub struct Context<P> {
    pub(crate) scope: Arc<Scope>,
    is_persistent: bool,
    provider: PhantomData<fn() -> P>,
}

impl<P> Clone for Context<P> {
    fn clone(&self) -> Self {
        Self {
            is_persistent: self.is_persistent,
            ..Self::new(&self.scope)
        }
    }
}

impl<P> Context<P> {
    pub(crate) fn new(scope: &Arc<Scope>) -> Self {
        Self {
            scope: scope.clone(),
            is_persistent: false,
            provider: PhantomData,
        }
    }

    /// What [`Configure::configure`] returned.
    pub fn client(&self) -> &P::Client
    where
        P: Configure,
    {
        self.scope
            .client::<P::Client>()
            .expect("handlers run only after their own provider is configured")
    }

    /// Shows a warning, built like an error. The call still succeeds.
    pub fn warn(&self, warning: impl Into<Error>) {
        self.scope.diagnostics.warn(warning.into());
    }

    /// Says what to store if the handler later fails, panics, times out or is interrupted.
    ///
    /// In `create`, call it as soon as the object exists. After a failure the object is then stored as
    /// tainted, so that the next apply replaces it. Without a checkpoint Terraform would forget it.
    ///
    /// In `update` and `delete`, only the computed and private fields of `object` are stored. The
    /// arguments keep their old values, so that the next plan tries again, unless you name them in
    /// [`checkpoint_applied`](Self::checkpoint_applied).
    pub fn checkpoint<R: Object>(&self, object: &R) {
        if self.scope.is_about::<R>("checkpoint") {
            self.scope
                .save_checkpoint(Attributes::of(object), Vec::new());
        }
    }

    /// Like [`checkpoint`](Self::checkpoint), and stores the new value of `argument` too. Call it in
    /// `update` once the API has accepted that value. Arguments named in earlier calls are still stored.
    pub fn checkpoint_applied<R: Object, T>(
        &self,
        object: &R,
        argument: impl Into<FieldPath<R, T>>,
    ) {
        if self.scope.is_about::<R>("checkpoint_applied") {
            self.scope
                .save_checkpoint(Attributes::of(object), argument.into().attribute_paths());
        }
    }

    /// Both kinds of checkpoint, for code that works on values. `applied` names top-level arguments.
    pub fn checkpoint_attributes(&self, object: Attributes, applied: &[&str]) {
        let applied = applied.iter().map(|name| Path::root().attribute(name));
        self.scope.save_checkpoint(object, applied.collect());
    }

    /// Whether this create or update changes the argument. A write-only one never counts as changed.
    pub fn changed<R: Object, T>(&self, field: impl Into<FieldPath<R, T>>) -> bool {
        self.scope.is_about::<R>("changed") && self.scope.changed(&field.into().attribute_paths())
    }

    /// Whether the user wrote the argument, as opposed to leaving it to a default or the provider.
    /// False in `read`, `delete` and `import`, which see no configuration.
    pub fn is_configured<R: Object, T>(&self, field: impl Into<FieldPath<R, T>>) -> bool {
        self.scope.is_about::<R>("is_configured")
            && self.scope.is_configured(&field.into().attribute_paths())
    }

    /// The configuration as it is written, write-only values included: for code that works on values.
    /// It is null in `read`, `delete` and `import`.
    pub fn raw_config(&self) -> &Value {
        &self.scope.config
    }

    /// What is remembered of this resource instance beside its struct: for code that works on values.
    pub fn notes(&self) -> &Notes {
        &self.scope.memory.notes
    }

    /// Its attributes whose real value is not known: for code that works on values.
    pub fn gaps(&self) -> &Gaps {
        &self.scope.memory.gaps
    }

    /// The secrets that are redacted for as long as this call lasts. Add those that it is told.
    pub fn secrets(&self) -> &Secrets {
        &self.scope.secrets
    }

    /// Whether this call has not asked for `object` before: for code that shares replies among calls.
    /// A handler that asks again is waiting for a change, so it needs a new reply.
    pub fn is_first_request_for(&self, object: impl Hash) -> bool {
        let mut asked = lock(&self.scope.asked);
        let digest = asked.hasher().hash_one(object);
        asked.insert(digest)
    }

    /// The calling module's `provider_meta` block, if it has one. `M` is the provider's `meta` type.
    pub fn provider_meta<M: Object>(&self) -> Result<Option<M>> {
        Ok(Option::<M>::from_value(self.scope.meta.clone())?)
    }

    /// Shows a line of progress while an action runs. Elsewhere it goes to the log.
    pub fn progress(&self, message: impl Into<String>) {
        match &self.scope.progress {
            Some(send) => send(message.into()),
            None => tracing::info!("{}", message.into()),
        }
    }

    /// When the resource's `timeouts` will interrupt this call.
    pub fn deadline(&self) -> Option<Instant> {
        self.scope.interrupt.deadline().map(Into::into)
    }

    /// For a create that must wait to learn its object's ID: a context whose waits go on after Ctrl-C,
    /// until there is a [checkpoint](Self::checkpoint). They still end at the timeout.
    pub fn until_stored(&self) -> Self {
        Self {
            is_persistent: true,
            ..self.clone()
        }
    }

    /// Fails if the user has pressed Ctrl-C or the call has timed out. The handler then has five seconds
    /// to return before it is dropped. After Ctrl-C, those of a create start at its first checkpoint.
    pub fn check_interrupted(&self) -> Result<()> {
        let interrupt = &self.scope.interrupt;
        let is_spared = self.is_persistent
            && interrupt
                .until_stored
                .get()
                .is_some_and(|it| !it.is_cancelled());
        if interrupt.is_requested() && !is_spared {
            Err(interrupt.error())
        } else {
            Ok(())
        }
    }

    /// Awaits `work`, unless the call is interrupted or times out first: then it drops `work` and
    /// fails. A child process started with `kill_on_drop` dies with it.
    pub async fn interruptible<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        self.check_interrupted()?;
        let interrupt = &self.scope.interrupt;
        tokio::select! {
            biased;
            done = work => Ok(done),
            () = interrupt.stop_requested.cancelled(), if !self.is_persistent => Err(interrupt.error()),
            () = interrupt.until_may_be_dropped(), if self.is_persistent => Err(interrupt.error()),
        }
    }

    /// Repeats `attempt` while it fails with a [`retryable`](Error::retryable) error, with the
    /// default [`Backoff`].
    pub async fn retry<T>(&self, attempt: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        Backoff::new().retry(self, attempt).await
    }

    /// Repeats `attempt` until it returns `Some`, with the default [`Backoff`]. Retryable errors
    /// count as "not yet".
    pub async fn poll<T>(&self, attempt: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
        Backoff::new().poll(self, attempt).await
    }
}

/// A plan hook's link to its provider `P`.
pub struct PlanContext<P>(Context<P>);

impl<P> Clone for PlanContext<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P> PlanContext<P> {
    pub(crate) fn new(scope: &Arc<Scope>) -> Self {
        Self(Context::new(scope))
    }

    /// What [`Configure::configure`] returned; `None` while the provider's own arguments are unknown.
    pub fn client(&self) -> Option<&P::Client>
    where
        P: Configure,
    {
        self.0.scope.client::<P::Client>()
    }

    /// The full context, for retries and the like; `None` when [`client`](Self::client) is.
    pub fn configured(&self) -> Option<&Context<P>> {
        self.0.scope.client.is_some().then_some(&self.0)
    }

    /// Shows a warning with the plan.
    pub fn warn(&self, warning: impl Into<Error>) {
        self.0.warn(warning);
    }
}
