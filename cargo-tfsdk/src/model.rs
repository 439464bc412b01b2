//! The objects of a provider, whatever they were read from.

use serde_json::Value as Json;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Object {
    pub(crate) doc: String,
    pub(crate) is_deprecated: bool,
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// In Terraform.
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) ty: Type,
    pub(crate) presence: Presence,
    pub(crate) secrecy: Secrecy,
    pub(crate) options: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    Number,
    String,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(Object),
}

/// Who supplies a value, and whether it may be null.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Presence {
    /// Required, unless it has a default or is a collection of blocks.
    Always,
    Optional,
    Computed,
    ComputedOrNull,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Secrecy {
    Shown,
    Sensitive,
    WriteOnly,
    SensitiveWriteOnly,
}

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
    Group(Vec<Setting>),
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

    pub(crate) fn members(&self) -> &[Self] {
        match &self.value {
            SettingValue::Group(members) => members,
            _ => &[],
        }
    }

    pub(crate) fn as_literal(&self) -> Option<&Json> {
        match &self.value {
            SettingValue::Literal(value) => Some(value),
            _ => None,
        }
    }
}

impl Field {
    pub(crate) fn new(name: &str, ty: Type, presence: Presence) -> Self {
        Self {
            name: name.to_owned(),
            doc: String::new(),
            ty,
            presence,
            secrecy: Secrecy::Shown,
            options: Vec::new(),
        }
    }

    pub(crate) fn option(&self, name: &str) -> Option<&Setting> {
        self.options.iter().find(|it| it.name == name)
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.option(option).is_some()
    }

    pub(crate) fn mark(&mut self, flag: &str) {
        if !self.has(flag) {
            self.options.push(Setting::flag(flag));
        }
    }

    /// The `min` or `max` of its `length` or `range`.
    pub(crate) fn bound(&self, option: &str, end: &str) -> Option<&Json> {
        self.option(option)?
            .members()
            .iter()
            .find(|it| it.name == end)?
            .as_literal()
    }

    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.presence, Presence::Computed | Presence::ComputedOrNull)
    }

    pub(crate) fn is_required(&self) -> bool {
        match (&self.ty, self.presence) {
            _ if self.has("required") => true,
            (Type::Object(object), Presence::Always) if self.has("block") => {
                self.has("in_list")
                    || self.has("in_set")
                    || object.fields.iter().any(Self::is_required)
            }
            _ if self.has("block") => self.bound("length", "min").is_some(),
            (_, presence) => {
                presence == Presence::Always && !self.has("default") && !self.has("env")
            }
        }
    }
}

impl Type {
    pub(crate) fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Itself or its element, if that is an object.
    pub(crate) fn nested(&self) -> Option<&Object> {
        match self.element().unwrap_or(self) {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }
}
