//! Tells whether a file still holds the bytes that were read. Its time stamp could not: two saves
//! can share one.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, Read};
use std::path::Path;

use foldhash::quality::FixedState;

use crate::diagnostic::{Code, Diagnostic, Error};

const CHUNK: usize = 1 << 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    len: usize,
    hash: u64,
}

impl Fingerprint {
    pub(super) fn of(bytes: &[u8]) -> Self {
        bytes.chunks(CHUNK).fold(Self::default(), Self::then)
    }

    fn then(self, chunk: &[u8]) -> Self {
        Self {
            len: self.len + chunk.len(),
            hash: FixedState::default().hash_one((self.hash, chunk)),
        }
    }

    pub(super) fn read(mut file: &File) -> io::Result<Self> {
        let (mut found, mut chunk) = (Self::default(), Vec::with_capacity(CHUNK));
        while file.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
            found = found.then(&chunk);
            chunk.clear();
        }
        Ok(found)
    }

    pub(super) fn expect(self, found: Self, path: &Path) -> Result<(), Error> {
        if found == self { Ok(()) } else { Err(changed_on_disk("changed on disk", path)) }
    }
}

/// `how` completes "the file …", as in `was deleted`.
pub(super) fn changed_on_disk(how: &str, path: &Path) -> Error {
    let found = Diagnostic::new(Code::ChangedOnDisk, format!("the file {how} after it was read"));
    found.with_hint("it was not overwritten: make the edit again").in_file(path).into()
}
