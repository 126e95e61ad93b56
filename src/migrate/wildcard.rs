//! Wildcards in a path, which PowerShell and cmd leave to the program.
//!
//! `*` and `?` match within a name, and `**` matches any folders. Brackets stand for themselves, as
//! in cmd, since folders are often named with them. A path that exists is never a pattern.

use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::diagnostic::{Code, Diagnostic};

/// A path that has a wildcard.
pub(crate) struct Wildcard<'p> {
    path: &'p Path,
    /// Its start, up to the first name that has one.
    pub(super) folder: PathBuf,
}

impl<'p> Wildcard<'p> {
    pub(crate) fn of(path: &'p Path) -> Option<Self> {
        let is_wild = |step: Component<'_>| matches!(step, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']));
        let first = path.components().position(is_wild)?;
        let folder = path.components().take(first).collect();
        path.symlink_metadata().is_err().then_some(Self { path, folder })
    }

    /// What it matches, in the order of names. That is never nothing.
    pub(crate) fn expand(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        let refusal = |message: String, hint| {
            Diagnostic::new(Code::Io, message).with_hint(hint).in_file(self.path)
        };
        let syntax = "`*` and `?` match within a name, and `**` stands alone for any folders";
        let spell = |c| match c {
            '[' | ']' => Pattern::escape(&String::from(c)),
            _ => String::from(c),
        };
        let pattern: String = self.path.to_string_lossy().chars().map(spell).collect();
        let options = MatchOptions {
            case_sensitive: !cfg!(windows),
            require_literal_separator: true,
            require_literal_leading_dot: false,
        };
        let paths = glob::glob_with(&pattern, options).map_err(|cause| {
            refusal(format!("the wildcard is malformed: {}", cause.msg), syntax)
        })?;
        let paths = paths.collect::<Result<Vec<_>, _>>().map_err(|cause| {
            let message = format!("cannot read {}: {}", cause.path().display(), cause.error());
            refusal(message, "make it readable, or name the files")
        })?;
        let paths = Vec::from_iter(paths.into_iter().filter(|path| !self.hides(path)));
        match paths.is_empty() {
            true => Err(refusal("no file matches the wildcard".to_owned(), syntax)),
            false => Ok(paths),
        }
    }

    /// A name that starts with a dot is matched only by one that does. The `glob` crate has an option
    /// for this, but that panics on a name that is not Unicode.
    fn hides(&self, matched: &Path) -> bool {
        let dotted = |path: &Path| {
            let is_dotted = |step: &Component<'_>| matches!(step, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
            path.components().filter(is_dotted).count()
        };
        dotted(matched) > dotted(self.path)
    }
}
