//! The type of every argument that is a path.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use tfsdk::prelude::*;
use tfsdk::value;

/// Used as it is written, as in `hashicorp/local`: no shell is there to expand it.
#[derive(Clone, Default, FieldType)]
#[tf(warn = Self::unexpanded_tilde)]
pub(crate) struct LocalPath(PathBuf);

impl LocalPath {
    fn unexpanded_tilde(&self, argument: &value::Path) -> Option<Error> {
        if !self.starts_with("~") {
            return None;
        }
        Some(Error::new("`~` is not expanded").detail(format!(
            "`{argument}` starts with `~`, which is taken as a folder of that name. For your home directory, \
             write `pathexpand(\"~/…\")`. To keep the folder without this warning, start with `./~`."
        )))
    }
}

impl Deref for LocalPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl<P: Into<PathBuf>> From<P> for LocalPath {
    fn from(path: P) -> Self {
        Self(path.into())
    }
}
