use crate::Gate;
use tfsdk::prelude::*;
use tfsdk_rest::{Method, Paging};

/// Finds a firewall by its name.
#[data_source("gate_firewall")]
#[derive(serde::Deserialize)]
pub struct ByName {
    /// The name to look for.
    name: String,
    /// Assigned by Gate.
    id: Computed<String>,
}

impl Lookup for ByName {
    type Provider = Gate;

    async fn lookup(&mut self, cx: &Context<Gate>) -> Result<()> {
        let get = cx.client().request(Method::GET, "/firewalls", &[])?;
        let mut pages = get.pages(Some(Paging::cursor("page", "next_page")));
        while let Some(page) = pages.next(cx).await? {
            if let Some(found) = page.into_iter().find(|it| it["name"] == self.name) {
                *self = serde_json::from_value(found)?;
                return Ok(());
            }
        }
        Err(Error::new("No firewall has this name").at(Self::fields().name))
    }
}
