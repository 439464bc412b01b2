//! A resource, as its struct and its test will be written.

use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};
use tfsdk_model::rest::Rest;
use tfsdk_model::{Kind, Object, ResourceOptions};

#[derive(Clone, Default)]
pub(crate) struct Resource {
    pub(crate) kind: Kind,
    /// Without the provider's.
    pub(crate) name: String,
    pub(crate) type_name: String,
    /// Of the path at which it was found, by which the next run knows it.
    pub(crate) outline: String,
    pub(crate) object: Object,
    pub(crate) options: ResourceOptions,
    /// Paths name their parameters as the fields are named.
    pub(crate) rest: Rest,
    /// What `exercise` is told, by attribute.
    pub(crate) advice: BTreeMap<String, Advice>,
    /// Why its test is not run, if it is known to fail.
    pub(crate) unproven: Option<String>,
    /// The attributes that no import can give.
    pub(crate) unimportable: BTreeSet<String>,
    /// The fields whose example the mapping gives.
    pub(crate) own_examples: BTreeSet<String>,
    /// The foreign keys that the mapping names, by field.
    pub(crate) references: BTreeMap<String, Reference>,
    /// By the name of another type: the arguments that it has in this one's example.
    pub(crate) beside: BTreeMap<String, Json>,
    /// The fields that the items of its list have.
    pub(crate) listed: BTreeSet<String>,
    /// Those that it calls, each like `GET /zones`.
    pub(crate) operations: Vec<String>,
    pub(crate) guesses: Vec<String>,
    /// What the author must check before a release.
    pub(crate) decisions: Vec<String>,
    /// Whether one of its writes may answer before it has finished.
    pub(crate) may_be_pending: bool,
}

/// An attribute of another resource.
#[derive(Clone)]
pub(crate) struct Reference {
    pub(crate) resource: String,
    pub(crate) attribute: String,
}

#[derive(Clone)]
pub(crate) enum Advice {
    Skip,
    SkipImport,
    Values(Vec<Json>),
}

impl Resource {
    /// Such as `acme_`.
    pub(crate) fn type_prefix(&self) -> &str {
        self.type_name.strip_suffix(&self.name).unwrap_or_default()
    }

    /// With its texts as the macros will read them from the comments.
    pub(crate) fn model(&self) -> tfsdk_model::Resource {
        tfsdk_model::Resource {
            kind: self.kind,
            name: self.type_name.clone(),
            object: as_commented(&self.object),
            options: self.options.clone(),
            rest: Some(self.rest.clone()),
            ..Default::default()
        }
    }
}

pub(super) fn as_commented(object: &Object) -> Object {
    let mut object = Object {
        doc: crate::rust::doc_text(&object.doc),
        ..object.clone()
    };
    object.visit_mut(&mut |it| it.doc = crate::rust::doc_text(&it.doc));
    object
}
