//! Carries the marks and the history over to a text that someone else has changed.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::draft::Draft;
use super::history::Step;
use super::merge::{Clash, merge_collider};
use super::record_clash::{RecordClash, by_reload};
use super::versions::Cause;
use super::{Conflict, Editor, lookup};
use crate::collider::Collider;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::OwnerDiff;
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
        let unknown = self.draft.pending().filter(|key| !self.is_lasting_owner(key));
        self.draft.flush(unknown.cloned().collect(), Cause::Flush)?;

        let (ours, shown) = (self.our_colliders(), self.shown_colliders());
        let (old, mut clashes) = self.adopt_records(theirs)?;
        self.replay_colliders(&old, &shown);

        // An earlier conflict may be over, and then our side of it comes back as a step.
        let (earlier, mut step) = (std::mem::take(&mut self.conflicts), Step::default());
        for ours in ours {
            let was_open = earlier.contains_key(&ours.address);
            let (change, conflict) = self.carry_collider(ours);
            step.extend(change.filter(|_| was_open));
            self.conflicts.extend(conflict.map(|conflict| (conflict.address().clone(), conflict)));
        }
        let mut outcome = Ok(());
        for group in by_reload(earlier.into_values().flat_map(|it| it.of_record).collect()) {
            clashes.extend(self.merge_again(&group, &old, &mut step).unwrap_or_else(|error| {
                outcome = Err(error);
                group
            }));
        }
        clashes.into_iter().for_each(|clash| self.note_record_clash(clash, &old));
        self.commit(step);
        outcome
    }

    /// Makes `theirs` the baseline, and the draft that with our edits of records and no pending
    /// collider. Returns the old baseline, and the edits that clash. An error has changed nothing.
    fn adopt_records(&mut self, theirs: Map) -> Result<(Map, Vec<RecordClash>), Error> {
        let (mut map, mut ours, mut clashes) = (theirs.clone(), None, Vec::new());
        if !self.draft.versions.differ_by_saves(self.saved, self.draft.version) {
            let sides = [self.saved, self.draft.version].map(|it| self.draft.versions.text(it));
            let (text, found) = self.merge_records(sides, &theirs, |_| false)?;
            let changes = Changes::with_comments_between(&theirs.text(), &text);
            let keys = lookup::replay_merged(&mut map, changes.text_edits())?;
            (ours, clashes) = (Some((changes, keys)), found);
        }

        // Colliders alone need no text but the baseline's.
        let needs_versions = ours.is_some()
            || self.history.has_text_changes()
            || self.conflicts().any(|conflict| !conflict.of_record.is_empty());
        let mut versions = std::mem::take(&mut self.draft.versions);
        if needs_versions {
            let [old, new] = [&self.baseline, &theirs].map(|map| map.document().buffer().text());
            versions.reload(self.saved, Changes::between(&old, &new));
        } else {
            (versions, self.saved) = Default::default();
        }
        let (mut version, mut keys) = (self.saved, self.marks.take_keys());
        if let Some((changes, touched)) = ours {
            version = self.draft.version;
            versions.set_text(version, versions.text(self.saved), changes);
            keys.extend(touched);
        }
        let old = std::mem::replace(&mut self.baseline, theirs);
        self.draft = Draft::new(map, versions, version);
        if version != self.saved {
            self.marks.renew_all(&keys, &self.baseline, &self.draft);
        }
        Ok((old, clashes))
    }

    /// Each collider that is shown in place of the baseline's or of the draft's text, oldest first.
    fn shown_colliders(&self) -> Vec<OwnerDiff> {
        let marks = self.marks.iter().filter(|mark| self.is_merged_by_meaning(mark));
        let keys: IndexSet<_> = marks.map(OwnerDiff::address).chain(self.draft.pending()).collect();
        let keys = self.draft.oldest_first(keys.into_iter().cloned().collect());
        keys.iter().filter_map(|key| Some(self.draft.find(key).ok()?.1)).collect()
    }

    /// Moves what is shown, and every collider in the history, from the `old` baseline to the new.
    /// One function does it all, so the steps still follow each other.
    fn replay_colliders(&mut self, old: &Map, shown: &[OwnerDiff]) {
        let mut owners = HashMap::default();
        let mut replay = |change: &OwnerDiff| {
            let (base, theirs) = &*owners.entry(change.address.clone()).or_insert_with_key(|key| {
                (lookup::stated(old, key).ok(), lookup::stated(&self.baseline, key).ok())
            });
            let is_it = |(_, stated): &&(_, OwnerDiff)| stated.address == change.address;
            // An owner that only a step of ours has is nothing to them, unless they have made it too.
            let Some((formerly, base)) = base.as_ref().filter(is_it) else {
                return theirs.as_ref().filter(is_it).is_none().then(|| change.clone());
            };
            let (owner, theirs) = theirs.as_ref()?;
            let moved = |ours: Option<&Collider>| {
                merge_collider(owner, Some(formerly), [base.before(), ours, theirs.before()]).0
            };
            Some(theirs.between(moved(change.before()), moved(change.after())))
        };
        self.history.rebase(&mut replay);
        for change in shown.iter().filter_map(replay).collect::<Vec<_>>() {
            self.show(&change.address, change.after);
        }
    }

    /// Whether both the baseline and the draft have the owner, and can read its collider. Any other
    /// collider is merged as text, with its record.
    fn is_lasting_owner(&self, key: &Address) -> bool {
        let found = lookup::stated(&self.baseline, key).ok().zip(self.draft.find(key).ok());
        // A name of one record may have become the id of another, or given way to its own id.
        found.is_some_and(|((was, stated), (now, held))| {
            stated.address == *key && held.address == *key && was.record.id() == now.record.id()
        })
    }

    pub(super) fn is_merged_by_meaning(&self, mark: &OwnerDiff) -> bool {
        mark.changes_collider() && self.is_lasting_owner(&mark.address)
    }

    /// The marks of colliders, with our side of each open conflict put back in.
    fn our_colliders(&self) -> Vec<OwnerDiff> {
        let marks = self.marks.iter().filter(|mark| self.is_merged_by_meaning(mark));
        let mut ours: IndexMap<&Address, OwnerDiff> =
            marks.map(|mark| (&mark.address, OwnerDiff { record: None, ..mark.clone() })).collect();
        for (key, conflict) in self.conflicts.iter().filter(|(_, it)| it.is_of_collider()) {
            let now = self.marks.get(key).map_or(conflict.theirs(), OwnerDiff::after);
            let base = conflict.put(conflict.base(), conflict.theirs());
            ours.insert(key, conflict.ours.between(base, conflict.put(conflict.ours(), now)));
        }
        ours.into_values().collect()
    }

    /// Shows as much of our collider as the draft takes. Returns that change, and the part that clashes.
    fn carry_collider(&mut self, ours: OwnerDiff) -> (Option<OwnerDiff>, Option<Conflict>) {
        let conflict =
            |ours, theirs, clash| Conflict { ours, theirs, clash, of_record: Vec::new() };
        match lookup::stated(&self.baseline, &ours.address) {
            Ok((owner, theirs)) => {
                // Our edits of records may have made what it needs, such as a material slot.
                let owner =
                    lookup::owner(&self.draft.map, &theirs.address).map_or(owner, |it| it.0);
                let sides = [ours.before(), ours.after(), theirs.before()];
                let (merged, clash) = merge_collider(&owner, None, sides);
                let (change, ours) =
                    (self.show(&theirs.address, merged), theirs.between(ours.before, ours.after));
                (change, clash.map(|clash| conflict(ours, theirs.before, clash)))
            }
            Err(error) => {
                let (fields, cause) = (ours.fields().to_vec(), error.diagnostics()[0].clone());
                (None, Some(conflict(ours, None, Clash { fields, is_whole: true, cause })))
            }
        }
    }
}
