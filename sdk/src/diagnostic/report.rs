//! The diagnostics of one call.

use super::{Diagnostic, Error, Severity, secrets};
use crate::sync::lock;
use std::sync::Mutex;

const MAX_DIAGNOSTICS: usize = 200;

#[derive(Default)]
pub(crate) struct Diagnostics(Mutex<Vec<Diagnostic>>);

impl Diagnostics {
    pub(crate) fn extend(&self, found: impl IntoIterator<Item = Diagnostic>) {
        lock(&self.0).extend(found);
    }

    /// A handler that polls may give one warning again and again.
    pub(crate) fn warn(&self, warning: Error) {
        let warning = warning.into_diagnostic(Severity::Warning);
        let mut all = lock(&self.0);
        if !all.iter().take(MAX_DIAGNOSTICS).any(|it| *it == warning) {
            all.push(warning);
        }
    }

    pub(crate) fn fail(&self, error: Error) {
        self.extend([error.into_diagnostic(Severity::Error)]);
    }

    /// Adds a paragraph to the latest error, unless that says so already.
    pub(crate) fn add_to_last_error(&self, paragraph: &str) {
        let mut all = lock(&self.0);
        if let Some(error) = all.iter_mut().rfind(|found| found.is_error())
            && !error.detail.contains(paragraph)
        {
            if !error.detail.is_empty() {
                error.detail += "\n\n";
            }
            error.detail += paragraph;
        }
    }

    pub(crate) fn has_error(&self) -> bool {
        lock(&self.0).iter().any(Diagnostic::is_error)
    }

    /// Those so far, fit to be shown.
    pub(crate) fn take(&self) -> Vec<Diagnostic> {
        let mut all = std::mem::take(&mut *lock(&self.0));
        shorten(&mut all);
        for found in &mut all {
            found.summary = secrets::redact(&found.summary);
            found.detail = secrets::redact(&found.detail);
        }
        all
    }
}

/// Warnings are the first to go.
fn shorten(all: &mut Vec<Diagnostic>) {
    if all.len() <= MAX_DIAGNOSTICS {
        return;
    }
    all.sort_by_key(|found| !found.is_error());
    let rest = all.split_off(MAX_DIAGNOSTICS);
    let count = Error::new(format!("{} more problems are not shown", rest.len()));
    all.push(count.into_diagnostic(rest[0].severity));
}
