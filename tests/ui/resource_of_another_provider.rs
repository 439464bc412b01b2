use tfsdk::prelude::*;

#[provider("acme", source = "acme/acme", resources(Record))]
struct Acme;

impl Configure for Acme {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

struct Other;

impl Configure for Other {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[resource("acme_record")]
struct Record;

impl Lifecycle for Record {
    type Provider = Other;

    async fn create(&mut self, _: &Context<Other>) -> Result<()> {
        Ok(())
    }

    async fn read(self, _: &Context<Other>) -> Result<Option<Self>> {
        Ok(None)
    }

    async fn delete(&self, _: &Context<Other>) -> Result<()> {
        Ok(())
    }
}

fn main() {}
