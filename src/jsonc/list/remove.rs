//! Which tokens go with a removed item.

use std::ops::Range;

use super::List;
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::syntax::{Gap, Kind, Token};
use crate::value::{Node, Slot};

/// Sorted, disjoint ranges, and what takes the place of each.
pub(super) type Splices = Vec<(Range<usize>, String)>;

/// Also gives the offsets of the comments after the item's key, which one splice writes again.
pub(super) fn plan(
    document: &Document,
    Slot { list, index }: Slot,
) -> Result<(Splices, Vec<usize>), Diagnostic> {
    let node = document.node(list);
    let list = document.skim(list, index..=index + 1)?;
    let (before, after) = (list.gap(index), list.gap(index + 1));
    let mut removal = Removal {
        document,
        list: &list,
        index,
        left: before.tokens.iter().collect(),
        right: after.tokens.iter().collect(),
        filling: String::new(),
    };
    let has_comments = [before, &list.item(index).inner, after].into_iter().any(Gap::has_comment);
    if list.len == 1 && !has_comments {
        return Ok((vec![(before.range.start..after.range.end, String::new())], Vec::new()));
    }
    if index == 0 && after.is_comma_first() && !has_comments {
        // The second item takes the first one's place, where no comma leads the line.
        return Ok((vec![(before.range.end..after.range.end, String::new())], Vec::new()));
    }
    if !has_comments && let Some(hanging) = beside_bracket(node, &list, index) {
        return Ok((vec![(hanging, String::new())], Vec::new()));
    }
    removal.take_comma();
    removal.keep_inner_comments();
    removal.close_up();
    let rewritten = list.item(index).inner.tokens.iter().filter(|token| token.is_comment());
    Ok((removal.into_splices(), rewritten.map(|comment| comment.start).collect()))
}

/// In a list with one item a line whose brackets share the first and the last line, the bracket
/// passes to the neighbour.
fn beside_bracket(node: Node<'_>, list: &List, index: usize) -> Option<Range<usize>> {
    let (before, after) = (list.gap(index), list.gap(index + 1));
    let is_habit = node.is_array() || list.len > 2;
    let breaks = [before, after].map(|gap| gap.has(Kind::Newline));
    match breaks {
        [false, true] if index == 0 && is_habit => Some(before.range.end..after.range.end),
        [true, false] if index + 1 == list.len && is_habit && !after.has(Kind::Comma) => {
            Some(before.range.start..after.range.start)
        }
        _ => None,
    }
}

struct Removal<'a> {
    document: &'a Document,
    list: &'a List,
    index: usize,
    /// The tokens that stay, on each side of the item.
    left: Vec<&'a Token>,
    right: Vec<&'a Token>,
    /// What takes the item's place.
    filling: String,
}

impl Removal<'_> {
    /// The comma after the item goes, or else the one before. In a comma-first list it is the one
    /// on the item's own line.
    fn take_comma(&mut self) {
        let (before, after) = (self.list.gap(self.index), self.list.gap(self.index + 1));
        let comma_ends_line =
            after.find(Kind::Comma).map(|comma| !has(&self.right[..comma], is_newline));
        let is_before =
            comma_ends_line.is_none_or(|ends_line| !ends_line && before.is_comma_first());
        let (side, gap) =
            if is_before { (&mut self.left, before) } else { (&mut self.right, after) };
        side.drain(gap.comma_with_space().unwrap_or_default());
    }

    /// Comments between a key and its value are outside the value's brackets, so they stay.
    fn keep_inner_comments(&mut self) {
        let mut is_on_new_line = false;
        for token in &self.list.item(self.index).inner.tokens {
            is_on_new_line |= token.kind == Kind::Newline;
            if !token.kind.is_comment() {
                continue;
            }
            let is_first = self.filling.is_empty();
            if is_on_new_line
                && (!is_first || self.previous_shares_line() || self.follows_comment())
            {
                self.filling.push_str(&self.line_break());
            } else if !is_first {
                self.filling.push(' ');
            }
            self.filling.push_str(token.text());
            is_on_new_line = false;
        }
    }

    /// Decides on the space on each side, and on the item's line.
    fn close_up(&mut self) {
        let must_break = self.must_break();
        let next_shares_line = self.next_shares_line();
        let left_space = self.left.pop_if(|token| token.kind == Kind::Space);
        let has_right_space = self.right.first().is_some_and(|token| token.kind == Kind::Space);
        let right_space = has_right_space.then(|| self.right.remove(0));
        let starts_line = self.left.last().is_some_and(|token| is_newline(token.kind));
        let ends_line = self.right.first().is_some_and(|token| is_newline(token.kind));

        let is_filled = !self.filling.is_empty();
        let (keep_left, keep_right) = if must_break && !ends_line {
            self.filling.push_str(&self.line_break());
            (is_filled, false)
        } else if is_filled {
            // Space at the end of the line would become part of a line comment.
            (true, !ends_line)
        } else if starts_line && ends_line {
            self.right.remove(0);
            self.spare_blank_lines();
            (false, false)
        } else {
            let holds_column = starts_line || next_shares_line;
            (holds_column, !holds_column)
        };
        let filling_breaks = self.filling.starts_with(['\n', '\r']);
        self.left.extend(left_space.filter(|_| keep_left && !filling_breaks));
        self.right.splice(0..0, right_space.filter(|_| keep_right));
    }

    /// The item's line has gone. That leaves no doubled blank line, and none beside a bracket that
    /// had none, unless it sets a comment apart.
    fn spare_blank_lines(&mut self) {
        let is_line_end = |token: &&Token| token.is_newline();
        let is_blank = |line: &&[&Token]| line.iter().all(|it| it.is_space() || it.is_newline());
        let above: Vec<_> = self.left.split_inclusive(is_line_end).skip(1).collect();
        let below = self.right.split_inclusive(is_line_end);
        let below: Vec<_> = below.filter(|line| line.last().is_some_and(is_line_end)).collect();
        let blank_above: usize =
            above.iter().rev().copied().take_while(is_blank).map(<[_]>::len).sum();
        let blank_below: usize = below.iter().copied().take_while(is_blank).map(<[_]>::len).sum();

        let opens_list = self.index == 0 && above.is_empty() && !has(&self.right, Kind::is_comment);
        if blank_above > 0 && blank_below > 0 || opens_list {
            self.right.drain(..blank_below);
        } else if self.index + 1 == self.list.len && below.is_empty() {
            self.left.truncate(self.left.len() - blank_above);
        }
    }

    /// Whether joining what is left would put a comment on the line of another item or another
    /// comment, or put something into a line comment.
    fn must_break(&self) -> bool {
        let item = self.list.item(self.index);
        let last_inner = item.inner.tokens.iter().rfind(|token| token.kind.is_comment());
        let right_line = self.right.split(|token| is_newline(token.kind)).next().unwrap_or(&[]);
        let comment_meets_item = (self.previous_shares_line() && has(right_line, Kind::is_comment))
            || (self.next_shares_line() && (last_inner.is_some() || self.follows_comment()));
        let comments_meet =
            (last_inner.is_some() || self.follows_comment()) && has(right_line, Kind::is_comment);
        let breaks_from = |start| self.document.buffer().spans_lines(start..item.range.end);
        last_inner.is_some_and(|comment| comment.kind == Kind::LineComment)
            || (comment_meets_item && breaks_from(item.range.start))
            || (comments_meet && breaks_from(last_inner.map_or(item.range.start, |it| it.end)))
    }

    /// Whether a comment stands ahead of the item on its line.
    fn follows_comment(&self) -> bool {
        let line = self.left.rsplit(|token| is_newline(token.kind)).next();
        line.is_some_and(|line| has(line, Kind::is_comment))
    }

    fn previous_shares_line(&self) -> bool {
        self.index > 0 && !has(&self.left, is_newline)
    }

    fn next_shares_line(&self) -> bool {
        self.index + 1 < self.list.len && !has(&self.right, is_newline)
    }

    fn line_break(&self) -> String {
        self.document.line_at(self.list.item(self.index).range.start).line_break()
    }

    /// Everything from the first gap's start to the second's end goes, but the tokens that stay.
    fn into_splices(mut self) -> Splices {
        let item = self.list.item(self.index).range.start;
        let end = self.list.gap(self.index + 1).range.end;
        let mut from = self.list.gap(self.index).range.start;
        let mut splices = Vec::new();
        let kept = self.left.iter().chain(&self.right).map(|token| token.range());
        for next in kept.chain(std::iter::once(end..end)) {
            let gone = from..next.start;
            if gone.contains(&item) {
                splices.push((gone, std::mem::take(&mut self.filling)));
            } else if !gone.is_empty() {
                splices.push((gone, String::new()));
            }
            from = next.end;
        }
        splices
    }
}

fn is_newline(kind: Kind) -> bool {
    kind == Kind::Newline
}

fn has(tokens: &[&Token], is: fn(Kind) -> bool) -> bool {
    tokens.iter().any(|token| is(token.kind))
}
