//! Saves bytes that need not be text, or not in the encoding that the file had.

use std::path::Path;

use super::{Fingerprint, Staged, flush_folder};
use crate::diagnostic::Error;

/// Puts `new` in the file's place, unless it no longer holds `old`.
pub(crate) fn replace_bytes(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Error> {
    Staged::new(path, &[new], Fingerprint::of(old))?.commit().map(|folder| flush_folder(&folder))
}
