use crate::{Config, Configure, Context, Object, PlanContext, Result};

/// A struct that describes an action. See [`derive@crate::Action`] and [`Invoke`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an action",
    note = "add `#[action(\"provider_name\")]` to its definition"
)]
pub trait Action: Object {
    /// The type name, such as `acme_restart`.
    const NAME: &'static str;
    /// The heading under which the registry's sidebar groups its page.
    const SUBCATEGORY: Option<&'static str> = None;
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
