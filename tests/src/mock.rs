//! An HTTP server on loopback that answers as a test tells it to, and notes what it is asked.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use serde_json::Value as Json;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::{self, ServerConfig};

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: String,
    /// The path and query as they were sent; the whole URL if this server was taken for a proxy.
    pub target: String,
    pub body: String,
    pub at: Instant,
    headers: HeaderMap,
}

impl Asked {
    /// Such as `GET /notes/1`.
    pub fn line(&self) -> String {
        format!("{} {}", self.method, self.target)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|it| it.to_str().unwrap())
    }

    pub fn to_http(&self) -> Request<Vec<u8>> {
        let request = Request::builder().method(&*self.method).uri(&self.target);
        let mut request = request.body(self.body.clone().into()).unwrap();
        *request.headers_mut() = self.headers.clone();
        request
    }

    /// Null if there is no body.
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    /// `None` closes the connection instead.
    status: Option<u16>,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
    delay: Duration,
}

impl Answer {
    pub fn empty(status: u16) -> Self {
        Self {
            status: Some(status),
            headers: Vec::new(),
            body: Vec::new(),
            delay: Duration::ZERO,
        }
    }

    pub fn text(status: u16, content_type: &str, body: impl AsRef<[u8]>) -> Self {
        Self {
            body: body.as_ref().into(),
            ..Self::empty(status)
        }
        .header("content-type", content_type)
    }

    pub fn json(status: u16, body: Json) -> Self {
        Self::text(status, "application/json", body.to_string())
    }

    pub fn hang_up() -> Self {
        Self {
            status: None,
            ..Self::empty(0)
        }
    }

    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.into(), value.to_string()));
        self
    }

    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

impl From<Response<String>> for Answer {
    fn from(response: Response<String>) -> Self {
        let (head, body) = response.into_parts();
        let answer = Self {
            body: body.into(),
            ..Self::empty(head.status.as_u16())
        };
        head.headers.iter().fold(answer, |answer, (name, value)| {
            answer.header(name.as_str(), value.to_str().unwrap())
        })
    }
}

struct Script {
    answer: Box<dyn FnMut(&Asked) -> Answer + Send>,
    asked: Vec<Asked>,
}

pub struct Mock {
    pub url: String,
    script: Arc<Mutex<Script>>,
    /// Dropping it stops the server.
    _running: oneshot::Sender<()>,
}

impl Mock {
    pub fn start(answer: impl FnMut(&Asked) -> Answer + Send + 'static) -> Self {
        Self::listen(None, Box::new(answer))
    }

    /// Gives these answers in turn, and the last for ever.
    pub fn in_turn<const N: usize>(answers: [Answer; N]) -> Self {
        let last = answers[N - 1].clone();
        let mut answers = answers.into_iter();
        Self::start(move |_| answers.next().unwrap_or_else(|| last.clone()))
    }

    /// Also returns its certificate in PEM, which no system trusts.
    pub fn with_tls(answer: Answer) -> (Self, String) {
        let names = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]);
        Self::with_certificate(names.unwrap(), answer)
    }

    pub fn with_certificate(params: rcgen::CertificateParams, answer: Answer) -> (Self, String) {
        Self::with_clients(params, WebPkiClientVerifier::no_client_auth(), answer)
    }

    /// Like [`with_tls`](Self::with_tls), for only the client that has this certificate.
    pub fn demanding(client: CertificateDer<'static>, answer: Answer) -> (Self, String) {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(client).unwrap();
        let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), cryptography());
        let names = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]);
        Self::with_clients(names.unwrap(), clients.build().unwrap(), answer)
    }

    fn with_clients(
        params: rcgen::CertificateParams,
        clients: Arc<dyn ClientCertVerifier>,
        answer: Answer,
    ) -> (Self, String) {
        let key = rcgen::KeyPair::generate().unwrap();
        let certificate = params.self_signed(&key).unwrap();
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let config = ServerConfig::builder_with_provider(cryptography())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(clients)
            .with_single_cert(vec![certificate.der().clone()], key)
            .unwrap();
        let encoded = BASE64_STANDARD.encode(certificate.der());
        let pem = format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n");
        (
            Self::listen(
                Some(Arc::new(config).into()),
                Box::new(move |_| answer.clone()),
            ),
            pem,
        )
    }

    fn listen(tls: Option<TlsAcceptor>, answer: Box<dyn FnMut(&Asked) -> Answer + Send>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let script = Arc::new(Mutex::new(Script {
            answer,
            asked: Vec::new(),
        }));
        let (_running, stopped) = oneshot::channel();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        runtime.spawn(accept(listener, tls, script.clone()));
        std::thread::spawn(move || runtime.block_on(stopped));
        Self {
            url,
            script,
            _running,
        }
    }

    /// Takes the requests so far.
    pub fn asked(&self) -> Vec<Asked> {
        std::mem::take(&mut self.script.lock().unwrap().asked)
    }

    /// Takes the requests so far, as their lines.
    pub fn lines(&self) -> Vec<String> {
        self.asked().iter().map(Asked::line).collect()
    }

    /// Takes the requests so far, and gives those that are not a GET, with their bodies.
    pub fn writes(&self) -> Vec<(String, Json)> {
        let writes = self.asked().into_iter().filter(|it| it.method != "GET");
        writes.map(|it| (it.line(), it.json())).collect()
    }
}

#[allow(
    deprecated,
    reason = "the client has no post-quantum key exchange either"
)]
fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

async fn accept(
    listener: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    script: Arc<Mutex<Script>>,
) {
    listener.set_nonblocking(true).unwrap();
    let listener = tokio::net::TcpListener::from_std(listener).unwrap();
    while let Ok((connection, _)) = listener.accept().await {
        match &tls {
            None => serve(connection, script.clone()),
            Some(tls) => {
                if let Ok(connection) = tls.accept(connection).await {
                    serve(connection, script.clone());
                }
            }
        }
    }
}

fn serve(
    connection: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    script: Arc<Mutex<Script>>,
) {
    let service = service_fn(move |request| respond(request, script.clone()));
    tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(connection), service));
}

async fn respond(
    request: Request<Incoming>,
    script: Arc<Mutex<Script>>,
) -> anyhow::Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let asked = Asked {
        method: head.method.to_string(),
        target: head.uri.to_string(),
        body: String::from_utf8(body.collect().await?.to_bytes().into())?,
        at: Instant::now(),
        headers: head.headers,
    };
    let answer = {
        let mut script = script.lock().unwrap();
        script.asked.push(asked.clone());
        (script.answer)(&asked)
    };
    tokio::time::sleep(answer.delay).await;
    let status = answer.status.ok_or_else(|| anyhow::anyhow!("hanging up"))?;
    let mut response = Response::builder().status(status);
    for (name, value) in answer.headers {
        response = response.header(name, value);
    }
    Ok(response.body(answer.body.into())?)
}
