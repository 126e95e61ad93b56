//! Keeps each file's text edits until every map is saved. Many go to a file that has no name,
//! so memory stays small and an interrupted run leaves nothing behind.

use std::borrow::Cow;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::text::TextEdit;

const IN_MEMORY: usize = 4 << 20;

pub(super) struct Spool(Mutex<SpooledTempFile>);

/// Where one file's edits are.
#[derive(Debug, Clone, Copy)]
pub(super) struct SpooledEdits {
    offset: u64,
    len: usize,
}

/// Which text the stored edits are to give.
#[derive(Debug, Clone, Copy)]
pub(super) enum TextVersion {
    Old,
    New,
}

impl Spool {
    pub(super) fn new() -> Self {
        Self(Mutex::new(SpooledTempFile::new(IN_MEMORY)))
    }

    pub(super) fn store(&self, edits: &[TextEdit]) -> io::Result<SpooledEdits> {
        let edits: Vec<_> = edits
            .iter()
            .map(|edit| (edit.range().start, edit.old_text(), edit.new_text()))
            .collect();
        let bytes = serde_json::to_vec(&edits)?;
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes).map(|()| SpooledEdits { offset, len: bytes.len() })
    }

    /// The parts of one version of a file's text, made from the `other`.
    pub(super) fn replay<'t>(
        &self,
        stored: SpooledEdits,
        wanted: TextVersion,
        other: &'t str,
    ) -> io::Result<Vec<Cow<'t, str>>> {
        let mut bytes = vec![0; stored.len];
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(stored.offset))?;
        file.read_exact(&mut bytes)?;
        drop(file);

        let (mut parts, mut rest, mut old_end) = (Vec::new(), other, 0);
        for (start, old, new) in serde_json::from_slice::<Vec<(usize, String, String)>>(&bytes)? {
            let old_len = old.len();
            let (gone, come) = match wanted {
                TextVersion::Old => (new, old),
                TextVersion::New => (old, new),
            };
            // What lies between two edits is as long in one version as in the other.
            let (kept, edited) =
                rest.split_at_checked(start - old_end).ok_or(io::ErrorKind::InvalidData)?;
            parts.extend([kept.into(), come.into()]);
            rest = edited.strip_prefix(&gone).ok_or(io::ErrorKind::InvalidData)?;
            old_end = start + old_len;
        }
        parts.push(rest.into());
        Ok(parts)
    }
}
