//! Runs git.

use std::fmt::Display;
use std::path::Path;
use std::process::Command;

use crate::diagnostic::{Code, Diagnostic, Error};

/// The line that git prints, or `None` if it has no answer, as for a key that is not set.
pub(super) fn git(folder: &Path, arguments: &[&str]) -> Result<Option<String>, Error> {
    let failure = |cause: &dyn Display| {
        let found = Diagnostic::new(Code::Io, format!("git fails: {cause}")).in_file(folder);
        Error::from(found.with_hint("`dhmap init` needs git, and a folder of a repository"))
    };
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
        .map_err(|cause| failure(&cause))?;
    let [out, complaint] = [&output.stdout, &output.stderr]
        .map(|bytes| String::from_utf8_lossy(bytes).trim_end_matches(['\n', '\r']).to_owned());
    match output.status.code() {
        Some(0) => Ok(Some(out)),
        Some(1) if complaint.is_empty() => Ok(None),
        _ if complaint.is_empty() => Err(failure(&output.status)),
        _ => Err(failure(&complaint)),
    }
}
