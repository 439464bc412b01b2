//! One object, applied and refreshed as Terraform would, by the real operations on its model.

use super::Lab;
use super::journal::Made;
use super::json;
use super::refusal::Refusal;
use super::sandbox::Exchange;
use crate::openapi::preview::StandIn;
use anyhow::Result;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::rc::Rc;
use tfsdk::tooling::{Answered, Caller, Change, InProcess, Stored};
use tfsdk_model::Resource;
use tfsdk_model::rest::Rest;
use tfsdk_rest::Method;

/// What came of applying a configuration.
#[derive(Clone)]
pub(super) enum Outcome {
    /// A refresh finds no drift, and the plan is empty.
    Held,
    /// The API has refused a write.
    Refused(Refusal),
    /// The API has taken it, and shows something else in these attributes.
    Drifted(Vec<String>),
    /// The provider cannot make sense of a reply.
    Broken(String),
}

/// A provider that has one type.
pub(super) struct Served {
    pub(super) model: Resource,
    provider: InProcess,
    for_journal: Box<RawValue>,
}

impl Served {
    pub(super) fn new(lab: &Lab<'_>, model: Resource) -> Result<Rc<Self>> {
        let (own, for_journal) = (model.clone(), serde_json::value::to_raw_value(&model)?);
        let provider = InProcess::with::<StandIn>(lab.sandbox.client.clone(), move |registry| {
            tfsdk_rest::register(registry, &own)
        });
        Ok(Rc::new(Self {
            model,
            provider,
            for_journal,
        }))
    }
}

pub(super) struct Subject<'a> {
    lab: &'a Lab<'a>,
    pub(super) served: Rc<Served>,
    stored: Stored,
    /// Its number in the journal.
    number: Option<usize>,
    /// Of the last apply and its refresh.
    pub(super) exchanges: Vec<Exchange>,
    pub(super) warnings: Vec<String>,
    /// The attributes as the last apply stored them.
    pub(super) applied: Json,
    /// The configuration that it is known to have.
    pub(super) settled_on: Option<Json>,
    /// Whether the last apply had anything to do.
    pub(super) has_changed: bool,
    pub(super) has_existed: bool,
}

impl<'a> Subject<'a> {
    pub(super) fn new(lab: &'a Lab<'a>, served: Rc<Served>) -> Self {
        Self {
            lab,
            served,
            settled_on: None,
            has_changed: false,
            has_existed: false,
            stored: Stored::default(),
            number: None,
            exchanges: Vec::new(),
            warnings: Vec::new(),
            applied: Json::Null,
        }
    }

    pub(super) fn rest(&self) -> &Rest {
        self.served
            .model
            .rest
            .as_ref()
            .expect("the generator makes no other")
    }

    pub(super) fn state(&self) -> Json {
        self.stored.attributes()
    }

    pub(super) fn exists(&self) -> bool {
        !self.stored.is_null()
    }

    /// The values in its path.
    pub(super) fn keys(&self) -> Option<Vec<String>> {
        let state = self.state();
        self.rest()
            .keys()
            .into_iter()
            .map(|it| json::text(&state[it]))
            .collect()
    }

    /// The object as the API last showed it, out of its envelope.
    pub(super) fn shown(&self) -> Json {
        let reads = self
            .exchanges
            .iter()
            .rev()
            .filter(|it| it.method == Method::GET && it.is_success());
        let rest = self.rest();
        let object_in = |reply: &Json| match &rest.list {
            Some(list) if rest.read.from_list => {
                self.own_item(&json::at(reply, list.items.as_deref().unwrap_or_default())?)
            }
            _ => json::at(reply, rest.read_route().envelope).filter(Json::is_object),
        };
        reads
            .filter_map(|it| object_in(&it.reply))
            .next()
            .unwrap_or_default()
    }

    pub(super) fn own_item(&self, items: &Json) -> Option<Json> {
        let key = self.served.model.object.field(self.rest().keys().pop()?)?;
        let (place, own) = (
            self.rest().place_in_replies(&key.name, &key.rest),
            json::text(&self.state()[&key.name])?,
        );
        let is_own = |item: &&Json| {
            json::at(item, &place)
                .as_ref()
                .and_then(json::text)
                .is_some_and(|it| it.eq_ignore_ascii_case(&own))
        };
        items.as_array()?.iter().find(is_own).cloned()
    }

    fn call<T>(&self, ask: impl FnOnce(&mut Caller<'_>, &str) -> Answered<T>) -> Answered<T> {
        self.lab.sandbox.call(&self.served.provider, |caller| {
            ask(caller, &self.served.model.name)
        })
    }

    pub(super) fn apply(&mut self, config: &Json) -> Result<Outcome> {
        self.lab.sandbox.may_go_on()?;
        self.lab.sandbox.take_exchanges();
        self.warnings.clear();
        self.settled_on = None;
        let error = self.carry_out(config)?;
        self.applied = self.state();
        self.exchanges = self.lab.sandbox.take_exchanges();
        match error {
            Some(error) => Ok(self.failure(error)),
            None => Ok(self.settle(config)),
        }
    }

    /// Returns the error, if there is one.
    pub(super) fn carry_out(&mut self, config: &Json) -> Result<Option<String>> {
        let planned = self.call(|host, name| host.plan(name, &self.stored, config));
        self.has_changed = planned.reply.change() != Change::None;
        match planned.reply.change() {
            _ if !planned.errors().is_empty() => return Ok(error_of(&planned)),
            Change::None => return Ok(None),
            Change::Replace => {
                return match self.destroy()? {
                    None => self.carry_out(config),
                    error => Ok(error),
                };
            }
            Change::Create => self.number = Some(self.lab.journal.add(self.as_made(config))?),
            _ => {}
        }
        let applied = self.call(|host, _| host.apply(&planned.reply));
        let error = error_of(&applied);
        self.warnings
            .extend(applied.warnings().into_iter().map(|it| it.text));
        self.stored = applied.reply;
        self.has_existed |= self.exists();
        match (self.number, self.keys().filter(|_| self.exists())) {
            (Some(number), Some(keys)) => {
                self.lab
                    .journal
                    .identify(number, keys.join("/"), self.own_path())?
            }
            (Some(_), None) if !error.as_ref().is_some_and(|it| it.contains("may exist")) => {
                self.forget()?
            }
            _ => {}
        }
        Ok(error)
    }

    fn own_path(&self) -> String {
        filled(&self.rest().path, &self.state())
    }

    pub(super) fn as_made(&self, config: &Json) -> Made {
        Made {
            sandbox: self.lab.url.to_owned(),
            model: self.served.for_journal.clone(),
            sent: config.clone(),
            path: filled(self.rest().create_route().path, config),
            id: None,
            original: None,
        }
    }

    fn failure(&self, message: String) -> Outcome {
        let last_write = self.exchanges.iter().rfind(|it| it.method != Method::GET);
        match last_write.filter(|it| !it.is_success() && it.status != 303) {
            Some(write) => Outcome::Refused(Refusal {
                method: write.method.clone(),
                status: write.status,
                body: write.reply.clone(),
                message: answer_in(&message),
            }),
            None => Outcome::Broken(message),
        }
    }

    /// Refreshes, and compares.
    pub(super) fn settle(&mut self, config: &Json) -> Outcome {
        let refreshed = self.call(|host, name| host.refresh(name, &self.stored));
        self.exchanges.extend(self.lab.sandbox.take_exchanges());
        self.warnings
            .extend(refreshed.warnings().into_iter().map(|it| it.text));
        match error_of(&refreshed) {
            Some(error) => return Outcome::Broken(error),
            None if refreshed.reply.is_null() => {
                return Outcome::Broken("A refresh does not find the object.".into());
            }
            None => self.stored = refreshed.reply,
        }
        let drift = [
            self.differences(&self.applied, &self.state()),
            self.unshown(config),
        ]
        .concat();
        let planned = self.call(|host, name| host.plan(name, &self.stored, config));
        match planned.reply.change() {
            _ if !drift.is_empty() => Outcome::Drifted(drift),
            Change::None => Outcome::Held,
            _ => Outcome::Drifted(
                self.differences(config, &self.state())
                    .into_iter()
                    .filter(|it| self.is_argument(it))
                    .collect(),
            ),
        }
    }

    /// A refresh keeps what a reply lacks, so that no drift is not yet proof that an argument is read.
    fn unshown(&self, config: &Json) -> Vec<String> {
        let (rest, shown) = (self.rest(), self.shown());
        let is_lacking = |field: &&tfsdk_model::Field| {
            let is_in_replies = !field.tf.unreadable
                && !field.write_only
                && field.rest.at.is_none()
                && !rest.keys().contains(&&*field.name)
                && !rest.use_of(&field.name).is_parent();
            is_in_replies
                && !json::is_blank(&config[&field.name])
                && json::at(&shown, &rest.place_in_replies(&field.name, &field.rest)).is_none()
        };
        self.served
            .model
            .object
            .fields
            .iter()
            .filter(is_lacking)
            .map(|it| it.name.clone())
            .collect()
    }

    pub(super) fn is_argument(&self, name: &str) -> bool {
        self.served
            .model
            .object
            .field(name)
            .is_some_and(|it| it.is_argument())
    }

    /// The innermost attributes in which two states differ.
    pub(super) fn differences(&self, one: &Json, other: &Json) -> Vec<String> {
        let object = &self.served.model.object;
        let differs = |name: &String| {
            !json::is_same(
                json::argument(object, one, name),
                json::argument(object, other, name),
            )
        };
        if one == other {
            return Vec::new();
        }
        let all = Vec::from_iter(
            object
                .all_fields()
                .into_iter()
                .map(|it| it.0)
                .filter(differs),
        );
        let is_in_both = |name: &str| {
            [one, other]
                .iter()
                .all(|it| !json::argument(object, it, name).is_null())
        };
        let has_reason_inside = |name: &str| {
            is_in_both(name)
                && all
                    .iter()
                    .any(|it| it.rsplit_once('.').is_some_and(|it| it.0 == name))
        };
        let is_reached = |name: &str| name.rsplit_once('.').is_none_or(|it| is_in_both(it.0));
        all.iter()
            .filter(|it| is_reached(it) && !has_reason_inside(it))
            .cloned()
            .collect()
    }

    /// The state that an import of this ID gives, or its error.
    pub(super) fn imported(&self, id: &str) -> Result<Stored, String> {
        let imported = self.call(|host, name| host.import(name, id));
        if imported.reply.is_null() || !imported.errors().is_empty() {
            return error_of(&imported).map_or(Ok(Stored::default()), Err);
        }
        self.refreshed(&imported.reply)
    }

    pub(super) fn refreshed(&self, stored: &Stored) -> Result<Stored, String> {
        let refreshed = self.call(|host, name| host.refresh(name, stored));
        error_of(&refreshed).map_or(Ok(refreshed.reply), Err)
    }

    /// Takes over an object that an earlier run has made.
    pub(super) fn resume(&mut self, stored: Stored, number: Option<usize>) {
        (self.stored, self.number) = (stored, number);
    }

    pub(super) fn stored(&self) -> Stored {
        self.stored.clone()
    }

    /// Returns the error, if it is still there.
    pub(super) fn destroy(&mut self) -> Result<Option<String>> {
        if !self.exists() {
            return Ok(None);
        }
        let planned = self.call(|host, name| host.plan(name, &self.stored, &Json::Null));
        let applied = self.call(|host, _| host.apply(&planned.reply));
        self.warnings
            .extend(applied.warnings().into_iter().map(|it| it.text));
        let error = error_of(&applied);
        if error.is_none() {
            if !self.rest().outlives_delete() {
                self.lab
                    .journal
                    .strike_below(self.lab.url, &self.own_path());
            }
            self.forget()?;
        }
        Ok(error)
    }

    /// Deletes an object that is gone already, and returns the error if that fails.
    pub(super) fn destroy_again(&self, stored: Stored) -> Option<String> {
        let planned = self.call(|host, name| host.plan(name, &stored, &Json::Null));
        error_of(&self.call(|host, _| host.apply(&planned.reply)))
    }

    /// For an object that is known to be gone.
    pub(super) fn forget(&mut self) -> Result<()> {
        (self.stored, self.settled_on) = Default::default();
        self.number
            .take()
            .map_or(Ok(()), |it| self.lab.journal.strike(it))
    }
}

fn filled(path: &str, attributes: &Json) -> String {
    tfsdk_model::rest::path::renamed(path, |name| {
        json::text(&attributes[name]).unwrap_or_default()
    })
}

/// The API's own words, without the provider's advice around them.
fn answer_in(error: &str) -> String {
    error
        .lines()
        .find(|it| it.contains(" answered "))
        .map_or(error, |line| {
            let request = line.split_once(" answered ").map_or(line, |it| it.0);
            &line[request.rfind(": ").map_or(0, |it| it + 2)..]
        })
        .to_owned()
}

fn error_of<T>(answered: &Answered<T>) -> Option<String> {
    answered.errors().into_iter().next().map(|it| it.text)
}
