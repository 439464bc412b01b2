use super::retry::Repetition;
use super::signs::Signs;
use super::{Absence, Arrays, Client, Reply, body};
use crate::document::Document;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, StatusCode, Url};
use serde::Serialize;
use std::fmt::{self, Display};
use tfsdk::{Context, Result};

/// A request that is about to be sent. See [`Client::request`].
#[derive(Clone)]
#[must_use = "nothing is sent until `send` or `find` is called"]
pub struct Request {
    pub(super) client: Client,
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(super) body: Option<Document>,
    media_type: String,
    pub(crate) arrays: Arrays,
    pub(crate) signs: Signs,
    headers: HeaderMap,
    pub(super) repetition: Repetition,
    pub(super) purpose: Purpose,
    /// The parameters in its path. A write is not redirected to a path that lacks one.
    pub(super) names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Api,
    /// It gets the credentials, and so has none.
    Login,
}

impl Request {
    pub(super) fn new(client: Client, method: Method, url: Url) -> Self {
        let repetition = if method.is_idempotent() {
            Repetition::Harmless
        } else {
            Repetition::Harmful
        };
        Self {
            client,
            method,
            url,
            body: None,
            media_type: body::JSON.to_owned(),
            arrays: Arrays::Indexed,
            signs: Signs::default(),
            headers: HeaderMap::new(),
            repetition,
            purpose: Purpose::Api,
            names: Vec::new(),
        }
    }

    /// The same for two requests only if they ask the same. It may hold secrets.
    pub(crate) fn question(&self) -> String {
        let asked = (&self.method, self.url.as_str(), &self.headers, &self.body);
        format!("{asked:?}")
    }

    pub(super) fn with_url(self, url: Url) -> Self {
        Self { url, ..self }
    }

    pub(super) fn logging_in(mut self) -> Self {
        self.purpose = Purpose::Login;
        self.repeatable()
    }

    // A block comment, so that the manual can quote the example.
    /**
    Sends this as the body.

    ```
    # use {serde_json::json, tfsdk::prelude::*, tfsdk_rest::{Client, Method}};
    # struct Server { id: String, size: u32 }
    # impl Server { async fn resize<P: Configure<Client = Client>>(&self, cx: &Context<P>) -> Result<()> {
    let request = cx.client().request(Method::POST, "/servers/{}/resize", &[&self.id])?;
    request.json(&json!({"size": self.size}))?.send(cx).await?;
    # Ok(()) } }
    ```
    */
    pub fn json(self, body: &impl Serialize) -> Result<Self> {
        Ok(self.json_document(Document::parse(&serde_json::to_vec(body)?)?))
    }

    /// Sends an object as a URL-encoded form, with nested names like `rules[0][port]`.
    pub fn form(self, body: &impl Serialize) -> Result<Self> {
        Ok(self.json(body)?.media_type(body::FORM))
    }

    pub(crate) fn json_document(mut self, body: Document) -> Self {
        self.body = Some(body);
        self
    }

    /// Sends the body as this: a form, `multipart/form-data`, or else JSON under this name.
    pub fn media_type(mut self, name: &str) -> Self {
        self.media_type = name.to_owned();
        self
    }

    /// Adds a parameter to the query.
    pub fn query(mut self, name: &str, value: impl Display) -> Self {
        self.url
            .query_pairs_mut()
            .append_pair(name, &value.to_string());
        self
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        self.headers.insert(
            HeaderName::from_bytes(name.as_bytes())?,
            HeaderValue::from_str(value)?,
        );
        Ok(self)
    }

    /// Says that this POST or PATCH does no harm if it is carried out twice, so that it is repeated
    /// after a passing failure, as other methods are.
    pub fn repeatable(mut self) -> Self {
        self.repetition = Repetition::Harmless;
        self
    }

    /// Whatever its method, it is sent again only if the API has said that it did nothing.
    pub(crate) fn once(mut self) -> Self {
        self.repetition = Repetition::Harmful;
        self
    }

    /// Sends it, backing off after a passing failure. Any status but success is an error, whose cause
    /// is an [`ApiError`](crate::ApiError).
    pub async fn send<P>(self, cx: &Context<P>) -> Result<Reply> {
        let reply = self
            .exchange(cx)
            .await
            .map_err(|failed| failed.explained(&self))?;
        self.result_of(reply, cx).await
    }

    /// Like [`send`](Self::send), but `None` if the API itself says that the object does not exist.
    pub async fn find<P>(self, cx: &Context<P>) -> Result<Option<Reply>> {
        self.look(Absence::NeedsProof, cx).await
    }

    /// After a 303 the request is done, so only the GET of its result may be repeated.
    pub(super) async fn result_of<P>(&self, reply: Reply, cx: &Context<P>) -> Result<Reply> {
        let Some(location) = reply
            .location()
            .filter(|_| reply.status() == StatusCode::SEE_OTHER)
        else {
            return self.accepted(reply);
        };
        let result = async {
            let reply = self.client.follow(&reply, location)?.exchange(cx).await;
            reply.map_err(|failed| failed.error)?.into_success()
        };
        result.await.map_err(|error| {
            error.detail(format!(
                "{self:?} was carried out, so what it made may exist, at {location}."
            ))
        })
    }

    pub(super) fn to_http(&self, credentials: &HeaderMap) -> Result<http::Request<Vec<u8>>> {
        let (auth, is_to_api) = (&self.client.0.auth, self.purpose == Purpose::Api);
        let mut url = self.url.clone();
        for (name, value) in auth.query.iter().filter(|_| is_to_api) {
            if self.url.query_pairs().all(|(own, _)| own != **name) {
                url.query_pairs_mut().append_pair(name, value);
            }
        }
        let mut request = http::Request::builder()
            .method(&self.method)
            .uri(&url[..url::Position::AfterQuery])
            .header(ACCEPT, "application/json");
        let mut bytes = Vec::new();
        if let Some(body) = &self.body {
            let (media_type, encoded) = body::encode(body, &self.media_type, self.arrays)?;
            (request, bytes) = (request.header(CONTENT_TYPE, media_type), encoded);
        }
        let mut request = request.body(bytes)?;
        request.headers_mut().extend(credentials.clone());
        request.headers_mut().extend(self.headers.clone());
        if let Some(sign) = auth.signer.as_ref().filter(|_| is_to_api) {
            sign(&mut request)?;
        }
        Ok(request)
    }
}

/// Leaves out the query, headers and body, which may be secret.
impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.url.path())
    }
}
