//! Which object a create has made, by its reply, its job, and reads that check both.

use super::Call;
use super::job::{Job, Outcome, is_job_beside};
use super::keys::Clue;
use super::listing::Freshness;
use super::read::{Sighting, UNTIL_VISIBLE};
use crate::client::{Absence, template};
use crate::convert::Places;
use crate::convert::{is_hidden, is_set};
use crate::document::Document;
use crate::patience::Patience;
use crate::{Reply, place};
use reqwest::StatusCode;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::OperationAt;
use tfsdk_model::rest::Route;
use tfsdk_model::rest::path::parameters;

/// A body that is one word, as JSON or as text. It may as well be `OK`, so a read must confirm it.
fn bare_id(reply: &Reply, answer: &Document) -> Option<String> {
    let as_text = || {
        std::str::from_utf8(reply.bytes())
            .ok()
            .map(str::trim)
            .filter(|_| reply.document().is_err())
    };
    let is_word = |text: &&str| {
        !text.is_empty() && !text.contains(|it: char| it.is_whitespace() || "<{".contains(it))
    };
    let whole = reply.document().unwrap_or_default();
    answer
        .text()
        .or(whole.text())
        .or_else(as_text)
        .filter(is_word)
        .map(str::to_owned)
}

impl<P> Call<'_, P> {
    /// Gives the object its keys, and waits for its job. Returns what the API has said of the object.
    pub(super) async fn follow_creation(
        &self,
        route: &Route<'_>,
        reply: &Reply,
        object: &mut Value,
    ) -> Result<Document> {
        let (answer, unread) = match self.unwrap(route, reply) {
            Ok(answer) => (answer, None),
            Err(error) => (Document::Null, Some(error)),
        };
        self.learn_secrets(&answer);
        let job = self.job_of(reply, object);
        let mut clues = self.clues_in_answer(
            reply,
            &answer,
            job.as_ref().ok().and_then(Option::as_ref),
            object,
        );
        let is_only_job = clues.is_empty()
            && (reply.status() == StatusCode::ACCEPTED || matches!(job, Ok(Some(_))))
            && !self.shows_an_argument(&answer);
        let mut answer = if is_only_job { Document::Null } else { answer };
        let mut problem = unread;
        let outcome = async {
            self.take_keys(&clues, &answer, object, Default::default())
                .await?;
            let Some(job) = job? else { return Ok(None) };
            self.await_job(&job)
                .await
                .map(|outcome| Some((job, outcome)))
        };
        match outcome.await {
            Ok(None) => {}
            Ok(Some((job, Outcome::Finished(last, polled)))) => {
                let result = self
                    .job_wait()
                    .and_then(|it| it.result.as_deref())
                    .and_then(|it| place::find(&polled, it));
                if !self.has_keys(object) {
                    let found = result.as_ref().and_then(|it| self.with_keys_in(it, object));
                    let mut more = Vec::from_iter(found.map(Clue::Sure));
                    more.extend(self.clues_in_result(&last, &polled, &job, object));
                    clues.splice(..0, more);
                }
                if let Some(result) =
                    result.filter(|it| self.shows_an_argument(it) && answer.is_null())
                {
                    answer = result.into_owned();
                }
            }
            Ok(Some((_, Outcome::Lost(error)))) => problem = Some(error),
            Err(error) if self.has_keys(object) => return Err(error),
            Err(error) => return Err(self.unidentified(error, &clues, object)),
        }
        let found = self.take_keys(&clues, &answer, object, UNTIL_VISIBLE).await;
        if !self.has_keys(object) {
            let error = found
                .err()
                .or(problem)
                .unwrap_or_else(|| self.no_id(&answer));
            return Err(self.unidentified(
                error.summary("The API has not said which object it made"),
                &clues,
                object,
            ));
        }
        Ok(answer)
    }

    fn no_id(&self, answer: &Document) -> Error {
        let key = self.definition.keys().pop().unwrap_or_default();
        let place = self
            .definition
            .attribute(key)
            .map(|it| self.definition.options.told_at(it));
        match place::text(answer, &place.unwrap_or_default()).filter(|text| self.key_from(key, text).is_none()) {
            Some(text) => format!("Its reply has the ID {text}, which the field `{key}` cannot hold.").into(),
            None => "Its reply has no ID that is known to be the object's, in its body or in a `Location` header.".into(),
        }
    }

    fn unidentified(&self, error: Error, clues: &[Clue], object: &Value) -> Error {
        let error = self.may_exist(error, object);
        match clues.first().and_then(|it| self.own_key_text(it.object())) {
            Some(id) => error.detail(format!("The API gave the ID {id}, but has not shown this object under it. It may be a job's.")),
            None => error,
        }
    }

    fn is_of_job(&self, clue: &Clue, job: &Job) -> bool {
        matches!(clue, Clue::Likely(found) if self.own_key_text(found).is_some_and(|id| job.is_named(&id)))
    }

    fn clues_in_answer(
        &self,
        reply: &Reply,
        answer: &Document,
        job: Option<&Job>,
        object: &Value,
    ) -> Vec<Clue> {
        let in_link = |link| self.clue_in_link(&reply.url, link, object);
        let linked = reply.location().and_then(in_link);
        let last_segment = reply.location().and_then(|it| {
            Some(template::decode(
                it.split(['?', '#'])
                    .next()?
                    .trim_end_matches('/')
                    .rsplit('/')
                    .next()?,
            ))
        });
        let bare = bare_id(reply, answer).and_then(|it| self.with_own_key(&it, object));
        let in_body = self.with_keys_in(answer, object).map(|found| {
            let names_another_thing = linked.is_none() && last_segment == self.own_key_text(&found);
            let is_unfinished =
                reply.status() == StatusCode::ACCEPTED || job.is_some() || names_another_thing;
            if is_unfinished && !self.is_apart_from_job(answer, object) {
                Clue::Likely(found)
            } else {
                Clue::Sure(found)
            }
        });
        // A 201's `Location` is of what it made, perhaps under another version of the API.
        let in_segment =
            last_segment.filter(|_| reply.status() == StatusCode::CREATED && linked.is_none());
        let in_segment = in_segment
            .and_then(|it| self.with_own_key(&it, object))
            .map(Clue::Likely);
        let mut clues = Vec::from_iter(
            [in_body, linked, in_segment, bare.map(Clue::Likely)]
                .into_iter()
                .flatten(),
        );
        // An object may have the number of its job, but is then shown with its arguments.
        clues.retain(|it| {
            !job.is_some_and(|job| self.is_of_job(it, job)) || self.shows_an_argument(answer)
        });
        clues
    }

    /// Whether the reply has the object's ID in one place, and the job's in another. It is also taken on
    /// trust in an envelope, if no argument could be compared.
    fn is_apart_from_job(&self, answer: &Document, object: &Value) -> bool {
        let definition = self.definition;
        let envelope = place::steps(definition.create_route().envelope);
        let key = definition
            .keys()
            .pop()
            .and_then(|key| definition.attribute(key).ok());
        let key = key
            .map(|it| definition.options.told_at(it))
            .unwrap_or_default();
        let mut holder = [envelope.clone(), place::steps(&key)].concat();
        holder.pop();
        let is_elsewhere = |place| {
            place::steps(place)
                .split_last()
                .is_some_and(|(_, outer)| outer != holder)
        };
        match self.job_wait().and_then(|it| it.operation.as_ref()) {
            Some(OperationAt::Path(path)) => parameters(path).into_iter().all(is_elsewhere),
            _ => !envelope.is_empty() && !answer.is_null() && !self.has_comparable_argument(object),
        }
    }

    fn has_comparable_argument(&self, object: &Value) -> bool {
        let mut attributes = self.definition.schema.attributes().iter();
        attributes.any(|it| {
            !is_hidden(it)
                && self.definition.is_sent_in_create(it)
                && is_set(object.get(it.name()))
                && !self.definition.is_parameter(it.name())
        })
    }

    /// Takes the first clue that is sure, or under which the API shows what was sent. Then stores the object.
    async fn take_keys(
        &self,
        clues: &[Clue],
        answer: &Document,
        object: &mut Value,
        time: std::time::Duration,
    ) -> Result<()> {
        if !self.has_keys(object) {
            let sure = clues
                .iter()
                .find(|it| matches!(it, Clue::Sure(_)))
                .map(Clue::object);
            let found = match sure {
                Some(sure) => Some(sure),
                None => self.confirm(clues, answer, time).await?,
            };
            let Some(found) = found else { return Ok(()) };
            self.copy_keys(found, object);
        }
        self.store(&self.written(object, &Value::Null, answer.clone(), Vec::new()));
        Ok(())
    }

    async fn confirm<'c>(
        &self,
        clues: &'c [Clue],
        answer: &Document,
        time: std::time::Duration,
    ) -> Result<Option<&'c Value>> {
        let mut left = Vec::from_iter(clues.iter().map(Clue::object));
        let mut patience = Patience::of(time);
        while !left.is_empty() {
            for found in std::mem::take(&mut left) {
                let shown = self
                    .look(found, Absence::Passing, Freshness::New)
                    .await
                    .ok()
                    .and_then(Sighting::own);
                let is_jobs = |shown: &Document| {
                    self.has_own_key(answer, found) && is_job_beside(answer, shown)
                };
                let verdict = |it: Document| {
                    if is_jobs(&it) && !self.shows_an_argument(answer) {
                        Some(false)
                    } else {
                        self.resembles(&it, found, answer)
                    }
                };
                match shown.and_then(|it| verdict(it.document)) {
                    Some(true) => return Ok(Some(found)),
                    Some(false) => {}
                    None => left.push(found),
                }
            }
            if !patience.pause(self.cx).await? {
                break;
            }
        }
        Ok(None)
    }
}
