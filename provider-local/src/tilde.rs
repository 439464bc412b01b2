//! A warning for paths that start with `~`, which no shell is there to expand.

use std::path::PathBuf;
use tfsdk::Field;
use tfsdk::prelude::*;
use tfsdk::value::Path;

/// The path is still used as it is written, as in `hashicorp/local`.
pub(crate) fn warn<T, P: Into<Option<PathBuf>>>(config: &mut Config<T>, field: Field<T, P>) {
    let path = config.get(field).known().and_then(P::into);
    if !path.is_some_and(|path| path.starts_with("~")) {
        return;
    }
    let detail = format!(
        "`{}` starts with `~`, which is taken as a folder of that name. For your home directory, \
         write `pathexpand(\"~/…\")`. To keep the folder without this warning, start with `./~`.",
        Path::from(field)
    );
    config.warn(Error::new("`~` is not expanded").detail(detail).at(field));
}
