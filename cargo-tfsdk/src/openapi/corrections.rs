//! What the mapping says of a resource as a whole.

use super::bodies::Choices;
use super::forms::{self, Form, Forms};
use super::mapping::Entry;
use super::resource::Resource;
use super::routes::Routes;
use super::{bodies, field_corrections, keys, outline, path};
use crate::model::{Setting, Settings};
use anyhow::{Result, bail};

pub(super) const CLEAR: Form = Form::Word(&["null", "zero", "omit"]);
const STYLES: &[&str] = &["full", "merge", "replace", "overlay"];

const OF_RESOURCE: Forms = &[("subcategory", Form::Text), ("timeouts", Form::Flag)];
const OF_REST: Forms = &[
    ("clear", CLEAR),
    ("zero_is_unset", Form::Flag),
    ("batch", Form::Flag),
    ("data_source", Form::Flag),
    ("plan", Form::RustPath),
    ("import", Form::RustPath),
    ("wait", Form::Table(OF_WAIT)),
];
const OF_WAIT: Forms = &[
    ("operation", Form::Text),
    ("status", Form::Text),
    ("ready", Form::Scalars),
    ("failed", Form::Scalars),
    ("result", Form::Text),
];
const OF_OPERATION: Forms = &[
    ("path", Form::Text),
    (
        "method",
        Form::Word(&["GET", "POST", "PUT", "PATCH", "DELETE"]),
    ),
    ("envelope", Form::Text),
    ("body", Form::Body),
];
const OF_HANDLER: Forms = &[("with", Form::RustPath)];
const OF_LIST: Forms = &[
    ("items", Form::Text),
    ("paging", Form::Paging),
    ("hidden", Form::Flag),
];

const OPERATIONS: [&str; 5] = ["create", "read", "update", "delete", "list"];
const OTHERS: [&str; 7] = [
    "path",
    "key",
    "envelope",
    "request_envelope",
    "doc",
    "mutable_identity",
    "fields",
];

pub(super) fn resource_options() -> Vec<&'static str> {
    let of_macros = forms::names(OF_RESOURCE).chain(forms::names(OF_REST));
    of_macros.chain(OPERATIONS).chain(OTHERS).collect()
}

pub(super) fn choices<'a>(entry: &'a Entry, routes: &Routes<'a>) -> Result<Choices<'a>> {
    let style = entry.get("update").and_then(|it| it.get("style"));
    let mut choices = Choices {
        key: None,
        envelope: entry.text_of("envelope")?,
        request_envelope: entry.text_of("request_envelope")?,
        update_style: style.map(|it| it.word(STYLES)).transpose()?,
    };
    if let Some(key) = entry.get("key") {
        let views = entry.blame(bodies::Bodies::of(routes, &choices))?.views;
        let (name, known) = (key.text()?, keys::candidates(&views));
        if !known.contains(&name) {
            return Err(key.not_among(name, "text or number property", known));
        }
        choices.key = Some(name);
    }
    Ok(choices)
}

pub(super) fn apply(resource: &mut Resource, entry: &Entry) -> Result<()> {
    forms::apply(&mut resource.options, entry, OF_RESOURCE)?;
    forms::apply(&mut resource.rest, entry, OF_REST)?;
    if let Some(doc) = entry.text_of("doc")? {
        resource.object.doc = doc.to_owned();
    }
    if entry.get("clear").is_some() {
        resource
            .object
            .visit_mut(&mut |field| field.wire.remove("clear"));
    }
    if let Some(wait) = entry.get("wait").filter(|it| !it.is_off()) {
        wait.blame(complete_wait(resource))?;
    }
    if entry.get("mutable_identity").map(Entry::flag).transpose()? == Some(true) {
        resource
            .options
            .set(Setting::group("identity", [Setting::flag("mutable")]));
    }
    entry.blame(outline::check(resource))?;
    for field in entry
        .get("fields")
        .map(Entry::entries)
        .transpose()?
        .unwrap_or_default()
    {
        field_corrections::apply(resource, field)?;
        field.blame(check_parameters(resource).and_then(|()| outline::check(resource)))?;
    }
    for operation in OPERATIONS
        .iter()
        .filter_map(|it| entry.get(it))
        .filter(|it| it.value.is_object())
    {
        correct_operation(&mut resource.rest, operation)?;
        operation.blame(check_parameters(resource))?;
    }
    Ok(())
}

fn complete_wait(resource: &mut Resource) -> Result<()> {
    let mut wait = resource.rest.members("wait").clone();
    if !wait.has("status") || wait.members("ready").is_empty() {
        bail!("say what to wait for: `wait = {{ status = \"state\", ready = [\"running\"] }}`");
    }
    if wait.text("operation") == Some("header") {
        wait.set(Setting::code("operation", "header"));
    }
    resource.rest.set(Setting::group("wait", wait));
    resource
        .guesses
        .retain(|it| !it.ends_with("give it a `wait`"));
    Ok(())
}

fn correct_operation(rest: &mut Settings, entry: &Entry) -> Result<()> {
    let own = if entry.key == "list" {
        OF_LIST
    } else {
        OF_HANDLER
    };
    let style = (entry.key == "update").then_some("style");
    entry.options(&Vec::from_iter(
        forms::names(OF_OPERATION)
            .chain(forms::names(own))
            .chain(["operation"])
            .chain(style),
    ))?;

    let mut settings = rest.members(&entry.key).clone();
    if let Some(style) = entry.text_of("style")? {
        restyle(&mut settings, style);
    }
    forms::apply(&mut settings, entry, OF_OPERATION)?;
    forms::apply(&mut settings, entry, own)?;
    rest.set(if settings.is_empty() {
        Setting::flag(&entry.key)
    } else {
        Setting::group(&entry.key, settings)
    });
    Ok(())
}

/// A style implies a method, but the description's stays.
fn restyle(update: &mut Settings, style: &str) {
    let method_of = |style: &str| {
        if matches!(style, "replace" | "overlay") {
            "PUT"
        } else {
            "PATCH"
        }
    };
    let inferred = if update.has("replace") {
        "replace"
    } else {
        "full"
    };
    if !update.has("method") && method_of(inferred) != method_of(style) {
        update.set(Setting::code("method", method_of(inferred)));
    }
    update.retain(|it| !STYLES.contains(&&*it.name));
    update.insert(0, Setting::flag(style));
}

/// The compiler would refuse these too, but could not name the mapping's line.
fn check_parameters(resource: &Resource) -> Result<()> {
    if let Some(path) = resource.paths().find(|it| !it.starts_with('/')) {
        bail!("the path `{path}` must start with `/`");
    }
    let in_paths = resource
        .paths()
        .flat_map(path::parameters)
        .map(|it| it.trim_start_matches('+'));
    let in_bodies = resource
        .rest
        .iter()
        .flat_map(|it| it.members().members("body").iter())
        .filter_map(Setting::as_code);
    match in_paths
        .chain(in_bodies)
        .find(|it| resource.object.field(it).is_none())
    {
        Some(name) => bail!("a path or a body needs the field `{name}`, which the resource lacks"),
        None => Ok(()),
    }
}
