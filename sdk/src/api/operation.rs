use std::fmt;

/// Which handler a call is for. The first four can have a timeout; that of `Read` covers imports
/// and lookups too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// A resource's `create`.
    Create,
    /// A resource's `read`.
    Read,
    /// A resource's `update`.
    Update,
    /// A resource's `delete`.
    Delete,
    /// A resource's or an action's `plan`, whether or not it has written one.
    Plan,
    /// A resource's `import` or `import_by_identity`.
    Import,
    /// A data source's `lookup`.
    Lookup,
    /// An ephemeral resource's `open`.
    Open,
    /// An ephemeral resource's `renew`.
    Renew,
    /// An ephemeral resource's `close`.
    Close,
    /// An action's `invoke`.
    Invoke,
    /// A list resource's `list`.
    List,
}

impl Operation {
    /// Whether it changes remote objects: a create, update, delete or action.
    pub fn is_write(self) -> bool {
        matches!(
            self,
            Self::Create | Self::Update | Self::Delete | Self::Invoke
        )
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Plan => "plan",
            Self::Import => "import",
            Self::Lookup => "lookup",
            Self::Open => "open",
            Self::Renew => "renew",
            Self::Close => "close",
            Self::Invoke => "invoke",
            Self::List => "list",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
