//! The HTTP client. It knows nothing of schemas.

mod auth;
mod body;
mod complaint;
mod credentials;
mod error;
mod exchange;
mod gone;
mod login;
mod more;
mod pages;
mod reply;
mod request;
mod retry;
mod settings;
pub(crate) mod signs;
pub(crate) mod template;
mod tls;
mod transport;
mod writes;

pub use error::ApiError;
pub use pages::Pages;
pub use reply::Reply;
pub use request::Request;
pub use settings::ClientBuilder;
pub use transport::{NoReply, Sending, Transport};

pub(crate) use body::Arrays;
pub(crate) use complaint::Complaint;
pub(crate) use exchange::{Effect, Failed};
pub(crate) use gone::Absence;
pub(crate) use pages::{End, Remainder};

use crate::operations::Shared as SharedByOperations;
use auth::Auth;
use reqwest::{Method, Url};
use settings::Settings;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tfsdk_model::rest::Paging;
use tokio::time::Interval;

/// The client of one API. A provider's `configure` returns it, or a type that has `AsRef<Client>`.
///
/// ```
/// # fn configure(token: &str) -> tfsdk::Result<tfsdk_rest::Client> {
/// tfsdk_rest::Client::builder("https://api.example.com/v1").bearer(token).build()
/// # }
/// ```
#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    transport: Box<dyn Transport>,
    base: Url,
    auth: Auth,
    settings: Settings,
    /// Ticks when the rate limit allows another request.
    pace: tokio::sync::Mutex<Option<Interval>>,
    wordings: gone::Wordings,
    writes: writes::Writes,
    operations: SharedByOperations,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Client {
    /// Starts a client whose paths all follow `base_url`.
    pub fn builder(base_url: impl Display) -> ClientBuilder {
        ClientBuilder::new(base_url.to_string())
    }

    /// Starts a request. Each `{…}` in `path` takes the next of `parameters`, escaped.
    ///
    /// ```
    /// # use tfsdk_rest::{Client, Method};
    /// # async fn star<P>(client: &Client, cx: &tfsdk::Context<P>) -> tfsdk::Result<()> {
    /// client.request(Method::PUT, "/starred/{owner}/{repo}", &[&"acme", &"a/b"])?.send(cx).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn request(
        &self,
        method: Method,
        path: &str,
        parameters: &[&dyn Display],
    ) -> tfsdk::Result<Request> {
        let mut parameters = parameters.iter();
        self.request_with(method, path, |name| {
            let next = parameters.next().map(ToString::to_string);
            Ok(next.ok_or_else(|| format!("the request has no parameter for `{{{name}}}`"))?)
        })
    }

    pub(crate) fn request_with(
        &self,
        method: Method,
        path: &str,
        mut value_of: impl FnMut(&str) -> tfsdk::Result<String>,
    ) -> tfsdk::Result<Request> {
        let mut names = Vec::new();
        let path = template::render(path, |parameter| {
            value_of(parameter).inspect(|name| names.push(name.clone()))
        })?;
        let mut request = Request::new(self.clone(), method, self.url(&path)?);
        request.names = names;
        Ok(request)
    }

    fn url(&self, path: &str) -> tfsdk::Result<Url> {
        let base = self.0.base.as_str().trim_end_matches('/');
        Ok(Url::parse(&format!(
            "{base}/{}",
            path.strip_prefix('/').unwrap_or(path)
        ))?)
    }

    /// What comes before each path, with no slash at its end.
    pub(crate) fn base_path(&self) -> &str {
        self.0.base.path().trim_end_matches('/')
    }

    /// A GET of a link that the API gave, as an absolute URL or one relative to the request that got it.
    pub(crate) fn follow(&self, from: &Reply, link: &str) -> tfsdk::Result<Request> {
        Ok(Request::new(
            self.clone(),
            Method::GET,
            self.own_url(&from.url, link)?,
        ))
    }

    /// Refuses another origin, which would be given the credentials.
    fn own_url(&self, from: &Url, link: &str) -> tfsdk::Result<Url> {
        let url = from.join(link)?;
        let (found, own) = (url.origin(), self.0.base.origin());
        if found == own {
            return Ok(url);
        }
        let (found, own) = (found.ascii_serialization(), own.ascii_serialization());
        Err(tfsdk::Error::new("The API points to another server").detail(format!(
            "{own} sent the provider on to {found}, which must not be given the credentials. If that is the \
             API's real address, configure the provider with it."
        )))
    }

    pub(crate) fn shared(&self) -> &SharedByOperations {
        &self.0.operations
    }

    /// The provider's own value for a parameter of paths.
    pub(crate) fn parameter(&self, name: &str) -> Option<&str> {
        self.0.settings.parameters.get(name).map(String::as_str)
    }

    pub(crate) fn writes(&self) -> &writes::Writes {
        &self.0.writes
    }

    pub(crate) fn allows_batches(&self) -> bool {
        self.0.settings.allows_batches
    }
}

impl AsRef<Self> for Client {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("base", &self.0.base.as_str())
            .finish_non_exhaustive()
    }
}
