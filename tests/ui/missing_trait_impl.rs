use tfsdk::prelude::*;

#[provider("acme", source = "acme/acme", resources(Record))]
struct Acme;

impl Configure for Acme {
    type Client = ();

    async fn configure(self, _: &ConfigureContext) -> Result<()> {
        Ok(())
    }
}

#[resource("acme_record")]
struct Record {
    name: String,
}

fn main() {}
