mod firewall;
mod list;
mod search;

use tfsdk::prelude::*;
use tfsdk_rest::Client;

/// Manages firewalls in Gate.
#[provider(
    "gate",
    source = "example/gate",
    resources(firewall::Firewall),
    data_sources(search::ByName),
    lists(list::InRegion)
)]
pub struct Gate {
    /// Where the service is.
    #[tf(env = "GATE_ENDPOINT")]
    endpoint: String,
    /// The API token.
    #[tf(env = "GATE_TOKEN")]
    token: Sensitive<String>,
}

impl Configure for Gate {
    type Client = Client;

    async fn configure(self, _: &ConfigureContext) -> Result<Client> {
        let client = Client::builder(self.endpoint);
        client.bearer(self.token.expose()).build()
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Gate>()
}

#[test]
fn the_schema_is_sound() -> Result<()> {
    tfsdk::check::<Gate>()
}
