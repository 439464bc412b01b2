//! The options of attribute macros.

use serde_json::Value as Json;
use std::ops::{Deref, DerefMut};

static NONE: Settings = Settings(Vec::new());

/// In the order in which they are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings(Vec<Setting>);

/// One option of an attribute macro.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub(crate) name: String,
    pub(crate) value: SettingValue,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SettingValue {
    /// `replace`
    None,
    /// `default = "a"`. Whatever the input says gets into Rust only as such a literal, or as a comment.
    Literal(Json),
    /// `update = merge`, in our own words.
    Code(String),
    /// `length(min = 1)`
    Group(Settings),
}

impl Setting {
    fn new(name: &str, value: SettingValue) -> Self {
        Self {
            name: name.to_owned(),
            value,
        }
    }

    pub(crate) fn flag(name: &str) -> Self {
        Self::new(name, SettingValue::None)
    }

    pub(crate) fn literal(name: &str, value: impl Into<Json>) -> Self {
        Self::new(name, SettingValue::Literal(value.into()))
    }

    pub(crate) fn code(name: &str, code: impl Into<String>) -> Self {
        Self::new(name, SettingValue::Code(code.into()))
    }

    pub(crate) fn group(name: &str, members: impl IntoIterator<Item = Self>) -> Self {
        Self::new(name, SettingValue::Group(members.into_iter().collect()))
    }

    /// `None` if there is neither bound.
    pub(crate) fn bounds(name: &str, min: Option<Json>, max: Option<Json>) -> Option<Self> {
        let bounds = [
            min.map(|it| Self::literal("min", it)),
            max.map(|it| Self::literal("max", it)),
        ];
        bounds
            .iter()
            .any(Option::is_some)
            .then(|| Self::group(name, bounds.into_iter().flatten()))
    }

    pub(crate) fn members(&self) -> &Settings {
        match &self.value {
            SettingValue::Group(members) => members,
            _ => &NONE,
        }
    }

    pub(crate) fn members_mut(&mut self) -> Option<&mut Settings> {
        match &mut self.value {
            SettingValue::Group(members) => Some(members),
            _ => None,
        }
    }

    pub(crate) fn is_flag(&self) -> bool {
        self.value == SettingValue::None
    }

    pub(crate) fn as_code(&self) -> Option<&str> {
        match &self.value {
            SettingValue::Code(code) => Some(code),
            _ => None,
        }
    }

    pub(crate) fn as_literal(&self) -> Option<&Json> {
        match &self.value {
            SettingValue::Literal(value) => Some(value),
            _ => None,
        }
    }
}

impl Settings {
    pub(crate) fn get(&self, name: &str) -> Option<&Setting> {
        self.iter().find(|it| it.name == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_literal()?.as_str()
    }

    pub(crate) fn code(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_code()
    }

    pub(crate) fn members(&self, name: &str) -> &Self {
        self.get(name).map_or(&NONE, Setting::members)
    }

    /// The `min` or `max` of `length` or `range`.
    pub(crate) fn bound(&self, name: &str, end: &str) -> Option<&Json> {
        self.members(name).get(end)?.as_literal()
    }

    /// In the place of one of that name, if there is one.
    pub(crate) fn set(&mut self, setting: Setting) {
        match self.iter_mut().find(|it| it.name == setting.name) {
            Some(present) => *present = setting,
            None => self.push(setting),
        }
    }

    pub(crate) fn mark(&mut self, flag: &str) {
        if !self.has(flag) {
            self.push(Setting::flag(flag));
        }
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.retain(|it| it.name != name);
    }
}

impl Deref for Settings {
    type Target = Vec<Setting>;

    fn deref(&self) -> &Vec<Setting> {
        &self.0
    }
}

impl DerefMut for Settings {
    fn deref_mut(&mut self) -> &mut Vec<Setting> {
        &mut self.0
    }
}

impl FromIterator<Setting> for Settings {
    fn from_iter<I: IntoIterator<Item = Setting>>(settings: I) -> Self {
        Self(Vec::from_iter(settings))
    }
}

impl IntoIterator for Settings {
    type Item = Setting;
    type IntoIter = std::vec::IntoIter<Setting>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
