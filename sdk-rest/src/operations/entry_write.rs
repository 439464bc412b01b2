//! Each write of an entry reads the parent, and writes the array or map back with that one entry changed.
//! The other operations then treat the entry as they would any object.

use super::entry::Slot;
use super::update::{gone, is_refusal_of_body};
use super::verify::AFTER_ECHO;
use super::{Call, patch};
use crate::client::{Absence, Failed};
use crate::convert::{Places, field_options, is_bookkeeping, is_hidden, without_masks};
use crate::document::Document;
use crate::patience::Patience;
use crate::{Reply, place};
use reqwest::StatusCode;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::{Sent, UpdateStyle};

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

impl<P> Call<'_, P> {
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
