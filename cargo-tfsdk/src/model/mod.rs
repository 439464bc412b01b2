//! The objects of a provider, whatever they were read from.

mod settings;

pub(crate) use settings::{Setting, SettingValue, Settings};

use std::ops::RangeInclusive;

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
    /// Of `#[tf]`.
    pub(crate) options: Settings,
    /// Of `#[rest]`.
    pub(crate) wire: Settings,
    /// In HCL. With one, an optional argument is in the example too.
    pub(crate) example: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    /// Lossless.
    Number,
    Integer(Integer),
    Float,
    String,
    Time,
    Json,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(Object),
    /// A Rust type by its path, such as the author's own, which is `like` that one in Terraform.
    Own {
        path: String,
        like: Box<Type>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Integer {
    I32,
    I64,
    U32,
    U64,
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

impl Object {
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|it| it.name == name)
    }

    /// At every depth, each with a name such as `rule.port`.
    pub(crate) fn all_fields(&self) -> Vec<(String, &Field)> {
        let mut all = Vec::new();
        for field in &self.fields {
            all.push((field.name.clone(), field));
            let inner = field.ty.nested().into_iter().flat_map(Self::all_fields);
            all.extend(inner.map(|(name, it)| (format!("{}.{name}", field.name), it)));
        }
        all
    }

    /// Visits the fields at every depth.
    pub(crate) fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Field)) {
        for field in &mut self.fields {
            visit(field);
            if let Some(inner) = field.ty.nested_mut() {
                inner.visit_mut(visit);
            }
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
            options: Settings::default(),
            wire: Settings::default(),
            example: None,
        }
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.options.has(option)
    }

    pub(crate) fn is_argument(&self) -> bool {
        !self.is_computed() || self.has("optional")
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
            _ if self.has("block") => self.options.bound("length", "min").is_some(),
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

    pub(crate) fn nested_mut(&mut self) -> Option<&mut Object> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.nested_mut(),
            Self::Object(object) => Some(object),
            _ => None,
        }
    }
}

impl Integer {
    pub(crate) fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
            Self::I64 => i64::MIN.into()..=i64::MAX.into(),
            Self::U32 => 0..=u32::MAX.into(),
            Self::U64 => 0..=u64::MAX.into(),
        }
    }
}
