//! Stands in for Terraform, with the real engine and client in this process, on a paused clock.

use crate::Case;
use crate::api::{Api, Delivery};
use crate::host::{Configuration, Host, Report, Resource};
use crate::resources::Sim;
use crate::rules::Breach;
use crate::turns::side_by_side;
use serde_json::Value as Json;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tfsdk::tooling::{Answered, Caller, Change, InProcess, PlannedChange, Stored};
use tfsdk_model::READS_BEFORE_LISTING;
use tfsdk_rest::{NoReply, Sending, Transport};
use tokio::runtime::{Builder, Runtime};

const LATENCY: Duration = Duration::from_millis(10);

pub fn run(case: &Case) -> Result<(), Breach> {
    let runtime = Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .expect("cannot start a runtime");
    let clock = runtime.handle().clone();
    let _clock = clock.enter();
    let api = Arc::new(Mutex::new(Api::new(case)));
    let mut host = Terraform {
        runtime,
        api: api.clone(),
        states: vec![Instance::default(); case.slots.len()],
    };
    crate::run(case, &api, &mut host)
}

struct Wire(Arc<Mutex<Api>>);

impl Transport for Wire {
    fn send(&self, request: http::Request<Vec<u8>>) -> Sending<'_> {
        Box::pin(async move {
            tokio::time::sleep(LATENCY).await;
            let delivery = self.0.lock().expect("no panic").receive(&request);
            tokio::time::sleep(LATENCY).await;
            match delivery {
                Delivery::Answered(response) => Ok(response.map(String::into_bytes)),
                Delivery::Refused => Err(NoReply::Unsent("connection refused".into())),
                Delivery::Dropped => Err(NoReply::Unanswered("connection reset".into())),
            }
        })
    }
}

#[derive(Clone, Default)]
struct Instance {
    stored: Stored,
    is_tainted: bool,
}

/// One resource, on its way through a run.
struct Work<'a> {
    resource: &'a Resource,
    instance: Instance,
    report: Report,
    planned: Option<PlannedChange>,
}

struct Terraform {
    runtime: Runtime,
    api: Arc<Mutex<Api>>,
    states: Vec<Instance>,
}

impl Terraform {
    /// Terraform starts the provider anew to plan, and to apply.
    fn phase(
        &self,
        configuration: &Configuration,
        works: &mut [Work<'_>],
        step: fn(&mut Work<'_>, &mut Caller<'_>) -> Option<()>,
    ) {
        let block = Sim {
            url: "http://api.test/v1".into(),
            team: configuration.team.clone(),
            takes_idempotency_key: configuration.takes_idempotency_key,
        };
        let session = block.session(|it| it.transport(Wire(self.api.clone())));
        let provider = &InProcess::new::<Sim>(session.expect("the settings are right"));
        let busy = works.iter_mut().filter(|it| it.has_work());
        let calls = busy.map(|work| {
            move |mut turns: crate::turns::Turns| {
                let mut caller = provider.caller_on(move |future| turns.block_on(future));
                step(work, &mut caller)
            }
        });
        side_by_side(&self.runtime, calls.collect());
    }

    fn planned<'a>(&self, configuration: &'a Configuration) -> Vec<Work<'a>> {
        let pairs = configuration.resources.iter().zip(&self.states);
        let mut works = Vec::from_iter(pairs.map(|(resource, instance)| Work {
            resource,
            instance: instance.clone(),
            report: Report::default(),
            planned: None,
        }));
        self.phase(configuration, &mut works, |work, caller| work.plan(caller));
        works
    }
}

impl Host for Terraform {
    fn plan(&mut self, configuration: &Configuration) -> Vec<Report> {
        let works = self.planned(configuration).into_iter();
        works.map(|it| it.report).collect()
    }

    /// One resource's error does not hold the others up, as if each were a `-target`.
    fn apply(&mut self, configuration: &Configuration) -> Vec<Report> {
        let mut works = self.planned(configuration);
        let were_planned = Vec::from_iter(works.iter().map(|it| it.report.errors.is_empty()));
        self.phase(configuration, &mut works, |work, caller| work.apply(caller));
        for (slot, work) in works.iter().enumerate().filter(|it| were_planned[it.0]) {
            self.states[slot] = work.instance.clone();
        }
        works.into_iter().map(|it| it.report).collect()
    }

    fn state(&self, slot: usize) -> Json {
        self.states[slot].stored.attributes()
    }

    fn forget(&mut self, slot: usize) {
        self.states[slot] = Instance::default();
    }

    fn let_pass(&mut self, time: Duration) {
        self.runtime.block_on(tokio::time::advance(time));
    }
}

impl Work<'_> {
    fn has_work(&self) -> bool {
        let is_idle = self.resource.arguments.is_null() && self.instance.stored.is_null();
        !is_idle && self.report.errors.is_empty()
    }

    fn plan(&mut self, caller: &mut Caller<'_>) -> Option<()> {
        let type_name = &self.resource.type_name;
        if let Some(id) = &self.resource.import_id {
            self.instance.stored = self.note(caller.import(type_name, id))?;
        }
        if !self.instance.stored.is_null() {
            // These stand for other objects' reads, without which no list would be used.
            let others = if type_name == "sim_batched" {
                READS_BEFORE_LISTING
            } else {
                0
            };
            (0..others).for_each(|_| drop(caller.refresh(type_name, &self.instance.stored)));
            self.instance.stored = self.note(caller.refresh(type_name, &self.instance.stored))?;
            self.instance.is_tainted &= !self.instance.stored.is_null();
        }
        let planned = caller.plan(type_name, &self.instance.stored, &self.arguments());
        let planned = self.note(planned)?;
        self.report.change = match planned.change() {
            Change::None | Change::Update if self.instance.is_tainted => Change::Replace,
            change => change,
        };
        self.planned = Some(planned);
        Some(())
    }

    fn arguments(&self) -> Json {
        let mut arguments = self.resource.arguments.clone();
        if self.resource.ignores_password && arguments.is_object() {
            arguments["password"] = self.instance.stored.attributes()["password"].take();
        }
        arguments
    }

    fn apply(&mut self, caller: &mut Caller<'_>) -> Option<()> {
        let planned = self.planned.take()?;
        match self.report.change {
            Change::None => Some(()),
            Change::Create => self.create(caller),
            Change::Replace => {
                self.plan_and_apply(caller, &Json::Null)?;
                self.create(caller)
            }
            _ => self.store(caller.apply(&planned)),
        }
    }

    fn create(&mut self, caller: &mut Caller<'_>) -> Option<()> {
        let created = self.plan_and_apply(caller, &self.resource.arguments);
        self.instance.is_tainted = created.is_none() && !self.instance.stored.is_null();
        created
    }

    fn plan_and_apply(&mut self, caller: &mut Caller<'_>, arguments: &Json) -> Option<()> {
        let planned = caller.plan(&self.resource.type_name, &self.instance.stored, arguments);
        let planned = self.note(planned)?;
        self.store(caller.apply(&planned))
    }

    /// Terraform stores what an apply returns, also beside an error.
    fn store(&mut self, applied: Answered<Stored>) -> Option<()> {
        self.instance.stored = applied.reply.clone();
        self.instance.is_tainted &= !applied.reply.is_null();
        self.note(applied).map(drop)
    }

    fn note<T>(&mut self, answered: Answered<T>) -> Option<T> {
        let (errors, warnings) = (answered.errors(), answered.warnings());
        self.report
            .errors
            .extend(errors.into_iter().map(|it| it.text));
        self.report
            .warnings
            .extend(warnings.into_iter().map(|it| it.text));
        self.report.errors.is_empty().then_some(answered.reply)
    }
}
