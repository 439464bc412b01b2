//! Work that the API finishes after it has answered, and that it reports at an address of its own.

use super::Call;
use crate::client::{Complaint, template};
use crate::convert::Places;
use crate::document::{Document, plain};
use crate::patience::Patience;
use crate::{Reply, Request, place};
use reqwest::{Method, StatusCode};
use std::time::Duration;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::path::parameters;
use tfsdk_model::rest::{OperationAt, Wait};

/// How long a job may fail to answer, before the object itself is asked.
const UNTIL_LOST: Duration = Duration::from_secs(10);

/// For a job of which the resource says nothing.
const USUAL_STATUSES: [&str; 4] = ["status", "state", "done", "properties.provisioningState"];
const RUNNING: [&str; 16] = [
    "false",
    "accepted",
    "created",
    "creating",
    "deleting",
    "inprogress",
    "new",
    "notstarted",
    "pending",
    "processing",
    "provisioning",
    "queued",
    "running",
    "scheduled",
    "started",
    "updating",
];
const FAILED: [&str; 7] = [
    "aborted",
    "canceled",
    "cancelled",
    "error",
    "errored",
    "failed",
    "failure",
];

pub(super) struct Job {
    request: Request,
    first_wait: Duration,
}

pub(super) enum Outcome {
    Finished(Box<Reply>, Document),
    /// The API no longer says how it is going.
    Lost(Error),
}

pub(super) enum Progress {
    Running(String),
    Ready,
    Failed(String),
}

impl Progress {
    /// A retryable error while it runs, which is what the user is shown after a timeout.
    pub(super) fn into_result(
        self,
        polled: &Document,
        retry_after: Option<Duration>,
    ) -> Result<()> {
        match self {
            Self::Ready => Ok(()),
            Self::Running(status) => {
                Err(Error::new(status).retry_after(retry_after.unwrap_or_default()))
            }
            Self::Failed(status) => {
                let said = Complaint::in_document(polled).to_message();
                Err(Error::new("The API could not finish")
                    .detail(format!("Its {status}. {said}").trim_end()))
            }
        }
    }
}

pub(super) fn progress(wait: &Wait, polled: &Document) -> Progress {
    let status = place::find(polled, &wait.status)
        .unwrap_or_default()
        .to_json();
    let said = format!("`{}` is {status}", wait.status);
    match status {
        _ if wait.failed.contains(&status) => Progress::Failed(said),
        _ if wait.ready.contains(&status) => Progress::Ready,
        _ => Progress::Running(said),
    }
}

fn usual_progress(polled: &Document) -> Progress {
    let mut statuses = USUAL_STATUSES
        .iter()
        .filter_map(|it| Some((it, place::text(polled, it)?)));
    let progress = statuses.find_map(|(place, status)| {
        let said = format!("`{place}` is {status:?}");
        match &*plain(&status) {
            word if RUNNING.contains(&word) => Some(Progress::Running(said)),
            word if FAILED.contains(&word) => Some(Progress::Failed(said)),
            _ => None,
        }
    });
    progress.unwrap_or(Progress::Ready)
}

/// Whether an answer has a status that the object lacks, and so is of something else.
pub(super) fn is_job_beside(answer: &Document, object: &Document) -> bool {
    USUAL_STATUSES
        .iter()
        .any(|it| place::find(answer, it).is_some() && place::find(object, it).is_none())
}

impl Job {
    /// Whether its address has this ID in it.
    pub(super) fn is_named(&self, id: &str) -> bool {
        let url = &self.request.url;
        let last = url.path().split('/').rev().take(2).map(template::decode);
        last.chain(url.query_pairs().map(|it| it.1.into()))
            .any(|it| it == id || id.ends_with(&format!("/{it}")))
    }
}

impl<P> Call<'_, P> {
    /// How the resource says that its jobs are read.
    pub(super) fn job_wait(&self) -> Option<&Wait> {
        self.definition
            .options
            .wait
            .as_ref()
            .filter(|it| it.operation.is_some())
    }

    /// `None` if the API has finished at once, and so names no job.
    pub(super) fn job_of(&self, reply: &Reply, object: &Value) -> Result<Option<Job>> {
        let declared = match self.job_wait().and_then(|it| it.operation.as_ref()) {
            Some(OperationAt::Path(path)) if !self.is_object_itself(path, reply) => {
                self.job_at(path, reply)
            }
            _ => None,
        };
        let is_accepted = reply.status() == StatusCode::ACCEPTED;
        let is_monitor =
            |link: &&str| is_accepted && self.clue_in_link(&reply.url, link, object).is_none();
        let link = (reply
            .header("azure-asyncoperation")
            .or(reply.header("operation-location")))
        .or(reply.location().filter(is_monitor));
        let request = match (declared, link.map(|link| self.client.follow(reply, link))) {
            (Some(request), _) | (None, Some(Ok(request))) => request,
            (None, Some(Err(error))) if self.job_wait().is_some() => return Err(error),
            _ => return Ok(None),
        };
        let first_wait = reply.retry_after().unwrap_or_default();
        Ok(Some(Job {
            request,
            first_wait,
        }))
    }

    /// An API that has finished at once answers with the object, whose ID is where a job's would be.
    fn is_object_itself(&self, job_path: &str, reply: &Reply) -> bool {
        let (body, options) = (
            reply.document().unwrap_or_default(),
            &self.definition.options,
        );
        let is_key = |place| {
            self.definition.keys().iter().any(|key| {
                self.definition
                    .attribute(key)
                    .is_ok_and(|it| options.told_at(it) == place)
            })
        };
        let is_job = reply.status() == StatusCode::ACCEPTED
            || self
                .job_wait()
                .is_some_and(|it| place::find(&body, &it.status).is_some());
        !is_job && self.shows_an_argument(&body) && parameters(job_path).into_iter().all(is_key)
    }

    fn job_at(&self, path: &str, reply: &Reply) -> Option<Request> {
        let body = reply.document().ok()?;
        let text = |place: &str| Ok(place::text(&body, place).ok_or("the reply names no job")?);
        self.client.request_with(Method::GET, path, text).ok()
    }

    /// Fails if the job does, or if the call is interrupted or times out.
    pub(super) async fn await_job(&self, job: &Job) -> Result<Outcome> {
        self.cx
            .interruptible(tokio::time::sleep(job.first_wait))
            .await?;
        let mut was_accepted = false;
        let poll = async || {
            let (reply, polled) = match self.poll_job(job).await? {
                Outcome::Finished(reply, polled) => (reply, polled),
                lost => return Ok(lost),
            };
            let progress = self.progress_of(&reply, &polled, was_accepted);
            was_accepted |= reply.status() == StatusCode::ACCEPTED;
            progress.into_result(&polled, reply.retry_after())?;
            Ok(Outcome::Finished(reply, polled))
        };
        self.cx.retry(poll).await
    }

    async fn poll_job(&self, job: &Job) -> Result<Outcome> {
        let mut patience = Patience::of(UNTIL_LOST);
        loop {
            let reply = job.request.clone().send(self.cx).await;
            match reply.and_then(|reply| Ok((reply.document()?, reply))) {
                Ok((polled, reply)) => return Ok(Outcome::Finished(reply.into(), polled)),
                Err(_) if patience.pause(self.cx).await? => {}
                Err(error) => return Ok(Outcome::Lost(error)),
            }
        }
    }

    /// A monitor may have no status, and only stop answering 202.
    fn progress_of(&self, reply: &Reply, polled: &Document, was_accepted: bool) -> Progress {
        let declared = self.job_wait().filter(|wait| {
            let has_result = wait
                .result
                .as_ref()
                .is_some_and(|it| place::find(polled, it).is_some_and(|it| !it.is_blank()));
            let is_over = was_accepted
                || has_result
                || reply.was_redirected
                || reply.status() != StatusCode::OK;
            let is_object = self.shows_an_argument(polled);
            place::find(polled, &wait.status).is_some() || !(is_over || is_object)
        });
        match declared.map_or_else(|| usual_progress(polled), |wait| progress(wait, polled)) {
            Progress::Ready if reply.status() == StatusCode::ACCEPTED && declared.is_none() => {
                Progress::Running("The job is still running".into())
            }
            progress => progress,
        }
    }

    /// For a write to an object that is known, which the read after it judges if the job is lost.
    pub(super) async fn await_job_of(
        &self,
        reply: &Reply,
        object: &Value,
    ) -> Result<Option<Outcome>> {
        match self.job_of(reply, object)? {
            Some(job) => self.await_job(&job).await.map(Some),
            None => Ok(None),
        }
    }
}
