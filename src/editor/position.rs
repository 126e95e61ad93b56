//! Lines and UTF-16 columns, as the text buffers of hosts count them.

use std::ops::Range;

use crate::jsonc::Document;
use crate::text::{LineCounter, TextEdit};

/// A place in a text, as the Language Server Protocol counts it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    line: usize,
    column: usize,
}

impl Position {
    /// The line, from 0. Lines end in LF, CRLF or CR.
    pub fn line(self) -> usize {
        self.line
    }

    /// The UTF-16 code units before it on its line. A byte order mark is none.
    pub fn column(self) -> usize {
        self.column
    }
}

/// Where each edit lies in the text before them, from the `edited` text and without a copy of it.
pub(super) fn ranges(edited: &Document, edits: &[TextEdit]) -> Vec<Range<Position>> {
    let (mut walk, mut old_end, mut new_end) = (LineCounter::default(), 0, 0);
    let position = |walk: &LineCounter| Position { line: walk.line, column: walk.utf16_units };
    let range = |edit: &TextEdit| {
        let new_start = new_end + (edit.range().start - old_end);
        edited.buffer().chunks(new_end..new_start).for_each(|chunk| walk.pass(chunk));
        (old_end, new_end) = (edit.range().end, new_start + edit.new_text().len());
        let start = position(&walk);
        walk.pass(edit.old_text());
        start..position(&walk)
    };
    edits.iter().map(range).collect()
}
