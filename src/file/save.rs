//! Replaces a file so that, whatever happens, it holds the old bytes or the new ones, whole.
//!
//! The new bytes are written beside it and flushed. Then it is locked, found to be as it was read,
//! and renamed over. If another program is using it, those three steps are tried again together, so
//! that what the program writes meanwhile is seen. Last, its folder is flushed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::{NamedTempFile, TempPath};

use super::fingerprint::changed_on_disk;
use super::system::{self, Lock};
use super::{Fingerprint, retry};
use crate::diagnostic::{Code, Diagnostic, Error};

/// New bytes that are on disk beside their file. Dropping this deletes them.
#[derive(Debug)]
pub(crate) struct Staged {
    /// As the caller spelled it, for messages.
    path: PathBuf,
    /// With symbolic links resolved, so that they stay links.
    target: PathBuf,
    temporary: TempPath,
    expected: Fingerprint,
    /// Of the new bytes.
    pub(crate) fingerprint: Fingerprint,
}

/// Opens a file that may be replaced. A rename asks only the folder's leave, so the file's own
/// permissions are asked here.
pub(crate) fn writable(path: &Path) -> Result<File, Error> {
    let read_only = || {
        let found = Diagnostic::new(Code::ReadOnly, "the file is read-only");
        Error::from(found.with_hint("make it writable, or check it out for editing").in_file(path))
    };
    let metadata = fs::metadata(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => changed_on_disk("was deleted or moved", path),
        _ => Error::io("write", path, cause),
    })?;
    if !metadata.is_file() {
        return Err(Error::io("write", path, io::Error::other("it is not a regular file")));
    }
    if metadata.permissions().readonly() {
        return Err(read_only());
    }
    system::open_to_replace(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => read_only(),
        _ => Error::io("write", path, cause),
    })
}

impl Staged {
    /// The bytes come in `parts`, so that a large text need not be in memory twice.
    pub(super) fn new(
        path: &Path,
        parts: &[impl AsRef<[u8]>],
        expected: Fingerprint,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::io("write", path, cause);
        let old = retry::while_in_use("write", path, || writable(path))?;
        let target = resolve(path).map_err(failed)?;
        let new = temporary_beside(&target, |path| system::create_successor(path, &old))
            // The cause names the new file, which the user has never heard of.
            .map_err(|cause| Error::io("write in the folder of", path, cause.kind().into()))?;
        system::copy_access(&old, new.as_file(), new.path()).map_err(failed)?;
        drop(old);

        let write = |mut file: &File| {
            let mut buffered = BufWriter::new(file);
            parts.iter().try_for_each(|part| buffered.write_all(part.as_ref()))?;
            buffered.flush()?;
            system::flush(file)?;
            file.rewind()?;
            Fingerprint::read(file)
        };
        let fingerprint = write(new.as_file()).map_err(failed)?;
        let temporary = new.into_temp_path();
        Ok(Self { path: path.to_owned(), temporary, target, expected, fingerprint })
    }

    /// Puts the new bytes in place, and returns the folder that is then to be flushed.
    pub(crate) fn commit(self) -> Result<PathBuf, Error> {
        self.commit_unless(&AtomicBool::new(false))
    }

    /// As [`commit`](Self::commit), but gives up once `interrupt` is set, also while it waits.
    pub(crate) fn commit_unless(mut self, interrupt: &AtomicBool) -> Result<PathBuf, Error> {
        retry::while_in_use("write", &self.path, || match interrupt.load(Ordering::Relaxed) {
            true => Err(interrupted().in_file(&self.path).into()),
            false => self.replace(),
        })?;
        self.temporary.disable_cleanup(true);
        self.target.pop();
        Ok(self.target)
    }

    fn replace(&self) -> Result<(), Error> {
        let failed = |cause| Error::io("write", &self.path, cause);
        writable(&self.path)?;
        if resolve(&self.path).map_err(failed)? != self.target {
            return Err(changed_on_disk("was linked elsewhere", &self.path));
        }
        let lock = Lock::take(&self.target).map_err(failed)?;
        self.expected.expect(lock.fingerprint().map_err(failed)?, &self.path)?;
        system::rename(&self.temporary, &self.target).map_err(failed)
    }
}

/// The error of a save that Ctrl-C has stopped in time.
pub(crate) fn interrupted() -> Diagnostic {
    Diagnostic::new(Code::Interrupted, "the command stopped before it had changed anything")
        .with_hint("run it again")
}

/// Makes a file that is whole or absent, whatever happens. One that is there by now is left alone.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let failed = |cause| Error::io("create", path, cause);
    let write = || {
        let whole = std::path::absolute(path)?;
        let (folder, name) =
            whole.parent().zip(whole.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let target = resolve(folder)?.join(name);
        // Opened as any new file is, and not for its owner alone as a temporary one.
        let mut new = temporary_beside(&target, |path| File::create_new(path))?;
        new.as_file_mut().write_all(bytes)?;
        system::flush(new.as_file())?;
        Ok((new.into_temp_path(), target))
    };
    let (temporary, mut target) = write().map_err(failed)?;
    let mut waiting = Some(temporary);
    retry::while_in_use("create", path, || {
        let Some(temporary) = waiting.take() else { return Ok(()) };
        temporary.persist_noclobber(&target).map_err(|failure| {
            waiting = Some(failure.path);
            failed(failure.error)
        })
    })?;
    target.pop();
    flush_folder(&target);
    Ok(())
}

/// The file that `path` leads to. On Windows this also gives the name in its own letter case, which
/// a rename would change, and in the form that may be longer than 260 characters.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|cause| match fs::symlink_metadata(path) {
        // Windows cannot answer for some RAM disks and virtual drives.
        Ok(metadata) if !metadata.is_symlink() => std::path::absolute(path),
        _ => Err(cause),
    })
}

fn temporary_beside(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<File>,
) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    tempfile::Builder::new().prefix(".dhmap-").suffix(".tmp").make_in(folder, create)
}

/// Makes a rename last through a power cut. Some systems cannot, and the file is in place either way.
pub(crate) fn flush_folder(folder: &Path) {
    File::open(folder).and_then(|folder| system::flush(&folder)).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupt_leaves_the_old_file_and_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.dh-map");
        fs::write(&path, "1").unwrap();
        let staged = Staged::new(&path, &[b"2"], Fingerprint::of(b"1")).unwrap();
        let error = staged.commit_unless(&AtomicBool::new(true)).unwrap_err();
        assert_eq!(error.code(), Code::Interrupted);
        assert_eq!(fs::read_to_string(path).unwrap(), "1");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_that_now_leads_to_a_twin_does_not_vouch_for_its_old_target() {
        let folder = tempfile::tempdir().unwrap();
        let [link, old, twin] = ["link", "old", "twin"].map(|name| folder.path().join(name));
        fs::write(&old, "1").unwrap();
        std::os::unix::fs::symlink(&old, &link).unwrap();
        let staged = Staged::new(&link, &[b"2"], Fingerprint::of(b"1")).unwrap();

        fs::write(&twin, "1").unwrap();
        fs::write(&old, "someone's work").unwrap();
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(&twin, &link).unwrap();
        assert_eq!(staged.commit().unwrap_err().code(), Code::ChangedOnDisk);
        assert_eq!(fs::read_to_string(old).unwrap(), "someone's work");
    }
}
