//! The options of `#[rest(…)]`, and what follows from them. The manual has a row for each.

mod field;
mod login;
mod operation;
mod paging;
pub mod path;
pub mod place;
mod route;
mod sign;

pub use field::{Case, Clear, FieldOptions, Sent};
pub use login::Login;
pub use operation::{
    Create, Delete, Endpoint, Extra, List, Method, OperationAt, Read, Update, UpdateStyle, Wait,
};
pub use paging::{Paging, Scheme};
pub use route::{Route, Use};
pub use sign::Sign;

use crate::RustPath;
use crate::options::Mistake;
use serde::{Deserialize, Serialize};

/// The options on a struct.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rest {
    /// Of one object. After a `#` comes its place in the body at that path, if it is an entry there.
    pub path: String,
    /// How the API spells the fields' names.
    pub case: Case,
    /// What an update sends for an argument that has been removed.
    pub clear: Clear,
    /// A zero in a reply stands for an argument that is not set.
    pub zero_is_unset: bool,
    /// Where a reply has the object.
    pub envelope: String,
    /// Where a request has it.
    pub request_envelope: String,
    /// Bodies are URL-encoded forms.
    pub form: bool,
    /// A form has an array as one name that is repeated.
    pub repeat_keys: bool,
    /// Of bodies, and of replies if it is JSON.
    pub media_type: Option<String>,
    /// What says that the object does not exist, beside a 404.
    pub gone: Option<Sign>,
    /// What says that a request has failed, in spite of its status.
    pub failed: Option<Sign>,
    /// It always exists, so a create is an update, and a delete only forgets it.
    pub singleton: bool,
    /// Reads share a listing.
    pub batch: bool,
    /// How it is made.
    pub create: Create,
    /// How it is read.
    pub read: Read,
    /// How it is changed.
    pub update: Update,
    /// How it is deleted.
    pub delete: Delete,
    /// How it is listed, for users or for reads.
    pub list: Option<List>,
    /// What to wait for after a write.
    pub wait: Option<Wait>,
    /// Users get a data source of the same name.
    pub data_source: bool,
    /// The fields by which its data sources can search its list.
    pub find_by: Vec<String>,
    /// The name of a data source of all the objects of one parent.
    pub plural: Option<String>,
    /// The author's own import.
    pub import: Option<RustPath>,
    /// The author's plan hook.
    pub plan: Option<RustPath>,
}

/// A type that comes with a resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Companion {
    /// Of the resource's name, for one object.
    DataSource,
    /// A data source of this name, for all of one parent.
    Plural(String),
    /// For `terraform query`.
    List,
}

impl Rest {
    /// What may be said once for a whole API, on its provider.
    pub const SHARED: [&str; 13] = [
        "case",
        "clear",
        "zero_is_unset",
        "envelope",
        "request_envelope",
        "form",
        "repeat_keys",
        "media_type",
        "gone",
        "failed",
        "batch",
        "update",
        "wait",
    ];

    /// Whether users get a list resource.
    pub fn has_list(&self) -> bool {
        self.list.as_ref().is_some_and(|it| !it.hidden)
    }

    /// The types that come with it.
    pub fn companions(&self) -> Vec<Companion> {
        let has_data_source =
            self.data_source || (!self.find_by.is_empty() && self.plural.is_none());
        let all = [
            has_data_source.then_some(Companion::DataSource),
            self.plural.clone().map(Companion::Plural),
            self.has_list().then_some(Companion::List),
        ];
        all.into_iter().flatten().collect()
    }

    /// Whether the object is meant to stay after a destroy.
    pub fn outlives_delete(&self) -> bool {
        self.delete.forget || self.singleton
    }

    /// Each operation by its name.
    pub fn endpoints_mut(&mut self) -> Vec<(&'static str, &mut Endpoint)> {
        let mut all = vec![
            ("create", &mut self.create.endpoint),
            ("read", &mut self.read.endpoint),
            ("update", &mut self.update.endpoint),
            ("delete", &mut self.delete.endpoint),
        ];
        all.extend(self.list.as_mut().map(|it| ("list", &mut it.endpoint)));
        all
    }

    /// Gives each field that a path or a body names the name that `rename` has for it. That also gets
    /// the option which has the name.
    pub fn rename_fields(&mut self, rename: &mut dyn FnMut(&[&str], &str) -> String) {
        self.path = path::renamed(&self.path, |name| rename(&["path"], name));
        for (operation, endpoint) in self.endpoints_mut() {
            if let Some(path) = &mut endpoint.path {
                *path = path::renamed(path, |name| rename(&[operation, "path"], name));
            }
            for (table, extras) in endpoint.extras_mut() {
                for (place, extra) in extras {
                    if let Extra::Field { field } = extra {
                        *field = rename(&[operation, table, place], field);
                    }
                }
            }
        }
        for field in &mut self.find_by {
            *field = rename(&["find_by"], field);
        }
    }

    /// What is wrong with the options by themselves, whatever the fields.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let mut mistakes =
            Vec::from_iter(path::flaw(&self.path).map(|it| Mistake::new(&["path"], it)));
        for (operation, endpoint) in self.clone().endpoints_mut() {
            let flaw = endpoint.path.as_deref().and_then(path::flaw);
            mistakes.extend(flaw.map(|it| Mistake::new(&[operation, "path"], it)));
        }
        if self.read.never && self.is_created_at_own_path() && !self.create.adopt && !self.singleton
        {
            mistakes.push(Mistake::new(&["read"], "with no read, a create cannot tell that the name is taken; allow that with `create(adopt)`"));
        }
        for (name, sign) in [("gone", &self.gone), ("failed", &self.failed)] {
            mistakes.extend(
                sign.as_ref()
                    .and_then(Sign::flaw)
                    .map(|it| Mistake::new(&[name], it)),
            );
        }
        if self
            .wait
            .as_ref()
            .is_some_and(|it| it.status.is_empty() || it.ready.is_empty())
        {
            mistakes.push(Mistake::new(&["wait"], "say what to wait for: `wait` needs a `status`, and the values at which it is `ready`"));
        }
        if self
            .list
            .as_ref()
            .is_some_and(|it| it.endpoint.with.is_some())
        {
            mistakes.push(Mistake::new(
                &["list", "with"],
                "for a list of your own, leave out `list`, and write an `impl List`",
            ));
        }
        mistakes
    }
}
