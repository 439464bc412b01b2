//! Following an object to which an update gives another name or ID.

use super::Call;
use super::names::is_same_name;
use super::read::{MOVED, Seen, Sighting, UNSEEN};
use super::verify::{AFTER_SILENCE, Written};
use crate::Reply;
use crate::client::{Absence, Effect, Failed};
use crate::convert::{is_set, set};
use crate::document::Document;
use crate::patience::Patience;
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};

use super::update::Revision;
impl<P> Call<'_, P> {
    /// Terraform takes a value other than the planned one only beside an error.
    pub(super) fn check_ids_are_kept(&self, promised: &Value, object: &Value) -> Result<()> {
        let mut ids = self
            .definition
            .keys()
            .into_iter()
            .chain(self.lasting_id().map(|it| it.name()));
        let Some(name) =
            ids.find(|it| is_set(promised.get(it)) && promised.get(it) != object.get(it))
        else {
            return Ok(());
        };
        self.checkpoint_all(object);
        Err(Error::new("The update gave the object a new ID")
            .detail(format!("The update is done, and the new `{name}` is stored. Apply again, for whatever refers to it."))
            .at(Path::root().attribute(name)))
    }

    fn checkpoint_all(&self, object: &Value) {
        let attributes = self.definition.schema.attributes().iter();
        self.typed
            .checkpoint(object, &Vec::from_iter(attributes.map(|it| it.name())));
    }

    pub(super) fn is_rename(&self, revision: &Revision<'_>) -> bool {
        self.definition.address(&revision.planned).ok()
            != self.definition.address(&revision.address).ok()
    }

    /// A rename may overwrite what has the name. Also, whatever has it afterwards must be this object.
    pub(super) async fn check_new_name(&self, revision: &Revision<'_>) -> Result<()> {
        let id_of = |object| self.definition.import_id(object).to_lowercase();
        if !self.is_rename(revision) {
            return Ok(());
        }
        let mut anyones = revision.planned.clone();
        self.lasting_id()
            .inspect(|id| set(&mut anyones, id.name(), Value::UNKNOWN));
        if let Sighting::Own(seen) = self.see(&anyones, Absence::Likely).await? {
            let is_itself = seen.shown.document == revision.before.shown.document;
            if !is_itself || !is_same_name(&id_of(&revision.planned), &id_of(&revision.address)) {
                return Err(self.taken(&revision.planned));
            }
        }
        self.note_elsewhere(&revision.planned);
        Ok(())
    }

    pub(super) fn has_assigned_key(&self) -> bool {
        let key = self
            .definition
            .keys()
            .pop()
            .and_then(|key| self.definition.attribute(key).ok());
        key.is_some_and(|it| !it.is_argument())
    }

    pub(super) fn may_have_moved(&self, error: Error) -> Error {
        error.detail("If this API gives an object a new ID at each update, it may exist under another one. Import that.")
    }

    /// Stores the keys that the object has now.
    pub(super) fn move_to(&self, revision: &mut Revision<'_>, other: &Value) {
        self.copy_keys(other, &mut revision.address);
        self.copy_keys(other, &mut revision.planned);
        let (mut moved, _) = self.with_claimed_keys(revision);
        self.copy_keys(other, &mut moved);
        self.typed.checkpoint(&moved, &self.definition.keys());
        self.cx.notes().set(UNSEEN, MOVED);
    }

    /// Succeeds if the request has renamed the object all the same.
    pub(super) async fn recover(&self, revision: &Revision<'_>, failed: Failed) -> Result<()> {
        let error = self.definition.blame(failed.error);
        if failed.effect == Effect::None {
            self.note_located();
            return Err(error);
        }
        if !self.is_rename(revision) {
            return Err(if self.has_assigned_key() {
                self.may_have_moved(error)
            } else {
                error
            });
        }
        if matches!(
            self.watch(&revision.planned, AFTER_SILENCE, |_| true).await,
            Ok(Some(_))
        ) {
            return Ok(());
        }
        let name = self.definition.import_id(&revision.planned);
        Err(error.detail(format!(
            "The object may have been renamed to `{name}`. The next plan looks under both names."
        )))
    }

    /// An API may accept a new name, and keep the old one.
    pub(super) async fn check_renamed(
        &self,
        revision: &mut Revision<'_>,
        former: &Value,
        written: &Written,
    ) -> Result<()> {
        if self
            .watch(&written.expected, written.lag, |_| true)
            .await?
            .is_some()
        {
            return Ok(());
        }
        let new = revision.address.clone();
        if self
            .watch(former, Default::default(), |_| true)
            .await?
            .is_none()
        {
            return Ok(());
        }
        self.move_to(revision, former);
        self.note_elsewhere(&new);
        let key = self
            .definition
            .keys()
            .into_iter()
            .find(|key| new.get(key) != former.get(key));
        let error = Error::new("An argument did not take effect")
            .detail("The API accepted the request, but the object has its old name.");
        Err(error.at(Path::root().attribute(key.unwrap_or_default())))
    }

    /// The object under another ID than it had, if the answer has one.
    pub(super) fn other_id_in(
        &self,
        reply: Option<&Reply>,
        answer: &Document,
        revision: &Revision<'_>,
    ) -> Option<Value> {
        let key = self
            .definition
            .keys()
            .pop()
            .filter(|_| self.has_assigned_key())?;
        let linked =
            reply.and_then(|it| self.clue_in_link(&it.url, it.location()?, &revision.planned));
        let told = self.text_of(key, &self.told(key, answer));
        let other = told
            .and_then(|it| self.with_own_key(&it, &revision.planned))
            .or(linked.map(|it| it.into_object()))?;
        let (new, old) = (
            self.own_key_text(&other)?,
            self.own_key_text(&revision.address)?,
        );
        (!is_same_name(&new, &old)).then_some(other)
    }

    /// The new ID counts if it has the edit, and the old one is gone or lacks it.
    pub(super) async fn follow_new_id(
        &self,
        revision: &mut Revision<'_>,
        other: &Value,
        answer: &Document,
    ) -> Result<()> {
        let has_edit = |seen: &Seen| {
            self.resembles(&seen.shown.document, &revision.planned, answer) != Some(false)
        };
        let is_there = self
            .watch(other, AFTER_SILENCE, |_| true)
            .await?
            .is_some_and(|it| has_edit(&it));
        if !is_there {
            self.note_located();
            return Ok(());
        }
        let mut patience = Patience::of(AFTER_SILENCE);
        while let Some(old) = self.see(&revision.address, Absence::Likely).await?.own() {
            if !has_edit(&old) {
                break;
            }
            if !patience.pause(self.cx).await? {
                return Ok(());
            }
        }
        self.move_to(revision, other);
        Ok(())
    }
}
