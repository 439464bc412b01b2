//! A resource that has only a model, with no struct.

use serde_json::json;
use tfsdk::prelude::*;
use tfsdk::tooling::{InProcess, Stored};
use tfsdk_rest::{Client, Method};
use tfsdk_test::{Change, TestContext, block_on};
use tfsdk_tests::gitea::Gitea;

#[provider("gitea", source = "example/gitea")]
struct Bare;

impl Configure for Bare {
    type Client = Client;

    async fn configure(self, _: &ConfigureContext) -> Result<Client> {
        Err("the test gives it its client".into())
    }
}

#[test]
fn a_label_is_run_from_a_file() -> Result<()> {
    let server = Gitea::shared();
    let client = Client::builder(format!("{}/api/v1", server.url))
        .bearer(&server.token)
        .build()?;
    let cx = TestContext::<Bare>::new(client.clone());
    block_on(
        client
            .request(Method::POST, "/orgs", &[])?
            .json(&json!({"username": "modelled"}))?
            .send(&cx),
    )?;
    let labels = || {
        block_on(
            client
                .request(Method::GET, "/orgs/modelled/labels", &[])?
                .send(&cx),
        )?
        .json::<serde_json::Value>()
    };

    let model = serde_json::from_slice(&std::fs::read("tests/gitea/label.json")?)?;
    let provider = InProcess::with::<Bare>(client.clone(), move |registry| {
        tfsdk_rest::register(registry, &model)
    });
    let (mut host, config) = (
        provider.caller(),
        json!({"org": "modelled", "name": "bug", "color": "ee0701"}),
    );
    let planned = host.plan("gitea_label", &Stored::default(), &config).reply;
    let created = host.apply(&planned);
    created.assert_success();
    assert_eq!(labels()?[0]["id"], created.reply.attributes()["id"]);

    let read = host.refresh("gitea_label", &created.reply).reply;
    assert_eq!(read.attributes()["name"], "bug");
    assert_eq!(
        host.plan("gitea_label", &read, &config).reply.change(),
        Change::None
    );

    let planned = host.plan("gitea_label", &read, &json!(null)).reply;
    host.apply(&planned).assert_success();
    assert_eq!(labels()?, json!([]));
    Ok(())
}
