//! A resource's options and schema, and what follows from them: where each operation goes, and which
//! fields it sends.

use crate::client::template;
use crate::convert::{Encoder, Sides, Writing, field_options};
use crate::document::{Document, plain};
use crate::options::{Endpoint, Extra, Options, Sent, UpdateStyle};
use crate::{ApiError, place};
use reqwest::Method;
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

    /// The attributes that are in some path: the keys, and the parents that only a create names.
    pub(crate) fn is_parameter(&self, name: &str) -> bool {
        has_parameter(self.options.path, name) || has_parameter(self.create_route().path, name)
    }

    pub(crate) fn encoder(&self, writing: Writing) -> Encoder<'_> {
        Encoder {
            options: &self.options,
            writing,
        }
    }

    fn encoded(&self, name: &str, object: &Value) -> Result<Document> {
        self.encoder(Writing::Creation)
            .plain(self.attribute(name)?.shape(), object.get(name))
    }

    /// An attribute as it is written in a path.
    pub(crate) fn parameter(&self, name: &str, object: &Value) -> Result<String> {
        let text = self.encoded(name, object)?.text().map(str::to_owned);
        Ok(text.ok_or_else(|| format!("`{name}` is part of the path, but has no value"))?)
    }

    pub(crate) fn render(&self, path: &str, object: &Value) -> Result<String> {
        template::render(path, |name| self.parameter(name, object))
    }

    /// The path of the object, which is how this process knows it.
    pub(crate) fn address(&self, object: &Value) -> Result<String> {
        self.render(self.options.path, object)
    }

    /// What to import it by. A key that is not known is there by its name.
    pub(crate) fn import_id(&self, object: &Value) -> String {
        let text = |key: &str| {
            self.parameter(key, object)
                .unwrap_or_else(|_| key.to_uppercase())
        };
        Vec::from_iter(self.keys().into_iter().map(text)).join("/")
    }

    pub(crate) fn is_sent_in_create(&self, attribute: &Attribute) -> bool {
        match field_options(attribute).sent {
            Sent::Always => true,
            Sent::Skip | Sent::UpdateOnly => false,
            Sent::AsUsual | Sent::CreateOnly => {
                attribute.is_argument()
                    && !has_parameter(self.create_route().path, attribute.name())
            }
        }
    }

    /// The body of a create.
    pub(crate) fn creation(&self, route: &Route<'_>, object: &Value) -> Result<Document> {
        let encoder = self.encoder(Writing::Creation);
        let fields = encoder.object(&self.schema, Sides::new(object), &|it| {
            self.is_sent_in_create(it)
        })?;
        self.enveloped(fields, route, object)
    }

    pub(crate) fn enveloped(
        &self,
        mut fields: Document,
        route: &Route<'_>,
        object: &Value,
    ) -> Result<Document> {
        self.add_extras(&mut fields, route, object)?;
        let mut body = Document::Null;
        place::put(&mut body, self.options.request_envelope, fields);
        Ok(body)
    }

    pub(crate) fn add_extras(
        &self,
        body: &mut Document,
        route: &Route<'_>,
        object: &Value,
    ) -> Result<()> {
        for (name, extra) in route.extras {
            match extra {
                Extra::Constant(json) => place::put(body, name, json.clone().into()),
                Extra::Field(field) if object.get(field).is_unknown() => {}
                Extra::Field(field) => place::put(body, name, self.encoded(field, object)?),
            }
        }
        Ok(())
    }

    /// Points the API's refusal at the argument that it names.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let steps = |place: &str| {
            Vec::from_iter(
                place
                    .split(['.', '[', '/'])
                    .map(plain)
                    .filter(|it| !it.is_empty()),
            )
        };
        let envelope = steps(self.options.request_envelope);
        let is_named = |attribute: &&Attribute, field: &str| {
            let field = steps(field);
            let inner = field.strip_prefix(&envelope[..]).unwrap_or(&field);
            attribute.is_argument()
                && inner.starts_with(&steps(&self.options.place_in_requests(attribute)))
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
