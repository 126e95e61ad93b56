//! What a migration tells its caller.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use crate::collider::words;
use crate::diagnostic::{Diagnostic, Error};
use crate::file::from_here;
use crate::jsonc::Changes;

/// A step of a migration. They come in the order in which they are listed here.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This many files were found.
    Found(usize),
    /// The script has run on a file, in memory. Files come in a stable order.
    Edited(&'a FileReport),
    /// This many files are about to be saved.
    Saving(usize),
    /// A file was saved.
    Written(&'a Path),
    /// A file could not be saved.
    NotWritten(&'a Error),
    /// A file that was saved has its old bytes again, since the run could not save them all.
    PutBack(&'a Path),
}

words! {
    /// What became of a file.
    pub enum Status {
        /// The script changed it.
        Changed = "changed",
        /// The script changed no byte of it.
        Unchanged = "unchanged",
        /// It was found in a folder, and is no map.
        Skipped = "skipped",
        /// It could not be read, was refused, or cannot be saved.
        Failed = "failed",
    }
}

/// What a script did to one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileReport {
    pub(super) path: PathBuf,
    pub(super) status: Status,
    pub(super) changes: Changes,
    pub(super) hunks: String,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl FileReport {
    /// That of a file which goes from the text `old` to `new`, by no script.
    #[cfg(feature = "cli")]
    pub(crate) fn between(path: &Path, old: &str, new: &str) -> Self {
        let changes = Changes::between(old, new);
        let hunks = changes.unified_diff(old);
        Self { changes, hunks, ..Self::new(path, Status::Changed) }
    }

    pub(super) fn new(path: &Path, status: Status) -> Self {
        Self {
            path: path.to_owned(),
            status,
            changes: Changes::default(),
            hunks: String::new(),
            diagnostics: Vec::new(),
        }
    }

    pub(crate) fn failed(path: &Path, error: Error) -> Self {
        Self {
            diagnostics: error.in_file(path).diagnostics().to_vec(),
            ..Self::new(path, Status::Failed)
        }
    }

    /// The file, by the path that it was given or found under.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What became of it.
    pub fn status(&self) -> Status {
        self.status
    }

    /// All that the script changed.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// A unified diff, which is empty if nothing changed. `git apply` takes it in the current
    /// folder, if the file is UTF-8 and lies under that folder.
    pub fn diff(&self) -> String {
        if self.hunks.is_empty() {
            return String::new();
        }
        let path = from_here(&self.path);
        let [old, new] = ["a", "b"].map(|side| git_name(side, &path));
        let is_new = self.hunks.starts_with("@@ -0,0 ");
        let old = if is_new { "/dev/null" } else { &old };
        format!("--- {old}\n+++ {new}\n{}", self.hunks)
    }

    /// Its errors or its warnings, with one for each dropped comment.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// A path as git spells it in a diff: relative, with `/`, and quoted if it has to be.
fn git_name(side: &str, path: &Path) -> String {
    let steps = path.components();
    let mut name = side.as_bytes().to_vec();
    for step in steps.filter(|step| matches!(step, Component::Normal(_) | Component::ParentDir)) {
        name.push(b'/');
        name.extend(step.as_os_str().as_encoded_bytes());
    }
    match str::from_utf8(&name) {
        Ok(plain) if !plain.contains(|c: char| c.is_control() || matches!(c, '"' | '\\')) => {
            [plain, if plain.contains(' ') { "\t" } else { "" }].concat()
        }
        _ => {
            let is_plain =
                |byte: u8| (b' '..=b'~').contains(&byte) && !matches!(byte, b'"' | b'\\');
            let spell = |&byte: &u8| {
                if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") }
            };
            format!("\"{}\"", name.iter().map(spell).collect::<String>())
        }
    }
}

/// How a migration ended. `Display` gives its counts in one line, where only a file that was saved
/// has "changed".
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    /// By `Status`.
    pub(super) counts: [usize; 4],
    pub(super) written: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Summary {
    /// How many files ended this way.
    pub fn count(&self, status: Status) -> usize {
        self.counts[status as usize]
    }

    /// The files that were saved, and not put back.
    pub fn written(&self) -> &[PathBuf] {
        &self.written
    }

    /// Every file's errors and warnings, and then those of the run as a whole.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [changed, unchanged, skipped, failed] = self.counts;
        match (self.written.len(), changed - self.written.len()) {
            (written, 0) => write!(f, "{written} changed")?,
            (0, unsaved) => write!(f, "{unsaved} would change")?,
            (written, unsaved) => write!(f, "{written} changed, {unsaved} more would change")?,
        }
        write!(f, ", {unchanged} unchanged, {skipped} skipped, {failed} failed")
    }
}
