//! The steps that can be undone and redone.

use indexmap::IndexMap;

use super::versions::{Moment, Version};
use crate::diff::OwnerDiff;
use crate::edit::Address;

/// What one undo takes back.
#[derive(Debug, Default)]
pub(super) struct Step {
    pub(super) entries: Vec<Entry>,
    /// Tells it from a step that had its place in the history.
    serial: u64,
}

#[derive(Debug, Clone)]
pub(super) enum Entry {
    /// For each owner, its collider before and after. However long a drag is, that is two.
    Colliders(IndexMap<Address, OwnerDiff>),
    Records(TextChange),
}

/// An edit of records, as the versions around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct TextChange {
    pub(super) from: Version,
    pub(super) to: Version,
    /// Whether it is a drag that has come back to where it began.
    pub(super) is_void: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Back,
    Forward,
}

impl Step {
    pub(super) fn push_text_change(&mut self, from: Version, to: Version) {
        self.entries.push(Entry::Records(TextChange { from, to, is_void: false }));
    }

    /// Adds changes that each start where the step has left their owner.
    pub(super) fn extend(&mut self, changes: impl IntoIterator<Item = OwnerDiff>) {
        changes.into_iter().for_each(|change| self.push(change));
    }

    fn push(&mut self, change: OwnerDiff) {
        if !matches!(self.entries.last(), Some(Entry::Colliders(_))) {
            self.entries.push(Entry::Colliders(IndexMap::new()));
        }
        if let Some(Entry::Colliders(changes)) = self.entries.last_mut() {
            let change = match changes.get(&change.address) {
                Some(earlier) => earlier.leading_to(change.after),
                None => change,
            };
            changes.insert(change.address.clone(), change);
        }
    }

    fn append(
        &mut self,
        entries: Vec<Entry>,
        mut colliders: impl FnMut(OwnerDiff) -> Option<OwnerDiff>,
    ) {
        for entry in entries {
            match entry {
                Entry::Colliders(changes) => {
                    self.extend(changes.into_values().filter_map(&mut colliders))
                }
                Entry::Records(_) => self.entries.push(entry),
            }
        }
    }

    pub(super) fn last_text_change(&mut self) -> Option<&mut TextChange> {
        match self.entries.last_mut()? {
            Entry::Records(change) => Some(change),
            Entry::Colliders(_) => None,
        }
    }

    fn is_empty(&self) -> bool {
        self.entries.iter().all(|entry| match entry {
            Entry::Colliders(changes) => changes.values().all(OwnerDiff::is_empty),
            Entry::Records(change) => change.is_void,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    steps: Vec<Step>,
    /// The steps from this index on are undone.
    done: usize,
    open_groups: usize,
    /// Whether the last step is that of the open group. Only that one can be empty.
    is_growing: bool,
    serial: u64,
}

impl History {
    pub(super) fn record(&mut self, step: Step) {
        if step.is_empty() {
            return;
        }
        if let Some(last) = self.growing() {
            return last.append(step.entries, Some);
        }
        self.serial += 1;
        self.steps.truncate(self.done);
        self.steps.push(Step { serial: self.serial, ..step });
        self.done += 1;
        self.is_growing = self.open_groups > 0;
    }

    /// The step of the open group, if that has one yet.
    pub(super) fn growing(&mut self) -> Option<&mut Step> {
        self.steps.last_mut().filter(|_| self.is_growing)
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
        self.done -= std::mem::take(&mut self.is_growing).then_some(1)?;
        self.steps.pop()
    }

    /// Ends all groups, and returns the entries of the next step that way.
    pub(super) fn next(&mut self, direction: Direction) -> Option<Vec<Entry>> {
        self.end_all_groups();
        let index = match direction {
            Direction::Back => self.done.checked_sub(1)?,
            Direction::Forward => self.done,
        };
        Some(self.steps.get(index)?.entries.clone())
    }

    /// Notes that the [next](Self::next) step has been taken.
    pub(super) fn advance(&mut self, direction: Direction) {
        match direction {
            Direction::Back => self.done -= 1,
            Direction::Forward => self.done += 1,
        }
    }

    pub(super) fn can_undo(&self) -> bool {
        self.done > usize::from(self.is_idling())
    }

    pub(super) fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    pub(super) fn now(&self) -> Moment {
        self.moment(self.done)
    }

    fn moment(&self, done: usize) -> Moment {
        Moment { done, last_step: self.steps[..done].last().map_or(0, |step| step.serial) }
    }

    /// Whether every step that was done at that moment is done now.
    pub(super) fn includes(&self, moment: Moment) -> bool {
        moment.done <= self.done && self.moment(moment.done) == moment
    }

    pub(super) fn has_text_changes(&self) -> bool {
        let mut entries = self.steps.iter().flat_map(|step| &step.entries);
        entries.any(|entry| matches!(entry, Entry::Records(_)))
    }

    /// Moves to a text that no save led to. Steps of which `replay` leaves nothing are dropped.
    pub(super) fn rebase(&mut self, mut replay: impl FnMut(&OwnerDiff) -> Option<OwnerDiff>) {
        let (steps, done) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.done));
        for (index, old) in steps.into_iter().enumerate() {
            let mut step = Step { entries: Vec::new(), serial: old.serial };
            step.append(old.entries, |change| (!change.is_empty()).then(|| replay(&change))?);
            if !step.is_empty() || (self.is_growing && index + 1 == done) {
                self.steps.push(step);
                self.done += usize::from(index < done);
            }
        }
    }
}
