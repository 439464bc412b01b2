use crate::{Configure, Context, Object, Result};
use std::time::Duration;

/// A struct that describes an ephemeral resource. See [`derive@crate::Ephemeral`] and [`Open`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an ephemeral resource",
    note = "add `#[ephemeral(\"provider_name\")]` to its definition"
)]
pub trait Ephemeral: Object {
    /// The type name, such as `acme_token`.
    const NAME: &'static str;
    /// The heading under which the registry's sidebar groups its page.
    const SUBCATEGORY: Option<&'static str> = None;
}

/// What an ephemeral resource does. It is opened once for a plan and again for an apply, and never
/// stored. `renew` and `close` get the struct as it last was, `#[tf(private)]` fields included.
#[diagnostic::on_unimplemented(
    message = "the ephemeral resource `{Self}` has no `open`",
    note = "write `impl Open for {Self}`, with `type Provider` and `open`"
)]
pub trait Open: Object {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// Sets the computed fields.
    async fn open(&mut self, cx: &Context<Self::Provider>) -> Result<()>;

    /// How long after `open` or `renew` to renew, if at all.
    fn renew_after(&self) -> Option<Duration> {
        None
    }

    /// Keeps the values valid. Terraform goes on using those from `open`.
    async fn renew(&mut self, cx: &Context<Self::Provider>) -> Result<()> {
        let _ = cx;
        Ok(())
    }

    /// Releases whatever `open` took.
    async fn close(self, cx: &Context<Self::Provider>) -> Result<()> {
        let _ = cx;
        Ok(())
    }
}
