//! The folder outside which no model and no buffer is read.
//!
//! A map and a model name other files, and either may come from a stranger. So a name is always taken
//! as a relative path, a URL is never followed, and a link counts by where it leads.

use std::path::{Path, PathBuf};

use crate::file::Settings;

#[derive(Debug, Clone)]
pub(super) struct ProjectRoot(pub(super) PathBuf);

impl ProjectRoot {
    /// The folder of the settings file, or else that of the git repository, or else the file's own.
    pub(super) fn around(file: &Path, settings: &Settings) -> Self {
        let own = folder_of(file);
        let repository = || own.ancestors().find(|folder| folder.join(".git").exists());
        Self(settings.path().and_then(Path::parent).or_else(repository).unwrap_or(&own).to_owned())
    }

    /// The file that `name` leads to from `folder`, or why there is none to read.
    pub(super) fn find(&self, folder: &Path, name: &str) -> Result<PathBuf, Miss> {
        if name.contains(':') {
            return Err(Miss::Url);
        }
        let path = folder.join(name.replace('\\', "/").trim_start_matches('/'));
        match path.canonicalize() {
            Ok(real) if !real.starts_with(&self.0) => Err(Miss::Outside),
            Ok(real) if real.is_file() => Ok(real),
            _ => Err(Miss::Absent),
        }
    }
}

/// The more telling come last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    Absent,
    Outside,
    Url,
}

impl Miss {
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Absent => "was not found",
            Self::Outside => "lies outside the project, and is not read",
            Self::Url => "is a URL or on a drive, and is not followed",
        }
    }
}

/// With no link in it, so that a file under it can be told by its path.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    let file = Path::new(".").join(file);
    let folder = file.parent().unwrap_or(&file);
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}
