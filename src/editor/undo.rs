//! Undo and redo: the entries of a step, taken back or made again.

use indexmap::IndexSet;

use super::Editor;
use super::draft::Draft;
use super::history::{Direction, Entry, Step, TextChange};
use super::versions::Version;
use crate::diagnostic::Error;
use crate::edit::Address;

impl Editor {
    /// Ends all groups and takes back their edits for good. Returns the owners and records that this
    /// changed.
    pub fn cancel_group(&mut self) -> Vec<Address> {
        let Some(step) = self.history.cancel_group() else { return Vec::new() };
        self.take_whole(&step.entries, Direction::Back).unwrap_or_else(|| {
            self.history.record(step);
            Vec::new()
        })
    }

    /// Takes back the last step, saved or not, and returns the owners and records that this changed.
    /// It ends all groups first.
    ///
    /// `None` if there is no such step, or if a reload has since ruled it out: by leaving no room
    /// below the limit on a text's size, or by giving an edited owner a name that the step would
    /// bring back for another record. Nothing has then changed.
    pub fn undo(&mut self) -> Option<Vec<Address>> {
        self.take_next(Direction::Back)
    }

    /// Makes the last undone step again, and is otherwise as [`undo`](Self::undo).
    pub fn redo(&mut self) -> Option<Vec<Address>> {
        self.take_next(Direction::Forward)
    }

    fn take_next(&mut self, direction: Direction) -> Option<Vec<Address>> {
        let entries = self.history.next(direction)?;
        self.take_whole(&entries, direction).inspect(|_| self.history.advance(direction))
    }

    /// Takes all of a step, or else none of it.
    fn take_whole(&mut self, entries: &[Entry], direction: Direction) -> Option<Vec<Address>> {
        let changed = self.take(entries, direction);
        if changed.is_err() {
            let is_back = direction == Direction::Back;
            self.take(entries, if is_back { Direction::Forward } else { Direction::Back }).ok()?;
        }
        changed.ok()
    }

    /// Takes back what was made of a step before `error` refused the rest.
    pub(super) fn abandon<T>(&mut self, step: &Step, error: Error) -> Result<T, Error> {
        self.take(&step.entries, Direction::Back).and(Err(error))
    }

    fn take(&mut self, entries: &[Entry], direction: Direction) -> Result<Vec<Address>, Error> {
        let is_back = direction == Direction::Back;
        let mut entries = Vec::from_iter(entries);
        if is_back {
            entries.reverse();
        }
        let (mut entries, mut changed) = (entries.into_iter().peekable(), IndexSet::new());
        while let Some(entry) = entries.next() {
            match entry {
                Entry::Colliders(changes) => {
                    for change in changes.values().filter(|change| !change.is_empty()) {
                        let collider = if is_back { change.before() } else { change.after() };
                        self.show(&change.address, collider.cloned());
                        changed.insert(change.address.clone());
                    }
                }
                // The versions in between are not needed, and after a reload each costs a merge.
                Entry::Records(_) if matches!(entries.peek(), Some(Entry::Records(_))) => {}
                Entry::Records(TextChange { from, to, .. }) => {
                    changed.extend(self.go_to(if is_back { *from } else { *to })?);
                }
            }
        }
        Ok(changed.into_iter().collect())
    }

    /// Moves the draft and the marks to another version, and returns the records that this changed.
    fn go_to(&mut self, target: Version) -> Result<Vec<Address>, Error> {
        let (route, mut changed) = (self.draft.versions.route(self.draft.version, target), vec![]);
        let merged = self.draft.go_to(target)?;
        for hop in route {
            let edge = self.draft.versions.edge(hop.child);
            if !edge.cause.only_writes() {
                self.marks.crossed(hop.child, &self.baseline, &self.draft);
                changed.extend(edge.concerned.keys.iter().cloned());
            }
        }
        self.marks.renew_all(&merged, &self.baseline, &self.draft);
        if self.draft.versions.differ_by_saves(self.saved, target) {
            self.marks.renew_records(&self.baseline, &self.draft);
        }
        Ok(changed.into_iter().chain(merged).collect())
    }

    /// Puts a step into the history. In a group, it joins the one before. Changes of plain members
    /// become one, so that a drag takes no more memory the longer it is.
    pub(super) fn commit(&mut self, mut step: Step) {
        /// A fold costs what the drag holds, so that is at most this many text edits for each new one.
        const MOST_PER_EDIT: usize = 256;
        if step.entries.iter().all(|entry| matches!(entry, Entry::Records(_)))
            && let Some(Entry::Records(first)) = step.entries.first_mut()
            && fold(&mut self.draft, first)
        {
            let edits = |version| self.draft.versions.own_edits(version).len();
            let drag = self.history.growing().and_then(Step::last_text_change).filter(|drag| {
                drag.to == first.from
                    && drag.to != self.saved
                    && edits(drag.to) <= MOST_PER_EDIT * edits(first.to)
            });
            let has_joined = drag.is_some_and(|drag| fold(&mut self.draft, drag));
            step.entries.truncate(usize::from(!has_joined));
        }
        self.history.record(step);
    }
}

/// Makes a change take in all that came after it, if that can be done.
fn fold(draft: &mut Draft, change: &mut TextChange) -> bool {
    let is_folded = draft.versions.fold(change.to);
    if is_folded {
        draft.version = change.to;
        let edits = draft.versions.own_edits(change.to);
        change.is_void = edits.iter().all(|edit| edit.old_text() == edit.new_text());
    }
    is_folded
}
