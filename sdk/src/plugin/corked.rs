//! Gathers what h2 writes in one turn into one write. It would send a reply's data and its trailers
//! apart, which costs a TLS record, a system call and a wake-up of the host each.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncRead, AsyncWrite, BufWriter, ReadBuf};

/// A flush only wakes the task, and is carried out by the read with which h2 starts every turn.
pub(super) struct Corked<T> {
    stream: BufWriter<T>,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Flushed,
    Written,
    FlushAsked,
}

impl<T: AsyncWrite> Corked<T> {
    pub(super) fn new(stream: T) -> Self {
        Self {
            stream: BufWriter::new(stream),
            state: State::Flushed,
        }
    }
}

impl<T: AsyncRead + AsyncWrite + Unpin> AsyncRead for Corked<T> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.state != State::Flushed && Pin::new(&mut self.stream).poll_flush(cx)?.is_ready() {
            self.state = State::Flushed;
        }
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl<T: AsyncWrite + Unpin> AsyncWrite for Corked<T> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = ready!(Pin::new(&mut self.stream).poll_write(cx, bytes));
        self.state = State::Written;
        Poll::Ready(written)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.state == State::Written {
            self.state = State::FlushAsked;
            cx.waker().wake_by_ref();
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
