//! An edit must not break the map.
//!
//! Edits are refused if they leave an error of `check` that the map did not have, or a name that
//! newly leads nowhere: a connection's target, or a brush's material. Only the result of a whole
//! batch counts, so one edit may mend what another breaks. With force, these are warnings.
//!
//! Checking a large map takes a thousand times as long as an edit. So each edit looks only at what
//! it touches, and notes a doubt if that may have got worse. A batch that has doubts is then checked
//! once, as a whole, against the map as it was.

use foldhash::HashMap;

use super::Map;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::Document;

/// So many bytes may be checked edit by edit in a map of any size.
const FREE_BYTES: usize = 1 << 16;

/// Watches over one batch of edits, inside a transaction of the map.
pub(crate) struct Guard {
    /// The index of the edit at hand.
    pub(crate) edit: Option<usize>,
    start: usize,
    /// The edit that last raised each doubt, by [`Diagnostic::sameness`]. `None` stands for a fault of any kind.
    doubts: HashMap<Option<String>, Option<usize>>,
    /// How many more bytes it is cheaper to check edit by edit than all at once.
    budget: usize,
}

impl Guard {
    pub(crate) fn new(map: &Map) -> Self {
        let (start, len) = (map.document.progress(), map.document.buffer().len());
        Self { edit: None, start, doubts: HashMap::default(), budget: FREE_BYTES + len / 4 }
    }

    /// Notes the faults that an edit has left in some part of the map, less those that it found there.
    pub(crate) fn compare(&mut self, before: &[Diagnostic], after: Vec<Diagnostic>) {
        self.doubts
            .extend(new_faults(before, after).iter().map(|it| (Some(it.sameness()), self.edit)));
    }

    /// Notes that the edit may have broken anything.
    pub(crate) fn check_all_at_end(&mut self) {
        self.doubts.insert(None, self.edit);
    }

    /// Whether so many bytes are worth checking now. If not, the whole map will be.
    pub(crate) fn affords(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes);
        if self.budget == 0 {
            self.check_all_at_end();
        }
        self.budget > 0
    }

    /// Ends the batch: refuses it, or warns of what it broke.
    pub(crate) fn refuse_new_faults(self, map: &mut Map) -> Result<(), Error> {
        // A text with no record is no map, whatever its keys are called.
        if self.doubts.is_empty() || map.records().len() == 0 {
            return Ok(());
        }
        let after = map.faults();
        if after.is_empty() {
            return Ok(());
        }
        let old = map.with_text(Document::parse(map.document.text_at(self.start))?);
        let mut errors = Vec::new();
        for fault in new_faults(&old.faults(), after) {
            let edit = self.doubts.get(&Some(fault.sameness())).or(self.doubts.get(&None));
            let fault = edit.copied().flatten().into_iter().fold(fault, Diagnostic::in_edit);
            match fault.code() {
                // Only a brush that was there can have lost its surface, and a patch asks for that.
                Code::LostMaterial => {
                    if fault.owner().is_some_and(|it| old.records_called(it).next().is_some()) {
                        map.warn(fault);
                    }
                }
                _ if !map.is_forced => errors.push(fault.unless_forced()),
                _ if fault.is_error() => map.warn(fault.left_by_force()),
                _ => map.warn(fault),
            }
        }
        Error::unless_clean(errors)
    }
}

/// The faults that are new. Errors are counted, and a warning in the same words stands for none.
/// A name that led nowhere before may be used again,
/// since it can mean something to the engine.
fn new_faults(before: &[Diagnostic], mut after: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut unmatched: Vec<Diagnostic> = before.to_vec();
    // Those on the same owner pair up first, so that the right one is left over.
    for by_owner in [true, false] {
        let key = |it: &Diagnostic| {
            let owner =
                [it.owner(), it.part()].map(|name| name.filter(|_| by_owner).map(String::from));
            (it.sameness(), owner)
        };
        unmatched.sort_by_key(Diagnostic::is_error);
        let mut known = HashMap::<_, Vec<Diagnostic>>::default();
        unmatched.into_iter().for_each(|it| known.entry(key(&it)).or_default().push(it));
        after.retain(|it| match known.get_mut(&key(it)) {
            Some(same) => it.is_error() && same.pop_if(|old| old.is_error()).is_none(),
            None => true,
        });
        unmatched = known.into_values().flatten().collect();
    }
    after
}
