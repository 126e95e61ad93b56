//! The owners that differ from the baseline.

use std::collections::BTreeMap;

use crate::diff::OwnerDiff;
use crate::edit::Address;

/// Each mark leads from the baseline to now, and none is empty.
#[derive(Debug, Default)]
pub(super) struct Marks {
    /// With the turn at which each was made, which is the order in which new overrides are written.
    by_owner: BTreeMap<Address, (u64, OwnerDiff)>,
    turn: u64,
}

impl Marks {
    pub(super) fn get(&self, key: &Address) -> Option<&OwnerDiff> {
        self.by_owner.get(key).map(|(_, mark)| mark)
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &OwnerDiff> {
        self.by_owner.values().map(|(_, mark)| mark)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_owner.is_empty()
    }

    pub(super) fn oldest_first(&self) -> Vec<&OwnerDiff> {
        let mut marks: Vec<_> = self.by_owner.values().collect();
        marks.sort_by_key(|(turn, _)| *turn);
        marks.into_iter().map(|(_, mark)| mark).collect()
    }

    /// Takes in changes that each start from what its owner has now, and returns those owners.
    pub(super) fn follow(&mut self, changes: impl IntoIterator<Item = OwnerDiff>) -> Vec<Address> {
        let follow = |change: OwnerDiff| {
            let key = change.address.clone();
            self.turn += 1;
            let (turn, mark) = match self.by_owner.remove(&key) {
                Some((turn, mark)) => (turn, mark.leading_to(change.after)),
                None => (self.turn, change),
            };
            if !mark.is_empty() {
                self.by_owner.insert(key.clone(), (turn, mark));
            }
            key
        };
        changes.into_iter().map(follow).collect()
    }
}
