//! Whether what the API shows is this resource's object, and where else that may be.

use super::Call;
use super::listing::Freshness;
use super::names::is_same_name;
use super::read::{Shown, Sighting};
use crate::client::{Absence, lock};
use crate::convert::{field_options, is_read, is_set, keep_own_keys, set};
use crate::document::{Document, plain};
use std::collections::BTreeMap;
use tfsdk::schema::Attribute;
use tfsdk::value::Value;
use tfsdk::{Error, Result};

/// The note of the other keys that the object may have, after a write whose outcome is not known.
pub(super) const ELSEWHERE: &str = "rest.elsewhere";

impl<P> Call<'_, P> {
    pub(super) fn whose(&self, shown: Shown, known: &Value) -> Sighting<Shown> {
        let differences = [
            self.other_key(&shown, known),
            self.other_id(&shown.document, known),
        ];
        let Some((name, other)) = differences.into_iter().flatten().next() else {
            return Sighting::Own(shown);
        };
        let address = self.definition.address(known).unwrap_or_default();
        Sighting::Another(Error::new("The API answers for another object").detail(format!(
            "Asked for {address}, it shows an object whose `{name}` is {other}. Nothing is written to that. If the \
             object was renamed or made again outside Terraform, remove it from the state, and import it."
        )))
    }

    /// A parent may be written in another form, such as its ID for its name, so only a redirect counts there.
    fn other_key(&self, shown: &Shown, known: &Value) -> Option<(&str, String)> {
        let definition = self.definition;
        let is_other = |key: &str, found: &Value| {
            let (found, own) = (
                self.text_of(key, found)?,
                definition.parameter(key, known).ok()?,
            );
            let is_same = definition
                .attribute(key)
                .ok()?
                .shape()
                .means_same(&self.key_from(key, &found)?, known.get(key));
            let is_respelt = match shown.redirected_to {
                Some(_) => found.to_lowercase() == own.to_lowercase(),
                None => is_same_name(&found, &own),
            };
            (!is_same && !is_respelt).then_some(found)
        };
        let moved = shown
            .redirected_to
            .as_ref()
            .and_then(|url| self.keys_at(url, definition.read_route().path));
        let mut moved = moved.into_iter().flat_map(|it| it.keys);
        let own_key = definition
            .keys()
            .pop()
            .map(|key| (key, self.told(key, &shown.document)));
        let differing = |(key, found)| Some((key, is_other(key, &found)?));
        moved.find_map(differing).or_else(|| differing(own_key?))
    }

    /// An `id` that is no key still tells one object from another that has taken its name.
    pub(super) fn lasting_id(&self) -> Option<&Attribute> {
        let id = self.definition.attribute("id").ok();
        id.filter(|it| {
            it.is_stable()
                && !it.is_argument()
                && !self.definition.is_parameter("id")
                && !self.definition.options.singleton
        })
    }

    fn other_id(&self, document: &Document, known: &Value) -> Option<(&str, String)> {
        let id = self.lasting_id()?;
        let (found, own) = (self.told(id.name(), document), known.get(id.name()));
        let is_other = is_set(&found)
            && is_set(own)
            && own.as_str() != Some("")
            && !id.shape().means_same(&found, own);
        Some((id.name(), self.text_of(id.name(), &found)?)).filter(|_| is_other)
    }

    /// Whether the document has the arguments that a create has sent; `None` if it shows none of them.
    /// `answer` is the create's reply, in which the API may have rewritten them.
    pub(super) fn resembles(
        &self,
        document: &Document,
        sent: &Value,
        answer: &Document,
    ) -> Option<bool> {
        let definition = self.definition;
        let attributes = definition.schema.attributes().iter();
        let compared = attributes.filter(|it| {
            is_read(it)
                && definition.is_sent_in_create(it)
                && is_set(sent.get(it.name()))
                && !definition.is_parameter(it.name())
        });
        let verdicts = compared.filter_map(|attribute| {
            let (name, shape) = (attribute.name(), attribute.shape());
            let (mut found, own) = (self.told(name, document), sent.get(name));
            if field_options(attribute).shared {
                keep_own_keys(&mut found, own);
            }
            let is_respelt = found
                .as_str()
                .zip(own.as_str())
                .is_some_and(|(found, own)| plain(found) == plain(own));
            let is_as_answered = found == self.told(name, answer);
            is_set(&found).then(|| shape.means_same(&found, own) || is_respelt || is_as_answered)
        });
        verdicts.reduce(|all, next| all && next)
    }

    /// A create that no read has confirmed may never have reached the API, and the name be another's.
    pub(super) fn check_is_own_work(&self, document: &Document, known: &Value) -> Result<()> {
        if self.resembles(document, known, &Document::Null) != Some(false) {
            return Ok(());
        }
        Err(Error::new("The API answers for another object").detail(format!(
        "What is at {} is unlike what this resource tried to create. Remove it from the state, and import the \
         object if it is yours.",
        self.definition.address(known)?
    )))
    }

    /// Says that what is at the object's place was this provider's, until it was deleted or forgotten.
    pub(super) fn note_released(&self, object: &Value) {
        lock(&self.client.shared().released).extend(self.place_of(object));
    }

    pub(super) fn was_released(&self, object: &Value) -> bool {
        let released = lock(&self.client.shared().released);
        self.place_of(object).is_ok_and(|it| released.contains(&it))
    }

    /// The address is not all of it, since a field such as a zone may be in the query of its read.
    fn place_of(&self, object: &Value) -> Result<String> {
        let route = match self.definition.read.from_list {
            true => self.definition.list_route(),
            false => self.definition.read_route(),
        };
        let question = self.request(&route, object)?.question();
        Ok(format!("{} {question}", self.definition.address(object)?))
    }

    /// Says that the object may be at the address of `other`, until a read has shown where it is.
    pub(super) fn note_elsewhere(&self, other: &Value) {
        let keys = self.definition.keys().into_iter();
        let texts = keys.filter_map(|key| Some((key, self.definition.parameter(key, other).ok()?)));
        self.cx.notes().set(ELSEWHERE, BTreeMap::from_iter(texts));
    }

    pub(super) fn note_located(&self) {
        self.cx.notes().remove(ELSEWHERE);
    }

    pub(super) fn elsewhere(&self, known: &Value) -> Option<Value> {
        let texts: BTreeMap<String, String> = self.cx.notes().get(ELSEWHERE)?;
        let mut other = known.clone();
        for (key, text) in &texts {
            set(&mut other, key, self.key_from(key, text)?);
        }
        Some(other)
    }

    /// The object, and `known` with the keys that it has now; `None` if it is gone.
    pub(super) async fn locate(
        &self,
        known: &Value,
        freshness: Freshness,
    ) -> Result<Option<(Value, Shown)>> {
        let here = self.look(known, Absence::NeedsProof, freshness).await?;
        if !matches!(here, Sighting::Own(_))
            && let Some(other) = self.elsewhere(known)
            && let Sighting::Own(shown) = self.look(&other, Absence::NeedsProof, freshness).await?
        {
            self.note_located();
            return Ok(Some((other, shown)));
        }
        let found = here.or_error()?;
        self.note_located();
        Ok(found.map(|shown| (known.clone(), shown)))
    }
}
