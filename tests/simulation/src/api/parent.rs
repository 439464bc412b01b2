//! A collection that is an array or a map in the body of one parent, and has no paths of its own.

use super::replies::{Reply, no_route};
use super::writes::{READ_ONLY, drop_nulls, merge, owner_named_in, remove};
use super::{Asked, Collection};
use crate::habits::{Quirk, Update};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

const TITLE: &str = "the parent's own";

impl Collection {
    pub(super) fn answer_for_parent(&mut self, asked: &Asked<'_>) -> Reply {
        match asked.method {
            "GET" => self.show_parent(),
            "PATCH" => self.rewrite_parent(asked).unwrap_or_else(|refusal| refusal),
            _ => no_route(),
        }
    }

    fn show_parent(&self) -> Reply {
        let visible = self.objects.iter().filter_map(|it| it.visible());
        let entries = visible.map(|(revision, it)| self.shown(revision, it));
        let written: usize = self.objects.iter().map(|it| it.visible_versions()).sum();
        Reply::json(200, self.parent_with(entries)).header("etag", format!("\"{written}\""))
    }

    fn parent_with(&self, entries: impl Iterator<Item = Json>) -> Json {
        let keyed = |mut entry: Json| {
            (
                remove(&mut entry, "name")
                    .as_str()
                    .unwrap_or_default()
                    .to_owned(),
                entry,
            )
        };
        let entries: Json = match self.habits.has(Quirk::EntriesInMap) {
            true => entries.map(keyed).collect(),
            false => entries.collect(),
        };
        json!({"name": "parent", "title": TITLE, "created_at": "2020-01-01", "entries": entries})
    }

    fn rewrite_parent(&mut self, asked: &Asked<'_>) -> Result<Reply, Reply> {
        let written: usize = self.objects.iter().map(|it| it.revision() + 1).sum();
        if asked
            .header("if-match")
            .is_some_and(|it| it != format!("\"{written}\""))
        {
            return Err(Reply::message(412, "it has changed"));
        }
        let existing = self.objects.iter().filter(|it| it.exists());
        let mut parent =
            self.parent_with(existing.map(|it| self.shown(it.revision(), it.latest())));
        match (&asked.body, self.habits.update) {
            (Json::Array(_), _) => super::dialects::apply_patch(&mut parent, &asked.body)?,
            (body, _) if self.habits.has(Quirk::Strict) && !body["name"].is_null() => {
                return Err(Reply::message(422, "name cannot be written"));
            }
            (body, Update::MergesDeeply) => {
                merge(&mut parent, body.clone());
                drop_nulls(&mut parent);
            }
            (body, _) => parent["entries"] = body["entries"].clone(),
        }
        assert_eq!(parent["title"], TITLE, "the parent itself was changed");
        self.store_entries(by_name(parent["entries"].take())?);
        Ok(Reply::empty(204))
    }

    /// Only an entry that differs counts as written.
    fn store_entries(&mut self, mut entries: BTreeMap<String, Json>) {
        for index in 0..self.objects.len() {
            let (key, old) = (
                self.objects[index].key().to_owned(),
                self.objects[index].body().clone(),
            );
            if old.is_null() {
                continue;
            }
            let new = entries.remove(&key).unwrap_or_default();
            if stored(new.clone()) != stored(old.clone()) {
                self.write(index, key, new);
            }
        }
        for (key, body) in entries {
            let owner = owner_named_in(&body);
            self.created.push(owner);
            self.add(owner, key, body, self.after_lag());
        }
    }
}

fn by_name(entries: Json) -> Result<BTreeMap<String, Json>, Reply> {
    let named = |entry: Json| (entry["name"].as_str().unwrap_or_default().to_owned(), entry);
    let entries = match entries {
        Json::Array(items) => Vec::from_iter(items.into_iter().map(named)),
        Json::Object(entries) if entries.values().all(Json::is_object) => {
            entries.into_iter().collect()
        }
        _ => return Err(Reply::message(422, "an entry must be an object")),
    };
    Ok(entries
        .into_iter()
        .map(|(key, it)| (key, stored(it)))
        .collect())
}

fn stored(mut entry: Json) -> Json {
    for name in READ_ONLY
        .into_iter()
        .chain(["name"])
        .filter(|_| entry.is_object())
        .collect::<Vec<_>>()
    {
        remove(&mut entry, name);
    }
    drop_nulls(&mut entry);
    entry
}
