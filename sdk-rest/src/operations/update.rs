//! Changing what the user has changed, and nothing else.

use super::Call;
use super::edit::{Edit, Occasion, Omission};
use super::entry_write::Change;
use super::listing::Freshness;
use super::patch;
use super::read::{Seen, Sighting};
use super::verify::{AFTER_ECHO, AFTER_SILENCE, Written};
use crate::client::{Absence, Effect, Failed};
use crate::convert::{
    Carry, Sides, field_options, fill_unknowns, is_hidden, is_set, put_where, set,
};
use crate::document::Document;
use crate::patience::Patience;
use crate::{ApiError, Reply, Request, place};
use reqwest::StatusCode;
use tfsdk::schema::Attribute;
use tfsdk::value::Value;
use tfsdk::{Error, Result, Turn};
use tfsdk_model::rest::{Route, UpdateStyle};

/// An update, while its requests are made.
pub(super) struct Revision<'a> {
    route: Route<'a>,
    occasion: Occasion,
    /// With its write-only values. Its keys are those that the object is to have.
    pub(super) planned: Value,
    prior: Value,
    /// With the keys that the object has.
    pub(super) address: Value,
    /// The object before the first request.
    pub(super) before: Seen,
    /// The object before the latest one.
    latest: Seen,
    /// The top-level fields of that which the API does not take back.
    pub(super) refused: Vec<String>,
}

impl Revision<'_> {
    /// Whether its requests have all that the API has shown, so that they can erase none of that.
    pub(super) fn gives_all_back(&self, carry: Carry) -> bool {
        carry == Carry::Everything || (carry == Carry::Foreign && self.refused.is_empty())
    }
}

impl<P> Call<'_, P> {
    pub(crate) async fn update(&self, object: &mut Value, prior: &Value) -> Result<()> {
        self.check_addressable(object)?;
        let _writing = self.start_writing(prior);
        let _turn = self.take_turn(prior).await?;
        let promised = object.clone();
        let mut prior = prior.clone();
        if self.elsewhere(&prior).is_some() {
            prior = self
                .locate(&prior, Freshness::New)
                .await?
                .ok_or_else(gone)?
                .0;
        }
        self.revise(object, &prior, Occasion::Update, None).await?;
        self.check_ids_are_kept(&promised, object)
    }

    pub(super) async fn take_turn(&self, object: &Value) -> Result<Option<Turn>> {
        match self.definition.address(object) {
            Ok(address) => self
                .client
                .shared()
                .turns
                // An entry shares the turn of its parent.
                .lock(address.split('#').next().unwrap_or_default(), self.cx)
                .await
                .map(Some),
            Err(_) => Ok(None),
        }
    }

    /// `before` is the object, if it has just been read.
    pub(super) async fn revise(
        &self,
        object: &mut Value,
        prior: &Value,
        occasion: Occasion,
        before: Option<Seen>,
    ) -> Result<()> {
        let address = if prior.is_null() {
            object.clone()
        } else {
            prior.clone()
        };
        for key in self
            .definition
            .keys()
            .into_iter()
            .filter(|key| object.get(key).is_unknown())
            .collect::<Vec<_>>()
        {
            set(object, key, address.get(key).clone());
        }
        let before = match before {
            Some(before) => before,
            None => self
                .see(&address, Absence::NeedsProof)
                .await?
                .or_error()?
                .ok_or_else(gone)?,
        };
        let mut revision = Revision {
            route: self.definition.update_route(),
            occasion,
            planned: self.with_write_only(object),
            prior: if prior.is_null() {
                self.without_hidden(&before.value)
            } else {
                prior.clone()
            },
            address,
            latest: before.clone(),
            before,
            refused: Vec::new(),
        };
        let seen = self.carry_out(&mut revision).await?;
        self.copy_keys(&revision.address, object);
        if let Some(id) = self
            .lasting_id()
            .map(|it| it.name())
            .filter(|id| is_set(seen.value.get(id)))
        {
            set(object, id, seen.value.get(id).clone());
        }
        self.conclude(object, &seen);
        Ok(())
    }

    /// An object that is taken over has none of the configured secrets yet.
    fn without_hidden(&self, object: &Value) -> Value {
        let mut object = object.clone();
        put_where(
            &self.definition.shape,
            &mut object,
            &|it, _| {
                is_hidden(it)
                    || (self.definition.read.never && !self.definition.is_parameter(it.name()))
            },
            &Value::Null,
        );
        object
    }

    pub(super) fn edit<'r>(&'r self, revision: &'r Revision<'r>) -> Edit<'r> {
        Edit {
            definition: self.definition,
            route: &revision.route,
            occasion: revision.occasion,
            sides: Sides {
                planned: &revision.planned,
                prior: &revision.prior,
                current: &revision.before.value,
                shown: &revision.before.shown.document,
            },
        }
    }

    async fn carry_out(&self, revision: &mut Revision<'_>) -> Result<Seen> {
        if self.edit(revision).changed().next().is_none() {
            return Ok(revision.before.clone());
        }
        let (omission, mut carry) = self.habit();
        if let Some(error) = self
            .edit(revision)
            .unknown_secret()
            .filter(|_| omission == Omission::Erases)
        {
            return Err(error);
        }
        self.check_new_name(revision).await?;
        let (claimed, maps) = self.with_claimed_keys(revision);
        if !maps.is_empty() {
            self.typed.checkpoint(&claimed, &maps);
        }
        let at_once = match omission {
            Omission::Keeps => self.send_with_removals(revision, carry).await?,
            Omission::Erases => None,
        };
        let mut sent = match at_once {
            Some(sent) => sent,
            None => self.send_edit(revision, omission, carry).await,
        };
        let carries_any = self.carries_any(revision, omission, carry)?;
        if carry != Carry::Everything
            && carries_any
            && sent.as_ref().is_err_and(is_reasoned_refusal)
        {
            carry = Carry::Nothing;
            sent = self.send_edit(revision, omission, carry).await;
        }
        let (seen, answer) = self.follow_edit(revision, sent).await?;
        let seen = self
            .remove_lingering(revision, seen, omission, carry)
            .await?;
        if revision.gives_all_back(carry) {
            return Ok(seen);
        }
        self.restore_erased(revision, seen, answer, carry).await
    }

    /// The object as it was, with the keys that the update is to put in shared maps, and those maps' names.
    /// If it fails, a refresh would otherwise take them for others'. That drops the ones which are not there.
    pub(super) fn with_claimed_keys(&self, revision: &Revision<'_>) -> (Value, Box<[&str]>) {
        let mut object = revision.before.value.clone();
        let is_claimed =
            |it: &&Attribute| field_options(it).shared && is_set(revision.planned.get(it.name()));
        let names = Box::from_iter(
            self.definition
                .schema
                .attributes()
                .iter()
                .filter(is_claimed)
                .map(|it| it.name()),
        );
        for name in &names {
            let mut claimed = revision.planned.get(name).clone();
            super::whole::merge(&mut claimed, object.get(name).clone());
            set(&mut object, name, claimed);
        }
        (object, names)
    }

    fn carries_any(
        &self,
        revision: &Revision<'_>,
        omission: Omission,
        carry: Carry,
    ) -> Result<bool> {
        let edit = self.edit(revision);
        Ok(edit.body(omission, carry)? != edit.body(omission, Carry::Nothing)?)
    }

    /// The body, less what the API has refused to take back.
    pub(super) fn body(
        &self,
        revision: &Revision<'_>,
        omission: Omission,
        carry: Carry,
    ) -> Result<Document> {
        let mut body = self.edit(revision).body(omission, carry)?;
        if let Document::Object(entries) = &mut body {
            entries.retain(|key, _| !revision.refused.contains(key));
            // What a mask names is replaced whole, so it must have all that the API has there.
            if self.definition.update.mask.is_some() && carry != Carry::Nothing {
                let whole = self.edit(revision).body(Omission::Erases, Carry::Foreign)?;
                entries
                    .iter_mut()
                    .for_each(|(key, it)| *it = whole.get(key).clone());
            }
        }
        Ok(body)
    }

    /// Notes each field that goes back only because the API gave it, and that a refusal names.
    fn note_refused(
        &self,
        revision: &mut Revision<'_>,
        body: &Document,
        failed: &Failed,
    ) -> Result<bool> {
        let own = self.edit(revision).body(Omission::Erases, Carry::Nothing)?;
        let said = failed
            .error
            .cause::<ApiError>()
            .filter(|_| is_refusal_of_body(failed));
        let words = said
            .map_or("", ApiError::message)
            .split(|it: char| !it.is_alphanumeric() && !"_-@$".contains(it));
        let is_named = |key: &&str| {
            words.clone().any(|word| word == *key) && own.entries().all(|(it, _)| it != *key)
        };
        let named = Vec::from_iter(
            body.entries()
                .map(|(key, _)| key)
                .filter(is_named)
                .map(str::to_owned),
        );
        revision.refused.extend(named.clone());
        Ok(!named.is_empty())
    }

    /// What goes back must be what the API has. So if that has changed, the object is read again.
    pub(super) async fn send_edit(
        &self,
        revision: &mut Revision<'_>,
        omission: Omission,
        carry: Carry,
    ) -> Result<Reply, Failed> {
        let mut patience = Patience::of(AFTER_ECHO);
        let mut is_conditional = omission == Omission::Erases;
        let mut effect = Effect::None;
        let mut was_refused = false;
        loop {
            let etag = revision
                .before
                .shown
                .etag
                .clone()
                .filter(|_| is_conditional);
            let body = self.body(revision, omission, carry)?;
            let mut failed = match self
                .send_fields(revision, body.clone(), etag.as_deref())
                .await
            {
                Ok(reply) => return Ok(reply),
                Err(failed) => failed,
            };
            // One refusal may be a passing one, and is too little to give up what the struct lacks.
            let may_give_up = carry != Carry::Everything
                && is_refusal_of_body(&failed)
                && self.carries_any(revision, omission, carry)?;
            if may_give_up && !std::mem::replace(&mut was_refused, true) {
                continue;
            }
            if carry == Carry::Foreign && self.note_refused(revision, &body, &failed)? {
                continue;
            }
            effect = effect.max(failed.effect);
            failed.effect = effect;
            let versions = self.definition.versions();
            let is_stale = match failed.status() {
                Some(StatusCode::PRECONDITION_FAILED) => etag.is_some() || !versions.is_empty(),
                Some(StatusCode::CONFLICT) => !versions.is_empty(),
                _ => false,
            };
            if !is_stale {
                return Err(failed);
            }
            let is_patient = patience.pause(self.cx).await;
            let seen = self
                .see(&revision.address, Absence::NeedsProof)
                .await
                .map(Sighting::own);
            let (Ok(is_patient), Ok(Some(seen))) = (is_patient, seen) else {
                return Err(failed);
            };
            let has_new_version = versions
                .iter()
                .any(|it| seen.value.get(it) != revision.latest.value.get(it));
            if has_new_version || (etag.is_some() && seen.shown.etag != etag) {
                patience = Patience::of(AFTER_ECHO);
            } else if !is_patient && etag.is_none() {
                return Err(failed);
            } else if !is_patient {
                // A proxy that compresses gives tags which the API does not know.
                is_conditional = false;
            }
            (revision.before, revision.latest) = (seen.clone(), seen);
        }
    }

    /// An update says what the object is to be, so carrying it out twice does no harm.
    pub(super) async fn send_fields(
        &self,
        revision: &Revision<'_>,
        fields: Document,
        etag: Option<&str>,
    ) -> Result<Reply, Failed> {
        if self.is_entry() {
            let change = Change::Replace {
                planned: &revision.planned,
                entry: &fields,
                etag,
            };
            return Ok(self
                .write_entry(&revision.address, change)
                .await?
                .ok_or_else(gone)?);
        }
        let mut request = self.updating(revision, fields)?.repeatable();
        if let Some(etag) = etag {
            request = request.header("if-match", etag)?;
        }
        // What reads have found may not have reached whatever takes the writes.
        let is_new = revision.occasion == Occasion::FollowUp;
        let mut patience = Patience::of(if is_new {
            AFTER_SILENCE
        } else {
            Default::default()
        });
        loop {
            match request.write(self.cx).await {
                Err(failed) if self.is_unheard_of(&failed) && patience.pause(self.cx).await? => {}
                sent => return sent,
            }
        }
    }

    /// The request that has these fields, in the form that the resource says.
    fn updating(&self, revision: &Revision<'_>, fields: Document) -> Result<Request> {
        let (definition, route) = (self.definition, &revision.route);
        let mut planned = revision.planned.clone();
        for name in definition.versions() {
            set(&mut planned, name, revision.latest.value.get(name).clone());
        }
        let mut request = self.request_to(route, &revision.address, &planned)?;
        let mask = self.edit(revision).mask(&fields);
        let mut body = definition.enveloped(fields, route, &planned)?;
        match &definition.update.mask {
            Some(name) if definition.request_envelope.is_empty() => {
                request = request.query(name, mask)
            }
            Some(name) => place::put(&mut body, name, Document::String(mask)),
            None => {}
        }
        if definition.update.style == UpdateStyle::JsonPatch {
            let mut shown = Document::Null;
            place::put(
                &mut shown,
                &definition.request_envelope,
                revision.latest.shown.document.clone(),
            );
            body = Document::Array(patch::steps_of_merge(&body, &shown, &[]));
            request = request.media_type(
                route
                    .endpoint
                    .media_type
                    .as_deref()
                    .unwrap_or(patch::MEDIA_TYPE),
            );
        }
        Ok(request.json_document(body))
    }

    fn is_unheard_of(&self, failed: &Failed) -> bool {
        failed.effect == Effect::None && failed.status() == Some(StatusCode::NOT_FOUND)
    }

    /// Finds the object after a write, wherever that has left it. Also returns the write's answer.
    pub(super) async fn follow_edit(
        &self,
        revision: &mut Revision<'_>,
        sent: Result<Reply, Failed>,
    ) -> Result<(Seen, Document)> {
        let reply = match sent {
            Ok(reply) => Some(reply),
            Err(failed) => self.recover(revision, failed).await.map(|()| None)?,
        };
        let answer = reply
            .as_ref()
            .and_then(|it| self.unwrap(&revision.route, it).ok())
            .unwrap_or_default();
        self.learn_secrets(&answer);
        let is_accepted = reply
            .as_ref()
            .is_some_and(|it| it.status() == StatusCode::ACCEPTED);
        let is_job = (is_accepted || self.job_wait().is_some()) && !self.shows_an_argument(&answer);
        let answer = if is_job { Document::Null } else { answer };
        let former = self.is_rename(revision).then(|| revision.address.clone());
        if let Some(former) = &former {
            self.move_to(revision, &revision.planned.clone());
            self.note_elsewhere(former);
        }
        let other = self.other_id_in(reply.as_ref(), &answer, revision);
        other.as_ref().inspect(|it| self.note_elsewhere(it));
        if let Some(reply) = &reply {
            self.await_job_of(reply, &revision.planned).await?;
        }
        if let Some(other) = other {
            self.follow_new_id(revision, &other, &answer).await?;
        }
        let mut written = self.written_edit(revision, answer);
        if is_accepted {
            written.lag = super::read::UNTIL_VISIBLE;
        }
        if let Some(former) = &former {
            self.check_renamed(revision, former, &written).await?;
        }
        let seen = self.read_back(&written, &revision.planned).await;
        let seen = seen.map_err(|error| {
            if self.has_assigned_key() {
                self.may_have_moved(error)
            } else {
                error
            }
        })?;
        self.note_located();
        revision.latest = seen.clone();
        Ok((seen, written.answer))
    }

    fn written_edit(&self, revision: &Revision<'_>, answer: Document) -> Written {
        let edited = self
            .edit(revision)
            .changed()
            .map(|it| it.name().to_owned())
            .collect();
        let mut before = revision.before.value.clone();
        fill_unknowns(&self.definition.shape, &mut before, &revision.prior);
        let mut written = self.written(&revision.planned, &before, answer, edited);
        let is_unseen = self
            .unmet(&revision.planned, &revision.latest.value)
            .next()
            .is_none()
            && !self.shows_an_argument(&written.answer);
        written.stale =
            Some(revision.latest.shown.document.clone()).filter(|it| is_unseen && !it.is_null());
        // The update itself may have changed it.
        self.lasting_id()
            .inspect(|id| set(&mut written.expected, id.name(), Value::UNKNOWN));
        written
    }
}

pub(super) fn is_refusal_of_body(failed: &Failed) -> bool {
    failed.effect == Effect::None
        && matches!(
            failed.status().map(|it| it.as_u16()),
            Some(200..300 | 400 | 422)
        )
}

/// A refusal that gives no reason is too little to give up the fields that the struct lacks.
fn is_reasoned_refusal(failed: &Failed) -> bool {
    let said = failed.error.cause::<ApiError>();
    is_refusal_of_body(failed) && said.is_some_and(|it| !it.message().is_empty())
}

pub(super) fn gone() -> Error {
    Error::new("The object is gone").detail("It was there when the plan was made. Plan again.")
}
