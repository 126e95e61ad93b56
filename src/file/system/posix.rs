//! Linux, macOS and their like. An open file can be renamed over, and a lock stops only those who
//! ask for it, so the lock is on the file itself.

pub(in crate::file) use std::fs::rename;
use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use same_file::Handle;

use crate::file::Fingerprint;

/// Another dhmap holds the lock for one read of the file. Any other program may hold it for good.
pub(in crate::file) const PATIENCE: Duration = Duration::from_secs(10);

/// Whether another program's use of the file is the cause.
pub(in crate::file) fn is_in_use(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::ResourceBusy
}

/// Fails unless the user may write to the file.
pub(in crate::file) fn open_to_replace(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(path)
}

/// Makes the file that is to replace `old`. Until it has that one's permissions, it is private.
pub(in crate::file) fn create_successor(path: &Path, _old: &File) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create_new(true).open(path)
}

/// Gives `new` the mode, the owner and the extended attributes of `old`.
pub(in crate::file) fn copy_access(old: &File, new: &File, _new_path: &Path) -> io::Result<()> {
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

/// On macOS `sync_all` asks the drive to empty its cache, which shares cannot do. They get a plain
/// `fsync`. Any other failure means that bytes may be lost, and a second try would hide that.
pub(in crate::file) fn flush(file: &File) -> io::Result<()> {
    let flushed = file.sync_all();
    #[cfg(unix)]
    let flushed = flushed.or_else(|cause| {
        use rustix::io::Errno;
        let unsupported = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL];
        match Errno::from_io_error(&cause) {
            Some(errno) if unsupported.contains(&errno) => Ok(rustix::fs::fsync(file)?),
            _ => Err(cause),
        }
    });
    flushed
}

/// Keeps other dhmap processes from replacing a file, until it is dropped.
pub(in crate::file) struct Lock(Handle);

impl Lock {
    /// Fails as "in use" where waiting may help.
    pub(in crate::file) fn take(target: &Path) -> io::Result<Self> {
        let file = open_to_replace(target)?;
        // Any other failure means that the file system has no locks, which each says in its own
        // way. The comparison alone then has to do.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        let locked = Handle::from_file(file)?;
        // Whoever held the lock may have put another file under this name.
        match locked == Handle::from_path(target)? {
            true => Ok(Self(locked)),
            false => Err(io::ErrorKind::ResourceBusy.into()),
        }
    }

    /// What the locked file holds now.
    pub(in crate::file) fn fingerprint(&self) -> io::Result<Fingerprint> {
        Fingerprint::read(self.0.as_file())
    }
}
