//! Lines up an old list with a new one: elements, shapes, or the lines of a diff.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use similar::Algorithm;
use similar::algorithms::{DiffHook, diff_slices};

/// A stretch in which the two lists differ, between items that they share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Hunk {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
}

/// Where two lists of keys differ.
pub(crate) fn hunks(old: &[u64], new: &[u64]) -> Vec<Hunk> {
    let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - suffix], &new[..new.len() - suffix]);

    let mut collector = Collector { prefix, old: 0, new: 0, hunks: Vec::new() };
    if !old.is_empty() && !new.is_empty() {
        let Ok(()) = diff_slices(algorithm_for(old, new), &mut collector, old, new);
    }
    let Ok(()) = collector.equal(old.len(), new.len(), 0);
    collector.hunks
}

/// Hunt's algorithm is near linear in any order while few items repeat. Myers's takes repeats in
/// its stride, and is slow when everything moves.
fn algorithm_for(old: &[u64], new: &[u64]) -> Algorithm {
    let mut counts = HashMap::<u64, usize>::default();
    for &key in old {
        *counts.entry(key).or_default() += 1;
    }
    let pairs =
        new.iter().filter_map(|key| counts.get(key)).fold(0_usize, |a, b| a.saturating_add(*b));
    if pairs <= 8 * (old.len() + new.len()) { Algorithm::Hunt } else { Algorithm::Myers }
}

struct Collector {
    prefix: usize,
    old: usize,
    new: usize,
    hunks: Vec<Hunk>,
}

impl DiffHook for Collector {
    type Error = std::convert::Infallible;

    fn equal(&mut self, old: usize, new: usize, len: usize) -> Result<(), Self::Error> {
        if (old, new) != (self.old, self.new) {
            let shifted = |from: usize, to: usize| self.prefix + from..self.prefix + to;
            self.hunks.push(Hunk { old: shifted(self.old, old), new: shifted(self.new, new) });
        }
        (self.old, self.new) = (old + len, new + len);
        Ok(())
    }
}

/// Where an item of the new list comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// An equal old item, in the same order as the others that are kept.
    Kept(usize),
    /// An equal old item from another place.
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

/// The origin of each new item. Equal items are matched first. Then, in each hunk, `pair` is given
/// the indexes of the old and the new items that are left, and says which belong together.
pub(crate) fn origins(
    old: &[u64],
    new: &[u64],
    mut pair: impl FnMut(&[usize], &[usize]) -> Vec<(usize, usize)>,
) -> Vec<Origin> {
    let hunks = hunks(old, new);
    let mut unmatched = HashMap::<u64, VecDeque<usize>>::default();
    for index in hunks.iter().flat_map(|hunk| hunk.old.clone()) {
        unmatched.entry(old[index]).or_default().push_back(index);
    }

    let (mut origins, mut moved) = (Vec::with_capacity(new.len()), vec![false; old.len()]);
    let mut next_kept = 0;
    for hunk in &hunks {
        origins.extend((next_kept..hunk.old.start).map(Origin::Kept));
        for key in &new[hunk.new.clone()] {
            let from = unmatched.get_mut(key).and_then(VecDeque::pop_front);
            origins
                .push(from.inspect(|&from| moved[from] = true).map_or(Origin::New, Origin::Moved));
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
        }
    }
    origins
}

/// Where two texts differ, by lines that end in LF.
pub(crate) fn line_hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut numbers = HashMap::<&str, u64>::default();
    let [old, new] = [old, new].map(|lines| {
        let number = |&line| {
            let next = numbers.len() as u64;
            *numbers.entry(line).or_insert(next)
        };
        lines.iter().map(number).collect::<Vec<u64>>()
    });
    hunks(&old, &new)
}
