//! Records, which are known across the whole file. So one that goes to another list is found again.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::likeness::{ALL, Features, hash};
use crate::value::{IdentityKeys, Naming, Node};

/// An element outside any list of components that has an id or a name.
#[derive(Clone, Copy)]
struct Record<'a> {
    node: Node<'a>,
    start: usize,
    /// Hashes of its id and of its name.
    identities: [Option<u64>; 2],
    /// A hash of the record around it, and of the way from there to its list.
    place: u64,
    /// Without a `$type`, or a setting for its list, an id may count only in that list.
    is_file_wide: bool,
}

/// The records of one version, in the order of its text.
pub(crate) struct Records<'a> {
    all: Vec<Record<'a>>,
    /// For each id and name, its record, unless several have it.
    sole: HashMap<u64, Option<usize>>,
    keys: &'a IdentityKeys,
}

impl<'a> Records<'a> {
    pub(crate) fn of(root: Node<'a>, keys: &'a IdentityKeys) -> Self {
        let mut records = Self { all: Vec::new(), sole: HashMap::new(), keys };
        records.collect(root, None, 0);
        records.sole.reserve(2 * records.all.len());
        for (index, record) in records.all.iter().enumerate() {
            for identity in record.identities.into_iter().flatten() {
                match records.sole.entry(identity) {
                    Entry::Occupied(mut taken) => *taken.get_mut() = None,
                    Entry::Vacant(free) => _ = free.insert(Some(index)),
                }
            }
        }
        records
    }

    /// `key` is the one that `node` stands under.
    fn collect(&mut self, node: Node<'a>, key: Option<&str>, place: u64) {
        for member in node.members().filter(|member| member.value.is_container()) {
            let key = member.key();
            if !self.keys.holds_components(&key) {
                self.collect(member.value, Some(&key), hash((place, &key)));
            }
        }
        let keys = self.keys.in_list(key);
        for (index, node) in node.elements().enumerate().filter(|(_, it)| it.is_container()) {
            let identities = [Naming::Id, Naming::Name].map(|it| keys.read(node, it).map(hash));
            let identity = identities[0].or(identities[1]);
            if identity.is_some() {
                let is_file_wide =
                    matches!(keys, Cow::Owned(_)) || keys.read(node, Naming::Type).is_some();
                let start = node.start();
                self.all.push(Record { node, start, identities, place, is_file_wide });
            }
            self.collect(node, None, identity.unwrap_or_else(|| hash((place, index))));
        }
    }

    fn only(&self, identity: Option<u64>) -> Option<usize> {
        *self.sole.get(&identity?)?
    }

    fn index_of(&self, node: Node<'_>) -> Option<usize> {
        node.is_object()
            .then(|| self.all.binary_search_by_key(&node.start(), |it| it.start).ok())?
    }
}

/// Which record of an old version is which of a new one.
pub(crate) struct RecordPairs<'a> {
    versions: [&'a Records<'a>; 2],
    /// For each record of each version, its index in the other.
    partners: [Vec<Option<usize>>; 2],
}

impl<'a> RecordPairs<'a> {
    pub(crate) fn of(old: &'a Records<'a>, new: &'a Records<'a>) -> Self {
        let mut partners = [old, new].map(|records| vec![None; records.all.len()]);
        for naming in [0, 1] {
            for (from, record) in old.all.iter().enumerate() {
                let identity = record.identities[naming].filter(|_| partners[0][from].is_none());
                let to = new.only(identity).filter(|to| partners[1][*to].is_none());
                if let Some(to) = to.filter(|_| old.only(identity).is_some())
                    && record.may_be(&new.all[to], old.keys)
                {
                    (partners[0][from], partners[1][to]) = (Some(to), Some(from));
                }
            }
        }
        Self { versions: [old, new], partners }
    }

    /// What a record of the old version (0) or the new one (1) is in the other.
    pub(crate) fn partner(&self, version: usize, node: Node<'_>) -> Option<Node<'a>> {
        let partner = self.partners[version][self.versions[version].index_of(node)?]?;
        Some(self.versions[1 - version].all[partner].node)
    }

    /// The old records that may be in another list now. They are not, if that list has only been
    /// renamed or pushed along.
    pub(crate) fn displaced(&self) -> impl Iterator<Item = Node<'a>> {
        let [old, new] = self.versions;
        let pairs = old.all.iter().zip(&self.partners[0]);
        pairs.filter_map(|(record, to)| {
            (record.place != new.all[(*to)?].place).then_some(record.node)
        })
    }
}

impl Record<'_> {
    fn may_be(&self, other: &Self, keys: &IdentityKeys) -> bool {
        let is_mostly_the_same =
            || 2 * Features::of(self.node, keys).likeness(&Features::of(other.node, keys)) > ALL;
        self.identities[0].zip(other.identities[0]).is_none_or(|(own, other)| own == other)
            && (self.place == other.place || self.is_file_wide || is_mostly_the_same())
    }
}
