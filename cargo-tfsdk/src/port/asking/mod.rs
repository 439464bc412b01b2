//! Asks the Go binary what its schema does not show, by calls that validate and plan.
//!
//! `validity` finds configurations that it takes, and the rules between arguments; `limits` what each
//! argument takes; `edits` what it plans, and `options` what that means.
//! `replay` then has the result plan the same edits.

mod binary;
mod edits;
mod limits;
mod options;
mod plans;
mod replay;
mod rules;
mod validity;
mod values;

pub(super) use binary::Launcher;

use crate::arguments;
use anyhow::{Result, bail};
use binary::Binary;
use edits::Edit;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Instant;
use tfsdk::tooling::Original;
use tfsdk_model::{Field, Object, Resource};

/// Each takes a dozen calls, and the binary works through the whole schema for each call.
const MOST_ARGUMENTS: usize = 1000;
/// A large provider takes hundreds of megabytes in each.
const MOST_PROCESSES: usize = 4;

/// What the binary has told of one resource.
pub(super) struct Answers {
    /// Its block, with all that was found.
    pub(super) object: Object,
    pub(super) is_of_sdkv2: bool,
    /// The arguments that keep their values when the user removes them.
    pub(super) kept: Vec<String>,
    /// The least configuration that it takes.
    pub(super) example: Json,
    /// How many were planned with both.
    pub(super) edits: usize,
    /// A line for each of those that the struct plans otherwise.
    pub(super) differences: Vec<String>,
    /// A line for each validator that is stricter than the struct's.
    pub(super) remarks: Vec<String>,
}

/// By type: its answers, or why there are none.
pub(super) type AllAnswers = BTreeMap<String, Result<Answers, String>>;

pub(super) fn ask_about(resources: &[&Resource], launcher: &Launcher) -> Result<AllAnswers> {
    let (queue, all, start) = (
        Mutex::new(resources.iter()),
        Mutex::new(AllAnswers::new()),
        Instant::now(),
    );
    let next = || queue.lock().expect("nothing panics under it").next();
    let work = || -> Result<()> {
        let mut running = None;
        while let Some(resource) = next() {
            let original = running.take().map_or_else(|| launcher.launch(), Ok)?;
            let answers = Inquiry::answers(&original, resource);
            // A failure may have been a crash.
            running = (!answers
                .as_ref()
                .is_err_and(|it| it.is::<binary::NoAnswer>()))
            .then_some(original);
            let mut all = all.lock().expect("nothing panics under it");
            all.insert(
                resource.name.clone(),
                answers.map_err(|it| crate::names::one_line(&format!("{it:.300}"))),
            );
            show_progress(&resource.name, all.len(), resources.len(), start);
        }
        Ok(())
    };
    let processes = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MOST_PROCESSES)
        .min(resources.len().div_ceil(8));
    std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..processes).map(|_| scope.spawn(work)));
        workers
            .into_iter()
            .try_for_each(|it| it.join().expect("it does not panic"))
    })?;
    Ok(all.into_inner()?)
}

fn show_progress(type_name: &str, done: usize, all: usize, start: Instant) {
    let left = start.elapsed().as_secs() as usize * (all - done) / done;
    let estimate = if left > 0 {
        format!(", about {left} s to go")
    } else {
        String::new()
    };
    eprintln!(
        "Asked about {} ({done} of {all}{estimate})",
        crate::names::one_line(type_name)
    );
}

/// The questions about one resource.
struct Inquiry<'a> {
    binary: Binary<'a>,
    /// As its schema has it.
    schema: &'a Object,
    /// The same, with what has been found so far.
    found: Object,
    /// By argument: the least valid configuration that sets it.
    contexts: BTreeMap<String, Json>,
    /// By argument: up to three values that it takes there.
    values: BTreeMap<String, Vec<Json>>,
    /// What made-up state has for a computed text.
    stored_text: &'static str,
    edits: Vec<Edit>,
    remarks: Vec<String>,
    is_of_sdkv2: bool,
}

impl<'a> Inquiry<'a> {
    fn answers(original: &'a Original, resource: &'a Resource) -> Result<Answers> {
        let mut inquiry = Self {
            binary: Binary::new(original, resource),
            schema: &resource.object,
            found: resource.object.clone(),
            contexts: BTreeMap::new(),
            values: BTreeMap::new(),
            stored_text: "",
            edits: Vec::new(),
            remarks: Vec::new(),
            is_of_sdkv2: false,
        };
        let names = inquiry.arguments();
        if names.len() > MOST_ARGUMENTS {
            bail!("it has more than {MOST_ARGUMENTS} arguments");
        }
        let example = inquiry.find_example()?;
        for name in &names {
            inquiry.find_context(name)?;
            inquiry.find_limits(name)?;
        }
        inquiry.find_rules(&names)?;
        inquiry.try_edits(&names)?;
        inquiry.note_plans();
        Ok(Answers {
            differences: inquiry.replay(&resource.name)?,
            edits: inquiry.edits.len(),
            kept: inquiry.kept_if_left_out(),
            object: inquiry.found,
            is_of_sdkv2: inquiry.is_of_sdkv2,
            remarks: inquiry.remarks,
            example,
        })
    }

    /// Each before those inside it. SDKv2 refuses an `id`, and the SDK has its own `timeouts`.
    fn arguments(&self) -> Vec<String> {
        let has_implicit_id = super::schema::may_be_of_sdkv2(self.schema);
        let mut all = arguments::arguments(self.schema);
        all.retain(|it| {
            !tfsdk_model::names::is_within(it, "timeouts") && (it != "id" || !has_implicit_id)
        });
        all
    }

    fn field(&self, name: &str) -> &'a Field {
        self.schema.field(name).expect("it is from the schema")
    }

    fn found_mut(&mut self, name: &str) -> &mut Field {
        self.found.field_mut(name).expect("it is from the schema")
    }

    fn value_in<'j>(&self, config: &'j Json, name: &str) -> &'j Json {
        arguments::argument(self.schema, config, name)
    }

    fn is_set(&self, config: &Json, name: &str) -> bool {
        !self.value_in(config, name).is_null()
    }

    fn with(&self, config: &Json, name: &str, value: &Json) -> Json {
        arguments::with_argument(self.schema, config, name, value.clone())
    }

    fn without(&self, config: &Json, name: &str) -> Json {
        self.with(config, name, &Json::Null)
    }
}

/// Such as `rule` for `rule.port`, and nothing for `rule`.
fn outer(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |it| it.0)
}

fn own_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
