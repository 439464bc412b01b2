//! What one call from the host gathers while it is answered.

use crate::api::checkpoint::Checkpoints;
use crate::api::scope::{Client, Memory, ObjectType, Scope};
use crate::diagnostic::Diagnostics;
use crate::diagnostic::secrets::Secrets;
use crate::run::Runner;
use crate::schema::Schema;
use crate::value::Value;
use std::sync::{Arc, OnceLock};

pub(crate) struct Call {
    pub(crate) diagnostics: Arc<Diagnostics>,
    pub(crate) checkpoints: Arc<Checkpoints>,
    pub(crate) secrets: Arc<Secrets>,
    pub(crate) memory: Arc<Memory>,
    pub(crate) runner: Runner,
    pub(super) type_name: OnceLock<Arc<str>>,
}

impl Call {
    pub(crate) fn new(runner: Runner) -> Self {
        Self {
            diagnostics: Arc::default(),
            checkpoints: Arc::default(),
            secrets: Arc::default(),
            memory: Arc::default(),
            runner,
            type_name: OnceLock::new(),
        }
    }

    /// A scope with no values yet, whose handler reports to this call.
    pub(super) fn scope(&self, object_type: &ObjectType, client: Option<Client>) -> Scope {
        Scope {
            diagnostics: self.diagnostics.clone(),
            interrupt: self.runner.interrupt.clone(),
            checkpoints: self.checkpoints.clone(),
            secrets: self.secrets.clone(),
            memory: self.memory.clone(),
            progress: None,
            client,
            type_name: self.type_name.get().cloned().unwrap_or_default(),
            object_type: Some(object_type.clone()),
            config: Value::Null,
            prior: Value::Null,
            desired: Value::Null,
            meta: Value::Null,
            asked: Default::default(),
        }
    }

    pub(crate) fn learn_secrets(&self, schema: &Schema, value: &Value) {
        if schema.has_secrets() {
            self.secrets.learn(schema.shape.secrets_in(value));
        }
    }
}
