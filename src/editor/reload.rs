//! Carries the marks and the history over to a text that someone else has changed.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::history::Step;
use super::merge::{Clash, merge};
use super::{Conflict, Editor, baseline};
use crate::collider::Collider;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::file::TextFile;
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
        let differs = text != self.map.document.buffer().text();
        if differs {
            self.adopt(Map::parse(text)?.with_layout(self.map.layout.clone()));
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
            self.adopt(Map::from(new.document()?).with_layout(self.map.layout.clone()));
        }
        if let Some(file) =
            self.file.as_mut().filter(|old| differs || old.fingerprint != new.fingerprint)
        {
            *file = new;
        }
        Ok(differs)
    }

    pub(super) fn adopt(&mut self, map: Map) {
        baseline::index(&map);
        self.decoded = baseline::Decoded::default();
        let wishes = self.wishes();
        let (old, marks) = (std::mem::replace(&mut self.map, map), std::mem::take(&mut self.marks));

        // One function moves every collider in the history, so its steps still follow each other.
        let mut owners = HashMap::default();
        let mut replay = |change: &OwnerDiff| {
            let found = owners.entry(change.address.clone()).or_insert_with_key(|key| {
                let base = baseline::find_and_read(&old, key).ok()?.1.before;
                Some((base, baseline::find_and_read(&self.map, key).ok()?))
            });
            let (base, (owner, theirs)) = found.as_ref()?;
            let moved =
                |ours: Option<&Collider>| merge(owner, base.as_ref(), ours, theirs.before()).0;
            Some(theirs.between(moved(change.before()), moved(change.after())))
        };
        self.history.rebase(&mut replay);
        self.marks.follow(marks.oldest_first().into_iter().filter_map(replay));

        // An earlier conflict may be over, and then our side of it comes back.
        let mut step = Step::default();
        self.conflicts = wishes
            .into_iter()
            .filter_map(|wish| self.grant(wish, &mut step))
            .map(|conflict| (conflict.address().clone(), conflict))
            .collect();
        self.commit(step);
    }

    /// The marks, with our side of each open conflict put back in.
    fn wishes(&self) -> Vec<OwnerDiff> {
        let mut wishes: IndexMap<&Address, OwnerDiff> =
            self.marks.iter().map(|mark| (&mark.address, mark.clone())).collect();
        for (key, conflict) in &self.conflicts {
            let now = self.marks.get(key).map_or(conflict.theirs(), OwnerDiff::after);
            let base = conflict.put(conflict.base(), conflict.theirs());
            wishes.insert(key, conflict.ours.between(base, conflict.put(conflict.ours(), now)));
        }
        wishes.into_values().collect()
    }

    /// Adds to `step` what the owner still lacks of a wish, and returns the part that clashes.
    fn grant(&self, wish: OwnerDiff, step: &mut Step) -> Option<Conflict> {
        match self.find(&wish.address) {
            Ok((owner, held)) => {
                let (merged, clash) = merge(&owner, wish.before(), wish.after(), held.before());
                step.push(held.between(held.after.clone(), merged));
                let ours = held.between(wish.before, wish.after);
                Some(Conflict { ours, theirs: held.before, clash: clash? })
            }
            Err(error) => {
                let (fields, cause) = (wish.fields().to_vec(), error.diagnostics()[0].clone());
                let clash = Clash { fields, is_whole: true, cause };
                Some(Conflict { ours: wish, theirs: None, clash })
            }
        }
    }
}
