//! A thread for each call in flight. The one that finished last takes the next call, while its
//! caches are warm. With tokio's blocking pool, whose threads take turns, a plan costs a tenth more CPU.

use super::HANDLER_STACK_BYTES;
use crate::sync::lock;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use tokio::sync::oneshot;

struct Job {
    work: Box<dyn FnOnce() -> Vec<u8> + Send>,
    reply: oneshot::Sender<Vec<u8>>,
}

type Inbox = Arc<Mutex<Option<Job>>>;

static IDLE: Mutex<Vec<(Thread, Inbox)>> = Mutex::new(Vec::new());

/// Fails if no thread can be started, or if `work` panics.
pub(super) async fn run(work: impl FnOnce() -> Vec<u8> + Send + 'static) -> io::Result<Vec<u8>> {
    let (reply, finished) = oneshot::channel();
    let work = Box::new(work);
    assign(Job { work, reply })?;
    finished
        .await
        .map_err(|_| io::Error::other("the call's thread panicked"))
}

fn assign(job: Job) -> io::Result<()> {
    let idle = lock(&IDLE).pop();
    if let Some((thread, inbox)) = idle {
        *lock(&inbox) = Some(job);
        thread.unpark();
    } else {
        let inbox = Arc::new(Mutex::new(Some(job)));
        let builder = thread::Builder::new().stack_size(HANDLER_STACK_BYTES);
        builder.spawn(|| serve(inbox))?;
    }
    Ok(())
}

fn serve(inbox: Inbox) {
    loop {
        let Some(Job { work, reply }) = lock(&inbox).take() else {
            thread::park();
            continue;
        };
        let output = work();
        lock(&IDLE).push((thread::current(), inbox.clone()));
        // The caller may have given up.
        let _ = reply.send(output);
    }
}
