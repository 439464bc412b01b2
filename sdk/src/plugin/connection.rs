//! One connection from a host: TLS, then HTTP/2.

use super::listener::Connection;
use super::service::Service;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use std::convert::Infallible;
use std::time::Duration;
use tokio::io::{DuplexStream, copy_bidirectional, duplex};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

const MAX_CONCURRENT_CALLS: u32 = 1024;
const TLS_HANDSHAKE_LIMIT: Duration = Duration::from_secs(30);
const PIPE_BYTES: usize = 64 << 10;

pub(super) async fn serve(mut connection: Connection, tls: Option<TlsAcceptor>, service: Service) {
    if let Some(tls) = tls {
        connection = match timeout(TLS_HANDSHAKE_LIMIT, tls.accept(connection)).await {
            Ok(Ok(secured)) => Box::new(secured),
            Ok(Err(error)) => return tracing::warn!("refused a connection: {error}"),
            Err(_) => return tracing::warn!("dropped a silent connection"),
        };
    }
    // HTTP/2 flushes a reply's data and its trailers apart, and on a socket each flush costs a TLS
    // record, a system call and a wake-up of the host. Through a pipe, all that is waiting leaves
    // in one write.
    let (near_end, mut far_end) = duplex(PIPE_BYTES);
    let relay =
        tokio::spawn(async move { copy_bidirectional(&mut far_end, &mut connection).await });
    if let Err(error) = serve_http2(near_end, service).await {
        tracing::trace!("connection ended: {error}");
    }
    // However it ends, the host is gone.
    let _ = relay.await;
}

async fn serve_http2(stream: DuplexStream, service: Service) -> hyper::Result<()> {
    let service = service_fn(|request| {
        let service = service.clone();
        async move { Ok::<_, Infallible>(service.handle(request).await) }
    });
    http2::Builder::new(TokioExecutor::new())
        .auto_date_header(false)
        .max_concurrent_streams(MAX_CONCURRENT_CALLS)
        .serve_connection(TokioIo::new(stream), service)
        .await
}
