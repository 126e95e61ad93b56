//! Carries the marks and the history over to a text that someone else has changed.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::draft::Draft;
use super::history::Step;
use super::merge::{Clash, merge_collider};
use super::versions::{Cause, Concerned, Versions};
use super::{Conflict, Editor, lookup};
use crate::collider::Collider;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::{Change, OwnerDiff};
use crate::edit::Address;
use crate::file::TextFile;
use crate::jsonc::{Changes, Document};
use crate::map::Map;

impl Editor {
    /// Makes a text that someone else has changed the baseline, and says whether it differed.
    ///
    /// Pending edits are replayed on it, and those that clash become
    /// [`conflicts`](Self::conflicts). The history stays, but for the fields that they changed: an
    /// undo never takes back someone else's work.
    ///
    /// # Errors
    /// Those of [`Map::parse`], or [`Code::BadEdit`] for an editor that has a file, whose text only
    /// [`refresh`](Self::refresh) reads.
    pub fn reload(&mut self, text: impl Into<String>) -> Result<bool, Error> {
        if let Some(path) = self.path() {
            let found = Diagnostic::new(Code::BadEdit, "the editor takes its text from its file");
            return Err(found.with_hint("write the file, and call `refresh`").in_file(path).into());
        }
        let text = text.into();
        let differs = text != self.baseline.document().buffer().text();
        if differs {
            self.adopt(self.baseline.with_text(Document::parse(text)?))?;
        }
        Ok(differs)
    }

    /// Reads the file again, and is then as [`reload`](Self::reload). Without a file it does nothing.
    ///
    /// # Errors
    /// Those of [`open`](Self::open).
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let Some(old) = &self.file else { return Ok(false) };
        let new = TextFile::read(&old.path)?;
        let differs = new.text != old.text;
        if differs {
            self.adopt(self.baseline.with_text(new.document()?))?;
        }
        if let Some(file) =
            self.file.as_mut().filter(|old| differs || old.fingerprint != new.fingerprint)
        {
            *file = new;
        }
        Ok(differs)
    }

    /// Records are merged as text, and then colliders by meaning, as they are held.
    pub(super) fn adopt(&mut self, theirs: Map) -> Result<(), Error> {
        theirs.build_index();
        self.draft.go_to(self.start())?;
        let is_new =
            |key: &&Address| self.marks.get(key).and_then(OwnerDiff::record) == Some(Change::Added);
        self.draft.flush(self.draft.pending().filter(is_new).cloned().collect(), Cause::Flush)?;
        let records = self.merge_records(&theirs)?;

        let (our_colliders, shown) = (self.our_colliders(), self.shown_colliders());
        let keys: Vec<_> = self
            .marks
            .iter()
            .map(OwnerDiff::address)
            .chain(self.draft.pending())
            .cloned()
            .collect();
        let moved = keys.iter().filter(|key| self.marks.has_moves(key)).cloned().collect();
        let earlier = std::mem::take(&mut self.conflicts);
        let needs_versions = records.is_some()
            || self.history.has_text_changes()
            || earlier.values().any(Conflict::is_of_record);
        let old = self.begin_anew(theirs, needs_versions);
        let mut clashes = Vec::new();
        if let Some((text, found)) = records {
            self.take_text(&text, Concerned { keys, moved, labels: Vec::new() })?;
            clashes = found;
        }

        // An earlier conflict may be over, and then our side of it comes back.
        let mut step = Step::default();
        self.replay_colliders(&old, &shown);
        for ours in our_colliders {
            let conflict = self.carry_collider(ours, &mut step);
            self.conflicts.extend(conflict.map(|conflict| (conflict.address().clone(), conflict)));
        }
        let sides = earlier.into_values().filter_map(|conflict| conflict.of_record);
        clashes.extend(self.merge_again(sides.collect(), &mut step)?);
        clashes.into_iter().for_each(|clash| self.note_record_clash(clash, &old));
        self.commit(step);
        Ok(())
    }

    /// Makes a map the baseline and the draft, with no mark, and returns the old baseline.
    fn begin_anew(&mut self, map: Map, keeps_versions: bool) -> Map {
        let (mut versions, mut version) = (Versions::default(), Default::default());
        if keeps_versions {
            let [old, new] = [&self.baseline, &map].map(|map| map.document().buffer().text());
            versions = std::mem::take(&mut self.draft.versions);
            version = versions.add(
                self.saved,
                Cause::Reload,
                Changes::between(&old, &new),
                Concerned::default(),
            );
        }
        (self.saved, self.reloaded, self.marks) = (version, version, Default::default());
        let old = std::mem::replace(&mut self.baseline, map.clone());
        self.draft = Draft::new(map, versions, version);
        old
    }

    /// Each collider that may differ from the baseline's or the draft's text, oldest first, as its
    /// way from the baseline.
    fn shown_colliders(&self) -> Vec<OwnerDiff> {
        let unmarked = self.draft.pending().filter(|key| self.marks.get(key).is_none());
        let keys = self.marks.iter().map(OwnerDiff::address).chain(unmarked).cloned().collect();
        let way = |key: Address| match self.marks.get(&key) {
            Some(mark) => lasts(mark).then(|| OwnerDiff { record: None, ..mark.clone() }),
            None => self
                .draft
                .find(&key)
                .ok()
                .map(|(_, held)| held.between(held.after.clone(), held.after.clone())),
        };
        self.draft.oldest_first(keys).into_iter().filter_map(way).collect()
    }

    /// Moves what is shown, and every collider in the history, from the `old` baseline to the new.
    /// One function does it all, so the steps still follow each other.
    fn replay_colliders(&mut self, old: &Map, shown: &[OwnerDiff]) {
        let mut owners = HashMap::default();
        let mut replay = |change: &OwnerDiff| {
            // A record that an edit of ours made, or that a saved one deleted, is nothing to them.
            if old.records_called(change.address.record()).next().is_none() {
                return Some(change.clone());
            }
            let found = owners.entry(change.address.clone()).or_insert_with_key(|key| {
                let base = lookup::stated(old, key).ok()?.1.before;
                Some((base, lookup::stated(&self.baseline, key).ok()?))
            });
            let (base, (owner, theirs)) = found.as_ref()?;
            let moved = |ours: Option<&Collider>| {
                merge_collider((owner, &self.draft.map), base.as_ref(), ours, theirs.before()).0
            };
            Some(theirs.between(moved(change.before()), moved(change.after())))
        };
        self.history.rebase(&mut replay);
        for change in shown.iter().filter_map(replay).collect::<Vec<_>>() {
            self.show(&change.address, change.after, &mut Step::default());
        }
    }

    /// The marks of colliders, with our side of each open conflict put back in.
    fn our_colliders(&self) -> Vec<OwnerDiff> {
        let marks = self.marks.iter().filter(|mark| mark.changes_collider() && lasts(mark));
        let mut ours: IndexMap<&Address, OwnerDiff> =
            marks.map(|mark| (&mark.address, OwnerDiff { record: None, ..mark.clone() })).collect();
        for (key, conflict) in self.conflicts.iter().filter(|(_, it)| it.is_of_collider()) {
            let now = self.marks.get(key).map_or(conflict.theirs(), OwnerDiff::after);
            let base = conflict.put(conflict.base(), conflict.theirs());
            ours.insert(key, conflict.ours.between(base, conflict.put(conflict.ours(), now)));
        }
        ours.into_values().collect()
    }

    /// Adds to `step` what the owner still lacks of our collider, and returns the part that clashes.
    fn carry_collider(&mut self, ours: OwnerDiff, step: &mut Step) -> Option<Conflict> {
        match lookup::stated(&self.baseline, &ours.address) {
            Ok((owner, theirs)) => {
                let (merged, clash) = merge_collider(
                    (&owner, &self.draft.map),
                    ours.before(),
                    ours.after(),
                    theirs.before(),
                );
                self.show(&theirs.address, merged, step);
                let ours = theirs.between(ours.before, ours.after);
                Some(Conflict { ours, theirs: theirs.before, clash: clash?, of_record: None })
            }
            Err(error) => {
                let (fields, cause) = (ours.fields().to_vec(), error.diagnostics()[0].clone());
                let clash = Clash { fields, is_whole: true, cause };
                Some(Conflict { ours, theirs: None, clash, of_record: None })
            }
        }
    }
}

/// Whether a mark's record is both in the baseline and in the draft.
fn lasts(mark: &OwnerDiff) -> bool {
    !matches!(mark.record(), Some(Change::Added | Change::Removed))
}
