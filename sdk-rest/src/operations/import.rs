//! Objects that Terraform has not seen before: imports, and the items of a list.

use super::Call;
use super::listing::Freshness;
use crate::client::Absence;
use crate::convert::{MISSING, Reading, is_read, is_set, set};
use crate::document::Document;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::path;

impl<P> Call<'_, P> {
    /// The keys in an ID such as `owner/repo/7`. One may itself have slashes: the last that is written `{+name}`, or else the last.
    pub(crate) fn keys_in(&self, id: &str) -> Result<Value> {
        let keys = self.definition.keys();
        let invalid = || {
            Error::new("Invalid import ID")
                .detail(format!("Write it as `{}`.", keys.join("/").to_uppercase()))
        };
        let parameters = Vec::from_iter(path::parse(&self.definition.path).1);
        let with_slashes = parameters.iter().rposition(|it| it.keeps_slashes);
        let after = with_slashes.map_or(0, |it| keys.len() - it - 1);
        let mut from_end = Vec::from_iter(id.trim().rsplitn(after + 1, '/'));
        let start = from_end.pop().unwrap_or_default();
        let mut parts = start
            .splitn(keys.len() - after, '/')
            .chain(from_end.into_iter().rev());
        let mut object = Value::Map(Default::default());
        for key in &keys {
            let text = parts.next().filter(|it| !it.is_empty());
            set(
                &mut object,
                key,
                text.and_then(|it| self.key_from(key, it))
                    .ok_or_else(invalid)?,
            );
        }
        Ok(object)
    }

    /// An object of which only these attributes are known.
    fn known_only(&self, given: &Value) -> Value {
        let known = |name: &str| {
            Some(given.get(name))
                .filter(|it| is_set(it))
                .cloned()
                .unwrap_or(MISSING)
        };
        let attributes = self.definition.schema.attributes().iter();
        Value::Map(
            attributes
                .map(|it| (it.name().to_owned(), known(it.name())))
                .collect(),
        )
    }

    /// Terraform calls `read` next, so the author's own has the last word.
    pub(crate) async fn import(&self, keys: &Value) -> Result<Option<Value>> {
        let known = self.known_only(keys);
        if self.typed.has_own_read() {
            return self.for_own_read(&known).map(Some);
        }
        let found = self
            .look(&known, Absence::NeedsProof, Freshness::New)
            .await?
            .or_error()?;
        found
            .map(|shown| self.refreshed(&shown.document, &known))
            .transpose()
    }

    /// That `read` cannot be told from one that leaves a stand-in as it is. So only where a wrong value
    /// would replace the object, or where no `read` can know better, is a gap left.
    fn for_own_read(&self, known: &Value) -> Result<Value> {
        let mut object = self.read_as(Reading::Read, &Document::Null, known)?;
        for attribute in self.definition.schema.attributes() {
            let is_harmless =
                attribute.is_argument() && !attribute.is_replace() && is_read(attribute);
            if is_harmless && object.get(attribute.name()).is_unknown() {
                set(&mut object, attribute.name(), attribute.placeholder());
            }
        }
        Ok(object)
    }

    /// Of the list of `parent`, but for those that only remain of deleted objects.
    pub(crate) async fn all_items(&self, parent: &Value) -> Result<Vec<Document>> {
        if self.is_entry() {
            return self.entries(parent).await;
        }
        let items = self.pages(parent)?.all_documents(self.cx).await?;
        let mut items = items.ok_or("the API has no such list; its parent may not exist")?;
        items.retain(|it| !self.is_tombstone(it));
        Ok(items)
    }

    /// An item of the list of `parent`, and a name for people to know it by.
    pub(crate) fn listed(&self, item: &Document, parent: &Value) -> Result<(String, Value)> {
        let parents = path::parameters(self.definition.list_route().path).into_iter();
        let mut known = self.known_only(&Value::Map(
            parents
                .map(|it| (it.to_owned(), parent.get(it).clone()))
                .collect(),
        ));
        if let [Document::String(key), _] = item.items() {
            known = self.with_own_key(key, &known).unwrap_or(known);
        }
        let item = self.unwrap_item(item)?;
        self.check_is_object(&item, &known)?;
        let object = self.read_as(Reading::Read, &item, &known)?;
        let names = ["name", "title"]
            .into_iter()
            .chain(self.definition.keys().into_iter().rev());
        let mut texts = names.filter_map(|name| self.definition.parameter(name, &object).ok());
        Ok((texts.next().unwrap_or_default(), object))
    }
}
