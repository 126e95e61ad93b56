//! The library's one error type.

use std::path::Path;
use std::{fmt, io};

use super::{Code, Diagnostic, locate};

/// Why a call was refused. A refused call has changed nothing.
///
/// `Display` gives a line for each diagnostic. If one file could not be read or written, `source`
/// is the [`io::Error`].
///
/// ```
/// use dhmap::{Code, Map};
///
/// let error = Map::parse("{ \"a\": 1 \"b\": 2 }").unwrap_err();
/// assert_eq!(error.code(), Code::Syntax);
/// assert_eq!(error.diagnostics()[0].location().map(|place| place.line()), Some(1));
/// ```
#[derive(thiserror::Error)]
#[error("{}", lines(.diagnostics))]
pub struct Error {
    /// Never empty.
    diagnostics: Vec<Diagnostic>,
    #[source]
    cause: Option<io::Error>,
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")
}

impl Error {
    /// The kind of the first diagnostic.
    pub fn code(&self) -> Code {
        self.diagnostics[0].code()
    }

    /// Everything that was found: one diagnostic at least.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// `errors` must not be empty.
    pub(crate) fn of(errors: Vec<Diagnostic>) -> Self {
        debug_assert!(!errors.is_empty());
        Self { diagnostics: errors, cause: None }
    }

    /// Fails with the errors among `found`, if there are any.
    pub(crate) fn unless_clean(mut found: Vec<Diagnostic>) -> Result<(), Self> {
        found.retain(Diagnostic::is_error);
        if found.is_empty() { Ok(()) } else { Err(Self::of(found)) }
    }

    /// `action` completes "cannot …", as in `read` or `write`.
    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        let found = Diagnostic::new(Code::Io, format!("cannot {action} the file: {cause}"));
        Self { diagnostics: vec![found.in_file(path)], cause: Some(cause) }
    }

    pub(crate) fn map(mut self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        self.diagnostics = self.diagnostics.into_iter().map(change).collect();
        self
    }

    pub(crate) fn located(mut self, text: &str) -> Self {
        locate(&mut self.diagnostics, text);
        self
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        self.map(|found| found.in_file(file))
    }

    pub(crate) fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::of(vec![diagnostic])
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns an error print it readably.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
