use crate::{Context, Error, Lifecycle, Object, Result};

/// Lets users bring an existing object under Terraform, by its ID. There is nothing to register.
pub trait Import: Lifecycle {
    /// What the ID looks like, for the docs.
    const EXAMPLE_ID: &'static str = "ID";

    /// Builds the whole resource from the object with this ID, or returns `None` if there is none.
    /// `read` is called next.
    async fn import(id: &str, cx: &Context<Self::Provider>) -> Result<Option<Self>>;

    /// Fills in arguments that an imported object lacks, for `-generate-config-out`.
    fn complete_config(self) -> Result<Self> {
        Ok(self)
    }
}

/// Lets users import by the fields marked `#[tf(identity)]`, with no ID string. There is nothing to
/// register. Needs Terraform 1.12.
///
/// If the identity is one field that holds the ID, write `#[resource(…, identity(as_id))]` instead.
pub trait ImportByIdentity: Lifecycle {
    /// A struct with the identity's fields. Those that are an `Option` may be left out of an import.
    type Identity: Object;

    /// Builds the whole resource from the object with this identity, or returns `None` if there is
    /// none. `read` is called next.
    async fn import_by_identity(
        identity: Self::Identity,
        cx: &Context<Self::Provider>,
    ) -> Result<Option<Self>>;
}

pub(crate) fn no_import(by: &str) -> Error {
    Error::new("Import is not supported")
        .detail(format!("This resource type cannot be imported by {by}."))
}
