//! What happens in one run of the simulation, made from a seed. Any part can be left out, to shrink it.

use crate::api::Fault;
use crate::habits::{Habits, pick};
use crate::kinds::{KINDS, Key, Kind, Trait};
use fastrand::Rng;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::fmt;

const STEPS: usize = 20;
/// Strangers have the first two.
pub(crate) const NAMES: [&str; 8] = ["taken", "theirs", "a", "b c", "d/e", "f", "g", "h"];

#[derive(Clone, Debug)]
pub struct Case {
    /// The kind of each resource in the configuration.
    pub slots: Vec<&'static Kind>,
    /// By collection.
    pub habits: BTreeMap<&'static str, Habits>,
    pub takes_idempotency_key: bool,
    pub steps: Vec<Step>,
}

/// One `terraform apply`.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub events: Vec<(usize, Event)>,
    /// By the number of the request that they strike.
    pub faults: BTreeMap<usize, Fault>,
    /// From this request on, all have this fault.
    pub outage: Option<(usize, Fault)>,
}

/// What befalls one resource before a step. One that makes no sense by then does nothing.
#[derive(Clone, Debug)]
pub enum Event {
    Add(Json),
    Set(&'static str, Json),
    Remove,
    /// With no password, that is under `ignore_changes`.
    Import(Option<String>),
    NewDefaultTag(String),
    StrangerDeletesIt,
    /// It is deleted, and its name redirects to a stranger's object.
    StrangerRedirectsIt,
    StrangerEditsNote,
    StrangerEditsUnmanaged,
    OwnerChangesSecrets,
}

impl Step {
    pub(crate) fn has_fault(&self, test: impl Fn(&Fault) -> bool) -> bool {
        self.faults
            .values()
            .chain(self.outage.iter().map(|(_, fault)| fault))
            .any(test)
    }
}

impl Case {
    pub fn random(seed: u64) -> Self {
        let mut maker = Maker {
            rng: Rng::with_seed(seed),
            made: 0,
        };
        let slots = maker.slots();
        let habits = slots
            .iter()
            .map(|kind| (kind.collection, Habits::random(kind, &mut maker.rng)))
            .collect();
        Self {
            habits,
            takes_idempotency_key: maker.rng.u8(..5) == 0,
            steps: (0..STEPS).map(|_| maker.step(&slots)).collect(),
            slots,
        }
    }
}

struct Maker {
    rng: Rng,
    made: u32,
}

impl Maker {
    /// Several of one kind, so that they share a parent.
    fn slots(&mut self) -> Vec<&'static Kind> {
        let mut slots = Vec::<&Kind>::new();
        for _ in 0..2 {
            let kind = &KINDS[self.rng.usize(..KINDS.len())];
            if kind.key != Key::Singleton {
                slots.extend(vec![kind; self.rng.usize(1..=3)]);
            } else if slots.iter().all(|it| it.key != Key::Singleton) {
                slots.extend(KINDS.iter().filter(|it| it.key == Key::Singleton));
            }
        }
        slots
    }

    fn step(&mut self, slots: &[&Kind]) -> Step {
        let mut step = Step::default();
        for (slot, kind) in slots.iter().enumerate() {
            if self.rng.u8(..3) == 0 {
                step.events.push((slot, self.newcomer(kind, slot)));
            }
            for _ in 0..self.rng.u8(..3) {
                step.events.push((slot, self.event(kind, slot)));
            }
        }
        match self.rng.u8(..10) {
            0..4 => {}
            4 => step.outage = Some((self.rng.usize(..15), pick(&mut self.rng, Fault::LASTING))),
            _ => step.faults = self.faults(),
        }
        step
    }

    /// No client could be right if a gateway's 404 could strike any two requests and spare those between.
    fn faults(&mut self) -> BTreeMap<usize, Fault> {
        let mut faults = BTreeMap::new();
        let rarity = pick(&mut self.rng, &[3, 6, 15]);
        for request in 0..60 {
            let fault = pick(&mut self.rng, Fault::ALL);
            let is_second_lie = fault.is_gateway() && faults.values().any(Fault::is_gateway);
            if self.rng.u8(..rarity) == 0 && !is_second_lie {
                faults.insert(request, fault);
            }
        }
        faults
    }

    fn newcomer(&mut self, kind: &Kind, slot: usize) -> Event {
        if self.rng.u8(..4) == 0 {
            return Event::Import(self.rng.bool().then(|| self.secret()));
        }
        let mut config = json!({});
        for argument in kind.arguments {
            config[argument] = self.value(kind, argument, slot);
        }
        if kind.key == Key::Chosen {
            config["name"] = pick(&mut self.rng, &NAMES).into();
        }
        Event::Add(config)
    }

    fn event(&mut self, kind: &Kind, slot: usize) -> Event {
        match self.rng.u8(..30) {
            0..3 => Event::Remove,
            3..6 if kind.key == Key::Chosen => {
                Event::Set("name", pick(&mut self.rng, &NAMES).into())
            }
            6..9 if kind.is(Trait::HasDefaultTag) => Event::NewDefaultTag(self.text("team")),
            9 => Event::StrangerDeletesIt,
            10 if kind.key == Key::Chosen && !kind.is(Trait::Entry) => Event::StrangerRedirectsIt,
            11 => Event::StrangerEditsNote,
            12 => Event::StrangerEditsUnmanaged,
            13..15 => Event::OwnerChangesSecrets,
            _ => {
                let argument = pick(&mut self.rng, kind.arguments);
                Event::Set(argument, self.value(kind, argument, slot))
            }
        }
    }

    fn value(&mut self, kind: &Kind, argument: &str, slot: usize) -> Json {
        let is_required =
            matches!(argument, "display_name" | "password") || kind.is(Trait::NeverUpdated);
        if !is_required && self.rng.u8(..3) == 0 {
            return Json::Null;
        }
        match argument {
            // By this the API knows whose a new object is.
            "display_name" => self.text(&format!("slot{slot}")).into(),
            "size" => self.rng.u32(1..100).into(),
            "locked" => true.into(),
            "region" => pick(&mut self.rng, &["north", "south"]).into(),
            "password" | "key" => self.secret().into(),
            "labels" => {
                let keys = &["x", "y", "z.z"][self.rng.usize(..3)..];
                keys.iter().map(|key| (*key, self.text("v"))).collect()
            }
            "members" => {
                let names = ["ada", "b c", "eve"].into_iter();
                names.filter(|_| self.rng.bool()).collect()
            }
            "schedule" if self.rng.bool() => json!({"every": {"minutes": self.rng.u32(1..9)}}),
            "schedule" => {
                json!({"cron": {"line": self.text("line"), "zone": self.rng.bool().then_some("utc")}})
            }
            "settings" => json!({
                "mode": self.text("mode"),
                "tier": pick(&mut self.rng, &["gold", "gold", "gold", "tin"]),
                "pin": self.rng.bool().then(|| self.secret()),
            }),
            "rules" => {
                let ports = &[22, 80, 443][self.rng.usize(..3)..];
                let rule = |port| json!({"port": port, "comment": self.rng.bool().then_some("c")});
                ports.iter().map(rule).collect()
            }
            _ => self.text(argument).into(),
        }
    }

    fn text(&mut self, stem: &str) -> String {
        self.made += 1;
        format!("{stem}-{}", self.made)
    }

    /// Each encoding changes it, and leaves its first word.
    fn secret(&mut self) -> String {
        self.text("hush <é/\"&>")
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (collection, habits) in &self.habits {
            writeln!(f, "{collection}: {habits}")?;
        }
        for (number, step) in self.steps.iter().enumerate() {
            let Step { faults, outage, .. } = step;
            writeln!(f, "step {number}: faults {faults:?}, outage {outage:?}")?;
            for (slot, event) in &step.events {
                let event = match event {
                    Event::Add(config) => format!("Add {config}"),
                    Event::Set(argument, value) => format!("Set {argument} = {value}"),
                    other => format!("{other:?}"),
                };
                writeln!(f, "  {} {slot}: {event}", self.slots[*slot].name)?;
            }
        }
        Ok(())
    }
}
