//! The shortest ways from one list to another, by deleting, adding and changing items.
//!
//! All shortest ways lie between the one that deletes as early as it can and the one that adds as
//! early as it can. So a pair that these two share is in every one.

/// What a deletion or an addition costs. A change costs at most as much.
pub(super) const STEP: u32 = 64;

const DELETE: u8 = 1;
const PAIR: u8 = 2;
const ADD: u8 = 4;

/// An old index and a new one.
type Pair = (usize, usize);

pub(super) struct Alignment {
    /// Those of one shortest way, in order.
    pub(super) pairs: Vec<Pair>,
    /// The old and the new items that another shortest way treats otherwise.
    pub(super) unknown: [Vec<usize>; 2],
}

/// `cost` is that of changing an old item into a new one, if that can be. No table of more than
/// `most_cells` is filled. If it would take one, the pairs are a guess and all items are unknown.
pub(super) fn align(
    lens: [usize; 2],
    most_cells: usize,
    cost: impl Fn(usize, usize) -> Option<u32>,
) -> Alignment {
    let (mut slack, mut table) = (2, None);
    while let Some(wider) = Table::fill(lens, slack, most_cells, &cost) {
        if wider.holds_all_shortest {
            let [early, late] = [[DELETE, PAIR, ADD], [ADD, PAIR, DELETE]].map(|it| wider.way(it));
            let unknown = disputed([&early, &late], lens);
            return Alignment { pairs: wider.way([PAIR, DELETE, ADD]), unknown };
        }
        (slack, table) = (4 * slack, Some(wider));
    }
    let in_order = || (0..lens[0].min(lens[1])).filter_map(|at| cost(at, at).and(Some((at, at))));
    let pairs = table.map_or_else(|| in_order().collect(), |it| it.way([PAIR, DELETE, ADD]));
    Alignment { pairs, unknown: lens.map(|len| (0..len).collect()) }
}

/// For each two indexes near the diagonal, the steps that start a shortest way to the ends.
struct Table {
    lens: [usize; 2],
    /// How far the new index may lag behind the old one.
    lag: usize,
    width: usize,
    steps: Vec<u8>,
    holds_all_shortest: bool,
}

impl Table {
    /// A way may stray from the diagonal by `slack` more than the lengths force it to.
    fn fill(
        lens @ [old, new]: [usize; 2],
        slack: usize,
        most_cells: usize,
        cost: impl Fn(usize, usize) -> Option<u32>,
    ) -> Option<Self> {
        let slack = slack.min(old).min(new);
        let (lag, lead) = (old.saturating_sub(new) + slack, new.saturating_sub(old) + slack);
        let width = (lag + lead).min(new) + 1;
        let mut steps = vec![0; width.checked_mul(old + 1).filter(|cells| *cells <= most_cells)?];
        let (mut below, mut row) = (vec![u64::MAX; new + 2], vec![u64::MAX; new + 2]);
        for from in (0..=old).rev() {
            let band = from.saturating_sub(lag)..=(from + lead).min(new);
            row[band.end() + 1] = u64::MAX;
            for to in band.clone().rev() {
                let change = (from < old && to < new).then(|| cost(from, to)).flatten();
                let ways = [
                    (DELETE, below[to].saturating_add(STEP.into())),
                    (PAIR, change.map_or(u64::MAX, |it| below[to + 1].saturating_add(it.into()))),
                    (ADD, row[to + 1].saturating_add(STEP.into())),
                ];
                let least = ways[0].1.min(ways[1].1).min(ways[2].1);
                row[to] = if [from, to] == lens { 0 } else { least };
                let shortest = ways.iter().filter(|way| way.1 == least).map(|way| way.0);
                steps[from * width + to - band.start()] = shortest.sum();
            }
            std::mem::swap(&mut below, &mut row);
        }
        let least_outside = (old.abs_diff(new) + 2 * slack + 2) as u64 * u64::from(STEP);
        let holds_all_shortest = below[0] < least_outside;
        Some(Self { lens, lag, width, steps, holds_all_shortest })
    }

    /// The pairs of the shortest way that takes the first of these steps wherever it can.
    fn way(&self, preferred: [u8; 3]) -> Vec<Pair> {
        let (mut from, mut to, mut pairs) = (0, 0, Vec::new());
        while from < self.lens[0] && to < self.lens[1] {
            let steps = self.steps[from * self.width + to - from.saturating_sub(self.lag)];
            let step = preferred.into_iter().find(|step| steps & step != 0).unwrap_or(DELETE);
            pairs.extend((step == PAIR).then_some((from, to)));
            from += usize::from(step != ADD);
            to += usize::from(step != DELETE);
        }
        pairs
    }
}

/// The items between two pairs that both ways have, wherever either has another pair.
fn disputed([first, second]: [&[Pair]; 2], lens: [usize; 2]) -> [Vec<usize>; 2] {
    let (mut unknown, mut start, mut passed) = ([Vec::new(), Vec::new()], (0, 0), (0, 0));
    let shared = first.iter().enumerate().filter_map(|(at, pair)| {
        second.binary_search(pair).ok().map(|in_second| (*pair, (at, in_second)))
    });
    for (pair, at) in shared.chain([((lens[0], lens[1]), (first.len(), second.len()))]) {
        if at != passed {
            unknown[0].extend(start.0..pair.0);
            unknown[1].extend(start.1..pair.1);
        }
        (start, passed) = ((pair.0 + 1, pair.1 + 1), (at.0 + 1, at.1 + 1));
    }
    unknown
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The cost and the pairs of each shortest way, by trying all.
    fn every_way(old: &[u8], new: &[u8], at: Pair) -> (usize, BTreeSet<Vec<Pair>>) {
        let (Some(a), Some(b)) = (old.get(at.0), new.get(at.1)) else {
            return (old.len() - at.0 + new.len() - at.1, [Vec::new()].into());
        };
        let tries = [(1, 0), (0, 1), (1, 1)].map(|step| {
            let (cost, ways) = every_way(old, new, (at.0 + step.0, at.1 + step.1));
            let first = (step == (1, 1)).then_some(at);
            let ways = ways.into_iter().map(move |way| first.into_iter().chain(way).collect());
            (cost + usize::from(first.is_none() || a != b), ways)
        });
        let least = tries.iter().map(|it| it.0).min().unwrap();
        (least, tries.into_iter().filter(|it| it.0 == least).flat_map(|it| it.1).collect())
    }

    #[test]
    fn a_pair_is_known_exactly_if_every_shortest_way_has_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [old, new] =
                [(); 2].map(|()| Vec::from_iter((0..rng.u8(..7)).map(|_| rng.u8(..3))));
            let cost = |from: usize, to: usize| Some(STEP * u32::from(old[from] != new[to]));
            let Alignment { mut pairs, unknown } = align([old.len(), new.len()], 1000, cost);
            let ways = every_way(&old, &new, (0, 0)).1;
            assert!(ways.contains(&pairs), "{old:?} {new:?}");
            let mut in_all = pairs.clone();
            in_all.retain(|pair| ways.iter().all(|way| way.contains(pair)));
            pairs.retain(|pair| !unknown[0].contains(&pair.0));
            assert_eq!(pairs, in_all, "{old:?} {new:?}");
        }
    }

    #[test]
    fn a_long_list_needs_only_a_band_and_too_wide_a_one_is_all_unknown() {
        let cost = |from: usize, to: usize| Some(STEP * u32::from(from + from / 500 * 20 != to));
        let found = align([1000, 1020], 30_000, cost);
        assert_eq!((found.pairs[999], found.unknown), ((999, 1019), [vec![], vec![]]));
        assert_eq!(align([1000, 1020], 10_000, cost).unknown[0].len(), 1000);
    }
}
