//! Waiting for what the API finishes after it has answered.

use super::Call;
use crate::client::template;
use crate::options::{OperationAt, Wait};
use crate::{Reply, Request, place};
use reqwest::Method;
use serde_json::Value as Json;
use tfsdk::value::Value;
use tfsdk::{Error, Result};

impl Wait {
    pub(super) fn follows_header(&self) -> bool {
        matches!(self.operation, Some(OperationAt::Header))
    }

    /// `None` while it is neither ready nor failed.
    fn finished(&self, polled: Json) -> Result<Option<Json>> {
        let status = place::find(&polled, self.status).unwrap_or_default();
        if self.failed.contains(&status) {
            let said = ["error.message", "error", "message"]
                .iter()
                .find_map(|it| place::text(&place::find(&polled, it)?));
            let detail = format!(
                "Its `{}` is {status}. {}",
                self.status,
                said.unwrap_or_default()
            );
            return Err(Error::new("The API could not finish").detail(detail.trim_end()));
        }
        if self.ready.contains(&status) {
            return Ok(Some(polled));
        }
        // This is what the user is shown after a timeout.
        Err(Error::new(format!("`{}` is {status}", self.status)).retryable())
    }
}

impl<P> Call<'_, P> {
    /// Waits for the operation that `reply` has started, if any. Returns what that has of the object.
    pub(super) async fn await_operation(
        &self,
        reply: &Reply,
        object: &mut Value,
    ) -> Result<Option<Json>> {
        let Some(wait) = &self.definition.options.wait else {
            return Ok(None);
        };
        let Some(request) = wait
            .operation
            .map(|at| self.operation_request(at, reply))
            .transpose()?
            .flatten()
        else {
            return Ok(None);
        };
        let poll = async || wait.finished(request.clone().send(self.cx).await?.json()?);
        let finished = self.cx.poll(poll).await?;
        if let Some(result) = wait.result.and_then(|place| place::find(&finished, place)) {
            self.take_keys(&result, object);
        }
        // What the first reply said of the object is out of date.
        Ok(Some(Json::Null))
    }

    /// `None` if the API has finished at once, and so names no operation.
    fn operation_request(&self, at: OperationAt, reply: &Reply) -> Result<Option<Request>> {
        match at {
            OperationAt::Header => {
                let is_accepted = reply.status() == reqwest::StatusCode::ACCEPTED;
                let link = reply
                    .header("operation-location")
                    .or(reply.header("location").filter(|_| is_accepted));
                link.map(|link| self.client.follow(reply, link)).transpose()
            }
            OperationAt::Path(path) => {
                let body: Json = reply.json()?;
                let text = |name: &str| place::text(&place::find(&body, name)?);
                if template::parameters(path).any(|name| text(name).is_none()) {
                    return Ok(None);
                }
                let path = template::render(path, |name| Ok(text(name).unwrap_or_default()))?;
                self.client.request_to(Method::GET, &path).map(Some)
            }
        }
    }

    /// Waits for the object's own status, if it has one. Returns the object as it then is.
    pub(super) async fn await_ready(&self, object: &Value) -> Result<Option<Json>> {
        let Some(wait) = self.own_status() else {
            return Ok(None);
        };
        let poll = async || {
            self.fetch(object)
                .await?
                .map_or(Ok(None), |json| wait.finished(json))
        };
        self.cx.poll(poll).await.map(Some)
    }

    /// An object that takes time to come takes time to go.
    pub(super) async fn await_gone(&self, object: &Value) -> Result<()> {
        if self.own_status().is_none() || self.definition.options.singleton {
            return Ok(());
        }
        self.cx
            .poll(async || Ok(self.fetch(object).await?.is_none().then_some(())))
            .await
    }

    fn own_status(&self) -> Option<&Wait> {
        self.definition
            .options
            .wait
            .as_ref()
            .filter(|it| it.operation.is_none())
    }
}
