//! A resource's options and schema, and what follows from them: where each operation goes, and which
//! fields it sends.

use crate::client::template;
use crate::convert::field_options;
use crate::options::{Endpoint, Extra, Options, Sent, UpdateStyle};
use crate::{ApiError, place};
use reqwest::Method;
use serde_json::{Value as Json, json};
use tfsdk::schema::{Attribute, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};

/// Everything that the operations know of a resource.
#[derive(Debug)]
pub struct Definition {
    pub(crate) type_name: &'static str,
    pub(crate) options: Options,
    pub(crate) schema: ObjectSchema,
    pub(crate) shape: Shape,
}

/// An operation, with the defaults filled in.
pub(crate) struct Route<'a> {
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) envelope: &'static str,
    pub(crate) extras: &'a [(&'static str, Extra)],
}

impl Definition {
    /// From what the macro has filled in.
    pub fn new(type_name: &'static str, schema: ObjectSchema, options: Options) -> Self {
        let shape = Shape::object(schema.clone());
        Self {
            type_name,
            options,
            schema,
            shape,
        }
    }

    fn route<'a>(&self, endpoint: &'a Endpoint, method: Method, path: &'static str) -> Route<'a> {
        Route {
            method: endpoint.method.clone().unwrap_or(method),
            path: endpoint.path.unwrap_or(path),
            envelope: endpoint.envelope.unwrap_or(self.options.envelope),
            extras: &endpoint.body,
        }
    }

    pub(crate) fn create_route(&self) -> Route<'_> {
        let Options { create, path, .. } = &self.options;
        let is_put = create.method == Some(Method::PUT);
        self.route(
            create,
            Method::POST,
            if is_put {
                path
            } else {
                template::collection(path)
            },
        )
    }

    pub(crate) fn read_route(&self) -> Route<'_> {
        self.route(&self.options.read, Method::GET, self.options.path)
    }

    pub(crate) fn update_route(&self) -> Route<'_> {
        let method = match self.options.update_style {
            UpdateStyle::Full | UpdateStyle::Merge => Method::PATCH,
            UpdateStyle::Replace | UpdateStyle::Overlay => Method::PUT,
        };
        self.route(&self.options.update, method, self.options.path)
    }

    pub(crate) fn delete_route(&self) -> Route<'_> {
        self.route(&self.options.delete, Method::DELETE, self.options.path)
    }

    /// Objects are listed where they are created, unless each is created at its own path.
    pub(crate) fn list_route(&self) -> Route<'_> {
        let created_at = self.create_route().path;
        let is_own_path = self.keys().iter().all(|key| has_parameter(created_at, key));
        let path = if is_own_path {
            template::collection(created_at)
        } else {
            created_at
        };
        let envelope = self.options.list.envelope.unwrap_or_default();
        Route {
            envelope,
            ..self.route(&self.options.list, Method::GET, path)
        }
    }

    /// The attributes that name one object.
    pub(crate) fn keys(&self) -> Vec<&'static str> {
        template::parameters(self.options.path).collect()
    }

    pub(crate) fn attribute(&self, name: &str) -> Result<&Attribute> {
        let found = self.schema.attributes().iter().find(|it| it.name() == name);
        Ok(found.ok_or_else(|| format!("{} has no attribute `{name}`", self.type_name))?)
    }

    /// An attribute as it is written in a path.
    pub(crate) fn parameter(&self, name: &str, object: &Value) -> Result<String> {
        let json = self.options.encode(
            self.attribute(name)?.shape(),
            object.get(name),
            &Value::Null,
        )?;
        Ok(place::text(&json)
            .ok_or_else(|| format!("`{name}` is part of the path, but has no value"))?)
    }

    pub(crate) fn render(&self, path: &str, object: &Value) -> Result<String> {
        template::render(path, |name| self.parameter(name, object))
    }

    /// The body of a create.
    pub(crate) fn creation(&self, route: &Route<'_>, object: &Value) -> Result<Json> {
        let mut body = json!({});
        for attribute in self.schema.attributes() {
            let is_sent = match field_options(attribute).sent {
                Sent::Always => true,
                Sent::Skip | Sent::UpdateOnly => false,
                Sent::AsUsual | Sent::CreateOnly => {
                    attribute.is_argument() && !has_parameter(route.path, attribute.name())
                }
            };
            if is_sent {
                self.options.write(
                    &mut body,
                    attribute,
                    object.get(attribute.name()),
                    &Value::Null,
                )?;
            }
        }
        self.enveloped(body, route, object)
    }

    /// Whether an update has anything to tell the API.
    pub(crate) fn has_news(&self, object: &Value, prior: &Value) -> bool {
        let mut attributes = self.schema.attributes().iter();
        attributes.any(|it| {
            is_updatable(it) && (is_changed(it, object, prior) || is_given_write_only(it, object))
        })
    }

    /// The body of an update, laid over `base`.
    pub(crate) fn revision(
        &self,
        route: &Route<'_>,
        mut base: Json,
        object: &Value,
        prior: &Value,
    ) -> Result<Json> {
        for attribute in self
            .schema
            .attributes()
            .iter()
            .filter(|it| self.is_in_update(it, route, object, prior))
        {
            let (new, old) = (object.get(attribute.name()), prior.get(attribute.name()));
            // What is left to the provider stays as it is, also where leaving it out would erase it.
            let value = if new.is_unknown() { old } else { new };
            self.options.write(&mut base, attribute, value, old)?;
        }
        self.enveloped(base, route, object)
    }

    fn is_in_update(
        &self,
        attribute: &Attribute,
        route: &Route<'_>,
        object: &Value,
        prior: &Value,
    ) -> bool {
        let name = attribute.name();
        let is_changed = is_changed(attribute, object, prior);
        let is_in_path = has_parameter(route.path, name);
        match (field_options(attribute).sent, self.options.update_style) {
            (Sent::Always, _) => true,
            (Sent::Skip | Sent::CreateOnly, _) => false,
            _ if !attribute.is_argument() => false,
            // A rename.
            _ if is_in_path => is_changed && !prior.get(name).is_null(),
            (_, UpdateStyle::Replace | UpdateStyle::Overlay) => {
                !has_parameter(self.create_route().path, name)
            }
            (_, UpdateStyle::Full) => !attribute.is_replace() || self.options.singleton,
            (_, UpdateStyle::Merge) => is_changed || is_given_write_only(attribute, object),
        }
    }

    pub(crate) fn enveloped(
        &self,
        mut fields: Json,
        route: &Route<'_>,
        object: &Value,
    ) -> Result<Json> {
        self.add_extras(&mut fields, route, object)?;
        let mut body = Json::Null;
        place::put(&mut body, self.options.request_envelope, fields);
        Ok(body)
    }

    pub(crate) fn add_extras(
        &self,
        body: &mut Json,
        route: &Route<'_>,
        object: &Value,
    ) -> Result<()> {
        for (name, extra) in route.extras {
            let json = match extra {
                Extra::Constant(json) => json.clone(),
                Extra::Field(field) => self.options.encode(
                    self.attribute(field)?.shape(),
                    object.get(field),
                    &Value::Null,
                )?,
            };
            place::put(body, name, json);
        }
        Ok(())
    }

    /// Points the API's refusal at the argument that it names.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let plain = |name: &str| name.to_lowercase().replace(['_', '-'], "");
        let is_named = |attribute: &&Attribute, field: &str| {
            let own = plain(&self.options.place_in_requests(attribute));
            let field = plain(
                field
                    .strip_prefix(self.options.request_envelope)
                    .unwrap_or(field),
            );
            let rest = field.trim_start_matches('.').strip_prefix(&own);
            attribute.is_argument()
                && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        let mut fields = error
            .cause::<ApiError>()
            .into_iter()
            .flat_map(|it| &it.fields);
        match fields.find_map(|field| {
            self.schema
                .attributes()
                .iter()
                .find(|it| is_named(it, field))
        }) {
            Some(attribute) => error.at(Path::root().attribute(attribute.name())),
            None => error,
        }
    }
}

pub(crate) fn has_parameter(path: &str, name: &str) -> bool {
    template::parameters(path).any(|parameter| parameter == name)
}

fn is_updatable(attribute: &Attribute) -> bool {
    attribute.is_argument()
        && !matches!(field_options(attribute).sent, Sent::Skip | Sent::CreateOnly)
}

fn is_changed(attribute: &Attribute, object: &Value, prior: &Value) -> bool {
    let name = attribute.name();
    !attribute
        .shape()
        .means_same(object.get(name), prior.get(name))
}

/// Nothing says whether it has changed, so it goes with every update.
fn is_given_write_only(attribute: &Attribute, object: &Value) -> bool {
    attribute.shape().is_write_only() && !object.get(attribute.name()).is_null()
}
