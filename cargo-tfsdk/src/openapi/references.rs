//! The foreign keys that the mapping names, as in `fields.site = { references = "site.slug" }`.

use super::mapping::Entry;
use super::resource::{Advice, Reference, Resource};
use anyhow::Result;

/// They can be checked only once all resources are made.
pub(super) fn add(resources: &mut [Resource], mapping: &Entry) -> Result<()> {
    for entry in mapping.entries_of("resources")? {
        let Some(index) = resources.iter().position(|it| it.name == entry.key) else {
            continue;
        };
        for other in entry.entries_of("beside")? {
            if !is_left_out(&other.key, other, resources) {
                check_neighbour(other, resources)?;
            }
        }
        for field in entry.entries_of("fields")? {
            let name = field.text_of("rename")?.unwrap_or(&field.key);
            if names_one_left_out(field, resources) {
                resources[index]
                    .advice
                    .insert(name.to_owned(), Advice::Skip);
                continue;
            }
            let Some(given) = field.get("references") else {
                continue;
            };
            let reference = target(given, resources)?;
            let resource = &mut resources[index];
            if field.key.contains('.')
                || !resource
                    .object
                    .field(name)
                    .is_some_and(|it| it.is_argument())
            {
                return Err(given.mistake("`references` is for an argument of the resource itself"));
            }
            // A made-up value would name no other object.
            resource
                .advice
                .entry(name.to_owned())
                .or_insert(Advice::Skip);
            resource.references.insert(name.to_owned(), reference);
        }
    }
    Ok(())
}

/// The mapping's `only` may have been narrowed since something was learnt of that resource.
fn is_left_out(name: &str, given: &Entry, resources: &[Resource]) -> bool {
    given.is_learned() && resources.iter().all(|it| it.name != name)
}

fn names_one_left_out(field: &Entry, resources: &[Resource]) -> bool {
    let lacks = |address: &str, given| {
        is_left_out(
            address.split('.').next().unwrap_or(address),
            given,
            resources,
        )
    };
    let start = format!("${{{}", resources[0].type_prefix());
    let by_reference = field
        .get("references")
        .is_some_and(|given| given.text().is_ok_and(|it| lacks(it, given)));
    let by_value = field.get("values").is_some_and(|given| {
        let written = given.value.to_string();
        written.split(&start).skip(1).any(|it| lacks(it, given))
    });
    by_reference || by_value
}

fn check_neighbour(given: &Entry, resources: &[Resource]) -> Result<()> {
    let object = &named(&given.key, given, resources)?.object;
    let arguments = object.fields.iter().filter(|it| it.is_argument());
    let arguments = Vec::from_iter(arguments.map(|it| &it.name));
    given.options(&arguments).map(drop)
}

fn named<'r>(name: &str, given: &Entry, resources: &'r [Resource]) -> Result<&'r Resource> {
    let found = resources.iter().find(|it| it.name == name);
    found.ok_or_else(|| given.not_among(name, "resource", resources.iter().map(|it| &it.name)))
}

/// With no attribute, it is the last parameter of the other's path.
fn target(given: &Entry, resources: &[Resource]) -> Result<Reference> {
    let text = given.text()?;
    let (name, attribute) = text
        .split_once('.')
        .map_or((text, None), |(name, it)| (name, Some(it)));
    let other = named(name, given, resources)?;
    let attribute = attribute.or(other.rest.keys().pop()).unwrap_or("id");
    if other.object.field(attribute).is_none() {
        return Err(given.not_among(
            attribute,
            "field",
            other.object.fields.iter().map(|it| &it.name),
        ));
    }
    Ok(Reference {
        resource: name.to_owned(),
        attribute: attribute.to_owned(),
    })
}
