//! Turns a panic in the author's code into an error on the call that ran it.

use crate::diagnostic::secrets;
use crate::sync::lock;
use crate::{Error, Result};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

fn strays() -> MutexGuard<'static, Option<String>> {
    static FIRST: Mutex<Option<String>> = Mutex::new(None);
    lock(&FIRST)
}

/// A panic in a thread or task of the author's, which a host would otherwise show only if the run
/// failed, and OpenTofu 1.11 only with logging on.
pub(crate) fn take_stray() -> Option<Error> {
    strays()
        .take()
        .map(|report| bug("The provider panicked in the background", report))
}

/// Records where handlers panic, and reports any other panic in the one form that Terraform shows
/// with logging off.
pub(crate) fn install_hook(write_to_host: fn(&str)) {
    panic::set_hook(Box::new(move |info| {
        let payload = info.payload();
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        let report = format!("{}\n\nat {location}", message.unwrap_or("(no message)"));
        if CATCHING.get() && cfg!(panic = "unwind") {
            CAUGHT.set(Some(report));
        } else {
            let report = secrets::redact(&report);
            // The host looks for this at the start of a line, and someone's may be unfinished.
            write_to_host(&format!("\npanic: {report}\n"));
            strays().get_or_insert(report);
        }
    }));
}

pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_catching = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    outcome.unwrap_or_else(|_| {
        Err(bug(
            "The provider panicked",
            CAUGHT.take().unwrap_or_default(),
        ))
    })
}

fn bug(summary: &str, report: String) -> Error {
    Error::new(summary)
        .detail(report)
        .detail("This is a bug in the provider. Please report it to the provider's authors.")
}
