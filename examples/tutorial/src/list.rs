//! What `terraform query` needs: a list of the firewalls, and import by identity, which is how the
//! `import` blocks that it writes name them.

use crate::{Gate, firewall::Firewall};
use tfsdk::prelude::*;
use tfsdk_rest::{Method, Paging};

/// Finds the firewalls in a region.
#[derive(Object)]
pub struct InRegion {
    /// Leave it out for all regions.
    region: Option<String>,
}

impl List for InRegion {
    type Resource = Firewall;

    async fn list(self, results: &mut ListResults<'_, Firewall>, cx: &Context<Gate>) -> Result<()> {
        let get = cx.client().request(Method::GET, "/firewalls", &[])?;
        let mut pages = get.pages(Some(Paging::cursor("page", "next_page")));
        while let Some(page) = pages.next(cx).await? {
            for found in page {
                if self.region.as_ref().is_none_or(|it| found["region"] == *it) {
                    let name = found["name"].as_str().unwrap_or_default().to_owned();
                    // `add` stops the handler at the query's limit, so that needs no check here.
                    results.add(name, &serde_json::from_value(found)?).await;
                }
            }
        }
        Ok(())
    }
}

/// The fields of `Firewall` that are marked `identity`.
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
