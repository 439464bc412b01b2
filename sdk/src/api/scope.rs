//! What stands behind a handler's context: its request, and the ways in which it can report.

use super::checkpoint::Checkpoints;
use super::interrupt::Interrupt;
use super::writes::{Lull, Writes};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::secrets::Secrets;
use crate::schema::{Likeness, Role, Schema};
use crate::value::{Path, Value};
use crate::{Attributes, Call, Error, Gaps, Notes, Object, Result};
use std::any::{Any, TypeId, type_name};
use std::collections::HashSet;
use std::pin::Pin;
use std::sync::{Arc, Mutex};

/// A provider's [`around`](crate::Hooks::around), with its type erased.
pub(crate) type Around =
    for<'a> fn(Call<'a>, &Arc<Scope>) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// What the calls to a configured provider share.
pub(crate) struct Configured {
    /// What the provider's `configure` returned.
    pub(crate) client: Box<dyn Any + Send + Sync>,
    pub(crate) around: Option<Around>,
    pub(crate) writes: Writes,
}

pub(crate) type Client = Arc<Configured>;
pub(crate) type ProgressSink = Arc<dyn Fn(String) + Send + Sync>;

/// A top-level schema, and the Rust type that holds its values.
#[derive(Clone)]
pub(crate) struct ObjectType {
    pub(crate) schema: Arc<Schema>,
    pub(crate) rust_type: TypeId,
}

impl ObjectType {
    pub(crate) fn of<T: Object>(role: Role) -> Self {
        Self {
            schema: Arc::new(Schema::new(T::object_schema(), role)),
            rust_type: TypeId::of::<T>(),
        }
    }
}

/// What is known of an instance apart from its struct. The engine loads it, and stores it again.
#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) notes: Notes,
    pub(crate) gaps: Gaps,
}

#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) diagnostics: Arc<Diagnostics>,
    pub(crate) interrupt: Arc<Interrupt>,
    pub(crate) checkpoints: Arc<Checkpoints>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) progress: Option<ProgressSink>,
    pub(crate) client: Option<Client>,
    pub(crate) type_name: Arc<str>,
    pub(crate) object_type: Option<ObjectType>,
    pub(crate) config: Value,
    pub(crate) prior: Value,
    /// The configuration with its defaults, and unknowns where the provider decides.
    pub(crate) desired: Value,
    pub(crate) meta: Value,
    /// The digests of what the handler has asked a shared listing for.
    pub(crate) asked: Mutex<HashSet<u64>>,
}

impl Scope {
    pub(crate) fn schema(&self) -> Option<&Schema> {
        self.object_type
            .as_ref()
            .map(|object_type| &*object_type.schema)
    }

    pub(super) fn client<C: 'static>(&self) -> Option<&C> {
        self.client.as_ref()?.client.downcast_ref()
    }

    pub(super) fn lull(&self) -> Option<Lull> {
        self.client.as_ref()?.writes.lull()
    }

    /// The handler may have just been given secrets, which are redacted from here on.
    pub(super) fn save_checkpoint(&self, object: Attributes, newly_applied: Vec<Path>) {
        if let Some(schema) = self.schema().filter(|schema| schema.has_secrets()) {
            let value = object.to_partial_value();
            self.secrets.learn(schema.shape.secrets_in(&value));
        }
        self.checkpoints.save(object, newly_applied);
        self.interrupt.allow_dropping();
    }

    pub(super) fn changed(&self, paths: &[Path]) -> bool {
        !self.desired.is_null() && paths.iter().any(|path| self.differs_at(path))
    }

    fn differs_at(&self, path: &Path) -> bool {
        let Some((_, shape)) = self.schema().and_then(|schema| schema.locate(path)) else {
            return false;
        };
        !shape.write_only
            && !Likeness::Strict.holds(shape, path.find(&self.desired), path.find(&self.prior))
    }

    pub(super) fn is_configured(&self, paths: &[Path]) -> bool {
        paths.iter().any(|path| {
            let found = self.schema().and_then(|schema| schema.locate(path));
            found.is_some_and(|(attribute, _)| !attribute.is_absent(path.find(&self.config)))
        })
    }

    /// Whether this call is about an `R`. If not, the author's mistake in calling `method` is reported.
    pub(super) fn is_about<R: Object>(&self, method: &str) -> bool {
        self.is_about_type(TypeId::of::<R>(), type_name::<R>(), method)
    }

    fn is_about_type(&self, given: TypeId, name: &str, method: &str) -> bool {
        let matches = self
            .object_type
            .as_ref()
            .is_none_or(|it| it.rust_type == given);
        if !matches {
            self.diagnostics.fail(Error::bug(format!(
                "`{method}` was given `{name}`, which is not the type that this call is about."
            )));
        }
        matches
    }
}
