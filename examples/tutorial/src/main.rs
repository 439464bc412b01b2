mod api;
mod firewall;
mod search;

use tfsdk::prelude::*;

/// Manages firewalls in Gate.
#[derive(Provider)]
#[provider(
    "gate",
    source = "example/gate",
    resources(firewall::Firewall),
    data_sources(search::ByName),
    lists(search::InRegion)
)]
pub struct Gate {
    /// Where the service is.
    #[tf(env = "GATE_ENDPOINT")]
    endpoint: Parsed<reqwest::Url>,
    /// The API token.
    #[tf(env = "GATE_TOKEN")]
    token: Sensitive<String>,
}

impl Configure for Gate {
    type Client = api::Client;

    async fn configure(self) -> Result<api::Client> {
        Ok(api::Client {
            http: reqwest::Client::new(),
            endpoint: self.endpoint.0,
            token: self.token,
        })
    }
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Gate>()
}

#[test]
fn the_schema_is_sound() -> Result<()> {
    tfsdk::check::<Gate>()
}
