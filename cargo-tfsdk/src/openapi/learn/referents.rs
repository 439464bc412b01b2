//! The resources that an argument refers to by its schema, whatever its name: a `bridge` that replies have as a
//! `NestedInterface` names an interface.

use super::values::words;
use crate::openapi::document::Node;
use crate::openapi::operation::{Method, Operations, Reply};
use crate::openapi::resource::Resource;
use crate::openapi::shape::Schema;
use std::collections::BTreeMap;

/// These tell one view of an object from another.
const VIEWS: [&str; 8] = [
    "brief",
    "nested",
    "simple",
    "summary",
    "minimal",
    "ref",
    "reference",
    "response",
];

/// The names of types, by the name of a resource and of its argument.
pub(super) struct Referents(BTreeMap<(String, String), Vec<String>>);

impl Referents {
    pub(super) fn new(resources: &[Resource], operations: &Operations<'_>) -> Self {
        let replies = resources
            .iter()
            .filter_map(|it| Some((it, object_in_reply(it, operations)?)));
        let replies = Vec::from_iter(replies);
        let mut types = BTreeMap::<String, Vec<String>>::new();
        for (resource, schema) in &replies {
            for name in schema_names(schema.origin()) {
                let same = types.entry(name).or_default();
                same.push(resource.type_name.clone());
            }
        }
        let mut referents = BTreeMap::new();
        for (resource, schema) in &replies {
            let shape = schema.shape();
            for field in resource.object.fields.iter().filter(|it| it.is_argument()) {
                let place = resource.rest.place_in_requests(&field.name, &field.rest);
                let property = shape.properties.get(&*place);
                let names = property
                    .into_iter()
                    .flat_map(|it| schema_names(it.origin()));
                if let Some(found) = names.into_iter().find_map(|it| types.get(&it)) {
                    referents.insert((resource.name.clone(), field.name.clone()), found.clone());
                }
            }
        }
        Self(referents)
    }

    pub(super) fn of(&self, resource: &str, argument: &str) -> &[String] {
        let found = self.0.get(&(resource.to_owned(), argument.to_owned()));
        found.map_or(&[], Vec::as_slice)
    }

    /// How many arguments refer to the type.
    pub(super) fn count(&self, type_name: &str) -> usize {
        let all = self.0.values().flatten();
        all.filter(|it| *it == type_name).count()
    }
}

fn object_in_reply<'a>(resource: &Resource, operations: &Operations<'a>) -> Option<Schema<'a>> {
    let route = resource.rest.read_route();
    let Reply::Json(reply) = &operations.get(Method::Get, route.path)?.reply else {
        return None;
    };
    let mut steps = route.envelope.split_terminator('.');
    steps.try_fold(reply.clone(), |it, step| {
        it.shape().properties.get(step).cloned()
    })
}

/// Of the named schemas that it is, or is a list of.
fn schema_names(schema: Node<'_>) -> Vec<String> {
    if let Some((_, name)) = schema.text("$ref").rsplit_once('/') {
        return vec![words(name).filter(|it| !VIEWS.contains(&&**it)).collect()];
    }
    let members = ["allOf", "oneOf", "anyOf"].map(|it| schema.get(it).items());
    let element = Some(schema.get("items")).filter(|it| it.exists());
    let inner = members.into_iter().flatten().chain(element);
    inner.flat_map(schema_names).collect()
}
