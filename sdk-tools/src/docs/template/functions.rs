//! The functions that a template can call: tfplugindocs' own, and the usual ones of Go.

use crate::docs::markdown::{code_block, plain};
use crate::text_file;
use serde_json::Value as Json;

/// How each is called.
const USAGES: [&str; 16] = [
    "and A B…",
    "codefile LANGUAGE PATH",
    "eq A B…",
    "index LIST NUMBER",
    "lower TEXT",
    "ne A B",
    "not A",
    "or A B…",
    "plainmarkdown TEXT",
    "prefixlines PREFIX TEXT",
    "printf FORMAT TEXT…",
    "split TEXT SEPARATOR",
    "tffile PATH",
    "title TEXT",
    "trimspace TEXT",
    "upper TEXT",
];

pub(super) fn call(name: &str, arguments: &[Json]) -> Result<Json, String> {
    use Json::String as Text;
    Ok(match (name, arguments) {
        ("and", [earlier @ .., last]) => earlier
            .iter()
            .find(|it| !is_true(it))
            .unwrap_or(last)
            .clone(),
        ("or", [earlier @ .., last]) => earlier
            .iter()
            .find(|it| is_true(it))
            .unwrap_or(last)
            .clone(),
        ("not", [value]) => (!is_true(value)).into(),
        ("eq", [value, others @ ..]) if !others.is_empty() => others.contains(value).into(),
        ("ne", [a, b]) => (a != b).into(),
        ("index", [Json::Array(list), index @ Json::Number(_)]) => element(list, index)?,
        ("codefile", [Text(language), Text(path)]) => code_file(language, path)?.into(),
        ("tffile", [Text(path)]) => code_file("terraform", path)?.into(),
        ("lower", [Text(text)]) => text.to_lowercase().into(),
        ("upper", [Text(text)]) => text.to_uppercase().into(),
        ("title", [Text(text)]) => title(text).into(),
        ("trimspace", [Text(text)]) => text.trim().into(),
        ("plainmarkdown", [Text(text)]) => plain(text).into(),
        ("prefixlines", [Text(prefix), Text(text)]) => prefix_lines(prefix, text).into(),
        ("printf", [Text(format), values @ ..]) => printf(format, values)?.into(),
        ("split", [Text(text), Text(separator)]) => text.split(separator).collect(),
        _ => return Err(misuse(name)),
    })
}

fn misuse(name: &str) -> String {
    let name_in = |usage: &'static str| usage.split(' ').next().unwrap_or(usage);
    match USAGES.into_iter().find(|usage| name_in(usage) == name) {
        Some(usage) => format!("write `{usage}`"),
        None => format!(
            "there is no function `{name}`; a field starts with a dot, and the functions are {}",
            USAGES.map(name_in).join(", ")
        ),
    }
}

pub(super) fn is_true(value: &Json) -> bool {
    match value {
        Json::Bool(flag) => *flag,
        Json::String(text) => !text.is_empty(),
        Json::Array(list) => !list.is_empty(),
        other => !other.is_null() && *other != 0,
    }
}

pub(super) fn as_text(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn element(list: &[Json], index: &Json) -> Result<Json, String> {
    let found = index
        .as_u64()
        .and_then(|it| list.get(usize::try_from(it).ok()?));
    let missing = || format!("there is no element {index} in a list of {}", list.len());
    found.cloned().ok_or_else(missing)
}

fn code_file(language: &str, path: &str) -> Result<String, String> {
    match text_file::read(path.as_ref()) {
        Ok(code) => Ok(code_block(language, &code)),
        Err(error) => Err(error.to_string()),
    }
}

fn title(text: &str) -> String {
    let mut titled = String::new();
    for word in text.split_inclusive([' ', '-', '\n']) {
        let mut letters = word.chars();
        titled.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        titled += &letters.as_str().to_lowercase();
    }
    titled
}

fn prefix_lines(prefix: &str, text: &str) -> String {
    format!("{prefix}{}", text.replace('\n', &format!("\n{prefix}")))
}

fn printf(format: &str, values: &[Json]) -> Result<String, String> {
    let misuse =
        "`printf` takes one value for each `%s`, `%v`, `%d` or `%q`, and knows no other verb";
    let mut values = values.iter();
    let mut letters = format.chars();
    let mut printed = String::new();
    while let Some(letter) = letters.next() {
        if letter != '%' {
            printed.push(letter);
            continue;
        }
        match letters.next() {
            Some('%') => printed.push('%'),
            Some('s' | 'v' | 'd') => printed += &as_text(values.next().ok_or(misuse)?),
            Some('q') => printed += &values.next().ok_or(misuse)?.to_string(),
            _ => return Err(misuse.into()),
        }
    }
    match values.next() {
        None => Ok(printed),
        Some(_) => Err(misuse.into()),
    }
}
