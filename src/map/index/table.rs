//! Finds nodes by the hash of an id, a name or a path.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::value::Identity;

/// The strings stay in the text, so whoever looks one up must compare. Things with one string come
/// in no particular order.
#[derive(Debug, Clone)]
pub(super) struct Table<T> {
    first: HashMap<u32, T>,
    others: IndexMap<u32, IndexSet<T, RandomState>, RandomState>,
}

impl<T: Copy + Eq + Hash> Table<T> {
    pub(super) fn of<'a>(
        capacity: usize,
        entries: impl Iterator<Item = (Identity<'a>, T)>,
    ) -> Self {
        let first = HashMap::with_capacity_and_hasher(capacity, RandomState::default());
        let mut table = Self { first, others: IndexMap::default() };
        entries.for_each(|(key, thing)| table.insert(&key, thing));
        table
    }

    fn hash(&self, key: &Identity<'_>) -> u32 {
        self.first.hasher().hash_one(key) as u32
    }

    pub(super) fn insert(&mut self, key: &Identity<'_>, thing: T) {
        let hash = self.hash(key);
        if *self.first.entry(hash).or_insert(thing) != thing {
            self.others.entry(hash).or_default().insert(thing);
        }
    }

    pub(super) fn remove(&mut self, key: &Identity<'_>, thing: T) {
        let hash = self.hash(key);
        let others = self.others.get_mut(&hash);
        if self.first.get(&hash) != Some(&thing) {
            others.map(|others| others.swap_remove(&thing));
        } else if let Some(next) = others.and_then(IndexSet::pop) {
            self.first.insert(hash, next);
        } else {
            self.first.remove(&hash);
        }
    }

    pub(super) fn get(&self, key: &Identity<'_>) -> impl Iterator<Item = T> + use<'_, T> {
        let hash = self.hash(key);
        self.first
            .get(&hash)
            .into_iter()
            .chain(self.others.get(&hash).into_iter().flatten())
            .copied()
    }

    /// Every thing that may share its string with another.
    pub(super) fn sharing(&self) -> impl Iterator<Item = T> {
        let groups = self.others.iter().filter(|(_, others)| !others.is_empty());
        groups.flat_map(|(hash, others)| self.first.get(hash).into_iter().chain(others)).copied()
    }
}
