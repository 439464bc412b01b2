//! How a list pages. Three objects are made, and a paging is right if it finds each of them once.

use super::facts::Claim;
use super::json;
use super::scene::Ordinal;
use super::study::Study;
use super::subject::Outcome;
use crate::names::snake;
use anyhow::Result;
use serde_json::{Value as Json, json};
use std::collections::HashSet;
use tfsdk_model::rest::Paging;

const SIZES: [&str; 8] = [
    "limit",
    "per_page",
    "page_size",
    "pageSize",
    "size",
    "max",
    "count",
    "_limit",
];
const CURSORS: [&str; 6] = [
    "cursor",
    "after",
    "page_token",
    "pageToken",
    "marker",
    "starting_after",
];
const MOST_PAGES: usize = 200;
const USUAL_SIZE: u64 = 100;

/// What the list must have.
struct Sample {
    /// As it comes when nothing is asked for.
    first_page: Vec<Json>,
    /// The parameter that makes pages short, and a size at which there are several.
    size: Option<(&'static str, u64)>,
}

impl Study<'_> {
    pub(super) fn try_paging(&mut self) -> Result<()> {
        let Some(described) = self.resource.rest.list.clone() else {
            return Ok(());
        };
        let Some(sample) = self.sample()? else {
            return Ok(());
        };
        let works = |paging: &Paging| self.finds_all(&sized(paging, sample.size), &sample);
        if works(&described.paging.unwrap_or(Paging::link_header())) {
            return Ok(());
        }
        let found = self.pagings(&sample).into_iter().filter(works);
        // Some count pages only if they are told a size.
        let usual = sample.size.map(|(parameter, _)| (parameter, USUAL_SIZE));
        let found = found
            .flat_map(|it| [it.clone(), sized(&it, usual)])
            .find(|it| self.finds_all(it, &sample));
        match found {
            Some(paging) => {
                _ = self.claim(
                    &[Claim::of_resource("list", json!({"paging": paging}))],
                    "only so do its pages have each object",
                )?
            }
            None if sample.size.is_none() => self.ask(
                "its list lacks objects that exist, however it is paged",
                &Claim::of_resource("list", json!({"paging": {"page": "…"}})),
            ),
            None => {}
        }
        Ok(())
    }

    /// `None` if the list cannot be made to have a second page.
    fn sample(&mut self) -> Result<Option<Sample>> {
        let type_name = self.resource.type_name.clone();
        let is_one_of_many = self.resource.rest.keys().pop().is_some_and(|key| {
            json::texts(&self.finding.base[key])
                .iter()
                .all(|it| super::is_marker(it))
        });
        let has_three = is_one_of_many
            && matches!(self.create(&self.finding.base.clone())?, Outcome::Held)
            && self.scene.make(&type_name, Ordinal::Second)?
            && self.scene.make(&type_name, Ordinal::Third)?;
        let first_page = |paging: Paging| self.list(&paging, 1)?.pop();
        let Some(first_page_as_usual) = has_three
            .then(|| first_page(Paging::none()))
            .flatten()
            .filter(|it| !it.is_empty())
        else {
            return Ok(None);
        };
        if !self.has_ours(&first_page_as_usual) {
            return Ok(Some(Sample {
                first_page: first_page_as_usual,
                size: None,
            }));
        }
        let size = first_page_as_usual.len().div_ceil(3);
        let shortens = |parameter: &&str| {
            first_page(Paging::none().size(parameter, size as u64))
                .is_some_and(|it| it.len() == size)
        };
        Ok(SIZES.into_iter().find(shortens).map(|parameter| Sample {
            first_page: first_page_as_usual,
            size: Some((parameter, size as u64)),
        }))
    }

    fn list(&self, paging: &Paging, most_pages: usize) -> Option<Vec<Vec<Json>>> {
        self.lab.pages(
            &self.resource.rest,
            &self.subject.state(),
            Some(paging.clone()),
            most_pages,
        )
    }

    fn has_ours(&self, items: &[Json]) -> bool {
        let (items, type_name) = (Json::from(items), &self.resource.type_name);
        let others = [Ordinal::Second, Ordinal::Third].map(|it| self.scene.find(type_name, it));
        let mut ours = others.into_iter().flatten().chain([&self.subject]);
        ours.all(|it| it.own_item(&items).is_some())
    }

    fn finds_all(&self, paging: &Paging, sample: &Sample) -> bool {
        let items = self.list(paging, MOST_PAGES).unwrap_or_default().concat();
        let distinct = HashSet::<&Json>::from_iter(&items);
        distinct.len() == items.len()
            && self.has_ours(&items)
            && sample.first_page.iter().all(|it| distinct.contains(it))
    }

    /// The API's own word on what comes next goes first.
    fn pagings(&self, sample: &Sample) -> Vec<Paging> {
        self.list(&sized(&Paging::none(), sample.size), 1);
        let reply = self
            .lab
            .sandbox
            .take_exchanges()
            .pop()
            .map(|it| it.reply)
            .unwrap_or_default();
        let mut all = vec![Paging::link_header()];
        for (place, value) in json::scalars(&reply) {
            if !["next", "cursor", "after", "token"]
                .iter()
                .any(|it| snake(&place).contains(it))
            {
                continue;
            }
            let own = place.rsplit('.').next().unwrap_or_default();
            match value.contains('?') {
                true => all.push(Paging::next_url(&place)),
                false => all.extend(
                    CURSORS
                        .iter()
                        .chain([&own])
                        .map(|it| Paging::cursor(it, &place)),
                ),
            }
        }
        all.extend([Paging::page("page"), Paging::page_from_zero("page")]);
        all.extend(["offset", "skip", "start"].map(Paging::offset));
        all
    }
}

fn sized(paging: &Paging, size: Option<(&str, u64)>) -> Paging {
    match size {
        Some((parameter, items)) => paging.clone().size(parameter, items),
        None => paging.clone(),
    }
}
