//! How a value in the mapping becomes an option of a macro.

use super::mapping::Entry;
use crate::model::{Setting, Settings};
use crate::rust::string;
use anyhow::Result;

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// `replace = true`
    Flag,
    /// `pattern = "^a"`
    Text,
    /// `clear = "zero"`
    Word(&'static [&'static str]),
    /// `validate = "crate::custom::check"`
    RustPath,
    /// `ready = ["up", 2]`
    Scalars,
    /// `body = { kind = "basic" }`, or for a field's value `{ login = { field = "name" } }`
    Body,
    /// `paging = { page = "page", size = ["limit", 50] }`
    Paging,
    Table(&'static [(&'static str, Form)]),
}

pub(super) type Forms = &'static [(&'static str, Form)];

pub(super) fn names(forms: Forms) -> impl Iterator<Item = &'static str> {
    forms.iter().map(|(name, _)| *name)
}

/// Sets or removes each option of `table` that is among `forms`.
pub(super) fn apply(settings: &mut Settings, table: &Entry, forms: Forms) -> Result<()> {
    for (name, form) in forms {
        match table.get(name) {
            Some(entry) if entry.is_off() => settings.remove(name),
            Some(entry) => settings.set(setting(entry, *form)?),
            None => {}
        }
    }
    Ok(())
}

fn setting(entry: &Entry, form: Form) -> Result<Setting> {
    let name = &entry.key;
    Ok(match form {
        Form::Flag => entry.flag().map(|_| Setting::flag(name))?,
        Form::Text => Setting::literal(name, entry.text()?),
        Form::Word(choices) => Setting::code(name, entry.word(choices)?),
        Form::RustPath => Setting::code(name, entry.rust_path()?),
        Form::Scalars => {
            let members = entry
                .list()?
                .iter()
                .map(|it| Ok(Setting::literal("", entry.scalar(it)?.clone())));
            Setting::group(name, members.collect::<Result<Vec<_>>>()?)
        }
        Form::Body => Setting::group(
            name,
            entry
                .entries()?
                .iter()
                .map(body_entry)
                .collect::<Result<Vec<_>>>()?,
        ),
        Form::Paging => Setting::code(name, paging(entry)?),
        Form::Table(forms) => {
            entry.options(&Vec::from_iter(names(forms)))?;
            let mut members = Settings::default();
            apply(&mut members, entry, forms)?;
            Setting::group(name, members)
        }
    })
}

fn body_entry(entry: &Entry) -> Result<Setting> {
    let place = string(&entry.key);
    match entry.get("field") {
        Some(field) => Ok(Setting::code(&place, field.rust_path()?)),
        None => Ok(Setting::literal(
            &place,
            entry.scalar(&entry.value)?.clone(),
        )),
    }
}

fn paging(table: &Entry) -> Result<String> {
    if table.value.is_string() {
        return Ok(format!(
            "Paging::{}()",
            table.word(&["none", "link_header"])?
        ));
    }
    let options = table.options(&[
        "page",
        "page_from_zero",
        "offset",
        "next_url",
        "cursor",
        "size",
    ])?;
    let [scheme] = Vec::from_iter(options.iter().filter(|it| it.key != "size"))[..] else {
        return Err(table.mistake(
            "`paging` needs one of `page`, `page_from_zero`, `offset`, `next_url` and `cursor`",
        ));
    };
    let arguments = match (&*scheme.key, scheme.texts().as_deref()) {
        ("cursor", Ok([parameter, place])) => format!("{}, {}", string(parameter), string(place)),
        ("cursor", _) => return Err(scheme.mistake(
            "write the parameter and its place in replies: `cursor = [\"after\", \"meta.next\"]`",
        )),
        _ => string(scheme.text()?),
    };
    let size = table.get("size").map(page_size).transpose()?;
    Ok(format!(
        "Paging::{}({arguments}){}",
        scheme.key,
        size.unwrap_or_default()
    ))
}

fn page_size(entry: &Entry) -> Result<String> {
    match (entry.value[0].as_str(), entry.value[1].as_u64()) {
        (Some(parameter), Some(count)) => Ok(format!(".size({}, {count})", string(parameter))),
        _ => Err(entry.mistake("write the parameter and the number: `size = [\"limit\", 50]`")),
    }
}
