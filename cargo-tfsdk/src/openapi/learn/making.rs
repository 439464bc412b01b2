//! Making one object: start from the least body, read each refusal, and mend what it names.

use super::facts::Claim;
use super::refusal::DRIFTED;
use super::refusal::Refusal;
use super::refusal::complaint;
use super::study::Study;
use super::subject::Outcome;
use super::values;
use anyhow::Result;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::Type;
use tfsdk_model::rest::Sent;

const MOST_ATTEMPTS: usize = 60;
const MOST_VALUES: usize = 14;
/// Once a required argument has no value left, other arguments are seldom the cause.
const MOST_GUESSES: usize = 5;

/// The search for a configuration that the API takes.
#[derive(Default)]
struct Search {
    config: Json,
    /// By argument: the refusals that have named it, and the values that it has had.
    refusals: BTreeMap<String, Vec<String>>,
    tried: BTreeMap<String, Vec<Json>>,
    heard: BTreeSet<(u16, String)>,
    /// The changes that no refusal has asked for.
    guesses: usize,
}

impl Study<'_> {
    /// Finds the least configuration that holds, or leaves a question.
    pub(super) fn make_one(&mut self) -> Result<()> {
        let mut search = Search {
            config: json!({}),
            ..Search::default()
        };
        for field in self.resource.object.fields.clone() {
            let is_given = self.resource.own_examples.contains(&field.name)
                || self.resource.references.contains_key(&field.name);
            if is_given && field.is_argument() {
                search.config[&field.name] = self.authors_value(&field.name);
            } else if (field.is_required() || self.must_be_named(&field.name))
                && !self.advance(&mut search, &field.name)
                && !self.stand_in(&mut search, &field.name)
            {
                return self.give_up(
                    &format!("nothing that can be made will do for `{}`", field.name),
                    &field.name,
                );
            }
        }
        self.look_at_existing(&search.config)?;
        match self.search(&mut search)? {
            Some(refusal) => {
                let named = self.named_by(&refusal).into_iter().next();
                self.give_up(&refusal.message, named.as_deref().unwrap_or("NAME"))
            }
            None => self.settle_on(search.config),
        }
    }

    /// The ID of a pair has any object's until the API has said which types it takes.
    fn stand_in(&self, search: &mut Search, name: &str) -> bool {
        let of_type = format!("{}_type", name.trim_end_matches("_id"));
        let first = self
            .lab
            .content_types(&self.resource)
            .into_iter()
            .next()
            .filter(|_| super::polymorphic::follows_type(&self.resource.object, name));
        let pair = first.and_then(|it| self.paired_id(&of_type, &it));
        pair.map(|(id, reference)| search.config[id] = reference)
            .is_some()
    }

    /// A name that the API chooses could not be told from the others' in a reply.
    pub(super) fn must_be_named(&self, name: &str) -> bool {
        let field = self.field(name);
        field.is_argument()
            && field.ty == Type::String
            && self.resource.rest.use_of(name).is_key()
            && self.resource.rest.is_created_at_own_path()
    }

    fn authors_value(&self, name: &str) -> Json {
        if let Some(other) = self.resource.references.get(name) {
            let provider = self.resource.type_prefix();
            let reference = json!(super::scene::reference(
                &format!("{provider}{}", other.resource),
                &other.attribute
            ));
            return if self.field(name).ty.element().is_some() {
                json!([reference])
            } else {
                reference
            };
        }
        let example = self.field(name).example.unwrap_or_default();
        tfsdk_model::written::as_expression(&example)
            .map_or(example.clone(), |it| json!(it.trim_matches('"')))
    }

    fn give_up(&mut self, problem: &str, field: &str) -> Result<()> {
        self.ask(
            &format!("it cannot be made: {problem}"),
            &Claim::of(field, "example", "…"),
        );
        Ok(())
    }

    /// Returns the last refusal, if it finds nothing. A change that leaves the refusal as it was is taken back.
    fn search(&mut self, search: &mut Search) -> Result<Option<Refusal>> {
        let mut best: Option<(Json, Refusal)> = None;
        for _ in 0..MOST_ATTEMPTS {
            let outcome = self.create(&search.config.clone())?;
            let completed = self.completed_by_api(&search.config);
            let refusal = match self.wait_if_pending(outcome, &search.config)? {
                Outcome::Refused(refusal)
                    if self.subject.exists() && self.leave_to_api(&refusal, &search.config)? =>
                {
                    continue;
                }
                Outcome::Refused(refusal) => refusal,
                outcome => match self.mend_reading(outcome, &search.config)? {
                    Outcome::Drifted(_) if completed.len() > 1 => {
                        completed
                            .into_iter()
                            .for_each(|(name, it)| search.config[name] = it);
                        continue;
                    }
                    // Another value may be one that the API keeps.
                    Outcome::Drifted(names)
                        if names.iter().any(|it| !search.config[it].is_null()) =>
                    {
                        Refusal::of_drift(&names)
                    }
                    outcome if outcome.is_never_shown() && self.is_link() => {
                        Refusal::of_unseen(&outcome)
                    }
                    _ => return Ok(None),
                },
            };
            let is_new = search.heard.insert((refusal.status, refusal.gist()));
            if is_new && self.furnish_for(&refusal, &search.config)? {
                return Ok(None);
            }
            if is_new {
                self.note_refusal(search, &refusal);
            }
            if best
                .as_ref()
                .is_none_or(|best| is_new && self.is_progress(best, (&search.config, &refusal)))
            {
                best = Some((search.config.clone(), refusal));
            }
            let (config, refusal) = best.as_ref().expect("it has just been set");
            search.config = config.clone();
            if matches!(refusal.status, 401 | 405 | 501) || !self.mend(search, refusal) {
                break;
            }
        }
        Ok(best.map(|it| it.1))
    }

    /// The API may complete several values at once, as addresses by their mask, and then want them alike.
    fn completed_by_api(&self, config: &Json) -> Vec<(String, Json)> {
        let completed = |(name, sent): (&String, &Json)| {
            let shown = self.shown_for(name)?;
            let added = shown.as_str()?.strip_prefix(sent.as_str()?)?;
            (!added.is_empty()).then(|| (name.clone(), shown.clone()))
        };
        let arguments = config.as_object().into_iter().flatten();
        arguments.filter_map(completed).collect()
    }

    /// Whether it only joins other objects.
    fn is_link(&self) -> bool {
        let mut arguments = self
            .resource
            .object
            .fields
            .iter()
            .filter(|it| it.is_argument());
        arguments.all(|it| self.resource.rest.use_of(&it.name).is_key())
    }

    /// A complaint about an argument that was changed on a guess only hides the earlier one.
    fn is_progress(
        &self,
        (old_config, old): &(Json, Refusal),
        (config, new): (&Json, &Refusal),
    ) -> bool {
        let (was_named, is_named) = (self.named_by(old), self.named_by(new));
        let is_bad_guess = is_named
            .iter()
            .any(|it| config[it] != old_config[it] && !was_named.contains(it));
        let only_adds = new.gist().contains(&old.gist());
        // Past the check of its form, a body may name something that is not found.
        let has_filled_gap = new.status == 404
            && was_named
                .iter()
                .any(|it| old_config[it].is_null() && !config[it].is_null());
        has_filled_gap
            || new.stage() > old.stage()
            || (new.stage() == old.stage() && !is_bad_guess && !only_adds)
    }

    /// The create has passed, and the update that follows it has been refused one of the description's defaults.
    fn leave_to_api(&mut self, refusal: &Refusal, config: &Json) -> Result<bool> {
        let fields = self.resource.object.fields.iter();
        let defaulted = fields.filter(|it| {
            it.rest.sent == Sent::UpdateOnly
                && it.tf.default.is_some()
                && config[&it.name].is_null()
        });
        let claims = Vec::from_iter(defaulted.map(|it| Claim::of(&it.name, "default", false)));
        Ok(!claims.is_empty() && self.try_claims(&claims, &refusal.message, |_| Ok(true))?)
    }

    fn note_refusal(&self, search: &mut Search, refusal: &Refusal) {
        let named = self.named_by(refusal);
        for field in self
            .resource
            .object
            .fields
            .iter()
            .filter(|it| named.is_empty() || named.contains(&it.name))
        {
            search
                .refusals
                .entry(field.name.clone())
                .or_default()
                .push(complaint(&refusal.body));
        }
    }

    /// Changes the configuration; false if there is nothing left to try.
    fn mend(&self, search: &mut Search, refusal: &Refusal) -> bool {
        let is_open = |name: &String| {
            !self.resource.own_examples.contains(name)
                && self.field(name).rest.sent != Sent::UpdateOnly
        };
        let named = Vec::from_iter(self.named_by(refusal).into_iter().filter(is_open));
        let (mut missing, mut wrong): (Vec<_>, Vec<_>) = named
            .into_iter()
            .partition(|it| search.config[it].is_null());
        wrong.sort_by_key(|it| search.tried.get(it).map_or(0, Vec::len));
        missing.retain(|_| refusal.status != DRIFTED);
        // Two that a refusal names may exclude each other.
        let may_be_too_much = refusal.status == DRIFTED || wrong.len() > 1;
        if may_be_too_much && wrong.iter().rev().any(|it| self.leave_out(search, it)) {
            return true;
        }
        let first_time = Vec::from_iter(
            missing
                .iter()
                .filter(|it| !search.tried.contains_key(*it))
                .cloned(),
        );
        let is_advanced = match complaint(&refusal.body).contains("either") {
            true => first_time.iter().any(|it| self.advance(search, it)),
            false => self.advance_all(search, &first_time),
        };
        if is_advanced {
            return true;
        }
        if wrong
            .iter()
            .chain(&missing)
            .any(|it| self.advance(search, it))
        {
            return true;
        }
        if refusal.status == DRIFTED && self.swap_for_one_left_out(search, &wrong) {
            return true;
        }
        if wrong.iter().any(|it| self.field(it).is_required())
            && refusal.status != DRIFTED
            && search.guesses > MOST_GUESSES
        {
            return false;
        }
        search.guesses += 1;
        // With no name to go by: another parent, one more argument, or another value.
        let arguments = Vec::from_iter(
            self.resource
                .object
                .fields
                .iter()
                .filter(|it| it.is_argument() && is_open(&it.name)),
        );
        let mut unnamed = Vec::from_iter(arguments.iter().map(|it| &it.name));
        unnamed.sort_by_key(|name| {
            let (is_set, tries) = (
                !search.config[name].is_null(),
                search.tried.get(*name).map_or(0, Vec::len),
            );
            let is_parent = self.resource.rest.use_of(name).is_parent()
                && matches!(refusal.status, 0 | 403 | 404);
            (
                !is_parent,
                tries,
                is_set,
                !matches!(&***name, "name" | "title"),
                self.field(name).ty == Type::Bool,
            )
        });
        unnamed.into_iter().any(|it| self.advance(search, it))
    }

    /// Of several that the API has dropped, another may be the one that it keeps, with its next value.
    fn swap_for_one_left_out(&self, search: &mut Search, dropped: &[String]) -> bool {
        let was_left_out = |(name, tried): &(&String, &Vec<Json>)| {
            tried.contains(&Json::Null) && search.config[name].is_null()
        };
        let left_out = Vec::from_iter(
            search
                .tried
                .iter()
                .filter(was_left_out)
                .map(|it| it.0.clone()),
        );
        let has_next = left_out.iter().any(|it| self.advance(search, it));
        for name in dropped
            .iter()
            .filter(|it| has_next && !self.field(it).is_required())
        {
            search.config = self.with(&search.config, name, &Json::Null);
        }
        has_next
    }

    /// Once for each optional argument.
    fn leave_out(&self, search: &mut Search, name: &str) -> bool {
        let tried = search.tried.entry(name.to_owned()).or_default();
        if self.field(name).is_required() || tried.contains(&Json::Null) {
            return false;
        }
        tried.push(Json::Null);
        search.config = self.with(&search.config, name, &Json::Null);
        true
    }

    fn advance_all(&self, search: &mut Search, names: &[String]) -> bool {
        names.iter().filter(|it| self.advance(search, it)).count() > 0
    }

    /// Gives the argument the next value that it has not had.
    fn advance(&self, search: &mut Search, name: &str) -> bool {
        let refusals = search.refusals.get(name).cloned().unwrap_or_default();
        let tried = search.tried.entry(name.to_owned()).or_default();
        let next = self
            .candidates(name, &refusals)
            .into_iter()
            .find(|it| !tried.contains(it) && !is_second_marker(it));
        let Some(value) = next.filter(|_| tried.len() < MOST_VALUES) else {
            return false;
        };
        tried.push(value.clone());
        if let Some((id, reference)) = self.paired_id(name, &value) {
            search.config[id] = reference;
        }
        search.config[name] = value;
        true
    }
}

/// It would be refused as the first was.
fn is_second_marker(value: &Json) -> bool {
    value
        .as_str()
        .is_some_and(|it| values::is_marker(it) && it.ends_with('2'))
}
