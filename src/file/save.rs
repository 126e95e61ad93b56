//! Replaces a file so that, whatever happens, it holds the old bytes or the new ones, whole.
//!
//! The new bytes are written beside it and flushed. Then it is locked, found to be as it was read,
//! and renamed over. Last, its folder is flushed.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;
use tempfile::TempPath;

use super::Fingerprint;
use super::fingerprint::changed_on_disk;
use crate::diagnostic::{Code, Diagnostic, Error};

/// Another dhmap holds the lock for one read of the file. Any other program may hold it for good.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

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
    File::options().read(true).write(true).open(path).map_err(|cause| match cause.kind() {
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
        let old = writable(path)?;
        let target = fs::canonicalize(path).map_err(|cause| Error::io("write", path, cause))?;
        let new = tempfile::Builder::new()
            .prefix(".dhmap-")
            .suffix(".tmp")
            .tempfile_in(target.parent().unwrap_or(Path::new(".")))
            // The cause names the new file, which the user has never heard of.
            .map_err(|cause| Error::io("write in the folder of", path, cause.kind().into()))?;
        let write = |mut file: &File| {
            let mut buffered = BufWriter::new(file);
            parts.iter().try_for_each(|part| buffered.write_all(part.as_ref()))?;
            buffered.flush()?;
            copy_access(&old, file)?;
            file.sync_all()?;
            file.rewind()?;
            Fingerprint::read(file)
        };
        let fingerprint = write(new.as_file()).map_err(|cause| Error::io("write", path, cause))?;
        let temporary = new.into_temp_path();
        Ok(Self { path: path.to_owned(), temporary, target, expected, fingerprint })
    }

    /// Puts the new bytes in place, and returns the folder that is then to be flushed.
    pub(crate) fn commit(mut self) -> Result<PathBuf, Error> {
        let locked = self.lock(LOCK_PATIENCE)?;
        self.expected.verify(locked.as_file(), &self.path)?;
        fs::rename(&self.temporary, &self.target)
            .map_err(|cause| Error::io("write", &self.path, cause))?;
        self.temporary.disable_cleanup(true);
        self.target.pop();
        Ok(self.target)
    }

    /// Keeps other dhmap processes out between the comparison and the rename.
    fn lock(&self, patience: Duration) -> Result<Handle, Error> {
        let start = Instant::now();
        let failed = |cause| Error::io("lock", &self.path, cause);
        while start.elapsed() <= patience {
            let file = writable(&self.path)?;
            // Any other failure means that the file system has no locks, which each says in its own
            // way. The comparison alone then has to do.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                std::thread::sleep(Duration::from_millis(2));
                continue;
            }
            let locked = Handle::from_file(file).map_err(failed)?;
            // Whoever held the lock may have put another file under this name.
            if locked == Handle::from_path(&self.target).map_err(failed)? {
                return Ok(locked);
            }
            if fs::canonicalize(&self.path).map_err(failed)? != self.target {
                return Err(changed_on_disk("was linked elsewhere", &self.path));
            }
        }
        Err(failed(io::Error::new(io::ErrorKind::TimedOut, "another program keeps it locked")))
    }
}

/// Makes a file that is whole or absent, whatever happens. One that is there by now is left alone.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    let write = || {
        // Opened as any new file is, and not for its owner alone as a temporary one.
        let open = |path: &Path| File::create_new(path);
        let mut new =
            tempfile::Builder::new().prefix(".dhmap-").suffix(".tmp").make_in(folder, open)?;
        new.as_file_mut().write_all(bytes)?;
        new.as_file().sync_all()?;
        new.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|cause| Error::io("create", path, cause))?;
    flush_folder(folder);
    Ok(())
}

fn copy_access(old: &File, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        use xattr::FileExt;
        // Only root may give a file away or set every attribute, and the save is good without.
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(new, None, Some(metadata.gid())))
            .ok();
        // Linux keeps access lists in attributes, and a new file starts with its folder's.
        new.remove_xattr("system.posix_acl_access").ok();
        for name in old.list_xattr().into_iter().flatten() {
            if let Ok(Some(value)) = old.get_xattr(&name) {
                new.set_xattr(&name, &value).ok();
            }
        }
    }
    new.set_permissions(metadata.permissions())
}

/// Makes a rename last through a power cut. Some systems cannot, and the file is in place either way.
pub(crate) fn flush_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_never_given_up_is_an_error_and_no_hang() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.dh-map");
        fs::write(&path, "1").unwrap();
        let staged = Staged::new(&path, &[b"2"], Fingerprint::of(b"1")).unwrap();
        let holder = File::open(&path).unwrap();
        holder.lock().unwrap();
        let error = staged.lock(Duration::from_millis(20)).unwrap_err();
        let message = error.diagnostics()[0].message();
        assert_eq!(message, "cannot lock the file: another program keeps it locked");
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
