//! Everything that differs between Unix and Windows, where modes mean nothing.

pub(crate) use imp::*;

#[cfg(unix)]
mod imp {
    use std::ffi::OsString;
    use std::fs::{DirBuilder, Metadata, OpenOptions, Permissions};
    use std::os::unix::ffi::OsStringExt;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
    use std::path::{Path, PathBuf};
    use std::sync::LazyLock;

    pub(crate) use std::fs::remove_file as remove_symlink;
    pub(crate) use std::os::unix::fs::symlink;

    /// It can be read only by setting it, so that is done once, and to the strictest value.
    pub(crate) fn umask() -> u32 {
        static UMASK: LazyLock<rustix::fs::Mode> = LazyLock::new(|| {
            let umask = rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
            rustix::process::umask(umask);
            umask
        });
        Into::<u32>::into(UMASK.bits())
    }

    pub(crate) fn mode_of(metadata: &Metadata) -> Option<u32> {
        Some(metadata.mode() & 0o7777)
    }

    pub(crate) fn permissions(mode: u32, _: &Metadata) -> Permissions {
        Permissions::from_mode(mode)
    }

    pub(crate) fn file_options(mode: u32) -> OpenOptions {
        let mut options = OpenOptions::new();
        options.mode(mode);
        options
    }

    pub(crate) fn directory_builder(mode: u32) -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(mode);
        builder
    }

    pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
        match (a.metadata(), b.metadata()) {
            (Ok(a), Ok(b)) => a.dev() == b.dev() && a.ino() == b.ino(),
            _ => false,
        }
    }

    pub(crate) fn executable(path: PathBuf) -> Option<PathBuf> {
        let may_execute = rustix::fs::access(&path, rustix::fs::Access::EXEC_OK).is_ok();
        (may_execute && !path.is_dir()).then_some(path)
    }

    pub(crate) fn os_string(bytes: &[u8]) -> OsString {
        OsString::from_vec(bytes.to_vec())
    }

    pub(crate) fn set_arg0(command: &mut tokio::process::Command, name: &Path) {
        command.arg0(name);
    }
}

#[cfg(windows)]
mod imp {
    use std::fs::{self, DirBuilder, Metadata, OpenOptions, Permissions};
    use std::io;
    use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};
    use std::path::{Path, PathBuf};

    /// Windows has two kinds of link. One whose target is missing is made for a file.
    pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        if link.with_file_name(target).is_dir() {
            symlink_dir(target, link)
        } else {
            symlink_file(target, link)
        }
    }

    pub(crate) fn remove_symlink(link: &Path) -> io::Result<()> {
        if link.symlink_metadata()?.file_type().is_symlink_dir() {
            fs::remove_dir(link)
        } else {
            fs::remove_file(link)
        }
    }

    pub(crate) fn umask() -> u32 {
        0
    }

    pub(crate) fn mode_of(_: &Metadata) -> Option<u32> {
        None
    }

    pub(crate) fn permissions(_: u32, current: &Metadata) -> Permissions {
        current.permissions()
    }

    pub(crate) fn file_options(_: u32) -> OpenOptions {
        OpenOptions::new()
    }

    pub(crate) fn directory_builder(_: u32) -> DirBuilder {
        DirBuilder::new()
    }

    pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
        matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
    }

    pub(crate) fn executable(path: PathBuf) -> Option<PathBuf> {
        if path.extension().is_some() && path.is_file() {
            return Some(path);
        }
        ["com", "exe", "bat", "cmd"]
            .into_iter()
            .map(|extension| path.with_extension(extension))
            .find(|path| path.is_file())
    }

    pub(crate) fn os_string(bytes: &[u8]) -> std::ffi::OsString {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub(crate) fn set_arg0(_: &mut tokio::process::Command, _: &Path) {}
}
