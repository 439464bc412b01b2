//! How each operation differs from the usual.

use super::Paging;
use crate::{Json, RustPath};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// What every operation can say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Endpoint {
    /// Another path.
    pub path: Option<String>,
    /// Another method.
    pub method: Option<Method>,
    /// Where its reply has the object.
    pub envelope: Option<String>,
    /// What the body has besides the fields, by its place.
    pub body: BTreeMap<String, Extra>,
    /// Parameters for the query. A field that is here is not in the body.
    pub query: BTreeMap<String, Extra>,
    /// The same for headers.
    pub headers: BTreeMap<String, Extra>,
    /// Of its body, if not the resource's.
    pub media_type: Option<String>,
    /// The author's own handler.
    pub with: Option<RustPath>,
}

impl Endpoint {
    /// Its tables of extras, each by its name.
    pub fn extras_mut(&mut self) -> [(&'static str, &mut BTreeMap<String, Extra>); 3] {
        [
            ("body", &mut self.body),
            ("query", &mut self.query),
            ("headers", &mut self.headers),
        ]
    }

    /// Whether this field goes in the query or a header.
    pub fn has_outside_body(&self, name: &str) -> bool {
        let mut extras = self.query.values().chain(self.headers.values());
        extras.any(|it| matches!(it, Extra::Field { field } if field == name))
    }
}

/// Of a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs, reason = "they are HTTP's own")]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An entry of a body that is no field's own, a parameter or a header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Extra {
    /// The value of a field.
    Field {
        /// Its name.
        field: String,
    },
    /// This value.
    Constant(Json),
}

/// The options in `create(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Create {
    /// Its request.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// It takes over an object that already has its name.
    pub adopt: bool,
}

/// The options in `read(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Read {
    /// Its request.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// The API has no way to get one object.
    pub from_list: bool,
    /// The API has no way to show it at all, so the state is taken on trust.
    pub never: bool,
}

/// The options in `update(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Update {
    /// Its request.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// What it sends.
    pub style: UpdateStyle,
    /// The parameter that lists what it changes: in the query, or beside a `request_envelope`.
    pub mask: Option<String>,
}

/// The options in `delete(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delete {
    /// Its request.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// The API has no way to delete it.
    pub forget: bool,
}

/// The options in `list(…)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct List {
    /// Its request.
    #[serde(flatten)]
    pub endpoint: Endpoint,
    /// Where a reply has the items.
    pub items: Option<String>,
    /// If not as the client says.
    pub paging: Option<Paging>,
    /// Users get no list resource.
    pub hidden: bool,
}

/// What an update sends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UpdateStyle {
    /// A PATCH of every field that can be updated, which is right whether the API merges or replaces.
    #[default]
    Full,
    /// A PATCH of the fields that have changed.
    Merge,
    /// A PUT of every argument.
    Replace,
    /// A PUT of what a GET gives, with every argument laid over it.
    Overlay,
    /// A PATCH that lists the changes, as in RFC 6902.
    JsonPatch,
}

impl UpdateStyle {
    /// The one that it has unless the update says another.
    pub fn method(self) -> Method {
        match self {
            Self::Full | Self::Merge | Self::JsonPatch => Method::Patch,
            Self::Replace | Self::Overlay => Method::Put,
        }
    }
}

/// What to wait for after a create, update or delete.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wait {
    /// Where the polled reply has its status.
    pub status: String,
    /// The statuses that end the wait.
    pub ready: Vec<Json>,
    /// Those that end it with an error.
    pub failed: Vec<Json>,
    /// What to poll, if not the object.
    pub operation: Option<OperationAt>,
    /// Where the finished operation has the object.
    pub result: Option<String>,
}

/// Where a job is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OperationAt {
    /// `Operation-Location` or `Location` says.
    Header,
    /// At this path, whose parameters are places in the reply.
    #[serde(untagged)]
    Path(String),
}
