//! Walks a folder for the files that may be maps.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;

use super::globs::Globs;
use crate::diagnostic::{Code, Diagnostic};
use crate::file::SETTINGS_FILE;

pub(crate) const MAP_EXTENSION: &str = "dh-map";
pub(crate) const EXTENSIONS: [&str; 3] = [MAP_EXTENSION, "jsonc", "json"];

/// A run's globs.
pub(super) struct Walker {
    include: Globs,
    /// Those of `include` that spell the end of a name, and so may bring in other extensions.
    /// `levels/**` must not bring in backups and notes.
    include_by_ending: Globs,
    exclude: Globs,
}

impl Walker {
    pub(super) fn new(include: &[String], exclude: &[String]) -> Result<Arc<Self>, Diagnostic> {
        Ok(Arc::new(Self {
            include: Globs::new(include)?,
            include_by_ending: Globs::new(
                include.iter().filter(|glob| !glob.ends_with(['*', '/', '\\'])),
            )?,
            exclude: Globs::new(exclude)?,
        }))
    }

    /// The files under `folder` by name, and the folders that cannot be read with the reason.
    pub(super) fn walk(
        self: &Arc<Self>,
        folder: &Path,
    ) -> impl Iterator<Item = (PathBuf, Option<Diagnostic>)> {
        let (this, root) = (self.clone(), folder.to_owned());
        let entries = WalkBuilder::new(folder)
            .ignore(false)
            // Without this, a `.gitignore` above the repository would count too.
            .require_git(is_in_repository(folder))
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| !this.exclude.matches(&root, entry.path()))
            .build();
        entries.filter_map(move |entry| match entry {
            Ok(entry) => self.wants(folder, entry.path()).then(|| (entry.into_path(), None)),
            Err(cause) => unreadable(folder, &cause),
        })
    }

    /// Whether a walk of `folder` would pass over `path`, or over a folder on the way to it.
    pub(super) fn excludes(&self, folder: &Path, path: &Path) -> bool {
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let path = path.strip_prefix(".").unwrap_or(path);
        let mut inside = path.ancestors().take_while(|above| *above != folder);
        inside.any(|above| self.exclude.matches(folder, above))
    }

    fn wants(&self, folder: &Path, path: &Path) -> bool {
        // It is hidden, but a `!` in a `.gitignore` brings hidden files back.
        if path.ends_with(SETTINGS_FILE) {
            return false;
        }
        let mut inside = path.ancestors().take_while(|above| above.starts_with(folder));
        let is_included = match has_extension(path, &EXTENSIONS) {
            true if self.include.is_empty() => true,
            true => inside.any(|above| self.include.matches(folder, above)),
            false => self.include_by_ending.matches(folder, path),
        };
        // A link that leads nowhere is taken, so that it is reported. A pipe would never end.
        is_included && path.metadata().map_or(true, |metadata| metadata.is_file())
    }
}

fn is_in_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.ancestors().any(|up| up.join(".git").exists()))
}

/// `None` for a malformed line of a `.gitignore`, which git passes over too.
fn unreadable(folder: &Path, cause: &ignore::Error) -> Option<(PathBuf, Option<Diagnostic>)> {
    let path = if let ignore::Error::WithPath { path, .. } = cause { path } else { folder };
    let message = format!("cannot read the folder: {}", cause.io_error()?.kind());
    let found = Diagnostic::new(Code::Io, message).with_hint("make it readable, or exclude it");
    Some((path.to_owned(), Some(found)))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
