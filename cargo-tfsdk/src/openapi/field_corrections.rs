//! What the mapping says of one field.

use super::corrections::CLEAR;
use super::forms::{self, Form, Forms};
use super::mapping::Entry;
use super::resource::{Advice, Resource};
use super::{constraints, infer, path};
use crate::hcl;
use crate::model::{Field, Integer, Object, Presence, Secrecy, Setting, Settings, Type};
use crate::names::{self, Scope};
use anyhow::Result;
use serde_json::Value as Json;

const OF_TF: Forms = &[
    ("replace", Form::Flag),
    ("stable", Form::Flag),
    ("unreadable", Form::Flag),
    ("unordered", Form::Flag),
    ("key", Form::Flag),
    ("block", Form::Flag),
    ("pattern", Form::Text),
    ("deprecated", Form::Text),
    ("renamed_from", Form::Text),
    ("alias", Form::Text),
    ("validate", Form::RustPath),
];
const OF_REST: Forms = &[
    ("name", Form::Text),
    ("read", Form::Text),
    ("clear", CLEAR),
    ("to_wire", Form::RustPath),
    ("from_wire", Form::RustPath),
];
/// These exclude each other.
const SENT: [&str; 4] = ["create_only", "update_only", "always", "skip"];
const VALIDATORS: [&str; 4] = ["one_of", "range", "length", "pattern"];
const OTHERS: [&str; 17] = [
    "omit",
    "rename",
    "type",
    "rust_type",
    "presence",
    "default",
    "sensitive",
    "write_only",
    "one_of",
    "range",
    "length",
    "conflicts_with",
    "requires",
    "doc",
    "example",
    "values",
    "untested",
];

/// The entry's key is the field's inferred name, such as `port` or `rule.port`.
pub(super) fn apply(resource: &mut Resource, entry: &Entry) -> Result<()> {
    entry.options(&Vec::from_iter(
        forms::names(OF_TF)
            .chain(forms::names(OF_REST))
            .chain(SENT)
            .chain(OTHERS),
    ))?;
    let (parents, name) = entry.key.rsplit_once('.').unwrap_or(("", &entry.key));
    let owner = owner(&mut resource.object, parents, entry)?;
    let index = find_or_add(owner, name, entry)?;
    if is_on(entry, "omit")? {
        owner.fields.remove(index);
        resource.trials.retain(|it| it.attribute != entry.key);
        return Ok(());
    }
    let siblings = Vec::from_iter(owner.fields.iter().map(|it| it.name.clone()));
    let field = &mut owner.fields[index];
    correct(field, entry, &siblings)?;

    let (new_name, ty) = (field.name.clone(), field.ty.clone());
    if parents.is_empty() {
        rename_parameter(&mut resource.rest, name, &new_name);
    }
    let attribute = format!(
        "{}{new_name}",
        entry.key.strip_suffix(name).unwrap_or_default()
    );
    advise(resource, &attribute, &ty, entry)
}

fn is_on(entry: &Entry, flag: &str) -> Result<bool> {
    Ok(entry.get(flag).map(Entry::flag).transpose()? == Some(true))
}

fn owner<'a>(mut object: &'a mut Object, parents: &str, entry: &Entry) -> Result<&'a mut Object> {
    for name in parents.split_terminator('.') {
        let unknown = entry.not_among(name, "field", object.fields.iter().map(|it| &*it.name));
        let field = object
            .fields
            .iter_mut()
            .find(|it| it.name == name)
            .ok_or(unknown)?;
        object = field
            .ty
            .nested_mut()
            .ok_or_else(|| entry.mistake(format!("`{name}` has no fields")))?;
    }
    Ok(object)
}

/// With a `type`, it is one that the description lacks.
fn find_or_add(object: &mut Object, name: &str, entry: &Entry) -> Result<usize> {
    if let Some(index) = object.fields.iter().position(|it| it.name == name) {
        return Ok(index);
    }
    if entry.get("type").is_none() {
        return Err(entry.not_among(name, "field", object.fields.iter().map(|it| &*it.name)));
    }
    check_name(name, entry)?;
    object
        .fields
        .push(Field::new(name, Type::Json, Presence::Optional));
    Ok(object.fields.len() - 1)
}

fn check_name(name: &str, entry: &Entry) -> Result<()> {
    if names::snake(name) != name || infer::RESERVED.contains(&name) {
        return Err(entry.mistake(format!(
            "`{name}` is no name for a field; write it in snake_case, and avoid Terraform's own"
        )));
    }
    Ok(())
}

fn correct(field: &mut Field, entry: &Entry, siblings: &[String]) -> Result<()> {
    correct_type(field, entry)?;
    correct_presence(field, entry)?;
    correct_secrecy(field, entry)?;
    correct_validators(field, entry)?;
    correct_rules(field, entry, siblings)?;
    correct_sending(&mut field.wire, entry)?;
    forms::apply(&mut field.options, entry, OF_TF)?;
    forms::apply(&mut field.wire, entry, OF_REST)?;
    // A place in replies means that it does come back.
    if entry.get("read").is_some_and(|it| !it.is_off()) && entry.get("unreadable").is_none() {
        field.options.remove("unreadable");
    }
    if let Some(doc) = entry.text_of("doc")? {
        field.doc = doc.to_owned();
    }
    if let Some(example) = entry.get("example") {
        field.example = Some(hcl::template(&as_configured(&field.ty, &example.value)));
    }
    if let Some(rename) = entry.get("rename") {
        check_name(rename.text()?, rename)?;
        if !field.wire.has("name") && !field.wire.has("skip") {
            field.wire.set(Setting::literal("name", &*field.name));
        }
        field.name = rename.text()?.to_owned();
    }
    Ok(())
}

fn correct_type(field: &mut Field, entry: &Entry) -> Result<()> {
    if let Some(given) = entry.get("type") {
        let advice = "write a type such as \"string\", \"bool\", \"integer\", \"number\", \"time\", \"json\" or \"set(string)\"";
        let ty = type_named(given.text()?).ok_or_else(|| given.mistake(advice))?;
        if ty.element().unwrap_or(&ty) != field.ty.element().unwrap_or(&field.ty) {
            field.options.retain(|it| !VALIDATORS.contains(&&*it.name));
        }
        if field.options.has("default") && ty != field.ty {
            set_presence(field, "optional");
        }
        field.ty = ty;
        field.example = None;
    }
    if let Some(given) = entry.get("rust_type") {
        let path = given.rust_path()?.to_owned();
        field.ty = Type::Own {
            path,
            like: field.ty.clone().into(),
        };
    }
    Ok(())
}

fn type_named(name: &str) -> Option<Type> {
    let element = |collection: &str| {
        type_named(name.strip_prefix(collection)?.strip_suffix(')')?).map(Box::new)
    };
    match name {
        "string" => Some(Type::String),
        "bool" => Some(Type::Bool),
        "integer" => Some(Type::Integer(Integer::I64)),
        "number" => Some(Type::Float),
        "time" => Some(Type::Time),
        "json" => Some(Type::Json),
        _ => element("list(")
            .map(Type::List)
            .or_else(|| element("set(").map(Type::Set))
            .or_else(|| element("map(").map(Type::Map)),
    }
}

fn correct_presence(field: &mut Field, entry: &Entry) -> Result<()> {
    if let Some(given) = entry.get("presence") {
        set_presence(
            field,
            given.word(&["required", "optional", "optional_computed", "computed"])?,
        );
    }
    let is_withdrawn = |it: &Entry| {
        it.is_off() && constraints::converted(&field.ty, &true.into()) != Some(true.into())
    };
    if entry.get("default").is_some_and(is_withdrawn) {
        if field.options.has("default") {
            set_presence(field, "optional_computed");
        }
    } else if let Some(given) = entry.get("default") {
        if entry.get("presence").is_some() {
            return Err(given
                .mistake("a `default` makes the argument optional by itself; remove `presence`"));
        }
        let default = literal(&field.ty, &given.value, given)?;
        set_presence(field, "required");
        field.example = None;
        field.options.set(Setting::literal("default", default));
    }
    Ok(())
}

fn set_presence(field: &mut Field, presence: &str) {
    field
        .options
        .retain(|it| !["default", "optional", "stable"].contains(&&*it.name));
    field.example = field.example.take().filter(|_| presence == "required");
    field.presence = match presence {
        "required" => Presence::Always,
        "optional" => Presence::Optional,
        _ => Presence::ComputedOrNull,
    };
    match presence {
        "optional_computed" => field
            .options
            .extend([Setting::flag("optional"), Setting::flag("stable")]),
        "computed" => {
            field.options.clear();
            field
                .wire
                .retain(|it| it.name == "name" || it.name == "read");
        }
        _ => {}
    }
}

fn literal(ty: &Type, value: &Json, entry: &Entry) -> Result<Json> {
    constraints::converted(ty, value).ok_or_else(|| {
        entry.mistake(format!(
            "{value} is not of the field's type, or that takes no `{}`",
            entry.key
        ))
    })
}

fn correct_secrecy(field: &mut Field, entry: &Entry) -> Result<()> {
    let given = entry.get("sensitive").map(Entry::flag).transpose()?;
    let is_write_only = is_on(entry, "write_only")?;
    field.secrecy = match (
        given.unwrap_or(field.secrecy == Secrecy::Sensitive),
        is_write_only,
    ) {
        (false, false) => Secrecy::Shown,
        (true, false) => Secrecy::Sensitive,
        (false, true) => Secrecy::WriteOnly,
        (true, true) => Secrecy::SensitiveWriteOnly,
    };
    if is_write_only {
        field.options.remove("unreadable");
    }
    Ok(())
}

fn correct_validators(field: &mut Field, entry: &Entry) -> Result<()> {
    let element = field.ty.element().unwrap_or(&field.ty).clone();
    for given in ["one_of", "range", "length"]
        .into_iter()
        .filter_map(|it| entry.get(it))
    {
        field.options.remove(&given.key);
        let members: Result<Vec<_>> = match &*given.key {
            _ if given.is_off() => continue,
            "one_of" => given
                .list()?
                .iter()
                .map(|it| Ok(Setting::literal("", literal(&element, it, given)?)))
                .collect(),
            "range" => bounds(given, &element),
            _ => bounds(given, &Type::Integer(Integer::U32)),
        };
        match members? {
            members if members.is_empty() => {
                return Err(given.mistake(format!(
                    "`{}` is empty; to remove it, write `false`",
                    given.key
                )));
            }
            members => field.options.set(Setting::group(&given.key, members)),
        }
    }
    Ok(())
}

fn bounds(entry: &Entry, ty: &Type) -> Result<Vec<Setting>> {
    let bound = |it: &Entry| Ok(Setting::literal(&it.key, literal(ty, &it.value, it)?));
    entry.options(&["min", "max"])?.iter().map(bound).collect()
}

fn correct_rules(field: &mut Field, entry: &Entry, siblings: &[String]) -> Result<()> {
    for given in ["conflicts_with", "requires"]
        .into_iter()
        .filter_map(|it| entry.get(it))
    {
        let others = given.texts()?;
        if let Some(unknown) = others.iter().find(|it| !siblings.contains(&it.to_string())) {
            return Err(given.not_among(unknown, "field", siblings.iter().map(|it| &**it)));
        }
        let identifiers = others
            .iter()
            .map(|it| Setting::flag(&Scope::default().identifier(it)));
        field.options.set(Setting::group(&given.key, identifiers));
    }
    Ok(())
}

fn correct_sending(wire: &mut Settings, entry: &Entry) -> Result<()> {
    for given in SENT.into_iter().filter_map(|it| entry.get(it)) {
        wire.remove(&given.key);
        if given.flag()? {
            wire.retain(|it| !SENT.contains(&&*it.name));
            wire.mark(&given.key);
        }
    }
    Ok(())
}

fn rename_parameter(settings: &mut Settings, old: &str, new: &str) {
    for setting in settings.iter_mut() {
        if let Some(members) = setting.members_mut() {
            rename_parameter(members, old, new);
        } else if let Some(path) = setting
            .as_literal()
            .and_then(Json::as_str)
            .filter(|_| setting.name == "path")
        {
            let names = path::parameters(path)
                .into_iter()
                .map(|it| if it == old { new } else { it });
            *setting = Setting::literal("path", path::renamed(path, names));
        }
    }
}

fn advise(resource: &mut Resource, attribute: &str, ty: &Type, entry: &Entry) -> Result<()> {
    for trial in resource
        .trials
        .iter_mut()
        .filter(|it| it.attribute == entry.key)
    {
        trial.attribute = attribute.to_owned();
    }
    if entry.get("example").is_some() {
        resource.own_examples.insert(attribute.to_owned());
    }
    if let Some(values) = entry.get("values") {
        let values = values.list()?.iter().map(|it| as_configured(ty, it));
        resource.advise(attribute, Advice::Values(values.collect()));
    }
    if is_on(entry, "untested")? {
        resource.advise(attribute, Advice::Skip);
    }
    Ok(())
}

/// In Terraform, JSON is a string.
fn as_configured(ty: &Type, value: &Json) -> Json {
    if *ty == Type::Json {
        value.to_string().into()
    } else {
        value.clone()
    }
}
