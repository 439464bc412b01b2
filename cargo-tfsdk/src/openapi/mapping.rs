//! The author's mapping file, as a tree in which each entry knows its line.

use crate::{names, text};
use anyhow::{Context, Error, Result, anyhow};
use serde_json::Value as Json;
use std::fmt::Display;
use std::path::Path;
use toml::de::DeTable;

pub(super) const FILE: &str = "mapping.toml";

#[derive(Default)]
pub(super) struct Entry {
    pub(super) key: String,
    pub(super) value: Json,
    /// Such as `mapping.toml, line 3`.
    place: String,
    /// Of a table, in the file's order.
    entries: Vec<Entry>,
}

pub(super) fn load(file: &Path) -> Result<Entry> {
    let text = text::read(file)?;
    let place_of = |offset: usize| {
        format!(
            "{}, line {}",
            file.display(),
            text[..offset].split('\n').count()
        )
    };
    let explain = |error: toml::de::Error| {
        anyhow!(
            "{}: {}",
            place_of(error.span().unwrap_or_default().start),
            error.message()
        )
    };
    let value = serde_json::to_value(text.parse::<toml::Table>().map_err(explain)?)?;
    let table = DeTable::parse(&text).map_err(explain)?;
    Ok(Entry {
        entries: entries_of(table.get_ref(), &value, &place_of),
        value,
        ..Entry::default()
    })
}

fn entries_of(
    table: &DeTable<'_>,
    values: &Json,
    place_of: &dyn Fn(usize) -> String,
) -> Vec<Entry> {
    let mut in_order = Vec::from_iter(table);
    in_order.sort_by_key(|(key, _)| key.span().start);
    let entries = in_order.into_iter().map(|(key, inner)| {
        let value = &values[&**key.get_ref()];
        let inner = inner.get_ref().as_table();
        Entry {
            key: key.get_ref().to_string(),
            value: value.clone(),
            place: place_of(key.span().start),
            entries: inner
                .map(|it| entries_of(it, value, place_of))
                .unwrap_or_default(),
        }
    });
    entries.collect()
}

impl Entry {
    pub(super) fn mistake(&self, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.place)
    }

    /// Gives an error this entry's line.
    pub(super) fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.context(self.place.clone())
    }

    pub(super) fn not_among<'a>(
        &self,
        name: &str,
        kind: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Error {
        self.mistake(format!(
            "there is no {kind} `{name}`; {}",
            names::suggestion(name, known)
        ))
    }

    fn must_be(&self, form: &str) -> Error {
        self.mistake(format!("`{}` must be {form}", self.key))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries.iter().find(|it| it.key == key)
    }

    /// Those of a table whose keys are the author's.
    pub(super) fn entries(&self) -> Result<&[Self]> {
        match self.value {
            Json::Object(_) | Json::Null => Ok(&self.entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Those of a table that has only these keys.
    pub(super) fn options(&self, known: &[&str]) -> Result<&[Self]> {
        match self.entries()?.iter().find(|it| !known.contains(&&*it.key)) {
            Some(unknown) => Err(unknown.not_among(&unknown.key, "option", known.iter().copied())),
            None => Ok(&self.entries),
        }
    }

    pub(super) fn text(&self) -> Result<&str> {
        self.value
            .as_str()
            .ok_or_else(|| self.must_be("text in quotes"))
    }

    pub(super) fn text_of(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(Self::text).transpose()
    }

    pub(super) fn flag(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.must_be("`true` or `false`"))
    }

    pub(super) fn word(&self, choices: &[&str]) -> Result<&str> {
        let word = self.value.as_str().filter(|it| choices.contains(it));
        word.ok_or_else(|| self.must_be(&format!("one of \"{}\"", choices.join("\", \""))))
    }

    /// Such as `crate::custom::Color`.
    pub(super) fn rust_path(&self) -> Result<&str> {
        let is_path = |text: &&str| {
            text.split("::")
                .all(|it| names::is_valid(&it.to_lowercase()))
        };
        self.value
            .as_str()
            .filter(is_path)
            .ok_or_else(|| self.must_be("a path in Rust, such as \"crate::custom::name\""))
    }

    pub(super) fn list(&self) -> Result<&[Json]> {
        self.value
            .as_array()
            .map(Vec::as_slice)
            .ok_or_else(|| self.must_be("a list in brackets"))
    }

    pub(super) fn texts(&self) -> Result<Vec<&str>> {
        let texts: Option<_> = self.list()?.iter().map(Json::as_str).collect();
        texts.ok_or_else(|| self.must_be("a list of texts in quotes"))
    }

    pub(super) fn scalar<'a>(&self, value: &'a Json) -> Result<&'a Json> {
        match value {
            Json::Bool(_) | Json::Number(_) | Json::String(_) => Ok(value),
            _ => Err(self.mistake(format!(
                "`{}` takes only text, numbers, `true` and `false`",
                self.key
            ))),
        }
    }

    /// `option = false` takes back what was inferred.
    pub(super) fn is_off(&self) -> bool {
        self.value == false
    }
}
