//! What an operation says that it does.
//!
//! To take an update for a create would have a destroy delete an object that was there before.

use crate::names;
use crate::openapi::operation::Operation;
use crate::openapi::path;

const MAKES: [&str; 7] = [
    "create", "creates", "upsert", "upserts", "insert", "register", "new",
];
const ADDS: [&str; 2] = ["add", "adds"];
const UPDATES: [&str; 10] = [
    "update", "updates", "edit", "edits", "modify", "modifies", "change", "changes", "rename",
    "replace",
];
const JOINS: [&str; 8] = [
    "add", "adds", "attach", "assign", "link", "move", "transfer", "share",
];
const UPSERTS: [&str; 5] = [
    "create_or_update",
    "creates_or_updates",
    "create_update",
    "does_not_exist_it",
    "upsert",
];

/// In `snake_case`.
struct Words(String);

impl Words {
    fn of(operation: &Operation<'_>, keys: &[&str]) -> Self {
        let texts = keys
            .iter()
            .map(|it| format!("{:.300} ", operation.node.text(it)));
        Self(names::snake(&String::from_iter(texts)))
    }

    fn title(operation: &Operation<'_>) -> Self {
        Self::of(operation, &["operationId", "summary"])
    }

    fn summary(operation: &Operation<'_>) -> Self {
        Self::of(operation, &["summary"])
    }

    fn description(operation: &Operation<'_>) -> Self {
        Self::of(operation, &["description"])
    }

    fn say(&self, verbs: &[&str]) -> bool {
        self.0.split('_').any(|it| verbs.contains(&it))
    }

    fn start_with(&self, verbs: &[&str]) -> bool {
        self.0
            .split('_')
            .next()
            .is_some_and(|it| verbs.contains(&it))
    }

    fn say_create(&self) -> bool {
        self.say(&MAKES) || self.say(&ADDS)
    }

    fn say_upsert(&self) -> bool {
        UPSERTS.iter().any(|it| self.0.contains(it))
    }
}

fn answers_created(operation: &Operation<'_>) -> bool {
    operation.node.get("responses").get("201").exists()
}

/// For a PUT to the object's own path, or a POST beside one.
pub(super) fn may_create_in_place(operation: &Operation<'_>) -> bool {
    let (title, description) = (Words::title(operation), Words::description(operation));
    let key = path::parameters(operation.path)
        .pop()
        .map(names::snake)
        .unwrap_or_default();
    let is_assigned = matches!(key.rsplit('_').next(), Some("id" | "pk"));
    if title.say_create() {
        true
    } else if title.say(&UPDATES) {
        description.say_upsert() || (answers_created(operation) && !is_assigned)
    } else {
        answers_created(operation)
            || description.say_create()
            || !(is_assigned || description.say(&UPDATES))
    }
}

/// For a POST that is alone at the object's path, which is more often an update or an action.
pub(super) fn surely_creates(operation: &Operation<'_>) -> bool {
    let title = Words::title(operation);
    // Frameworks name any POST `create` in its `operationId`.
    Words::summary(operation).say_create()
        || title.say_upsert()
        || Words::description(operation).say_upsert()
        || (answers_created(operation) && !title.say(&UPDATES))
}

/// Whether a create can be sent again, to change the object.
pub(super) fn also_updates(create: &Operation<'_>) -> bool {
    let title = Words::title(create);
    title.say(&UPDATES) || title.say_upsert() || Words::description(create).say_upsert()
}

pub(super) fn only_updates(operation: &Operation<'_>) -> bool {
    Words::summary(operation).start_with(&UPDATES)
        && !Words::title(operation).say_create()
        && !answers_created(operation)
}

/// Such as a PUT that adds members, and so cannot set them.
pub(super) fn only_adds(operation: &Operation<'_>) -> bool {
    Words::summary(operation).start_with(&ADDS) && !also_updates(operation)
}

/// Whether it may put an object that exists below another.
pub(super) fn may_only_join(operation: &Operation<'_>) -> bool {
    let title = Words::title(operation);
    title.say(&JOINS) && !title.say(&MAKES)
}
