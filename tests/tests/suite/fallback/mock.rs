//! A fallback that answers from a table, and notes its calls. It is served by the test's own
//! process, and the program that is launched only says where.

use super::write_script;
use crate::FIXTURE;
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http2;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::{self, File};
use std::sync::{Arc, Mutex};
use tempfile::TempDir;
use tfsdk_tests::client::{Client, framed};
use tfsdk_tests::process::{Process, command};
use tokio::net::UnixListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;
use tokio_rustls::rustls::{ServerConfig, crypto};

const UNIMPLEMENTED: u16 = 12;

#[derive(Default)]
struct Script {
    replies: BTreeMap<String, Vec<u8>>,
    calls: Vec<(String, Bytes)>,
}

/// A provider that forwards everything to a mock, which speaks protocol 5.
pub(super) struct Mocked {
    pub(super) client: Client,
    pub(super) process: Process,
    script: Arc<Mutex<Script>>,
    folder: TempDir,
}

impl Mocked {
    pub(super) async fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let socket = folder.path().join("socket");
        let (acceptor, certificate) = tls();
        let program = folder.path().join("program");
        let handshake = format!("1|5|unix|{}.$$|grpc|{certificate}", socket.display());
        // Each launch has a name of its own for the socket, since the provider removes that.
        let link = format!("ln '{0}' '{0}'.$$", socket.display());
        write_script(
            &program,
            &format!("echo $$ >child; {link}; echo \"{handshake}\"; exec sleep 600"),
        );
        let script = Arc::default();
        tokio::spawn(serve(
            UnixListener::bind(socket).unwrap(),
            acceptor,
            Arc::clone(&script),
        ));

        let mut launch = command(FIXTURE);
        launch
            .env("FX_RELEASE", "forwarding")
            .env("TFSDK_FALLBACK", program)
            .stderr(File::create(folder.path().join("stderr")).unwrap());
        let process = Process::start(&mut launch);
        Self {
            client: process.connect().await,
            process,
            script,
            folder,
        }
    }

    /// A method with no reply is not served.
    pub(super) fn reply(&self, method: &str, message: impl Into<Vec<u8>>) {
        let mut script = self.script.lock().unwrap();
        script.replies.insert(method.into(), message.into());
    }

    /// What the provider has written for the host's log.
    pub(super) fn stderr(&self) -> String {
        fs::read_to_string(self.folder.path().join("stderr")).unwrap()
    }

    pub(super) fn take_calls(&self) -> Vec<(String, Bytes)> {
        std::mem::take(&mut self.script.lock().unwrap().calls)
    }

    pub(super) fn take_methods(&self) -> Vec<String> {
        self.take_calls().into_iter().map(|it| it.0).collect()
    }
}

fn tls() -> (TlsAcceptor, String) {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
    #[allow(
        deprecated,
        reason = "the provider offers no post-quantum key exchange either"
    )]
    let config = ServerConfig::builder_with_provider(crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.der().clone()], key)
        .unwrap();
    let certificate = BASE64_STANDARD_NO_PAD.encode(made.cert.der());
    (Arc::new(config).into(), certificate)
}

async fn serve(listener: UnixListener, acceptor: TlsAcceptor, script: Arc<Mutex<Script>>) {
    while let Ok((socket, _)) = listener.accept().await {
        let secured = TokioIo::new(acceptor.accept(socket).await.unwrap());
        let script = script.clone();
        let service = hyper::service::service_fn(move |request| answer(request, script.clone()));
        tokio::spawn(http2::Builder::new(TokioExecutor::new()).serve_connection(secured, service));
    }
}

async fn answer(
    request: Request<Incoming>,
    script: Arc<Mutex<Script>>,
) -> hyper::Result<Response<impl Body<Data = Bytes, Error = Infallible>>> {
    let path = request.uri().path().to_owned();
    let message = request.collect().await?.to_bytes().slice(5..);
    let mut script = script.lock().unwrap();
    let (service, method) = path.rsplit_once('/').unwrap();
    if service == "/tfplugin5.Provider" {
        script.calls.push((method.to_owned(), message));
    }
    let (status, body) = match script.replies.get(method) {
        Some(reply) => (0, framed(reply)),
        None => (UNIMPLEMENTED, Vec::new()),
    };
    let mut trailers = HeaderMap::new();
    trailers.insert("grpc-status", status.into());
    let trailers = std::future::ready(Some(Ok(trailers)));
    Ok(Response::new(Full::from(body).with_trailers(trailers)))
}
