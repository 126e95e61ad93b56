//! What can be violated, and how a violation is told.

use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Style;

/// How many characters of an input or a result are shown.
const MOST_SHOWN: usize = 8000;

/// A promise that is checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Invariant {
    /// Nothing panics.
    NoPanic,
    /// Bytes are refused with a reason, or decode to a text that encodes to the same bytes.
    Decoding,
    /// The whole-file tree prints any text back.
    Lossless,
    /// The tree, the document and serde_json agree on whether a text is valid.
    Validity,
    /// They agree on its value.
    Value,
    /// The tree and the map agree on its owners, and on where they are.
    Owners,
    /// No edit fails with [`Code::ReadBack`](crate::Code::ReadBack).
    NoReadBack,
    /// A refusal changes nothing.
    Refusal,
    /// The result parses.
    Parses,
    /// An edit is refused where the model refuses it, and otherwise means what the model says.
    Meaning,
    /// Without force, edits are refused just where they would give [`Map::check`](crate::Map::check) a
    /// new error, or a name that newly leads nowhere. With force, each of those draws a warning.
    StaysSound,
    /// The reported text edits turn the old text into the new.
    TextEdits,
    /// The unified diff turns the old text into the new.
    Diff,
    /// No byte changes outside the edited owners, or outside the containers that a patch names.
    Locality,
    /// A value keeps its text when a collider edit leaves its meaning, and when it is moved.
    KeptText,
    /// No comment vanishes unreported, and none is reported that stays or had to stay.
    Comments,
    /// No comment ends up on another item's line or another comment's, and one at the end of a line stays with its item.
    CommentLines,
    /// A text with one kind of line ending gains no other.
    LineEndings,
    /// No blank line, and no space at the end of a line, is left behind.
    NoLitter,
    /// A list keeps its trailing comma, or its lack of one.
    TrailingComma,
    /// A shape list that a collider edit writes has one shape a line.
    OneShapeALine,
    /// A collider edit that is run again changes nothing more.
    Idempotence,
    /// A map that is edited again and again equals one that is reopened between edits.
    Reopening,
    /// A batch equals its edits one at a time, but that it keeps a bare component that it fills and empties.
    Batch,
    /// An item keeps its own comments when it is reordered and changed, no other item gains one as
    /// its trailing comment, and a banner stays in its place.
    OwnComments,
    /// Both styles give the same meaning and the same comments.
    Styles,
    /// The aligned style differs from the native one only by padding and decimals, and only on the
    /// lines that the edit writes.
    Padding,
    /// In a text that one printer wrote, one of several like items that is taken out and added
    /// again from its bare value has its old bytes.
    Restoring,
}

impl Invariant {
    /// Fails with an explanation unless the invariant `holds`.
    pub(super) fn demand<S: Into<String>>(
        self,
        holds: bool,
        explain: impl FnOnce() -> S,
    ) -> Result<(), Violation> {
        if holds { Ok(()) } else { Err(self.broken(explain())) }
    }

    pub(super) fn broken(self, explanation: impl Into<String>) -> Violation {
        Violation { invariant: self, explanation: explanation.into(), input: vec![], result: None }
    }
}

/// A broken [`Invariant`], which is a bug in dhmap. It prints as an explanation, the input and the
/// result, with a CR shown as `␍`, and the LF of a CRLF as `␊`.
#[derive(Clone)]
pub struct Violation {
    invariant: Invariant,
    explanation: String,
    input: Vec<u8>,
    result: Option<String>,
}

impl Violation {
    /// Which promise was broken.
    pub fn invariant(&self) -> Invariant {
        self.invariant
    }

    /// The exact input: the bytes or the text that was checked, or the text of a
    /// [`Case`](super::Case).
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    pub(super) fn with_input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub(super) fn in_style(self, style: Style) -> Self {
        Self { explanation: format!("in the {style} style, {}", self.explanation), ..self }
    }

    pub(super) fn with_result(self, text: &str) -> Self {
        Self { result: Some(text.to_owned()), ..self }
    }
}

/// Runs checks, and turns a panic into a violation.
pub(super) fn guarded<T>(check: impl FnOnce() -> Result<T, Violation>) -> Result<T, Violation> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref::<&str>().copied());
        Err(Invariant::NoPanic.broken(message.unwrap_or("a panic with no message")))
    })
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the invariant {:?} is broken: ", self.invariant)?;
        show(f, &self.explanation)?;
        f.write_str("\n=== input\n")?;
        show(f, &String::from_utf8_lossy(&self.input))?;
        self.result.iter().try_for_each(|text| {
            f.write_str("\n=== result\n")?;
            show(f, text)
        })
    }
}

/// The same as `Display`, so that `unwrap` prints it readably.
impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Violation {}

fn show(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    let mut rest = text.chars().peekable();
    for _ in 0..MOST_SHOWN {
        match rest.next() {
            None => return Ok(()),
            Some('\r') if rest.next_if_eq(&'\n').is_some() => f.write_str("␍␊\n")?,
            Some('\r') => f.write_str("␍\n")?,
            Some(c) if c.is_control() && !matches!(c, '\n' | '\t') => {
                write!(f, "{}", c.escape_unicode())?;
            }
            Some(c) => f.write_char(c)?,
        }
    }
    rest.next().map_or(Ok(()), |_| f.write_char('…'))
}
