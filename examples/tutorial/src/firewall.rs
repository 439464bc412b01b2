use crate::Gate;
use serde_json::{Value, json};
use tfsdk::prelude::*;
use tfsdk_rest::{Method, Request};

/// A firewall.
#[resource("gate_firewall", timeouts(create = "2m"), upgrades(FirewallV0))]
#[derive(serde::Deserialize)]
pub struct Firewall {
    /// Shown in the console.
    #[tf(length(min = 1, max = 40))]
    name: String,
    /// The first rule that matches wins.
    rules: Option<Vec<Rule>>,
    /// Where it runs.
    #[tf(optional, stable, replace, one_of("north", "south"))]
    region: Computed<String>,
    /// Assigned by Gate.
    #[tf(identity)]
    id: Computed<String>,
    /// Goes up with each change.
    revision: Computed<u64>,
}

impl Lifecycle for Firewall {
    type Provider = Gate;

    async fn create(&mut self, cx: &Context<Gate>) -> Result<()> {
        let post = cx.client().request(Method::POST, "/firewalls", &[])?;
        *self = post.json(&body(self))?.send(cx).await?.json()?;
        cx.checkpoint(self);
        let get = request(Method::GET, self.id.get()?, cx)?;
        cx.poll(async || {
            let live: Value = get.clone().send(cx).await?.json()?;
            Ok((live["ready"] == true).then_some(()))
        })
        .await
    }

    async fn read(self, cx: &Context<Gate>) -> Result<Option<Self>> {
        fetch(self.id.get()?, cx).await
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Gate>) -> Result<()> {
        let put = request(Method::PUT, self.id.get()?, cx)?;
        *self = put.json(&body(self))?.send(cx).await?.json()?;
        Ok(())
    }

    async fn delete(&self, cx: &Context<Gate>) -> Result<()> {
        let delete = request(Method::DELETE, self.id.get()?, cx)?;
        delete.find(cx).await?;
        Ok(())
    }
}

fn request(method: Method, id: &str, cx: &Context<Gate>) -> Result<Request> {
    cx.client().request(method, "/firewalls/{id}", &[&id])
}

async fn fetch(id: &str, cx: &Context<Gate>) -> Result<Option<Firewall>> {
    let reply = request(Method::GET, id, cx)?.find(cx).await?;
    reply.map(|reply| reply.json()).transpose()
}

fn body(firewall: &Firewall) -> Value {
    json!({
        "name": firewall.name,
        "rules": firewall.rules,
        "region": firewall.region.as_option(),
    })
}

#[derive(Object, serde::Serialize, serde::Deserialize)]
struct Rule {
    /// Unique within the firewall.
    #[tf(key)]
    name: String,
    /// The TCP port.
    #[tf(range(min = 1))]
    port: u16,
    /// Whether to let the traffic in.
    #[tf(default = true)]
    allow: bool,
    /// Assigned by Gate.
    #[tf(stable)]
    #[serde(skip_serializing)]
    id: Computed<String>,
}

#[derive(serde::Deserialize)]
struct FirewallV0 {
    id: String,
    name: String,
    ports: Vec<u16>,
}

impl From<FirewallV0> for Firewall {
    fn from(old: FirewallV0) -> Self {
        // Gate names the rule for a port in the same way.
        let rule = |port| Rule {
            name: format!("port-{port}"),
            port,
            allow: true,
            id: Computed::unset(),
        };
        Self {
            name: old.name,
            rules: Some(old.ports.into_iter().map(rule).collect()),
            region: Computed::unset(),
            id: old.id.into(),
            revision: Computed::unset(),
        }
    }
}

impl Import for Firewall {
    const EXAMPLE_ID: &'static str = "fw-0001";

    async fn import(id: &str, cx: &Context<Gate>) -> Result<Option<Self>> {
        fetch(id, cx).await
    }
}
