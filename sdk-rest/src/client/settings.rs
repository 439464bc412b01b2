use super::auth::{Auth, ClientCredentials};
use super::transport::Network;
use super::{Client, Paging, Reply, Shared, Transport, tls};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Url, redirect};
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;
use tfsdk::{Error, Result, ResultExt};

/// The settings of a [`Client`]. Proxies come from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
#[must_use]
pub struct ClientBuilder {
    base_url: String,
    user_agent: String,
    headers: Vec<(String, String)>,
    secrets: Vec<String>,
    oauth2: Option<ClientCredentials>,
    authorities: Vec<u8>,
    timeout: Duration,
    transport: Option<Box<dyn Transport>>,
    settings: Settings,
}

/// Those that each request consults.
pub(super) struct Settings {
    pub(super) between_requests: Duration,
    pub(super) reply_limit: usize,
    pub(super) idempotency_header: Option<String>,
    pub(super) health_path: Option<String>,
    pub(super) is_gone: Option<fn(&Reply) -> bool>,
    pub(super) paging: Option<Paging>,
    pub(super) allows_batches: bool,
}

impl ClientBuilder {
    pub(super) fn new(base_url: String) -> Self {
        Self {
            base_url,
            user_agent: concat!("tfsdk-rest/", env!("CARGO_PKG_VERSION")).into(),
            headers: Vec::new(),
            secrets: Vec::new(),
            oauth2: None,
            authorities: Vec::new(),
            timeout: Duration::from_secs(60),
            transport: None,
            settings: Settings {
                between_requests: Duration::ZERO,
                reply_limit: 32 << 20,
                idempotency_header: None,
                health_path: None,
                is_gone: None,
                paging: None,
                allows_batches: true,
            },
        }
    }

    /// Sends `Authorization: Bearer …`.
    pub fn bearer(self, token: &str) -> Self {
        self.secret_header(AUTHORIZATION.as_str(), &format!("Bearer {}", token.trim()))
    }

    /// Sends `Authorization: Basic …`.
    pub fn basic(mut self, user: &str, password: &str) -> Self {
        self.secrets.push(password.to_owned());
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        self.secret_header(AUTHORIZATION.as_str(), &format!("Basic {encoded}"))
    }

    /// Sends a header that holds a credential, such as `X-API-Key`.
    pub fn secret_header(mut self, name: &str, value: &str) -> Self {
        let without_scheme = value.split_whitespace().last().unwrap_or_default();
        self.secrets.push(without_scheme.to_owned());
        self.header(name, value)
    }

    /// Gets bearer tokens by OAuth 2.0's client credentials, and a new one when one expires. `token_url`
    /// may be a path on the API's server.
    pub fn oauth2(
        mut self,
        token_url: impl Display,
        client_id: &str,
        client_secret: &str,
        scopes: &[&str],
    ) -> Self {
        self.secrets.push(client_secret.to_owned());
        self.oauth2 = Some(ClientCredentials {
            token_url: token_url.to_string(),
            client_id: client_id.to_owned(),
            client_secret: client_secret.to_owned(),
            scope: scopes.join(" "),
        });
        self
    }

    /// Sends a header with every request.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        // A token that was read from a file ends in a line break.
        self.headers
            .push((name.to_owned(), value.trim().to_owned()));
        self
    }

    /// Sets the `User-Agent`.
    pub fn user_agent(mut self, user_agent: impl Into<String>) -> Self {
        self.user_agent = user_agent.into();
        self
    }

    /// Trusts the certificates in this PEM text, beside the system's.
    pub fn certificate_authority(mut self, pem: impl AsRef<[u8]>) -> Self {
        let pem = pem.as_ref();
        self.authorities
            .extend(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem));
        self.authorities.push(b'\n');
        self
    }

    /// Limits each attempt at a request. The default is a minute.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = limit;
        self
    }

    /// Spaces requests evenly, so that there are at most this many in each `period`. Zero is no limit.
    pub fn rate_limit(mut self, requests: u32, period: Duration) -> Self {
        self.settings.between_requests = period.checked_div(requests).unwrap_or_default();
        self
    }

    /// The most bytes that a reply may have. The default is 32 MiB.
    pub fn reply_limit(mut self, bytes: usize) -> Self {
        self.settings.reply_limit = bytes;
        self
    }

    /// Says that the API takes a key in this header, such as `Idempotency-Key`, and never carries out
    /// two POSTs that have the same one. They can then be repeated.
    pub fn idempotency_header(mut self, name: &str) -> Self {
        self.settings.idempotency_header = Some(name.to_owned());
        self
    }

    /// A path that always answers a GET with JSON, such as `/version`. It is asked before a 404
    /// is taken to mean that an object is gone.
    pub fn health_path(mut self, path: &str) -> Self {
        self.settings.health_path = Some(path.to_owned());
        self
    }

    /// Decides by itself which failed replies mean that the object is gone.
    pub fn gone_if(mut self, is_gone: fn(&Reply) -> bool) -> Self {
        self.settings.is_gone = Some(is_gone);
        self
    }

    /// How the API's lists are paged, unless a resource says otherwise. By default, links to a next page are followed.
    pub fn paging(mut self, paging: Paging) -> Self {
        self.settings.paging = Some(paging);
        self
    }

    /// `false` reads each object by itself, also where a resource says `batch`. That is quicker for a
    /// workspace that has a few objects of a long list, so consider giving users the choice.
    pub fn batch_reads(mut self, is_allowed: bool) -> Self {
        self.settings.allows_batches = is_allowed;
        self
    }

    /// Sends every request through this, and not over the network.
    pub fn transport(mut self, transport: impl Transport) -> Self {
        self.transport = Some(Box::new(transport));
        self
    }

    /// Checks the settings. It sends nothing.
    pub fn build(mut self) -> Result<Client> {
        let base = parse_base(&self.base_url)?;
        let transport = match self.transport.take() {
            Some(transport) => transport,
            None => Box::new(self.network()?),
        };
        Ok(Client(Arc::new(Shared {
            transport,
            base,
            auth: Auth::new(parse_headers(&self.headers)?, self.oauth2, self.secrets),
            settings: self.settings,
            pace: Default::default(),
            wordings: Default::default(),
            operations: Default::default(),
        })))
    }

    fn network(&self) -> Result<Network> {
        let http = reqwest::Client::builder()
            .user_agent(&self.user_agent)
            .redirect(redirect::Policy::none())
            .timeout(self.timeout)
            .tls_backend_preconfigured(tls::config(&self.authorities)?);
        Ok(Network {
            http: http.build().summary("Cannot set up the HTTP client")?,
            reply_limit: self.settings.reply_limit,
        })
    }
}

/// No message quotes it, since it may hold a password.
fn parse_base(text: &str) -> Result<Url> {
    let invalid = |advice: &str| Error::new("Invalid API address").detail(advice);
    let url = Url::parse(text.trim())
        .ok()
        .filter(|it| matches!(it.scheme(), "http" | "https"));
    let url =
        url.ok_or_else(|| invalid("Write a URL that starts with `https://` or `http://`."))?;
    if !url.username().is_empty()
        || url.password().is_some()
        || url.query().is_some()
        || url.fragment().is_some()
    {
        return Err(invalid(
            "It must have no user, password, `?` or `#`. Give credentials by their own arguments.",
        ));
    }
    Ok(url)
}

fn parse_headers(given: &[(String, String)]) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in given {
        let mut value = HeaderValue::from_str(value)
            .summary(format!("The value of the `{name}` header is invalid"))?;
        value.set_sensitive(true);
        headers.insert(HeaderName::from_bytes(name.as_bytes())?, value);
    }
    Ok(headers)
}

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder").finish_non_exhaustive()
    }
}
