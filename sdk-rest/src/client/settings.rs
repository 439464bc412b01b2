use super::credentials::Credentials;
use super::transport::Network;
use super::{Client, Paging, Reply, Shared, Transport, tls};
use reqwest::{Url, redirect};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;
use tfsdk::{Error, Result, ResultExt};

/// The settings of a [`Client`]. Proxies come from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
#[must_use]
pub struct ClientBuilder {
    base_url: String,
    user_agent: String,
    pub(super) credentials: Credentials,
    tls: tls::Settings,
    timeout: Duration,
    transport: Option<Box<dyn Transport>>,
    wrapper: Option<Wrapper>,
    settings: Settings,
}

type Wrapper = Box<dyn FnOnce(Box<dyn Transport>) -> Box<dyn Transport> + Send>;

/// Those that each request consults.
pub(super) struct Settings {
    pub(super) between_requests: Duration,
    pub(super) reply_limit: usize,
    pub(super) idempotency_header: Option<String>,
    pub(super) health_path: Option<String>,
    pub(super) is_gone: Option<fn(&Reply) -> bool>,
    pub(super) paging: Option<Paging>,
    pub(super) allows_batches: bool,
    pub(super) parameters: BTreeMap<String, String>,
}

impl ClientBuilder {
    pub(super) fn new(base_url: String) -> Self {
        Self {
            base_url,
            user_agent: concat!("tfsdk-rest/", env!("CARGO_PKG_VERSION")).into(),
            credentials: Credentials::default(),
            tls: tls::Settings::default(),
            timeout: Duration::from_secs(60),
            transport: None,
            wrapper: None,
            settings: Settings {
                between_requests: Duration::ZERO,
                reply_limit: 32 << 20,
                idempotency_header: None,
                health_path: None,
                is_gone: None,
                paging: None,
                allows_batches: true,
                parameters: BTreeMap::new(),
            },
        }
    }

    /// Sends a parameter in the query of every request that lacks it, such as `api-version`.
    pub fn query(mut self, name: &str, value: impl Display) -> Self {
        self.credentials
            .query
            .push((name.to_owned(), value.to_string()));
        self
    }

    /// The value of a path's parameter, such as `project`, for each resource whose user leaves that out.
    pub fn parameter(mut self, name: &str, value: impl Display) -> Self {
        self.settings
            .parameters
            .insert(name.to_owned(), value.to_string());
        self
    }

    /// Sends a header with every request.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        // A token that was read from a file ends in a line break.
        self.credentials
            .headers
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
        self.tls.authorities.extend(without_bom(pem.as_ref()));
        self.tls.authorities.push(b'\n');
        self
    }

    /// Shows servers this certificate, with any that follow it, and its key. Both are PEM text.
    pub fn client_certificate(
        mut self,
        certificate: impl AsRef<[u8]>,
        key: impl AsRef<[u8]>,
    ) -> Self {
        self.tls.identity = Some([certificate.as_ref(), key.as_ref()].map(without_bom));
        self
    }

    /// The name that the server's certificate must have, if not the one in its address.
    pub fn server_name(mut self, name: &str) -> Self {
        self.tls.server_name = Some(name.trim().to_owned());
        self
    }

    /// `true` trusts any server, so that anyone on the way can read the credentials. Leave it to your users.
    pub fn skip_verification(mut self, is_skipped: bool) -> Self {
        self.tls.trusts_any = is_skipped;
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

    /// `false` reads each object by itself, also where a resource says `batch` or is an entry of a parent. That is quicker for a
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

    /// Sends every request through what `wrap` makes of the network, such as a transport that notes them.
    pub fn wrap_transport<T: Transport>(
        mut self,
        wrap: impl FnOnce(Box<dyn Transport>) -> T + Send + 'static,
    ) -> Self {
        self.wrapper = Some(Box::new(|inner| Box::new(wrap(inner))));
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
            transport: self
                .wrapper
                .into_iter()
                .fold(transport, |inner, wrap| wrap(inner)),
            base,
            auth: self.credentials.into_auth()?,
            settings: self.settings,
            pace: Default::default(),
            wordings: Default::default(),
            writes: Default::default(),
            operations: Default::default(),
        })))
    }

    fn network(&self) -> Result<Network> {
        let http = reqwest::Client::builder()
            .user_agent(&self.user_agent)
            .redirect(redirect::Policy::none())
            .timeout(self.timeout)
            .tls_backend_preconfigured(tls::config(&self.tls)?);
        Ok(Network {
            http: http.build().summary("Cannot set up the HTTP client")?,
            reply_limit: self.settings.reply_limit,
        })
    }
}

fn without_bom(pem: &[u8]) -> Vec<u8> {
    pem.strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(pem)
        .to_vec()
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

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder").finish_non_exhaustive()
    }
}
