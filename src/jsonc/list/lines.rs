//! Breaks a list's lines: to give each item one, or to make room for comments.

use super::attach::lines_above;
use super::clipboard::TrackedText;
use super::view::List;
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::style::Line;
use crate::syntax::Kind;
use crate::value::{NodeId, Slot};

impl Document {
    /// Gives each item of a list, and its closing bracket, a new line, with the commas at the ends
    /// of the lines. What is so already is not touched.
    pub(crate) fn one_item_a_line(&mut self, list: NodeId) -> Result<(), Diagnostic> {
        let node = self.node(list);
        let is_in_order = |gap: &usize| {
            let gap = node.read_gap(*gap);
            gap.below_first_line()
                .is_some_and(|below| below.iter().all(|it| it.kind != Kind::Comma))
        };
        let len = node.len();
        let broken: Vec<usize> = (0..=len).filter(|gap| len > 0 && !is_in_order(gap)).collect();
        if broken.is_empty() {
            return Ok(());
        }
        let outer = self.line_at(node.start());
        let first_with_line = (0..len).find(is_in_order).map(|gap| node.gap(gap).end);
        let first = first_with_line.map_or(outer.deeper(), |offset| self.line_at(offset));
        for index in broken {
            let line = match index.checked_sub(1) {
                _ if index == len => outer.clone(),
                Some(previous) => self.line_at(self.node(list).gap(previous).end),
                None => first.clone(),
            };
            self.end_line_in(Slot { list, index }, &line)?;
        }
        Ok(())
    }

    /// Makes the gap before `slot` end a line, comma and all. `next` is the line after it.
    fn end_line_in(&mut self, Slot { list, index }: Slot, next: &Line) -> Result<(), Diagnostic> {
        let view = List::read(self.node(list), index..=index)?;
        let (gap, is_last) = (view.gap(index), index == view.len);
        match gap.last_line().zip(gap.comma_with_space()) {
            None => drop(self.splice(gap.parting_space(is_last), &next.line_break())?),
            Some((line, comma)) => {
                if gap.is_comma_first() && !is_last {
                    self.splice(gap.bytes(line..comma.end), &next.indent)?;
                } else {
                    self.splice(gap.bytes(comma), "")?;
                }
                self.splice(gap.range.start..gap.range.start, ",")?;
            }
        }
        List::read(self.node(list), index..=index).map(drop)
    }

    /// Runs `work` on the item at `slot`, and puts the comments that it drops on lines above it.
    pub(crate) fn keeping_comments<E: From<Diagnostic>>(
        &mut self,
        slot: Slot,
        work: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let comments = self.comments_dropped_by(work)?;
        Ok(self.put_leading(Some(slot), &comments, &TrackedText::default())?)
    }

    /// Writes lines directly above an item, and comments ahead of it on its own. The slot past the
    /// last item stands for the closing bracket.
    pub(super) fn put_leading(
        &mut self,
        slot: Option<Slot>,
        above: &[TrackedText],
        ahead: &TrackedText,
    ) -> Result<(), Diagnostic> {
        if above.is_empty() && ahead.text.is_empty() {
            return Ok(());
        }
        let (list, index) = self.start_line(slot)?;
        let gap = list.gap(index);
        let line = match slot.filter(|_| index == list.len) {
            Some(slot) => self.line_at(self.node(slot.list).start()).deeper(),
            None => self.line_at(gap.range.end),
        };
        // A comment from elsewhere takes this file's line endings, and one of its own keeps its bytes.
        let text = |it: &TrackedText| match it.pins.is_empty() {
            true => line.ending(&it.text).into_owned(),
            false => it.text.clone(),
        };
        let lines = above.iter().map(|it| match it.text.is_empty() {
            true => line.newline.to_owned(),
            false => [&line.indent, &*text(it), line.newline].concat(),
        });
        // A banner or a blank line would cut the item off from the leading comments that it has.
        let first_line = match above.iter().any(|it| it.text.is_empty() || it.has_banner()) {
            true => lines_above(gap).start,
            false => lines_above(gap).end,
        };
        let lines = (gap.offset(first_line), lines.collect(), above);
        let ahead = (gap.range.end, text(ahead), std::slice::from_ref(ahead));
        for (at, text, tracked_texts) in
            [ahead, lines].into_iter().filter(|(_, text, _)| !text.is_empty())
        {
            let address = self.splice(at..at, &text)?;
            self.land_comments(address, &text, tracked_texts.iter().flat_map(|it| &it.pins));
        }
        self.read_around(slot).map(drop)
    }

    /// Gives an item a new line if it shares one with what comes before, and reads its gaps.
    pub(super) fn start_line(&mut self, slot: Option<Slot>) -> Result<(List, usize), Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let Some(slot) = slot.filter(|_| !list.gap(index).has(Kind::Newline)) else {
            return Ok((list, index));
        };
        let node = self.node(slot.list);
        let (outer, here) = (node.start(), list.gap(index).range.start);
        let line = match index.checked_sub(1).map(|previous| list.item(previous).range.start) {
            _ if index == list.len => self.line_at(outer),
            Some(previous) if self.buffer().spans_lines(outer..previous) => self.line_at(here),
            _ => self.line_at(outer).deeper(),
        };
        self.end_line_in(slot, &line)?;
        self.read_around(Some(slot))
    }

    /// The gaps on both sides of an item or of the root, and its index among them.
    pub(super) fn read_around(&self, slot: Option<Slot>) -> Result<(List, usize), Diagnostic> {
        Ok(match slot {
            Some(Slot { list, index }) => (List::read(self.node(list), index..=index + 1)?, index),
            None => (List::around_root(&self.source)?, 0),
        })
    }
}
