//! Without the `fallback` feature, no provider has one.

use super::terraform_schema::Messages;
use crate::plugin::Plugin;
use crate::registry::provider::ProviderType;
use crate::{Protocol, Result};
use std::ffi::OsString;
use std::path::Path;

pub(super) enum Fallback {}

impl Fallback {
    pub(super) fn is_declared(_: Plugin) -> bool {
        false
    }

    pub(super) fn ask(_: Plugin, _: Option<&Path>) -> Result<Option<Self>> {
        Ok(None)
    }

    pub(super) fn binary(&self) -> &Path {
        match *self {}
    }

    pub(super) fn name_beside(&self, _: &str) -> OsString {
        match *self {}
    }

    pub(super) fn warn_of_differences(&self, _: &ProviderType) -> Result<()> {
        match *self {}
    }

    pub(super) fn complete(&self, _: Messages, _: &ProviderType, _: Protocol) -> Result<Messages> {
        match *self {}
    }
}
