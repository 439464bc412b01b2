//! What answers the host: the server, behind a bridge if the provider has a fallback.

use super::{Launch, Plugin};
use crate::Protocol;
#[cfg(feature = "fallback")]
use crate::fallback::{Bridge, Echo};
use crate::rpc::Server;
use crate::rpc::grpc::Response;
use hyper::Request;
use hyper::body::Incoming;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct Service {
    pub(super) server: Arc<Server>,
    #[cfg(feature = "fallback")]
    bridge: Option<Arc<Bridge>>,
}

impl Service {
    #[cfg_attr(not(feature = "fallback"), allow(unused_variables))]
    pub(super) fn new(plugin: Plugin, protocol: Protocol, launch: Launch) -> Self {
        let server = Arc::new(Server::new(protocol, plugin.define));
        Self {
            #[cfg(feature = "fallback")]
            bridge: plugin
                .fallback
                .map(|path| Arc::new(Bridge::new(server.clone(), path, echo(launch)))),
            server,
        }
    }

    pub(super) async fn handle(self, request: Request<Incoming>) -> Response {
        #[cfg(feature = "fallback")]
        if let Some(bridge) = self.bridge {
            return bridge.handle(request).await;
        }
        self.server.handle(request).await
    }

    pub(super) async fn close(self) {
        #[cfg(feature = "fallback")]
        if let Some(bridge) = self.bridge {
            // Side by side, since the host allows two seconds for both.
            tokio::join!(bridge.close(), self.server.close());
            return;
        }
        self.server.close().await;
    }
}

/// A Go provider logs every step whether or not the host wants that.
#[cfg(feature = "fallback")]
fn echo(launch: Launch) -> Echo {
    if super::log::level(launch) == tracing::level_filters::LevelFilter::OFF {
        Echo::PlainText
    } else {
        Echo::Everything
    }
}
