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
            check_neighbour(other, resources)?;
        }
        for field in entry.entries_of("fields")? {
            let Some(given) = field.get("references") else {
                continue;
            };
            let reference = target(given, resources)?;
            let name = field.text_of("rename")?.unwrap_or(&field.key);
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
