use crate::{Configure, Context, Object, Result};

/// What a data source does.
#[diagnostic::on_unimplemented(
    message = "the data source `{Self}` has no `lookup`",
    note = "write `impl Lookup for {Self}`, with `type Provider` and `lookup`"
)]
pub trait Lookup: Object {
    /// The provider that it belongs to.
    type Provider: Configure;

    /// Sets the computed fields.
    async fn lookup(&mut self, cx: &Context<Self::Provider>) -> Result<()>;
}
