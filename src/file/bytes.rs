//! How a command saves a single file. The bytes need not be text, and Ctrl-C leaves nothing behind.

use std::path::Path;

use super::save::create;
use super::{Fingerprint, INTERRUPT, Staged, defer_interrupts, flush_folder};
use crate::diagnostic::Error;

/// Puts `new` in the file's place, unless it no longer holds `old`. With no `old` it makes the file,
/// unless one is there by now.
pub(crate) fn save_bytes(path: &Path, old: Option<&[u8]>, new: &[u8]) -> Result<(), Error> {
    defer_interrupts();
    let Some(old) = old else { return create(path, new) };
    let staged = Staged::new(path, &[new], Fingerprint::of(old))?;
    staged.commit_unless(&INTERRUPT).map(|folder| flush_folder(&folder))
}
