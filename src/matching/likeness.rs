//! How much two values have in common.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::value::{IdentityKeys, Naming, Node, fingerprint, is_vector};

/// The likeness of two values that have all in common.
pub(super) const ALL: u32 = 64;
/// So many of the scalars and vectors in a value are looked at.
const MOST_LEAVES: usize = 64;
/// Each is weighed against each while there are at most this many pairs.
pub(super) const MOST_PAIRS: usize = 4096;

/// What is compared of a value, as hashes.
pub(super) struct Features {
    /// For each [`Naming`].
    identities: [Option<u64>; 4],
    /// Its scalars and vectors, each with the keys that lead to it. They are sorted.
    leaves: Vec<u64>,
    pub(super) is_object: bool,
}

impl Features {
    pub(super) fn of(node: Node<'_>, keys: &IdentityKeys) -> Self {
        let mut leaves = Vec::new();
        if node.is_container() {
            collect_leaves(node, 0, &mut leaves);
            leaves.sort_unstable();
        }
        let identities = Naming::ALL.map(|naming| keys.read(node, naming).map(hash));
        Self { identities, leaves, is_object: node.is_object() }
    }

    /// From 0 to [`ALL`].
    pub(super) fn likeness(&self, other: &Self) -> u32 {
        2 * ALL * self.shared(other) as u32 / (self.leaves.len() + other.leaves.len()).max(1) as u32
    }

    fn shared(&self, other: &Self) -> usize {
        let mut others = other.leaves.iter().peekable();
        let is_shared = |leaf: &&u64| {
            while others.next_if(|other| other < leaf).is_some() {}
            others.next_if_eq(leaf).is_some()
        };
        self.leaves.iter().filter(is_shared).count()
    }

    /// What the most telling member that both have is, if they differ in it. One that is known by
    /// its id and one that is known by its name differ as two names do.
    fn disagreement(&self, other: &Self) -> Option<Naming> {
        let is_named = |features: &Self| features.identities[..3].iter().any(Option::is_some);
        let mut said = Naming::ALL.into_iter().filter_map(|it| Some((it, self.agrees(other, it)?)));
        match said.next() {
            Some((naming, false)) => Some(naming),
            Some((Naming::Id | Naming::Name | Naming::Path, true)) => None,
            _ => (is_named(self) && is_named(other)).then_some(Naming::Name),
        }
    }

    /// Another id or `$type` makes another thing. Another name or path may be a rename, if most
    /// else is the same. With nothing else, it has to be under the same key.
    pub(super) fn is_another_than(&self, other: &Self) -> bool {
        match self.disagreement(other) {
            None => false,
            Some(Naming::Id | Naming::Type) => true,
            Some(Naming::Name | Naming::Path) => {
                let others = self.leaves.len().saturating_sub(1);
                let has_same_key =
                    Naming::ALL[..3].iter().any(|it| self.agrees(other, *it).is_some());
                self.agrees(other, Naming::Type) == Some(false)
                    || ((others > 0 || !has_same_key) && 2 * self.shared(other) <= others)
            }
        }
    }

    /// A map has many records that are much alike. So a rename is certain only if the name is all
    /// that differs, and there is more to the record than its type.
    pub(super) fn may_be_another_than(&self, other: &Self) -> bool {
        let len = self.leaves.len().max(other.leaves.len());
        self.disagreement(other).is_some() && (len < 3 || self.shared(other) + 1 < len)
    }

    fn agrees(&self, other: &Self, naming: Naming) -> Option<bool> {
        Some(self.identities[naming as usize]? == other.identities[naming as usize]?)
    }
}

/// Whether two objects say that neither is a version of the other.
pub(crate) fn are_different_things(old: Node<'_>, new: Node<'_>, keys: &IdentityKeys) -> bool {
    Features::of(old, keys).is_another_than(&Features::of(new, keys))
}

/// The pairs that have at least half in common, and more than either has with any other.
pub(super) fn best_matches(old: &[&Features], new: &[&Features]) -> Vec<(usize, usize)> {
    if old.len().saturating_mul(new.len()) > MOST_PAIRS {
        return Vec::new();
    }
    let weigh = |old: &Features, new: &Features| match old.is_object && !old.is_another_than(new) {
        true => old.likeness(new),
        false => 0,
    };
    let table: Vec<Vec<u32>> =
        old.iter().map(|old| new.iter().map(|new| weigh(old, new)).collect()).collect();
    let best_match = |from: usize| {
        let to = sole_greatest(table[from].iter().copied())?;
        let is_mutual = sole_greatest(table.iter().map(|row| row[to])) == Some(from);
        (is_mutual && 2 * table[from][to] >= ALL).then_some((from, to))
    };
    (0..old.len()).filter_map(best_match).collect()
}

fn sole_greatest(weights: impl Iterator<Item = u32> + Clone) -> Option<usize> {
    let greatest = weights.clone().max()?;
    let mut holders = weights.enumerate().filter(|(_, weight)| *weight == greatest);
    holders.next().filter(|_| holders.next().is_none()).map(|(index, _)| index)
}

fn collect_leaves(node: Node<'_>, path: u64, leaves: &mut Vec<u64>) {
    if !node.is_container() || is_vector(node) {
        return leaves.push(hash((path, fingerprint(node))));
    }
    let members = node.members().map(|member| (hash((path, member.key())), member.value));
    for (path, item) in members.chain(node.elements().map(|element| (path, element))) {
        if leaves.len() == MOST_LEAVES {
            return;
        }
        collect_leaves(item, path, leaves);
    }
}

pub(super) fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}
