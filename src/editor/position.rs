//! Lines and UTF-16 columns, as the text buffers of hosts count them.

use std::ops::Range;

use crate::jsonc::{Document, TextEdit};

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
    let (mut walk, mut old_end, mut new_end) = (Walk::default(), 0, 0);
    let range = |edit: &TextEdit| {
        let new_start = new_end + (edit.range().start - old_end);
        edited.buffer.chunks(new_end..new_start).for_each(|chunk| walk.pass(chunk));
        (old_end, new_end) = (edit.range().end, new_start + edit.new_text().len());
        let start = walk.position;
        walk.pass(edit.old_text());
        start..walk.position
    };
    edits.iter().map(range).collect()
}

/// Passes over a text in pieces, which may part a CRLF.
#[derive(Default)]
struct Walk {
    position: Position,
    last_byte: Option<u8>,
}

impl Walk {
    fn pass(&mut self, piece: &str) {
        let Some(last_byte) = piece.bytes().next_back() else { return };
        let unread = match self.last_byte.replace(last_byte) {
            None => piece.strip_prefix('\u{feff}'),
            Some(b'\r') => piece.strip_prefix('\n'),
            Some(_) => None,
        };
        let mut rest = unread.unwrap_or(piece);
        let bytes = rest.as_bytes();
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', bytes) {
            let lone_returns =
                memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
            let lines = memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count();
            self.position = Position { line: self.position.line + lines, column: 0 };
            rest = &rest[last_end + 1..];
        }
        self.position.column +=
            if rest.is_ascii() { rest.len() } else { rest.encode_utf16().count() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_ends_at_one_position_wherever_it_is_parted() {
        let text = "\u{feff}a\r\n\rb\n\r\né\u{feff}🌊";
        for (cut, _) in text.char_indices() {
            let mut walk = Walk::default();
            [&text[..cut], "", &text[cut..]].into_iter().for_each(|piece| walk.pass(piece));
            assert_eq!(walk.position, Position { line: 4, column: 4 }, "parted at {cut}");
        }
    }
}
