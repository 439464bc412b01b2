use super::{Path, Step, Value};
use std::fmt;

/// Why a value could not be decoded, encoded or converted, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    path: Path,
    message: String,
    cause: Option<String>,
}

impl ValueError {
    /// An error with this message. Do not quote the value in it, since it may be secret.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            path: Path::root(),
            message: message.into(),
            cause: None,
        }))
    }

    /// An error for a value of the wrong kind, where `wanted` reads like "a string".
    pub fn expected(wanted: &str, found: &Value) -> Self {
        Self::new(format!("expected {wanted}, found {}", found.kind_name()))
    }

    /// Adds a parser's own explanation, which is withheld wherever the value could be secret.
    #[must_use]
    pub fn because(mut self, cause: impl fmt::Display) -> Self {
        self.0.cause = Some(cause.to_string());
        self
    }

    /// Where in the value the error is.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub(crate) fn cause(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }

    pub(crate) fn within(mut self, step: Step) -> Self {
        self.0.path.0.insert(0, step);
        self
    }

    pub(crate) fn in_attribute(self, name: &str) -> Self {
        self.within(Step::Attribute(name.to_owned()))
    }

    pub(crate) fn under(mut self, parent: &Path) -> Self {
        self.0.path = parent.join(&self.0.path);
        self
    }

    /// Keeps the part of a serde error that describes the type; the rest quotes the input.
    pub(crate) fn from_serde(error: &serde_json::Error) -> Self {
        let text = error.to_string();
        let text = text
            .rsplit_once(" at line ")
            .map_or(&*text, |(text, _)| text);
        if error.is_syntax() || error.is_eof() {
            Self::new(format!("invalid JSON: {error}"))
        } else if text.starts_with("missing field") || text.starts_with("duplicate field") {
            Self::new(text)
        } else if let Some((_, wanted)) = text.rsplit_once(", expected ") {
            Self::new(format!("expected {wanted}"))
        } else {
            Self::new("the data does not fit its Rust type").because(text)
        }
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.path.is_root() {
            write!(f, "`{}`: ", self.0.path)?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for ValueError {}
