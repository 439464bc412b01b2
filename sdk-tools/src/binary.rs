//! What the commands need to know of the provider that they run in.

use crate::Result;
use std::path::{Path, PathBuf};
use tfsdk_model::{Json, Protocol, Provider};

/// What a provider's source says of it.
#[derive(Clone, Debug)]
pub struct About {
    /// Such as `acme`.
    pub name: &'static str,
    /// Such as `acme/acme`.
    pub source: &'static str,
    /// Such as `1.2.0`.
    pub version: &'static str,
    /// The only one that it speaks.
    pub protocol: Option<Protocol>,
    /// Whether another binary serves the types that it lacks.
    pub has_fallback: bool,
    /// For whoever runs it by hand.
    pub introduction: String,
}

/// This program, as a provider.
pub trait Binary {
    /// Its own types. It fails if they cannot be served.
    fn describe(&self) -> Result<Provider>;

    /// Shows the author what is probably a mistake, and where it differs from that fallback.
    fn review(&self, fallback: Option<&Path>) -> Result<()>;

    /// The fallback that it would launch.
    fn fallback(&self) -> Result<Option<PathBuf>>;

    /// What Terraform would print of it, with the types of that fallback. It fails unless `protocol` can serve them all.
    fn terraform_schema(&self, fallback: Option<&Path>, protocol: Protocol) -> Result<Json>;

    /// What forces replacement, by the path of each argument. Terraform's schema does not say.
    fn arguments(&self) -> Json;

    /// The arguments whose default asks for another object than it did when `arguments` was `saved`.
    fn changed_defaults(&self, saved: &Json) -> Vec<String>;

    /// Serves until it is interrupted.
    fn debug(&self) -> Result<()>;
}
