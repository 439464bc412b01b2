//! Applies the same edits with a port and with its original, and compares what each sends to the API.
//! Equal plans do not show that one of them erases a value which the other leaves alone.

use super::plans::Binaries;
use super::session::{Config, Session, Step, errors};
use super::{Report, advice};
use crate::proxy::{Proxy, Write};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::names::nested;
use tfsdk_model::written::is_zero;

/// A shorter value of an attribute may be in a request by chance.
const SHORTEST_MASKED: usize = 4;

/// One step, and what the original has sent for it.
struct Scene {
    step: Step,
    /// `None` for the destroy.
    config: Option<Config>,
    writes: Vec<Write>,
}

impl Session<'_> {
    pub(super) fn compare_writes(mut self, binaries: &Binaries, proxy: &Proxy) -> Report {
        // What the resource needs is made once, so that both get the same IDs.
        let surroundings = self.config.example.surroundings.clone();
        self.tf
            .use_binary(&binaries.original)
            .try_apply(&surroundings);
        let script = self.record_original(binaries, proxy);
        self.tf.use_binary(&binaries.ported);
        for (
            index,
            Scene {
                step,
                config,
                writes,
            },
        ) in script.iter().enumerate()
        {
            match self.carry_out(config.as_ref(), proxy) {
                Ok(own) => self.compare_step(step, writes, &own, index == 0),
                Err(said) => {
                    self.fail(
                        step,
                        format!("only the port fails: {said}"),
                        advice::UPDATE_FAILS,
                    );
                    break;
                }
            }
        }
        self.tf.use_binary(&binaries.original);
        self.clean_up()
    }

    fn record_original(&mut self, binaries: &Binaries, proxy: &Proxy) -> Vec<Scene> {
        let create = self.begin(
            "create",
            format!("# Apply this:\n{}", self.config.example.hcl()),
        );
        let mut script = match self.record_scene(binaries, proxy, Some(self.config.clone()), create)
        {
            Ok(scene) => vec![scene],
            Err((step, said)) => {
                self.fail(
                    &step,
                    format!("the original cannot apply the example: {said}"),
                    advice::CREATE_FAILS,
                );
                return Vec::new();
            }
        };
        self.read_example();
        for (argument, edit) in self.all_edits() {
            let Some(proposal) = self.propose(&argument, edit) else {
                continue;
            };
            let step = self.begin_edit(&argument, edit, &proposal);
            match self.record_scene(binaries, proxy, Some(proposal.config.clone()), step) {
                Ok(scene) => {
                    self.config = proposal.config;
                    script.push(scene);
                }
                Err((step, said)) => {
                    self.skip(&step.name, &format!("the original cannot apply it: {said}"));
                    self.is_stuck = self
                        .apply_with_original(&self.config.clone(), binaries)
                        .is_err();
                }
            }
        }
        let delete = self.begin(
            "delete",
            format!(
                "# Apply this, and destroy it:\n{}",
                self.config.example.hcl()
            ),
        );
        match self.record_scene(binaries, proxy, None, delete) {
            Ok(scene) => script.push(scene),
            Err((step, said)) => self.fail(
                &step,
                format!("the original cannot destroy it: {said}"),
                advice::DELETE_FAILS,
            ),
        }
        if script.iter().all(|it| it.writes.is_empty()) {
            let problem = "no write of the original's has passed the proxy".to_owned();
            self.fail(&script[0].step, problem, advice::NOT_THROUGH_PROXY);
        }
        script
    }

    /// Afterwards the port is in place again, to be asked for the next edit.
    fn record_scene(
        &mut self,
        binaries: &Binaries,
        proxy: &Proxy,
        config: Option<Config>,
        step: Step,
    ) -> Result<Scene, (Step, String)> {
        self.tf.use_binary(&binaries.original);
        let outcome = self.carry_out(config.as_ref(), proxy);
        self.tf.use_binary(&binaries.ported);
        match outcome {
            Ok(writes) => Ok(Scene {
                step,
                config,
                writes,
            }),
            Err(said) => Err((step, said)),
        }
    }

    /// Returns the writes, with a name in place of each ID and secret.
    fn carry_out(&mut self, config: Option<&Config>, proxy: &Proxy) -> Result<Vec<Write>, String> {
        let (before, target) = (self.state(), format!("-target={}", self.address()));
        proxy.take_writes();
        let outcome = match config {
            Some(config) => self.tf.try_apply(&config.example.hcl()),
            None => self.tf.run(&["destroy", "-json", "-auto-approve", &target]),
        };
        if !outcome.succeeded() {
            return Err(errors(&outcome));
        }
        let mut masks = BTreeMap::new();
        for values in [
            &before,
            &self.state(),
            config.map_or(&Value::Null, |it| &it.arguments),
        ] {
            for attribute in self
                .subject
                .attributes
                .iter()
                .filter(|it| it.is_read_only || self.subject.has_secret(&it.name))
            {
                let is_telling = |it: &&str| it.len() >= SHORTEST_MASKED || attribute.name == "id";
                let texts = texts(&values[&attribute.name])
                    .into_iter()
                    .filter(is_telling);
                masks.extend(texts.map(|it| (it.to_owned(), format!("{{{}}}", attribute.name))));
            }
        }
        Ok(proxy
            .take_writes()
            .into_iter()
            .map(|it| masked(it, &masks))
            .collect())
    }

    fn compare_step(&mut self, step: &Step, original: &[Write], ported: &[Write], is_create: bool) {
        let lines = |writes: &[Write]| match Vec::from_iter(
            writes.iter().map(|it| format!("{} {}", it.method, it.path)),
        ) {
            none if none.is_empty() => "nothing".to_owned(),
            lines => lines.join(", "),
        };
        if lines(original) != lines(ported) {
            self.differ(
                step,
                "requests",
                format!(
                    "the original sends {}, and the port {}",
                    lines(original),
                    lines(ported)
                ),
            );
        }
        for (original, ported) in original.iter().zip(ported) {
            let mut found = Vec::new();
            collect_differences("", Some(&original.body), Some(&ported.body), &mut found);
            // A create has nothing to erase.
            found
                .retain(|(_, values)| !is_create || !values.iter().flatten().all(|it| is_zero(it)));
            for (place, values) in found {
                let [theirs, own] = values.map(|it| shown(&place, it));
                let place = if place.is_empty() { "body" } else { &place };
                self.differ(
                    step,
                    place,
                    format!(
                        "in {} {}, the original sends {theirs} for `{place}`, and the port {own}",
                        ported.method, ported.path
                    ),
                );
            }
        }
    }

    fn differ(&mut self, step: &Step, place: &str, problem: String) {
        let name = format!("writes.{}.{place}", self.subject.type_name);
        match self.tf.reason_to_accept(&name) {
            Some(reason) => self.skip(&name, &format!("you accept it: {reason}")),
            None => self.fail(
                &Step {
                    argument: Some(name),
                    name: step.name.clone(),
                    hcl: step.hcl.clone(),
                },
                problem,
                advice::OTHER_WRITE,
            ),
        }
    }
}

fn texts(value: &Value) -> Vec<&str> {
    let inside = tfsdk_model::written::children(value)
        .into_iter()
        .flat_map(texts);
    value.as_str().into_iter().chain(inside).collect()
}

fn masked(write: Write, masks: &BTreeMap<String, String>) -> Write {
    fn mask(value: Value, masks: &BTreeMap<String, String>) -> Value {
        match value {
            Value::String(text) => masks.get(&text).cloned().unwrap_or(text).into(),
            Value::Array(items) => items.into_iter().map(|it| mask(it, masks)).collect(),
            Value::Object(entries) => entries
                .into_iter()
                .map(|(key, it)| (key, mask(it, masks)))
                .collect(),
            other => other,
        }
    }
    let segments = write
        .path
        .split('/')
        .map(|it| masks.get(it).map_or(it, String::as_str));
    Write {
        path: Vec::from_iter(segments).join("/"),
        body: mask(write.body, masks),
        method: write.method,
    }
}

type Difference<'a> = (String, [Option<&'a Value>; 2]);

fn collect_differences<'a>(
    place: &str,
    original: Option<&'a Value>,
    ported: Option<&'a Value>,
    found: &mut Vec<Difference<'a>>,
) {
    match (original, ported) {
        (Some(Value::Object(one)), Some(Value::Object(other))) => {
            for key in BTreeSet::from_iter(one.keys().chain(other.keys())) {
                collect_differences(&nested(place, key), one.get(key), other.get(key), found);
            }
        }
        // Go sends a set in any order.
        (Some(Value::Array(one)), Some(Value::Array(other)))
            if one.len() == other.len() && one.iter().all(|it| other.contains(it)) => {}
        _ if original == ported => {}
        _ => found.push((place.to_owned(), [original, ported])),
    }
}

/// A login is a write too, and a body that is no JSON cannot be searched for its secrets.
fn shown(place: &str, value: Option<&Value>) -> String {
    let may_be_secret = place.is_empty()
        || ["password", "secret", "token", "key", "credential"]
            .iter()
            .any(|it| place.to_lowercase().contains(it));
    match value {
        None => "nothing".into(),
        Some(value) if may_be_secret && !is_zero(value) => "a value that is not shown".into(),
        Some(value) => format!("{:.200}", value.to_string()),
    }
}
