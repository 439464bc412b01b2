//! The author's mapping file, as a tree in which each entry knows its line.

use crate::output;
use anyhow::{Context, Error, Result, anyhow};
use serde_json::Value as Json;
use std::fmt::Display;
use std::path::Path;
use tfsdk_model::names;
use tfsdk_model::options::{self, Mistake, Options};
use toml::de::DeTable;

pub(super) const FILE: &str = "mapping.toml";

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub(super) key: String,
    pub(super) value: Json,
    /// Such as `mapping.toml, line 3`.
    place: String,
    /// Of a table, in the file's order.
    entries: Vec<Entry>,
}

pub(super) fn load(file: &Path) -> Result<Entry> {
    parse(&output::read(file)?, file)
}

/// `file` is for messages.
pub(super) fn parse(text: &str, file: &Path) -> Result<Entry> {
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
    let table = DeTable::parse(text).map_err(explain)?;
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

    /// Fails with the first of them, at its option's line.
    pub(super) fn refuse(&self, mistakes: Vec<Mistake>) -> Result<()> {
        mistakes
            .first()
            .map_or(Ok(()), |it| Err(self.at(&it.at).mistake(&it.message)))
    }

    /// `options` with what is `written`, which is a part of this table.
    pub(super) fn patched<T: Options>(&self, options: &T, written: &Json) -> Result<T> {
        let (patched, mistakes) = options::patched(options, written);
        self.refuse(mistakes).map(|()| patched)
    }

    /// The values of those of its keys that are among these.
    pub(super) fn among(&self, names: &[impl AsRef<str>]) -> serde_json::Map<String, Json> {
        let found = names.iter().filter_map(|it| self.get(it.as_ref()));
        found.map(|it| (it.key.clone(), it.value.clone())).collect()
    }

    /// The entry at the end of these keys, or the last on the way that exists.
    pub(super) fn at(&self, keys: &[impl AsRef<str>]) -> &Self {
        match keys
            .split_first()
            .and_then(|(first, others)| Some((self.get(first.as_ref())?, others)))
        {
            Some((inner, others)) => inner.at(others),
            None => self,
        }
    }

    /// With the entries of `base` that it lacks, at any depth.
    pub(super) fn over(mut self, base: &Self) -> Self {
        if !(self.value.is_object() || self.value.is_null()) || !base.value.is_object() {
            return self;
        }
        let mut own = std::mem::take(&mut self.entries);
        for entry in &base.entries {
            let index = own.iter().position(|it| it.key == entry.key);
            self.entries
                .push(index.map_or_else(|| entry.clone(), |index| own.remove(index).over(entry)));
        }
        self.entries.extend(own);
        self.value = self
            .entries
            .iter()
            .map(|it| (&it.key, it.value.clone()))
            .collect();
        self
    }

    /// Like [`over`](Self::over). What the author says of a field's presence or test replaces all that was learnt of that.
    pub(super) fn over_learned(self, learned: &Self) -> Self {
        let learned = learned.clone().without_overruled(&self);
        self.over(&learned)
    }

    fn without_overruled(mut self, author: &Self) -> Self {
        const ALTERNATIVES: [&[&str]; 4] = [
            &["presence", "default"],
            &["values", "untested"],
            &["example", "references"],
            &[
                "create_only",
                "update_only",
                "always",
                "skip",
                "full",
                "merge",
                "replace",
                "overlay",
                "json_patch",
            ],
        ];
        let is_overruled = |key: &str| {
            ALTERNATIVES
                .iter()
                .any(|it| it.contains(&key) && it.iter().any(|it| author.get(it).is_some()))
        };
        self.entries.retain(|it| !is_overruled(&it.key));
        for entry in &mut self.entries {
            if let Some(own) = author.get(&entry.key) {
                *entry = std::mem::take(entry).without_overruled(own);
            }
        }
        if self.value.is_object() {
            self.value = self
                .entries
                .iter()
                .map(|it| (&it.key, it.value.clone()))
                .collect();
        }
        self
    }

    /// With only these of its keys.
    pub(super) fn only(&self, names: &[&str]) -> Self {
        Self {
            entries: names
                .iter()
                .filter_map(|it| self.get(it))
                .cloned()
                .collect(),
            value: self.among(names).into(),
            ..self.clone()
        }
    }

    pub(super) fn is_on(&self, flag: &str) -> Result<bool> {
        Ok(self.get(flag).map(Self::flag).transpose()? == Some(true))
    }

    pub(super) fn not_among(
        &self,
        name: &str,
        kind: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Error {
        self.mistake(format!(
            "there is no {kind} `{name}`; {}",
            names::suggestion(name, known)
        ))
    }

    pub(super) fn must_be(&self, form: &str) -> Error {
        self.mistake(format!("`{}` must be {form}", self.key))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        self.entries.iter().find(|it| it.key == key)
    }

    pub(super) fn needed(&self, key: &str) -> Result<&Self> {
        self.get(key)
            .ok_or_else(|| self.mistake(format!("`{}` needs a `{key}`", self.key)))
    }

    /// Those of the table at this key, if there is one.
    pub(super) fn entries_of(&self, key: &str) -> Result<&[Self]> {
        self.get(key).map_or(Ok(&[]), Self::entries)
    }

    /// Those of a table whose keys are the author's.
    pub(super) fn entries(&self) -> Result<&[Self]> {
        match self.value {
            Json::Object(_) | Json::Null => Ok(&self.entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Those of a table that has only these keys.
    pub(super) fn options(&self, known: &[impl AsRef<str>]) -> Result<&[Self]> {
        match self
            .entries()?
            .iter()
            .find(|it| known.iter().all(|name| name.as_ref() != it.key))
        {
            Some(unknown) => Err(unknown.not_among(&unknown.key, "option", known)),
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

    pub(super) fn is_learned(&self) -> bool {
        let file = self.place.rsplit_once(", line").map(|it| it.0);
        file.is_some_and(|it| it.ends_with(super::learn::FILE))
    }

    /// `option = false` takes back what was inferred.
    pub(super) fn is_off(&self) -> bool {
        self.value == false
    }
}
