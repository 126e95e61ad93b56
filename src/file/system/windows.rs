//! Windows. Three of its rules shape a save:
//!
//! - A lock on a file is mandatory, and a handle that may write keeps out each reader that shares
//!   only reading, as C#'s `File.ReadAllText` does. So the map is never locked or opened to write.
//! - A file that is open anywhere cannot be renamed over, unless the file system has POSIX renames
//!   and the handle shares deleting. So our own handles are closed first, and the lock that keeps
//!   other dhmap processes out is a file of its own.
//! - `ReplaceFile` would keep the attributes, but it moves the old file away before it moves the new
//!   one in, and a failure in between leaves no map. So they are copied, and one rename follows.

use std::fs::{self, File, FileTimes};
use std::io;
use std::os::windows::fs::{FileTimesExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use windows_permissions::constants::{SeObjectType::SE_FILE_OBJECT, SecurityInformation};
use windows_permissions::wrappers::{
    ConvertSecurityDescriptorToStringSecurityDescriptor, GetSecurityInfo, SetNamedSecurityInfo,
};

use crate::file::Fingerprint;

const ERROR_INVALID_FUNCTION: i32 = 1;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;
const ERROR_NOT_SUPPORTED: i32 = 50;
const ERROR_USER_MAPPED_FILE: i32 = 1224;

const FILE_WRITE_EA: u32 = 0x10;
const FILE_READ_ATTRIBUTES: u32 = 0x80;
const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
const READ_CONTROL: u32 = 0x2_0000;

const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_DELETE: u32 = 4;

const FILE_ATTRIBUTE_HIDDEN: u32 = 2;
const FILE_ATTRIBUTE_ENCRYPTED: u32 = 0x4000;
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x400_0000;

/// One lock serves a folder, so no two spellings of a name can miss each other.
const LOCK_FILE: &str = ".dhmap-lock.tmp";

/// A virus scanner or an indexer opens each new file, and is done with it well within this time.
pub(in crate::file) const PATIENCE: Duration = Duration::from_secs(5);

/// Whether another program's use of the file is the cause.
pub(in crate::file) fn is_in_use(cause: &io::Error) -> bool {
    let codes = [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE];
    cause.kind() == io::ErrorKind::ResourceBusy
        || cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Fails unless the user has the permission "Write". It asks only for those rights in it that
/// sharing modes pass over, so the handle is in nobody's way.
pub(in crate::file) fn open_to_replace(path: &Path) -> io::Result<File> {
    let rights = READ_CONTROL | FILE_READ_ATTRIBUTES | FILE_WRITE_ATTRIBUTES | FILE_WRITE_EA;
    File::options().access_mode(rights).open(path)
}

/// Makes the file that is to replace `old`. Nobody else can open it until it is closed.
pub(in crate::file) fn create_successor(path: &Path, old: &File) -> io::Result<File> {
    // This attribute cannot be set afterwards.
    let encrypted = old.metadata()?.file_attributes() & FILE_ATTRIBUTE_ENCRYPTED;
    let mut options = File::options();
    options.read(true).write(true).create_new(true).share_mode(0).attributes(encrypted).open(path)
}

/// Gives `new` the attributes, the creation time and the access list of `old`.
pub(in crate::file) fn copy_access(old: &File, new: &File, new_path: &Path) -> io::Result<()> {
    let metadata = old.metadata()?;
    // These "permissions" are all of the attributes, such as hidden and not to be indexed.
    new.set_permissions(metadata.permissions())?;
    // A file system may have neither, and a share may not let users set them. The save is good without.
    metadata.created().and_then(|time| new.set_times(FileTimes::new().set_created(time))).ok();
    copy_access_list(old, new, new_path).ok();
    Ok(())
}

fn copy_access_list(old: &File, new: &File, new_path: &Path) -> io::Result<()> {
    let list = SecurityInformation::Dacl;
    let read = |file: &File| {
        let descriptor = GetSecurityInfo(file, SE_FILE_OBJECT, list)?;
        let text = ConvertSecurityDescriptorToStringSecurityDescriptor(&descriptor, list)?;
        io::Result::Ok((descriptor, text.to_string_lossy().into_owned()))
    };
    let (descriptor, text) = read(old)?;
    if text == read(new)?.1 {
        return Ok(());
    }
    // The text is `D:`, flags, and then each entry in brackets.
    let flags = text.split('(').next().unwrap_or_default();
    let inheritance = match flags.contains('P') {
        true => SecurityInformation::ProtectedDacl,
        false => SecurityInformation::UnprotectedDacl,
    };
    // `dacl` panics on a file that is open to all by having no list.
    let entries = if flags.contains("NO_ACCESS_CONTROL") { None } else { descriptor.dacl() };
    SetNamedSecurityInfo(new_path, SE_FILE_OBJECT, list | inheritance, None, None, entries, None)
}

/// Some shares and virtual drives have no flush.
pub(in crate::file) fn flush(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|cause| match cause.raw_os_error() {
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED) => Ok(()),
        _ => Err(cause),
    })
}

/// Keeps other dhmap processes from replacing a file, until it is dropped. Windows deletes the lock's
/// own file then, also if the process is killed.
pub(in crate::file) struct Lock {
    target: PathBuf,
    _held: File,
}

impl Lock {
    /// Fails as "in use" where waiting may help.
    pub(in crate::file) fn take(target: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true).create(true).truncate(false).share_mode(0);
        options.attributes(FILE_ATTRIBUTE_HIDDEN).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let held = options.open(target.with_file_name(LOCK_FILE)).map_err(denied_as_in_use)?;
        Ok(Self { target: target.to_owned(), _held: held })
    }

    /// What the locked file holds now. This fails while a program has it open to write, since what
    /// that one writes next would be lost.
    pub(in crate::file) fn fingerprint(&self) -> io::Result<Fingerprint> {
        let sharing = FILE_SHARE_READ | FILE_SHARE_DELETE;
        Fingerprint::read(&File::options().read(true).share_mode(sharing).open(&self.target)?)
    }
}

pub(in crate::file) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map_err(denied_as_in_use)
}

/// Windows says "access denied" of a name that an open file has, or one that is being deleted.
/// The user's rights to the file and its folder have been tried by then.
fn denied_as_in_use(cause: io::Error) -> io::Error {
    match cause.kind() {
        io::ErrorKind::PermissionDenied => io::ErrorKind::ResourceBusy.into(),
        _ => cause,
    }
}
