//! A resource, as its struct will be written.

use super::path;
use crate::model::{Field, Object, Settings};
use serde_json::Value as Json;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub(super) struct Resource {
    /// Without the provider's.
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) object: Object,
    /// Of `#[resource]`.
    pub(super) options: Settings,
    /// Of `#[rest]`. Paths name their parameters as the fields are named.
    pub(super) rest: Settings,
    pub(super) trials: Vec<Trial>,
    /// The fields whose example the mapping gives.
    pub(super) own_examples: BTreeSet<String>,
    /// Those that it calls, each like `GET /zones`.
    pub(super) operations: Vec<String>,
    pub(super) guesses: Vec<String>,
}

/// What `exercise` is told of an attribute.
#[derive(Clone)]
pub(super) struct Trial {
    pub(super) attribute: String,
    pub(super) advice: Advice,
}

#[derive(Clone)]
pub(super) enum Advice {
    Skip,
    SkipImport,
    Values(Vec<Json>),
}

impl Resource {
    pub(super) fn path(&self) -> &str {
        self.rest.text("path").unwrap_or_default()
    }

    /// The fields that name one object.
    pub(super) fn keys(&self) -> Vec<&str> {
        path::parameters(self.path())
    }

    fn path_of(&self, operation: &str) -> Option<&str> {
        self.rest.members(operation).text("path")
    }

    pub(super) fn create_path(&self) -> &str {
        let is_put = self.rest.members("create").code("method") == Some("PUT");
        let usual = if is_put {
            self.path()
        } else {
            path::collection(self.path())
        };
        self.path_of("create").unwrap_or(usual)
    }

    pub(super) fn list_path(&self) -> &str {
        self.path_of("list")
            .unwrap_or(path::collection(self.create_path()))
    }

    pub(super) fn has_list(&self) -> bool {
        self.rest.has("list") && !self.rest.members("list").has("hidden")
    }

    /// Every path of its options.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let of_operations = self.rest.iter().filter_map(|it| it.members().text("path"));
        of_operations.chain([self.path()])
    }

    /// Whether a change to one of its own fields replaces it.
    pub(super) fn is_replaced_by(&self, field: &Field) -> bool {
        let is_fixed = if self.keys().contains(&&*field.name) {
            !self.options.has("identity")
        } else {
            field.wire.has("create_only")
                || path::parameters(self.create_path()).contains(&&*field.name)
        };
        is_fixed || field.options.has("replace") || self.options.has("never_updated")
    }

    pub(super) fn outlives_delete(&self) -> bool {
        let delete = self.rest.members("delete");
        delete.has("forget") || self.rest.has("singleton")
    }

    pub(super) fn has_own_example(&self, field: &Field) -> bool {
        self.own_examples.contains(&field.name)
    }

    pub(super) fn advise(&mut self, attribute: &str, advice: Advice) {
        self.trials.retain(|it| it.attribute != attribute);
        self.trials.push(Trial {
            attribute: attribute.to_owned(),
            advice,
        });
    }
}
