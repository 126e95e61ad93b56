//! Replaces a file so that, whatever happens, it holds the old bytes or the new ones, whole.
//!
//! The new bytes are written beside it and flushed. Then it is locked, found to be as it was read,
//! and renamed over. Last, its folder is flushed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::Fingerprint;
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
}

/// Opens a file that may be replaced. A rename asks only the folder's leave, so the file's own
/// permissions are asked here.
pub(crate) fn writable(path: &Path) -> Result<File, Error> {
    let read_only = || {
        let found = Diagnostic::new(Code::ReadOnly, "the file is read-only");
        Error::from(found.with_hint("make it writable, or check it out for editing").in_file(path))
    };
    let metadata = fs::metadata(path).map_err(|cause| Error::io("write", path, cause))?;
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
    pub(super) fn new(path: &Path, bytes: &[u8], expected: Fingerprint) -> Result<Self, Error> {
        let old = writable(path)?;
        let stage = || {
            let target = fs::canonicalize(path)?;
            let folder = target.parent().unwrap_or(Path::new("."));
            let mut new =
                tempfile::Builder::new().prefix(".dhmap-").suffix(".tmp").tempfile_in(folder)?;
            new.as_file_mut().write_all(bytes)?;
            copy_access(&old.metadata()?, new.as_file())?;
            new.as_file().sync_all()?;
            Ok(Self { path: path.to_owned(), temporary: new.into_temp_path(), target, expected })
        };
        stage().map_err(|cause| Error::io("write", path, cause))
    }

    /// Puts the new bytes in place, and returns the folder that is then to be flushed.
    pub(crate) fn commit(mut self) -> Result<PathBuf, Error> {
        let locked = self.lock()?;
        self.expected.verify(locked.as_file(), &self.path)?;
        fs::rename(&self.temporary, &self.target)
            .map_err(|cause| Error::io("write", &self.path, cause))?;
        self.temporary.disable_cleanup(true);
        self.target.pop();
        Ok(self.target)
    }

    /// Keeps other dhmap processes out between the comparison and the rename.
    fn lock(&self) -> Result<Handle, Error> {
        loop {
            let file = writable(&self.path)?;
            let lock = || {
                // Where the file system has no locks, the comparison alone has to do.
                file.lock().or_else(|cause| {
                    if cause.kind() == io::ErrorKind::Unsupported { Ok(()) } else { Err(cause) }
                })?;
                Ok((Handle::from_file(file)?, Handle::from_path(&self.path)?))
            };
            let (locked, current) = lock().map_err(|cause| Error::io("lock", &self.path, cause))?;
            // Whoever held the lock may have put another file under this name.
            if locked == current {
                return Ok(locked);
            }
        }
    }
}

/// Makes a file that is whole or absent, whatever happens. One that is there by now is left alone.
#[cfg(all(feature = "cli", feature = "import"))]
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

fn copy_access(old: &fs::Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and the save is good without it.
        fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())))
            .ok();
    }
    new.set_permissions(old.permissions())
}

/// Makes a rename last through a power cut. Some systems cannot, and the file is in place either way.
pub(crate) fn flush_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}
