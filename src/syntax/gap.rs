//! A gap: what stands between two items, an item and a bracket, or a key and its value.
//!
//! The list editor, the file's habits and the merge all ask this type what a gap holds. Its first line
//! belongs to the item before it, and its last line to the item after it. Those between are its whole lines.

use std::ops::Range;

use super::{Filler, Kind, is_banner, tokens};

/// A comma, a colon, space or a comment, and its bytes in the document.
#[derive(Debug, Clone)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
    pub(crate) end: usize,
    filler: Filler,
}

impl Token {
    pub(crate) fn text(&self) -> &str {
        self.filler.text()
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn is_newline(&self) -> bool {
        self.kind == Kind::Newline
    }

    pub(crate) fn is_space(&self) -> bool {
        self.kind == Kind::Space
    }

    pub(crate) fn is_comment(&self) -> bool {
        self.kind.is_comment()
    }

    /// Whether it is a banner, if it has a line of its own.
    pub(crate) fn is_banner(&self) -> bool {
        is_banner(self.kind, self.text())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Gap {
    pub(crate) range: Range<usize>,
    pub(crate) tokens: Vec<Token>,
}

impl Gap {
    /// A gap that is given as text. Its offsets count from its own start.
    pub(crate) fn of(text: &str) -> Self {
        let mut gap = Self { range: 0..0, tokens: Vec::new() };
        tokens(text).for_each(|(kind, range)| gap.push(Filler::new(kind, &text[range]), None));
        gap
    }

    /// `len` is given for a token that stands in for other bytes.
    pub(crate) fn push(&mut self, filler: Filler, len: Option<usize>) {
        let start = self.range.end;
        self.range.end += len.unwrap_or(filler.text().len());
        self.tokens.push(Token { kind: filler.kind(), start, end: self.range.end, filler });
    }

    /// The index of its first token of this kind.
    pub(crate) fn find(&self, kind: Kind) -> Option<usize> {
        self.tokens.iter().position(|token| token.kind == kind)
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.find(kind).is_some()
    }

    pub(crate) fn has_comment(&self) -> bool {
        self.tokens.iter().any(Token::is_comment)
    }

    /// The offset of the token at `index`, or of the gap's end.
    pub(crate) fn offset(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.range.end, |token| token.start)
    }

    /// The bytes of the tokens with these indexes.
    pub(crate) fn bytes(&self, indexes: Range<usize>) -> Range<usize> {
        self.offset(indexes.start)..self.offset(indexes.end)
    }

    /// The index of the first token from `index` on that is not space.
    pub(crate) fn skip_space(&self, index: usize) -> usize {
        index + usize::from(self.tokens.get(index).is_some_and(Token::is_space))
    }

    /// The index of the first token of the line on which the gap ends, if it starts in the gap.
    pub(crate) fn last_line(&self) -> Option<usize> {
        self.tokens.iter().rposition(Token::is_newline).map(|newline| newline + 1)
    }

    /// The indexes of the tokens of each whole line, with its ending.
    pub(crate) fn whole_lines(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + use<> {
        let ends = self.tokens.iter().enumerate().filter(|(_, token)| token.is_newline());
        let starts: Vec<usize> = ends.map(|(index, _)| index + 1).collect();
        (1..starts.len()).map(move |line| starts[line - 1]..starts[line])
    }

    /// The indentation of the line on which the gap ends, if that line starts in the gap.
    pub(crate) fn indent(&self) -> Option<&str> {
        let first = self.tokens.get(self.last_line()?);
        Some(first.filter(|token| token.is_space()).map_or("", Token::text))
    }

    /// The tokens after its first line, if it has more than one.
    pub(crate) fn below_first_line(&self) -> Option<&[Token]> {
        Some(&self.tokens[self.find(Kind::Newline)? + 1..])
    }

    /// Whether the comma starts the line on which the gap ends, as in a comma-first list.
    pub(crate) fn is_comma_first(&self) -> bool {
        self.last_line().is_some_and(|line| self.find(Kind::Comma) == Some(self.skip_space(line)))
    }

    /// The indexes of the comma and of the space that goes with it. A comma alone on its line
    /// takes that line, and a blank one that would be doubled.
    pub(crate) fn comma_with_space(&self) -> Option<Range<usize>> {
        let comma = self.find(Kind::Comma)?;
        let is = |index: usize, kind| self.tokens.get(index).is_some_and(|it| it.kind == kind);
        let from = comma - usize::from(comma > 0 && is(comma - 1, Kind::Space));
        let to = self.skip_space(comma + 1);
        let starts_line = from > 0 && is(from - 1, Kind::Newline);
        Some(match (starts_line, is(to, Kind::Newline)) {
            (true, true) => from..to + 1 + self.doubled_blank(from..to + 1),
            (true, false) => comma..to,
            (false, _) => from..comma + 1,
        })
    }

    /// How many tokens the line below `line` has, if it and the one above are blank.
    fn doubled_blank(&self, line: Range<usize>) -> usize {
        let above = self.tokens[..line.start].split_inclusive(Token::is_newline).skip(1).last();
        let below = self.tokens[line.end..].split_inclusive(Token::is_newline).next();
        let is_whole_blank = |it: &&[Token]| is_blank(it) && it.iter().any(Token::is_newline);
        above.filter(is_whole_blank).and(below.filter(is_whole_blank)).map_or(0, <[_]>::len)
    }

    /// In a gap on one line, the space, which may be empty, that parts what belongs to the
    /// previous item from what belongs to the next item, or to the closing bracket if it `is_last`.
    pub(crate) fn parting_space(&self, is_last: bool) -> Range<usize> {
        let last_word = self.tokens.iter().rposition(|token| !token.is_space());
        let previous_ends = if is_last { last_word } else { self.find(Kind::Comma) };
        let index = previous_ends.map_or(0, |index| index + 1);
        self.bytes(index..self.skip_space(index))
    }
}

/// Whether a line has nothing but space.
pub(crate) fn is_blank(line: &[Token]) -> bool {
    line.iter().all(|token| token.is_space() || token.is_newline())
}
