//! The Rust half, which is configured only once a call needs it.

use super::method::CONFIGURE;
use super::pb;
use super::schemas::decode;
use super::session::Session;
use super::setup::Setup;
use crate::rpc::Server;
use crate::{Login, Result};
use bytes::Bytes;
use hyper::Uri;
use std::sync::Arc;
use tokio::sync::Mutex;

pub(super) struct OwnSetup {
    server: Arc<Server>,
    /// `None` until the host has sent a provider block.
    asked: Mutex<Option<Asked>>,
    /// Apart from `asked`, so that a forwarded call does not wait for `configure`.
    login: Mutex<Decision>,
}

struct Asked {
    uri: Uri,
    setup: Setup,
}

enum Decision {
    /// It depends on the provider block in this request.
    Open(Bytes),
    Made(Login),
}

impl OwnSetup {
    pub(super) fn new(server: Arc<Server>) -> Self {
        Self {
            server,
            asked: Mutex::default(),
            login: Mutex::new(Decision::Made(Login::Separate)),
        }
    }

    pub(super) async fn remember(&self, uri: Uri, request: Bytes) {
        let mut setup = Setup::default();
        setup.remember(CONFIGURE, request.clone());
        *self.asked.lock().await = Some(Asked { uri, setup });
        *self.login.lock().await = Decision::Open(request);
    }

    /// Under `--debug` one process serves one command after another.
    pub(super) async fn forget_errors(&self) {
        if let Some(asked) = &mut *self.asked.lock().await {
            asked.setup.forget_errors();
        }
    }

    pub(super) async fn login(&self) -> Result<Login> {
        let mut decision = self.login.lock().await;
        let request: pb::configure_provider::Request = match &*decision {
            Decision::Made(login) => return Ok(*login),
            Decision::Open(request) => decode(request.clone())?,
        };
        let server = self.server.clone();
        let login = tokio::task::spawn_blocking(move || server.login(request.config)).await?;
        *decision = Decision::Made(login);
        Ok(login)
    }

    /// Runs `configure` if it has not run, and gives the fallback what that passes on.
    pub(super) async fn configure(&self, fallback: &Session) -> Result<()> {
        let mut asked = self.asked.lock().await;
        let Some(Asked { uri, setup }) = &mut *asked else {
            return Ok(());
        };
        let uri = &*uri;
        setup
            .replay(
                |_, request| async move { Ok(self.server.reply(uri, request, None).await.into()) },
            )
            .await?;
        match self.server.take_passed_on() {
            Some(passed_on) => fallback.rewrite(&passed_on).await,
            None => Ok(()),
        }
    }

    /// None while `configure` runs, for which a forwarded call need not wait.
    pub(super) fn take_warnings(&self) -> Vec<pb::Diagnostic> {
        let asked = self.asked.try_lock().ok();
        asked
            .and_then(|mut it| Some(it.as_mut()?.setup.take_warnings()))
            .unwrap_or_default()
    }
}
