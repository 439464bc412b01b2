//! A resource's options and schema, and what follows from them: where each operation goes, and which
//! fields it sends.

use crate::client::template;
use crate::convert::Places;
use crate::convert::{Encoder, Sides, Writing, attribute_of, field_options, is_hidden};
use crate::document::{Document, plain};
use crate::{ApiError, parts, place};
use std::ops::Deref;
use tfsdk::schema::{Attribute, Contents, ObjectSchema, Shape};
use tfsdk::value::{Path, Value};
use tfsdk::{Error, Result};
use tfsdk_model::rest::path::has_parameter;
use tfsdk_model::rest::{Endpoint, Extra, Rest, Route, Sent, Use};

/// Everything that the operations know of a resource.
#[derive(Debug)]
pub struct Definition {
    pub(crate) type_name: String,
    pub(crate) options: Rest,
    /// The fields that the requests to its own path have.
    pub(crate) schema: ObjectSchema,
    pub(crate) shape: Shape,
    /// Those and all the others.
    pub(crate) whole: ObjectSchema,
    pub(crate) whole_shape: Shape,
    pub(crate) parts: Vec<Self>,
    pub(crate) is_part: bool,
}

/// For its routes and keys.
impl Deref for Definition {
    type Target = Rest;

    fn deref(&self) -> &Rest {
        &self.options
    }
}

impl Definition {
    pub(crate) fn new(type_name: &str, whole: ObjectSchema, options: Rest) -> Self {
        let own = whole.filtered(|it| !parts::is_apart(it));
        Self {
            parts: parts::of(type_name, &whole, &options),
            whole_shape: Shape::object(whole.clone()),
            whole,
            ..Self::of_one_path(type_name, own, options)
        }
    }

    pub(crate) fn of_one_path(type_name: &str, schema: ObjectSchema, options: Rest) -> Self {
        let shape = Shape::object(schema.clone());
        Self {
            type_name: type_name.to_owned(),
            options,
            whole: schema.clone(),
            whole_shape: shape.clone(),
            schema,
            shape,
            parts: Vec::new(),
            is_part: false,
        }
    }

    /// Of a whole object, the attributes that this has.
    pub(crate) fn share_of(&self, object: &Value) -> Value {
        let names = self.schema.attributes().iter().map(|it| it.name());
        Value::Map(
            names
                .map(|it| (it.to_owned(), attribute_of(object, it).clone()))
                .collect(),
        )
    }

    /// A whole object as a data source has it.
    pub(crate) fn readable(&self, mut object: Value) -> Value {
        crate::convert::put_where(
            &self.whole_shape,
            &mut object,
            &|it, value| is_hidden(it) || value.is_unknown(),
            &Value::Null,
        );
        object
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

    pub(crate) fn encoded(&self, name: &str, object: &Value) -> Result<Document> {
        let value = object.get(name);
        let shape = match (self.attribute(name)?.shape(), value) {
            // In the path of a set that is changed element by element, its name stands for one.
            (shape, Value::String(_) | Value::Number(_)) => match shape.holds() {
                Contents::Set(element) | Contents::List(element) => element,
                _ => shape,
            },
            (shape, _) => shape,
        };
        self.encoder(Writing::Creation).plain(shape, value)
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
            _ if self.create.endpoint.has_outside_body(attribute.name()) => false,
            Sent::AsUsual | Sent::CreateOnly => {
                attribute.is_argument()
                    && !has_parameter(self.create_route().path, attribute.name())
            }
        }
    }

    /// The body of a create, out of its envelope.
    pub(crate) fn created_fields(&self, object: &Value) -> Result<Document> {
        let encoder = self.encoder(Writing::Creation);
        encoder.object(&self.schema, Sides::new(object), &|it| {
            self.is_sent_in_create(it)
        })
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
        for (name, extra) in &route.endpoint.body {
            self.extra(extra, object)?
                .inspect(|it| place::put(body, name, it.clone()));
        }
        Ok(())
    }

    /// `None` if it is a field whose value is not known.
    pub(crate) fn extra(&self, extra: &Extra, object: &Value) -> Result<Option<Document>> {
        Ok(match extra {
            Extra::Constant(json) => Some(json.clone().into()),
            Extra::Field { field } if object.get(field).is_unknown() => None,
            Extra::Field { field } => Some(self.encoded(field, object)?),
        })
    }

    /// If a read is told a field that the list is not, such as a zone, the list may have another object of that name.
    pub(crate) fn can_list_answer_for_read(&self) -> bool {
        let list = self.list_route();
        fields_named_by(&self.read.endpoint).all(|field| {
            self.is_parameter(field)
                || has_parameter(list.path, field)
                || fields_named_by(list.endpoint).any(|it| it == field)
        })
    }

    /// The computed fields that an update sends back, such as a version, by which the API knows a stale one.
    pub(crate) fn versions(&self) -> Vec<&str> {
        fields_named_by(&self.update.endpoint)
            .filter_map(|it| self.attribute(it).ok())
            .filter(|it| !it.is_argument() && !self.is_parameter(it.name()))
            .map(|it| it.name())
            .collect()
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

/// In its `body(…)`, `query(…)` and `headers(…)`.
fn fields_named_by(endpoint: &Endpoint) -> impl Iterator<Item = &str> {
    let tables = [&endpoint.body, &endpoint.query, &endpoint.headers];
    let extras = tables.into_iter().flat_map(|it| it.values());
    extras.filter_map(|it| match it {
        Extra::Field { field } => Some(&**field),
        Extra::Constant(_) => None,
    })
}
