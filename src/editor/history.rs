//! The steps that can be undone and redone, and where among them each save was made.

use indexmap::IndexMap;

use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::jsonc::TextEdit;

/// What one undo takes back: for each owner, its collider before and after.
#[derive(Debug, Default)]
pub(super) struct Step(IndexMap<Address, OwnerDiff>);

impl Step {
    pub(super) fn get(&self, key: &Address) -> Option<&OwnerDiff> {
        self.0.get(key)
    }

    /// Adds a change that starts where the step has left its owner. However long a drag is, its
    /// step holds two colliders.
    pub(super) fn push(&mut self, change: OwnerDiff) {
        let change = match self.0.get(&change.address) {
            Some(earlier) => earlier.leading_to(change.after),
            None => change,
        };
        self.0.insert(change.address.clone(), change);
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = &OwnerDiff> {
        self.0.values().filter(|change| !change.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }
}

/// A save that led to the baseline's text, since the last change from outside.
#[derive(Debug)]
pub(super) struct Checkpoint {
    /// How many steps were done, or `None` once one of those can no longer be redone.
    done: Option<usize>,
    pub(super) owners: Vec<Address>,
    /// From the text of the checkpoint before it.
    pub(super) edits: Vec<TextEdit>,
}

#[derive(Debug, Default)]
pub(super) struct History {
    steps: Vec<Step>,
    /// The steps from this index on are undone.
    done: usize,
    open_groups: usize,
    /// Whether the last step is that of the open group. Only that one can be empty.
    is_growing: bool,
    checkpoints: Vec<Checkpoint>,
}

impl History {
    pub(super) fn record(&mut self, step: Step) {
        if step.is_empty() {
            return;
        }
        if let Some(last) = self.steps.last_mut().filter(|_| self.is_growing) {
            return step.0.into_values().for_each(|change| last.push(change));
        }
        self.forget_undone();
        self.steps.push(step);
        self.done += 1;
        self.is_growing = self.open_groups > 0;
    }

    fn forget_undone(&mut self) {
        if self.can_redo() {
            self.steps.truncate(self.done);
            let kept = self.checkpoints_in_force();
            self.checkpoints[kept..].iter_mut().for_each(|checkpoint| checkpoint.done = None);
        }
    }

    pub(super) fn begin_group(&mut self) {
        self.open_groups += 1;
    }

    pub(super) fn end_group(&mut self) {
        match self.open_groups {
            0 | 1 => self.end_all_groups(),
            _ => self.open_groups -= 1,
        }
    }

    fn end_all_groups(&mut self) {
        if self.is_idling() {
            self.cancel_group();
        }
        (self.open_groups, self.is_growing) = (0, false);
    }

    /// Whether the open group has come back to where it began.
    fn is_idling(&self) -> bool {
        self.is_growing && self.steps.last().is_some_and(Step::is_empty)
    }

    /// Ends all groups, and takes their step out.
    pub(super) fn cancel_group(&mut self) -> Option<Step> {
        self.open_groups = 0;
        if !std::mem::take(&mut self.is_growing) {
            return None;
        }
        self.done -= 1;
        let step = std::mem::take(&mut self.steps[self.done]);
        self.forget_undone();
        Some(step)
    }

    pub(super) fn undo(&mut self) -> Option<&Step> {
        self.end_all_groups();
        self.done = self.done.checked_sub(1)?;
        self.steps.get(self.done)
    }

    pub(super) fn redo(&mut self) -> Option<&Step> {
        self.end_all_groups();
        let step = self.steps.get(self.done)?;
        self.done += 1;
        Some(step)
    }

    pub(super) fn can_undo(&self) -> bool {
        self.done > usize::from(self.is_idling())
    }

    pub(super) fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    pub(super) fn checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints
    }

    /// How many of the saves, from the first, hold no step that is undone.
    pub(super) fn checkpoints_in_force(&self) -> usize {
        self.checkpoints.partition_point(|saved| saved.done.is_some_and(|done| done <= self.done))
    }

    /// Whether undoing has led exactly to an earlier text.
    pub(super) fn is_at_earlier_text(&self) -> bool {
        let kept = self.checkpoints_in_force();
        let done = self.checkpoints[..kept].last().map_or(Some(0), |saved| saved.done);
        kept < self.checkpoints.len() && done == Some(self.done)
    }

    /// Notes a save that made `edits` to the text of the first `kept` checkpoints.
    pub(super) fn saved(&mut self, kept: usize, owners: Vec<Address>, edits: Vec<TextEdit>) {
        self.checkpoints.truncate(kept);
        if !edits.is_empty() {
            self.checkpoints.push(Checkpoint { done: Some(self.done), owners, edits });
        }
    }

    /// Moves to a text that no save led to. Steps of which `replay` leaves nothing are dropped.
    pub(super) fn rebase(&mut self, mut replay: impl FnMut(&OwnerDiff) -> Option<OwnerDiff>) {
        self.checkpoints.clear();
        let (steps, done) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.done));
        for (index, old) in steps.into_iter().enumerate() {
            let mut step = Step::default();
            old.changes().filter_map(&mut replay).for_each(|change| step.push(change));
            if !step.is_empty() || (self.is_growing && index + 1 == done) {
                self.steps.push(step);
                self.done += usize::from(index < done);
            }
        }
    }
}
