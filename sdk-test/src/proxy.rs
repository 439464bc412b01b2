//! A proxy on loopback, which passes each request on to one API and notes those that may write.

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{HOST, TRANSFER_ENCODING};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use std::error::Error;
use std::sync::{Arc, Mutex};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

/// Headers are not kept, since they hold credentials.
#[derive(Clone)]
pub(crate) struct Write {
    pub(crate) method: String,
    /// Without the query, for the same reason.
    pub(crate) path: String,
    /// Text, if it is no JSON.
    pub(crate) body: Value,
}

pub(crate) struct Proxy {
    /// The API's, with this proxy for its origin.
    pub(crate) address: String,
    relay: Arc<Relay>,
    _runtime: Runtime,
}

struct Relay {
    origin: String,
    client: reqwest::Client,
    writes: Mutex<Vec<Write>>,
}

type Failure = Box<dyn Error + Send + Sync>;

impl Proxy {
    /// `api` may lack its scheme, if that is `http`.
    pub(crate) fn start(api: &str) -> Result<Self, Failure> {
        let api = reqwest::Url::parse(&if api.contains("://") {
            api.to_owned()
        } else {
            format!("http://{api}")
        })?;
        // It fails only if there is one already.
        #[allow(
            deprecated,
            reason = "providers offer no post-quantum key exchange either"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let relay = Arc::new(Relay {
            origin: api.origin().ascii_serialization(),
            client: reqwest::Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .build()?,
            writes: Mutex::default(),
        });
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let address = format!(
            "http://{}{}",
            listener.local_addr()?,
            api.path().trim_end_matches('/')
        );
        runtime.spawn(serve(listener, relay.clone()));
        Ok(Self {
            address,
            relay,
            _runtime: runtime,
        })
    }

    /// Those since this was last called.
    pub(crate) fn take_writes(&self) -> Vec<Write> {
        std::mem::take(&mut self.relay.writes.lock().expect("nothing panics under it"))
    }
}

async fn serve(listener: TcpListener, relay: Arc<Relay>) {
    while let Ok((socket, _)) = listener.accept().await {
        let relay = relay.clone();
        let service = hyper::service::service_fn(move |request| relay.clone().answer(request));
        tokio::spawn(
            hyper::server::conn::http1::Builder::new()
                .serve_connection(TokioIo::new(socket), service),
        );
    }
}

impl Relay {
    async fn answer(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Full<Bytes>>, hyper::http::Error> {
        match self.pass_on(request).await {
            Ok(response) => Ok(response),
            Err(_) => Response::builder()
                .status(StatusCode::BAD_GATEWAY)
                .body("the test's proxy cannot reach the API".into()),
        }
    }

    async fn pass_on(&self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Failure> {
        let (mut head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        if !head.method.is_safe() {
            let as_text = |_| {
                Some(String::from_utf8_lossy(&body))
                    .filter(|it| !it.is_empty())
                    .into()
            };
            self.writes
                .lock()
                .expect("nothing panics under it")
                .push(Write {
                    method: head.method.to_string(),
                    path: head.uri.path().to_owned(),
                    body: serde_json::from_slice(&body).unwrap_or_else(as_text),
                });
        }
        head.headers.remove(HOST);
        head.headers.remove(TRANSFER_ENCODING);
        let url = format!(
            "{}{}",
            self.origin,
            head.uri.path_and_query().map_or("/", |it| it.as_str())
        );
        let reply = self
            .client
            .request(head.method, url)
            .headers(head.headers)
            .body(body)
            .send()
            .await?;
        let (mut head, body) = Response::from(reply).into_parts();
        head.headers.remove(TRANSFER_ENCODING);
        Ok(Response::from_parts(
            head,
            Full::new(body.collect().await?.to_bytes()),
        ))
    }
}
