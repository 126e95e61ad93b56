//! A file's text, with what is needed to write it back.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::encoding::Encoding;
use super::save::create;
use super::{Fingerprint, Staged, flush_folder, retry, writable};
use crate::diagnostic::Error;
use crate::jsonc::Document;
use crate::syntax::{MAX_BYTES, too_large};

/// Reads an edits, patch or layout file that is UTF-8, or UTF-16 with a byte order mark.
///
/// # Errors
/// [`Code::Io`](crate::Code::Io), [`Code::Encoding`](crate::Code::Encoding), or
/// [`Code::TooLarge`](crate::Code::TooLarge) above 1 GiB.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    TextFile::read(path.as_ref()).map(TextFile::into_text)
}

#[derive(Debug, Clone)]
pub(crate) struct TextFile {
    pub(crate) path: PathBuf,
    /// As it was last read or saved.
    pub(crate) text: Arc<String>,
    pub(crate) fingerprint: Fingerprint,
    encoding: Encoding,
    pub(crate) exists: bool,
}

impl TextFile {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::decode(path, Self::read_bytes(path)?)
    }

    /// A file that the first save creates. One that is there by then is never overwritten.
    pub(crate) fn to_be_created(path: &Path) -> Self {
        let (text, fingerprint) = Default::default();
        Self { path: path.to_owned(), text, fingerprint, encoding: Encoding::Utf8, exists: false }
    }

    /// Reads the file anew. If it is gone, the next save creates it, in the encoding that it had.
    pub(crate) fn as_it_is_now(&self) -> Result<Self, Error> {
        match Self::read(&self.path) {
            Err(_) if matches!(self.path.try_exists(), Ok(false)) => {
                Ok(Self { encoding: self.encoding, ..Self::to_be_created(&self.path) })
            }
            // The text that is already in memory is kept.
            Ok(now) if now.fingerprint == self.fingerprint && self.exists => Ok(self.clone()),
            now => now,
        }
    }

    /// Reads a file that is to be saved, and fails unless it is as it was.
    pub(crate) fn read_again(path: &Path, expected: Fingerprint) -> Result<Self, Error> {
        let bytes = writable(path).and_then(|_| Self::read_bytes(path))?;
        expected.expect(Fingerprint::of(&bytes), path)?;
        Self::decode(path, bytes)
    }

    pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
        retry::while_in_use("read", path, || {
            let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
            let (len, file) = opened.map_err(|cause| Error::io("read", path, cause))?;
            Self::drain(path, file, len)
        })
    }

    /// Reads to the end of a stream that is expected to have `len` bytes.
    pub(crate) fn drain(path: &Path, stream: impl Read, len: u64) -> Result<Vec<u8>, Error> {
        let mut stream = stream.take(MAX_BYTES as u64 + 1);
        if len < stream.limit() {
            let mut read = read_all(&mut stream, len as usize);
            // A stream that memory cannot hold may be past the limit, which is the better reason.
            if len == 0 && read.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::OutOfMemory) {
                read = io::copy(&mut stream, &mut io::sink()).and(read);
            }
            if stream.limit() > 0 {
                return read.map_err(|cause| Error::io("read", path, cause));
            }
        }
        Err(too_large().in_file(path).into())
    }

    pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let fingerprint = Fingerprint::of(&bytes);
        let (text, encoding) = Encoding::decode(bytes).map_err(|error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            text: Arc::new(text),
            fingerprint,
            encoding,
            exists: true,
        })
    }

    pub(crate) fn into_text(self) -> String {
        Arc::unwrap_or_clone(self.text)
    }

    /// Opens the text, without a copy.
    pub(crate) fn document(&self) -> Result<Document, Error> {
        Document::share(self.text.clone()).map_err(|error| error.in_file(&self.path))
    }

    /// Gives an error's spans their lines in this file.
    #[cfg(feature = "cli")]
    pub(crate) fn placed(&self, error: Error) -> Error {
        error.located(&self.text).in_file(&self.path)
    }

    /// `text` in this file's encoding.
    pub(crate) fn encode<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        self.encoding.encode(text)
    }

    /// Writes the `parts` of a text beside the file, to take its place if it has not changed by then.
    pub(crate) fn stage(&self, parts: &[impl AsRef<str>]) -> Result<Staged, Error> {
        let bytes = Vec::from_iter(parts.iter().map(|part| self.encode(part.as_ref())));
        if bytes.iter().map(|part| part.len()).sum::<usize>() > MAX_BYTES {
            return Err(too_large().in_file(&self.path).into());
        }
        Staged::new(&self.path, &bytes, self.fingerprint)
    }

    /// Saves `text`, and says whether it differed. If it did not, the file is not touched.
    pub(crate) fn save(&mut self, text: String) -> Result<bool, Error> {
        if text == *self.text {
            return Ok(false);
        }
        if self.exists {
            let staged = self.stage(&[&text])?;
            let fingerprint = staged.fingerprint;
            flush_folder(&staged.commit()?);
            self.fingerprint = fingerprint;
        } else {
            let bytes = self.encode(&text);
            create(&self.path, &bytes)?;
            (self.exists, self.fingerprint) = (true, Fingerprint::of(&bytes));
        }
        self.text = Arc::new(text);
        Ok(true)
    }
}

fn read_all(mut stream: impl Read, expected_len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_len)?;
    stream.read_to_end(&mut bytes).map(|_| bytes)
}
