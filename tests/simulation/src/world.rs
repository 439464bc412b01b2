//! Plays a case: edits the configuration, lets strangers meddle, applies, and has the rules judge.

use crate::api::{Api, Collection, Fault, Object, Owner};
use crate::case::{Case, Event, Step};
use crate::host::{Configuration, Host, Report, Resource};
use crate::kinds::{Key, Kind, Trait};
use crate::rules::{self, Breach, Rule, Trial};
use serde_json::{Value as Json, json};
use std::sync::{Mutex, MutexGuard};

pub fn run(case: &Case, api: &Mutex<Api>, host: &mut dyn Host) -> Result<(), Breach> {
    let resources = case.slots.iter().map(|kind| Resource {
        type_name: kind.type_name(),
        ..Resource::default()
    });
    let mut world = World {
        case,
        api,
        host,
        configuration: Configuration {
            team: "first".into(),
            takes_idempotency_key: case.takes_idempotency_key,
            resources: resources.collect(),
        },
        tainted: vec![false; case.slots.len()],
    };
    for (number, step) in case.steps.iter().enumerate() {
        world.play(step).map_err(|(rule, what)| Breach {
            rule,
            what,
            step: number,
            log: world.api().log.clone(),
        })?;
    }
    Ok(())
}

struct World<'a> {
    case: &'a Case,
    api: &'a Mutex<Api>,
    host: &'a mut dyn Host,
    configuration: Configuration,
    tainted: Vec<bool>,
}

impl<'a> World<'a> {
    fn api(&self) -> MutexGuard<'a, Api> {
        self.api.lock().expect("no panic")
    }

    fn slots(&self) -> impl Iterator<Item = (usize, &'static Kind)> + use<'a> {
        self.case.slots.iter().copied().enumerate()
    }

    fn play(&mut self, step: &Step) -> Result<(), (Rule, String)> {
        // A read that is stale after a failed write is no client's fault.
        let longest_lag = self.case.habits.values().map(|it| it.lag).max();
        self.host.let_pass(longest_lag.unwrap_or_default());
        for (slot, event) in &step.events {
            self.befall(*slot, event);
        }
        let before = Vec::from_iter(self.slots().map(|(slot, _)| self.snapshot(slot)));
        self.begin(step);
        let reports = self.host.apply(&self.configuration);
        self.api().begin(&Step::default());
        let mut is_done = Vec::new();
        for ((slot, kind), (state, object)) in self.slots().zip(before) {
            let api = self.api();
            let trial = Trial {
                slot,
                kind,
                collection: &api.collections[kind.collection],
                configuration: &self.configuration,
                report: &reports[slot],
                is_calm: !step.has_fault(|_| true),
                may_be_swallowed: step.has_fault(|it| matches!(it, Fault::Swallowed(_))),
                was_tainted: self.tainted[slot],
                state_before: state,
                object_before: object,
                state: self.host.state(slot),
            };
            rules::judge(&trial)?;
            is_done.push(trial.is_done());
        }
        for (slot, report) in reports.iter().enumerate() {
            self.tidy(slot, report);
        }
        self.check_next_plan(&reports, &is_done)
    }

    fn begin(&mut self, step: &Step) {
        let mut api = self.api();
        api.begin(step);
        api.log.clear();
        for collection in api.collections.values_mut() {
            collection.written.clear();
            collection.created.clear();
            // What an earlier step has lost is not this one's fault.
            for object in &mut collection.objects {
                object.unmanaged = object.body()["unmanaged"].clone();
            }
        }
    }

    fn snapshot(&self, slot: usize) -> (Json, Option<(usize, Object)>) {
        let api = self.api();
        let collection = &api.collections[self.case.slots[slot].collection];
        let own =
            own_object(collection, slot).map(|index| (index, collection.objects[index].clone()));
        (self.host.state(slot), own)
    }

    fn check_next_plan(
        &mut self,
        reports: &[Report],
        is_done: &[bool],
    ) -> Result<(), (Rule, String)> {
        self.api().log.push("The next plan:".into());
        let next = self.host.plan(&self.configuration);
        let pairs = reports.iter().zip(&next).enumerate();
        for (slot, (report, next)) in pairs.filter(|(slot, _)| is_done[*slot]) {
            rules::judge_next_plan(slot, report, next)?;
        }
        for (slot, _) in next
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.errors.is_empty())
        {
            self.give_up(slot);
        }
        Ok(())
    }

    /// Does what a user would, after reading the run's errors.
    fn tidy(&mut self, slot: usize, report: &Report) {
        let state = self.host.state(slot);
        let is_new = matches!(
            report.change,
            tfsdk_test::Change::Create | tfsdk_test::Change::Replace
        );
        if is_new && !report.was_held_up {
            self.tainted[slot] = !report.errors.is_empty();
        }
        let was_import = self.configuration.resources[slot]
            .import_id
            .take()
            .is_some();
        if was_import && state.is_null() {
            self.give_up(slot);
        }
        let kind = self.case.slots[slot];
        let key = state[kind.key_name()].as_str().unwrap_or_default();
        let mut api = self.api();
        let collection = api
            .collections
            .get_mut(kind.collection)
            .expect("it has one");
        for object in collection
            .objects
            .iter_mut()
            .filter(|it| it.owner == Owner::Slot(slot))
        {
            let is_lost = object.key() != key && report.says(rules::MAY_EXIST);
            if state.is_null() || (is_new && !object.has_had_key(key)) {
                object.abandon();
            } else if is_lost {
                // As the error asks. The provider may still know where it is, so it is no stranger's.
                object.edit(|body| *body = Json::Null);
                object.abandon();
            }
        }
    }

    /// Takes a resource out of the state and the configuration.
    fn give_up(&mut self, slot: usize) {
        self.host.forget(slot);
        self.configuration.resources[slot].arguments = Json::Null;
        self.with_own_object(slot, |collection, index| {
            collection.objects[index].abandon();
        });
    }

    fn with_own_object(&self, slot: usize, change: impl FnOnce(&mut Collection, usize)) {
        let mut api = self.api();
        let collection = api.collections.get_mut(self.case.slots[slot].collection);
        let collection = collection.expect("it has one");
        if let Some(index) = own_object(collection, slot) {
            change(collection, index);
        }
    }

    fn befall(&mut self, slot: usize, event: &Event) {
        let resource = &self.configuration.resources[slot];
        let is_vacant = resource.arguments.is_null() && self.host.state(slot).is_null();
        let is_settled = !resource.arguments.is_null() && resource.import_id.is_none();
        match event {
            Event::Add(arguments) if is_vacant && self.is_free(slot, &arguments["name"]) => {
                self.add(slot, arguments.clone());
            }
            Event::Import(password) if is_vacant => self.import(slot, password.as_deref()),
            Event::Set("name", name) if !self.is_free(slot, name) => {}
            Event::Set(argument, value) if is_settled => self.set(slot, argument, value),
            Event::Remove if is_settled => {
                self.configuration.resources[slot].arguments = Json::Null
            }
            Event::NewDefaultTag(team) => self.configuration.team.clone_from(team),
            _ if resource.import_id.is_none() => {
                self.with_own_object(slot, |collection, index| meddle(collection, index, event));
            }
            _ => {}
        }
    }

    /// Two resources that want one name at the same moment are the user's mistake.
    fn is_free(&self, slot: usize, name: &Json) -> bool {
        let kind = self.case.slots[slot];
        let has_it = |(other, its_kind): (usize, &Kind)| {
            let wanted = &self.configuration.resources[other].arguments["name"];
            let api = self.api();
            let objects = &api.collections[kind.collection].objects;
            let mut own = objects.iter().filter(|it| it.owner == Owner::Slot(other));
            let is_held = own.any(|it| it.key() == name) || self.host.state(other)["name"] == *name;
            other != slot && its_kind.name == kind.name && (wanted == name || is_held)
        };
        name.is_null() || !self.slots().any(has_it)
    }

    fn add(&mut self, slot: usize, mut arguments: Json) {
        let kind = self.case.slots[slot];
        if kind.is(Trait::InZone) {
            arguments["zone"] = "z".into();
        }
        if kind.is(Trait::Entry) {
            arguments["parent"] = "parent".into();
        }
        if kind.has("key") {
            arguments["key_version"] = 1.into();
        }
        let resource = &mut self.configuration.resources[slot];
        (resource.arguments, resource.ignores_password) = (arguments, false);
        self.tainted[slot] = false;
    }

    fn set(&mut self, slot: usize, argument: &str, value: &Json) {
        let arguments = &mut self.configuration.resources[slot].arguments;
        arguments[argument] = value.clone();
        if argument == "key" {
            arguments["key_version"] = (arguments["key_version"].as_u64().unwrap_or(0) + 1).into();
        }
    }

    fn import(&mut self, slot: usize, password: Option<&str>) {
        let kind = self.case.slots[slot];
        if kind.key == Key::Singleton {
            return;
        }
        let mut api = self.api();
        let collection = api
            .collections
            .get_mut(kind.collection)
            .expect("it has one");
        let index = collection.add_strangers();
        let object = &mut collection.objects[index];
        object.owner = Owner::Slot(slot);
        object.edit(|body| body["display_name"] = format!("slot{slot}-imported-{index}").into());
        let shown = kind
            .arguments
            .iter()
            .map(|it| (*it, object.body()[it].clone()));
        let mut arguments: Json = shown.collect();
        if kind.is(Trait::SharesLabels) {
            arguments["labels"] = Json::Null;
        }
        if kind.has("password") {
            arguments["password"] = password.unwrap_or("hush for a replacement").into();
        }
        if kind.key == Key::Chosen {
            arguments["name"] = object.key().into();
        }
        self.add(slot, arguments);
        let resource = &mut self.configuration.resources[slot];
        resource.import_id = Some(kind.import_id(object.key()));
        resource.ignores_password = kind.has("password") && password.is_none();
    }
}

fn own_object(collection: &Collection, slot: usize) -> Option<usize> {
    let is_shared = collection.kind.key == Key::Singleton;
    let mut objects = collection.objects.iter();
    objects.rposition(|it| it.exists() && (is_shared || it.owner == Owner::Slot(slot)))
}

fn meddle(collection: &mut Collection, index: usize, event: &Event) {
    let can_go = collection.kind.key != Key::Singleton;
    let remains = collection.remains(index);
    let object = &mut collection.objects[index];
    match event {
        Event::StrangerDeletesIt if can_go => object.edit(|body| *body = remains),
        Event::StrangerRedirectsIt => {
            object.edit(|body| *body = remains);
            collection.redirects.insert(object.key().to_owned(), 0);
        }
        Event::StrangerEditsNote => object.edit(|body| body["note"] = "a stranger's".into()),
        Event::StrangerEditsUnmanaged => {
            object.unmanaged = json!({"deep": [index]});
            let unmanaged = object.unmanaged.clone();
            object.edit(|body| body["unmanaged"] = unmanaged);
        }
        Event::OwnerChangesSecrets => object.edit(|body| {
            for place in rules::SECRETS {
                if let Some(secret) = body.pointer_mut(place) {
                    *secret = "the owner's".into();
                }
            }
        }),
        _ => {}
    }
}
