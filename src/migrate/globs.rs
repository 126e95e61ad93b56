//! The patterns that include and exclude files.
//!
//! One may be a path as a shell completes it, such as `.\maps\old\`. So `\` parts folders on every
//! system, and a pattern that is the path of a file or a folder matches that, however it is reached.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

use crate::diagnostic::{Code, Diagnostic, quoted};

pub(super) struct Globs {
    set: GlobSet,
    /// What the patterns lead to, read as paths.
    paths: Vec<PathBuf>,
}

impl Globs {
    pub(super) fn new<'p>(
        patterns: impl IntoIterator<Item = &'p String>,
    ) -> Result<Self, Diagnostic> {
        let (mut globs, mut paths) = (Vec::new(), Vec::new());
        for pattern in patterns {
            globs.push(glob(pattern)?);
            paths.extend(Path::new(&pattern.replace('\\', "/")).canonicalize());
        }
        Ok(Self { set: GlobSet::new(globs).map_err(malformed)?, paths })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    /// Tries the name of `path`, and the path with and without `folder`.
    pub(super) fn matches(&self, folder: &Path, path: &Path) -> bool {
        let whole = path.strip_prefix(".").unwrap_or(path);
        let name = path.file_name().map(Path::new);
        let spellings = [name, path.strip_prefix(folder).ok(), Some(whole)].into_iter().flatten();
        let mut spellings = spellings.filter(|spelling| !spelling.as_os_str().is_empty());
        let is_at = |real: &PathBuf| {
            real.file_name() == path.file_name()
                && path.canonicalize().is_ok_and(|own| own == *real)
        };
        spellings.any(|spelling| self.set.is_match(spelling)) || self.paths.iter().any(is_at)
    }
}

pub(crate) fn glob(pattern: &str) -> Result<Glob, Diagnostic> {
    let pattern = pattern.replace('\\', "/");
    let mut builder = GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'));
    builder.literal_separator(true).case_insensitive(cfg!(windows)).build().map_err(malformed)
}

fn malformed(cause: globset::Error) -> Diagnostic {
    let glob = cause.glob().map_or("a pattern".to_owned(), quoted);
    Diagnostic::new(Code::BadEdit, format!("{glob} is not a glob: {}", cause.kind()))
        .with_hint("a glob is like `*.dh-map` or `levels/**`")
}
