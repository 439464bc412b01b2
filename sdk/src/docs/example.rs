//! Examples: the author's own, or else the least configuration that the schema allows.

use super::markdown::code_block;
use crate::schema::validate::Validation;
use crate::schema::{Attribute, Kind, Nesting, ObjectSchema, Rule, Shape, Validator};
use crate::tooling::text_file;
use crate::value::{Value, json};
use crate::{Result, ResultExt};
use std::path::{Path, PathBuf};

/// Tried in turn, since a validator or a parser cannot be asked for a value.
const TEXTS: [&str; 10] = [
    "example",
    "1m",
    "2030-01-31T12:00:00Z",
    "{}",
    "[]",
    "192.0.2.1",
    "192.0.2.0/24",
    "https://example.com",
    "0644",
    "EXAMPLE",
];

/// The files in `folder` whose names start with `prefix`.
pub(super) fn files(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.retain(|file| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(prefix))
    });
    files.sort_by_key(|file| file.with_extension(""));
    files
}

pub(super) fn language(file: &Path) -> Option<&'static str> {
    match file.extension()?.to_str()? {
        "tf" | "hcl" => Some("terraform"),
        "sh" => Some("shell"),
        _ => None,
    }
}

/// Those [`files`] as code blocks; `None` if there are none.
pub(super) fn written(folder: &Path, prefix: &str) -> Result<Option<String>> {
    let mut blocks = Vec::new();
    for file in files(folder, prefix) {
        let Some(language) = language(&file) else {
            continue;
        };
        blocks.push(code_block(
            language,
            &text_file::read(&file).summary(format!("cannot read {}", file.display()))?,
        ));
    }
    Ok((!blocks.is_empty()).then(|| blocks.join("\n\n")))
}

/// JSON is HCL too, apart from its templates.
pub(super) fn literal(value: &Value) -> String {
    json::plain(value)
        .unwrap_or_default()
        .replace("${", "$${")
        .replace("%{", "%%{")
}

pub(super) fn block(header: &str, lines: &[String]) -> String {
    let body: String = lines
        .iter()
        .flat_map(|line| line.lines())
        .map(|line| format!("{}\n", format!("  {line}").trim_end()))
        .collect();
    let braces = if lines.is_empty() {
        "{}".into()
    } else {
        format!("{{\n{body}}}")
    };
    format!("{header} {braces}").trim_start().to_owned()
}

/// The lines that set these arguments, aligned as `terraform fmt` would.
pub(super) fn arguments<'a>(chosen: impl Iterator<Item = &'a Attribute> + Clone) -> Vec<String> {
    let values = chosen
        .clone()
        .filter(|attribute| !attribute.block)
        .map(|it| (&it.name, sample(&it.shape)));
    let (tall, flat): (Vec<_>, Vec<_>) = values.partition(|(_, value)| value.contains('\n'));
    let width = flat.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut lines: Vec<_> = flat
        .iter()
        .map(|(name, value)| format!("{name:width$} = {value}"))
        .collect();
    lines.extend(tall.iter().map(|(name, value)| format!("{name} = {value}")));
    for (attribute, (nesting, object)) in chosen
        .filter(|it| it.block)
        .filter_map(|it| Some((it, it.nested()?)))
    {
        let label = if nesting == Nesting::Map {
            " \"example\""
        } else {
            ""
        };
        lines.extend(vec![
            block(
                &format!("{}{label}", attribute.name),
                &least(object)
            );
            attribute.item_limits().0.max(1)
        ]);
    }
    lines
}

pub(super) fn least(object: &ObjectSchema) -> Vec<String> {
    let mut chosen: Vec<_> = object
        .attributes
        .iter()
        .filter(|it| it.is_required())
        .map(|it| &it.name)
        .collect();
    let counts = object.rules.iter().filter(|rule| rule.demands_one());
    for rule in counts.chain(&object.rules) {
        let options = match rule {
            Rule::OneOf(_, names) if rule.demands_one() => names,
            Rule::Requires(name, others) if chosen.contains(&name) => others,
            _ => continue,
        };
        if !options.iter().any(|name| chosen.contains(&name)) {
            chosen.extend(
                options
                    .iter()
                    .min_by_key(|name| object.get(name).map(|it| it.deprecation.is_some())),
            );
        }
    }
    arguments(
        object
            .attributes
            .iter()
            .filter(|attribute| chosen.contains(&&attribute.name)),
    )
}

pub(super) fn sample(shape: &Shape) -> String {
    let fewest = shape.validators.iter().find_map(|it| {
        if let Validator::MinLength(min) = it {
            Some(*min)
        } else {
            None
        }
    });
    let count = fewest.unwrap_or(1).max(1);
    let usual: Vec<Value> = match &shape.kind {
        Kind::List(element) | Kind::Set(element) => {
            return format!("[{}]", vec![sample(element); count].join(", "));
        }
        Kind::Tuple(elements) => {
            return format!(
                "[{}]",
                elements.iter().map(sample).collect::<Vec<_>>().join(", ")
            );
        }
        Kind::Map(element) => {
            return block(
                "",
                &(1..=count)
                    .map(|n| format!("key{n} = {}", sample(element)))
                    .collect::<Vec<_>>(),
            );
        }
        Kind::Object(object) => return block("", &least(object)),
        Kind::Dynamic => return "\"example\"".into(),
        Kind::Bool => vec![true.into(), false.into()],
        Kind::Number => vec![1.into(), 2.into(), 0.into()],
        Kind::String => TEXTS
            .into_iter()
            .chain([&*"a".repeat(count)])
            .map(Value::from)
            .collect(),
    };
    let named = shape
        .validators
        .iter()
        .flat_map(|validator| match validator {
            Validator::OneOf(choices) => choices.clone(),
            Validator::Min(bound) | Validator::Max(bound) => vec![Value::Number(bound.clone())],
            _ => Vec::new(),
        });
    let valid = usual
        .iter()
        .cloned()
        .chain(named)
        .find(|value| Validation::run(shape, value).is_empty());
    literal(valid.as_ref().unwrap_or(&usual[0]))
}
