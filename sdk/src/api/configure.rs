use crate::Result;

/// How a provider's arguments become the client that its handlers share.
#[diagnostic::on_unimplemented(
    message = "the provider `{Self}` does not say how it is configured",
    note = "write `impl Configure for {Self}`, with `type Client` and `configure`"
)]
pub trait Configure: Sized + 'static {
    /// What handlers get from [`Context::client`](crate::Context::client).
    type Client: Send + Sync + 'static;

    /// Runs once for each provider block in each plan or apply, unless an argument is unknown.
    async fn configure(self) -> Result<Self::Client>;
}
