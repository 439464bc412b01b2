use tfsdk::prelude::*;

#[provider("acme", source = "acme/acme")]
struct Acme;

impl Configure for Acme {
    type Client = tfsdk_rest::Client;

    async fn configure(self, _: &ConfigureContext) -> Result<Self::Client> {
        tfsdk_rest::Client::builder("").build()
    }
}

#[resource("acme_paths")]
#[rest(provider = Acme, path = "/zones/{zon}/{id", create(path = "zones", body(name = nme)))]
struct Paths {
    zone: String,
    name: String,
}

#[resource("acme_words")]
#[rest(provider = Acme, path = "/a", case = shouting, update(merge, replace), read(method = FETCH), wait(status = "s"), bach)]
struct Words {
    #[rest(create_only, update_only)]
    name: String,
}

#[resource("acme_pathless")]
#[rest(provider = Acme)]
struct Pathless {
    name: String,
}

#[resource("acme_only_field")]
struct OnlyField {
    #[rest(name = "title")]
    name: String,
}

fn main() {}
