//! Turns a panic in the author's code into an error on the call that ran it.

use crate::{Error, Result, secrets};
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Records where handlers panic, and reports any other panic in the one form that Terraform shows
/// with logging off.
pub(crate) fn install_hook() {
    panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        let mut report = format!("{}\n\nat {location}", message.unwrap_or("(no message)"));
        if CATCHING.get() && cfg!(panic = "unwind") {
            CAUGHT.set(Some(report));
        } else {
            secrets::strike(&mut report);
            let _ = writeln!(std::io::stderr(), "panic: {report}");
        }
    }));
}

pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let was_catching = CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    outcome.unwrap_or_else(|_| Err(caught()))
}

fn caught() -> Error {
    Error::new("The provider panicked")
        .detail(CAUGHT.take().unwrap_or_default())
        .detail("This is a bug in the provider. Please report it to the provider's authors.")
}
