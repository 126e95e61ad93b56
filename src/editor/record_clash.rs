//! Edits of records that clash with a change from outside, and how our side of them comes back.

use indexmap::IndexMap;

use super::history::Step;
use super::merge::{TextClash, merge_texts};
use super::texts::TextId;
use super::versions::Cause;
use super::{Editor, lookup};
use crate::diagnostic::Error;
use crate::edit::Address;
use crate::jsonc::{Changes, Document};
use crate::map::Map;
use crate::merge;

/// The values of one record that were changed both here and in the file.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct RecordClash {
    pub(super) key: Address,
    /// At least one.
    pub(super) values: Vec<merge::Conflict>,
    /// The text that both sides started from, and ours.
    sides: [TextId; 2],
}

impl RecordClash {
    /// Whether our change of a value is at stake in this clash, whatever they have made of it.
    pub(super) fn has(&self, value: &merge::Conflict) -> bool {
        self.values.iter().any(|own| (own.base(), own.ours()) == (value.base(), value.ours()))
    }

    fn covers(&self, other: &Self) -> bool {
        self.key == other.key && other.values.iter().all(|value| self.has(value))
    }
}

impl Editor {
    /// Their text with the changes between our two `sides`, and those that clash. Their side wins
    /// each clash, unless its record `is_ours`.
    pub(super) fn merge_records(
        &self,
        sides: [TextId; 2],
        theirs: &Map,
        is_ours: impl Fn(&Address) -> bool,
    ) -> Result<(String, Vec<RecordClash>), Error> {
        let (text, found) = merge_texts(sides.map(|it| self.draft.text(it)), theirs, is_ours)?;
        // A collider that is held by meaning is merged by meaning.
        let is_held = |key: &Address| {
            self.marks.get(key).is_some_and(|mark| self.is_merged_by_meaning(mark))
                || self.draft.is_pending(key)
        };
        let mut by_key = IndexMap::<_, Vec<_>>::new();
        for TextClash { key, conflict, is_in_collider } in found {
            if !(is_in_collider && is_held(&key)) {
                by_key.entry(key).or_default().push(conflict);
            }
        }
        let clashes = by_key.into_iter().map(|(key, values)| RecordClash { key, values, sides });
        Ok((text, clashes.collect()))
    }

    /// Those of some clashes with the `old` baseline that the new one still has. All come from one
    /// reload. Our side of the others comes back, and whatever else we had changed stays as it is.
    pub(super) fn merge_again(
        &mut self,
        earlier: &[RecordClash],
        old: &Map,
        step: &mut Step,
    ) -> Result<Vec<RecordClash>, Error> {
        let Some(&RecordClash { sides, .. }) = earlier.first() else { return Ok(Vec::new()) };
        let is_closed = |key: &Address| earlier.iter().all(|clash| clash.key != *key);
        let (with_ours, mut still) = self.merge_records(sides, &self.baseline, is_closed)?;
        still.retain(|clash| !is_closed(&clash.key));
        let lasts = |was: &RecordClash| still.iter().any(|now| now.covers(was));
        if !earlier.iter().all(lasts) {
            let (without_ours, _) = self.merge_records(sides, old, is_closed)?;
            let (without_ours, _) =
                merge_texts([old.text(), without_ours], &self.baseline, is_closed)?;
            self.take_difference([without_ours, with_ours], step)?;
        }
        Ok(still)
    }

    pub(super) fn take_our_record(
        &mut self,
        clash: &RecordClash,
        step: &mut Step,
    ) -> Result<(), Error> {
        let (theirs, _) = self.merge_records(clash.sides, &self.baseline, |_| false)?;
        let (ours, _) = self.merge_records(clash.sides, &self.baseline, |key| *key == clash.key)?;
        self.take_difference([theirs, ours], step)
    }

    /// Makes what differs between two texts an edit of the draft.
    fn take_difference(&mut self, texts: [String; 2], step: &mut Step) -> Result<(), Error> {
        self.draft.go_to(self.start())?;
        let from = self.draft.version;
        let mut text = merge_texts(texts.clone(), &self.draft.map, |_| true)?.0;
        // A collider whose key would lead nowhere is written while it still does.
        let merged = self.draft.map.with_text(Document::parse(&*text)?);
        let is_lost = |key: &&Address| lookup::owner(&merged, key).is_err();
        let lost = Vec::from_iter(self.draft.pending().filter(is_lost).cloned());
        if !lost.is_empty() {
            self.draft.flush(lost, Cause::Flush)?;
            text = merge_texts(texts, &self.draft.map, |_| true)?.0;
        }
        let changes = Changes::with_comments_between(&self.draft.map.text(), &text);
        let keys = lookup::replay_merged(&mut self.draft.map, changes.text_edits())?;
        self.draft.edited(Cause::Settlement, changes, keys.into());
        self.marks.crossed(self.draft.version, &self.baseline, &self.draft);
        step.push_text_change(from, self.draft.version);
        Ok(())
    }
}

/// The clashes of each reload.
pub(super) fn by_reload(mut clashes: Vec<RecordClash>) -> Vec<Vec<RecordClash>> {
    clashes.sort_by_key(|clash| clash.sides);
    clashes.chunk_by(|a, b| a.sides == b.sides).map(<[_]>::to_vec).collect()
}
