//! The experiments on one resource, and what they have found so far.

use super::facts::{Claim, Facts};
use super::refusal::Refusal;
use super::scene::Scene;
use super::subject::{Outcome, Served, Subject};
use super::{Lab, json};
use crate::openapi::resource::Resource;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use tfsdk_model::Field;

/// What is known of one resource.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Finding {
    pub(super) facts: Facts,
    /// The least configuration that the API takes; null until one is found.
    pub(super) base: Json,
    /// The arguments that have been set and read back.
    pub(super) tested: BTreeSet<String>,
    /// By argument of the least configuration: the others that a refusal has offered in its place.
    pub(super) alternatives: BTreeMap<String, Vec<String>>,
    pub(super) questions: Vec<Question>,
    pub(super) backlinks: Vec<super::backlinks::Backlink>,
    pub(super) is_proven: bool,
    pub(super) is_finished: bool,
}

impl Finding {
    /// So that its test says why it is not run.
    pub(super) fn note_if_unproven(&mut self) {
        if let Some(question) = self.questions.last().filter(|_| !self.is_proven) {
            self.facts
                .add(&Claim::of_resource("unproven", &*question.problem), "");
        }
    }
}

/// What only the author can say, and a line of mapping that would say it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Question {
    pub(super) problem: String,
    pub(super) line: String,
}

pub(super) struct Study<'a> {
    pub(super) lab: &'a Lab<'a>,
    pub(super) finding: Finding,
    pub(super) resource: Resource,
    pub(super) scene: Scene<'a>,
    pub(super) subject: Subject<'a>,
    /// The configuration that was last applied, with its references resolved.
    pub(super) sent: Json,
    /// Objects of this type that exist already.
    pub(super) existing: Vec<Json>,
    /// The state of an object that has only what it needs.
    pub(super) usual: Json,
    /// Each argument, with a claim about its updates that has not helped.
    pub(super) refuted: BTreeSet<String>,
    /// By argument: the values that were sent, and that a GET then lacked.
    pub(super) unseen: RefCell<BTreeMap<String, BTreeSet<String>>>,
    /// The arguments of a singleton whose values no reply shows, so that they could not be put back.
    pub(super) untouchable: Vec<String>,
    /// The nested objects whose first value is there for the sake of one argument.
    pub(super) rebuilt: BTreeSet<String>,
}

impl<'a> Study<'a> {
    pub(super) fn new(lab: &'a Lab<'a>, name: &str, finding: Finding) -> Result<Self> {
        let resource = (lab.model)(name, &finding.facts)?;
        Ok(Self {
            lab,
            finding,
            subject: Subject::new(lab, Served::new(lab, resource.model())?),
            scene: Scene::new(lab, resource.beside.clone()),
            resource,
            sent: Json::Null,
            existing: Vec::new(),
            usual: Json::Null,
            refuted: BTreeSet::new(),
            unseen: RefCell::default(),
            untouchable: Vec::new(),
            rebuilt: BTreeSet::new(),
        })
    }

    pub(super) fn field(&self, name: &str) -> Field {
        self.resource
            .object
            .field(name)
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn value_in<'j>(&self, config: &'j Json, name: &str) -> &'j Json {
        json::argument(&self.resource.object, config, name)
    }

    pub(super) fn with(&self, config: &Json, name: &str, value: &Json) -> Json {
        json::with_argument(&self.resource.object, config, name, value.clone())
    }

    /// Creates the object, or edits it.
    pub(super) fn apply(&mut self, config: &Json) -> Result<Outcome> {
        let Some(sent) = self.scene.resolve(&self.resource.object, config)? else {
            return Ok(Outcome::Refused(Refusal {
                method: tfsdk_rest::Method::POST,
                status: 0,
                body: Json::Null,
                message: "an object that it refers to cannot be made".into(),
            }));
        };
        let was_there = self.subject.exists();
        let mut outcome = self.subject.apply(&sent)?;
        let earlier = std::mem::replace(&mut self.sent, sent);
        if self.lags(&outcome) {
            outcome = self.subject.settle(&self.sent);
        }
        if matches!(outcome, Outcome::Refused(_)) && was_there && self.subject.exists() {
            // A refused update leaves the state behind what the API may have taken.
            if matches!(self.subject.settle(&earlier), Outcome::Held) {
                self.subject.settled_on = Some(earlier);
            }
        }
        let outcome = self.without_volatile(outcome);
        if matches!(outcome, Outcome::Held) {
            self.subject.settled_on = Some(self.sent.clone());
        }
        Ok(outcome)
    }

    pub(super) fn without_volatile(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Drifted(mut names) if names.iter().any(|it| self.is_volatile(it)) => {
                names.retain(|it| !self.is_volatile(it));
                if names.is_empty() {
                    Outcome::Held
                } else {
                    Outcome::Drifted(names)
                }
            }
            other => other,
        }
    }

    /// Whether it is in a computed attribute that tests do not compare.
    pub(super) fn is_volatile(&self, name: &str) -> bool {
        let outermost = json::outermost(name);
        !self.subject.is_argument(outermost) && self.finding.facts.has(outermost, "untested")
    }

    /// Waits once for each resource, in real time, for a write that no read has shown.
    fn lags(&mut self, outcome: &Outcome) -> bool {
        let is_unseen = match outcome {
            Outcome::Broken(_) => outcome.is_never_shown(),
            Outcome::Drifted(names) => names
                .iter()
                .any(|it| !self.value_in(&self.sent, it).is_null()),
            _ => false,
        };
        if !is_unseen || !self.lab.may_wait_for(&self.resource.name) {
            return false;
        }
        let before = self.subject.shown();
        self.lab.sandbox.pause();
        let is_held = matches!(self.subject.settle(&self.sent), Outcome::Held);
        is_held && self.subject.shown() != before && self.lab.sandbox.be_patient()
    }

    /// Makes a new object.
    pub(super) fn create(&mut self, config: &Json) -> Result<Outcome> {
        self.discard()?;
        self.apply(config)
    }

    /// One that cannot be deleted goes with its parents, or else stays in the journal.
    pub(super) fn discard(&mut self) -> Result<()> {
        let outlives = self.subject.has_existed && self.resource.rest.outlives_delete();
        if self.subject.destroy()?.is_some() || outlives {
            self.scene.clear()?;
        }
        self.subject = Subject::new(self.lab, self.subject.served.clone());
        Ok(())
    }

    /// Whether a new object takes the first configuration, and then each of the others.
    pub(super) fn holds(&mut self, configs: &[&Json]) -> Result<bool> {
        self.discard()?;
        for config in configs {
            if !matches!(self.apply(config)?, Outcome::Held) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Keeps the claims if they change the model, and the experiment then passes.
    pub(super) fn try_claims(
        &mut self,
        claims: &[Claim],
        evidence: &str,
        experiment: impl FnOnce(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        let (facts, resource, served) = (
            self.finding.facts.clone(),
            self.resource.clone(),
            self.subject.served.clone(),
        );
        if self.claim(claims, evidence)?
            && (self.subject.served.model != served.model
                || self.resource.beside != resource.beside)
            && experiment(self)?
        {
            return Ok(true);
        }
        (self.finding.facts, self.resource) = (facts, resource);
        self.serve(served).map(|()| false)
    }

    /// False if the generator refuses them.
    pub(super) fn claim(&mut self, claims: &[Claim], evidence: &str) -> Result<bool> {
        let mut facts = self.finding.facts.clone();
        claims
            .iter()
            .for_each(|it| facts.add(it, &self.without_particulars(evidence)));
        let Ok(resource) = (self.lab.model)(&self.resource.name, &facts) else {
            return Ok(false);
        };
        let served = Served::new(self.lab, resource.model())?;
        (self.resource, self.finding.facts) = (resource, facts);
        self.serve(served)?;
        Ok(true)
    }

    /// The object that was made by another model goes.
    fn serve(&mut self, served: Rc<Served>) -> Result<()> {
        if served.model != self.subject.served.model || self.scene.beside != self.resource.beside {
            self.discard()?;
            self.scene.refurnish(&self.resource.beside)?;
            self.subject = Subject::new(self.lab, served);
        }
        Ok(())
    }

    /// For what only tests need, which changes no experiment.
    pub(super) fn note(&mut self, claim: Claim, evidence: &str) {
        let evidence = self.without_particulars(evidence);
        self.finding.facts.add(&claim, &evidence);
    }

    pub(super) fn ask(&mut self, problem: &str, answer: &Claim) {
        let problem = format!(
            "{:.300}",
            crate::names::one_line(&self.without_particulars(problem))
        );
        self.finding.questions.push(Question {
            problem,
            line: answer.line(),
        });
    }

    /// So that the same server gives the same files: with no path, ID or unique name of this run.
    fn without_particulars(&self, text: &str) -> String {
        use regex_lite::Regex;
        static PARTICULAR: std::sync::LazyLock<[(Regex, &str); 4]> =
            std::sync::LazyLock::new(|| {
                let patterns = [
                    (
                        r"\b(GET|POST|PUT|PATCH|DELETE) /\S* answered",
                        "$1 answered",
                    ),
                    (r"(?i)tfacc\w+", "…"),
                    (
                        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\d[T ][\d:.+Z-]+",
                        "…",
                    ),
                    (r"(?i)((?:id|pk|number)\W{1,3}|/)\d+", "$1…"),
                ];
                patterns.map(|(pattern, with)| (Regex::new(pattern).expect("it is valid"), with))
            });
        let text = tfsdk::redact(text);
        PARTICULAR.iter().fold(text, |text, (pattern, with)| {
            pattern.replace_all(&text, *with).into_owned()
        })
    }

    /// `original` is the journal's number for a singleton that is to be put back.
    pub(super) fn end(mut self, original: Option<usize>) -> Result<Finding> {
        self.subject.destroy()?;
        if let Some(number) = original {
            self.lab.put_back(number, self.subject.served.clone())?;
            for name in &self.untouchable {
                self.finding.facts.remove(name, "omit");
            }
        }
        self.scene.clear()?;
        Ok(self.finding)
    }
}

impl Outcome {
    /// Whether the API has taken a create, and has nothing at the object's path.
    pub(super) fn is_never_shown(&self) -> bool {
        matches!(self, Self::Broken(error) if error.contains("does not show the object"))
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Held => "it holds".into(),
            Self::Refused(Refusal { message, .. }) | Self::Broken(message) => message.clone(),
            Self::Drifted(names) => format!("a GET then has another `{}`", names.join("`, `")),
        }
    }
}
