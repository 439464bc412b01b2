use crate::FieldType;
use crate::field::{SignedDuration, format_duration};
use crate::schema::{ObjectSchema, Shape};
use crate::value::Value;
use std::fmt;
use std::time::Duration;

pub(crate) const BLOCK: &str = "timeouts";

/// A step in a resource's life that can have a timeout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// `create`
    Create,
    /// `read`, and imports
    Read,
    /// `update`
    Update,
    /// `delete`
    Delete,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
        })
    }
}

/// The limits that hold where the `timeouts` block sets none, by [`Operation`].
pub(crate) struct Timeouts(pub(super) [Duration; 4]);

impl Default for Timeouts {
    fn default() -> Self {
        Self([Duration::from_secs(20 * 60); 4])
    }
}

impl Timeouts {
    /// The defaults are not schema defaults, so that they never show in a plan or in state.
    pub(super) fn add_block_to(&self, resource: &mut ObjectSchema) {
        let mut block = ObjectSchema::new("timeouts");
        for operation in [
            Operation::Create,
            Operation::Read,
            Operation::Update,
            Operation::Delete,
        ] {
            let default = format_duration(self.0[operation as usize]);
            let doc = format!("How long to allow for {operation}; `\"{default}\"` if left out.");
            block
                .field::<Option<SignedDuration>>(operation.to_string())
                .doc(doc);
        }
        resource
            .attribute(BLOCK, Shape::object(block).nullable())
            .block()
            .doc("Time limits for operations.");
    }

    pub(crate) fn limit(&self, operation: Operation, resource: &Value) -> Duration {
        let configured = resource.get(BLOCK).get(&operation.to_string());
        // As in Go, a negative limit has already passed.
        SignedDuration::from_value(configured.clone())
            .map_or(self.0[operation as usize], |limit| limit.at_least_zero())
    }
}
