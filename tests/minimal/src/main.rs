mod api;

use api::Api;
use tfsdk::prelude::*;

/// Manages Acme DNS.
#[derive(Provider)]
#[provider("acme", source = "acme/acme", resources(Record), functions(fqdn))]
struct Acme {
    /// API token.
    #[tf(env = "ACME_TOKEN")]
    token: Sensitive<String>,
}

impl Configure for Acme {
    type Client = Api;

    async fn configure(self, _: &ConfigureContext) -> Result<Api> {
        Ok(Api::connect(self.token.expose()).await?)
    }
}

/// A DNS record.
#[derive(Resource)]
#[resource("acme_record")]
struct Record {
    /// Name within the zone.
    #[tf(replace)]
    name: String,
    /// Seconds that resolvers may cache it.
    #[tf(default = 300, range(min = 30))]
    ttl: u32,
    /// Free text.
    comment: Option<String>,
    /// Assigned by Acme.
    #[tf(stable)]
    id: Computed<String>,
}

impl Lifecycle for Record {
    type Provider = Acme;

    async fn create(&mut self, cx: &Context<Acme>) -> Result<()> {
        self.id.set(cx.client().create(&self.name, self.ttl).await?);
        cx.checkpoint(self); // It exists now: a later failure leaves it tainted, not orphaned.
        Ok(cx.client().wait_until_live(self.id.get()?).await?)
    }

    async fn read(self, cx: &Context<Acme>) -> Result<Option<Self>> {
        let found = cx.client().find(self.id.get()?).await?;
        Ok(found.map(|live| Self {
            ttl: live.ttl,
            ..self
        }))
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Acme>) -> Result<()> {
        Ok(cx.client().set_ttl(self.id.get()?, self.ttl).await?)
    }

    async fn delete(&self, cx: &Context<Acme>) -> Result<()> {
        Ok(cx.client().delete(self.id.get()?).await?)
    }
}

/// Joins a name and its zone.
#[function]
fn fqdn(name: String, zone: String) -> Result<String> {
    Ok(format!("{name}.{zone}."))
}

fn main() -> std::process::ExitCode {
    tfsdk::main::<Acme>()
}
