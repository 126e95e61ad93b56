//! Sets the items of three versions of a list side by side, as the matcher pairs each side with the
//! base. It finds what both sides have added, and the rows that cannot be merged with certainty.

use foldhash::{HashMap, HashSet};

use super::compare::ListComments;
use super::gap;
use super::rows::{Addition, Rows};
use super::versions::{Nodes, Side, Versions, WhyByLines};
use crate::matching::{Arrays, MatchBy, Matches, Origin, RecordPairs, match_members};
use crate::value::{
    Identity, IdentityKeys, Members, Naming, Node, fingerprint, members_by_key, same,
};

/// Why some rows have to come from one side together.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    /// One side has changed or else replaced an item, and the other has changed it.
    Replaced,
    /// The items can be matched in more than one way, and the way matters.
    Unknown,
    /// Both sides have added items at one place, and only some are the same.
    Overlap,
    /// The sides give one member two keys, or two members one key.
    Keys,
}

pub(super) struct LinedUp {
    pub(super) rows: Rows,
    pub(super) doubts: Vec<(Doubt, Vec<usize>)>,
}

/// Three versions of a list.
pub(super) struct Lists<'a, 'l> {
    pub(super) lists: Nodes<'a>,
    pub(super) items: &'l Versions<Vec<Node<'a>>>,
    pub(super) comments: &'l ListComments<'a>,
}

impl Lists<'_, '_> {
    /// Fails on a repeated key.
    pub(super) fn members(&self) -> Result<LinedUp, WhyByLines> {
        let members = self.lists.zip(super::NAMES.into()).map(|(object, name)| {
            object.map_or(Ok(Members::default()), members_by_key).map_err(|found| (name, found))
        });
        let members = members.transpose()?;
        let matches = Side::BOTH.map(|side| match_members(&members.base, &members[side]));
        let mut rows = Rows::new(members.base.len(), matches.each_ref().map(old_indexes));
        let mut doubts = self.guesses(&rows, &matches, Doubt::Unknown);
        for (ours, key) in members.ours.keys().enumerate() {
            let (row, theirs) = (rows.sequences.ours[ours], members.theirs.get_index_of(key));
            let their_row = theirs.map(|theirs| rows.sequences.theirs[theirs]);
            let key_in =
                |members: &Members<'_>, at: Option<usize>| Some(members[at?].key().into_owned());
            match theirs.zip(their_row.filter(|other| *other != row)) {
                Some((theirs, other)) if row.min(other) >= members.base.len() => {
                    rows.share(ours, theirs)
                }
                Some((_, other)) => doubts.push((Doubt::Keys, vec![row, other])),
                None if matches!(matches[0].origins[ours], Origin::Paired(_))
                    && rows.rows[row].theirs.is_some() =>
                {
                    let keys = members.each().zip(rows.rows[row]).map(|(all, at)| key_in(all, at));
                    doubts.extend(keys.changer().is_none().then(|| (Doubt::Keys, vec![row])));
                }
                None => {}
            }
        }
        Ok(LinedUp { rows, doubts })
    }

    /// `key` is the one that the array stands under.
    pub(super) fn elements(
        &self,
        key: Option<&str>,
        keys: &IdentityKeys,
        records: [&RecordPairs<'_>; 2],
    ) -> LinedUp {
        let items = self.items.each().map(Vec::as_slice);
        let match_by = MatchBy::certain(&items.all());
        let mut matches =
            [(Side::Ours, records[0]), (Side::Theirs, records[1])].map(|(side, records)| {
                let comments = |version| self.comments.by_item([None, Some(side)][version]);
                let (items, records) = ([items.base, items[side]], Some(records));
                Arrays {
                    items,
                    key,
                    keys,
                    match_by,
                    records,
                    comments: &comments,
                    is_reusable: &|_| false,
                }
                .matches()
            });
        if match_by != MatchBy::Index {
            self.part_false_pairs(&mut matches, match_by);
        }
        let mut rows = Rows::new(items.base.len(), matches.each_ref().map(old_indexes));

        // Two sides that each add a nameless sound mean two sounds, but two colliders are one.
        let by_type = key.is_some_and(|key| keys.holds_components(key));
        let namings =
            Vec::from_iter(Naming::ALL.into_iter().filter(|it| by_type || *it != Naming::Type));
        let keys = keys.in_list(key);
        namings.iter().for_each(|naming| self.share_by_identity(&mut rows, &keys, *naming));
        let is_named = |item| namings.iter().any(|naming| keys.read(item, *naming).is_some());
        let overlaps = self.share_runs(&mut rows, is_named);

        let mut doubts = self.unknown_stretches(&rows, &matches);
        doubts.extend(self.guesses(&rows, &matches, Doubt::Replaced).into_iter().chain(overlaps));
        LinedUp { rows, doubts }
    }

    /// An item that took a deleted one's place looks like a change of it. It is an addition if the
    /// other side has added that very item. A name is known by its text alone, so it is one too
    /// unless the other side has left the old name alone, or has put yet another in its place.
    fn part_false_pairs(&self, matches: &mut [Matches; 2], match_by: MatchBy) {
        let parted = [(0, Side::Ours), (1, Side::Theirs)].map(|(own, side)| {
            let others = self.items[side.other()].iter().zip(&matches[1 - own].origins).enumerate();
            let (mut added, mut fates) = (HashSet::default(), HashMap::default());
            for (index, (item, origin)) in others {
                match origin.old() {
                    None => _ = added.insert(fingerprint(*item)),
                    Some(old) if match_by == MatchBy::Value => {
                        _ = fates.insert(old, (index, *origin))
                    }
                    Some(_) => {}
                }
            }
            let is_false = |to: usize, from: usize| {
                let item = self.items[side][to];
                let stands = || match fates.get(&from) {
                    Some(&(at, Origin::Kept(_))) => !self.is_touched(side.other(), from, at),
                    Some(&(at, Origin::Paired(_))) => !same(item, self.items[side.other()][at]),
                    _ => false,
                };
                (match_by == MatchBy::Value && !stands())
                    || (!added.is_empty() && added.contains(&fingerprint(item)))
            };
            let guessed = HashSet::from_iter(&matches[own].guessed);
            let pairs = matches[own]
                .origins
                .iter()
                .enumerate()
                .filter_map(|(to, it)| Some((to, it.old()?)));
            let changed = pairs.filter(|(to, from)| match match_by {
                MatchBy::Value => guessed.contains(from),
                _ => !added.is_empty() && !same(self.items.base[*from], self.items[side][*to]),
            });
            Vec::from_iter(changed.filter(|(to, from)| is_false(*to, *from)).map(|(to, _)| to))
        });
        for (matches, parted) in matches.iter_mut().zip(parted) {
            parted.into_iter().for_each(|to| matches.origins[to] = Origin::New);
            matches.guessed.retain(|_| match_by != MatchBy::Value);
        }
    }

    /// Additions are the same wherever they stand, if no other has their identity.
    fn share_by_identity(&self, rows: &mut Rows, keys: &IdentityKeys, naming: Naming) {
        let mut holders = HashMap::<Identity<'_>, Versions<Vec<usize>>>::default();
        for side in Side::BOTH {
            for Addition { index, .. } in rows.additions(side) {
                if let Some(identity) = keys.best_identity(self.items[side][index], naming) {
                    holders.entry(identity).or_default()[side].push(index);
                }
            }
        }
        for holders in holders.into_values() {
            if let (&[ours], &[theirs]) = (&holders.ours[..], &holders.theirs[..])
                && keys.agree(self.items.ours[ours], self.items.theirs[theirs], Naming::Id)
                    != Some(false)
            {
                rows.share(ours, theirs);
            }
        }
    }

    /// Equal runs that both sides have added at one place are one. Returns those that have only some
    /// items in common.
    fn share_runs<'n>(
        &'n self,
        rows: &mut Rows,
        is_named: impl Fn(Node<'n>) -> bool,
    ) -> Vec<(Doubt, Vec<usize>)> {
        let mut overlaps = Vec::new();
        for runs in rows.additions_by_place() {
            let mut runs = runs.zip(self.items.each()).map(|(run, items)| {
                Vec::from_iter(run.into_iter().map(|index| (index, fingerprint(items[index]))))
            });
            let prints = runs.each().map(|run| HashSet::from_iter(run.iter().map(|it| it.1)));
            for side in Side::BOTH {
                let is_common = |print| prints[side.other()].contains(&print);
                runs[side]
                    .retain(|&(at, print)| is_common(print) || !is_named(self.items[side][at]));
            }
            if runs.ours.iter().map(|it| it.1).eq(runs.theirs.iter().map(|it| it.1)) {
                runs.ours.iter().zip(&runs.theirs).for_each(|(a, b)| rows.share(a.0, b.0));
            } else if !prints.ours.is_disjoint(&prints.theirs) {
                let both = runs.zip(rows.sequences.each()).all().into_iter();
                let both = both.flat_map(|(run, rows)| run.into_iter().map(|it| rows[it.0]));
                overlaps.push((Doubt::Overlap, both.collect()));
            }
        }
        overlaps
    }

    /// The rows that the matcher has guessed at for one side, and that the other has not left alone.
    fn guesses(
        &self,
        rows: &Rows,
        matches: &[Matches; 2],
        doubt: Doubt,
    ) -> Vec<(Doubt, Vec<usize>)> {
        let [ours, theirs] =
            matches.each_ref().map(|it| HashSet::from_iter(it.guessed.iter().copied()));
        let matters = |row: &usize| {
            let (side, at) =
                (if ours.contains(row) { Side::Ours } else { Side::Theirs }, rows.rows[*row]);
            match (at[side], at[side.other()]) {
                (None, None) => false,
                (Some(_), None) => true,
                (_, Some(other)) => self.is_touched(side.other(), *row, other),
            }
        };
        let mut found = Vec::from_iter(ours.symmetric_difference(&theirs).copied().filter(matters));
        found.sort_unstable();
        found.into_iter().map(|row| (doubt, vec![row])).collect()
    }

    /// Each stretch between two certain items in which one side's items are not known, and the other
    /// side has changed one of them or added any.
    fn unknown_stretches(&self, rows: &Rows, matches: &[Matches; 2]) -> Vec<(Doubt, Vec<usize>)> {
        let unknown = [(0, Side::Ours), (1, Side::Theirs)].map(|(own, side)| {
            let [old, new] = &matches[own].unknown;
            HashSet::from_iter(new.iter().map(|at| rows.sequences[side][*at]).chain(old.clone()))
        });
        if unknown.iter().all(HashSet::is_empty) {
            return Vec::new();
        }
        let is_bound = |row: &usize| rows.stays(*row) && unknown.iter().all(|it| !it.contains(row));
        let [base, ours, theirs] = rows.sequences.each().map(|it| it.split(is_bound)).all();
        let stretches = base.zip(ours).zip(theirs).map(|((base, ours), theirs)| Versions {
            base,
            ours,
            theirs,
        });
        let is_disputed = |stretch: &Versions<&[usize]>| {
            let clashes = |(unknown, other): (&HashSet<usize>, Side)| {
                let mut at_stake =
                    stretch.base.iter().filter(|row| unknown.contains(row)).peekable();
                let is_changed = |row: &usize| {
                    rows.rows[*row][other].is_none_or(|at| self.is_touched(other, *row, at))
                        || rows.has_arrived(other, *row)
                };
                at_stake.peek().is_some()
                    && (at_stake.any(is_changed)
                        || stretch[other].iter().any(|row| rows.has_arrived(other, *row)))
            };
            let is_agreed = |row: &usize| {
                let at = rows.rows[*row];
                at.ours
                    .zip(at.theirs)
                    .is_some_and(|(a, b)| same(self.items.ours[a], self.items.theirs[b]))
            };
            unknown.iter().zip([Side::Theirs, Side::Ours]).any(clashes)
                && !(stretch.ours == stretch.theirs && stretch.ours.iter().all(is_agreed))
        };
        stretches.filter(is_disputed).map(|it| (Doubt::Unknown, it.all().concat())).collect()
    }

    /// Whether a side has changed what an item of the base means, its key, or a comment of it.
    fn is_touched(&self, side: Side, in_base: usize, index: usize) -> bool {
        let (was, is) = (self.items.base[in_base], self.items[side][index]);
        let key = |list: Option<Node<'_>>, at| Some(list?.member_at(at)?.key().into_owned());
        !same(was, is)
            || gap::comments(&was.text()) != gap::comments(&is.text())
            || key(self.lists.base, in_base) != key(self.lists[side], index)
            || self.comments.on(None, in_base) != self.comments.on(Some(side), index)
    }
}

fn old_indexes(matches: &Matches) -> Vec<Option<usize>> {
    matches.origins.iter().map(|origin| origin.old()).collect()
}

/// For each row, whether a side has put it below what stood between its neighbours in the base,
/// such as a banner or a blank line. It then belongs with the next item, not with the previous.
pub(super) fn below_dividers(rows: &Rows, lists: Versions<Option<Node<'_>>>) -> Vec<bool> {
    let mut is_below = vec![false; rows.rows.len()];
    let Some(base) = lists.base else { return is_below };
    let whole_lines =
        |list: Node<'_>, gap: usize| gap::whole_lines(&list.source.buffer.slice(list.gap(gap)));
    for (side, list) in Side::BOTH.into_iter().filter_map(|side| Some((side, lists[side]?))) {
        let (sequence, mut start) = (&rows.sequences[side], 0);
        for run in sequence.split(|row| !rows.has_arrived(side, *row)) {
            let base_gap = sequence[..start].last().map_or(0, |previous| previous + 1);
            if !run.is_empty()
                && let Some(divider) = whole_lines(base, base_gap).first()
            {
                let holds = |gap: &usize| whole_lines(list, start + gap).contains(divider);
                let above = (0..=run.len()).rfind(holds).unwrap_or(run.len());
                run[above..].iter().for_each(|row| is_below[*row] = true);
            }
            start += run.len() + 1;
        }
    }
    is_below
}
