//! The steps that can be undone and redone, each as the splices that take it.
//!
//! A reload changes the text under them. A step from before one is brought up to date when it is
//! next in line: the text that it led to goes through each later reload in order, by the merge, and
//! they win. So an undo never takes back someone else's work.

use std::sync::Arc;

use super::reload::carried;
use crate::diagnostic::{Diagnostic, Error};
use crate::map::Map;
use crate::text::TextEdit;
use crate::text::splice::{self, between};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Undo,
    Redo,
}

struct Step {
    name: String,
    /// What takes it in the direction of its stack.
    edits: Vec<TextEdit>,
    /// If a reload has come since: the text that `edits` are for, and how many reloads that has had.
    /// The steps below it are as old.
    outdated: Option<(Stored, usize)>,
}

/// A whole text, as the splices that make it of the history's `origin`.
type Stored = Vec<TextEdit>;

#[derive(Default)]
struct Group {
    depth: usize,
    name: Option<String>,
    /// Its splices so far, in runs that get shorter, so that a new edit need not be added to all.
    runs: Vec<Vec<TextEdit>>,
    /// Why it cannot be cancelled, since a reload.
    refusal: Option<Diagnostic>,
}

#[derive(Default)]
pub(super) struct History {
    /// For each [`Direction`], with the next step last.
    stacks: [Vec<Step>; 2],
    group: Group,
    origin: Arc<String>,
    /// The baseline before each reload, and after it.
    reloads: Vec<[Stored; 2]>,
}

impl History {
    /// Takes in the splices that have led to `shown`.
    pub(super) fn record(
        &mut self,
        mut edits: Vec<TextEdit>,
        shown: &Map,
        name: impl FnOnce() -> String,
    ) {
        if shown.document().is_unchanged_by(&edits) {
            return;
        }
        self.group.name.get_or_insert_with(name);
        while let Some(last) = self.group.runs.pop_if(|last| last.len() <= 2 * edits.len()) {
            edits = splice::compose(last, edits);
        }
        self.group.runs.push(edits);
        if self.group.depth == 0 {
            self.close_group(shown);
        }
    }

    pub(super) fn begin_group(&mut self) {
        self.group.depth += 1;
    }

    pub(super) fn end_group(&mut self, shown: &Map) {
        match self.group.depth {
            0 | 1 => self.close_group(shown),
            _ => self.group.depth -= 1,
        }
    }

    /// Ends all groups, and returns the splices that take them back.
    pub(super) fn cancel_group(&mut self, shown: &Map) -> Result<Vec<TextEdit>, Error> {
        if let Some(refusal) = self.group.refusal.clone() {
            self.close_group(shown);
            return Err(refusal.into());
        }
        Ok(splice::reverse(splice::all_in_turn(std::mem::take(&mut self.group).runs)))
    }

    pub(super) fn name(&self, direction: Direction, shown: &Map) -> Option<&str> {
        match shown.document().is_unchanged_by(&splice::all_in_turn(self.group.runs.clone())) {
            true => self.stacks[direction as usize].last().map(|step| &*step.name),
            false => self.group.name.as_deref().filter(|_| direction == Direction::Undo),
        }
    }

    pub(super) fn rename(&mut self, name: String) {
        match self.stacks[Direction::Undo as usize].last_mut() {
            _ if self.group.depth > 0 => self.group.name = Some(name),
            Some(step) => step.name = name,
            None => {}
        }
    }

    /// Ends all groups, moves the next step to the other stack, and returns its splices.
    pub(super) fn take(
        &mut self,
        direction: Direction,
        shown: &Map,
    ) -> Result<Option<Vec<TextEdit>>, Error> {
        self.close_group(shown);
        self.update(direction, shown, &|| shown.text())?;
        let Some(Step { name, edits, .. }) = self.stacks[direction as usize].pop() else {
            return Ok(None);
        };
        let back = Step { name, edits: splice::reverse(edits.clone()), outdated: None };
        self.stacks[1 - direction as usize].push(back);
        Ok(Some(edits))
    }

    /// Brings the next step up to date, so that it is known whether there is one. If that fails,
    /// [`take`](Self::take) will say why.
    pub(super) fn prepare(&mut self, direction: Direction, shown: &Map) {
        self.update(direction, shown, &|| shown.text()).ok();
    }

    /// Notes that the baseline has gone from one text to another, and the shown text from `before`.
    pub(super) fn reload(&mut self, baselines: [&Arc<String>; 2], before: &str, shown: &Map) {
        let grouped = splice::reverse(splice::all_in_turn(std::mem::take(&mut self.group.runs)));
        if grouped.is_empty() && self.stacks.iter().all(Vec::is_empty) {
            return self.reloads.clear();
        }
        if self.reloads.is_empty() {
            self.origin = baselines[0].clone();
        }
        // Both stacks start from the text before the open group.
        let start = splice::apply(before, 0, &grouped);
        let outdated = (self.stored(&start), self.reloads.len());
        for step in self.stacks.iter_mut().filter_map(|stack| stack.last_mut()) {
            step.outdated.get_or_insert_with(|| outdated.clone());
        }
        self.reloads.push(baselines.map(|text| self.stored(text)));

        let now = shown.text();
        let start = match grouped.is_empty() {
            true => now,
            false => {
                let carried = self
                    .carry(start, outdated.1, shown)
                    .inspect_err(|it| self.group.refusal = it.diagnostics().first().cloned());
                let start = carried.unwrap_or_else(|_| now.clone());
                self.group.runs.push(between(&start, &now));
                start
            }
        };
        for direction in [Direction::Undo, Direction::Redo] {
            self.update(direction, shown, &|| start.clone()).ok();
        }
    }

    fn close_group(&mut self, shown: &Map) {
        let Group { name, runs, .. } = std::mem::take(&mut self.group);
        let edits = splice::all_in_turn(runs);
        if !shown.document().is_unchanged_by(&edits) {
            let [undo, redo] = &mut self.stacks;
            undo.push(Step {
                name: name.unwrap_or_default(),
                edits: splice::reverse(edits),
                outdated: None,
            });
            redo.clear();
        }
    }

    /// Makes the next step lead on from the text `now`. Those that no longer change anything go.
    fn update(
        &mut self,
        direction: Direction,
        shown: &Map,
        now: &dyn Fn() -> String,
    ) -> Result<(), Error> {
        while let Some(Step { edits, outdated: Some((from, age)), .. }) =
            self.stacks[direction as usize].last()
        {
            let (text, age) =
                (splice::apply(&splice::apply(&self.origin, 0, from), 0, edits), *age);
            let (stored, edits) =
                (self.stored(&text), between(&now(), &self.carry(text, age, shown)?));
            let stack = &mut self.stacks[direction as usize];
            let name = stack.pop().map(|step| step.name).unwrap_or_default();
            if let Some(below) = stack.last_mut() {
                below.outdated.get_or_insert((stored, age));
            }
            stack.extend((!edits.is_empty()).then_some(Step { name, edits, outdated: None }));
        }
        Ok(())
    }

    /// What the reloads after the first `age` make of a text.
    fn carry(&self, text: String, age: usize, shown: &Map) -> Result<String, Error> {
        self.reloads[age..].iter().try_fold(text, |text, baselines| {
            let [old, new] =
                baselines.each_ref().map(|stored| splice::apply(&self.origin, 0, stored));
            carried(text, [old, new], shown)
        })
    }

    fn stored(&self, text: &str) -> Stored {
        between(&self.origin, text)
    }
}
