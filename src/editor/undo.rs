//! Undo and redo: the entries of a step, taken back or made again.

use indexmap::IndexSet;

use super::Editor;
use super::history::{Entry, Step, TextChange};
use super::versions::Version;
use crate::diagnostic::Error;
use crate::edit::Address;

impl Editor {
    /// Ends all groups and takes back their edits for good. Returns the owners and records that this
    /// changed.
    pub fn cancel_group(&mut self) -> Vec<Address> {
        let step = self.history.cancel_group();
        step.and_then(|mut step| self.travel(&mut step.entries, false).ok()).unwrap_or_default()
    }

    /// Takes back the last step, saved or not, and returns the owners and records that this changed.
    /// `None` if there is no such step. It ends all groups first.
    pub fn undo(&mut self) -> Option<Vec<Address>> {
        self.take_step(false)
    }

    /// Makes the last undone step again, and is otherwise as [`undo`](Self::undo).
    pub fn redo(&mut self) -> Option<Vec<Address>> {
        self.take_step(true)
    }

    /// Only a text past the size limit can keep a step from being taken.
    fn take_step(&mut self, is_forward: bool) -> Option<Vec<Address>> {
        let index = if is_forward { self.history.redo() } else { self.history.undo() }?;
        let mut entries = std::mem::take(self.history.entries_mut(index));
        let changed = self.travel(&mut entries, is_forward);
        *self.history.entries_mut(index) = entries;
        changed.ok()
    }

    pub(super) fn travel(
        &mut self,
        entries: &mut [Entry],
        is_forward: bool,
    ) -> Result<Vec<Address>, Error> {
        let (mut changed, mut shown) = (IndexSet::new(), Step::default());
        let mut entries = entries.iter_mut();
        while let Some(entry) = if is_forward { entries.next() } else { entries.next_back() } {
            match entry {
                Entry::Colliders(changes) => {
                    for change in changes.values().filter(|change| !change.is_empty()) {
                        let collider = if is_forward { change.after() } else { change.before() };
                        self.show(&change.address, collider.cloned(), &mut shown);
                        changed.insert(change.address.clone());
                    }
                }
                Entry::Records(change) if change.to < self.reloaded => {
                    *change = self.carry_over(*change, is_forward)?;
                    changed.extend(
                        self.draft.versions.edge(self.draft.version).concerned.keys.iter().cloned(),
                    );
                }
                Entry::Records(change) => {
                    changed.extend(self.go_to(if is_forward { change.to } else { change.from })?);
                }
            }
        }
        Ok(changed.into_iter().collect())
    }

    /// Moves the draft to another version, and returns the records that this changed.
    fn go_to(&mut self, target: Version) -> Result<Vec<Address>, Error> {
        let mut changed = Vec::new();
        for (version, is_down) in self.draft.versions.route(self.draft.version, target) {
            self.draft.go_to(if is_down {
                version
            } else {
                self.draft.versions.edge(version).parent
            })?;
            let edge = self.draft.versions.edge(version);
            if !edge.cause.only_writes() {
                self.marks.crossed(version, &self.baseline, &self.draft);
                changed.extend(edge.concerned.keys.iter().cloned());
            }
        }
        if self.draft.versions.differ_by_saves(self.saved, target) {
            self.marks.renew_records(&self.baseline, &self.draft);
        }
        Ok(changed)
    }

    /// Puts a step into the history. In a group, it joins the one before.
    pub(super) fn commit(&mut self, mut step: Step) {
        let earlier = self.history.growing().and_then(Step::last_text_change);
        if let (Some(earlier), [Entry::Records(TextChange { from, .. })]) =
            (earlier, &step.entries[..])
            && earlier.to == *from
            && earlier.to != self.saved
            && self.draft.versions.fold_into(earlier.to)
        {
            self.draft.version = earlier.to;
            let edits = self.draft.versions.edge(earlier.to).changes.text_edits();
            earlier.is_void = edits.iter().all(|edit| edit.old_text() == edit.new_text());
            step.entries.clear();
        }
        self.history.record(step);
    }
}
