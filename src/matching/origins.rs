//! The answer for one list: which items stay, move, change and come.

use foldhash::{HashMap, HashMapExt};

use crate::text::{Hunk, hunks};

/// Where an item of the new list comes from. Its value may differ from the old item's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An old item with its identity or its meaning, in the same order as the others that stay.
    Kept(usize),
    /// An old item from another place.
    Moved(usize),
    /// An old item between the same neighbours, to be changed into it.
    Paired(usize),
    New,
}

impl Origin {
    pub(crate) fn old(self) -> Option<usize> {
        match self {
            Self::Kept(old) | Self::Moved(old) | Self::Paired(old) => Some(old),
            Self::New => None,
        }
    }
}

/// The origin of each new item. Equal keys are matched first. Then, in each hunk, `pair` is given
/// the indexes of the old and the new items that are left, and says which belong together.
pub(crate) fn origins(
    old: &[u64],
    new: &[u64],
    mut pair: impl FnMut(&[usize], &[usize]) -> Vec<(usize, usize)>,
) -> Vec<Origin> {
    let hunks = hunks(old, new);
    let mut unmatched = Unmatched::of(old, &hunks);
    let (mut origins, mut moved) = (Vec::with_capacity(new.len()), vec![false; old.len()]);
    let mut next_kept = 0;
    for hunk in &hunks {
        origins.extend((next_kept..hunk.old.start).map(Origin::Kept));
        for key in &new[hunk.new.clone()] {
            let from = unmatched.take(*key).inspect(|&from| moved[from] = true);
            origins.push(from.map_or(Origin::New, Origin::Moved));
        }
        next_kept = hunk.old.end;
    }
    origins.extend((next_kept..old.len()).map(Origin::Kept));

    for hunk in hunks {
        let gone: Vec<usize> = hunk.old.filter(|&index| !moved[index]).collect();
        let fresh: Vec<usize> = hunk.new.filter(|&index| origins[index] == Origin::New).collect();
        if !gone.is_empty() && !fresh.is_empty() {
            for (from, to) in pair(&gone, &fresh) {
                origins[to] = Origin::Paired(from);
            }
            // Where pairs cross, the first stays and the other moves.
            let mut next = 0;
            for &to in &fresh {
                match origins[to] {
                    Origin::Paired(from) if from < next => origins[to] = Origin::Moved(from),
                    Origin::Paired(from) => next = from + 1,
                    _ => {}
                }
            }
        }
    }
    origins
}

/// The old items in hunks, as one queue for each key.
struct Unmatched {
    first: HashMap<u64, u32>,
    /// For each old item, the next one with its key.
    next: Vec<Option<u32>>,
}

impl Unmatched {
    fn of(old: &[u64], hunks: &[Hunk]) -> Self {
        let mut first = HashMap::with_capacity(hunks.iter().map(|hunk| hunk.old.len()).sum());
        let mut next = vec![None; old.len()];
        for index in hunks.iter().flat_map(|hunk| hunk.old.clone()).rev() {
            next[index] = first.insert(old[index], index as u32);
        }
        Self { first, next }
    }

    fn take(&mut self, key: u64) -> Option<usize> {
        let index = self.first.remove(&key)? as usize;
        self.first.extend(self.next[index].map(|next| (key, next)));
        Some(index)
    }
}
