//! What operations require in their query and headers.

use super::Inference;
use crate::names;
use crate::openapi::keys::Key;
use crate::openapi::operation::{Operation, Parameter};
use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tfsdk_model::rest::{Endpoint, Extra, Sent};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

impl<'a> Inference<'a> {
    /// Those that the client does not send by itself.
    fn required<'o>(&self, operation: &'o Operation<'a>) -> Vec<&'o Parameter<'a>> {
        let is_needed = |it: &&Parameter<'_>| {
            matches!(it.place, "query" | "header") && it.is_required() && !self.supplied.has(it)
        };
        let mask = operation.mask();
        operation
            .parameters
            .iter()
            .filter(is_needed)
            .filter(|it| Some(it.name) != mask)
            .collect()
    }

    fn field_in(&self, parameter: &Parameter<'_>) -> Option<String> {
        let name = if parameter.name.eq_ignore_ascii_case("if-match") {
            "etag"
        } else {
            parameter.name
        };
        let is_key_in_query = matches!(self.own_key, super::OwnKey::InQuery(it) if it == name);
        let key = self.keys.last().filter(|_| is_key_in_query).cloned();
        key.or_else(|| self.field_for(name))
            .filter(|_| parameter.obvious_value().is_none())
    }

    /// What a create requires, and only the user can know.
    pub(super) fn add_required_arguments(&mut self, create: &Operation<'a>) {
        for parameter in self.required(create) {
            let is_conditional = names::snake(parameter.name).starts_with("if_");
            if parameter.obvious_value().is_none()
                && self.field_in(parameter).is_none()
                && !is_conditional
            {
                let name = self.claim(&names::snake(parameter.name));
                let mut field = Key::of_parameter(parameter).field(&name);
                field.sensitive = crate::openapi::secrets::sounds_secret(&name);
                field.rest.name = Some(parameter.name.to_owned());
                if parameter.place == "header" {
                    // It is about the request, so a change is no reason to replace the object.
                    field.rest.sent = Sent::Skip;
                } else {
                    (field.rest.sent, field.tf.unreadable) = (Sent::CreateOnly, true);
                }
                self.resource.object.fields.push(field);
            }
        }
    }

    /// An endpoint with the headers that the operation needs, and the fields that its query has.
    pub(super) fn with_parameters(&mut self, operation: &Operation<'a>) -> Endpoint {
        let mut endpoint = Endpoint::default();
        for parameter in self.required(operation) {
            let name = parameter.name.to_owned();
            let field = self.field_in(parameter).map(|field| Extra::Field { field });
            if parameter.place == "query" {
                endpoint.query.extend(field.map(|it| (name, it)));
            } else if let Some(value) = field.or(parameter
                .obvious_value()
                .map(|it| Extra::Constant(it.into())))
            {
                endpoint.headers.insert(name, value);
            } else {
                self.resource.decisions.push(format!(
                    "it needs the header `{name}`; give that in `provider.headers`"
                ));
            }
        }
        endpoint
    }

    /// The rest of the query, such as `?format=full`. Each parameter must have one obvious value.
    pub(super) fn constants(&self, operation: &Operation<'a>) -> Result<String> {
        let mut query = String::new();
        for parameter in self.required(operation) {
            if parameter.place != "query" || self.field_in(parameter).is_some() {
                continue;
            }
            let unknown = || {
                format!(
                    "{operation} needs `{}` in its query; give it in `provider.query`",
                    parameter.name
                )
            };
            let value = parameter.obvious_value().with_context(unknown)?;
            let [name, value] =
                [parameter.name, &value].map(|it| utf8_percent_encode(it, RESERVED));
            query += if query.is_empty() { "?" } else { "&" };
            query += &format!("{name}={value}");
        }
        Ok(query)
    }
}
