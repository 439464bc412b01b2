use crate::{Gate, api};
use tfsdk::prelude::*;

/// A firewall, with its rules in order.
#[derive(Resource)]
#[resource("gate_firewall", timeouts(create = "2m"), upgrades(FirewallV0))]
pub struct Firewall {
    /// Shown in the console.
    #[tf(length(min = 1, max = 40))]
    name: String,
    /// Where it runs.
    #[tf(optional, replace, one_of("north", "south"))]
    region: Computed<String>,
    /// The first rule that matches wins.
    rules: Option<Vec<Rule>>,
    /// Assigned by Gate.
    #[tf(identity)]
    id: Computed<String>,
    /// Goes up with each change.
    revision: Computed<u64>,
}

#[derive(Object)]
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
    id: Computed<String>,
}

impl Lifecycle for Firewall {
    type Provider = Gate;

    async fn create(&mut self, cx: &Context<Gate>) -> Result<()> {
        *self = api::create(cx, &self.request()).await?.into();
        cx.checkpoint(self);
        cx.poll(async || {
            Ok(api::get(cx, self.id.get()?)
                .await?
                .filter(|live| live.ready))
        })
        .await?;
        Ok(())
    }

    async fn read(self, cx: &Context<Gate>) -> Result<Option<Self>> {
        Self::import(self.id.get()?, cx).await
    }

    async fn update(&mut self, _prior: &Self, cx: &Context<Gate>) -> Result<()> {
        *self = api::update(cx, self.id.get()?, &self.request())
            .await?
            .into();
        Ok(())
    }

    async fn delete(&self, cx: &Context<Gate>) -> Result<()> {
        api::delete(cx, self.id.get()?).await
    }
}

impl Import for Firewall {
    const EXAMPLE_ID: &'static str = "fw-0001";

    async fn import(id: &str, cx: &Context<Gate>) -> Result<Option<Self>> {
        Ok(api::get(cx, id).await?.map(Self::from))
    }
}

#[derive(Object)]
pub struct Identity {
    id: String,
}

impl ImportByIdentity for Firewall {
    type Identity = Identity;

    async fn import_by_identity(identity: Identity, cx: &Context<Gate>) -> Result<Option<Self>> {
        Self::import(&identity.id, cx).await
    }
}

impl Firewall {
    fn request(&self) -> api::Firewall {
        let rule = |it: &Rule| api::Rule {
            id: None,
            name: it.name.clone(),
            port: it.port,
            allow: it.allow,
        };
        api::Firewall {
            name: self.name.clone(),
            region: self.region.as_option().cloned(),
            rules: self.rules.iter().flatten().map(rule).collect(),
            ..Default::default()
        }
    }
}

impl From<api::Firewall> for Firewall {
    fn from(live: api::Firewall) -> Self {
        let rule = |it: api::Rule| Rule {
            name: it.name,
            port: it.port,
            allow: it.allow,
            id: Computed::from_option(it.id),
        };
        Self {
            name: live.name,
            region: Computed::from_option(live.region),
            rules: Some(live.rules.into_iter().map(rule).collect()),
            id: live.id.into(),
            revision: live.revision.into(),
        }
    }
}

/// The first release had only a list of open ports.
#[derive(serde::Deserialize)]
struct FirewallV0 {
    id: String,
    name: String,
    ports: Vec<u16>,
}

impl From<FirewallV0> for Firewall {
    fn from(old: FirewallV0) -> Self {
        let rule = |port| Rule {
            name: format!("port-{port}"),
            port,
            allow: true,
            id: Computed::unset(),
        };
        Self {
            name: old.name,
            region: Computed::unset(),
            rules: Some(old.ports.into_iter().map(rule).collect()),
            id: old.id.into(),
            revision: Computed::unset(),
        }
    }
}
