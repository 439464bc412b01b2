//! Reading one object, importing it, and listing them.

use super::{Call, not_the_object, set};
use crate::client::template;
use crate::convert::is_read;
use crate::definition::has_parameter;
use crate::{Pages, place};
use serde_json::Value as Json;
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};

impl<P> Call<'_, P> {
    /// The object as it is now; `None` if it is gone.
    pub(crate) async fn read(&self, known: &Value) -> Result<Option<Value>> {
        let found = if self.definition.options.batch && self.client.allows_batches() {
            self.find_in_batch(known).await?
        } else {
            self.fetch(known).await?
        };
        found.map(|json| self.refreshed(&json, known)).transpose()
    }

    /// What the API has, out of its envelope.
    pub(super) async fn fetch(&self, known: &Value) -> Result<Option<Json>> {
        if self.definition.options.read_from_list {
            let wanted = self.own_key(known)?;
            let mut listed = self.list_by_key(known).await?.into_iter();
            return Ok(listed.find(|(key, _)| *key == wanted).map(|(_, json)| json));
        }
        let route = self.definition.read_route();
        let reply = self
            .request(&route, known)?
            .repeatable()
            .find(self.cx)
            .await?;
        reply.map(|reply| self.unwrap(&route, &reply)).transpose()
    }

    async fn find_in_batch(&self, known: &Value) -> Result<Option<Json>> {
        let definition = self.definition;
        // An import may not know the parent yet.
        let Ok(path) = definition.render(definition.list_route().path, known) else {
            return self.fetch(known).await;
        };
        let parent = format!("{} {path}", definition.type_name);
        let list = async || self.list_by_key(known).await;
        let read_one = async || self.fetch(known).await;
        self.client
            .listings()
            .find(&parent, &self.own_key(known)?, self.cx, list, read_one)
            .await
    }

    async fn list_by_key(&self, known: &Value) -> Result<Vec<(String, Json)>> {
        let items = self.pages(known)?.all(self.cx).await?.unwrap_or_default();
        let with_key = |item: Json| {
            let json = self.unwrap_item(&item)?;
            Ok((self.own_key(&self.decode(&json)?)?, json))
        };
        items.into_iter().map(with_key).collect()
    }

    /// What tells the object from the others of its list.
    fn own_key(&self, object: &Value) -> Result<String> {
        let definition = self.definition;
        let list = definition.list_route().path;
        let own = definition
            .keys()
            .into_iter()
            .filter(|key| !has_parameter(list, key));
        let parts = own.map(|key| definition.parameter(key, object));
        Ok(Json::from(parts.collect::<Result<Vec<_>>>()?).to_string())
    }

    pub(crate) fn pages(&self, parent: &Value) -> Result<Pages> {
        let options = &self.definition.options;
        let request = self.request(&self.definition.list_route(), parent)?;
        let pages = request.pages(options.paging.clone());
        Ok(options.items.into_iter().fold(pages, Pages::items_at))
    }

    fn unwrap_item(&self, item: &Json) -> Result<Json> {
        let envelope = self.definition.list_route().envelope;
        place::find(item, envelope)
            .ok_or_else(|| not_the_object(&format!("An item has no `{envelope}`.")))
    }

    /// An item of the list of `parent`, and a name for people to know it by.
    pub(crate) fn listed(&self, item: &Json, parent: &Value) -> Result<(String, Value)> {
        let object = self.refreshed(&self.unwrap_item(item)?, parent)?;
        let names = ["name", "title"]
            .into_iter()
            .chain(self.definition.keys().into_iter().rev());
        let mut texts = names.filter_map(|name| self.definition.parameter(name, &object).ok());
        Ok((texts.next().unwrap_or_default(), object))
    }

    /// `known`, brought up to date by a reply.
    pub(super) fn refreshed(&self, json: &Json, known: &Value) -> Result<Value> {
        let definition = self.definition;
        let mut found = self.decode(json)?;
        self.check_is_object(json, &found)?;
        // An API may return a name in another case, or answer for an object that has moved, and a change
        // here would replace it.
        for name in self.parameters() {
            let is_fixed = definition.attribute(name)?.is_replace() || found.get(name).is_unknown();
            if is_fixed && !known.get(name).is_null() && known.get(name).is_wholly_known() {
                set(&mut found, name, known.get(name).clone());
            }
        }
        definition
            .options
            .reconcile(&definition.shape, &mut found, known);
        Ok(found)
    }

    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        let parents = template::parameters(self.definition.create_route().path);
        self.definition.keys().into_iter().chain(parents)
    }

    /// Taking some other JSON for the object would read every field as unset.
    fn check_is_object(&self, json: &Json, found: &Value) -> Result<()> {
        let attributes = self.definition.schema.attributes();
        let has_any = attributes
            .iter()
            .any(|it| !found.get(it.name()).is_unknown());
        let is_in_path = |name: &str| self.parameters().any(|it| it == name);
        let expects_any = attributes
            .iter()
            .any(|it| is_read(it) && !is_in_path(it.name()));
        let is_blank = json
            .as_object()
            .is_some_and(|it| it.values().all(Json::is_null));
        if has_any || !expects_any || is_blank || self.definition.options.has_own_read {
            return Ok(());
        }
        Err(not_the_object("It has none of the resource's fields."))
    }

    /// The keys in an ID such as `owner/repo/7`. The last may itself have slashes.
    pub(crate) fn keys_in(&self, id: &str) -> Result<Value> {
        let keys = self.definition.keys();
        let invalid = || {
            Error::new("Invalid import ID")
                .detail(format!("Write it as `{}`.", keys.join("/").to_uppercase()))
        };
        let mut parts = id.trim().splitn(keys.len(), '/');
        let mut object = Value::Map(Default::default());
        for key in &keys {
            let text = parts
                .next()
                .filter(|it| !it.is_empty())
                .ok_or_else(invalid)?;
            let shape = self.definition.attribute(key)?.shape();
            let value = self
                .definition
                .options
                .decode(shape, &text.into(), &Path::root());
            set(&mut object, key, value.map_err(|_| invalid())?);
        }
        Ok(object)
    }

    /// Terraform calls `read` next, so the author's own has the last word.
    pub(crate) async fn import(&self, keys: &Value) -> Result<Option<Value>> {
        if self.definition.options.has_own_read {
            return self.refreshed(&Json::Null, keys).map(Some);
        }
        let found = self.fetch(keys).await?;
        found.map(|json| self.refreshed(&json, keys)).transpose()
    }
}
