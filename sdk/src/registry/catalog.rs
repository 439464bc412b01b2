//! The types of one kind, each built and checked only when a call first needs it.

use crate::api::scope::ObjectType;
use crate::schema::{Role, Schema, Text, check};
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(crate) trait Definition {
    /// What the self-check finds wrong.
    fn flaws(&self) -> Vec<String>;
}

impl Definition for ObjectType {
    fn flaws(&self) -> Vec<String> {
        check::flaws(&self.schema)
    }
}

/// A type that is no more than its schema and its handlers.
pub(crate) struct Registered<H> {
    pub(crate) object_type: ObjectType,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) subcategory: Option<Text>,
    pub(crate) handlers: H,
}

impl<H> Registered<H> {
    pub(crate) fn schema(&self) -> &Schema {
        &self.object_type.schema
    }
}

impl<H> Definition for Registered<H> {
    fn flaws(&self) -> Vec<String> {
        self.object_type.flaws()
    }
}

impl<H: 'static> Catalog<Registered<H>> {
    pub(crate) fn schemas(&self) -> impl Iterator<Item = (&str, &Schema)> {
        self.iter().map(|(name, it)| (name, it.schema()))
    }
}

pub(crate) fn flawed(flaws: &[String]) -> Error {
    Error::new("The provider's schema is invalid")
        .detail(flaws.join("\n"))
        .detail("This is a bug in the provider. `tfsdk::check` finds it in a unit test.")
}

pub(crate) struct Lazy<T> {
    build: Box<dyn Fn() -> T + Send + Sync>,
    built: OnceLock<Built<T>>,
}

struct Built<T> {
    definition: Arc<T>,
    flaws: Vec<String>,
}

impl<T: Definition> Lazy<T> {
    pub(crate) fn new(build: Box<dyn Fn() -> T + Send + Sync>) -> Self {
        Self {
            build,
            built: OnceLock::new(),
        }
    }

    fn built(&self) -> &Built<T> {
        self.built.get_or_init(|| {
            let definition = (self.build)();
            let flaws = definition.flaws();
            Built {
                definition: Arc::new(definition),
                flaws,
            }
        })
    }

    pub(crate) fn flaws(&self) -> &[String] {
        &self.built().flaws
    }

    pub(crate) fn get(&self) -> Result<&Arc<T>> {
        if self.flaws().is_empty() {
            Ok(&self.built().definition)
        } else {
            Err(flawed(self.flaws()))
        }
    }
}

pub(crate) struct Catalog<T> {
    role: Role,
    entries: BTreeMap<Text, Lazy<T>>,
    repeated: Vec<Text>,
}

impl<T: Definition + 'static> Catalog<T> {
    pub(super) fn new(role: Role) -> Self {
        Self {
            role,
            entries: BTreeMap::new(),
            repeated: Vec::new(),
        }
    }

    /// Takes a pointer, so that nothing here is compiled once per type.
    pub(super) fn add(&mut self, name: &'static str, build: fn() -> T) {
        self.add_boxed(name.into(), Box::new(build));
    }

    pub(super) fn add_boxed(&mut self, name: Text, build: Box<dyn Fn() -> T + Send + Sync>) {
        if self
            .entries
            .insert(name.clone(), Lazy::new(build))
            .is_some()
        {
            self.repeated.push(name);
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn keep_only(&mut self, names: &[&str]) {
        self.entries.retain(|name, _| names.contains(&&**name));
    }

    pub(crate) fn get(&self, name: &str) -> Result<&Arc<T>> {
        let unknown = || {
            let name: String = name.chars().take(200).collect();
            Error::new(format!("Unknown {}", self.role))
                .detail(format!("This provider has no {} {name:?}.", self.role))
        };
        self.entries.get(name).ok_or_else(unknown)?.get()
    }

    pub(crate) fn get_if_built(&self, name: &str) -> Option<&T> {
        self.entries
            .get(name)?
            .built
            .get()
            .map(|built| &*built.definition)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|name| &**name)
    }

    /// Every type that passes the self-check.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Arc<T>)> {
        self.entries
            .iter()
            .filter_map(|(name, entry)| Some((&**name, entry.get().ok()?)))
    }

    pub(crate) fn flaws(&self, provider: &str) -> Vec<String> {
        let role = self.role;
        let mut flaws: Vec<_> = self
            .repeated
            .iter()
            .map(|name| format!("the {role} `{name}` is registered twice"))
            .collect();
        for (name, entry) in &self.entries {
            // Terraform finds a type's provider by what comes before the first underscore.
            let is_findable = role == Role::Function
                || name.split('_').next() == Some(provider)
                || provider.contains('-');
            if !is_findable {
                flaws.push(format!(
                    "the name of the {role} `{name}` must start with `{provider}_`"
                ));
            } else if !tfsdk_model::names::is_valid(&name.replace('-', "_")) {
                flaws.push(format!(
                    "the name of the {role} `{name}` may have only `a-z`, `0-9` and `_`"
                ));
            }
            flaws.extend_from_slice(entry.flaws());
        }
        flaws
    }
}
