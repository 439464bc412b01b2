//! Reading one object.

use super::listing::Freshness;
use super::ownership::ELSEWHERE;
use super::{Call, not_the_object};
use crate::client::Absence;
use crate::convert::Places;
use crate::convert::{Reading, attribute_of, is_read, is_set, set};
use crate::document::{Document, is_mask, plain};
use crate::patience::Patience;
use crate::{ApiError, place};
use reqwest::{StatusCode, Url};
use std::collections::BTreeSet;
use std::time::Duration;
use tfsdk::schema::{Attribute, Contents, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::names::SECRETS;

/// How long an API may take to show what it has made.
pub(super) const UNTIL_VISIBLE: Duration = Duration::from_secs(30);
/// For a reply that is garbled to be followed by one that is not.
pub(super) const UNTIL_SENSIBLE: Duration = Duration::from_millis(300);

/// The note that no read has shown the object yet, so that it is waited for before it counts as gone.
pub(super) const UNSEEN: &str = "rest.unseen";
/// Its values.
pub(super) const CREATED: &str = "created";
pub(super) const MOVED: &str = "moved";

/// An object as the API shows it.
#[derive(Clone, Default)]
pub(super) struct Shown {
    /// Out of its envelope.
    pub(super) document: Document,
    pub(super) etag: Option<String>,
    pub(super) retry_after: Option<Duration>,
    pub(super) redirected_to: Option<Url>,
}

impl From<Document> for Shown {
    fn from(document: Document) -> Self {
        Self {
            document,
            ..Self::default()
        }
    }
}

/// What the API has at an object's address.
pub(super) enum Sighting<T> {
    Own(T),
    None,
    /// It answers for another object, as the error says.
    Another(Error),
}

impl<T> Sighting<T> {
    pub(super) fn or_error(self) -> Result<Option<T>> {
        match self {
            Self::Own(found) => Ok(Some(found)),
            Self::None => Ok(None),
            Self::Another(error) => Err(error),
        }
    }

    pub(super) fn own(self) -> Option<T> {
        self.or_error().ok().flatten()
    }
}

/// An object as a refresh would store it, and as the API shows it.
#[derive(Clone)]
pub(super) struct Seen {
    pub(super) value: Value,
    /// Its document is null if only the author's own `read` can find it.
    pub(super) shown: Shown,
}

impl<P> Call<'_, P> {
    /// The object as it is now; `None` if it is gone.
    pub(crate) async fn read(&self, known: &Value) -> Result<Option<Value>> {
        let unseen: Option<String> = self.cx.notes().get(UNSEEN);
        let mut patience = Patience::of(if unseen.is_some() {
            UNTIL_VISIBLE
        } else {
            Duration::ZERO
        });
        let mut freshness = self.freshness_of_read(known);
        loop {
            if let Some((address, shown)) = self.locate(known, freshness).await? {
                if unseen.as_deref() == Some(CREATED) && !self.has_assigned_key() {
                    self.check_is_own_work(&shown.document, &address)?;
                }
                self.cx.notes().remove(UNSEEN);
                return self.refreshed(&shown.document, &address).map(Some);
            }
            if !patience.pause(self.cx).await? {
                return Ok(None);
            }
            freshness = Freshness::New;
        }
    }

    /// Asks the API for the object at this address, by the derived route.
    pub(super) async fn look(
        &self,
        known: &Value,
        absence: Absence,
        freshness: Freshness,
    ) -> Result<Sighting<Shown>> {
        // Boxed, or an author's handler is nested more deeply than the compiler's default limit.
        let found = Box::pin(self.find(known, absence, freshness)).await?;
        Ok(found.map_or(Sighting::None, |shown| self.whose(shown, known)))
    }

    async fn find(
        &self,
        known: &Value,
        absence: Absence,
        freshness: Freshness,
    ) -> Result<Option<Shown>> {
        let options = &self.definition.options;
        let is_batched = options.batch
            && self.client.allows_batches()
            && self.definition.can_list_answer_for_read();
        let mut found = None;
        if options.read.never {
            found = Some(Shown::default());
        } else if self.is_entry() && self.is_refresh(freshness) && self.client.allows_batches() {
            found = self.refresh_entry(known, absence).await?;
        } else if self.is_entry() {
            found = self.get_entry(known, absence).await?;
        } else if options.read.from_list {
            found = self.find_in_list(known, absence, freshness).await?;
        } else {
            if is_batched && freshness == Freshness::Any {
                found = self.find_in_batch(known).await;
            }
            if found.is_none() {
                found = self.get(known, absence).await?;
            }
            // Whether it is gone must not depend on how many others are refreshed with it.
            let is_as_a_refresh = freshness != Freshness::New || absence == Absence::Passing;
            if found.is_none() && is_batched && is_as_a_refresh {
                found = self.find_in_any_page(known, freshness).await;
            }
        }
        Ok(found)
    }

    async fn get(&self, known: &Value, absence: Absence) -> Result<Option<Shown>> {
        let route = self.definition.read_route();
        let request = self.reading(&route, known)?;
        let mut patience = Patience::of(UNTIL_SENSIBLE);
        loop {
            let Some(reply) = request.look(absence, self.cx).await? else {
                return Ok(None);
            };
            let document = self.unwrap(&route, &reply);
            // It says only that the object exists, and the author's own `read` asks for the rest.
            let is_enough = self.typed.has_own_read() && reply.status() == StatusCode::NO_CONTENT;
            let checked = |it| {
                if is_enough {
                    Ok(it)
                } else {
                    self.check_is_object(&it, known).map(|()| it)
                }
            };
            match document.and_then(checked) {
                // It may be all that the API has, but is more likely a gateway's.
                Ok(document)
                    if document.is_object()
                        && document.is_blank()
                        && patience.pause(self.cx).await? => {}
                Ok(document) => {
                    return Ok(Some(Shown {
                        document,
                        etag: reply.header("etag").map(str::to_owned),
                        retry_after: reply.retry_after(),
                        redirected_to: reply.was_redirected.then_some(reply.url),
                    }));
                }
                Err(_) if patience.pause(self.cx).await? => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// What a refresh would find now. The author's own `read` has the last word.
    pub(super) async fn see(&self, known: &Value, absence: Absence) -> Result<Sighting<Seen>> {
        let sighting = self.look(known, absence, Freshness::New).await;
        if !self.typed.has_own_read() {
            return Ok(match sighting? {
                Sighting::Own(shown) => Sighting::Own(Seen {
                    value: self.refreshed(&shown.document, known)?,
                    shown,
                }),
                Sighting::None => Sighting::None,
                Sighting::Another(error) => Sighting::Another(error),
            });
        }
        let shown = match sighting {
            Ok(Sighting::Another(error)) => return Ok(Sighting::Another(error)),
            other => other.ok().and_then(Sighting::own).unwrap_or_default(),
        };
        let is_not_found = |error: &Error| {
            error
                .cause::<ApiError>()
                .is_some_and(|it| it.status() == 404)
        };
        match self.read_by_author(known).await {
            Ok(Some(value)) => Ok(Sighting::Own(Seen { value, shown })),
            Err(error) if absence == Absence::NeedsProof || !is_not_found(&error) => Err(error),
            _ => Ok(Sighting::None),
        }
    }

    /// It may call the derived `read`, which must not act on the notes of the write that is under way.
    async fn read_by_author(&self, known: &Value) -> Result<Option<Value>> {
        let notes = self.cx.notes();
        let set_aside =
            [UNSEEN, ELSEWHERE].map(|name| (name, notes.get::<serde_json::Value>(name)));
        set_aside.iter().for_each(|(name, _)| notes.remove(name));
        let found = self.typed.read(known.clone()).await;
        for (name, note) in set_aside {
            note.inspect(|note| notes.set(name, note));
        }
        found
    }

    /// `known`, brought up to date by a reply.
    pub(super) fn refreshed(&self, document: &Document, known: &Value) -> Result<Value> {
        // The author's own `read` gets the rest from elsewhere.
        if (self.typed.has_own_read() || self.definition.read.never)
            && !self.shows_any(document, |_| true)
            && known.is_wholly_known()
        {
            return Ok(known.clone());
        }
        self.read_as(Reading::Read, document, known)
    }

    pub(super) fn read_as(
        &self,
        reading: Reading,
        document: &Document,
        known: &Value,
    ) -> Result<Value> {
        let definition = self.definition;
        self.learn_secrets(document);
        let decoder = self.decoder(reading);
        let mut found = decoder.object(&definition.schema, document, &Path::root())?;
        // An API may return a name in another case, and a change here would replace the object.
        for attribute in definition.schema.attributes() {
            let (name, value) = (attribute.name(), known.get(attribute.name()));
            if definition.is_parameter(name) && is_set(value) {
                set(&mut found, name, value.clone());
            }
        }
        decoder.reconcile(&definition.shape, &mut found, known);
        for misfit in decoder.into_misfits() {
            self.cx
                .warn(misfit.detail("The object is stored without that value."));
        }
        Ok(found)
    }

    /// Before they are in any value, and also where they are not read, an error or a recording may hold them.
    pub(super) fn learn_secrets(&self, document: &Document) {
        self.learn_secrets_in(&self.definition.shape, document, false);
    }

    fn learn_secrets_in(&self, shape: &Shape, document: &Document, is_secret: bool) {
        let is_secret = is_secret || shape.is_sensitive() || shape.is_write_only();
        match shape.holds() {
            Contents::Object(object) => {
                let own_key = |it| match &place::steps(&self.definition.options.told_at(it))[..] {
                    [key] => Some(key.to_string()),
                    _ => None,
                };
                let own_keys = BTreeSet::from_iter(object.attributes().iter().filter_map(own_key));
                let foreign = document
                    .entries()
                    .filter(|(key, _)| !own_keys.contains(*key));
                foreign.for_each(|(key, it)| self.learn_secrets_by_name(key, it));
                for attribute in object.attributes() {
                    let inner = self.definition.options.told_in(document, attribute);
                    inner.inspect(|it| self.learn_secrets_in(attribute.shape(), it, is_secret));
                }
            }
            Contents::List(element) | Contents::Set(element) | Contents::Map(element) => {
                document
                    .children()
                    .for_each(|it| self.learn_secrets_in(element, it, is_secret));
            }
            _ if is_secret => {
                let is_real = |text: &&str| !is_mask(text) && !matches!(*text, "true" | "false");
                self.cx.secrets().learn(document.text().filter(is_real));
                document
                    .children()
                    .for_each(|it| self.learn_secrets_in(shape, it, is_secret));
            }
            _ => {}
        }
    }

    /// The struct lacks the field, so only its name can tell.
    fn learn_secrets_by_name(&self, name: &str, document: &Document) {
        let is_secret =
            |text: &&str| !is_mask(text) && SECRETS.iter().any(|it| plain(name).ends_with(it));
        self.cx.secrets().learn(document.as_str().filter(is_secret));
        let document = document.unpacked();
        document
            .entries()
            .for_each(|(key, it)| self.learn_secrets_by_name(key, it));
        document
            .items()
            .iter()
            .for_each(|it| self.learn_secrets_by_name(name, it));
    }

    /// Whether the document has a value for some attribute that passes `test`.
    pub(super) fn shows_any(&self, document: &Document, test: impl Fn(&Attribute) -> bool) -> bool {
        let mut attributes = self.definition.schema.attributes().iter();
        attributes.any(|it| {
            let found = self.definition.options.told_in(document, it);
            is_read(it) && test(it) && found.is_some_and(|it| !it.is_null())
        })
    }

    /// Any that is not in a path, and so could not be a job's or an error's.
    pub(super) fn shows_an_argument(&self, document: &Document) -> bool {
        self.shows_any(document, |it| {
            it.is_argument() && !self.definition.is_parameter(it.name())
        })
    }

    /// Taking some other JSON for the object would read every field as unset.
    pub(super) fn check_is_object(&self, document: &Document, known: &Value) -> Result<()> {
        let definition = self.definition;
        let keys = definition.keys();
        let has_key = keys.iter().any(|key| is_set(&self.told(key, document)));
        let attributes = definition.schema.attributes().iter();
        let mut own = attributes.filter(|it| is_read(it) && !definition.is_parameter(it.name()));
        // Go writes an object that it has not found as zeros.
        let is_hollow =
            document.is_blank() && self.shows_any(document, |it| keys.contains(&it.name()));
        let is_needed = |it: &Attribute| {
            it.is_argument() && !it.shape().is_nullable() && !it.shape().is_computed()
        };
        let has_place = |it| {
            document.is_object() && place::find(document, &definition.options.told_at(it)).is_some()
        };
        let is_whole_part = definition.is_part && own.clone().all(has_place);
        let is_object = if is_hollow {
            false
        } else if is_whole_part || has_key || self.shows_any(document, Attribute::is_argument) {
            true
        } else if self.shows_any(document, |_| true) {
            !own.any(|it| is_needed(it) && !it.is_replace()) || definition.options.wait.is_some()
        } else {
            // An API that leaves out what is not set may have nothing to say.
            let is_expected =
                |it: &Attribute| is_needed(it) || is_set(attribute_of(known, it.name()));
            let expects_any = own.clone().any(is_expected);
            own.count() == 0 || (!expects_any && document.is_object() && document.is_blank())
        };
        if is_object {
            Ok(())
        } else {
            Err(not_the_object("It has none of the resource's fields."))
        }
    }
}
