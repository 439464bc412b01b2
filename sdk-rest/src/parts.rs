//! The fields that are read and written at paths of their own. Those of one path are served as an
//! object that always exists.

use crate::convert::field_options;
use crate::definition::Definition;
use tfsdk::schema::{Attribute, ObjectSchema};
use tfsdk_model::rest::{FieldOptions, List, Method, Rest, Sent, UpdateStyle, path};

/// Whether the object's own requests have nothing to do with it.
pub(crate) fn is_apart(attribute: &Attribute) -> bool {
    let options = field_options(attribute);
    options.at.is_some() || options.template.is_some()
}

pub(crate) fn of(type_name: &str, whole: &ObjectSchema, resource: &Rest) -> Vec<Definition> {
    let mut parts = Vec::<Definition>::new();
    for attribute in whole.attributes() {
        let Some(at) = &field_options(attribute).at else {
            continue;
        };
        if parts.iter().all(|it| it.options.path != *at) {
            let (schema, options) = (schema_at(at, whole), options_at(at, attribute, resource));
            let mut part = Definition::of_one_path(type_name, schema, options);
            part.is_part = true;
            parts.push(part);
        }
    }
    parts
}

/// What the part's replies say of a name or an ID is not about the object's keys.
fn schema_at(at: &str, whole: &ObjectSchema) -> ObjectSchema {
    let is_there = |it: &Attribute| field_options(it).at.as_deref() == Some(at);
    let mut schema = whole.filtered(is_there);
    for key in whole
        .attributes()
        .iter()
        .filter(|it| path::has_parameter(at, it.name()) && !is_there(it))
    {
        let unsent = FieldOptions {
            sent: Sent::Skip,
            ..FieldOptions::default()
        };
        schema
            .attribute(key.name().to_owned(), key.shape().clone())
            .annotate(unsent);
    }
    schema
}

/// The first field at a path says how that is written.
fn options_at(at: &str, first: &Attribute, resource: &Rest) -> Rest {
    let field = field_options(first);
    let mut options = Rest {
        path: at.to_owned(),
        case: resource.case,
        clear: resource.clear,
        zero_is_unset: resource.zero_is_unset,
        envelope: field.envelope.clone().unwrap_or(resource.envelope.clone()),
        request_envelope: field
            .envelope
            .clone()
            .unwrap_or(resource.request_envelope.clone()),
        form: resource.form,
        repeat_keys: resource.repeat_keys,
        media_type: resource.media_type.clone(),
        failed: resource.failed.clone(),
        singleton: true,
        ..Rest::default()
    };
    if path::has_parameter(at, first.name()) {
        options.create.endpoint.method = field.method.or(Some(Method::Put));
        options.list = Some(List {
            items: field.envelope.clone(),
            ..List::default()
        });
    } else if field.method == Some(Method::Put) {
        options.update.style = UpdateStyle::Replace;
    } else {
        options.update.endpoint.method = field.method;
    }
    options
}
