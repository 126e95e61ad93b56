//! Turns byte ranges into lines and columns.

use std::ops::Range;

use crate::text::{BYTE_ORDER_MARK, LineCounter, char_floor};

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
    counter: LineCounter,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut counter = LineCounter::default();
        counter.pass(if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" });
        Self { text, counter }
    }

    pub(crate) fn locate(&mut self, range: Range<usize>) -> Location {
        let (text, target) = (self.text, char_floor(self.text, range.start));
        if target < self.counter.offset {
            *self = Self::new(text);
        }
        self.counter.pass(text.get(self.counter.offset..target).unwrap_or(""));
        let LineCounter { offset: start, line, line_start, characters, .. } = self.counter;
        let from = char_floor(text, start.saturating_sub(CONTEXT)).max(line_start);
        let limit = char_floor(text, range.end.clamp(start, start + CONTEXT) + CONTEXT);
        let line_end = text[start..limit].find(['\r', '\n']).map(|at| start + at);
        let to = line_end.unwrap_or(limit);

        let before = if from > line_start { "…" } else { "" };
        let after = if line_end.is_none() && to < text.len() { "…" } else { "" };
        let shifted = |offset: usize| offset - from + before.len();
        Location {
            excerpt: format!("{before}{}{after}", &text[from..to]),
            highlight: shifted(start)..shifted(char_floor(text, range.end).clamp(start, to)),
            range,
            line: line + 1,
            column: characters + 1,
        }
    }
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
