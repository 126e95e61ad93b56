//! Keeps each file's text edits until every map has passed. Many go to a file that has no name,
//! so memory stays small and an interrupted run leaves nothing behind.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::jsonc::TextEdit;

const IN_MEMORY: usize = 4 << 20;

pub(super) struct Spool(Mutex<SpooledTempFile>);

/// Where one file's edits are.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ticket {
    offset: u64,
    len: usize,
}

impl Spool {
    pub(super) fn new() -> Self {
        Self(Mutex::new(SpooledTempFile::new(IN_MEMORY)))
    }

    pub(super) fn store(&self, edits: &[TextEdit]) -> io::Result<Ticket> {
        let edits: Vec<_> = edits
            .iter()
            .map(|edit| (edit.range().start, edit.range().end, edit.new_text()))
            .collect();
        let bytes = serde_json::to_vec(&edits)?;
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(&bytes).map(|()| Ticket { offset, len: bytes.len() })
    }

    /// What the stored edits make of `old`, the text that they were made to.
    pub(super) fn replay(&self, ticket: Ticket, old: &str) -> io::Result<String> {
        let mut bytes = vec![0; ticket.len];
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(ticket.offset))?;
        file.read_exact(&mut bytes)?;
        drop(file);

        let (mut new, mut copied) = (String::with_capacity(old.len() + ticket.len), 0);
        for (start, end, text) in serde_json::from_slice::<Vec<(usize, usize, String)>>(&bytes)? {
            new.extend([old.get(copied..start).ok_or(io::ErrorKind::InvalidData)?, &text]);
            copied = end;
        }
        Ok(new + old.get(copied..).ok_or(io::ErrorKind::InvalidData)?)
    }
}
