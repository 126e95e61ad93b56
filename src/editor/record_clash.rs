//! Carries edits of records from one text over to another, by a three-way merge.

use indexmap::{IndexMap, IndexSet};

use super::history::{Entry, Step, TextChange};
use super::merge::{TextClash, merge_texts};
use super::versions::{Cause, Concerned, Version};
use super::{Editor, lookup};
use crate::diagnostic::{Diagnostic, Error};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::jsonc::Changes;
use crate::map::Map;

/// The values of one record that were changed both here and in the file.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct RecordClash {
    pub(super) key: Address,
    pub(super) pointers: Vec<String>,
    /// Of the first of them.
    pub(super) cause: Diagnostic,
    /// The text that both sides started from, and ours.
    sides: [Version; 2],
}

impl Editor {
    /// Their text with our edits of records, if there are any, and those that clash.
    pub(super) fn merge_records(
        &self,
        theirs: &Map,
    ) -> Result<Option<(String, Vec<RecordClash>)>, Error> {
        let sides = [self.saved, self.draft.version];
        let has_edits = !self.draft.versions.differ_by_saves(sides[0], sides[1]);
        has_edits.then(|| self.merged(sides, theirs, None)).transpose()
    }

    /// Their side wins each clash, but for those of the record `ours`.
    fn merged(
        &self,
        sides: [Version; 2],
        theirs: &Map,
        ours: Option<&Address>,
    ) -> Result<(String, Vec<RecordClash>), Error> {
        let texts = sides.map(|version| self.draft.text_of(version));
        let (text, found) = merge_texts(texts, theirs, |key| Some(key) == ours)?;
        // A collider that is held by meaning is merged by meaning.
        let is_held = |key: &Address| {
            self.marks.get(key).is_some_and(OwnerDiff::changes_collider)
                || self.draft.is_pending(key)
        };
        let mut clashes = IndexMap::new();
        for TextClash { key, conflict, .. } in
            found.into_iter().filter(|it| !(it.is_in_collider && is_held(&it.key)))
        {
            let first = || RecordClash {
                key: key.clone(),
                pointers: Vec::new(),
                cause: conflict.cause().clone(),
                sides,
            };
            clashes
                .entry(key.clone())
                .or_insert_with(first)
                .pointers
                .push(conflict.pointer().to_owned());
        }
        Ok((text, clashes.into_values().collect()))
    }

    /// Those of some earlier clashes that the new baseline still has. Our side of the others comes back.
    pub(super) fn merge_again(
        &mut self,
        earlier: Vec<RecordClash>,
        step: &mut Step,
    ) -> Result<Vec<RecordClash>, Error> {
        let mut still = Vec::new();
        for group in earlier.chunk_by(|a, b| a.sides == b.sides) {
            let (text, mut found) = self.merged(group[0].sides, &self.draft.map, None)?;
            found.retain(|clash| group.iter().any(|earlier| earlier.key == clash.key));
            if found.len() < group.len() {
                self.take_as_step(
                    &text,
                    group.iter().map(|clash| clash.key.clone()).collect(),
                    step,
                )?;
            }
            still.extend(found);
        }
        Ok(still)
    }

    /// Makes the difference between their side of a clash and ours.
    pub(super) fn take_our_record(
        &mut self,
        clash: &RecordClash,
        step: &mut Step,
    ) -> Result<(), Error> {
        self.draft.go_to(self.start())?;
        let theirs = self.merged(clash.sides, &self.baseline, None)?.0;
        let ours = self.merged(clash.sides, &self.baseline, Some(&clash.key))?.0;
        let (text, _) = merge_texts([theirs, ours], &self.draft.map, |_| true)?;
        self.take_as_step(&text, vec![clash.key.clone()], step)
    }

    /// Takes back, or makes again, a step from before the last reload, as far as they have not
    /// changed the same values. Returns the step as it is in the text of now.
    pub(super) fn carry_over(
        &mut self,
        change: TextChange,
        is_forward: bool,
    ) -> Result<TextChange, Error> {
        let concerned = self.draft.versions.edge(change.flushed.max(change.to)).concerned.clone();
        self.draft.go_to(self.start())?;
        let start = self.draft.version;
        // The step's records have to say what is shown, or their colliders would count as changed.
        let keys = concerned.keys.iter().filter_map(|key| lookup::key(&self.draft.map, key).ok());
        let pending: IndexSet<_> =
            keys.flat_map(|key| self.draft.pending_of(&key).cloned().collect::<Vec<_>>()).collect();
        self.draft.flush(pending.into_iter().collect(), Cause::Flush)?;

        let flushed = self.draft.version;
        let sides =
            if is_forward { [change.flushed, change.to] } else { [change.to, change.flushed] };
        let (text, _) = self.merged(sides, &self.draft.map, None)?;
        self.take_text(&text, concerned)?;
        let (now, is_void) = (self.draft.version, false);
        Ok(match is_forward {
            true => TextChange { from: start, flushed, to: now, is_void },
            false => TextChange { from: now, flushed: now, to: flushed, is_void },
        })
    }

    fn take_as_step(
        &mut self,
        text: &str,
        keys: Vec<Address>,
        step: &mut Step,
    ) -> Result<(), Error> {
        let from = self.draft.version;
        self.take_text(text, Concerned { moved: keys.clone(), keys, labels: Vec::new() })?;
        let to = self.draft.version;
        step.entries.push(Entry::Records(TextChange { from, flushed: from, to, is_void: false }));
        Ok(())
    }

    /// Gives the draft a text that a merge has made.
    pub(super) fn take_text(&mut self, text: &str, mut concerned: Concerned) -> Result<(), Error> {
        let changes = Changes::between(&self.draft.map.document().buffer().text(), text);
        let parts = |map: &Map, keys: &[Address]| -> Vec<Address> {
            let records = keys
                .iter()
                .filter(|key| key.part().is_none())
                .filter_map(|key| lookup::record(map, key).ok());
            let inside = records.flat_map(|record| map.holders_in(record.holder()));
            inside.filter_map(|holder| lookup::key_of_holder(map, holder)).collect()
        };
        let mut keys: IndexSet<_> = parts(&self.draft.map, &concerned.keys).into_iter().collect();
        self.draft.map.replay(changes.text_edits())?;
        keys.extend(parts(&self.draft.map, &concerned.keys));

        // They may have given a record an id, by which it is known from now on.
        let known = |key: Address| {
            let key_in = |map| lookup::key(map, &key).ok();
            key_in(&self.draft.map).or_else(|| key_in(&self.baseline)).unwrap_or(key.clone())
        };
        keys.extend(concerned.keys.drain(..).map(known));
        concerned.keys = keys.into_iter().collect();
        concerned.moved = concerned.moved.into_iter().map(known).collect();
        self.draft.edited(Cause::Records, changes, concerned);
        self.marks.crossed(self.draft.version, &self.baseline, &self.draft);
        Ok(())
    }
}
