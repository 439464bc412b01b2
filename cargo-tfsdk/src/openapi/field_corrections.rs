//! What the mapping says of one field.

use super::constraints;
use super::mapping::Entry;
use super::resource::{Advice, Resource};
use crate::names;
use anyhow::Result;
use serde::Deserialize;
use serde_json::Value as Json;
use tfsdk_model::names::RESERVED_IN_RESOURCES;
use tfsdk_model::options::names_of;
use tfsdk_model::rest::{self, Sent};
use tfsdk_model::{Field, FieldOptions, Object, Presence, Type};

/// What a struct says by its types and comments, and what only its test needs.
const OWN: [&str; 13] = [
    "unimportable",
    "references",
    "omit",
    "rename",
    "type",
    "rust_type",
    "presence",
    "write_only",
    "doc",
    "example",
    "values",
    "untested",
    "sensitive",
];

/// The entry's key is the field's inferred name, such as `port` or `rule.port`.
pub(super) fn apply(resource: &mut Resource, entry: &Entry) -> Result<()> {
    entry.options(
        &[
            names_of::<FieldOptions>(),
            names_of::<rest::FieldOptions>(),
            OWN.map(str::to_owned).into(),
        ]
        .concat(),
    )?;
    let (parents, name) = entry.key.rsplit_once('.').unwrap_or(("", &entry.key));
    let owner = owner(&mut resource.object, parents, entry)?;
    let index = find_or_add(owner, name, entry)?;
    let advice = resource.advice.remove(&entry.key);
    if entry.is_on("omit")? {
        owner.fields.remove(index);
        return Ok(());
    }
    correct(&mut owner.fields[index], entry)?;
    check_rules(&owner.fields[index], owner, entry)?;
    let Field {
        name: new_name, ty, ..
    } = owner.fields[index].clone();
    let renamed = |it: &str| {
        if it == name {
            new_name.clone()
        } else {
            it.to_owned()
        }
    };
    for sibling in &mut owner.fields {
        sibling
            .tf
            .conflicts_with
            .iter_mut()
            .chain(&mut sibling.tf.requires)
            .for_each(|it| *it = renamed(it));
    }
    if parents.is_empty() {
        for options in resource.object.fields.iter_mut().map(|it| &mut it.rest) {
            for path in [&mut options.at, &mut options.template]
                .into_iter()
                .flatten()
            {
                *path = rest::path::renamed(path, renamed);
            }
        }
        resource.rest.rename_fields(&mut |_, it| renamed(it));
    }
    let attribute = tfsdk_model::names::nested(parents, &new_name);
    if entry.is_on("unimportable")? {
        resource.unimportable.insert(attribute.clone());
    }
    resource
        .own_examples
        .extend(entry.get("example").map(|_| attribute.clone()));
    resource
        .advice
        .extend(advice_in(entry, &ty)?.or(advice).map(|it| (attribute, it)));
    Ok(())
}

fn owner<'a>(mut object: &'a mut Object, parents: &str, entry: &Entry) -> Result<&'a mut Object> {
    for name in parents.split_terminator('.') {
        let unknown = entry.not_among(name, "field", object.fields.iter().map(|it| &it.name));
        let inner = object.field_mut(name).ok_or(unknown)?.ty.nested_mut();
        object = inner.ok_or_else(|| entry.mistake(format!("`{name}` has no fields")))?;
    }
    Ok(object)
}

/// With a `type`, it is one that the description lacks.
fn find_or_add(object: &mut Object, name: &str, entry: &Entry) -> Result<usize> {
    if let Some(index) = object.fields.iter().position(|it| it.name == name) {
        return Ok(index);
    }
    if entry.get("type").is_none() {
        return Err(entry.not_among(name, "field", object.fields.iter().map(|it| &it.name)));
    }
    check_name(name, entry)?;
    object
        .fields
        .push(Field::new(name, Type::Json, Presence::Optional));
    Ok(object.fields.len() - 1)
}

fn check_name(name: &str, entry: &Entry) -> Result<()> {
    if names::snake(name) != name || RESERVED_IN_RESOURCES.contains(&name) {
        return Err(entry.mistake(format!(
            "`{name}` is no name for a field; write it in snake_case, and avoid Terraform's own"
        )));
    }
    Ok(())
}

fn correct(field: &mut Field, entry: &Entry) -> Result<()> {
    correct_type(field, entry)?;
    correct_presence(field, entry)?;
    correct_options(field, entry)?;
    correct_secrecy(field, entry)?;
    if let Some(doc) = entry.text_of("doc")? {
        field.doc = doc.to_owned();
    }
    if let Some(example) = entry.get("example") {
        field.example = Some(tfsdk_tools::hcl::with_templates(&as_configured(
            &field.ty,
            &example.value,
        )));
    }
    if let Some(rename) = entry.get("rename") {
        check_name(rename.text()?, rename)?;
        if field.rest.sent != Sent::Skip {
            field.rest.name.get_or_insert(field.name.clone());
        }
        field.name = rename.text()?.to_owned();
    }
    Ok(())
}

fn correct_type(field: &mut Field, entry: &Entry) -> Result<()> {
    if let Some(given) = entry.get("type") {
        let ty: Type = given
            .text()?
            .parse()
            .map_err(|advice| given.mistake(advice))?;
        if ty.innermost() != field.ty.innermost() {
            (
                field.tf.one_of,
                field.tf.range,
                field.tf.length,
                field.tf.pattern,
            ) = Default::default();
        }
        if field.tf.default.is_some() && ty != field.ty {
            field.set_presence(Presence::Optional);
        }
        (field.ty, field.example) = (ty, None);
    }
    if let Some(given) = entry.get("rust_type") {
        field.rust_type = Some(
            given
                .text()?
                .to_owned()
                .try_into()
                .map_err(|form| given.must_be(form))?,
        );
    }
    Ok(())
}

fn correct_presence(field: &mut Field, entry: &Entry) -> Result<()> {
    if let Some(given) = entry.get("presence") {
        let choices = r#"one of "required", "optional", "optional_computed", "computed""#;
        field
            .set_presence(Presence::deserialize(&given.value).map_err(|_| given.must_be(choices))?);
        field.example = field
            .example
            .take()
            .filter(|_| field.presence == Presence::Required);
    }
    match entry.get("default") {
        Some(given) if given.is_off() && field.ty != Type::Bool => drop_default(field),
        Some(given) if entry.get("presence").is_some() => {
            return Err(given
                .mistake("a `default` makes the argument optional by itself; remove `presence`"));
        }
        Some(given) => {
            field.set_default(of_type(&field.ty, &given.value, given)?);
            field.example = None;
        }
        None => {}
    }
    Ok(())
}

fn of_type(ty: &Type, value: &Json, entry: &Entry) -> Result<Json> {
    let misfit = || {
        entry.mistake(format!(
            "{value} is not of the field's type, or that takes no `{}`",
            entry.key
        ))
    };
    constraints::converted(ty, value).ok_or_else(misfit)
}

fn correct_options(field: &mut Field, entry: &Entry) -> Result<()> {
    let mut tf = entry.among(&names_of::<FieldOptions>());
    tf.retain(|name, _| name != "default" && name != "sensitive");
    field.tf = entry.patched(&field.tf, &tf.into())?;
    field.rest = entry.patched(
        &field.rest,
        &entry.among(&names_of::<rest::FieldOptions>()).into(),
    )?;
    // Only an `id` or a key is stable unless that is denied.
    field
        .tf
        .stable
        .take_if(|is_stable| !*is_stable && !matches!(field.presence, Presence::Computed));
    if let Some(given) = entry.get("one_of").filter(|it| !it.is_off()) {
        if field.tf.one_of.is_empty() {
            return Err(given.mistake("`one_of` is empty; to remove it, write `false`"));
        }
        field.tf.one_of = field
            .tf
            .one_of
            .iter()
            .map(|it| of_type(field.ty.innermost(), it, given))
            .collect::<Result<_>>()?;
    }
    // A place in replies means that it does come back.
    field.tf.unreadable &=
        entry.get("read").is_none_or(Entry::is_off) || entry.get("unreadable").is_some();
    Ok(())
}

fn correct_secrecy(field: &mut Field, entry: &Entry) -> Result<()> {
    let given = entry.get("sensitive").map(Entry::flag).transpose()?;
    field.sensitive = given.unwrap_or(field.sensitive);
    field.tf.sensitive = given.filter(|is_sensitive| !is_sensitive && !field.tf.alias.is_empty());
    field.write_only = entry.is_on("write_only")?;
    field.tf.unreadable &= !field.write_only;
    Ok(())
}

fn check_rules(field: &Field, owner: &Object, entry: &Entry) -> Result<()> {
    for (option, others) in [
        ("conflicts_with", &field.tf.conflicts_with),
        ("requires", &field.tf.requires),
    ] {
        if let Some(unknown) = others.iter().find(|it| owner.field(it).is_none()) {
            return Err(entry.at(&[option]).not_among(
                unknown,
                "field",
                owner.fields.iter().map(|it| &it.name),
            ));
        }
    }
    Ok(())
}

fn advice_in(entry: &Entry, ty: &Type) -> Result<Option<Advice>> {
    if entry.is_on("untested")? {
        return Ok(Some(Advice::Skip));
    }
    let values = entry.get("values").map(Entry::list).transpose()?;
    Ok(values.map(|all| Advice::Values(all.iter().map(|it| as_configured(ty, it)).collect())))
}

/// In Terraform, JSON is a string. A reference, such as to an ID, stands for all of it.
fn as_configured(ty: &Type, value: &Json) -> Json {
    let is_reference = value
        .as_str()
        .is_some_and(|it| it.starts_with("${") && it.ends_with('}'));
    if *ty == Type::Json && !is_reference {
        value.to_string().into()
    } else {
        value.clone()
    }
}

/// The server then fills the argument in.
fn drop_default(field: &mut Field) {
    if field.tf.default.is_some() {
        field.set_presence(Presence::OptionalComputed);
    }
}
