//! Rules that span several attributes of one object.

use super::{ObjectSchema, Text};
use crate::Error;
use crate::value::{Path, Value};

#[derive(Clone, PartialEq)]
pub(crate) enum Rule {
    OneOf(Quantity, Vec<Text>),
    /// The first needs at least one of the others.
    Requires(Text, Vec<Text>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Exactly,
    AtMost,
    AtLeast,
}

/// "`a`, `b` or `c`"
pub(crate) fn list_names(
    names: impl IntoIterator<Item = impl std::fmt::Display>,
    conjunction: &str,
) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        format!("{} {conjunction} {last}", names.join(", "))
    }
}

impl Rule {
    pub(crate) fn names(&self) -> impl Iterator<Item = &Text> {
        match self {
            Self::OneOf(_, names) => None.into_iter().chain(names),
            Self::Requires(name, others) => Some(name).into_iter().chain(others),
        }
    }

    /// Whether it restricts this attribute, and does not merely mention it.
    #[cfg(feature = "cli")]
    pub(crate) fn binds(&self, name: &str) -> bool {
        match self {
            Self::OneOf(_, names) => names.iter().any(|member| member == name),
            Self::Requires(dependent, _) => dependent == name,
        }
    }

    pub(crate) fn demands_one(&self) -> bool {
        matches!(self, Self::OneOf(Quantity::Exactly | Quantity::AtLeast, _))
    }

    pub(crate) fn is_exclusive(&self) -> bool {
        matches!(self, Self::OneOf(Quantity::Exactly | Quantity::AtMost, _))
    }

    pub(super) fn implies(&self, other: &Self) -> bool {
        let covers = || {
            other
                .names()
                .all(|name| self.names().any(|own| own == name))
        };
        self == other
            || (self.is_exclusive()
                && matches!(other, Self::OneOf(Quantity::AtMost, _))
                && covers())
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::OneOf(Quantity::Exactly, names) => {
                format!("Set exactly one of {}.", list_names(names, "or"))
            }
            Self::OneOf(Quantity::AtMost, names) => {
                format!("Set at most one of {}.", list_names(names, "or"))
            }
            Self::OneOf(Quantity::AtLeast, names) => {
                format!("Set at least one of {}.", list_names(names, "or"))
            }
            Self::Requires(name, others) => {
                format!("`{name}` needs {} to be set too.", list_names(others, "or"))
            }
        }
    }

    /// An unknown may turn out to be null, so it counts neither as set nor as unset.
    pub(super) fn judge(&self, schema: &ObjectSchema, object: &Value) -> Option<Error> {
        let is_absent = |name: &Text| {
            schema
                .get(name)
                .is_none_or(|attribute| attribute.is_absent(object.get(name)))
        };
        let is_set = |name: &&Text| !is_absent(name) && !object.get(name).is_unknown();
        let missing = || Error::new("Missing argument").detail(self.describe());
        match self {
            Self::OneOf(_, names) if self.demands_one() && names.iter().all(is_absent) => {
                Some(missing())
            }
            Self::OneOf(_, names) if self.is_exclusive() => {
                let set: Vec<_> = names.iter().filter(is_set).collect();
                let second = Path::root().attribute(set.get(1)?);
                let detail = format!(
                    "{} are set together. {}",
                    list_names(set, "and"),
                    self.describe()
                );
                Some(
                    Error::new("Conflicting arguments")
                        .detail(detail)
                        .at(second),
                )
            }
            Self::Requires(name, others) if is_set(&name) && others.iter().all(is_absent) => {
                Some(missing().at(Path::root().attribute(name)))
            }
            _ => None,
        }
    }
}
