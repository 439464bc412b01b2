//! The error that authors build, and that `?` converts to.

use super::{Diagnostic, Severity};
use crate::value::{Path, ValueError};
use std::error::Error as StdError;
use std::fmt;
use std::time::Duration;

/// The result of a handler. `?` works on any standard error, and on `anyhow::Error`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Source = Box<dyn StdError + Send + Sync>;

/// A problem to show to the user: a summary, details, the chain of causes, and perhaps a field.
/// Warnings are built the same way.
///
/// It converts from any standard error and from strings, and so cannot be a standard error itself.
/// What is converted becomes the cause, under a summary such as "Cannot create the resource".
///
/// ```
/// use tfsdk::prelude::*;
///
/// fn port(text: &str) -> Result<u16> {
///     if text.is_empty() {
///         return Err(Error::new("Missing port").detail("Give a number from 1 to 65535."));
///     }
///     text.parse().summary("Invalid port")
/// }
/// assert_eq!(port("x").unwrap_err().to_string(), "Invalid port: invalid digit found in string");
/// ```
pub struct Error(Box<Inner>);

#[derive(Default)]
struct Inner {
    summary: Option<String>,
    details: Vec<String>,
    source: Option<Source>,
    path: Path,
    argument: Option<usize>,
    retry_after: Option<Duration>,
    deferral: Option<Deferral>,
}

/// Why Terraform should put an object off to a later round of planning. See [`Error::deferrable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deferral {
    /// Something that it needs does not exist yet, such as a cluster or a type of object in one.
    AbsentPrerequisite,
    /// It cannot be planned until one of its own arguments is known.
    ResourceConfigUnknown,
    /// It cannot be planned until the provider's arguments are known.
    ProviderConfigUnknown,
}

impl Error {
    /// An error with this one-line summary.
    pub fn new(summary: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            summary: Some(summary.into()),
            ..Inner::default()
        }))
    }

    /// A mistake of the provider's author, which the user can do nothing about.
    pub(crate) fn bug(detail: impl Into<String>) -> Self {
        Self::new("Bug in the provider").detail(detail)
    }

    /// Sets the summary. An earlier one becomes the first line of the details.
    #[must_use]
    pub fn summary(mut self, summary: impl Into<String>) -> Self {
        if let Some(earlier) = self.0.summary.replace(summary.into()) {
            self.0.details.insert(0, earlier);
        }
        self
    }

    /// Adds a paragraph of detail.
    #[must_use]
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.0.details.push(detail.into());
        self
    }

    /// Points at a field, such as `Self::fields().name`, so that Terraform underlines it. The path
    /// starts at the object being handled; reach a nested field with [`Field::then`](crate::Field::then).
    #[must_use]
    pub fn at(mut self, field: impl Into<Path>) -> Self {
        self.0.path = field.into();
        self
    }

    /// Points at an argument of a function, counting from zero.
    #[must_use]
    pub fn at_argument(mut self, index: usize) -> Self {
        self.0.argument = Some(index);
        self
    }

    /// Lets [`Context::retry`](crate::Context::retry) try again.
    #[must_use]
    pub fn retryable(self) -> Self {
        self.retry_after(Duration::ZERO)
    }

    /// Like [`retryable`](Self::retryable), but not sooner than `wait`.
    #[must_use]
    pub fn retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after = Some(wait);
        self
    }

    /// Asks Terraform to come back to this object in a later round of planning, and shows this as a
    /// warning. Where Terraform cannot defer, as in its stable CLI, it stays an error.
    ///
    /// It works only in a resource's plan hook, `read` and `import`.
    #[must_use]
    pub fn deferrable(mut self, reason: Deferral) -> Self {
        self.0.deferral = Some(reason);
        self
    }

    /// The first error of type `E` in the chain of causes.
    pub fn cause<E: StdError + 'static>(&self) -> Option<&E> {
        self.causes().find_map(|cause| cause.downcast_ref())
    }

    /// The field that this error points at; the root if none.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Whether it was marked [`retryable`](Self::retryable).
    pub fn is_retryable(&self) -> bool {
        self.0.retry_after.is_some()
    }

    /// Its text as a standard error, for callers that need one.
    pub fn into_std(self) -> Box<dyn StdError + Send + Sync> {
        self.to_string().into()
    }

    pub(crate) fn deferral(&self) -> Option<Deferral> {
        self.0.deferral
    }

    pub(crate) fn retry_wait(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// Gives a summary to an error that has none.
    pub(crate) fn or_summary(mut self, summary: impl FnOnce() -> String) -> Self {
        self.0.summary.get_or_insert_with(summary);
        self
    }

    pub(crate) fn under(mut self, parent: &Path) -> Self {
        self.0.path = parent.join(&self.0.path);
        self
    }

    fn causes(&self) -> impl Iterator<Item = &(dyn StdError + 'static)> {
        let first = self
            .0
            .source
            .as_deref()
            .map(|source| source as &(dyn StdError + 'static));
        std::iter::successors(first, |cause| (*cause).source())
    }

    fn full_detail(&self) -> String {
        let mut chain = String::new();
        for cause in self.causes().map(ToString::to_string) {
            // Some errors already print their source.
            if !chain.ends_with(&cause) {
                chain += if chain.is_empty() { "" } else { ": " };
                chain += &cause;
            }
        }
        let paragraphs = [&chain]
            .into_iter()
            .chain(&self.0.details)
            .filter(|text| !text.is_empty());
        paragraphs
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    pub(crate) fn into_diagnostic(self, severity: Severity) -> Diagnostic {
        let detail = self.full_detail();
        let Inner {
            summary,
            path,
            argument,
            ..
        } = *self.0;
        let (summary, detail) = match summary {
            Some(summary) => (summary, detail),
            None => (detail, String::new()),
        };
        Diagnostic {
            severity,
            summary,
            detail,
            path,
            argument,
        }
    }
}

impl<E: Into<Source>> From<E> for Error {
    fn from(source: E) -> Self {
        let source = source.into();
        let path = source
            .downcast_ref::<ValueError>()
            .map(|error| error.path().clone())
            .unwrap_or_default();
        Self(Box::new(Inner {
            source: Some(source),
            path,
            ..Inner::default()
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.summary, self.full_detail()) {
            (Some(summary), detail) if detail.is_empty() => f.write_str(summary),
            (Some(summary), detail) => write!(f, "{summary}: {detail}"),
            (None, detail) => f.write_str(&detail),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The methods of [`Error`] that are most often wanted on a result.
pub trait ResultExt<T>: Sized + sealed::Sealed {
    /// Gives the error a summary; its own text becomes the detail.
    fn summary(self, summary: impl Into<String>) -> Result<T>;

    /// Points the error at a field.
    fn at(self, field: impl Into<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> ResultExt<T> for Result<T, E> {
    fn summary(self, summary: impl Into<String>) -> Result<T> {
        self.map_err(|error| error.into().summary(summary))
    }

    fn at(self, field: impl Into<Path>) -> Result<T> {
        self.map_err(|error| error.into().at(field))
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T, E> Sealed for Result<T, E> {}
}
