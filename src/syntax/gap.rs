//! What stands between two items, an item and a bracket, or a key and its value.

use std::ops::Range;

use crate::syntax::{Filler, Kind};

/// A comma, a colon, space or a comment, and its bytes in the document.
#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) end: usize,
    filler: Filler,
}

impl Token {
    pub(super) fn text(&self) -> &str {
        self.filler.text()
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub(super) fn is_newline(&self) -> bool {
        self.kind == Kind::Newline
    }

    pub(super) fn is_space(&self) -> bool {
        self.kind == Kind::Space
    }

    pub(super) fn is_comment(&self) -> bool {
        self.kind.is_comment()
    }
}

#[derive(Debug, Clone)]
pub(super) struct Gap {
    pub(super) range: Range<usize>,
    pub(super) tokens: Vec<Token>,
}

impl Gap {
    /// `len` is given for a token that stands in for other bytes.
    pub(super) fn push(&mut self, filler: Filler, len: Option<usize>) {
        let start = self.range.end;
        self.range.end += len.unwrap_or(filler.text().len());
        self.tokens.push(Token { kind: filler.kind(), start, end: self.range.end, filler });
    }

    /// The index of its first token of this kind.
    pub(super) fn find(&self, kind: Kind) -> Option<usize> {
        self.tokens.iter().position(|token| token.kind == kind)
    }

    pub(super) fn has(&self, kind: Kind) -> bool {
        self.find(kind).is_some()
    }

    pub(super) fn has_comment(&self) -> bool {
        self.tokens.iter().any(Token::is_comment)
    }

    /// The offset of the token at `index`, or of the gap's end.
    pub(super) fn offset(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.range.end, |token| token.start)
    }

    /// The bytes of the tokens with these indexes.
    pub(super) fn bytes(&self, indexes: Range<usize>) -> Range<usize> {
        self.offset(indexes.start)..self.offset(indexes.end)
    }

    /// The index of the first token from `index` on that is not space.
    pub(super) fn skip_space(&self, index: usize) -> usize {
        index + usize::from(self.tokens.get(index).is_some_and(Token::is_space))
    }

    /// The index of the first token of the line on which the gap ends, if it starts in the gap.
    pub(super) fn last_line(&self) -> Option<usize> {
        self.tokens.iter().rposition(Token::is_newline).map(|newline| newline + 1)
    }

    /// Whether the comma starts the line on which the gap ends, as in a comma-first list.
    pub(super) fn is_comma_first(&self) -> bool {
        self.last_line().is_some_and(|line| self.find(Kind::Comma) == Some(self.skip_space(line)))
    }

    /// The indexes of the comma and of the space that goes with it. A comma alone on its line
    /// takes that line, and a blank one that would be doubled.
    pub(super) fn comma_with_space(&self) -> Option<Range<usize>> {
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
    pub(super) fn parting_space(&self, is_last: bool) -> Range<usize> {
        let last_word = self.tokens.iter().rposition(|token| !token.is_space());
        let previous_ends = if is_last { last_word } else { self.find(Kind::Comma) };
        let index = previous_ends.map_or(0, |index| index + 1);
        self.bytes(index..self.skip_space(index))
    }
}

/// Whether a line has nothing but space.
pub(super) fn is_blank(line: &[Token]) -> bool {
    line.iter().all(|token| token.is_space() || token.is_newline())
}
