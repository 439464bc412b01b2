use crate::{Configure, Context, Object, Plan, PlanContext, Result};

/// What a resource does: its handlers.
///
/// `create` and `update` get the plan: the values that Terraform has shown to the user, which they
/// must not change. `read` and `delete` get the state: the values that Terraform has stored.
///
/// Each handler runs on a thread of its own, so it may block, and its future need not be `Send`.
/// [`Configure`] says how long connections and spawned tasks live.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no CRUD functions",
    note = "write `impl Lifecycle for {Self}`, with `type Provider`, `create`, `read` and `delete`"
)]
pub trait Lifecycle: Object {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// Creates the object that `self` describes, and sets the computed fields.
    async fn create(&mut self, cx: &Context<Self::Provider>) -> Result<()>;

    /// Returns the object as it now is, or `None` if it is gone. Terraform then forgets it, so fail
    /// if you cannot tell.
    async fn read(self, cx: &Context<Self::Provider>) -> Result<Option<Self>>;

    /// Changes the object from `prior` to `self`, and sets the computed fields that are not
    /// `stable`. Leave it out only if the resource is `never_updated`, or every argument is marked
    /// `replace`.
    async fn update(&mut self, prior: &Self, cx: &Context<Self::Provider>) -> Result<()> {
        let _ = (prior, cx);
        Err(NoUpdate.into())
    }

    /// Deletes the object. If it is already gone, succeed.
    async fn delete(&self, cx: &Context<Self::Provider>) -> Result<()>;

    /// Adjusts the plan that the SDK has made. Most resources need no such hook.
    async fn plan(plan: &mut Plan<Self>, cx: &PlanContext<Self::Provider>) -> Result<()> {
        let _ = (plan, cx);
        Ok(())
    }
}

/// The error of an `update` that the author has not written.
#[derive(Debug)]
pub(crate) struct NoUpdate;

impl std::fmt::Display for NoUpdate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(
            "This is a bug in the provider: it must implement `update`, or mark each argument `#[tf(replace)]`. \
             Meanwhile, apply with `-replace`.",
        )
    }
}

impl std::error::Error for NoUpdate {}
