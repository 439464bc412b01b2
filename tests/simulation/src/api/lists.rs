//! Lists, a page at a time.

use super::replies::Reply;
use super::{Asked, Collection};
use crate::habits::{Paging, Quirk};
use serde_json::{Value as Json, json};

const PAGE: usize = 3;

impl Collection {
    pub(super) fn list(&self, asked: &Asked<'_>) -> Reply {
        let visible = self
            .objects
            .iter()
            .enumerate()
            .filter_map(|(index, object)| {
                let (revision, version) = object.visible()?;
                Some((index, self.shown(revision, version)))
            });
        let all = Vec::from_iter(visible);
        let number = |name: &str| {
            asked
                .query
                .get(name)
                .and_then(|it| it.parse::<usize>().ok())
        };
        let page = number("page").unwrap_or(1);
        let start = match (self.habits.paging, number("after")) {
            (Paging::None, _) => return Reply::json(200, all.into_iter().map(|it| it.1).collect()),
            (Paging::Cursor, after) => all.partition_point(|it| Some(it.0) <= after),
            _ => (page - 1) * PAGE,
        };
        let slice = &all[start.min(all.len())..(start + PAGE).min(all.len())];
        if slice.is_empty() && page > 1 && self.habits.has(Quirk::NoPageAfterLast) {
            return Reply::message(404, "Invalid page.");
        }
        let items: Json = slice.iter().map(|it| it.1.clone()).collect();
        let has_more = start + PAGE < all.len();
        let next = format!("{}?page={}", asked.path, page + 1);
        match self.habits.paging {
            Paging::LinkHeader if !has_more => Reply::json(200, items),
            Paging::LinkHeader | Paging::EndlessLinks => {
                Reply::json(200, items).header("link", format!("<{next}>; Rel=\"next\""))
            }
            Paging::NextUrl => Reply::json(
                200,
                json!({"results": items, "next": has_more.then_some(next)}),
            ),
            Paging::NumberedWithTotal => {
                Reply::json(200, json!({"items": items, "total": all.len()}))
            }
            Paging::Cursor => {
                let cursor = slice.last().filter(|_| has_more).map(|it| it.0.to_string());
                Reply::json(200, json!({"items": items, "cursor": cursor}))
            }
            Paging::None | Paging::Numbered => Reply::json(200, items),
        }
    }
}
