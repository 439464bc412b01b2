//! Runs calls side by side, in an order that depends only on the seed.
//!
//! The engine blocks a thread for each call. Here those threads take turns: one runs only while the
//! simulation's single runtime polls it, so that runtime's paused clock is the only one.

use futures_util::future::join_all;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::{Context, Poll, Waker};
use tokio::runtime::Runtime;

/// What a thread needs to run a handler in its turns.
pub(crate) struct Turns {
    given: Receiver<Waker>,
    ended: Sender<()>,
    waker: Waker,
}

impl Turns {
    pub(crate) fn block_on(&mut self, mut future: Pin<&mut dyn Future<Output = ()>>) {
        while (future.as_mut().poll(&mut Context::from_waker(&self.waker))).is_pending() {
            self.ended.send(()).expect("the runtime waits for this");
            self.waker = self.given.recv().expect("the runtime polls to the end");
        }
    }
}

pub(crate) fn side_by_side<T: Send>(
    runtime: &Runtime,
    calls: Vec<impl FnOnce(Turns) -> T + Send>,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let (mut threads, mut polled) = (Vec::new(), Vec::new());
        for call in calls {
            let ((give, given), (ended, has_ended)) = (channel(), channel());
            threads.push(scope.spawn(move || {
                let _timers = runtime.enter();
                let waker = given.recv().expect("the runtime polls to the end");
                call(Turns {
                    given,
                    ended,
                    waker,
                })
            }));
            polled.push(poll_fn(move |cx| {
                give.send(cx.waker().clone()).expect("the thread waits");
                // The thread hangs up when its call is over.
                has_ended.recv().map_or(Poll::Ready(()), |()| Poll::Pending)
            }));
        }
        runtime.block_on(join_all(polled));
        let results = threads.into_iter().map(|thread| thread.join());
        results.map(|it| it.expect("the call panicked")).collect()
    })
}
