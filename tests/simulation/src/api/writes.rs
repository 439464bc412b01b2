//! Creates, updates and deletes.

use super::replies::Reply;
use super::{Asked, Collection, Owner};
use crate::habits::{Quirk, Update};
use crate::kinds::{Key, Trait};
use serde_json::{Map, Value as Json, json};

pub(super) const READ_ONLY: [&str; 6] = ["id", "revision", "token", "status", "created_at", "zone"];

impl Collection {
    pub(super) fn is_created_by_put(&self, key: &str, asked: &Asked<'_>) -> bool {
        let is_conditional = self.habits.has(Quirk::Conditional);
        let must_be_new = is_conditional && asked.header("if-none-match").is_some();
        let is_free = self.find(key).is_none() && !self.redirects.contains_key(key);
        self.kind.key == Key::Chosen && (is_free || must_be_new)
    }

    /// Returns the new object's key.
    pub(super) fn create(&mut self, key: Option<&str>, asked: &Asked<'_>) -> Result<String, Reply> {
        let mut body = self.accept(asked)?;
        let key = match key.or(body["name"].as_str()) {
            Some(name) => name.to_owned(),
            None => self.new_id(),
        };
        remove(&mut body, "locked");
        remove(&mut body, "name");
        drop_nulls(&mut body);
        if let Some(taken) = self.find(&key) {
            if asked.method == "PUT" || !self.habits.has(Quirk::Upserts) {
                let status = if asked.method == "PUT" { 412 } else { 409 };
                return Err(Reply::message(status, "the name is taken"));
            }
            self.write(taken, key.clone(), Json::Null);
        }
        let owner = owner_named_in(&body);
        self.created.push(owner);
        self.add(owner, key.clone(), body, self.after_lag());
        Ok(key)
    }

    pub(super) fn update(&mut self, key: &str, asked: &Asked<'_>) -> Reply {
        self.try_update(key, asked)
            .unwrap_or_else(|refusal| refusal)
    }

    fn try_update(&mut self, key: &str, asked: &Asked<'_>) -> Result<Reply, Reply> {
        let index = self.addressed(key, asked)?;
        if let Some(body) = self.edited(index, asked)? {
            self.write(index, key.to_owned(), body);
            return Ok(self.show_latest(index, 200));
        }
        let mut changes = self.accept(asked)?;
        self.check_update(index, &changes, asked)?;
        let new_key = match remove(&mut changes, "name") {
            Json::String(name) if name != key => self.rename(index, name)?,
            _ if self.habits.has(Quirk::Versions) => self.new_id(),
            _ => key.to_owned(),
        };
        let body = self.updated(self.objects[index].body(), changes);
        self.write(index, new_key.clone(), body);
        // A new ID has to be told somehow.
        if self.habits.has(Quirk::UpdateAnswersNothing) && !self.habits.has(Quirk::Versions) {
            return Ok(Reply::empty(204));
        }
        Ok(self.show_latest(index, 200))
    }

    fn check_update(&self, index: usize, changes: &Json, asked: &Asked<'_>) -> Result<(), Reply> {
        let etag = format!("\"{}\"", self.objects[index].revision());
        let expected = asked.header("if-match");
        if self.habits.has(Quirk::Conditional) && expected.is_some_and(|it| it != etag) {
            return Err(Reply::message(412, "it has changed"));
        }
        let mut labels = changes["labels"].as_object().into_iter().flatten();
        let has_both_variants = ["line", "minutes"]
            .iter()
            .all(|it| changes["schedule"].get(it).is_some());
        let has_null = labels.any(|(_, it)| it.is_null()) || has_both_variants;
        if self.habits.update != Update::MergesDeeply && has_null {
            return Err(Reply::message(422, "a label must be text"));
        }
        let sets_fixed = !changes["region"].is_null() || !changes["settings"]["tier"].is_null();
        if self.habits.has(Quirk::Strict) && sets_fixed {
            return Err(Reply::message(422, "that cannot be updated"));
        }
        Ok(())
    }

    fn rename(&mut self, index: usize, name: String) -> Result<String, Reply> {
        if let Some(taken) = self.find(&name) {
            if !self.habits.has(Quirk::Upserts) {
                return Err(Reply::message(409, "the name is taken"));
            }
            self.write(taken, name.clone(), Json::Null);
        }
        if self.habits.has(Quirk::RedirectsOldNames) {
            self.redirects
                .insert(self.objects[index].key().to_owned(), index);
        }
        self.redirects.remove(&name);
        Ok(name)
    }

    fn updated(&self, old: &Json, changes: Json) -> Json {
        let mut body = old.clone();
        match self.habits.update {
            Update::MergesDeeply => merge(&mut body, changes),
            Update::MergesTopLevel => entries(&mut body).extend(entries(&mut { changes }).clone()),
            Update::Replaces => body = changes,
        }
        for kept in ["region", "token"] {
            body[kept] = old[kept].clone();
        }
        if self.habits.has(Quirk::IgnoresNote) {
            body["note"] = old["note"].clone();
        }
        if body["settings"].is_object() || !old["settings"]["tier"].is_null() {
            body["settings"]["tier"] = old["settings"]["tier"].clone();
        }
        drop_nulls(&mut body);
        body
    }

    pub(super) fn delete(&mut self, key: &str, asked: &Asked<'_>) -> Reply {
        match self.addressed(key, asked) {
            Ok(index) => self.write(index, key.to_owned(), self.remains(index)),
            Err(refusal) => return refusal,
        }
        Reply::empty(204)
    }

    fn addressed(&self, key: &str, asked: &Asked<'_>) -> Result<usize, Reply> {
        self.find(key)
            .ok_or_else(|| self.redirect_or_miss(key, 307, asked))
    }

    /// The body's fields that can be written, by the names that they are stored under.
    fn accept(&self, asked: &Asked<'_>) -> Result<Json, Reply> {
        let mut body = asked.body.clone();
        if self.kind.is(Trait::Enveloped) {
            body = body["data"].take();
            if let Some(name) = entries(&mut body).remove("displayName") {
                body["display_name"] = name;
            }
        }
        let is_strict = self.habits.has(Quirk::Strict);
        for name in READ_ONLY {
            if !remove(&mut body, name).is_null() && is_strict {
                return Err(Reply::message(422, &format!("{name} cannot be written")));
            }
        }
        Ok(body)
    }
}

pub(super) fn owner_named_in(body: &Json) -> Owner {
    let name = body["display_name"].as_str().unwrap_or_default();
    let slot = name
        .strip_prefix("slot")
        .and_then(|rest| rest.split('-').next()?.parse().ok());
    slot.map_or(Owner::Stranger, Owner::Slot)
}

fn entries(object: &mut Json) -> &mut Map<String, Json> {
    if !object.is_object() {
        *object = json!({});
    }
    object.as_object_mut().expect("it is one now")
}

pub(super) fn remove(object: &mut Json, name: &str) -> Json {
    entries(object).remove(name).unwrap_or_default()
}

pub(super) fn merge(target: &mut Json, patch: Json) {
    let Json::Object(patch) = patch else {
        *target = patch;
        return;
    };
    for (name, value) in patch {
        merge(entries(target).entry(name).or_insert(Json::Null), value);
    }
}

pub(super) fn drop_nulls(value: &mut Json) {
    match value {
        Json::Object(entries) => {
            entries.retain(|_, it| !it.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
