//! Create, read, update, delete, import and list, on values. They are generic only over the provider,
//! so they are compiled once.

mod read;
mod wait;
mod write;

use crate::definition::{Definition, Route};
use crate::{Client, Reply, Request, place};
use serde_json::{Value as Json, json};
use tfsdk::value::{Path, Value};
use tfsdk::{Context, Error, Result};

/// One handler's call.
pub(crate) struct Call<'a, P> {
    pub(crate) definition: &'a Definition,
    pub(crate) client: &'a Client,
    pub(crate) cx: &'a Context<P>,
}

impl<P> Call<'_, P> {
    /// A request with no fields in it.
    fn request(&self, route: &Route<'_>, object: &Value) -> Result<Request> {
        let path = self.definition.render(route.path, object)?;
        let request = self.client.request_to(route.method.clone(), &path)?;
        if route.extras.is_empty() {
            return Ok(request);
        }
        let mut body = json!({});
        self.definition.add_extras(&mut body, route, object)?;
        self.with_body(request, &body)
    }

    fn with_body(&self, request: Request, body: &Json) -> Result<Request> {
        if self.definition.options.form {
            request.form(body)
        } else {
            request.json(body)
        }
    }

    /// What a reply has of the object; null if it has no body.
    fn unwrap(&self, route: &Route<'_>, reply: &Reply) -> Result<Json> {
        let body: Json = reply.json()?;
        if body.is_null() {
            return Ok(body);
        }
        place::find(&body, route.envelope)
            .ok_or_else(|| not_the_object(&format!("It has no `{}`.", route.envelope)))
    }

    /// The attributes that `json` has. The others are missing.
    fn decode(&self, json: &Json) -> Result<Value> {
        self.definition
            .options
            .decode_object(&self.definition.schema, json, &Path::root())
    }
}

fn not_the_object(detail: &str) -> Error {
    Error::new("The API's reply is not the object").detail(format!(
        "{detail} Check the API's address, and the `envelope` and `case` of the resource."
    ))
}

fn set(object: &mut Value, name: &str, value: Value) {
    if let Value::Map(attributes) = object {
        attributes.insert(name.to_owned(), value);
    }
}
