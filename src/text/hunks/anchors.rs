//! The longest run of items that occur once in both lists, and in the same order.
//!
//! similar's patience diff looks for the same run with Myers's algorithm, as its Hunt does past a
//! million pairs, and that takes half a minute on a million shuffled items.

use foldhash::{HashMap, HashMapExt};

pub(super) struct Anchors {
    /// The old and the new index of each.
    pub(super) places: Vec<(usize, usize)>,
    /// How many other items occur once in both lists. No match can keep more of those.
    pub(super) moved: usize,
    /// How many old items the new list lacks.
    pub(super) gone: usize,
}

/// How often a key occurs in each list. A text has fewer items than bytes, so 32 bits hold them.
#[derive(Default)]
struct Tally {
    old: u32,
    new: u32,
    last_old_index: u32,
}

impl Anchors {
    pub(super) fn of(old: &[u64], new: &[u64]) -> Self {
        let mut tallies = HashMap::<u64, Tally>::with_capacity(old.len());
        for (index, &key) in (0..).zip(old) {
            let tally = tallies.entry(key).or_default();
            (tally.old, tally.last_old_index) = (tally.old + 1, index);
        }
        for key in new {
            if let Some(tally) = tallies.get_mut(key) {
                tally.new += 1;
            }
        }
        let unique = new.iter().enumerate().filter_map(|(index, key)| {
            let tally = tallies.get(key).filter(|tally| (tally.old, tally.new) == (1, 1))?;
            Some((tally.last_old_index as usize, index))
        });
        let unique: Vec<_> = unique.collect();
        let places = longest_rising(&unique);
        let gone = tallies.values().map(|tally| tally.old.saturating_sub(tally.new) as usize).sum();
        Self { moved: unique.len() - places.len(), places, gone }
    }
}

/// The most `places` that can be picked with their old indexes rising, by patience sorting.
fn longest_rising(places: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the run that ends lowest: that old index, and its position in `places`.
    let mut ends = Vec::<(usize, usize)>::new();
    let mut previous = Vec::with_capacity(places.len());
    for (at, &(old, _)) in places.iter().enumerate() {
        let len = ends.partition_point(|&(end, _)| end < old);
        previous.push(ends[..len].last().map(|&(_, at)| at));
        match ends.get_mut(len) {
            Some(end) => *end = (old, at),
            None => ends.push((old, at)),
        }
    }
    let backwards = std::iter::successors(ends.last().map(|&(_, at)| at), |&at| previous[at]);
    let mut run: Vec<_> = backwards.map(|at| places[at]).collect();
    run.reverse();
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_leave_out_what_repeats_moved_or_is_gone() {
        let anchors = Anchors::of(&[1, 2, 9, 3, 9, 4, 5, 6, 7], &[5, 1, 9, 4, 2, 3, 8, 7, 7]);
        assert_eq!(anchors.places, [(0, 1), (1, 4), (3, 5)]);
        assert_eq!((anchors.moved, anchors.gone), (2, 2));
    }
}
