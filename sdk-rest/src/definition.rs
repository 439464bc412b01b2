//! A resource's options and schema, and what follows from them: where each operation goes, and which
//! fields it sends.

use crate::client::template;
use crate::convert::Places;
use crate::convert::{Encoder, Sides, Writing, field_options};
use crate::document::{Document, plain};
use crate::{ApiError, place};
use std::ops::Deref;
use tfsdk::schema::{Attribute, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::rest::path::has_parameter;
use tfsdk_model::rest::{Extra, Rest, Route, Sent, Use};

/// Everything that the operations know of a resource.
#[derive(Debug)]
pub struct Definition {
    pub(crate) type_name: String,
    pub(crate) options: Rest,
    pub(crate) schema: ObjectSchema,
    pub(crate) shape: Shape,
}

/// For its routes and keys.
impl Deref for Definition {
    type Target = Rest;

    fn deref(&self) -> &Rest {
        &self.options
    }
}

impl Definition {
    pub(crate) fn new(type_name: &str, schema: ObjectSchema, options: Rest) -> Self {
        Self {
            type_name: type_name.to_owned(),
            options,
            shape: Shape::object(schema.clone()),
            schema,
        }
    }

    pub(crate) fn attribute(&self, name: &str) -> Result<&Attribute> {
        let found = self.schema.attributes().iter().find(|it| it.name() == name);
        Ok(found.ok_or_else(|| format!("{} has no attribute `{name}`", self.type_name))?)
    }

    /// The attributes that are in some path: the keys, and the parents that only a create names.
    pub(crate) fn is_parameter(&self, name: &str) -> bool {
        self.use_of(name) != Use::Body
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
        self.render(&self.options.path, object)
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
        place::put(&mut body, &self.options.request_envelope, fields);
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
                Extra::Field { field } if object.get(field).is_unknown() => {}
                Extra::Field { field } => place::put(body, name, self.encoded(field, object)?),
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
        let envelope = steps(&self.options.request_envelope);
        let is_named = |attribute: &&Attribute, field: &str| {
            let field = steps(field);
            let inner = field.strip_prefix(&envelope[..]).unwrap_or(&field);
            attribute.is_argument() && inner.starts_with(&steps(&self.options.sent_at(attribute)))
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
