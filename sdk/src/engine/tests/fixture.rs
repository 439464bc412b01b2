//! A provider that keeps nothing. A server's name chooses how its handlers misbehave.

use crate::{Computed, Configure, Context, Error, Import, Lifecycle, Provider, Resource, Result};
use serde_json::{Value as Json, json};

#[derive(Provider)]
#[provider("lab", source = "tests/lab", resources(Server))]
#[tf(crate = crate)]
pub(super) struct Lab {
    region: String,
}

impl Configure for Lab {
    type Client = String;

    async fn configure(self, _: &crate::ConfigureContext) -> Result<String> {
        Ok(self.region)
    }
}

#[derive(Resource)]
#[resource("lab_server", upgrades(ServerV0), identity(as_id))]
#[tf(crate = crate)]
pub(super) struct Server {
    #[tf(replace)]
    name: String,
    #[tf(default = 1)]
    size: u32,
    #[tf(identity)]
    id: Computed<Option<String>>,
    revision: Computed<u32>,
}

#[derive(serde::Deserialize)]
struct ServerV0 {
    hostname: String,
}

impl From<ServerV0> for Server {
    fn from(old: ServerV0) -> Self {
        Self {
            name: old.hostname,
            size: 1,
            id: Computed::new(None),
            revision: Computed::new(1),
        }
    }
}

impl Server {
    fn misbehave(&self, cx: &Context<Lab>) -> Result<()> {
        match self.name.as_str() {
            "fails" => Err("refused".into()),
            "fails_after_checkpoint" => {
                cx.checkpoint(self);
                Err(Error::new("Cannot start the server"))
            }
            "panics" => panic!("out of racks"),
            _ => Ok(()),
        }
    }
}

impl Lifecycle for Server {
    type Provider = Lab;

    async fn create(&mut self, cx: &Context<Lab>) -> Result<()> {
        self.id.set(Some(format!("{}/{}", cx.client(), self.name)));
        self.misbehave(cx)?;
        self.revision.set(1);
        Ok(())
    }

    async fn read(self, cx: &Context<Lab>) -> Result<Option<Self>> {
        self.misbehave(cx)?;
        Ok(match self.name.as_str() {
            "gone" => None,
            "drifts" => Some(Self { size: 9, ..self }),
            _ => Some(self),
        })
    }

    async fn update(&mut self, prior: &Self, cx: &Context<Lab>) -> Result<()> {
        self.revision.set(prior.revision.get()? + 1);
        self.misbehave(cx)
    }

    async fn delete(&self, cx: &Context<Lab>) -> Result<()> {
        self.misbehave(cx)
    }
}

impl Import for Server {
    async fn import(id: &str, _: &Context<Lab>) -> Result<Option<Self>> {
        Ok(id.split_once('/').map(|(_, name)| Self {
            name: name.into(),
            size: 1,
            id: Computed::new(Some(id.into())),
            revision: Computed::new(1),
        }))
    }
}

/// The state that creating a server of this name in `north` gives.
pub(super) fn server(name: &str) -> Json {
    json!({"name": name, "size": 1, "id": format!("north/{name}"), "revision": 1})
}

/// `object`, with some attributes changed.
pub(super) fn with(mut object: Json, changes: Json) -> Json {
    for (name, value) in changes.as_object().unwrap() {
        object[name] = value.clone();
    }
    object
}
