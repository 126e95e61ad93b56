//! Finds where two lists of keys differ.

mod anchors;

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use similar::Algorithm;
use similar::algorithms::{DiffHook, diff_slices};

use self::anchors::Anchors;

/// Up to this many items can change places before the closest match is slow to find.
const FEW_MOVES: usize = 1000;

/// A stretch in which the two lists differ, between items that they share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Hunk {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
}

impl Hunk {
    /// The one stretch that holds every difference.
    fn whole<T: Eq>(old: &[T], new: &[T]) -> Self {
        Self { old: 0..old.len(), new: 0..new.len() }.trimmed(old, new)
    }

    fn slices<'a, T>(&self, old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
        (&old[self.old.clone()], &new[self.new.clone()])
    }

    /// Without the items that its two sides start and end with.
    fn trimmed<T: Eq>(self, old: &[T], new: &[T]) -> Self {
        let (old, new) = self.slices(old, new);
        let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tails = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
        let suffix = tails.take_while(|(a, b)| a == b).count();
        let trim = |side: Range<usize>| side.start + prefix..side.end - suffix;
        Self { old: trim(self.old), new: trim(self.new) }
    }
}

/// Where two lists of keys differ.
pub(crate) fn hunks(old: &[u64], new: &[u64]) -> Vec<Hunk> {
    let whole = Hunk::whole(old, new);
    between_anchors(old, new, &whole).unwrap_or_else(|| closest(old, new, whole))
}

/// Where two texts differ, by lines that end in LF.
pub(crate) fn line_hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let whole = Hunk::whole(old, new);
    let (old, new) = whole.slices(old, new);
    let mut numbers = HashMap::<&str, u64>::with_capacity(old.len());
    let [old, new] = [old, new].map(|lines| {
        let number = |&line| {
            let next = numbers.len() as u64;
            *numbers.entry(line).or_insert(next)
        };
        lines.iter().map(number).collect::<Vec<u64>>()
    });
    let shift = |lines: Range<usize>| lines.start + whole.old.start..lines.end + whole.old.start;
    hunks(&old, &new)
        .into_iter()
        .map(|it| Hunk { old: shift(it.old), new: shift(it.new) })
        .collect()
}

/// Cuts a much reordered list at its anchors, and matches each piece alone. `None` if few items
/// moved, or if that might take out more than twice the items that have to go.
fn between_anchors(old: &[u64], new: &[u64], whole: &Hunk) -> Option<Vec<Hunk>> {
    let (old_items, new_items) = whole.slices(old, new);
    let anchors = (old_items.len().min(new_items.len()) > FEW_MOVES)
        .then(|| Anchors::of(old_items, new_items))
        .filter(|anchors| anchors.moved > FEW_MOVES)?;

    let (mut hunks, mut start) = (Vec::new(), (whole.old.start, whole.new.start));
    for &(from, to) in anchors.places.iter().chain([&(old_items.len(), new_items.len())]) {
        let end = (whole.old.start + from, whole.new.start + to);
        let piece = Hunk { old: start.0..end.0, new: start.1..end.1 };
        hunks.append(&mut closest(old, new, piece.trimmed(old, new)));
        start = (end.0 + 1, end.1 + 1);
    }
    let taken_out: usize = hunks.iter().map(|hunk| hunk.old.len()).sum();
    (taken_out <= 2 * (anchors.moved + anchors.gone)).then_some(hunks)
}

/// The closest match that similar finds for a stretch.
fn closest(old: &[u64], new: &[u64], stretch: Hunk) -> Vec<Hunk> {
    let (old, new) = stretch.slices(old, new);
    let start = (stretch.old.start, stretch.new.start);
    let mut collector = Collector { start, passed: (0, 0), hunks: Vec::new() };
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

/// Turns the equal runs of a stretch into the hunks between them.
struct Collector {
    start: (usize, usize),
    passed: (usize, usize),
    hunks: Vec<Hunk>,
}

impl DiffHook for Collector {
    type Error = std::convert::Infallible;

    fn equal(&mut self, old: usize, new: usize, len: usize) -> Result<(), Self::Error> {
        let (start, passed) = (self.start, self.passed);
        if (old, new) != passed {
            self.hunks.push(Hunk {
                old: start.0 + passed.0..start.0 + old,
                new: start.1 + passed.1..start.1 + new,
            });
        }
        self.passed = (old + len, new + len);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that the hunks lead from `old` to `new`, and counts the items that they take out.
    fn taken_out(old: &[u64], new: &[u64], hunks: &[Hunk]) -> usize {
        let (mut result, mut copied) = (Vec::<u64>::new(), 0);
        for hunk in hunks {
            result.extend(&old[copied..hunk.old.start]);
            assert_eq!(result.len(), hunk.new.start);
            result.extend(&new[hunk.new.clone()]);
            copied = hunk.old.end;
        }
        result.extend(&old[copied..]);
        assert_eq!(result, new);
        hunks.iter().map(|hunk| hunk.old.len()).sum()
    }

    #[test]
    fn a_much_reordered_list_is_cut_at_anchors_and_loses_little_by_it() {
        for seed in 0..8 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let old: Vec<u64> =
                (100..6100).map(|key| if key % 10 == 0 { rng.u64(..20) } else { key }).collect();
            let mut new = old.clone();
            rng.shuffle(&mut new[rng.clone().usize(..2000)..4000 + 250 * seed as usize]);
            new.retain(|key| key % 97 != 0);
            new.insert(3000, 7000);

            let cut = between_anchors(&old, &new, &Hunk::whole(&old, &new)).unwrap();
            let fewest = taken_out(&old, &new, &closest(&old, &new, Hunk::whole(&old, &new)));
            assert!((fewest..fewest + fewest / 20).contains(&taken_out(&old, &new, &cut)));
            assert_eq!(hunks(&old, &new), cut);
        }
    }

    #[test]
    fn a_few_moves_in_a_long_list_get_the_closest_match() {
        let old: Vec<u64> = (0..5000).collect();
        let mut new = old.clone();
        new.rotate_left(FEW_MOVES);
        assert_eq!(between_anchors(&old, &new, &Hunk::whole(&old, &new)), None);
        assert_eq!(taken_out(&old, &new, &hunks(&old, &new)), FEW_MOVES);
    }

    #[test]
    fn a_reversed_list_is_cut_at_an_anchor_however_many_items_are_gone() {
        let new: Vec<u64> = (0..2000).rev().collect();
        for gone in [0, 5000] {
            let old: Vec<u64> = (0..2000 + gone).collect();
            let cut = between_anchors(&old, &new, &Hunk::whole(&old, &new)).unwrap();
            assert_eq!(taken_out(&old, &new, &cut), old.len() - 1);
        }
    }

    #[test]
    fn only_a_list_of_many_repeats_goes_to_myers() {
        let [distinct, repeats] = [100, 2].map(|kinds| Vec::from_iter((0..100).map(|n| n % kinds)));
        assert_eq!(algorithm_for(&distinct, &distinct), Algorithm::Hunt);
        assert_eq!(algorithm_for(&repeats, &repeats), Algorithm::Myers);
    }

    #[test]
    fn an_anchor_that_crossed_many_repeats_is_not_kept_in_their_place() {
        let (first, second): (Vec<u64>, Vec<u64>) = ((10..1020).collect(), (2000..4000).collect());
        let repeats = [0; 3000];
        let old = [&first[..], &second, &[1], &repeats, &[2]].concat();
        let new = [&second[..], &first, &repeats, &[1], &[3]].concat();
        assert_eq!(Anchors::of(&old, &new).moved, first.len());
        assert_eq!(between_anchors(&old, &new, &Hunk::whole(&old, &new)), None);
        assert!(taken_out(&old, &new, &hunks(&old, &new)) < repeats.len());
    }
}
