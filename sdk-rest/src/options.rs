//! The options of `#[rest(…)]`, as data. The macro fills these in.
#![allow(missing_docs)]

use crate::Paging;
use reqwest::Method;
use serde_json::Value as Json;

/// The options on the struct.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Of one object.
    pub path: &'static str,
    pub case: Case,
    pub clear: Clear,
    pub zero_is_unset: bool,
    /// Where a reply has the object.
    pub envelope: &'static str,
    /// Where a request has it.
    pub request_envelope: &'static str,
    /// Bodies are URL-encoded forms.
    pub form: bool,
    /// It always exists, so a create is an update, and a delete only forgets it.
    pub singleton: bool,
    /// Reads share a listing.
    pub batch: bool,
    pub create: Endpoint,
    pub read: Endpoint,
    pub update: Endpoint,
    pub delete: Endpoint,
    pub list: Endpoint,
    pub update_style: UpdateStyle,
    /// A create takes over an object that already has its name.
    pub adopts: bool,
    /// The API has no way to get one object.
    pub read_from_list: bool,
    /// The API has no way to delete it.
    pub forget: bool,
    /// `read` is the author's own, which an import must not go round.
    pub has_own_read: bool,
    pub items: Option<&'static str>,
    pub paging: Option<Paging>,
    pub wait: Option<Wait>,
}

/// How one operation differs from the usual.
#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    pub path: Option<&'static str>,
    pub method: Option<Method>,
    pub envelope: Option<&'static str>,
    /// What the body has besides the fields, by its place.
    pub body: Vec<(&'static str, Extra)>,
}

#[derive(Clone, Debug)]
pub enum Extra {
    Constant(Json),
    /// The value of this attribute.
    Field(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Case {
    #[default]
    Snake,
    Camel,
    Pascal,
    Kebab,
}

/// What an update sends for an argument that has been removed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Clear {
    #[default]
    Null,
    Zero,
    Omit,
}

/// What to wait for after a create, update or delete.
#[derive(Clone, Debug, Default)]
pub struct Wait {
    /// Where the polled reply has its status.
    pub status: &'static str,
    pub ready: Vec<Json>,
    pub failed: Vec<Json>,
    /// What to poll, if not the object.
    pub operation: Option<OperationAt>,
    /// Where the finished operation has the object.
    pub result: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum OperationAt {
    /// Its parameters are places in the reply.
    Path(&'static str),
    /// `Operation-Location` or `Location`.
    Header,
}

/// The options on a field.
#[derive(Clone, Debug, Default)]
pub struct FieldOptions {
    /// Its place in requests and replies.
    pub name: Option<&'static str>,
    /// Its place in replies.
    pub read: Option<&'static str>,
    pub sent: Sent,
    pub clear: Option<Clear>,
    pub to_wire: Option<fn(Json) -> Json>,
    pub from_wire: Option<fn(Json) -> Json>,
}

/// Which requests have a field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sent {
    #[default]
    AsUsual,
    CreateOnly,
    UpdateOnly,
    /// Every create and update, whatever else is true of it.
    Always,
    /// It is neither sent nor read.
    Skip,
}
