//! Making an object, once.

use super::Call;
use super::edit::Occasion;
use super::entry_write::Change;
use super::keys::Clue;
use super::read::{CREATED, Seen, Sighting, UNSEEN, UNTIL_VISIBLE};
use super::verify::{AFTER_SILENCE, Written};
use crate::client::{Absence, Effect, Failed};
use crate::convert::Places;
use crate::convert::{field_options, fill_unknowns, has_inside, is_set, put_where};
use crate::document::Document;
use crate::patience::Patience;
use crate::{Reply, place};
use reqwest::StatusCode;
use tfsdk::schema::Attribute;
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::rest::Sent;
use tfsdk_model::rest::{Method, Route};

/// How often a PUT is sent, if the API says each time that the one before made nothing.
const MOST_PUTS: u32 = 3;

/// What is at the address of an object that is about to be made.
enum Vacancy {
    /// The API has not chosen the address yet.
    NoAddress,
    Free,
    /// Whatever is there may be overwritten.
    Ours,
    Adopted(Box<Seen>),
}

impl<P> Call<'_, P> {
    pub(crate) async fn create(&self, object: &mut Value) -> Result<()> {
        self.check_addressable(object)?;
        let _writing = self.start_writing(object);
        let _turn = self.take_turn(object).await?;
        if self.definition.options.singleton {
            return self
                .revise(object, &Value::Null, Occasion::Takeover, None)
                .await;
        }
        let vacancy = self.vacancy(object).await?;
        if let Vacancy::Adopted(seen) = vacancy {
            return self
                .revise(object, &Value::Null, Occasion::Takeover, Some(*seen))
                .await;
        }
        let route = self.definition.create_route();
        let cx = &self.cx.until_stored();
        let persistent = Call { cx, ..*self };
        let answer = match self.send_creation(&route, object, &vacancy).await? {
            Some(reply) => persistent.follow_creation(&route, &reply, object).await?,
            None => Document::Null,
        };
        self.finish_creation(object, answer).await
    }

    /// Refuses a name that could be created, but never be reached again.
    pub(super) fn check_addressable(&self, object: &Value) -> Result<()> {
        let definition = self.definition;
        for key in definition
            .keys()
            .into_iter()
            .filter(|key| object.get(key).is_wholly_known())
        {
            let with_slashes = format!("{{+{key}}}");
            let alone = if definition.options.path.contains(&with_slashes) {
                with_slashes
            } else {
                format!("{{{key}}}")
            };
            let checked = definition.render(&alone, object);
            checked.map_err(|error| error.at(Path::root().attribute(key)))?;
        }
        Ok(())
    }

    async fn vacancy(&self, object: &Value) -> Result<Vacancy> {
        if !self.has_keys(object) {
            return Ok(Vacancy::NoAddress);
        }
        let (options, was_released) = (&self.definition.options, self.was_released(object));
        let is_upsert = self.definition.create_route().method == Method::Put;
        if (was_released && options.delete.forget)
            || (options.create.adopt && is_upsert)
            || options.read.never
        {
            return Ok(Vacancy::Ours);
        }
        // Reads may still show what has just been deleted.
        let mut patience = Patience::of(if was_released {
            UNTIL_VISIBLE
        } else {
            Default::default()
        });
        loop {
            match self.see(object, Absence::Likely).await? {
                Sighting::None => return Ok(Vacancy::Free),
                // A name that only redirects is free, but a write to its path would reach the other.
                Sighting::Another(error) if self.definition.is_created_at_own_path() => {
                    return Err(error);
                }
                Sighting::Another(_) => return Ok(Vacancy::Free),
                Sighting::Own(_) if patience.pause(self.cx).await? => {}
                Sighting::Own(_) if was_released && !self.is_entry() => return Ok(Vacancy::Ours),
                Sighting::Own(seen) if options.create.adopt => {
                    return Ok(Vacancy::Adopted(seen.into()));
                }
                Sighting::Own(_) => return Err(self.taken(object)),
            }
        }
    }

    pub(super) fn taken(&self, object: &Value) -> Error {
        let (type_name, id) = (
            &self.definition.type_name,
            self.definition.import_id(object),
        );
        let error = Error::new("The object exists already").detail(format!(
            "It is not this resource's, so it is left as it is. Choose another name, or import it:\n\n\
             import {{\n  to = {type_name}.NAME\n  id = {}\n}}",
            hcl_string(&id)
        ));
        match self.definition.keys().pop() {
            Some(key) => error.at(Path::root().attribute(key)),
            None => error,
        }
    }

    /// `None` if the reply was lost, and the object has been found by its name.
    async fn send_creation(
        &self,
        route: &Route<'_>,
        object: &Value,
        vacancy: &Vacancy,
    ) -> Result<Option<Reply>> {
        let fields = self
            .definition
            .created_fields(&self.with_write_only(object))?;
        let body =
            self.definition
                .enveloped(fields.clone(), route, &self.with_write_only(object))?;
        let mut request = self
            .request(route, &self.with_write_only(object))?
            .json_document(body)
            .once();
        let is_put = route.method == Method::Put && !matches!(vacancy, Vacancy::NoAddress);
        if is_put && matches!(vacancy, Vacancy::Ours) {
            request = request.repeatable();
        } else if is_put {
            request = request.header("if-none-match", "*")?;
        }
        let mut earlier = None;
        for attempt in 1.. {
            let sent = match self.is_entry() {
                true => self.write_entry(object, Change::Add(&fields)).await,
                false => request.write(self.cx).await.map(Some),
            };
            let failed = match sent {
                Ok(reply) => return Ok(reply),
                Err(Failed {
                    reply: Some(reply), ..
                }) if self.points_to_object(&reply, object) => return Ok(Some(*reply)),
                Err(failed) => failed,
            };
            let is_repeated = failed.effect == Effect::Possible && is_put && attempt < MOST_PUTS;
            let error = match (failed.effect, failed.status(), earlier.take()) {
                (Effect::None, _, Some(lost)) => lost,
                (Effect::None, Some(StatusCode::PRECONDITION_FAILED), None) if is_put => {
                    return Err(self.taken(object));
                }
                (Effect::None, _, None) => return Err(self.definition.blame(failed.error)),
                (Effect::Possible, ..) => failed.error,
            };
            let time = if is_repeated {
                Default::default()
            } else {
                AFTER_SILENCE
            };
            let cx = &self.cx.until_stored();
            match (Call { cx, ..*self })
                .find_own_work(object, vacancy, time)
                .await
            {
                Ok(true) => break,
                Ok(false) if is_repeated => earlier = Some(error),
                _ => return Err(self.may_exist(error, object)),
            }
        }
        Ok(None)
    }

    /// After a 301 or 302 nothing says whether the request was carried out, unless it names the object.
    fn points_to_object(&self, reply: &Reply, object: &Value) -> bool {
        let clue = reply
            .location()
            .and_then(|link| self.clue_in_link(&reply.url, link, object));
        let is_it = |found: &Value| {
            !self.has_keys(object) || self.own_key_text(found) == self.own_key_text(object)
        };
        reply.status() == StatusCode::FOUND
            && matches!(clue, Some(Clue::Sure(found)) if is_it(&found))
    }

    /// Whether the name, which was free, now has an object like the one that was sent.
    async fn find_own_work(
        &self,
        object: &Value,
        vacancy: &Vacancy,
        time: std::time::Duration,
    ) -> Result<bool> {
        if !matches!(vacancy, Vacancy::Free) {
            return Err("only the API knows where it is".into());
        }
        match self.watch(object, time, |_| true).await? {
            Some(seen)
                if self.resembles(&seen.shown.document, object, &Document::Null) == Some(false) =>
            {
                Err(self.taken(object))
            }
            seen => Ok(seen.is_some()),
        }
    }

    pub(super) fn may_exist(&self, error: Error, object: &Value) -> Error {
        let definition = self.definition;
        let place = definition
            .address(object)
            .or_else(|_| definition.render(definition.list_route().path, object));
        error.detail(format!(
            "The request was not repeated, since the object may exist. Look for it at {}. If it is there, delete it, or \
             import it by the ID `{}`.",
            place.unwrap_or_default(),
            definition.import_id(object)
        ))
    }

    pub(super) fn store(&self, written: &Written) {
        self.typed.checkpoint(&written.expected, &[]);
        self.cx.notes().set(UNSEEN, CREATED);
    }

    /// A create ends when the object can be read, and has the arguments that only an update can send.
    async fn finish_creation(&self, object: &mut Value, answer: Document) -> Result<()> {
        let definition = self.definition;
        let mut created = object.clone();
        put_where(
            &definition.shape,
            &mut created,
            &is_given_update_only,
            &Value::UNKNOWN,
        );
        self.take_other_name(&answer, &mut created).await?;
        let sent = definition
            .schema
            .attributes()
            .iter()
            .map(|it| it.name().to_owned());
        let written = self.written(&created, &Value::Null, answer, sent.collect());
        self.store(&written);
        let seen = match self.read_back(&written, &created).await {
            Ok(seen) => seen,
            Err(error)
                if created == *object
                    && self.is_complete(&written.answer, object)
                    && is_failed_read(&error) =>
            {
                self.cx
                    .warn(error.summary("The new object could not be read"));
                *object = written.expected;
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        self.typed.checkpoint(&seen.value, &[]);
        if !has_inside(
            &definition.shape,
            &self.with_write_only(object),
            &is_given_update_only,
        ) {
            self.conclude(object, &seen);
            return Ok(());
        }
        let mut prior = object.clone();
        put_where(
            &definition.shape,
            &mut prior,
            &is_given_update_only,
            &Value::Null,
        );
        fill_unknowns(&definition.shape, &mut prior, &seen.value);
        self.revise(object, &prior, Occasion::FollowUp, Some(seen))
            .await
    }

    /// An API may make another name of the one that it is given, and find the object only by that.
    async fn take_other_name(&self, answer: &Document, object: &mut Value) -> Result<()> {
        let Some(key) = self
            .definition
            .keys()
            .pop()
            .filter(|_| self.shows_an_argument(answer) || self.job_wait().is_none())
        else {
            return Ok(());
        };
        let told = self.text_of(key, &self.told(key, answer));
        let Some(other) = told
            .filter(|it| Some(it) != self.own_key_text(object).as_ref())
            .and_then(|it| self.with_own_key(&it, object))
        else {
            return Ok(());
        };
        let is_argument = self.definition.attribute(key)?.is_argument();
        if !is_argument || self.watch(object, AFTER_SILENCE, |_| true).await?.is_some() {
            return Ok(());
        }
        match self.watch(&other, AFTER_SILENCE, |_| true).await? {
            Some(seen) if self.resembles(&seen.shown.document, &other, answer) != Some(false) => {
                self.typed.checkpoint(&seen.value, &[]);
                let detail = format!(
                    "It is stored as `{}`. Write that as its `{key}`.",
                    self.definition.import_id(&other)
                );
                Err(Error::new("The API gave the object another name")
                    .detail(detail)
                    .at(Path::root().attribute(key)))
            }
            _ => Ok(()),
        }
    }

    /// Whether an answer has all that the plan leaves to the provider, and nothing is left to wait for.
    fn is_complete(&self, answer: &Document, planned: &Value) -> bool {
        let attributes = self.definition.schema.attributes().iter();
        let mut unknown = attributes.filter(|it| !planned.get(it.name()).is_wholly_known());
        let is_told = |it| {
            place::find(answer, &self.definition.options.told_at(it))
                .is_some_and(|it| !it.is_null())
        };
        self.definition.options.wait.is_none()
            && self.shows_an_argument(answer)
            && unknown.all(is_told)
    }
}

fn is_failed_read(error: &Error) -> bool {
    error.cause::<crate::ApiError>().is_some() || error.cause::<reqwest::Error>().is_some()
}

fn is_given_update_only(attribute: &Attribute, value: &Value) -> bool {
    field_options(attribute).sent == Sent::UpdateOnly && is_set(value)
}

fn hcl_string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace("${", "$${")
        .replace("%{", "%%{")
}
