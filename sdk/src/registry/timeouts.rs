use crate::field::{SignedDuration, format_duration};
use crate::schema::{ObjectSchema, Shape};
use crate::value::Value;
use crate::{FieldType, Operation};
use std::time::Duration;

pub(crate) const BLOCK: &str = "timeouts";

const OPERATIONS: [Operation; 4] = [
    Operation::Create,
    Operation::Read,
    Operation::Update,
    Operation::Delete,
];
const USUAL_LIMIT: Duration = Duration::from_secs(20 * 60);
/// The argument that limits the operations which have none of their own, as in Go's SDKv2.
const DEFAULT_ARGUMENT: &str = "default";

/// The arguments of a `timeouts` block, and the limits that hold where it sets none.
#[derive(Debug)]
pub struct Timeouts {
    /// The operations that have an argument of their own.
    offered: Vec<Operation>,
    /// By [`Operation`].
    declared: [Option<Duration>; 4],
    /// For the operations that are not offered.
    default: Option<Duration>,
    flaws: Vec<String>,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            offered: OPERATIONS.into(),
            declared: [None; 4],
            default: None,
            flaws: Vec::new(),
        }
    }
}

impl Timeouts {
    /// Gives the block arguments for only these operations. The [others](Self::others) have no limit.
    pub fn only(&mut self, operations: &[Operation]) -> &mut Self {
        for operation in operations {
            self.accepts(*operation);
        }
        self.offered = OPERATIONS.into();
        self.offered.retain(|it| operations.contains(it));
        self
    }

    /// The limit where the user sets none, written like `"90s"`.
    pub fn usual(&mut self, operation: Operation, limit: &str) -> &mut Self {
        if self.accepts(operation) {
            self.declared[operation as usize] = self.parse(&operation.to_string(), limit);
        }
        self
    }

    fn accepts(&mut self, operation: Operation) -> bool {
        let is_timed = OPERATIONS.contains(&operation);
        if !is_timed {
            self.flaws.push(format!(
                "`{operation}` has no timeout; name create, read, update or delete"
            ));
        }
        is_timed
    }

    /// Gives the block a `default` argument, which limits the operations that [`only`](Self::only)
    /// leaves out.
    pub fn others(&mut self, limit: &str) -> &mut Self {
        self.default = self.parse(DEFAULT_ARGUMENT, limit);
        self
    }

    fn parse(&mut self, argument: &str, limit: &str) -> Option<Duration> {
        let parsed = Duration::from_value(Value::from(limit));
        if let Err(error) = &parsed {
            self.flaws
                .push(format!("the `{argument}` timeout is invalid: {error}"));
        }
        parsed.ok()
    }

    fn flaws(&self) -> Vec<String> {
        let mut flaws = self.flaws.clone();
        for operation in OPERATIONS {
            if self.declared[operation as usize].is_some() && !self.offered.contains(&operation) {
                flaws.push(format!(
                    "`{operation}` has a timeout, so add it to `timeouts(only(…))`"
                ));
            }
        }
        if self.default.is_some() && self.offered == OPERATIONS {
            flaws.push("the `default` timeout is for the operations that `timeouts(only(…))` leaves out, and there are none".into());
        }
        if self.default.is_none() && self.offered.is_empty() {
            flaws.push("name an operation in `timeouts(only(…))`, as in `only(create)`".into());
        }
        flaws
    }

    fn declared_limit(&self, operation: Operation) -> Duration {
        self.declared[operation as usize].unwrap_or(USUAL_LIMIT)
    }

    /// The defaults are not schema defaults, so that they never show in a plan or in state.
    pub(super) fn add_block_to(&self, object: &mut ObjectSchema) {
        let mut block = ObjectSchema::new("timeouts");
        let mut add = |name: &str, purpose: &str, limit: Duration| {
            let limit = format_duration(limit);
            let doc = format!("How long to allow for {purpose}; `\"{limit}\"` if left out.");
            block
                .field::<Option<SignedDuration>>(name.to_owned())
                .doc(doc);
        };
        for operation in &self.offered {
            let name = operation.to_string();
            add(&name, &name, self.declared_limit(*operation));
        }
        if let Some(limit) = self.default {
            add(
                DEFAULT_ARGUMENT,
                "an operation with no argument of its own",
                limit,
            );
        }
        object.flaws.extend(self.flaws());
        object
            .attribute(BLOCK, Shape::object(block).nullable())
            .block()
            .doc("Time limits for operations.");
    }

    pub(crate) fn limits(&self, object: &Value) -> impl Iterator<Item = (Operation, Duration)> {
        OPERATIONS
            .into_iter()
            .filter_map(|it| Some((it, self.limit(it, object)?)))
    }

    /// `None` if the block has no argument for the operation, since no user could then allow it longer.
    pub(crate) fn limit(&self, operation: Operation, object: &Value) -> Option<Duration> {
        let block = object.get(BLOCK);
        if self.offered.contains(&operation) {
            let written = configured(block, &operation.to_string());
            return Some(written.unwrap_or(self.declared_limit(operation)));
        }
        configured(block, DEFAULT_ARGUMENT).or(self.default)
    }
}

/// As in Go, a negative limit has already passed.
fn configured(block: &Value, argument: &str) -> Option<Duration> {
    let limit = SignedDuration::from_value(block.get(argument).clone()).ok()?;
    Some(limit.at_least_zero())
}
