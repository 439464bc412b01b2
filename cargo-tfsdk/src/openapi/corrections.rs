//! What the mapping says of a resource as a whole.

use super::bodies::{Bodies, Choices};
use super::mapping::Entry;
use super::resource::Resource;
use super::routes::Routes;
use super::{field_corrections, keys, preview};
use anyhow::{Result, bail};
use serde_json::Value as Json;
use tfsdk_model::options::names_of;
use tfsdk_model::rest::{Case, Rest, UpdateStyle};
use tfsdk_model::{Quantity, ResourceOptions, Rule};

pub(super) const OPERATIONS: [&str; 5] = ["create", "read", "update", "delete", "list"];
/// The macros have no such options.
const OWN: [&str; 8] = [
    "beside",
    "exactly_one_of",
    "unproven",
    "key",
    "unions",
    "doc",
    "mutable_identity",
    "fields",
];

pub(super) fn resource_options() -> Vec<String> {
    [
        names_of::<ResourceOptions>(),
        names_of::<Rest>(),
        OWN.map(str::to_owned).into(),
    ]
    .concat()
}

/// The entry's options of `#[rest]`, without its words on which operations to take.
fn rest_options(entry: &Entry) -> Json {
    let mut written = entry.among(&names_of::<Rest>());
    written.remove("path");
    for name in OPERATIONS {
        match written.get_mut(name) {
            Some(Json::Object(options)) => _ = options.remove("operation"),
            Some(Json::Bool(true)) => {}
            _ => _ = written.remove(name),
        }
    }
    written.into()
}

pub(super) fn choices<'a>(entry: &'a Entry, routes: &Routes<'a>) -> Result<Choices<'a>> {
    // A style that the entry does not name is left as none of ours would be.
    let styled = |style| {
        entry.patched(
            &Rest {
                update: tfsdk_model::rest::Update {
                    style,
                    ..Default::default()
                },
                ..Rest::default()
            },
            &rest_options(entry),
        )
    };
    let (one, other) = (
        styled(UpdateStyle::Full)?.update.style,
        styled(UpdateStyle::Merge)?.update.style,
    );
    let mut choices = Choices {
        key: None,
        unions: Default::default(),
        known_fields: entry
            .entries_of("fields")?
            .iter()
            .map(|it| it.key.clone())
            .collect(),
        envelope: entry.text_of("envelope")?,
        request_envelope: entry.text_of("request_envelope")?,
        update_style: (one == other).then_some(one),
    };
    if let Some(key) = entry.get("key") {
        let views = entry.blame(Bodies::of(routes, &choices))?.views;
        let (name, known) = (key.text()?, keys::candidates(&views));
        if !known.contains(&name) {
            return Err(key.not_among(name, "text or number property", known));
        }
        choices.key = Some(name);
    }
    Ok(choices)
}

pub(super) fn apply(resource: &mut Resource, entry: &Entry) -> Result<()> {
    resource.options = entry.patched(
        &resource.options,
        &entry.among(&names_of::<ResourceOptions>()).into(),
    )?;
    if let Some(doc) = entry.text_of("doc")? {
        resource.object.doc = doc.to_owned();
    }
    let unproven = entry.get("unproven").filter(|it| !it.is_off());
    resource.unproven = unproven.map(Entry::text).transpose()?.map(str::to_owned);
    if entry.is_on("mutable_identity")? {
        resource.options.identity.get_or_insert_default().mutable = true;
    }
    forget_overruled(resource, entry);
    entry.blame(preview::check(resource))?;
    for field in entry
        .get("fields")
        .map(Entry::entries)
        .transpose()?
        .unwrap_or_default()
    {
        field_corrections::apply(resource, field)?;
        field.blame(check_parameters(resource).and_then(|()| preview::check(resource)))?;
    }
    for other in entry.entries_of("beside")? {
        let type_name = format!("{}{}", resource.type_prefix(), other.key);
        resource.beside.insert(type_name, other.value.clone());
    }
    add_rule(resource, entry)?;
    correct_rest(resource, entry)
}

fn add_rule(resource: &mut Resource, entry: &Entry) -> Result<()> {
    let Some(given) = entry.get("exactly_one_of").filter(|it| !it.is_off()) else {
        return Ok(());
    };
    let (names, object) = (given.texts()?, &mut resource.object);
    let optional = object.fields.iter();
    let optional = optional.filter(|it| it.is_argument() && !it.is_required());
    let optional = Vec::from_iter(optional.map(|it| &*it.name));
    if let Some(unknown) = names.iter().find(|it| !optional.contains(it)) {
        return Err(given.not_among(unknown, "optional argument", optional));
    }
    if names.len() < 2 {
        return Err(given.must_be("the names of two arguments or more"));
    }
    let names = names.into_iter().map(str::to_owned).collect();
    object.rules.push(Rule::OneOf(Quantity::Exactly, names));
    Ok(())
}

/// What the entry says of all fields wins over what was inferred of each.
fn forget_overruled(resource: &mut Resource, entry: &Entry) {
    resource.object.visit_mut(&mut |field| {
        if entry.get("clear").is_some() {
            field.rest.clear = None;
        }
        if entry.get("case").is_some() {
            field
                .rest
                .name
                .take_if(|name| Case::ALL.iter().any(|it| it.apply(&field.name) == *name));
        }
    });
}

fn correct_rest(resource: &mut Resource, entry: &Entry) -> Result<()> {
    let method = resource.rest.update_route().method;
    let mut rest = entry.patched(&resource.rest, &rest_options(entry))?;
    // A style implies a method, but the description's stays.
    if rest.update_route().method != method && entry.at(&["update", "method"]).key != "method" {
        rest.update.endpoint.method = Some(method);
    }
    entry.refuse(rest.mistakes())?;
    resource.rest = rest;
    match missing_parameter(resource) {
        Some((at, message)) => Err(entry.at(&at).mistake(message)),
        None => Ok(()),
    }
}

/// The compiler would refuse it too, but could not name the mapping's line.
fn missing_parameter(resource: &Resource) -> Option<(Vec<String>, String)> {
    let mut missing = None;
    resource.rest.clone().rename_fields(&mut |at, name| {
        if resource.object.field(name).is_none() {
            let message =
                format!("a path or a body needs the field `{name}`, which the resource lacks");
            missing.get_or_insert((at.iter().map(|it| it.to_string()).collect(), message));
        }
        name.to_owned()
    });
    missing
}

fn check_parameters(resource: &Resource) -> Result<()> {
    match missing_parameter(resource) {
        Some((_, message)) => bail!(message),
        None => Ok(()),
    }
}
