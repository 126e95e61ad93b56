//! Turns byte ranges into lines and columns.

use std::ops::Range;

/// How many bytes of a line are kept on each side of a finding.
const CONTEXT: usize = 100;

/// A place in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    range: Range<usize>,
    line: usize,
    column: usize,
    excerpt: String,
    highlight: Range<usize>,
}

impl Location {
    /// The bytes concerned, counted in the text as UTF-8.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The line, from 1. Lines end in LF, CRLF or CR.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The line, cut to the neighbourhood of the place, and where in it the place is.
    pub fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.excerpt, self.highlight.clone())
    }
}

/// Locates ranges in one text. Ranges given in rising order cost one pass in all.
pub(crate) struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    line_start: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { text, offset: start, line: 1, line_start: start, column: 1 }
    }

    pub(crate) fn locate(&mut self, range: Range<usize>) -> Location {
        self.advance(char_floor(self.text, range.start));
        let (text, start) = (self.text, self.offset);
        let from = char_floor(text, start.saturating_sub(CONTEXT)).max(self.line_start);
        let limit = char_floor(text, range.end.clamp(start, start + CONTEXT) + CONTEXT);
        let line_end = text[start..limit].find(['\r', '\n']).map(|at| start + at);
        let to = line_end.unwrap_or(limit);

        let before = if from > self.line_start { "…" } else { "" };
        let after = if line_end.is_none() && to < text.len() { "…" } else { "" };
        let shifted = |offset: usize| offset - from + before.len();
        Location {
            excerpt: format!("{before}{}{after}", &text[from..to]),
            highlight: shifted(start)..shifted(char_floor(text, range.end).clamp(start, to)),
            range,
            line: self.line,
            column: self.column,
        }
    }

    fn advance(&mut self, target: usize) {
        if target < self.offset {
            *self = Self::new(self.text);
        }
        let (bytes, from, target) = (self.text.as_bytes(), self.offset, target.max(self.offset));
        for at in memchr::memchr2_iter(b'\n', b'\r', &bytes[from..target]).map(|at| from + at) {
            if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
                self.line += 1;
                self.column = 1;
                self.line_start = at + 1;
            }
        }
        self.column += self.text[from.max(self.line_start)..target].chars().count();
        self.offset = target;
    }
}

/// The nearest character boundary at or before `offset`.
pub(crate) fn char_floor(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once_and_the_mark_is_no_column() {
        let text = "\u{feff}aé\r\nb\rc\néd";
        let mut locator = Locator::new(text);
        let places = ["é", "b", "c", "d", "a"].map(|letter| {
            let at = text.find(letter).unwrap();
            let place = locator.locate(at..at + letter.len());
            (place.line(), place.column())
        });
        assert_eq!(places, [(1, 2), (2, 1), (3, 1), (4, 2), (1, 1)]);
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let text = format!("{}X{}", "é".repeat(5000), "ü".repeat(5000));
        let place = Locator::new(&text).locate(10_000..10_001);
        let (excerpt, highlight) = place.excerpt();
        assert_eq!(excerpt, format!("…{}X{}…", "é".repeat(50), "ü".repeat(50)));
        assert_eq!((&excerpt[highlight], place.column()), ("X", 5001));
    }
}
