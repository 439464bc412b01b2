//! The model API. It shares no code with the client that it judges.

mod dialects;
mod faults;
mod lists;
mod parent;
mod replies;
mod store;
mod writes;

pub use faults::Fault;
pub use store::{Collection, Object, Owner};

use crate::Case;
use crate::case::Step;
use crate::habits::Quirk;
use crate::kinds::{Key, Trait};
use crate::resources::IDEMPOTENCY_KEY;
use replies::{Reply, no_route};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

pub struct Api {
    pub collections: BTreeMap<&'static str, Collection>,
    /// The requests of this step and their answers, for a person to read.
    pub log: Vec<String>,
    jobs: Vec<Job>,
    takes_idempotency_key: bool,
    by_idempotency_key: BTreeMap<String, Reply>,
    step: Step,
    requests: usize,
}

pub enum Delivery {
    Answered(http::Response<String>),
    /// There was no connection.
    Refused,
    Dropped,
}

struct Job {
    collection: &'static str,
    key: String,
    polls: u32,
}

/// A request, taken apart.
struct Asked<'a> {
    method: &'a str,
    path: &'a str,
    segments: Vec<String>,
    query: BTreeMap<String, String>,
    headers: &'a http::HeaderMap,
    body: Json,
}

impl<'a> Asked<'a> {
    fn new(request: &'a http::Request<Vec<u8>>) -> Self {
        let pairs = |text: &[u8]| Vec::from_iter(form_urlencoded::parse(text).into_owned());
        let decoded = |text: &str| pairs(text.as_bytes()).pop().unwrap_or_default().0;
        let (path, headers) = (request.uri().path(), request.headers());
        let is_form = headers
            .get("content-type")
            .is_some_and(|it| it == "application/x-www-form-urlencoded");
        Self {
            method: request.method().as_str(),
            path,
            segments: path.split('/').skip(2).map(decoded).collect(),
            query: BTreeMap::from_iter(pairs(request.uri().query().unwrap_or("").as_bytes())),
            headers,
            body: if is_form {
                from_form(pairs(request.body()))
            } else {
                replies::parse(request.body())
            },
        }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// An empty value clears.
fn from_form(pairs: Vec<(String, String)>) -> Json {
    let mut body = json!({});
    for (name, value) in pairs {
        let steps = name.split('[').map(|step| step.trim_end_matches(']'));
        let slot = steps.fold(&mut body, |slot, step| &mut slot[step]);
        *slot = Some(value).filter(|it| !it.is_empty()).into();
    }
    body
}

impl Api {
    pub fn new(case: &Case) -> Self {
        let collections = case.slots.iter().map(|kind| {
            let habits = case.habits[kind.collection];
            (kind.collection, Collection::new(kind, habits))
        });
        Self {
            collections: collections.collect(),
            log: Vec::new(),
            jobs: Vec::new(),
            takes_idempotency_key: case.takes_idempotency_key,
            by_idempotency_key: BTreeMap::new(),
            step: Step::default(),
            requests: 0,
        }
    }

    /// The requests from here on have the faults of `step`.
    pub(crate) fn begin(&mut self, step: &Step) {
        (self.step, self.requests) = (step.clone(), 0);
    }

    pub fn receive(&mut self, request: &http::Request<Vec<u8>>) -> Delivery {
        let outage = self.step.outage.filter(|(from, _)| self.requests >= *from);
        let fault = self.step.faults.get(&self.requests).copied();
        let fault = fault.or(outage.map(|(_, fault)| fault));
        self.requests += 1;
        let asked = Asked::new(request);
        let delivery = match fault {
            Some(fault) => self.answer_with_fault(fault, &asked),
            None => Delivery::Answered(self.answer(&asked).into()),
        };
        let answer = match &delivery {
            Delivery::Answered(it) => format!("{} {:.600}", it.status().as_u16(), it.body()),
            _ => "nothing".into(),
        };
        let (method, target) = (asked.method, request.uri());
        self.log.push(format!(
            "{method} {target} {} {fault:?}\n    -> {answer}",
            asked.body
        ));
        delivery
    }

    fn answer(&mut self, asked: &Asked<'_>) -> Reply {
        let key = asked
            .header(IDEMPOTENCY_KEY)
            .filter(|_| self.takes_idempotency_key);
        if let Some(earlier) = key.and_then(|key| self.by_idempotency_key.get(key)) {
            return earlier.clone();
        }
        let mut reply = self.route(asked);
        if let Some(collection) = asked
            .segments
            .first()
            .and_then(|it| self.collections.get(&**it))
            .filter(|_| asked.segments.len() <= 2)
        {
            reply = collection.with_signs(reply);
        }
        self.by_idempotency_key
            .extend(key.map(|key| (key.to_owned(), reply.clone())));
        reply
    }

    fn route(&mut self, asked: &Asked<'_>) -> Reply {
        let segments = Vec::from_iter(asked.segments.iter().map(String::as_str));
        match (
            &segments[..],
            segments
                .first()
                .and_then(|it| self.collections.get_mut(*it)),
        ) {
            ([_, "parent"], Some(it)) if it.kind.is(Trait::Entry) => {
                return it.answer_for_parent(asked);
            }
            (_, Some(it)) if it.kind.is(Trait::Entry) => return no_route(),
            ([_, key, part @ ..], Some(it)) if it.kind.is(Trait::InParts) && !part.is_empty() => {
                return it.answer_for_part(key, part, asked);
            }
            _ => {}
        }
        let (name, key) = match segments[..] {
            ["jobs", number] => return self.poll_job(number),
            ["zones", "z", name] | [name] => (name, None),
            ["zones", "z", name, key] | [name, key] => (name, Some(key)),
            _ => return no_route(),
        };
        let Some(collection) = self.collections.get_mut(name) else {
            return no_route();
        };
        let key = key.or((collection.kind.key == Key::Singleton).then_some(""));
        let created = match (asked.method, key) {
            ("GET", None) => return collection.list(asked),
            ("GET", Some(_)) if collection.kind.is(Trait::OnlyListed) => return no_route(),
            ("GET", Some(key)) => return collection.get(key, asked),
            ("DELETE", Some(key)) => return collection.delete(key, asked),
            ("POST", None) => collection.create(None, asked),
            ("PUT", Some(key)) if collection.is_created_by_put(key, asked) => {
                collection.create(Some(key), asked)
            }
            (_, Some(key)) => return collection.update(key, asked),
            _ => return no_route(),
        };
        created.map_or_else(
            |refusal| refusal,
            |key| self.answer_create(name, key, asked),
        )
    }

    fn answer_create(&mut self, name: &str, key: String, asked: &Asked<'_>) -> Reply {
        let collection = &self.collections[name];
        let reply = collection.answer_create(&key, self.jobs.len() + 1, asked);
        self.jobs.push(Job {
            collection: collection.kind.collection,
            key,
            polls: 0,
        });
        reply
    }

    fn poll_job(&mut self, number: &str) -> Reply {
        let index = number
            .parse::<usize>()
            .ok()
            .and_then(|it| it.checked_sub(1));
        let Some(job) = index.and_then(|index| self.jobs.get_mut(index)) else {
            return Reply::message(404, "no such job");
        };
        job.polls += 1;
        let collection = &self.collections[job.collection];
        let result = json!({collection.kind.key_name(): collection.key_on_wire(&job.key)});
        match (job.polls, collection.habits.has(Quirk::SilentJobs)) {
            (..3, true) => Reply::empty(202).header("retry-after", 1),
            (_, true) => Reply::json(200, json!({"result": result})),
            (..3, false) => Reply::json(200, json!({"id": number, "status": "running"})),
            (_, false) => Reply::json(
                200,
                json!({"id": number, "status": "succeeded", "result": result}),
            ),
        }
    }
}
