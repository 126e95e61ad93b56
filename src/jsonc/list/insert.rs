//! Where a new item goes, and what is written around it.

use std::ops::Range;

use super::attach::{Reach, below_banner, lines_above};
use super::{Content, List, heading};
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::style::width::{self, WIDEST};
use crate::style::{Line, Pen, Place, Separation, Spacing, indent};
use crate::syntax::{Gap, Kind};
use crate::value::{Node, Slot};

/// What a new item keeps close to, where the gap that receives it has lines of comments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    /// The previous item's line.
    Previous,
    /// The same, but a first item stays below a banner that heads the list.
    Heading,
    /// The next item and its leading comments, or the closing bracket of an empty list.
    Next,
}

/// The splices that put a new item in.
pub(super) struct Insertion {
    /// The bytes that `text` replaces: none, or only space.
    pub(super) range: Range<usize>,
    pub(super) text: String,
    /// Where in `text` the item starts, and where its value is.
    pub(super) item: usize,
    pub(super) value: Range<usize>,
    /// Where the previous item needs a comma. It is not after `range`.
    pub(super) comma: Option<usize>,
}

/// The text that surrounds a new item.
#[derive(Debug, Default)]
struct Placement {
    range: Range<usize>,
    before: String,
    after: String,
    comma: Option<usize>,
    /// Its line, if that is a new one.
    line: Option<Line>,
}

pub(super) fn plan(
    document: &Document,
    Slot { list: id, index }: Slot,
    anchor: Anchor,
    key: Option<&str>,
    content: Content<'_>,
) -> Result<Insertion, Diagnostic> {
    let (node, gaps) = (document.node(id), index.saturating_sub(1)..=index + 1);
    let may_follow_heading = anchor == Anchor::Next || (anchor == Anchor::Heading && index == 0);
    let runs = &document.comment_runs;
    let runs = if may_follow_heading { runs.plain_ranges() } else { runs.ranges() };
    let list = List::skim(node, gaps, &runs)?;
    let place = Place::in_list(node, index, key);
    let pen = document.pen(&place, content.table());
    let (comma, colon) = separators(node, &list, index)?;
    let comments = match content.behind() {
        text if text.contains(['\n', '\r']) && content.is_foreign() => {
            document.line_at(node.start()).ending(text)
        }
        text => text.into(),
    };
    let opening = Opening {
        document,
        pen: &pen,
        node,
        list: &list,
        index,
        gap: list.gap(index),
        comments: &comments,
        is_comma_spaced: comma,
        is_colon_spaced: colon,
    };
    let Placement { range, before, after, comma, line } = opening.place(anchor, key, content);

    let line = || {
        let line = line.clone().unwrap_or_else(|| document.line_at(range.start));
        // A value from another text is scaled from that text's unit to this one's.
        if content.is_foreign() { line } else { line.near(node, index) }
    };
    let colon = if colon == Some(false) { Spacing::Tight } else { Spacing::Space };
    let (mut item, start) = match (key, content.value()) {
        (Some(key), value) => pen.member(key, colon, value, &line)?,
        (None, Some(value)) => (pen.value(value, &line)?, 0),
        (None, None) => (String::new(), 0),
    };
    if let Content::Clipboard(clipboard) = content {
        item.push_str(&clipboard.margin.shift(&clipboard.value.text, &line));
    }
    let value = before.len() + start..before.len() + item.len();
    Ok(Insertion {
        text: [&*before, &item, &after].concat(),
        item: before.len(),
        value,
        range,
        comma,
    })
}

/// The gap that receives an item.
struct Opening<'a> {
    document: &'a Document,
    pen: &'a Pen<'a, 'a>,
    node: Node<'a>,
    list: &'a List,
    index: usize,
    gap: &'a Gap,
    /// End-of-line comments that come with the item.
    comments: &'a str,
    /// What the nearest separators show.
    is_comma_spaced: Option<bool>,
    is_colon_spaced: Option<bool>,
}

impl Opening<'_> {
    fn place(&self, anchor: Anchor, key: Option<&str>, content: Content<'_>) -> Placement {
        let (gap, list) = (self.gap, self.list);
        if list.len == 0 {
            return self.in_empty_list(anchor, key, content);
        }
        let (separation, is_bare) = (
            self.pen.separation(content.kind()),
            self.comments.is_empty() && !content.has_leading(),
        );
        let may_join = is_bare && self.index > 0 && !gap.has_comment() && !self.is_comma_first();
        let Some(first_break) = gap.find(Kind::Newline) else {
            return match separation {
                _ if self.index == 0 && list.len > 1 && list.gap(1).is_comma_first() => {
                    self.ahead_of_comma_first()
                }
                _ if !self.comments.is_empty() => self.breaking_the_line(),
                Some(Separation::NextLine) if !gap.has_comment() => self.beside_bracket(),
                _ if self.overflows(key, content) => {
                    let at = gap.range.start;
                    let line = self.line_at(at).indented(self.indent());
                    let before = [",", &line.line_break()].concat();
                    Placement { range: at..at, before, line: Some(line), ..Placement::default() }
                }
                _ => self.on_the_line(),
            };
        };
        let line = match anchor {
            Anchor::Next if !self.is_last() => Some(lines_above(gap).start + self.heading()),
            Anchor::Heading if self.index == 0 => match self.heading() {
                0 => below_banner(gap),
                heading => Some(lines_above(gap).start + heading),
            },
            _ => None,
        };
        match (&separation, line) {
            (Some(Separation::SameLine), None) if may_join && !self.overflows(key, content) => {
                self.ending_the_line(first_break)
            }
            (_, line) => {
                let blank = if let Some(Separation::AfterBlank(space)) = &separation {
                    Some(&**space)
                } else {
                    None
                };
                let newline = line.map_or(first_break, |line| line - 1);
                self.below(newline, line.is_some(), blank)
            }
        }
    }

    fn line_at(&self, offset: usize) -> Line {
        self.document.line_at(offset)
    }

    /// How many tokens above the next item would stay if that moved.
    fn heading(&self) -> usize {
        heading::len(self.node, self.list, self.index, Reach::Moved)
    }

    fn is_last(&self) -> bool {
        self.index == self.list.len
    }

    /// Whether the comma nearest to the new item starts a line.
    fn is_comma_first(&self) -> bool {
        self.list.gap(self.index - usize::from(self.is_last())).is_comma_first()
    }

    /// A comma, with one space after it unless the neighbours or the file have none.
    fn comma(&self) -> &'static str {
        let habit = || self.pen.after_comma().map(|after| after != Spacing::Tight);
        let is_spaced = self.is_comma_spaced.or(self.is_colon_spaced).or_else(habit);
        if is_spaced == Some(false) { "," } else { ", " }
    }

    /// As lists of its kind open, or else on one line unless the item is an object in an array.
    /// Comments stay above the item.
    fn in_empty_list(&self, anchor: Anchor, key: Option<&str>, content: Content<'_>) -> Placement {
        let (gap, outer) = (self.gap, || self.line_at(self.node.start()).near(self.node, 0));
        let is_free = !(gap.has_comment()
            || gap.has(Kind::Newline)
            || !self.comments.is_empty()
            || content.has_leading());
        let brackets = is_free.then(|| self.pen.opened_list(key, content.kind())).flatten();
        // Space between the brackets is the list's own padding.
        if let Some(brackets) = brackets.filter(|it| it.open.breaks() || gap.tokens.is_empty()) {
            let mut placement = Placement { range: gap.range.clone(), ..Placement::default() };
            placement.after.push_str(if brackets.has_trailing_comma { "," } else { "" });
            brackets.open.write(&mut placement.before, &outer);
            brackets.close.write(&mut placement.after, &outer);
            placement.line = brackets.open.breaks().then(|| brackets.open.line(&outer())).flatten();
            return placement;
        }
        if is_free && !(self.node.is_array() && content.kind() == Kind::Object) {
            let padding = if self.node.is_object() || !gap.tokens.is_empty() { " " } else { "" };
            let (before, after) = (padding.to_owned(), padding.to_owned());
            return Placement { range: gap.range.clone(), before, after, ..Placement::default() };
        }
        let outer = outer();
        let line = gap.tokens.iter().rposition(|it| it.is_comment()).and_then(|last| {
            let indent = self.node.source.indent_at(gap.offset(last));
            (indent.len() > outer.indent.len()).then(|| outer.indented(indent))
        });
        let line = line.unwrap_or_else(|| outer.deeper());
        let past_comments =
            gap.tokens.iter().rposition(|it| it.is_comment()).map_or(0, |at| at + 1);
        let last_break = gap.last_line().filter(|_| anchor == Anchor::Next).map(|line| line - 1);
        let (range, closing) =
            match gap.tokens.get(last_break.unwrap_or(gap.skip_space(past_comments))) {
                Some(newline) => (newline.start..newline.start, String::new()),
                None => (gap.offset(past_comments)..gap.range.end, outer.line_break()),
            };
        let (before, after) = (line.line_break(), [self.comments, &closing].concat());
        Placement { range, before, after, line: Some(line), ..Placement::default() }
    }

    /// On a line of its own, directly below the one that the token `newline` ends. A blank line
    /// parts it from the neighbour that it keeps close to, if the list has that habit.
    fn below(&self, newline: usize, is_by_next: bool, blank: Option<&str>) -> Placement {
        let (gap, at) = (self.gap, self.gap.offset(newline));
        let indent =
            if is_by_next { self.node.source.indent_at(gap.range.end) } else { self.indent() };
        let line = self.line_at(at).indented(indent);
        let comma_is_above =
            self.index == 0 || gap.find(Kind::Comma).is_some_and(|at| at < newline);
        let mut placement =
            Placement { range: at..at, before: line.line_break(), ..Placement::default() };
        if comma_is_above {
            placement.after.push(',');
        } else if self.is_comma_first() {
            placement.before.push_str(self.comma());
        } else {
            placement.comma = Some(gap.range.start);
        }
        placement.after.push_str(self.comments);
        if let Some(space) = blank {
            let follows =
                || gap.tokens.get(gap.skip_space(newline + 1)).is_some_and(|it| it.is_newline());
            match (self.index == 0 || is_by_next) && !follows() {
                true => placement.after.extend([line.newline, space]),
                false => placement.before.insert_str(0, &[line.newline, space].concat()),
            }
        }
        Placement { line: Some(line), ..placement }
    }

    /// The indentation of a new line below the previous item. If no item starts a line, it is one
    /// unit deeper than the list, unless the items hug its brackets.
    fn indent(&self) -> String {
        indent::for_item(self.node, self.index).unwrap_or_else(|| {
            let previous = self.list.item(self.index.saturating_sub(1)).range.clone();
            let is_beside_bracket = !self.gap.has_comment()
                && !self.document.buffer().spans_lines(self.node.start()..previous.end);
            let line = self.line_at(previous.start);
            if is_beside_bracket { line.near(self.node, 0).deeper() } else { line }.indent
        })
    }

    /// Whether a last item would be the one that makes the list's line too long. One that is so already
    /// is the author's, and so is a minified list, and one in a record that has a single line.
    fn overflows(&self, key: Option<&str>, content: Content<'_>) -> bool {
        let (end, node) = (self.gap.range.start, self.node);
        let may_wrap = self.is_last()
            && (node.is_array() || (node.id().depth == 0 && content.table().is_none()));
        let Some(value) = content.value().filter(|_| may_wrap && !self.gap.has_comment()) else {
            return false;
        };
        let buffer = self.document.buffer();
        let before =
            buffer.slice(buffer.floor(end.saturating_sub(8 * WIDEST)).max(node.start())..end);
        let used = before.rsplit(['\n', '\r']).next().map_or(0, |line| line.trim_start().len());
        let added = key.map_or(0, |key| key.len() + 4) + width::as_item(value, WIDEST) + 2;
        if used + added <= WIDEST || added > WIDEST {
            return false;
        }
        let used = width::in_text(buffer, end - used..end);
        let around = || node.slot_in_parent().map(|slot| self.document.node(slot.list));
        (used <= WIDEST && used + added > WIDEST)
            && self.comma() != ","
            && around().is_none_or(|list| !width::is_on_one_line(list))
    }

    /// Takes the first item's place, and sends that one to the next line behind a comma.
    fn ahead_of_comma_first(&self) -> Placement {
        let at = self.gap.offset(self.gap.skip_space(0));
        let second_line = self.line_at(self.list.item(1).range.start);
        let after = [self.comments, &second_line.line_break(), self.comma()].concat();
        Placement { range: at..at, after, ..Placement::default() }
    }

    /// Joins the line, in a gap that is all on it.
    fn on_the_line(&self) -> Placement {
        let (before, after) = match (self.is_last(), self.gap.has(Kind::Comma)) {
            (false, _) => ("", self.comma()),
            (true, false) => (self.comma(), ""),
            (true, true) => (&self.comma()[1..], ","),
        };
        let space = self.gap.parting_space(self.is_last());
        let at = if self.is_last() { space.start } else { space.end };
        Placement {
            range: at..at,
            before: before.into(),
            after: after.into(),
            ..Placement::default()
        }
    }

    /// Joins the previous item's line, which the token `newline` ends, as in a row of a grid.
    fn ending_the_line(&self, newline: usize) -> Placement {
        let at = self.gap.range.start;
        let is_comma_below = self.gap.find(Kind::Comma).is_some_and(|comma| comma > newline);
        if is_comma_below {
            return self.below(newline, false, None);
        }
        Placement { range: at..at, before: self.comma().into(), ..Placement::default() }
    }

    /// Where a bracket shares its line with an item and the other items have a line each, the
    /// bracket passes to the new item.
    fn beside_bracket(&self) -> Placement {
        if self.index > 0 && !self.is_last() {
            return self.on_the_line();
        }
        let neighbour = if self.is_last() { self.index - 1 } else { 1.min(self.list.len - 1) };
        let start = self.list.item(neighbour).range.start;
        let line = match (self.list.len == 1).then(|| self.pen.second_line()).flatten() {
            Some(spacing) => spacing.line(&self.line_at(start)).unwrap_or_default(),
            None => self.line_at(start),
        };
        let separation = [",", &line.line_break()].concat();
        if self.is_last() {
            let range = self.gap.range.start..self.gap.range.start;
            return Placement {
                range,
                before: separation,
                line: Some(line),
                ..Placement::default()
            };
        }
        Placement {
            range: self.gap.range.end..self.gap.range.end,
            after: separation,
            ..Placement::default()
        }
    }

    /// An item that brings end-of-line comments gets a line to itself even in a one-line list.
    fn breaking_the_line(&self) -> Placement {
        let outer = self.line_at(self.node.start());
        let neighbour = self.list.item(self.index.saturating_sub(1)).range.start;
        let line = match self.document.buffer().spans_lines(self.node.start()..neighbour) {
            true => self.line_at(neighbour),
            false => outer.deeper(),
        };
        let needs_comma = self.is_last() && !self.gap.has(Kind::Comma);
        let next_line = if self.is_last() { &outer } else { &line }.line_break();
        Placement {
            range: self.gap.parting_space(self.is_last()),
            before: line.line_break(),
            after: [if needs_comma { "" } else { "," }, self.comments, &next_line].concat(),
            comma: needs_comma.then_some(self.gap.range.start),
            line: Some(line),
        }
    }
}

/// Whether space follows the nearest comma, and the nearest colon, as far as they show.
fn separators(
    node: Node<'_>,
    list: &List,
    index: usize,
) -> Result<(Option<bool>, Option<bool>), Diagnostic> {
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
    Ok((comma, colon))
}

/// Whether space follows the separator in `gap`. One that ends its line says nothing.
fn is_spaced(gap: &Gap, separator: Kind) -> Option<bool> {
    let rest = &gap.tokens[gap.find(separator)? + 1..];
    let ends_line = rest.iter().any(|token| token.is_newline());
    (!ends_line).then(|| rest.first().is_some_and(|token| token.is_space()))
}
