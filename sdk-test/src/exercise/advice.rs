//! For each symptom, the handler that is likely at fault, and what to do.

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Advice {
    pub(super) handler: &'static str,
    pub(super) remedy: &'static str,
}

/// Creating fails.
pub(super) const CREATE_FAILS: Advice = Advice {
    handler: "create",
    remedy: "Mend `create`, unless the error is about the provider's credentials. With `#[rest]`, check `case` \
             if the API misses a field that is set, and `envelope` if its reply has no ID. If the API was right \
             to refuse the value, add a validator, or give the exercise `values` for the argument.",
};

/// Updating fails.
pub(super) const UPDATE_FAILS: Advice = Advice {
    handler: "update",
    remedy: "Mend `update`. With `#[rest]`, a 405 means another method, such as the PUT of `update = replace`. \
             Only if the API cannot change it at all, mark the field `replace`. If the API was right \
             to refuse the value, add a validator, or give the exercise `values` for the argument.",
};

/// Deleting fails.
pub(super) const DELETE_FAILS: Advice = Advice {
    handler: "delete",
    remedy: "Mend `delete`, so that it removes the object in any state that it can be in.",
};

/// Validating, refreshing or planning fails.
pub(super) const PLAN_FAILS: Advice = Advice {
    handler: "read or plan",
    remedy: "Mend what the error names. If it rightly refuses a value, give the exercise `values`.",
};

/// A refresh loses the object.
pub(super) const NOT_FOUND: Advice = Advice {
    handler: "read",
    remedy: "`read` must find the object by what `create` and `update` store. If it looks for it by this \
             argument, `update` must rename it, or the field must be `replace`.",
};

/// A new object lacks a configured value.
pub(super) const NOT_CREATED: Advice = Advice {
    handler: "create",
    remedy: "Send it in `create`, and map it in `read`. If the API takes it only in an update, make that \
             call too. If the API never returns it, mark it `unreadable`.",
};

/// An update leaves the value as it was.
pub(super) const NOT_UPDATED: Advice = Advice {
    handler: "update",
    remedy: "Send it in `update`, or mark it `replace` if the API cannot change it. If `update` does send \
             it, map it in `read`, or mark it `unreadable` if the API never returns it.",
};

/// A collection has more or fewer elements after an update.
pub(super) const PARTLY_UPDATED: Advice = Advice {
    handler: "update",
    remedy: "`update` must both add the new elements and remove the old ones. If the API adds elements \
             of its own, leave those out in `read`.",
};

/// Removing an argument leaves its value.
pub(super) const NOT_CLEARED: Advice = Advice {
    handler: "update",
    remedy: "Clear it in `update`: leaving it out of a request often means \"keep\", so send null or an \
             empty value. If the API cannot clear it, make it `#[tf(optional)] Computed<T>`.",
};

/// An argument that is not set reads as something.
pub(super) const FILLED_IN: Advice = Advice {
    handler: "read",
    remedy: "Read the API's empty value as `None`. If the API picks a value, give the field that \
             `default`, or make it `#[tf(optional)] Computed<T>`, which in a mapping is \
             `presence = \"optional_computed\"`.",
};

/// A value comes back as another.
pub(super) const REWRITTEN: Advice = Advice {
    handler: "read",
    remedy: "Check that it is sent and read as the same field, in the same unit. If the API rewrites \
             it, name how with `ignore`, or give its type an `equal` that accepts both spellings.",
};

/// A list comes back in another order.
pub(super) const REORDERED: Advice = Advice {
    handler: "read",
    remedy: "The API does not keep the order: make the field a `Set`, or mark it `unordered`.",
};

/// Editing one argument changes another.
pub(super) const CLOBBERED: Advice = Advice {
    handler: "update",
    remedy: "Changing another argument changed this one. If the API replaces the whole object, send \
             every field in `update`, not only those that changed.",
};

/// A computed value is out of date as soon as it is stored.
pub(super) const STALE_COMPUTED: Advice = Advice {
    handler: "create or update",
    remedy: "Set it from the API's answer, and drop `stable` if an update changes it. If it changes by \
             itself, `skip` it in the exercise.",
};

/// The plan is not empty, though nothing has drifted.
pub(super) const NEVER_SETTLES: Advice = Advice {
    handler: "plan",
    remedy: "The plan hook must plan no change for an object that is as configured: set or mark \
             computed values only when their inputs have changed.",
};

/// The kind of change is not the schema's.
pub(super) const WRONG_CHANGE: Advice = Advice {
    handler: "plan",
    remedy: "Make the field's `replace` and the plan hook agree. If the hook is meant to decide, tell \
             the exercise with `planned_by_hook`.",
};

/// Importing fails.
pub(super) const IMPORT_FAILS: Advice = Advice {
    handler: "import",
    remedy: "Mend `import`, or give the exercise the right `import_id`.",
};

/// Importing by identity fails, or gives something else.
pub(super) const IDENTITY_IMPORT_FAILS: Advice = Advice {
    handler: "import_by_identity",
    remedy: "Build the whole object that the identity names, as `import` does.",
};

/// An import lacks or mistakes a value.
pub(super) const NOT_IMPORTED: Advice = Advice {
    handler: "import or read",
    remedy: "Fill it in from the API, in `import` or in `read`. If the API never returns it, mark it \
             `unreadable`; for a computed value, tell the exercise with `skip_import`.",
};

/// A refresh keeps a value that the API no longer has.
pub(super) const NOT_REFRESHED: Advice = Advice {
    handler: "read",
    remedy: "`read` returns the stored value, so drift would never show. Take it from the API.",
};

/// Generated configuration is invalid, or plans a change.
pub(super) const BAD_GENERATED_CONFIG: Advice = Advice {
    handler: "import or complete_config",
    remedy: "What `import` gives must be valid as configuration, and need no change. Store `None` for \
             what is unset, and add what is missing in `Import::complete_config`.",
};

/// Refreshing a deleted object fails.
pub(super) const READ_FAILS_WHEN_GONE: Advice = Advice {
    handler: "read",
    remedy: "Return `Ok(None)` when the API says that the object does not exist.",
};

/// Refreshing a deleted object finds it.
pub(super) const READ_MISSES_DELETION: Advice = Advice {
    handler: "read",
    remedy: "The object is gone, but `read` still returns it. Ask the API, and return `Ok(None)`.",
};

/// An object is still there after its deletion.
pub(super) const NOT_DELETED: Advice = Advice {
    handler: "delete or read",
    remedy: "`delete` must remove the object, and wait until it is gone; `read` must then return \
             `Ok(None)`. If it is meant to stay, tell the exercise with `outlives_delete`.",
};

/// Deleting a deleted object fails.
pub(super) const SECOND_DELETE_FAILS: Advice = Advice {
    handler: "delete",
    remedy: "Succeed when the API says that the object does not exist.",
};

/// The original refuses what the port plans.
pub(super) const ORIGINAL_REFUSES: Advice = Advice {
    handler: "the struct",
    remedy: "Add the original's validator or rule to the field. To compare the plans too, give the exercise `values` that are valid.",
};

/// The port refuses what the original plans.
pub(super) const PORT_REFUSES: Advice = Advice {
    handler: "the struct",
    remedy: "Loosen the field's type or validator, since users may have written this.",
};

/// One replaces, or updates, where the other does not.
pub(super) const OTHER_CHANGE: Advice = Advice {
    handler: "the struct",
    remedy: "Mark the field `replace` where the original has `ForceNew` or `RequiresReplace`, and only there. \
             For a `DiffSuppressFunc` or `CustomizeDiff`, write an `equal` or a plan hook.",
};

/// They send different requests.
#[cfg(feature = "proxy")]
pub(super) const OTHER_WRITE: Advice = Advice {
    handler: "create, update or delete",
    remedy: "Send what the original does: an empty value may erase what no value leaves alone. If the API \
             takes both for the same, accept the difference by the name above, with that reason.",
};

/// The proxy has seen nothing.
#[cfg(feature = "proxy")]
pub(super) const NOT_THROUGH_PROXY: Advice = Advice {
    handler: "the example",
    remedy: "Have both providers take the API's address from the variable, and not from the provider block.",
};

/// They plan different values.
pub(super) const OTHER_VALUE: Advice = Advice {
    handler: "the struct",
    remedy: "Give the field the original's `default`. If it is computed, and the original keeps it in an update, mark it `stable`.",
};
