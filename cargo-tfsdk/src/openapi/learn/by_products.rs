//! Objects that the server makes by itself for ours, and that stay when ours are deleted.
//!
//! One counts as such only if its list lacked it before the experiments, and one of its own values is
//! the random ID of an object that they made.

use super::subject::Subject;
use super::{Lab, json};
use crate::openapi::path;
use crate::openapi::resource::Resource;
use anyhow::Result;
use serde_json::Value as Json;
use std::collections::BTreeSet;

/// A shorter ID may be a number that anything has by chance.
const SHORTEST_RANDOM_ID: usize = 20;
const MOST_PAGES: usize = 10;

/// The IDs that one list had, all of them, before any experiment.
pub(super) struct Census<'r> {
    resource: &'r Resource,
    ids: BTreeSet<String>,
}

impl Lab<'_> {
    pub(super) fn take_census<'r>(&self, resources: &'r [Resource]) -> Vec<Census<'r>> {
        let count = |resource: &'r Resource| {
            let ids = self
                .whole_list(resource)?
                .into_iter()
                .map(|it| it.0)
                .collect();
            Some(Census { resource, ids })
        };
        resources.iter().filter_map(count).collect()
    }

    pub(super) fn remove_by_products(&self, earlier: &[Census<'_>]) -> Result<()> {
        let mut ours = self.journal.ids();
        ours.retain(|it| it.len() >= SHORTEST_RANDOM_ID && !it.contains(super::values::MARKER));
        for Census { resource, ids } in earlier.iter().filter(|_| !ours.is_empty()) {
            let Some(recipe) = self.recipe(&resource.type_name) else {
                continue;
            };
            let names_ours = |item: &Json| {
                let mut values = item
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter_map(|it| it.1.as_str());
                values.any(|it| ours.contains(it))
            };
            let items = self.whole_list(resource).unwrap_or_default();
            for (id, _) in items
                .iter()
                .filter(|(id, item)| !ids.contains(id) && names_ours(item))
            {
                let mut subject = Subject::new(self, recipe.served.clone());
                subject.resume(subject.imported(id).unwrap_or_default(), None);
                subject.destroy()?;
            }
        }
        Ok(())
    }

    /// Each item by its ID. `None` if the list has a parent, or cannot be read to its end.
    fn whole_list(&self, resource: &Resource) -> Option<Vec<(String, Json)>> {
        let rest = &resource.rest;
        let (list, [key]) = (rest.list.as_ref()?, &rest.keys()[..]) else {
            return None;
        };
        let place = rest.place_in_replies(key, &resource.object.field(key)?.rest);
        let has_parent = !path::parameters(rest.list_route().path).is_empty();
        let pages = (!has_parent)
            .then(|| self.pages(rest, &Json::Null, list.paging.clone(), MOST_PAGES))??;
        let with_id = |item: Json| Some((json::text(&json::at(&item, &place)?)?, item));
        (pages.len() < MOST_PAGES).then(|| pages.concat().into_iter().map(with_id).collect())?
    }
}
