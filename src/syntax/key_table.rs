//! Finds a member of a large object without a search.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

/// For the hash of each key: how many members have it, and their addresses, combined by XOR so
/// that the last one left can be read off.
#[derive(Debug, Clone, Default)]
pub(crate) struct KeyTable(HashMap<u64, (u32, u32)>);

/// Which members may have a key.
pub(crate) enum Candidates {
    None,
    One { address: u32 },
    Several,
}

impl KeyTable {
    fn hash(key: &str) -> u64 {
        FixedState::default().hash_one(key)
    }

    pub(super) fn insert(&mut self, key: &str, address: u32) {
        let (count, addresses) = self.0.entry(Self::hash(key)).or_default();
        (*count, *addresses) = (*count + 1, *addresses ^ address);
    }

    pub(super) fn remove(&mut self, key: &str, address: u32) {
        if let Some((count, addresses)) = self.0.get_mut(&Self::hash(key)) {
            (*count, *addresses) = (*count - 1, *addresses ^ address);
        }
    }

    pub(crate) fn candidates(&self, key: &str) -> Candidates {
        match self.0.get(&Self::hash(key)) {
            None | Some((0, _)) => Candidates::None,
            Some(&(1, address)) => Candidates::One { address },
            Some(_) => Candidates::Several,
        }
    }
}
