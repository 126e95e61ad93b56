//! The elements of two versions of an array: by identity, and the rest as [`MatchBy`] says.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::alignment::{STEP, align};
use super::likeness::{ALL, Features, MOST_PAIRS, best_matches, hash};
use super::{Matches, Origin, RecordPairs, origins};
use crate::syntax::Kind;
use crate::value::{IdentityKeys, Naming, Node, fingerprint, is_numbers};

/// What the elements that have no identity are known by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MatchBy {
    /// An equal element is the same one, wherever it stands.
    Value,
    /// The list is a table or a grid, whose cells change where they stand.
    Index,
    /// The fewest deletions, additions and changes that lead from one list to the other.
    Alignment,
}

impl MatchBy {
    /// For a merge, which has to know what each side did.
    pub(crate) fn certain(versions: &[&[Node<'_>]]) -> Self {
        let are_names = |items: &&[Node<'_>]| {
            let mut seen = HashSet::default();
            items.iter().all(|item| item.as_str().is_some_and(|name| seen.insert(name)))
        };
        if versions.iter().all(are_names) {
            Self::Value
        } else if versions.windows(2).all(|pair| pair[0].len() == pair[1].len()) {
            Self::Index
        } else {
            Self::Alignment
        }
    }

    /// For an edit or a diff, which keep what they can. Only numbers are taken for a table.
    pub(crate) fn likeliest(old: Node<'_>, new: Node<'_>) -> Self {
        let is_table = old.len() == new.len() && is_numbers(old) && is_numbers(new);
        if is_table { Self::Index } else { Self::Value }
    }
}

/// Two versions of an array, the old one first.
pub(crate) struct Arrays<'a> {
    pub(crate) items: [&'a [Node<'a>]; 2],
    /// The key that the array stands under.
    pub(crate) key: Option<&'a str>,
    pub(crate) keys: &'a IdentityKeys,
    pub(crate) match_by: MatchBy,
    /// Those of the whole file, if the arrays lie in two versions of one.
    pub(crate) records: Option<&'a RecordPairs<'a>>,
    /// The comments of a version (0 or 1), each with the index of its element.
    pub(crate) comments: &'a dyn Fn(usize) -> Vec<(usize, String)>,
    /// Whether an old element's bytes may be made over into a different thing.
    pub(crate) is_reusable: &'a dyn Fn(usize) -> bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Partner {
    Open,
    At(u32),
    /// It has none in this list.
    None,
}

/// The work on two arrays.
struct Matcher<'a> {
    arrays: &'a Arrays<'a>,
    keys: &'a IdentityKeys,
    partners: [Vec<Partner>; 2],
    found: Matches,
}

impl Arrays<'_> {
    pub(crate) fn matches(&self) -> Matches {
        let keys = self.keys.in_list(self.key);
        let partners = self.items.map(|items| vec![Partner::Open; items.len()]);
        let mut matcher =
            Matcher { arrays: self, keys: &keys, partners, found: Matches::default() };
        matcher.by_identity();
        let origins = match self.match_by {
            MatchBy::Value => matcher.by_value(),
            MatchBy::Index | MatchBy::Alignment => matcher.by_place(),
        };
        Matches { origins, ..matcher.found }
    }
}

impl<'a> Matcher<'a> {
    fn by_identity(&mut self) {
        let Arrays { items, records, key, match_by, .. } = *self.arrays;
        for (version, records) in [0, 1].into_iter().zip(records.into_iter().cycle()) {
            for (index, item) in Vec::from_iter(self.open_objects(version)) {
                let Some(partner) = records.partner(version, item) else { continue };
                match items[1 - version].binary_search_by_key(&partner.start(), |it| it.start()) {
                    Ok(to) if version == 0 => self.pair(index, to),
                    _ => self.partners[version][index] = Partner::None,
                }
            }
        }
        // Where it has to be certain, only a component is known by its type.
        let by_type =
            match_by == MatchBy::Value || key.is_some_and(|it| self.keys.holds_components(it));
        for naming in Naming::ALL.into_iter().filter(|it| by_type || *it != Naming::Type) {
            let identities = |version| {
                let objects = self.open_objects(version);
                objects.filter_map(|(index, item)| {
                    Some((index, self.keys.best_identity(item, naming)?))
                })
            };
            for (from, to) in sole_pairs([0, 1].map(identities)) {
                if self.keys.agree(items[0][from], items[1][to], Naming::Id) != Some(false) {
                    self.pair(from, to);
                }
            }
        }
    }

    fn by_value(&mut self) -> Vec<Origin> {
        let [old, new] = self.numbers(|version, index| fingerprint(self.item(version, index)));
        origins(&old, &new, |gone, fresh| {
            let is_open = |version: usize, at: &usize| self.partners[version][*at] == Partner::Open;
            let gone = Vec::from_iter(gone.iter().copied().filter(|at| is_open(0, at)));
            let fresh = Vec::from_iter(fresh.iter().copied().filter(|at| is_open(1, at)));
            let pairs = self.line_up([&gone, &fresh], MOST_PAIRS + 8 * (gone.len() + fresh.len()));
            self.found.guessed.extend(pairs.iter().map(|pair| pair.0));
            self.found.unknown.iter_mut().for_each(Vec::clear);
            pairs
        })
    }

    fn by_place(&mut self) -> Vec<Origin> {
        self.by_evidence();
        let is_in_step = |(index, pair): (usize, (&Partner, &Partner))| match pair {
            (Partner::At(to), _) => *to as usize == index,
            (old, new) => old == new,
        };
        let [old, new] = &self.partners;
        if self.arrays.match_by == MatchBy::Index && old.iter().zip(new).enumerate().all(is_in_step)
        {
            return (0..old.len()).map(|index| self.at_index(index)).collect();
        }

        let known = self.partners[0].iter().enumerate().filter_map(|(from, it)| match it {
            Partner::At(to) => Some((from, *to as usize)),
            _ => None,
        });
        // Items that keep their order bound the others. If they do not, nothing tells where those were.
        let mut bounds = Vec::from_iter(known);
        let is_reordered = !bounds.is_sorted_by_key(|pair| pair.1);
        bounds.retain(|_| !is_reordered);
        let mut start = (0, 0);
        for end in bounds.into_iter().chain([(old.len(), new.len())]) {
            let [gone, fresh] =
                [(0, start.0..end.0), (1, start.1..end.1)].map(|(version, range)| {
                    Vec::from_iter(range.filter(|at| self.partners[version][*at] == Partner::Open))
                });
            let most_cells = (128 * (gone.len() + fresh.len())).max(1 << 22);
            for (from, to) in self.line_up([&gone, &fresh], most_cells) {
                if is_reordered && fingerprint(self.item(0, from)) != fingerprint(self.item(1, to))
                {
                    self.found.guessed.push(from);
                }
                self.pair(from, to);
            }
            start = (end.0 + 1, end.1 + 1);
        }
        let [old, new] = self.numbers(unique);
        origins(&old, &new, |_, _| Vec::new())
    }

    /// Pairs the elements that show where they went: by a comment, or as an object that no other is
    /// like.
    fn by_evidence(&mut self) {
        // An object whose id the other list lacks can only have become one that has none.
        let ids = [0, 1].map(|version| {
            let objects = self.open_objects(version);
            Vec::from_iter(
                objects.map(|(at, item)| (at, self.keys.read(item, Naming::Id).map(hash))),
            )
        });
        for version in [0, 1] {
            let others = HashSet::from_iter(ids[1 - version].iter().map(|it| it.1));
            for (at, id) in ids[version].iter().filter(|_| !others.contains(&None)) {
                if id.is_some() && !others.contains(id) {
                    self.partners[version][*at] = Partner::None;
                }
            }
        }
        if self.partners.iter().any(|partners| !partners.contains(&Partner::Open)) {
            return;
        }
        self.by_comments();

        let prints = [0, 1].map(|version| {
            Vec::from_iter(self.open_objects(version).map(|(at, item)| (at, fingerprint(item))))
        });
        let mut counts = HashMap::<u64, [usize; 2]>::default();
        for (version, prints) in prints.iter().enumerate() {
            prints.iter().for_each(|(_, print)| counts.entry(*print).or_default()[version] += 1);
        }
        let changed = [0, 1].map(|version| {
            let is_changed = |print| counts[print][version] == 1 && counts[print][1 - version] == 0;
            Vec::from_iter(prints[version].iter().filter(|it| is_changed(&it.1)).map(|it| it.0))
        });
        sole_pairs(prints.map(Vec::into_iter))
            .into_iter()
            .for_each(|(from, to)| self.pair(from, to));
        if self.arrays.match_by == MatchBy::Index
            && changed[0].len() * changed[1].len() <= MOST_PAIRS
        {
            let [old, new] = [0, 1].map(|version| self.features(version, &changed[version]));
            for (from, to) in best_matches(&Vec::from_iter(&old), &Vec::from_iter(&new)) {
                self.found
                    .guessed
                    .extend(old[from].may_be_another_than(&new[to]).then_some(changed[0][from]));
                self.pair(changed[0][from], changed[1][to]);
            }
        }
    }

    /// A comment can pass to a neighbour. So a pair that differs is a guess, unless the two are plainly
    /// each other's best match too.
    fn by_comments(&mut self) {
        let open = [0, 1].map(|version| Vec::from_iter(self.open_objects(version).map(|it| it.0)));
        let comments = [0, 1].map(|version| (self.arrays.comments)(version).into_iter());
        let mut differing = Vec::new();
        for (from, to) in sole_pairs(comments) {
            let is_open = [self.partners[0][from], self.partners[1][to]] == [Partner::Open; 2];
            let is_equal = fingerprint(self.item(0, from)) == fingerprint(self.item(1, to));
            if is_open && (is_equal || from != to) {
                differing.extend((!is_equal).then_some((from, to)));
                self.pair(from, to);
            }
        }
        if !differing.is_empty() && open[0].len() * open[1].len() <= MOST_PAIRS {
            let [old, new] = [0, 1].map(|version| self.features(version, &open[version]));
            let mut best = best_matches(&Vec::from_iter(&old), &Vec::from_iter(&new));
            best.retain(|(from, to)| !old[*from].may_be_another_than(&new[*to]));
            differing.retain(|pair| best.iter().all(|it| (open[0][it.0], open[1][it.1]) != *pair));
        }
        self.found.guessed.extend(differing.into_iter().map(|(from, _)| from));
    }

    fn at_index(&mut self, index: usize) -> Origin {
        let items = [0, 1].map(|version| self.item(version, index));
        match self.partners[0][index] {
            Partner::None => Origin::New,
            Partner::Open if items.iter().all(|it| it.kind() == Kind::Object) => {
                let [old, new] = items.map(|item| Features::of(item, self.keys));
                if old.is_another_than(&new) {
                    return Origin::New;
                }
                self.found.guessed.extend(old.may_be_another_than(&new).then_some(index));
                Origin::Paired(index)
            }
            _ => Origin::Paired(index),
        }
    }

    /// Pairs some old elements with some new ones. Two objects that are plainly each other's best
    /// match come first, so that one that changed is not taken for one that was deleted beside it.
    fn line_up(&mut self, indexes: [&[usize]; 2], most_cells: usize) -> Vec<(usize, usize)> {
        if indexes.iter().any(|indexes| indexes.is_empty()) {
            return Vec::new();
        }
        let [old, new] = [0, 1].map(|version| self.features(version, indexes[version]));
        let [old_prints, new_prints] = [0, 1].map(|version| {
            Vec::from_iter(indexes[version].iter().map(|at| fingerprint(self.item(version, *at))))
        });
        let cost = |from: usize, to: usize| match old[from].is_object {
            _ if old_prints[from] == new_prints[to] => Some(0),
            false => Some(STEP),
            true if old[from].is_another_than(&new[to]) => {
                (self.arrays.is_reusable)(indexes[0][from]).then_some(STEP)
            }
            true => Some(STEP - (STEP - 1) * old[from].likeness(&new[to]) / ALL),
        };

        let mut pairs = best_matches(&Vec::from_iter(&old), &Vec::from_iter(&new));
        let mut bounds =
            [0, 1].map(|it| Vec::from_iter(pairs.iter().map(|pair| [pair.0, pair.1][it])));
        bounds[1].sort_unstable();
        let ends = bounds[0].iter().copied().zip(bounds[1].iter().copied());
        let mut start = (0, 0);
        for end in ends.chain([(old.len(), new.len())]) {
            let lens = [end.0 - start.0, end.1 - start.1];
            let aligned = align(lens, most_cells, |from, to| cost(start.0 + from, start.1 + to));
            pairs.extend(aligned.pairs.iter().map(|(from, to)| (start.0 + from, start.1 + to)));
            for (version, start) in [(0, start.0), (1, start.1)] {
                let unknown =
                    aligned.unknown[version].iter().map(|at| indexes[version][start + at]);
                self.found.unknown[version].extend(unknown);
            }
            start = (end.0 + 1, end.1 + 1);
        }
        let renamed = pairs.iter().filter(|(from, to)| old[*from].may_be_another_than(&new[*to]));
        self.found.guessed.extend(renamed.map(|(from, _)| indexes[0][*from]));
        pairs.into_iter().map(|(from, to)| (indexes[0][from], indexes[1][to])).collect()
    }

    /// For each element a number, which is its partner's too. `open` gives that of one with none yet.
    fn numbers(&self, open: impl Fn(usize, usize) -> u64) -> [Vec<u64>; 2] {
        [0, 1].map(|version| {
            let number = |(index, partner): (usize, &Partner)| match *partner {
                Partner::At(other) => [index as u64, other.into()][version],
                Partner::Open => open(version, index),
                Partner::None => unique(version, index),
            };
            self.partners[version].iter().enumerate().map(number).collect()
        })
    }

    fn pair(&mut self, from: usize, to: usize) {
        (self.partners[0][from], self.partners[1][to]) =
            (Partner::At(to as u32), Partner::At(from as u32));
    }

    fn item(&self, version: usize, index: usize) -> Node<'a> {
        self.arrays.items[version][index]
    }

    fn features(&self, version: usize, indexes: &[usize]) -> Vec<Features> {
        indexes.iter().map(|index| Features::of(self.item(version, *index), self.keys)).collect()
    }

    fn open_objects(&self, version: usize) -> impl Iterator<Item = (usize, Node<'a>)> {
        let items = self.arrays.items[version].iter().copied().enumerate();
        items.filter(move |(at, item)| {
            self.partners[version][*at] == Partner::Open && item.is_object()
        })
    }
}

/// A number that no other element of either version has.
fn unique(version: usize, index: usize) -> u64 {
    (version as u64 + 1) << 32 | index as u64
}

/// The old and the new index of each key that one element of each version has, in order.
fn sole_pairs<K: Hash + Eq>(keyed: [impl Iterator<Item = (usize, K)>; 2]) -> Vec<(usize, usize)> {
    // For each version: how many elements have the key, and the last of them.
    let mut holders = HashMap::<K, [(usize, usize); 2]>::default();
    for (version, keyed) in keyed.into_iter().enumerate() {
        for (index, key) in keyed {
            let holder = &mut holders.entry(key).or_default()[version];
            *holder = (holder.0 + 1, index);
        }
    }
    let sole = holders.into_values().filter(|[old, new]| (old.0, new.0) == (1, 1));
    let mut pairs = Vec::from_iter(sole.map(|[old, new]| (old.1, new.1)));
    pairs.sort_unstable();
    pairs
}
