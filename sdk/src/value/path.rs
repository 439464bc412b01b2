use super::Value;
use std::fmt;

/// A place inside a value, such as `rule[0].port`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub(crate) Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Attribute(String),
    Key(String),
    Index(usize),
    /// Some element of a set. Terraform cannot point past this step.
    Member,
}

impl Path {
    /// The path to the value as a whole.
    pub fn root() -> Self {
        Self::default()
    }

    /// This path, continued into an attribute.
    #[must_use]
    pub fn attribute(&self, name: &str) -> Self {
        self.with(Step::Attribute(name.to_owned()))
    }

    /// This path, continued into a map entry.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.with(Step::Key(key.to_owned()))
    }

    /// This path, continued into a list element.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.with(Step::Index(index))
    }

    pub(crate) fn with(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// This path, continued into an element of `collection`.
    pub(crate) fn element(&self, collection: &Value, index: usize) -> Self {
        self.with(if matches!(collection, Value::Set(_)) {
            Step::Member
        } else {
            Step::Index(index)
        })
    }

    pub(crate) fn join(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0[..]].concat())
    }

    pub(crate) fn starts_with(&self, outer: &Self) -> bool {
        self.0.starts_with(&outer.0)
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The value here: unknown below an unknown, null below anything else that is missing.
    pub(crate) fn find<'v>(&self, root: &'v Value) -> &'v Value {
        self.0.iter().fold(root, |value, step| match step {
            _ if value.is_unknown() => value,
            Step::Attribute(name) | Step::Key(name) => value.get(name),
            Step::Index(index) => value.items().get(*index).unwrap_or(&Value::Null),
            Step::Member => &Value::Null,
        })
    }

    /// Sets the value here, if `root` has such a place.
    pub(crate) fn put(&self, root: &mut Value, value: Value) {
        if let Some(slot) = self.find_mut(root) {
            *slot = value;
        }
    }

    pub(crate) fn find_mut<'v>(&self, root: &'v mut Value) -> Option<&'v mut Value> {
        self.0
            .iter()
            .try_fold(root, |value, step| match (step, value) {
                (Step::Attribute(name) | Step::Key(name), Value::Map(entries)) => {
                    entries.get_mut(name)
                }
                (Step::Index(index), Value::List(items)) => items.get_mut(*index),
                _ => None,
            })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(position, step)| match step {
                Step::Attribute(name) if position == 0 => f.write_str(name),
                Step::Attribute(name) => write!(f, ".{name}"),
                Step::Key(key) => write!(f, "[{key:?}]"),
                Step::Index(index) => write!(f, "[{index}]"),
                Step::Member => f.write_str("[*]"),
            })
    }
}
