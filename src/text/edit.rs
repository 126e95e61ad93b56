//! One replacement in a text.

use std::ops::Range;

/// One replacement in a text. It never starts or ends inside a character or a CRLF.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    pub(crate) start: usize,
    pub(crate) old: String,
    pub(crate) new: String,
}

impl TextEdit {
    /// The bytes to replace, counted in the old text as UTF-8, a byte order mark included.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.old.len()
    }

    /// What stood there.
    pub fn old_text(&self) -> &str {
        &self.old
    }

    /// What stands there now.
    pub fn new_text(&self) -> &str {
        &self.new
    }
}
