//! What the two file resources have in common, and do.

use super::content::Content;
use super::write::{tighten, write};
use crate::digests::{self, Digests};
use crate::mode::{self, Mode};
use crate::paths::{self, during};
use crate::{Local, platform};
use sha1::Sha1;
use sha2::Sha256;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use tfsdk::prelude::*;

#[derive(Default, Object)]
pub(crate) struct Managed {
    /// Where to write. Missing parents are made, and an existing file is overwritten.
    #[tf(replace)]
    pub(super) filename: PathBuf,
    /// Leaves the file on disk when the resource is destroyed or replaced.
    keep_on_destroy: Option<bool>,
    #[tf(flatten, stable)]
    digests: Digests,
    /// Set from an import until a configuration has adopted the file.
    #[tf(private)]
    imported: Option<bool>,
    /// For write-only content: its SHA-256, salted with `id`.
    #[tf(private)]
    seal: Option<String>,
    /// Set while the mode is wrong, which `file_permission` cannot show if it differs only by the umask.
    #[tf(private)]
    has_drifted: Option<bool>,
    /// The `source` of the file that replaces this one.
    #[tf(private)]
    next_source: Option<PathBuf>,
}

/// The arguments whose schema differs between the two types.
pub(super) struct Wanted {
    pub(super) content: Option<Content>,
    pub(super) is_write_only: bool,
    /// For the file, and for its missing parents.
    pub(super) modes: [u32; 2],
}

fn seal(salt: &str, bytes: impl Read) -> io::Result<String> {
    digests::single::<Sha256>(&mut salt.as_bytes().chain(bytes))
}

impl Managed {
    pub(super) fn create(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let (machine, path) = (cx.client(), &self.filename);
        let content = wanted.content.as_ref().ok_or("no content was given")?;
        let mode_if_new = wanted.modes[0] & !machine.umask;
        self.digests =
            machine.ledger.write(path, mode_if_new, || write(path, content, wanted.modes, cx))?;
        if wanted.is_write_only {
            let mut salt = [0; 20];
            getrandom::fill(&mut salt).map_err(|error| error.to_string())?;
            self.digests = Digests::withheld(digests::hex(&salt));
            self.seal = Some(seal(self.digests.id.get()?, content.open()?)?);
        }
        self.settle_mode(wanted, cx)
    }

    /// With `detect_drift`, any other mode than a new file's would count as drift.
    fn settle_mode(&self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        if cx.client().settings.detect_drift {
            mode::change(&self.filename, |_| wanted.modes[0] & !cx.client().umask)?;
        }
        Ok(())
    }

    /// Whether the file is still there and unedited. Reports a drifted mode through `mode`.
    pub(super) fn refresh(&mut self, mode: &mut Mode, cx: &Context<Local>) -> Result<bool> {
        let (path, id) = (&self.filename, self.digests.id.get()?);
        let is_intact = fs::File::open(path).and_then(|mut file| match &self.seal {
            Some(sealed) => Ok(seal(id, file)? == *sealed),
            None => Ok(digests::single::<Sha1>(&mut file)? == *id),
        });
        let watched = cx
            .client()
            .settings
            .detect_drift
            .then(|| path.metadata().ok())
            .flatten()
            .filter(fs::Metadata::is_file);
        let drifted = watched
            .as_ref()
            .and_then(platform::mode_of)
            .filter(|actual| *actual != mode.bits & !cx.client().umask);
        self.has_drifted = drifted.map(|_| true);
        if let Some(actual) = drifted.filter(|actual| *actual != mode.bits) {
            *mode = Mode::of(actual);
        }
        Ok(is_intact.unwrap_or_else(|error| {
            let is_gone = error.kind() == io::ErrorKind::NotFound;
            if !is_gone {
                let warning =
                    Error::from(during("read", path)(error)).summary("Cannot check the local file");
                cx.warn(warning.detail("It is taken to be unchanged."));
            }
            !is_gone
        }))
    }

    /// Only the first apply after an import has anything to do on disk.
    pub(super) fn update(&mut self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        if wanted.content.is_none() || self.imported.take().is_none() {
            return Ok(());
        }
        if wanted.is_write_only {
            return self.create(wanted, cx);
        }
        let (path, bits) = (&self.filename, wanted.modes[0]);
        cx.client().ledger.write(path, bits & !cx.client().umask, || tighten(path, bits))?;
        self.settle_mode(wanted, cx)
    }

    pub(super) fn delete(&self, wanted: &Wanted, cx: &Context<Local>) -> Result<()> {
        let path = &self.filename;
        let sources =
            [wanted.content.as_ref().and_then(Content::source), self.next_source.as_deref()];
        if sources.into_iter().flatten().any(|source| paths::holds_up(path, source)) {
            return Ok(());
        }
        let remove = || match path.symlink_metadata()? {
            _ if self.keep_on_destroy == Some(true) => Ok(()),
            found if found.is_dir() => fs::remove_dir(path),
            _ => fs::remove_file(path),
        };
        if let Err(error) = cx.client().ledger.remove(path, remove) {
            let warning = Error::from(during("remove", path)(error))
                .summary("The local file was not deleted");
            cx.warn(warning.detail("Terraform no longer manages it."));
        }
        Ok(())
    }

    /// Takes digests only: a plan would print the content.
    pub(super) fn import(path: &Path) -> Result<Option<(Self, Option<Mode>)>> {
        if !fs::exists(path).map_err(during("stat", path))? {
            return Ok(None);
        }
        let digests = fs::File::open(path)
            .and_then(|mut file| Digests::of(&mut file))
            .map_err(during("read", path))?;
        let managed =
            Self { filename: path.into(), digests, imported: Some(true), ..Self::default() };
        Ok(Some((managed, platform::mode_of(&path.metadata()?).map(Mode::of))))
    }

    /// `prior` is the stored file, and whether the content arguments change.
    pub(super) fn plan<R: Object>(
        plan: &mut Plan<R>,
        this: tfsdk::Field<R, Self>,
        prior: Option<(Self, bool)>,
        (content, is_write_only): (Known<Option<Content>>, bool),
        cx: &PlanContext<Local>,
    ) -> Result<()> {
        let (field, settings) = (Self::fields(), cx.client().map(|machine| &machine.settings));
        let is_ignored = matches!(content, Known::Value(None));
        let content = content.known().flatten();
        let source = content.as_ref().and_then(Content::source);
        let Some((prior, content_changes)) = prior else {
            if settings.is_some_and(|it| it.plan_checksums)
                && source.is_none()
                && let Some(content) = &content
            {
                plan.set_flattened(this.then(field.digests), &Digests::of(&mut content.open()?)?)?;
            }
            return Ok(());
        };
        let has_same_bytes = || {
            Some(
                digests::single::<Sha1>(&mut content.as_ref()?.open().ok()?).ok()?
                    == *prior.digests.id.get().ok()?,
            )
        };
        let must_replace = if prior.imported.is_some() {
            let is_same_path = plan
                .get(this.then(field.filename))
                .known()
                .is_some_and(|it| paths::entry(&it) == paths::entry(&prior.filename));
            let adopts =
                is_same_path && (is_write_only || is_ignored || has_same_bytes() == Some(true));
            if adopts && is_write_only {
                plan.set_flattened(this.then(field.digests), &Digests::default())?;
            }
            if adopts {
                plan.update_in_place();
            }
            !adopts
        } else {
            // The SDK would adopt content in place where the state records none, as after `content_wo`.
            content_changes
                || prior.has_drifted.is_some()
                || (settings.is_some_and(|it| it.detect_drift)
                    && source.is_some()
                    && has_same_bytes() == Some(false))
        };
        if must_replace && !plan.is_replace() {
            plan.force_replace(this.then(field.digests).then(Digests::fields().id));
        }
        if plan.is_replace()
            && source.is_some_and(|source| paths::holds_up(&prior.filename, source))
        {
            plan.set_private(field.next_source, &source.map(Path::to_owned));
        }
        Ok(())
    }
}
