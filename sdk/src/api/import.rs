use crate::{Context, Error, Lifecycle, Object, Result};

/// Import by ID. The derive finds the impl.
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

/// Import by the fields marked `#[tf(identity)]`. The derive finds the impl. Needs Terraform 1.12.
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
