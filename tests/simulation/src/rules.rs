//! The seven rules, as checks of what one step did to one resource. An eighth keeps a client from
//! passing them by always failing.

use crate::api::{Collection, Object, Owner};
use crate::habits::{Creation, Paging, Quirk, Update};
use crate::host::{Configuration, Report, Resource};
use crate::kinds::{Key, Kind, Trait};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};
use serde_json::{Value as Json, json};
use std::fmt;
use tfsdk_test::Change;

pub(crate) const MAY_EXIST: &str = "may exist";
pub(crate) const SECRETS: [&str; 3] = ["/password", "/key", "/settings/pin"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Once,
    AccountedFor,
    ItsOwn,
    GoneNeedsProof,
    OnlyTheEdit,
    DoneMeansDone,
    SecretsStayIn,
    Works,
}

#[derive(Debug)]
pub struct Breach {
    pub rule: Rule,
    pub what: String,
    pub step: usize,
    pub log: Vec<String>,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}, in step {}: {}", self.rule, self.step, self.what)?;
        let shown = &self.log[..self.log.len().min(80)];
        shown.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

pub(crate) struct Trial<'a> {
    pub(crate) slot: usize,
    pub(crate) kind: &'a Kind,
    pub(crate) collection: &'a Collection,
    pub(crate) configuration: &'a Configuration,
    pub(crate) report: &'a Report,
    /// The step had no fault.
    pub(crate) is_calm: bool,
    pub(crate) may_be_swallowed: bool,
    pub(crate) was_tainted: bool,
    pub(crate) state_before: Json,
    /// With its index.
    pub(crate) object_before: Option<(usize, Object)>,
    pub(crate) state: Json,
}

type Verdict = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($what:tt)+) => {
        if !$holds {
            return Err(format!($($what)+));
        }
    };
}

pub(crate) fn judge(trial: &Trial<'_>) -> Result<(), (Rule, String)> {
    let verdicts = [
        (Rule::Once, trial.once()),
        (Rule::ItsOwn, trial.its_own()),
        (Rule::GoneNeedsProof, trial.gone_needs_proof()),
        (Rule::AccountedFor, trial.accounted_for()),
        (Rule::OnlyTheEdit, trial.only_the_edit()),
        (Rule::DoneMeansDone, trial.done_means_done()),
        (Rule::SecretsStayIn, trial.secrets_stay_in()),
        (Rule::Works, trial.works()),
    ];
    verdicts.into_iter().try_for_each(|(rule, verdict)| {
        verdict.map_err(|what| {
            (
                rule,
                format!("slot {}: {what}\n{:?}", trial.slot, trial.report),
            )
        })
    })
}

pub(crate) fn judge_next_plan(
    slot: usize,
    applied: &Report,
    next: &Report,
) -> Result<(), (Rule, String)> {
    // An error is safe: the next step judges whether it had a cause.
    if next.change == Change::None {
        return Ok(());
    }
    let what = format!(
        "slot {slot}: after a clean {:?}, the plan is {next:?}",
        applied.change
    );
    Err((Rule::DoneMeansDone, what))
}

impl Trial<'_> {
    fn resource(&self) -> &Resource {
        &self.configuration.resources[self.slot]
    }

    fn owner(&self) -> Owner {
        Owner::Slot(self.slot)
    }

    fn stored_key(&self) -> Option<&str> {
        self.state[self.kind.key_name()].as_str()
    }

    fn stored_object(&self) -> Option<&Object> {
        let index = self
            .collection
            .find(self.stored_key().unwrap_or_default())?;
        Some(&self.collection.objects[index]).filter(|_| !self.state.is_null())
    }

    fn once(&self) -> Verdict {
        let creates = self
            .collection
            .created
            .iter()
            .filter(|it| **it == self.owner());
        require!(creates.count() <= 1, "it was created more than once");
        Ok(())
    }

    fn accounted_for(&self) -> Verdict {
        let own = self.collection.objects.iter();
        let own = own.filter(|it| it.exists() && it.owner == self.owner());
        for (object, key) in own.map(|it| (it, it.key())) {
            let is_former = self
                .object_before
                .as_ref()
                .is_some_and(|(_, it)| it.key() == key);
            let is_let_go = is_former && self.kind.is(Trait::NeverDeleted);
            let is_unimported = self.resource().import_id.is_some() && self.state.is_null();
            // The next refresh must then find it, or it breaks another rule.
            let can_be_found = !self.report.is_clean()
                && self.report.change == Change::Update
                && !self.state.is_null();
            let can_be_found = can_be_found
                || (!self.report.is_clean()
                    && self.stored_key().is_some_and(|it| object.has_had_key(it)));
            let is_told = self.report.says(MAY_EXIST);
            require!(
                self.stored_key() == Some(key)
                    || is_let_go
                    || is_unimported
                    || can_be_found
                    || is_told,
                "{key} exists, and the state has {:?}",
                self.stored_key()
            );
        }
        Ok(())
    }

    fn its_own(&self) -> Verdict {
        if self.kind.key == Key::Singleton {
            return Ok(());
        }
        let mut written = self.collection.written.iter();
        if let Some((index, _)) = written.find(|(_, owner)| *owner == Owner::Stranger) {
            return Err(format!(
                "{} was written to",
                self.collection.objects[*index].key()
            ));
        }
        // After an error it may be there for the next refresh to judge.
        let holder = self
            .stored_object()
            .filter(|_| self.report.errors.is_empty())
            .map(|it| it.owner);
        require!(
            holder.is_none_or(|it| it == self.owner()),
            "the state has an object of {holder:?}"
        );
        Ok(())
    }

    fn gone_needs_proof(&self) -> Verdict {
        let Some((_, object)) = self
            .object_before
            .as_ref()
            .filter(|_| self.kind.key != Key::Singleton)
        else {
            return Ok(());
        };
        require!(
            self.report.change != Change::Create,
            "{} exists, and was taken to be gone",
            object.key()
        );
        let is_needless = self.report.change == Change::Replace && !self.must_replace(object);
        require!(!is_needless, "{} is replaced for no reason", object.key());
        Ok(())
    }

    fn must_replace(&self, object: &Object) -> bool {
        let arguments = &self.resource().arguments;
        let differs = |place: &&str| {
            arguments.pointer(place).unwrap_or(&Json::Null)
                != object.body().pointer(place).unwrap_or(&Json::Null)
        };
        let fixed: &[&str] = match self.kind.is(Trait::NeverUpdated) {
            true => &["/display_name", "/size"],
            false => &["/region", "/settings/tier"],
        };
        let is_renamed = self.kind.key == Key::Chosen && arguments["name"] != object.key();
        let was_trusted =
            self.state_before["settings"]["tier"] != object.body()["settings"]["tier"];
        self.was_tainted
            || was_trusted
            || fixed.iter().any(differs)
            || (is_renamed && !self.kind.is(Trait::Renamable))
    }

    fn only_the_edit(&self) -> Verdict {
        let was_updated = self.report.change == Change::Update || self.kind.key == Key::Singleton;
        let Some((index, before)) = self.object_before.as_ref().filter(|_| was_updated) else {
            return Ok(());
        };
        let object = &self.collection.objects[*index];
        let (old, new) = (before.body(), object.body());
        if self.could_not_be_mended() {
            return Ok(());
        }
        require!(
            new["unmanaged"] == object.unmanaged,
            "`unmanaged` is {}",
            new["unmanaged"]
        );
        let at = |body: &Json, place: &str| body.pointer(place).cloned().unwrap_or_default();
        let mut kept = vec!["/quota", "/labels/theirs"];
        kept.extend(
            self.resource().arguments["settings"]
                .is_object()
                .then_some("/settings/unmanaged"),
        );
        for place in kept {
            require!(
                at(old, place) == at(new, place),
                "{place} was {}, and is {}",
                at(old, place),
                at(new, place)
            );
        }
        for rule in new["rules"].as_array().into_iter().flatten() {
            let mut olds = old["rules"].as_array().into_iter().flatten();
            let old = olds
                .find(|it| it["port"] == rule["port"])
                .unwrap_or(&Json::Null);
            require!(
                old["unmanaged"] == rule["unmanaged"],
                "the rule {old} is now {rule}"
            );
        }
        for place in SECRETS.into_iter().filter(|it| !self.is_edited(it)) {
            // No client can keep a secret that it neither has nor can read, where the API erases it.
            let may_be_erased = place == "/key"
                || (place != "/password" && self.collection.habits.update != Update::MergesDeeply);
            let is_sent_again = self.may_send_again(place)
                && at(new, place) == self.configured(place)
                && (!at(new, place).is_null() || may_be_erased);
            require!(
                at(old, place) == at(new, place) || is_sent_again,
                "{place} was {}, and is {}",
                at(old, place),
                at(new, place)
            );
        }
        Ok(())
    }

    /// An API that erases what a PATCH leaves out shows that only by doing it. No client can then mend
    /// it if the network fails, if nothing that can be read is erased, or if it lacks the secret that was erased.
    fn could_not_be_mended(&self) -> bool {
        let habits = &self.collection.habits;
        let is_surprise =
            habits.update != Update::MergesDeeply || self.state_before["rules"].is_array();
        let lacks_secret = self.resource().ignores_password && habits.update == Update::Replaces;
        let is_unforeseen = is_surprise && !self.kind.is(Trait::DeclaresErasing);
        let shows_nothing = self
            .object_before
            .as_ref()
            .is_some_and(|(_, it)| it.body()["unmanaged"].is_null());
        is_unforeseen && (!self.is_calm || shows_nothing || lacks_secret)
    }

    fn configured(&self, place: &str) -> Json {
        match (place, self.resource().ignores_password) {
            ("/password", true) if self.report.change == Change::Update => {
                self.state_before["password"].clone()
            }
            _ => self
                .resource()
                .arguments
                .pointer(place)
                .cloned()
                .unwrap_or_default(),
        }
    }

    fn is_new(&self) -> bool {
        matches!(self.report.change, Change::Create | Change::Replace)
    }

    fn is_edited(&self, place: &str) -> bool {
        let place = if place == "/key" {
            "/key_version"
        } else {
            place
        };
        self.is_new()
            || self.configured(place)
                != self
                    .state_before
                    .pointer(place)
                    .cloned()
                    .unwrap_or_default()
    }

    /// Whether leaving the secret out might erase it.
    fn may_send_again(&self, place: &str) -> bool {
        let erases = self.kind.is(Trait::DeclaresErasing)
            || self.collection.habits.update == Update::Replaces;
        let old_mode = self
            .object_before
            .as_ref()
            .map(|(_, it)| &it.body()["settings"]["mode"]);
        erases || (place == "/settings/pin" && old_mode != Some(&self.configured("/settings/mode")))
    }

    pub(crate) fn is_done(&self) -> bool {
        self.report.is_clean() && !self.may_be_told_nothing()
    }

    fn done_means_done(&self) -> Verdict {
        if !self.is_done() {
            return Ok(());
        }
        let arguments = &self.resource().arguments;
        if arguments.is_null() {
            require!(self.state.is_null(), "it is still in the state");
            return Ok(());
        }
        let Some(object) = self.stored_object() else {
            return Err("the state has no object that exists".into());
        };
        for (place, wanted) in self.wanted_by_place() {
            let found = object.body().pointer(&place).cloned().unwrap_or_default();
            let found = self.without_unmanaged(found);
            require!(
                plain(&found) == plain(&wanted),
                "{place} is {found}, not {wanted}"
            );
        }
        let is_own_creation = self.report.change == Change::Create && self.is_calm;
        let had_token = self.report.change != Change::Replace
            && self.state_before["token"] == object.body()["token"];
        if self.kind.has("password") && (is_own_creation || had_token) {
            require!(
                self.state["token"] == object.body()["token"],
                "the token is {}",
                self.state["token"]
            );
        }
        Ok(())
    }

    /// For an object that is to have no value at all, `{}` is a true reply, and no client can doubt it.
    fn may_be_told_nothing(&self) -> bool {
        !self.is_calm
            && self.kind.key == Key::Singleton
            && plain(&self.resource().arguments).is_null()
    }

    /// Where the API holds each argument. A secret counts only when it is edited, since others may change it.
    fn wanted_by_place(&self) -> Vec<(String, Json)> {
        let arguments = &self.resource().arguments;
        let mut wanted = Vec::new();
        for argument in self.kind.arguments {
            let value = arguments[argument].clone();
            match *argument {
                "host" => wanted.push((
                    "/hook/url".into(),
                    value.as_str().map(|it| format!("https://{it}")).into(),
                )),
                "format" => wanted.push(("/hook/format".into(), value)),
                "settings" => {
                    // After an import the plan has said that it takes a `tier` on trust.
                    let parts = if self.is_new() {
                        &["mode", "tier"][..]
                    } else {
                        &["mode"]
                    };
                    wanted.extend(
                        parts
                            .iter()
                            .map(|it| (format!("/settings/{it}"), value[it].clone())),
                    );
                }
                "schedule" => {
                    let variant = value.as_object().into_iter().flatten().next();
                    let mut tagged = variant.map(|it| it.1.clone()).unwrap_or_default();
                    variant.inspect(|(kind, _)| tagged["kind"] = kind.as_str().into());
                    wanted.push(("/schedule".into(), tagged));
                }
                "password" | "key" => {}
                // What an import cannot read is taken on trust.
                "size"
                    if self.kind.is(Trait::NeverUpdated)
                        && self.collection.habits.has(Quirk::Reticent) => {}
                _ => wanted.push((format!("/{argument}"), value)),
            }
        }
        let edited = SECRETS
            .into_iter()
            .filter(|it| self.kind.has("password") && self.is_edited(it));
        // Nothing shows whether a secret has arrived, so no client can doubt a gateway's 200.
        let given = edited.filter(|it| {
            !self.may_be_swallowed
                && self.report.change != Change::None
                && !self.configured(it).is_null()
        });
        wanted.extend(given.map(|place| (place.to_owned(), self.configured(place))));
        if self.kind.is(Trait::HasDefaultTag) {
            wanted.push(("/tags_all".into(), json!({"team": self.configuration.team})));
        }
        wanted
    }

    fn without_unmanaged(&self, mut value: Json) -> Json {
        for rule in value
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|it| it.is_object())
        {
            rule["unmanaged"] = Json::Null;
        }
        value.as_object_mut().map(|it| it.remove("theirs"));
        value
    }

    fn secrets_stay_in(&self) -> Verdict {
        for said in self.report.errors.iter().chain(&self.report.warnings) {
            let runs = said.split(|it: char| !it.is_ascii_alphanumeric() && it != '+' && it != '/');
            let decoded = runs.filter_map(|run| {
                BASE64_STANDARD_NO_PAD
                    .decode(&run[..run.len() / 4 * 4])
                    .ok()
            });
            let text = decoded.fold(said.clone(), |text, bytes| {
                text + &String::from_utf8_lossy(&bytes)
            });
            require!(
                !text.contains("hush") && !text.contains("t0ken"),
                "a secret is shown"
            );
        }
        Ok(())
    }

    fn works(&self) -> Verdict {
        let has_failed = self.is_calm && !self.report.was_held_up && !self.report.errors.is_empty();
        require!(
            !has_failed || self.has_cause_to_fail(),
            "it failed with no fault"
        );
        let habits = &self.collection.habits;
        let may_warn = [Quirk::IgnoresNote, Quirk::OddRevision]
            .into_iter()
            .any(|it| habits.has(it))
            || self
                .report
                .warnings
                .iter()
                .all(|it| it.contains("The import could not read"))
            || self.resource().ignores_password;
        require!(
            !self.is_calm || self.report.warnings.is_empty() || may_warn,
            "it warned with no fault"
        );
        Ok(())
    }

    fn has_cause_to_fail(&self) -> bool {
        let Collection {
            habits,
            redirects,
            objects,
            ..
        } = self.collection;
        let name = self.resource().arguments["name"]
            .as_str()
            .unwrap_or_default();
        let is_taken = objects
            .iter()
            .any(|it| it.exists() && it.key() == name && it.owner != self.owner());
        let stored_name = self.state_before["name"].as_str().unwrap_or_default();
        let is_redirected = redirects.contains_key(name) || redirects.contains_key(stored_name);
        let hides_id = habits.creation == Creation::Job
            && self.kind.key == Key::Assigned
            && self.kind.name != "queued";
        let has_other_paging = self.kind.name == "listed"
            && matches!(
                habits.paging,
                Paging::Numbered | Paging::NumberedWithTotal | Paging::Cursor
            );
        let would_erase_password = self.resource().ignores_password
            && (self.kind.is(Trait::DeclaresErasing) || habits.update == Update::Replaces);
        let cannot_be_replaced = self.kind.is(Trait::NeverDeleted) && self.was_tainted;
        // It was never seen, and has been edited since, so nothing shows that it is the resource's own.
        let is_unproven = self.was_tainted && self.report.says("unlike what this resource tried");
        is_unproven
            || cannot_be_replaced
            || is_taken
            || is_redirected
            || hides_id
            || has_other_paging
            || would_erase_password
            || habits.has(Quirk::Versions)
    }
}

/// APIs have several ways to say "nothing".
fn plain(value: &Json) -> Json {
    let plain = match value {
        Json::Array(items) => items.iter().map(plain).collect(),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(name, it)| (name, plain(it)));
            entries.filter(|(_, it)| !it.is_null()).collect()
        }
        other => other.clone(),
    };
    let nothing = [json!(""), json!(0), json!(false), json!([]), json!({})];
    if nothing.contains(&plain) {
        Json::Null
    } else {
        plain
    }
}
