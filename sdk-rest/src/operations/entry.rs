//! An object that is one entry of an array or a map in its parent's body.
//!
//! Each write reads the parent, and writes the array or map back with that one entry changed. The other
//! operations then treat the entry as they would any object.

use super::read::{Shown, UNTIL_SENSIBLE};
use super::update::{gone, is_refusal_of_body};
use super::verify::AFTER_ECHO;
use super::{Call, not_the_object, patch};
use crate::client::{Absence, Failed};
use crate::convert::{Places, field_options, is_bookkeeping, is_hidden, without_masks};
use crate::document::Document;
use crate::patience::Patience;
use crate::{Reply, place};
use reqwest::StatusCode;
use std::collections::HashMap;
use tfsdk::schema::Attribute;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::{Route, Sent, UpdateStyle, path};

/// What a write does to the entry.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Add(&'a Document),
    Replace {
        /// With the key that it is to have.
        planned: &'a Value,
        entry: &'a Document,
        /// The parent's, when the entry was read.
        etag: Option<&'a str>,
    },
    Remove,
}

/// Where an entry is in its array or map.
enum Slot {
    Index(usize),
    Key(String),
}

impl<P> Call<'_, P> {
    /// The place of the array or map, if the resource is an entry.
    pub(super) fn holder(&self) -> Option<&str> {
        path::of_entry(&self.definition.options.path).map(|(_, holder)| holder)
    }

    fn key_attribute(&self) -> Result<&Attribute> {
        self.definition
            .attribute(self.definition.keys().pop().unwrap_or_default())
    }

    /// Empty if the parent leaves it out. A key that is not sent is a map's.
    fn held_in(&self, parent: &Document) -> Result<Document> {
        Ok(
            match place::find(parent, self.holder().unwrap_or_default()).filter(|it| !it.is_null())
            {
                Some(held) => held.into_owned(),
                None if field_options(self.key_attribute()?).sent == Sent::Skip => Document::EMPTY,
                None => Document::Array(Vec::new()),
            },
        )
    }

    /// Each with its key, if it has one.
    fn keyed_entries(&self, held: &Document) -> Result<Vec<(Value, Slot, Document)>> {
        let key = self.key_attribute()?.name();
        let of_map = held
            .entries()
            .filter(|(_, it)| !it.is_null())
            .filter_map(|(name, it)| {
                Some((
                    self.key_from(key, name)?,
                    Slot::Key(name.to_owned()),
                    it.clone(),
                ))
            });
        let of_array = held.items().iter().enumerate().map(|(index, it)| {
            let entry = self.as_object(it);
            (self.told(key, &entry), Slot::Index(index), entry)
        });
        Ok(of_map
            .chain(of_array)
            .filter(|(key, ..)| !key.is_unknown())
            .collect())
    }

    fn find_entry(&self, held: &Document, object: &Value) -> Result<Option<(Slot, Document)>> {
        let key = self.key_attribute()?;
        let entries = self.keyed_entries(held)?.into_iter();
        let mut own = entries.filter(|(it, ..)| key.shape().means_same(it, object.get(key.name())));
        match (own.next(), own.next()) {
            (_, Some(_)) => Err(Error::new("The API has several entries with this key")
                .detail("Nothing tells them apart. Remove all but one.")),
            (first, None) => Ok(first.map(|(_, slot, entry)| (slot, entry))),
        }
    }

    /// The refreshes of a parent's entries share one read of it.
    pub(super) async fn refresh_entry(
        &self,
        known: &Value,
        absence: Absence,
    ) -> Result<Option<Shown>> {
        let question = self.reading(&self.parent_route(), known)?.question();
        let parent = format!("{} {question}", self.definition.type_name);
        let key = self
            .definition
            .parameter(self.key_attribute()?.name(), known)?;
        let all = async || self.entries_by_key(known).await;
        let one = async || Ok(self.get_entry(known, absence).await?.map(|it| it.document));
        let entries = &self.client.shared().entries;
        let found = entries.find(&parent, &key, self.cx, all, one).await?;
        Ok(found.map(Shown::from))
    }

    /// Those that share a key are left to be read by themselves, which refuses them.
    async fn entries_by_key(&self, known: &Value) -> Result<Vec<(String, Document)>> {
        let key = self.key_attribute()?;
        let entries = self.keyed_entries(&self.held(known).await?)?;
        let keys = Vec::from_iter(entries.iter().map(|(key, ..)| key.clone()));
        let first_alike = key.shape().positions_in(&keys, &keys);
        let mut counts = HashMap::<_, usize>::new();
        first_alike
            .iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
        let alone = entries
            .into_iter()
            .zip(&first_alike)
            .filter(|(_, first)| counts[first] == 1);
        let named =
            alone.filter_map(|((it, _, entry), _)| Some((self.text_of(key.name(), &it)?, entry)));
        Ok(named.collect())
    }

    pub(super) async fn get_entry(&self, known: &Value, absence: Absence) -> Result<Option<Shown>> {
        let Some(parent) = self.read_parent(known, absence).await? else {
            return Ok(None);
        };
        let found = self.find_entry(&self.held_in(&parent.document)?, known)?;
        Ok(found.map(|(_, document)| Shown { document, ..parent }))
    }

    /// As the items of a list.
    pub(super) async fn entries(&self, known: &Value) -> Result<Vec<Document>> {
        let held = self.held(known).await?;
        Ok([held.items(), &held.pairs()].concat())
    }

    async fn held(&self, known: &Value) -> Result<Document> {
        let parent = self.read_parent(known, Absence::NeedsProof).await?;
        let parent = parent.ok_or("the object that holds them does not exist")?;
        self.held_in(&parent.document)
    }

    fn parent_route(&self) -> Route<'_> {
        let mut route = self.definition.read_route();
        // A list does not know any one entry's key.
        route.path = route.path.split('#').next().unwrap_or_default();
        route
    }

    /// Taking some other JSON for a parent with no entries would forget this one, and erase the others.
    async fn read_parent(&self, known: &Value, absence: Absence) -> Result<Option<Shown>> {
        let route = self.parent_route();
        let request = self.reading(&route, known)?;
        let name = path::parameters(route.path)
            .pop()
            .map(|it| self.definition.parameter(it, known))
            .transpose()?;
        let (mut patience, mut earlier) = (Patience::of(UNTIL_SENSIBLE), None);
        loop {
            let Some(reply) = request.look(absence, self.cx).await? else {
                return Ok(None);
            };
            let document = self.unwrap(&route, &reply).unwrap_or_default();
            let held = place::find(&document, self.holder().unwrap_or_default());
            let is_parent = match (held.as_deref(), &name) {
                (Some(Document::Array(_) | Document::Object(_)), _) => true,
                (Some(Document::Null) | None, Some(name)) => mentions(&document, name),
                (Some(Document::Null), None) => true,
                (None, None) => {
                    absence != Absence::NeedsProof
                        && document.is_object()
                        && earlier.as_ref() == Some(&document)
                }
                _ => false,
            };
            if is_parent {
                let etag = reply.header("etag").map(str::to_owned);
                return Ok(Some(Shown {
                    etag,
                    ..document.into()
                }));
            }
            if !patience.pause(self.cx).await? {
                return Err(not_the_object(&format!(
                    "It has no array or map at `{}`.",
                    self.holder().unwrap_or_default()
                )));
            }
            earlier = Some(document);
        }
    }

    pub(super) async fn write_entry(
        &self,
        object: &Value,
        change: Change<'_>,
    ) -> Result<Option<Reply>, Failed> {
        let mut patience = Patience::of(AFTER_ECHO);
        loop {
            let absence = if matches!(change, Change::Add(_)) {
                Absence::Likely
            } else {
                Absence::NeedsProof
            };
            let Some(parent) = self.read_parent(object, absence).await? else {
                return match change {
                    Change::Remove => Ok(None),
                    _ => Err(Error::new("The object that holds this one does not exist").into()),
                };
            };
            let slot = self
                .find_entry(&self.held_in(&parent.document)?, object)?
                .map(|it| it.0);
            let etag = match (change, &slot) {
                (Change::Remove, None) => return Ok(None),
                (Change::Add(_), Some(_)) => return Err(self.taken(object).into()),
                (Change::Replace { .. }, None) => return Err(gone().into()),
                (Change::Replace { etag, .. }, _) => etag,
                _ => parent.etag.as_deref(),
            };
            let sent = self
                .rewrite(object, &parent.document, slot, change, etag)
                .await;
            // An update reads its entry again by itself.
            let is_outdated = |it: &Failed| {
                it.status() == Some(StatusCode::PRECONDITION_FAILED)
                    && !matches!(change, Change::Replace { .. })
            };
            if !sent.as_ref().is_err_and(is_outdated) || !patience.pause(self.cx).await? {
                return sent.map(|it| Some(it.without_content()));
            }
        }
    }

    /// Sends the first body that the API does not refuse.
    async fn rewrite(
        &self,
        object: &Value,
        parent: &Document,
        slot: Option<Slot>,
        change: Change<'_>,
        etag: Option<&str>,
    ) -> Result<Reply, Failed> {
        let route = self.definition.update_route();
        let mut bodies = self
            .bodies(object, parent, slot, change)?
            .into_iter()
            .peekable();
        loop {
            // Another attempt would need another read.
            let mut request = self.request(&route, object)?.once();
            request = match (
                bodies.next().unwrap_or_default(),
                self.definition.update.style,
            ) {
                (steps, UpdateStyle::JsonPatch) => request.json_document(steps).media_type(
                    route
                        .endpoint
                        .media_type
                        .as_deref()
                        .unwrap_or(patch::MEDIA_TYPE),
                ),
                (fields, _) => {
                    request.json_document(self.definition.enveloped(fields, &route, object)?)
                }
            };
            if let Some(etag) = etag {
                request = request.header("if-match", etag)?;
            }
            match request.write(self.cx).await {
                Err(failed) if is_refusal_of_body(&failed) && bodies.peek().is_some() => {}
                sent => return sent,
            }
        }
    }

    fn bodies(
        &self,
        object: &Value,
        parent: &Document,
        slot: Option<Slot>,
        change: Change<'_>,
    ) -> Result<Vec<Document>> {
        let (holder, style) = (
            self.holder().unwrap_or_default(),
            self.definition.update.style,
        );
        let before = self.held_in(parent)?;
        let new = match change {
            Change::Add(entry) => Some(self.stored_form(object, entry, &before)?),
            Change::Replace { planned, entry, .. } => {
                Some(self.stored_form(planned, entry, &before)?)
            }
            Change::Remove => None,
        };
        let after = changed(before.clone(), slot.as_ref(), new.clone());
        if style == UpdateStyle::JsonPatch {
            let at = patch::owned_steps(&self.definition.request_envelope);
            let at = [at, patch::owned_steps(holder)].concat();
            return Ok(vec![Document::Array(
                match place::find(parent, holder).filter(|it| !it.is_null()) {
                    Some(_) => patch_steps(&before, slot, new, &at),
                    None => vec![patch::step("add", &at, Some(&after))],
                },
            )]);
        }
        self.check_secrets_stay(parent, &changed(before.clone(), slot.as_ref(), None))?;
        let with = |held: Document, is_whole: bool| {
            let mut body = without_masks(parent);
            let top = patch::owned_steps(holder).swap_remove(0);
            body.entries_mut().retain(|key, _| {
                *key == top || (is_whole && (style == UpdateStyle::Overlay || !is_bookkeeping(key)))
            });
            place::put(&mut body, holder, held);
            body
        };
        // An API that merges maps needs a null for a key to go. One that replaces them may refuse that.
        let merged = with_nulls(after.clone(), &before);
        let mut bodies = match style {
            UpdateStyle::Full => vec![
                with(merged.clone(), true),
                with(after.clone(), true),
                with(merged, false),
                with(after, false),
            ],
            UpdateStyle::Merge => vec![with(merged, false), with(after, false)],
            _ => vec![with(after, true)],
        };
        bodies.dedup();
        Ok(bodies)
    }

    /// What the API masks or never shows cannot be written back.
    fn check_secrets_stay(&self, parent: &Document, others: &Document) -> Result<()> {
        let definition = self.definition;
        let have_hidden = others.children().next().is_some()
            && definition
                .shape
                .has_attribute(|it| is_hidden(it) && it.is_argument());
        let mut rest_of_parent = parent.clone();
        place::remove(
            &mut rest_of_parent,
            &place::steps(self.holder().unwrap_or_default()),
        );
        let is_put = matches!(
            definition.update.style,
            UpdateStyle::Replace | UpdateStyle::Overlay
        );
        if have_hidden || others.has_mask() || (is_put && rest_of_parent.has_mask()) {
            return Err(Error::new("The rest of the parent cannot be written back").detail(
            "The API hides or masks a secret in it, which that would destroy. The resource needs `update = json_patch`.",
        ));
        }
        Ok(())
    }

    /// A map has the key outside the entry, and an array of bare names has nothing else.
    fn stored_form(
        &self,
        object: &Value,
        entry: &Document,
        held: &Document,
    ) -> Result<(String, Document)> {
        let (key, mut entry) = (self.key_attribute()?, entry.clone());
        let place = self.definition.options.sent_at(key);
        let attributes = self.definition.schema.attributes().iter();
        let has_only_key = attributes
            .filter(|it| it.is_argument())
            .all(|it| self.definition.is_parameter(it.name()));
        let is_bare = held
            .items()
            .first()
            .map_or(has_only_key && field_options(key).name.is_none(), |it| {
                !it.is_object()
            });
        let own = self.definition.encoded(key.name(), object)?;
        match held {
            Document::Object(_) if field_options(key).sent != Sent::Always => {
                place::remove(&mut entry, &place::steps(&place))
            }
            Document::Array(_) if is_bare => entry = own,
            _ => place::put(&mut entry, &place, own),
        }
        Ok((self.definition.parameter(key.name(), object)?, entry))
    }
}

fn changed(mut held: Document, slot: Option<&Slot>, new: Option<(String, Document)>) -> Document {
    match (&mut held, slot) {
        (Document::Array(items), Some(Slot::Index(index))) => {
            drop(items.splice(index..=index, new.map(|it| it.1)))
        }
        (Document::Array(items), _) => items.extend(new.map(|it| it.1)),
        (map, slot) => {
            if let Some(Slot::Key(key)) = slot {
                map.entries_mut().remove(key);
            }
            map.entries_mut().extend(new);
        }
    }
    held
}

/// A `test` makes sure that the index is still this entry's.
fn patch_steps(
    held: &Document,
    slot: Option<Slot>,
    new: Option<(String, Document)>,
    at: &[String],
) -> Vec<Document> {
    let at = |last: &str| [at, &[last.to_owned()]].concat();
    let inside = |step: &str, old: &Document, new: &Document| {
        // What the API masks in the entry stays as it is.
        patch::steps_of_merge(
            &with_nulls(new.clone(), &without_masks(old)),
            old,
            &at(step),
        )
    };
    match (&slot, &new) {
        (Some(Slot::Index(index)), Some((_, entry))) if entry.is_object() => {
            let (step, old) = (index.to_string(), &held.items()[*index]);
            return [
                vec![patch::step("test", &at(&step), Some(old))],
                inside(&step, old, entry),
            ]
            .concat();
        }
        (Some(Slot::Key(key)), Some((same, entry))) if key == same && entry.is_object() => {
            return inside(key, held.get(key), entry);
        }
        _ => {}
    }
    let mut steps = Vec::new();
    let mut target = "-".to_owned();
    match slot {
        Some(Slot::Index(index)) => {
            target = index.to_string();
            steps.extend([
                patch::step("test", &at(&target), held.items().get(index)),
                patch::step("remove", &at(&target), None),
            ]);
        }
        Some(Slot::Key(key)) => steps.push(patch::step("remove", &at(&key), None)),
        None => {}
    }
    steps.extend(new.map(|(key, entry)| {
        patch::step(
            "add",
            &at(if held.is_object() { &key } else { &target }),
            Some(&entry),
        )
    }));
    steps
}

/// With a null for each key, at any depth of objects, that only `before` has.
fn with_nulls(mut after: Document, before: &Document) -> Document {
    if let Document::Object(entries) = &mut after {
        for (key, old) in before.entries().filter(|(_, it)| !it.is_null()) {
            let new = entries.remove(key).unwrap_or_default();
            entries.insert(key.to_owned(), with_nulls(new, old));
        }
    }
    after
}

/// Whether it has this name or ID, itself or in an object such as `metadata`.
fn mentions(parent: &Document, name: &str) -> bool {
    let is_it = |(key, it): (&str, &Document)| {
        let is_remark = ["message", "error", "detail", "path"].contains(&key);
        !is_remark
            && it
                .text()
                .is_some_and(|text| super::ownership::is_same_name(text, name))
    };
    parent.entries().any(is_it) || parent.children().flat_map(Document::entries).any(is_it)
}
