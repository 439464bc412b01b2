//! A thread for each call in flight. The one that finished last takes the next call, while its
//! caches are warm; tokio's blocking pool takes turns, and needs twice the system calls.

use crate::sync::lock;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use tokio::sync::oneshot;

/// As much as a main thread has, since handlers are written as if they were on one.
const STACK_BYTES: usize = 8 << 20;

type Job = (
    Box<dyn FnOnce() -> Vec<u8> + Send>,
    oneshot::Sender<Vec<u8>>,
);
type Inbox = Arc<Mutex<Option<Job>>>;

static IDLE: Mutex<Vec<(Thread, Inbox)>> = Mutex::new(Vec::new());

/// Fails if no thread can be started, or if `work` panics.
pub(super) async fn run(work: impl FnOnce() -> Vec<u8> + Send + 'static) -> io::Result<Vec<u8>> {
    let (reply, finished) = oneshot::channel();
    let (job, idle): (Job, _) = ((Box::new(work), reply), lock(&IDLE).pop());
    match idle {
        Some((thread, inbox)) => {
            *lock(&inbox) = Some(job);
            thread.unpark();
        }
        None => drop(
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(|| serve(Arc::new(Mutex::new(Some(job)))))?,
        ),
    }
    finished
        .await
        .map_err(|_| io::Error::other("the call's thread panicked"))
}

fn serve(inbox: Inbox) {
    loop {
        let Some((work, reply)) = lock(&inbox).take() else {
            thread::park();
            continue;
        };
        let output = work();
        lock(&IDLE).push((thread::current(), inbox.clone()));
        // The caller may have given up.
        let _ = reply.send(output);
    }
}
