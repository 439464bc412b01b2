use crate::{Configure, Context, Object, Result};

/// A struct that describes a data source. See [`derive@crate::DataSource`] and [`Lookup`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a data source",
    note = "add `#[data_source(\"provider_name\")]` to its definition"
)]
pub trait DataSource: Object {
    /// The type name, such as `acme_zone`.
    const NAME: &'static str;
}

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
