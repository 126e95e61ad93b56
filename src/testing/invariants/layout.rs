//! What must be true of the new text's comments and lines.

use std::collections::HashMap;

use super::step::Step;
use crate::testing::model::{Path, patch, records};
use crate::testing::{Invariant, Violation};

impl Step<'_> {
    fn may_copy(&self) -> bool {
        records::may_copy(self.edit) || self.edit.is_null()
    }

    /// L7: the old comments are the new ones and the reported ones. Only a copy makes more.
    pub(super) fn comments_are_accounted_for(&self) -> Result<(), Violation> {
        let mut balance = HashMap::<&str, isize>::new();
        for (reading, weight) in [(self.before, 1), (self.after, -1)] {
            for comment in &reading.comments {
                *balance.entry(reading.slice(comment)).or_default() += weight;
            }
        }
        for comment in self.changes.dropped_comments() {
            let range = comment.offset()..comment.offset() + comment.text().len();
            let was_there = self.before.comments.contains(&range)
                && self.before.slice(&range) == comment.text();
            // The patch of a record can drop what it has just copied.
            let is_copy = self.edit["op"] == "patch" && self.may_copy();
            self.demand(Invariant::Comments, was_there || is_copy, || {
                format!("{comment:?} was never there")
            })?;
            *balance.entry(comment.text()).or_default() -= 1;
        }
        let wrong = balance
            .into_iter()
            .filter(|(_, lost)| *lost > 0 || *lost < 0 && !self.may_copy())
            .min();
        wrong.map_or(Ok(()), |(comment, lost)| {
            let fate = if lost > 0 { "is gone, unreported" } else { "is there once too often" };
            self.demand(Invariant::Comments, false, || format!("the comment {comment} {fate}"))
        })
    }

    /// L8.
    pub(super) fn line_endings(&self) -> Result<(), Violation> {
        let [before, after] = [self.before, self.after].map(|reading| {
            let pairs = reading.text.matches("\r\n").count();
            let alone = |end: char| reading.text.matches(end).count() > pairs;
            let kinds = [("LF", alone('\n')), ("CR", alone('\r')), ("CRLF", pairs > 0)];
            Vec::from_iter(kinds.into_iter().filter_map(|(name, is)| is.then_some(name)))
        });
        let holds = before.len() != 1 || after.is_empty() || after == before;
        self.demand(Invariant::LineEndings, holds, || format!("{before:?} has become {after:?}"))
    }

    /// L6: lines that are blank or end in space grow no more numerous, but by a copy, or where
    /// blank lines between items are a habit.
    pub(super) fn no_litter(&self) -> Result<(), Violation> {
        let [before, after] = [self.before, self.after].map(|reading| {
            let text = reading.text.replace("\r\n", "\n");
            let lines = || text.split(['\n', '\r']);
            let blank = lines().filter(|line| line.trim().is_empty()).count();
            (lines().filter(|line| line.is_empty() || line.ends_with([' ', '\t'])).count(), blank)
        });
        let is_habit = before.1 >= 2 && after.0 + before.1 <= before.0 + after.1;
        let (before, after) = (before.0, after.0);
        let holds = after <= before || is_habit || self.may_copy();
        self.demand(Invariant::NoLitter, holds, || {
            format!("{before} such lines have become {after}")
        })
    }

    /// L5: a moved value is there with its text, but for the indentation.
    pub(super) fn moved_text(&self) -> Result<(), Violation> {
        let from = self.before.root.at(&patch::steps(&self.edit["from"]));
        let Some(from) = from.filter(|_| self.edit["op"] == "move") else { return Ok(()) };
        let flush_left = |text: &str| {
            String::from_iter(
                text.split_inclusive(['\n', '\r']).map(|line| line.trim_start_matches([' ', '\t'])),
            )
        };
        let was = self.before.slice(&from.span);
        let holds = flush_left(&self.after.text).contains(&flush_left(was));
        self.demand(Invariant::KeptText, holds, || format!("{was} has lost its text"))
    }

    /// W6.
    pub(super) fn one_shape_a_line(&self, written: &[Path]) -> Result<(), Violation> {
        for list in written.iter().filter_map(|path| self.after.root.at(path)) {
            let (after, text) = (self.after, self.after.slice(&list.span));
            let ends = [list.span.start].into_iter().chain(list.items.iter().map(|it| it.span.end));
            let starts = list.items.iter().map(|shape| shape.start).chain([list.span.end]);
            let holds = match list.items.as_slice() {
                [] => text == "[]" || text.contains('/'),
                shapes => {
                    shapes.iter().all(|shape| !after.breaks(shape.span.clone()))
                        && ends.zip(starts).all(|(end, start)| after.breaks(end..start))
                }
            };
            self.demand(Invariant::OneShapeALine, holds, || format!("the list is {text}"))?;
        }
        Ok(())
    }
}
