use crate::firewall::Firewall;
use crate::{Gate, api};
use tfsdk::prelude::*;

/// Finds a firewall by its name.
#[derive(DataSource)]
#[data_source("gate_firewall")]
pub struct ByName {
    /// The name to look for.
    name: String,
    /// Assigned by Gate.
    id: Computed<String>,
}

impl Lookup for ByName {
    type Provider = Gate;

    async fn lookup(&mut self, cx: &Context<Gate>) -> Result<()> {
        let mut next = Some(0);
        while let Some(number) = next {
            let page = api::page(cx, number).await?;
            if let Some(found) = page.items.into_iter().find(|it| it.name == self.name) {
                self.id.set(found.id);
                return Ok(());
            }
            next = page.next_page;
        }
        Err(Error::new("No firewall has this name").at(Self::fields().name))
    }
}

/// Finds the firewalls in a region.
#[derive(Object)]
pub struct InRegion {
    /// Leave it out for all regions.
    region: Option<String>,
}

impl List for InRegion {
    type Resource = Firewall;

    async fn list(self, results: &mut ListResults<'_, Firewall>, cx: &Context<Gate>) -> Result<()> {
        let mut next = Some(0);
        while let Some(number) = next {
            let page = api::page(cx, number).await?;
            for found in page
                .items
                .into_iter()
                .filter(|it| self.region.is_none() || it.region == self.region)
            {
                results.add(found.name.clone(), &found.into()).await;
            }
            next = page.next_page;
        }
        Ok(())
    }
}
