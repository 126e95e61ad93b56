//! Errors and warnings as data: a code, a message, a place and a hint.

mod code;
mod error;
mod json;
mod location;
mod wording;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use code::{Code, Severity};
pub use error::Error;
pub use location::Location;
pub(crate) use location::Locator;
pub(crate) use wording::{all_of, choices, listed, nearest, printable, quoted, slip, suggestion};
#[cfg(feature = "cli")]
pub(crate) use wording::{counted, is_command};

/// One error or warning.
///
/// Its `Display` form is one line, with no control characters in it. It starts with the file, and
/// the line and column or else the owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    code: Code,
    severity: Severity,
    message: String,
    hint: Option<String>,
    fix: Option<Fix>,
    /// The bytes concerned, until [`locate`] makes a `location` of them.
    span: Option<Range<usize>>,
    location: Option<Location>,
    file: Option<PathBuf>,
    owner: Option<String>,
    part: Option<String>,
    edit: Option<usize>,
}

/// What a hint asks for, where a text editor can do it at the finding's place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fix {
    /// The key or the string is to be this one.
    Word(String),
    /// The member is to go.
    Remove,
    Comma,
    AddTrigger,
}

impl Diagnostic {
    /// The kind of finding.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Whether this is an error or a warning. That follows from its code, except that the reason
    /// for a refusal is always an error, and that [settings](crate::Settings::weigh) can change it.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// Where it is, in the text as it was before the call that reported it.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The file concerned, where dhmap was given a path.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The name, or else the id, of the record concerned.
    pub fn owner(&self) -> Option<&str> {
        self.0.owner.as_deref()
    }

    /// The path of the part concerned.
    pub fn part(&self) -> Option<&str> {
        self.0.part.as_deref()
    }

    /// The index, from 0, of the edit or patch operation that caused it.
    pub fn edit_index(&self) -> Option<usize> {
        self.0.edit
    }

    /// Users' text goes into `message` through [`quoted`].
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            severity: code.severity(),
            message: message.into(),
            hint: None,
            fix: None,
            span: None,
            location: None,
            file: None,
            owner: None,
            part: None,
            edit: None,
        }))
    }

    /// The error for an edit that fails its own check.
    pub(crate) fn read_back(what: &str) -> Self {
        Self::new(Code::ReadBack, format!("the edit does not read back: {what}"))
            .with_hint("this is a bug in dhmap, and nothing was changed")
    }

    /// The error for a file that Git LFS has not fetched. Maps, models and terrains are often kept there.
    pub(crate) fn if_lfs_pointer(file: &[u8]) -> Option<Self> {
        file.starts_with(b"version https://git-lfs").then(|| {
            Self::new(Code::LfsPointer, "this is a Git LFS pointer, not the file")
                .with_hint("run `git lfs pull` to fetch the file")
        })
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    pub(crate) fn with_fix(mut self, fix: Fix) -> Self {
        self.0.fix = Some(fix);
        self
    }

    /// If some word was likely meant, that is the hint and the fix.
    pub(crate) fn with_meant(self, word: Option<impl AsRef<str>>) -> Self {
        let Some(word) = word.as_ref().map(AsRef::as_ref) else { return self };
        self.with_hint(wording::did_you_mean(word)).with_fix(Fix::Word(word.to_owned()))
    }

    /// Names the nearest of the words that are allowed in place of `word`, or else all of them.
    pub(crate) fn with_choices(self, word: &str, allowed: &[&str]) -> Self {
        self.with_hint(choices(word, allowed)).with_meant(nearest(word, allowed))
    }

    pub(crate) fn with_code(mut self, code: Code) -> Self {
        (self.0.code, self.0.severity) = (code, code.severity());
        self
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Makes it the reason for a refusal that force would lift.
    pub(crate) fn unless_forced(mut self) -> Self {
        let way_out = "`--force` goes ahead anyway";
        self.0.severity = Severity::Error;
        let hint = match self.hint() {
            Some(question) if question.ends_with('?') => format!("{question} If not, {way_out}"),
            Some(hint) => format!("{hint}; {way_out}"),
            None => way_out.to_owned(),
        };
        self.with_hint(hint)
    }

    /// The warning for an error that a forced edit leaves.
    pub(crate) fn left_by_force(mut self) -> Self {
        self.0.message = format!("the edit leaves an error ({}): {}", self.code(), self.message());
        self.with_code(Code::BrokenRecord)
    }

    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    /// Takes away a place that counts in some text the caller never saw.
    pub(crate) fn nowhere(mut self) -> Self {
        (self.0.span, self.0.location) = (None, None);
        self
    }

    /// Moves a place that counts in another text, called `name`, into the message.
    pub(crate) fn elsewhere(mut self, name: &str) -> Self {
        let line =
            self.location().map_or(String::new(), |place| format!(", line {}", place.line()));
        self.0.message = format!("in {name}{line}: {}", self.0.message);
        self.nowhere()
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn in_no_file(mut self) -> Self {
        self.0.file = None;
        self
    }

    /// Names the owner, unless one has been named.
    pub(crate) fn blame(&mut self, owner: Option<&str>, part: Option<&str>) {
        if self.0.owner.is_none() && self.0.part.is_none() {
            self.0.owner = owner.map(str::to_owned);
            self.0.part = part.map(str::to_owned);
        }
    }

    pub(crate) fn of_owner(mut self, owner: Option<&str>, part: Option<&str>) -> Self {
        self.blame(owner, part);
        self
    }

    /// Gives a place to a finding that has none.
    pub(crate) fn or_at(self, span: Range<usize>) -> Self {
        if self.0.span.is_some() || self.0.location.is_some() { self } else { self.at(span) }
    }

    pub(crate) fn in_edit(mut self, index: usize) -> Self {
        self.0.edit = Some(index);
        self
    }

    #[cfg(feature = "import")]
    pub(crate) fn in_no_edit(mut self) -> Self {
        self.0.edit = None;
        self
    }

    pub(crate) fn span(&self) -> Option<&Range<usize>> {
        self.0.span.as_ref()
    }

    /// The bytes concerned, while they can still be moved to follow a change of the text.
    pub(crate) fn span_mut(&mut self) -> &mut Option<Range<usize>> {
        &mut self.0.span
    }

    /// What a fault still has in common with itself after its record has moved or been renamed. Of two
    /// ids that differ in letter case, either may be the one that is quoted.
    pub(crate) fn sameness(&self) -> String {
        match self.code() {
            Code::DuplicateId => self.message().to_lowercase(),
            _ => self.message().to_owned(),
        }
    }
}

/// Gives each diagnostic that has a span its line and column in `text`.
pub(crate) fn locate(diagnostics: &mut [Diagnostic], text: &str) {
    let mut spanned: Vec<_> =
        diagnostics.iter_mut().filter_map(|found| Some((found.0.span.take()?, found))).collect();
    spanned.sort_by_key(|(span, _)| span.start);
    let mut locator = Locator::new(text);
    for (span, found) in spanned {
        found.0.location = Some(locator.locate(span));
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file().map(|file| printable(&file.to_string_lossy()).into_owned());
        let place = self.location().map(|place| format!("{}:{}", place.line(), place.column()));
        let prefix: Vec<String> = file.into_iter().chain(place).collect();
        if !prefix.is_empty() {
            write!(f, "{}: ", prefix.join(":"))?;
        }
        if self.location().is_none() {
            let mut names = self.owner().into_iter().chain(self.part());
            names.try_for_each(|name| write!(f, "{}: ", printable(name)))?;
        }
        write!(f, "{}[{}]: {}", self.severity(), self.code(), printable(self.message()))?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({})", printable(hint)))
    }
}
