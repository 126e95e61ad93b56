//! A path is shown from the current folder if it lies below it, and else as it was given.

use std::path::{Path, PathBuf};

/// The way down to a file from the current folder, if there is one.
/// It has no link and no `..`, which git would not follow.
pub(crate) fn from_here(path: &Path) -> PathBuf {
    let to_be_made = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let resolved =
        path.canonicalize().ok().or_else(to_be_made).zip(Path::new(".").canonicalize().ok());
    let below = resolved.and_then(|(real, here)| Some(real.strip_prefix(here).ok()?.to_owned()));
    below.unwrap_or_else(|| path.to_owned())
}
