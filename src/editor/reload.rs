//! Takes in a text that someone else has changed, by merging it with the baseline and the shown text.
//!
//! Their side of each conflict is shown until it is settled. To settle it for ours is an edit like
//! any other, which brings the difference between the merge's two outcomes to the text of today.

use std::sync::Arc;

use foldhash::HashSet;

use super::marks::Marks;
use super::{Conflict, Editor, Side};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Address;
use crate::jsonc::Document;
use crate::map::Map;
use crate::merge::{Merge, Rules};
use crate::text::splice::between;

/// A reload with conflicts that are not settled.
pub(super) struct OpenMerge {
    merge: Merge,
    /// The baseline and the shown text from before it.
    texts: [Arc<String>; 2],
}

impl OpenMerge {
    fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.merge.conflicts().iter().filter(|conflict| conflict.settled().is_none())
    }
}

impl Editor {
    /// Makes a text that someone else has changed the baseline, and says whether it differed.
    ///
    /// Pending edits are merged with it, and those that clash become [`conflicts`](Self::conflicts).
    /// The history stays, and an undo never takes back someone else's work.
    ///
    /// # Errors
    /// Those of [`Map::parse`], or [`Code::BadEdit`] for an editor that has a file, whose text only
    /// [`refresh`](Self::refresh) reads.
    pub fn reload(&mut self, text: impl Into<String>) -> Result<bool, Error> {
        if let Some(path) = self.path() {
            let found = Diagnostic::new(Code::BadEdit, "the editor takes its text from its file");
            return Err(found.with_hint("write the file, and call `refresh`").in_file(path).into());
        }
        self.adopt(Arc::new(text.into()))
    }

    /// Reads the file again, and is then as [`reload`](Self::reload). Without a file it does nothing.
    /// A file that has been [deleted](Self::is_deleted), or has come back, counts as a difference.
    ///
    /// # Errors
    /// Those of [`open`](Self::open).
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let Some(old) = &self.file else { return Ok(false) };
        let (new, existed) = (old.as_it_is_now()?, old.exists);
        let differs =
            new.exists && self.adopt(new.text.clone()).map_err(|error| error.in_file(&new.path))?;
        Ok(differs | (self.file.insert(new).exists != existed))
    }

    /// Whether the last [`refresh`](Self::refresh) found the file gone. A [`save`](Self::save) writes it again.
    pub fn is_deleted(&self) -> bool {
        self.file.as_ref().is_some_and(|file| !file.exists)
    }

    /// The conflicts that are not settled, in the order of their addresses.
    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = &Conflict> {
        let mut conflicts = Vec::from_iter(self.merges.iter().flat_map(OpenMerge::conflicts));
        conflicts
            .sort_by_cached_key(|conflict| (conflict.address(), conflict.pointer().to_owned()));
        conflicts.dedup_by(|a, b| {
            (a.address(), a.pointer(), a.ours()) == (b.address(), b.pointer(), b.ours())
        });
        conflicts.into_iter()
    }

    /// Settles all conflicts at an address, if it has any. To take ours is a step that can be undone.
    ///
    /// # Errors
    /// For [`Side::Ours`], those of [`undo`](Self::undo). The conflict then stays.
    pub fn settle(&mut self, owner: impl Into<Address>, side: Side) -> Result<(), Error> {
        let (given, mut text) = (owner.into(), None);
        let key = self.key(given.clone());
        let is_meant = |conflict: &Conflict| is_at(conflict, &key) || is_at(conflict, &given);
        let mut merges = Vec::from_iter(self.merges.iter().map(|open| open.merge.clone()));
        for merge in &mut merges {
            text = self.settled(merge, is_meant, side, text)?;
        }
        self.keep_ours(text)?;
        self.merges.iter_mut().zip(merges).for_each(|(open, merge)| open.merge = merge);
        self.merges.retain(|open| !open.merge.is_clean());
        Ok(())
    }

    /// The refusal of an edit at `key`, if there is a conflict.
    pub(super) fn conflict_at(&self, key: &Address) -> Option<Diagnostic> {
        self.merges.iter().flat_map(OpenMerge::conflicts).find(|it| is_at(it, key)).map(unsettled)
    }

    fn adopt(&mut self, theirs: Arc<String>) -> Result<bool, Error> {
        if **theirs == self.baseline.document().buffer().text() {
            return Ok(false);
        }
        let baseline = self.baseline.with_text(Document::share(theirs.clone())?);
        let texts = [&self.baseline, &self.shown].map(|map| Arc::new(map.text()));
        let merge = merged([&texts[0], &texts[1], &theirs], &self.shown);
        let text = merge.outcome(Side::Theirs)?;
        baseline.build_index();
        let mut shown = if text == **theirs {
            baseline.clone()
        } else {
            baseline.with_text(Document::parse(text)?)
        };
        shown.compiled = self.shown.compiled.take();
        self.history.reload([&texts[0], &theirs], &texts[1], &shown);
        (self.marks, self.baseline, self.shown) =
            (Marks::between(&baseline, &shown), baseline, shown);

        let earlier = std::mem::take(&mut self.merges);
        self.merges = earlier.into_iter().map(|open| self.follow(open, &theirs)).collect();
        self.merges.push(OpenMerge { merge, texts });
        self.merges.retain(|open| !open.merge.is_clean());
        Ok(true)
    }

    /// An earlier reload's conflicts, against the newest text. Where they have taken their change
    /// back, ours comes back. If it cannot be told which have ended, all stay as they are.
    fn follow(&mut self, mut open: OpenMerge, theirs: &Arc<String>) -> OpenMerge {
        let mut merge = merged([&open.texts[0], &open.texts[1], theirs], &self.shown);
        let addresses =
            |merge: &Merge| HashSet::from_iter(merge.conflicts().iter().map(Conflict::address));
        let (known, lasting) = (addresses(&open.merge), addresses(&merge));
        let has_ended = |conflict: &Conflict| !lasting.contains(&conflict.address());
        let ended = lasting
            .is_subset(&known)
            .then(|| self.settled(&mut open.merge.clone(), has_ended, Side::Ours, None));
        if let Some(Ok(text)) = ended
            && self.keep_ours(text).is_ok()
        {
            let unsettled = HashSet::from_iter(open.conflicts().map(Conflict::address));
            merge.settle_where(|conflict| !unsettled.contains(&conflict.address()), Side::Theirs);
            open.merge = merge;
        }
        open
    }

    /// Settles some conflicts of a merge, and brings what that changes to `text`. With none, that is
    /// the shown text.
    fn settled(
        &self,
        merge: &mut Merge,
        is_meant: impl Fn(&Conflict) -> bool,
        side: Side,
        text: Option<String>,
    ) -> Result<Option<String>, Error> {
        let is_open = merge.conflicts().iter().any(|it| it.settled().is_none() && is_meant(it));
        let before =
            (is_open && side == Side::Ours).then(|| merge.outcome(Side::Theirs)).transpose()?;
        merge.settle_where(is_meant, side);
        let Some(before) = before else { return Ok(text) };
        carried(
            text.unwrap_or_else(|| self.text()),
            [before, merge.outcome(Side::Theirs)?],
            &self.shown,
        )
        .map(Some)
    }

    fn keep_ours(&mut self, text: Option<String>) -> Result<(), Error> {
        let edits = text.map(|text| between(&self.text(), &text)).unwrap_or_default();
        self.play(&edits)?;
        self.history.record(edits, &self.shown, || "Keep our change".to_owned());
        Ok(())
    }
}

/// What `text` becomes by a change from one text to another, which wins any conflict. `map` has the
/// style and the layout.
pub(super) fn carried(text: String, [old, new]: [String; 2], map: &Map) -> Result<String, Error> {
    let [old, text, new] = [old, text, new].map(Arc::new);
    let merge = merged([&old, &text, &new], map);
    // A conflict of lines takes along whatever else stands in them.
    match merge.warnings().iter().find(|found| found.code() == Code::LineMerge && !merge.is_clean())
    {
        Some(cause) => {
            let message = format!(
                "the step clashes with a change from outside, and can only be {}",
                cause.message()
            );
            Err(Diagnostic::new(Code::LineMerge, message).with_hint("make the change anew").into())
        }
        None => merge.outcome(Side::Theirs),
    }
}

fn merged(texts: [&Arc<String>; 3], map: &Map) -> Merge {
    Merge::by(
        &Rules { layout: map.layout.clone(), style: map.document().style() },
        texts.map(Arc::clone),
    )
}

/// An owner that is gone can still be called by the name that it had.
fn is_at(conflict: &Conflict, address: &Address) -> bool {
    conflict.address() == *address
        || (conflict.record() == Some(address.record()) && conflict.part() == address.part())
}

pub(super) fn unsettled(conflict: &Conflict) -> Diagnostic {
    let owner =
        conflict.record().map_or(conflict.address(), |label| Address::new(label, conflict.part()));
    let message = format!(
        "the edit of {} is in conflict: {}",
        quoted(&owner.to_string()),
        conflict.cause().message()
    );
    let found = Diagnostic::new(Code::Conflict, message).with_hint("settle it for one side first");
    found.of_owner(conflict.record(), conflict.part())
}
