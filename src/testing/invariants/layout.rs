//! What must be true of the new text's comments and lines.

use std::collections::HashMap;
use std::ops::Range;

use super::lists::unique;
use super::step::Step;
use crate::testing::model::{Path, patch, records};
use crate::testing::reading::{Reading, Spot, lines};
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
        // Those in a `value` may be written, once for each record that the edit is for.
        let given = Reading::of(self.script);
        let given = given.iter().flat_map(|it| it.comments.iter().map(|comment| it.slice(comment)));
        let given = Vec::from_iter(given);
        for comment in self.changes.dropped_comments() {
            let range = comment.offset()..comment.offset() + comment.text().len();
            let was_there = self.before.comments.contains(&range)
                && self.before.slice(&range) == comment.text();
            self.demand(Invariant::Comments, was_there, || format!("{comment:?} was never there"))?;
            *balance.entry(comment.text()).or_default() -= 1;
        }
        let wrong = balance
            .into_iter()
            .filter(|(it, lost)| *lost > 0 || *lost < 0 && !self.may_copy() && !given.contains(it))
            .min();
        wrong.map_or(Ok(()), |(comment, lost)| {
            let fate = if lost > 0 { "is gone, unreported" } else { "is there once too often" };
            self.demand(Invariant::Comments, false, || format!("the comment {comment} {fate}"))
        })
    }

    /// L7: a removal runs no two comments into one line.
    pub(super) fn comments_stay_apart(&self) -> Result<(), Violation> {
        let (before, after) = (self.before, self.after);
        let old = unique(before.comments.iter().map(|range| (before.slice(range), range)));
        let removes = ["remove", "delete"].iter().any(|op| self.edit["op"] == *op);
        for pair in after.comments.windows(2).filter(|_| removes) {
            let [first, second] = [0, 1].map(|at| after.slice(&pair[at]));
            let were_apart = old
                .get(first)
                .zip(old.get(second))
                .is_some_and(|(a, b)| before.breaks(a.end..b.start));
            let between = after.slice(&(pair[0].end..pair[1].start));
            let holds = !were_apart || between.contains(|c| !matches!(c, ' ' | '\t' | ','));
            self.demand(Invariant::CommentLines, holds, || {
                format!("{second} has come to the line of {first}")
            })?;
        }
        Ok(())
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

    /// L6: lines that are blank or end in space grow no more numerous, but by a copy. Where single
    /// blank lines between items can be a habit, they do not count.
    pub(super) fn no_litter(&self) -> Result<(), Violation> {
        let count = |spares_single: bool| {
            [self.before, self.after].map(|reading| {
                let all = Vec::from_iter(lines(&reading.text).map(|line| reading.slice(&line)));
                let is_single = |at: usize| at > 0 && !all[at - 1].trim().is_empty();
                let is_litter = |(at, line): &(usize, &&str)| match line.is_empty() {
                    true => !(spares_single && is_single(*at)),
                    false => line.ends_with([' ', '\t']),
                };
                all.iter().enumerate().filter(is_litter).count()
            })
        };
        let [before, after] = count(false);
        let is_habit = || {
            let [before, after] = count(true);
            spaced_gaps(self.before, &self.before.root) >= 2 && after <= before
        };
        let holds = after <= before || self.may_copy() || is_habit();
        self.demand(Invariant::NoLitter, holds, || {
            format!("{before} such lines have become {after}")
        })
    }

    /// A text as far as the style has to keep it.
    pub(super) fn unpadded(&self, text: &str) -> String {
        text.replace(|c| self.may_pad() && matches!(c, ' ' | '\t'), "")
    }

    /// L5: a moved value is there with its text, but for the indentation.
    pub(super) fn moved_text(&self) -> Result<(), Violation> {
        let from = self.before.root.at(&patch::steps(&self.edit["from"]));
        let Some(from) = from.filter(|_| self.edit["op"] == "move") else { return Ok(()) };
        let flush_left = |text: &str| {
            let lines = text.split_inclusive(['\n', '\r']);
            String::from_iter(lines.map(|line| self.unpadded(line.trim_start_matches([' ', '\t']))))
        };
        let was = self.before.slice(&from.span);
        let holds = flush_left(&self.after.text).contains(&flush_left(was));
        self.demand(Invariant::KeptText, holds, || format!("{was} has lost its text"))
    }

    /// W6.
    pub(super) fn one_shape_a_line(&self, written: &[Path]) -> Result<(), Violation> {
        for list in written.iter().filter_map(|path| self.after.root.at(path)) {
            let (after, text) = (self.after, self.after.slice(&list.span));
            let holds = match list.items.as_slice() {
                [] => text == "[]" || text.contains('/'),
                shapes => {
                    shapes.iter().all(|shape| !after.breaks(shape.span.clone()))
                        && list.gaps().all(|gap| after.breaks(gap))
                }
            };
            self.demand(Invariant::OneShapeALine, holds, || format!("the list is {text}"))?;
        }
        Ok(())
    }
}

/// How many gaps in a value have a blank line.
fn spaced_gaps(reading: &Reading, value: &Spot) -> usize {
    let has_blank = |gap: &Range<usize>| {
        let text = reading.slice(gap);
        let all = Vec::from_iter(lines(text));
        all[..all.len() - 1].iter().skip(1).any(|line| text[line.clone()].trim().is_empty())
    };
    let inside = value.items.iter().map(|item| spaced_gaps(reading, item));
    value.gaps().filter(has_blank).count() + inside.sum::<usize>()
}
