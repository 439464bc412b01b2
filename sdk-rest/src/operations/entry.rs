//! An object that is one entry of an array or a map in its parent's body.

use super::read::{Shown, UNTIL_SENSIBLE};
use super::{Call, not_the_object};
use crate::client::Absence;
use crate::convert::field_options;
use crate::document::Document;
use crate::patience::Patience;
use crate::place;
use std::collections::HashMap;
use tfsdk::schema::Attribute;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::{Route, Sent, path};

/// Where an entry is in its array or map.
pub(super) enum Slot {
    Index(usize),
    Key(String),
}

impl<P> Call<'_, P> {
    /// The place of the array or map, if the resource is an entry.
    pub(super) fn holder(&self) -> Option<&str> {
        path::of_entry(&self.definition.options.path).map(|(_, holder)| holder)
    }

    pub(super) fn key_attribute(&self) -> Result<&Attribute> {
        self.definition
            .attribute(self.definition.keys().pop().unwrap_or_default())
    }

    /// Empty if the parent leaves it out. A key that is not sent is a map's.
    pub(super) fn held_in(&self, parent: &Document) -> Result<Document> {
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

    pub(super) fn find_entry(
        &self,
        held: &Document,
        object: &Value,
    ) -> Result<Option<(Slot, Document)>> {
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
    pub(super) async fn read_parent(
        &self,
        known: &Value,
        absence: Absence,
    ) -> Result<Option<Shown>> {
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
}

/// Whether it has this name or ID, itself or in an object such as `metadata`.
fn mentions(parent: &Document, name: &str) -> bool {
    let is_it = |(key, it): (&str, &Document)| {
        let is_remark = ["message", "error", "detail", "path"].contains(&key);
        !is_remark
            && it
                .text()
                .is_some_and(|text| super::names::is_same_name(text, name))
    };
    parent.entries().any(is_it) || parent.children().flat_map(Document::entries).any(is_it)
}
