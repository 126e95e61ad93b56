//! Whose a comment is. Nothing else decides that.
//!
//! | Comment | Stands | Belongs to |
//! |---|---|---|
//! | inner | between an item's first and last token | the item |
//! | trailing | after the item, at the end of the line on which it and no other item ends | the item |
//! | leading | on the lines directly above the item, up to a blank line or a banner, or ahead of it on its line | the item |
//! | banner | on a line of its own, and holds a rule such as `----` or `====` | the place |
//! | free | anywhere else | the place |
//!
//! An item that is reordered takes all its own comments. One that an edit moves or deletes leaves
//! behind those lines above it that are not about it alone: see [`heading`](super::heading). A patch's
//! `remove` takes only the comments inside the value.

use std::ops::Range;

use super::view::List;
use crate::syntax::{Gap, Kind, Token, is_blank};
use crate::text::Buffer;

/// Which of the comments beside an item go with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those at the end of its line, even if other items end there too.
    LineEnd,
    /// Its leading and trailing ones.
    Own,
    /// The same, less commented-out code and what is surely a heading.
    Moved,
    /// The same, less what may be a heading too: a comment that stays is never lost.
    Deleted,
}

/// Where a comment stands that belongs to a member, an element or the root.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CommentPlace {
    /// On the lines directly above it, up to a blank line or a banner.
    Leading,
    /// After it, at the end of the line on which it and no other item ends.
    Trailing,
}

impl CommentPlace {
    pub(super) fn only(self, attached: Attached<'_>) -> Attached<'_> {
        match self {
            Self::Leading => Attached { behind: Vec::new(), ..attached },
            Self::Trailing => Attached { behind: attached.behind, ..Attached::default() },
        }
    }
}

/// The comments beside an item, as tokens of the gaps around it.
#[derive(Default)]
pub(super) struct Attached<'a> {
    /// Whole lines, with their indentation and their endings.
    pub(super) above: &'a [Token],
    /// On the item's own line, each comment with the space after it.
    pub(super) ahead: &'a [Token],
    /// Each comment with the space before it. The comma may stand among them, and is left out.
    pub(super) behind: Vec<&'a Token>,
}

impl<'a> Attached<'a> {
    /// `list` has the gaps on both sides of the item `index`.
    pub(super) fn of(buffer: &Buffer, list: &'a List, index: usize, reach: Reach) -> Self {
        let (before, after) = (list.gap(index), list.gap(index + 1));
        let mut behind = at_line_end(after);
        if reach == Reach::LineEnd {
            return Self { behind, ..Self::default() };
        }
        if !behind.is_empty() && shares_line_end(buffer, list, index) {
            behind.clear();
        }
        let Some(line) = before.last_line() else { return Self { behind, ..Self::default() } };
        let own_line = &before.tokens[line..];
        let after_comma = own_line.iter().rposition(|token| token.kind == Kind::Comma);
        let first = before.skip_space(line + after_comma.map_or(0, |comma| comma + 1));
        Self { above: &before.tokens[lines_above(before)], ahead: &before.tokens[first..], behind }
    }

    pub(super) fn leading(&self) -> impl Iterator<Item = &'a Token> + use<'a> {
        self.above.iter().chain(self.ahead).filter(|token| token.is_comment())
    }

    pub(super) fn trailing(&self) -> impl Iterator<Item = &'a Token> {
        self.behind.iter().copied().filter(|token| token.is_comment())
    }
}

/// Whether the item before `index` ends on the same line as it does.
pub(super) fn shares_line_end(buffer: &Buffer, list: &List, index: usize) -> bool {
    index > 0 && !buffer.spans_lines(list.gap(index).range.start..list.item(index).range.end)
}

fn at_line_end(gap: &Gap) -> Vec<&Token> {
    let line = &gap.tokens[..gap.find(Kind::Newline).unwrap_or(0)];
    let is_wanted = |index: &usize| line.get(gap.skip_space(*index)).is_some_and(Token::is_comment);
    (0..line.len()).filter(is_wanted).map(|index| &line[index]).collect()
}

/// The indexes of the lines that lead the item after `gap`. With none, it is where its line starts.
pub(super) fn lines_above(gap: &Gap) -> Range<usize> {
    let leads = |line: &Range<usize>| {
        let tokens = &gap.tokens[line.clone()];
        !is_blank(tokens) && !tokens.iter().any(|it| it.kind == Kind::Comma || it.is_banner())
    };
    let end = gap.last_line().unwrap_or(0);
    gap.whole_lines().rev().take_while(leads).last().map_or(end, |line| line.start)..end
}

/// The index of the first line after the gap's last banner and the blank lines below that.
pub(super) fn below_banner(gap: &Gap) -> Option<usize> {
    let tokens = |line: &Range<usize>| &gap.tokens[line.clone()];
    let banner = gap.whole_lines().rfind(|line| tokens(line).iter().any(Token::is_banner))?;
    let below = gap.whole_lines().filter(|line| line.start >= banner.end);
    Some(below.take_while(|line| is_blank(tokens(line))).last().unwrap_or(banner).end)
}

/// A comment without its `//`, or its `/*` and `*/`.
pub(super) fn words(comment: &str) -> &str {
    let end = if comment.starts_with("/*") { comment.len() - 2 } else { comment.len() };
    &comment[2..end]
}
