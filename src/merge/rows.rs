//! Three lists side by side, and the order of the merged one. Nothing here knows what an item is.

use std::collections::BTreeMap;

use super::versions::{Side, Versions};
use crate::text::hunks;

/// One item, by its index in each list that has it.
pub(super) type Row = Versions<Option<usize>>;

/// Every item of three lists. The first rows are the base's items, in its order.
pub(super) struct Rows {
    pub(super) rows: Vec<Row>,
    /// The row of each item of each list.
    pub(super) sequences: Versions<Vec<usize>>,
    /// For each row, whether it stands where the base has it, and was neither moved nor added.
    stays: Versions<Vec<bool>>,
}

/// An item that one side has added.
#[derive(Clone, Copy)]
pub(super) struct Addition {
    pub(super) index: usize,
    /// How many items that stay on both sides come before it.
    pub(super) place: usize,
}

/// A side's item, on its way into the merged order.
#[derive(Clone, Copy)]
struct Candidate {
    row: usize,
    place: usize,
    /// How many of the base's items come before it, and whether what follows the last does too.
    rank: (usize, bool),
}

impl Rows {
    /// `origins` give the base's index for each item of ours, and of theirs.
    pub(super) fn new(base_len: usize, origins: [Vec<Option<usize>>; 2]) -> Self {
        let in_base = |index| Row { base: Some(index), ..Row::default() };
        let mut rows: Vec<Row> = (0..base_len).map(in_base).collect();
        let mut sequences =
            Versions { base: (0..base_len).collect(), ..Versions::<Vec<_>>::default() };
        for (side, origins) in Side::BOTH.into_iter().zip(origins) {
            for (index, origin) in origins.into_iter().enumerate() {
                let row = origin.unwrap_or(rows.len());
                rows.extend(origin.is_none().then(Row::default));
                rows[row][side] = Some(index);
                sequences[side].push(row);
            }
        }
        // Only items that all three have are compared, so that equal orders show equal moves.
        let shared = sequences.each().map(|sequence| {
            let is_shared = |row: &usize| rows[*row].all().iter().all(Option::is_some);
            sequence.iter().copied().filter(is_shared).collect::<Vec<_>>()
        });
        let stays =
            shared.each().map(|sequence| in_order(&shared.base, sequence, rows.len(), End::Front));
        Self { rows, sequences, stays }
    }

    /// A side's additions, less those that it shares with the other.
    pub(super) fn additions(&self, side: Side) -> Vec<Addition> {
        if self.rows.len() == self.sequences.base.len() {
            return Vec::new();
        }
        let is_own = |row: &Row| row.base.is_none() && row[side.other()].is_none();
        let placed = self.places(side).enumerate().filter(|(_, (row, _))| is_own(&self.rows[*row]));
        placed.map(|(index, (_, place))| Addition { index, place }).collect()
    }

    /// The indexes of both sides' additions, at each place where both have any.
    pub(super) fn additions_by_place(&self) -> Vec<Versions<Vec<usize>>> {
        let mut places = BTreeMap::<usize, Versions<Vec<usize>>>::new();
        for side in Side::BOTH {
            for Addition { index, place } in self.additions(side) {
                places.entry(place).or_default()[side].push(index);
            }
        }
        places.into_values().filter(|it| !it.ours.is_empty() && !it.theirs.is_empty()).collect()
    }

    /// Whether both sides have a row where the base has it.
    pub(super) fn stays(&self, row: usize) -> bool {
        self.stays.ours[row] && self.stays.theirs[row]
    }

    /// Makes one row of an addition of ours and one of theirs.
    pub(super) fn share(&mut self, ours: usize, theirs: usize) {
        let row = self.sequences.ours[ours];
        let emptied = std::mem::replace(&mut self.sequences.theirs[theirs], row);
        (self.rows[row].theirs, self.rows[emptied].theirs) = (Some(theirs), None);
    }

    /// Whether a side has added or moved this row.
    pub(super) fn has_arrived(&self, side: Side, row: usize) -> bool {
        let has_left_other =
            self.rows[row].base.is_some() && self.rows[row][side.other()].is_none();
        !self.stays[side][row] && !has_left_other
    }

    /// The merged order of every row that a side has. It keeps the moves of both, and where they
    /// clash those of `winner`. A row that `is_below` stands after the others of its place.
    pub(super) fn order(&self, winner: Side, is_below: &[bool]) -> Vec<usize> {
        let order = self.weave(winner, is_below, true);
        if self.keeps_moves(winner, &order) { order } else { self.weave(winner, is_below, false) }
    }

    /// Whether a side has moved any item.
    pub(super) fn has_moves(&self, side: Side) -> bool {
        self.shared(&self.sequences[side]).any(|row| !self.stays[side][row])
    }

    /// Those of some rows that all three lists have.
    pub(super) fn shared(&self, rows: &[usize]) -> impl Iterator<Item = usize> + Clone {
        rows.iter().copied().filter(|row| self.rows[*row].all().iter().all(Option::is_some))
    }

    /// Whether each two neighbours that a side has turned round are still so in `order`.
    fn keeps_moves(&self, side: Side, order: &[usize]) -> bool {
        let mut positions = vec![0; self.rows.len()];
        order.iter().enumerate().for_each(|(position, row)| positions[*row] = position);
        let rows = self.shared(&self.sequences[side]);
        rows.clone().zip(rows.skip(1)).all(|(a, b)| a < b || positions[a] < positions[b])
    }

    fn places(&self, side: Side) -> impl Iterator<Item = (usize, usize)> {
        self.sequences[side].iter().scan(0, |passed, &row| {
            let place = *passed;
            *passed += usize::from(self.stays(row));
            Some((row, place))
        })
    }

    fn candidates(&self, side: Side, is_below: &[bool]) -> Vec<Candidate> {
        let mut passed = 0;
        let candidate = |(row, place): (usize, usize)| {
            let has_arrived = self.has_arrived(side, row);
            let rank = if has_arrived { (passed, is_below[row]) } else { (row + 1, false) };
            passed = if self.stays[side][row] { row + 1 } else { passed.max(rank.0) };
            Candidate { row, place, rank }
        };
        self.places(side).map(candidate).collect()
    }

    /// Each side gives the rows whose place it decides. Those that both give hold the two in step.
    fn weave(&self, winner: Side, is_below: &[bool], loser_may_move: bool) -> Vec<usize> {
        let loser = winner.other();
        let mut lists = Versions::<Vec<Candidate>>::default();
        let mut places = Versions::from([(); 3]).map(|()| vec![None; self.rows.len()]);
        lists[winner] = self.candidates(winner, is_below);
        lists[winner].retain(|it| {
            let is_moved_by_loser = self.stays[winner][it.row] && !self.stays[loser][it.row];
            !(loser_may_move && is_moved_by_loser)
        });
        lists[winner].iter().for_each(|it| places[winner][it.row] = Some(it.place));
        lists[loser] = self.candidates(loser, is_below);
        lists[loser].retain(|it| {
            let is_moved_by_winner = self.stays[loser][it.row] && !self.stays[winner][it.row];
            !is_moved_by_winner && places[winner][it.row].is_none_or(|place| place == it.place)
        });
        lists[loser].iter().for_each(|it| places[loser][it.row] = Some(it.place));

        let is_in_both = |it: &Candidate| places.ours[it.row].and(places.theirs[it.row]).is_some();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.rows.len()]);
        let mut queues = lists.each().map(|list| list.iter().peekable());
        loop {
            let [ours, theirs] = Side::BOTH.map(|side| {
                while queues[side].next_if(|it| is_placed[it.row]).is_some() {}
                queues[side].peek().copied()
            });
            let next = match (ours, theirs) {
                (None, None) => return order,
                (Some(only), None) | (None, Some(only)) => only,
                (Some(ours), Some(theirs)) => {
                    let is_ours = match (is_in_both(ours), is_in_both(theirs)) {
                        (true, true) => winner == Side::Ours,
                        (false, false) => ours.rank <= theirs.rank,
                        (ours_waits, _) => !ours_waits,
                    };
                    if is_ours { ours } else { theirs }
                }
            };
            is_placed[next.row] = true;
            order.push(next.row);
        }
    }
}

/// The end from which two orders are compared. Of two items that have traded places either may be the one
/// that moved, and each end takes it for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Front,
    Back,
}

/// For each of `len` rows, whether it is among the most that `old` and `new` have in one order.
pub(super) fn in_order(old: &[usize], new: &[usize], len: usize, from: End) -> Vec<bool> {
    let mut stays = vec![false; len];
    new.iter().for_each(|row| stays[*row] = true);
    if old != new {
        let [old, new] = [old, new].map(|rows| {
            let keys = rows.iter().map(|row| *row as u64);
            if from == End::Front { Vec::from_iter(keys) } else { keys.rev().collect() }
        });
        let changed = hunks(&old, &new).into_iter().flat_map(|hunk| hunk.new);
        changed.for_each(|index| stays[new[index] as usize] = false);
    }
    stays
}
