//! Runs git with no shell. What git says of a failure becomes the error.

use std::ffi::OsStr;
use std::fmt::Display;
use std::path::Path;
use std::process::Command;

use crate::diagnostic::{Code, Diagnostic, Error};

/// What git gives a tool for a version that lacks the file. On Windows it is the second.
pub(super) fn is_no_file(path: &Path) -> bool {
    path == Path::new("/dev/null") || path.as_os_str().eq_ignore_ascii_case("nul")
}

/// What git prints when it runs in `folder`, or `None` if it fails without a word, as for a key
/// that is not set.
pub(super) fn run(
    folder: &Path,
    arguments: &[impl AsRef<OsStr>],
) -> Result<Option<Vec<u8>>, Error> {
    let failure = |cause: &dyn Display| {
        let found = Diagnostic::new(Code::Io, format!("git fails: {cause}")).in_file(folder);
        Error::from(found.with_hint("this needs git, and a folder of a repository"))
    };
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).output();
    let output = output.map_err(|cause| failure(&cause))?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) if output.stderr.is_empty() => Ok(None),
        // As when Ctrl-C has ended it.
        _ if output.stderr.is_empty() => Err(failure(&output.status)),
        _ => Err(failure(&String::from_utf8_lossy(&output.stderr).trim_end())),
    }
}

/// As [`run`], for an answer of one line.
pub(super) fn line(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Error> {
    let line =
        |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim_end_matches(['\n', '\r']).into();
    Ok(run(folder, arguments)?.map(line))
}
