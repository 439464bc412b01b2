//! An action, an ephemeral resource or a data source that is one request.

use super::Call;
use super::job::Outcome;
use super::request::texts;
use crate::convert::{Places, Reading, Sides, Writing, field_options, fill_unknowns};
use crate::document::Document;
use crate::{Reply, place};
use tfsdk::schema::Attribute;
use tfsdk::value::Value;
use tfsdk::{Error, Result};
use tfsdk_model::rest::{Method, Route, Sent, path};

impl<P> Call<'_, P> {
    /// Sends the arguments, waits for any job, and fills in the computed fields.
    pub(crate) async fn ask(&self, usual: Method, object: &mut Value) -> Result<()> {
        self.take_providers_parameters(object);
        let route = self.definition.lone_route(usual);
        let reply = self.send_arguments(&route, object).await?;
        let result_at = self.job_wait().and_then(|it| it.result.as_deref());
        let result = match self.await_job_of(&reply, object).await? {
            Some(Outcome::Lost(error)) => {
                return Err(error.summary("The API does not say how its job has ended"));
            }
            Some(Outcome::Finished(_, polled)) => result_at
                .and_then(|it| place::find(&polled, it))
                .map(|it| it.into_owned()),
            None => None,
        };
        if object.is_wholly_known() {
            return Ok(());
        }
        let answer = result.map_or_else(|| self.unwrap(&route, &reply), Ok)?;
        let found = self.read_as(Reading::Answer, &answer, object)?;
        let mut results = self
            .definition
            .schema
            .attributes()
            .iter()
            .filter(|it| !it.is_argument())
            .peekable();
        let has_results = results.peek().is_some();
        if has_results && !results.any(|it| self.definition.options.told_in(&answer, it).is_some())
        {
            return Err(super::not_the_object("It has none of the computed fields."));
        }
        fill_unknowns(&self.definition.shape, object, &found);
        Ok(())
    }

    async fn send_arguments(&self, route: &Route<'_>, object: &Value) -> Result<Reply> {
        let (definition, object) = (self.definition, &self.with_write_only(object));
        let is_sent = |it: &Attribute| {
            let is_elsewhere = path::has_parameter(route.path, it.name())
                || route.endpoint.has_outside_body(it.name());
            it.is_argument() && field_options(it).sent != Sent::Skip && !is_elsewhere
        };
        let fields = definition.encoder(Writing::Creation).object(
            &definition.schema,
            Sides::new(object),
            &is_sent,
        )?;
        let mut request = self.request(route, object)?;
        if route.method == Method::Get {
            for (name, value) in fields.entries() {
                request = texts(value)
                    .into_iter()
                    .fold(request, |it, text| it.query(name, text));
            }
        } else if fields != Document::EMPTY {
            request = request.json_document(definition.enveloped(fields, route, object)?);
        }
        request
            .send(self.cx)
            .await
            .map_err(|it: Error| definition.blame(it))
    }

    /// Takes back what an ephemeral resource has made, if it says how.
    pub(crate) async fn take_back(&self, object: &Value) -> Result<()> {
        if self.definition.delete.endpoint.path.is_none() {
            return Ok(());
        }
        let request = self.request(&self.definition.delete_route(), object)?;
        request.repeatable().find(self.cx).await.map(drop)
    }
}
