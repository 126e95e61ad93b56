//! L2 to L4 and L8: where a new item goes, and what is written around it.

use std::ops::Range;

use super::{Gap, List};
use crate::diagnostic::Diagnostic;
use crate::jsonc::{Content, Document, Line, Node};
use crate::syntax::Kind;

/// The text that surrounds a new item.
#[derive(Debug, Default)]
pub(super) struct Placement {
    /// The bytes it replaces: none, or only space.
    pub(super) range: Range<usize>,
    pub(super) before: String,
    pub(super) after: String,
    /// Where the previous item needs a comma. It is not after `range`.
    pub(super) comma: Option<usize>,
    /// The style of its line, if that is a new one.
    pub(super) line: Option<Line>,
    /// What stands between a key and its value.
    pub(super) colon: &'static str,
}

pub(super) fn place(
    document: &Document,
    node: Node<'_>,
    index: usize,
    content: Content<'_>,
) -> Result<Placement, Diagnostic> {
    let list = List::read(node, index.saturating_sub(1)..=index + 1)?;
    let (comma, colon) = separators(node, &list, index)?;
    let site = Site {
        document,
        node,
        gap: list.gap(index),
        list: &list,
        index,
        comments: content.comments(),
        comma,
    };
    let placement = match site.gap.find(Kind::Newline) {
        _ if list.len == 0 => site.in_empty_list(node.is_array() && content.is_object()),
        Some(newline) => site.below(newline),
        None if index == 0 && list.len > 1 && list.gap(1).is_comma_first() => {
            site.ahead_of_comma_first()
        }
        None if site.comments.is_empty() => site.on_the_line(),
        None => site.breaking_the_line(),
    };
    Ok(Placement { colon, ..placement })
}

/// The gap that receives an item.
struct Site<'a> {
    document: &'a Document,
    node: Node<'a>,
    list: &'a List,
    index: usize,
    gap: &'a Gap,
    /// End-of-line comments that come with the item.
    comments: &'a str,
    /// A comma and the space after it.
    comma: &'static str,
}

impl Site<'_> {
    fn line_at(&self, offset: usize) -> Line {
        self.document.line_at(offset)
    }

    fn is_last(&self) -> bool {
        self.index == self.list.len
    }

    /// L3 and L4: below any comments, one indent deep, unless the brackets can stay on one line.
    fn in_empty_list(&self, wants_line: bool) -> Placement {
        let gap = self.gap;
        if !(wants_line || gap.has_comment() || gap.has(Kind::Newline) || !self.comments.is_empty())
        {
            let padding = if self.node.is_object() || !gap.tokens.is_empty() { " " } else { "" };
            let (before, after) = (padding.to_owned(), padding.to_owned());
            return Placement { range: gap.range.clone(), before, after, ..Placement::default() };
        }
        let outer = self.line_at(self.node.start());
        let line = outer.deeper();
        let past_comments =
            gap.tokens.iter().rposition(|t| t.kind.is_comment()).map_or(0, |i| i + 1);
        let (range, closing) = match gap.tokens.get(gap.skip_space(past_comments)) {
            Some(newline) => (newline.start..newline.start, String::new()),
            None => (gap.offset(past_comments)..gap.range.end, outer.line_break()),
        };
        let (before, after) = (line.line_break(), [self.comments, &closing].concat());
        Placement { range, before, after, line: Some(line), ..Placement::default() }
    }

    /// L3: on a line of its own, directly below the line on which the gap starts.
    fn below(&self, newline: usize) -> Placement {
        let (gap, at) = (self.gap, self.gap.offset(newline));
        let line = self.line_at(at).indented(self.node.source.indent_at(self.indent_model()));
        let comma_is_above =
            self.index == 0 || gap.find(Kind::Comma).is_some_and(|at| at < newline);
        let habit = if self.is_last() { self.list.gap(self.index - 1) } else { gap };
        let mut placement =
            Placement { range: at..at, before: line.line_break(), ..Placement::default() };
        if comma_is_above {
            placement.after.push(',');
        } else if habit.is_comma_first() {
            placement.before.push_str(self.comma);
        } else {
            placement.comma = Some(gap.range.start);
        }
        placement.after.push_str(self.comments);
        Placement { line: Some(line), ..placement }
    }

    /// An offset on the line whose indentation a new line copies: the previous item's, unless that
    /// is the opening bracket's line and the next item knows better.
    fn indent_model(&self) -> usize {
        let buffer = &self.node.source.buffer;
        let previous = self.index.checked_sub(1).map(|index| self.list.item(index).range.start);
        let serves =
            |start: &usize| self.is_last() || buffer.line_start(*start) > self.node.start();
        previous.filter(serves).unwrap_or(self.gap.range.end)
    }

    /// Takes the first item's place, and sends that one to the next line behind a comma.
    fn ahead_of_comma_first(&self) -> Placement {
        let at = self.gap.offset(self.gap.skip_space(0));
        let second_line = self.line_at(self.list.item(1).range.start);
        let after = [self.comments, &second_line.line_break(), self.comma].concat();
        Placement { range: at..at, after, ..Placement::default() }
    }

    /// L2: joins the line.
    fn on_the_line(&self) -> Placement {
        let (before, after) = match (self.is_last(), self.gap.has(Kind::Comma)) {
            (false, _) => ("", self.comma),
            (true, false) => (self.comma, ""),
            (true, true) => (&self.comma[1..], ","),
        };
        let space = self.parting_space();
        let at = if self.is_last() { space.start } else { space.end };
        Placement {
            range: at..at,
            before: before.into(),
            after: after.into(),
            ..Placement::default()
        }
    }

    /// L7: an item that brings end-of-line comments gets a line to itself even in a one-line list.
    fn breaking_the_line(&self) -> Placement {
        let outer = self.line_at(self.node.start());
        let neighbour = self.list.item(self.index.saturating_sub(1)).range.start;
        let line = match self.node.source.buffer.spans_lines(self.node.start()..neighbour) {
            true => self.line_at(neighbour),
            false => outer.deeper(),
        };
        let needs_comma = self.is_last() && !self.gap.has(Kind::Comma);
        let next_line = if self.is_last() { &outer } else { &line }.line_break();
        Placement {
            range: self.parting_space(),
            before: line.line_break(),
            after: [if needs_comma { "" } else { "," }, self.comments, &next_line].concat(),
            comma: needs_comma.then_some(self.gap.range.start),
            line: Some(line),
            ..Placement::default()
        }
    }

    /// In a gap on one line, the space, which may be empty, that parts what belongs to the
    /// previous item from what belongs to the next item or the closing bracket.
    fn parting_space(&self) -> Range<usize> {
        let gap = self.gap;
        let last_word = gap.tokens.iter().rposition(|token| token.kind != Kind::Space);
        let previous_ends = if self.is_last() { last_word } else { gap.find(Kind::Comma) };
        let index = previous_ends.map_or(0, |index| index + 1);
        gap.offset(index)..gap.offset(gap.skip_space(index))
    }
}

/// L2: the comma and the colon, each with one space after it unless the neighbours have none.
fn separators(
    node: Node<'_>,
    list: &List,
    index: usize,
) -> Result<(&'static str, &'static str), Diagnostic> {
    let neighbour = (list.len > 0).then(|| index.saturating_sub(1));
    let between_items = index.saturating_sub(1).max(1)..list.len.min(index + 2);
    let mut comma = between_items.into_iter().find_map(|gap| is_spaced(list.gap(gap), Kind::Comma));
    let colon = neighbour.and_then(|neighbour| is_spaced(&list.item(neighbour).inner, Kind::Colon));
    // The only element of an array has no separators but those inside it.
    if let Some(only) =
        node.item(0).filter(|only| node.is_array() && list.len == 1 && only.item(0).is_some())
    {
        let inside = List::read(only, 0..=1)?;
        let inner = || is_spaced(&inside.item(0).inner, Kind::Colon);
        comma = is_spaced(inside.gap(1), Kind::Comma).filter(|_| inside.len > 1).or_else(inner);
    }
    let (comma, colon) = (comma.or(colon).unwrap_or(true), colon.unwrap_or(true));
    Ok((if comma { ", " } else { "," }, if colon { ": " } else { ":" }))
}

/// Whether space follows the separator in `gap`. One that ends its line says nothing.
fn is_spaced(gap: &Gap, separator: Kind) -> Option<bool> {
    let rest = &gap.tokens[gap.find(separator)? + 1..];
    let ends_line = rest.iter().any(|token| token.kind == Kind::Newline);
    (!ends_line).then(|| rest.first().is_some_and(|token| token.kind == Kind::Space))
}
