use tfsdk::prelude::*;

#[derive(Provider)]
struct Unnamed;

#[provider("acme")]
struct NoSource;

#[provider("acme", source = "acme/acme", protocol = 4)]
struct OldProtocol;

#[provider("acme_dns", source = "acme/other")]
struct WrongSource {
    alias: String,
}

macro_rules! configure {
    ($($provider:ty),*) => {$(
        impl Configure for $provider {
            type Client = ();

            async fn configure(self, _: &ConfigureContext) -> Result<()> {
                Ok(())
            }
        }
    )*};
}
configure!(Unnamed, NoSource, OldProtocol, WrongSource);

fn main() {}
