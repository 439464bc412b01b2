//! From a route to a request: its parameters, headers and media type.

use super::Call;
use crate::client::Arrays;
use crate::client::signs::Signs;
use crate::document::Document;
use crate::{Reply, Request, place};
use tfsdk::Result;
use tfsdk::value::Value;
use tfsdk_model::rest::Route;

impl<P> Call<'_, P> {
    /// A request with no fields in its body, but those that the route itself names.
    pub(super) fn request(&self, route: &Route<'_>, object: &Value) -> Result<Request> {
        self.request_to(route, object, object)
    }

    /// `address` has the values for its path.
    pub(super) fn request_to(
        &self,
        route: &Route<'_>,
        address: &Value,
        object: &Value,
    ) -> Result<Request> {
        let (definition, endpoint) = (self.definition, route.endpoint);
        let parameter = |name: &str| definition.parameter(name, address);
        let mut request =
            self.client
                .request_with(route.method.to_string().parse()?, route.path, parameter)?;
        for (name, extra) in &endpoint.query {
            for text in definition.extra(extra, object)?.iter().flat_map(texts) {
                request = request.query(name, text);
            }
        }
        for (name, extra) in &endpoint.headers {
            if let Some(value) = definition.extra(extra, object)?.filter(|it| !it.is_null()) {
                request = request.header(name, &texts(&value).join(", "))?;
            }
        }
        if !endpoint.body.is_empty() {
            let mut body = Document::EMPTY;
            definition.add_extras(&mut body, route, object)?;
            request = request.json_document(body);
        }
        self.in_manner_of_api(request, route)
    }

    fn in_manner_of_api(&self, mut request: Request, route: &Route<'_>) -> Result<Request> {
        let options = &self.definition.options;
        request.signs = Signs {
            gone: options.gone.clone(),
            failed: options.failed.clone(),
            read_at: None,
        };
        if options.repeat_keys {
            request.arrays = Arrays::Repeated;
        }
        let has_accept = route
            .endpoint
            .headers
            .keys()
            .any(|it| it.eq_ignore_ascii_case("accept"));
        if let Some(own) = options
            .media_type
            .as_ref()
            .filter(|it| it.contains("json") && !has_accept)
        {
            request = request.header("accept", own)?;
        }
        Ok(route
            .media_type
            .into_iter()
            .fold(request, Request::media_type))
    }

    /// The GET of the object, or of the parent that it is an entry of.
    pub(super) fn reading(&self, route: &Route<'_>, known: &Value) -> Result<Request> {
        let mut request = self.request(route, known)?.repeatable();
        request.signs.read_at = Some(route.envelope.to_owned());
        Ok(request)
    }

    /// What a reply has of the object; null if it has no body.
    pub(super) fn unwrap(&self, route: &Route<'_>, reply: &Reply) -> Result<Document> {
        let body = reply.document()?;
        if body.is_null() || route.envelope.is_empty() {
            return Ok(body);
        }
        let inner = place::find(&body, route.envelope).map(|it| it.into_owned());
        inner.ok_or_else(|| super::not_the_object(&format!("It has no `{}`.", route.envelope)))
    }
}

/// An array is a parameter that is repeated.
pub(super) fn texts(value: &Document) -> Vec<String> {
    let given = value.one_or_each().iter().filter(|it| !it.is_null());
    given
        .map(|it| it.text().map_or_else(|| it.to_string(), str::to_owned))
        .collect()
}
