//! Records that a side has moved to another list.
//!
//! Such a record leaves its old list without a conflict, and its three versions are merged where it
//! arrives. That is sound only if it arrives exactly once, whoever wins the other conflicts. One
//! that does not is a conflict of its own.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::versions::{Nodes, Side, Versions};
use crate::matching::RecordPairs;
use crate::value::Node;

#[derive(Default)]
pub(super) struct Moves<'a> {
    /// Each record in every version that has it. Some may only seem to have moved.
    records: Vec<Nodes<'a>>,
    /// For the offset of a record in each version, its index.
    by_start: Versions<BTreeMap<usize, usize>>,
    /// How often each has been given a place since the last [`take_failed`](Self::take_failed).
    places: Vec<usize>,
    failed: Vec<bool>,
}

impl<'a> Moves<'a> {
    pub(super) fn of(pairs: [&RecordPairs<'a>; 2]) -> Self {
        let (mut moves, mut seen) = (Self::default(), HashSet::default());
        for base in pairs.iter().flat_map(|it| it.displaced()).filter(|it| seen.insert(it.id())) {
            let [ours, theirs] = pairs.map(|pairs| pairs.partner(0, base));
            let nodes = Nodes { base: Some(base), ours, theirs };
            for (by_start, node) in moves.by_start.each_mut().zip(nodes).all() {
                by_start.extend(node.map(|node| (node.start(), moves.records.len())));
            }
            moves.records.push(nodes);
        }
        (moves.places, moves.failed) = (vec![0; seen.len()], vec![false; seen.len()]);
        moves
    }

    pub(super) fn record(&self, index: usize) -> Nodes<'a> {
        self.records[index]
    }

    /// The moves of the items of a row.
    pub(super) fn at(&self, nodes: Nodes<'_>) -> Vec<usize> {
        let found = self.by_start.each().zip(nodes).all().into_iter();
        let found = found.filter(|_| !self.records.is_empty());
        let mut found =
            Vec::from_iter(found.filter_map(|(all, node)| all.get(&node?.start()).copied()));
        found.dedup();
        found
    }

    /// Those of the records inside a value of the base or of a side, in the order of its text.
    pub(super) fn inside(&self, side: Option<Side>, value: Option<Node<'_>>) -> Vec<usize> {
        let Some(value) = value.filter(|it| !self.records.is_empty() && it.is_container()) else {
            return Vec::new();
        };
        let span = value.span();
        self.by_start.get(side).range(span.start + 1..span.end).map(|(_, index)| *index).collect()
    }

    /// Whether every version of the record is one of these values or lies in it, so that taking one
    /// of the values neither loses nor doubles it.
    pub(super) fn stays_within(&self, index: usize, values: Nodes<'_>) -> bool {
        self.records[index].zip(values).all().into_iter().all(|(record, value)| {
            record.is_none_or(|record| value.is_some_and(|it| it.span().contains(&record.start())))
        })
    }

    /// Notes that the record has a place in the result. False if it had one already.
    pub(super) fn place(&mut self, index: usize) -> bool {
        self.places[index] += 1;
        self.places[index] == 1
    }

    pub(super) fn fail(&mut self, index: usize) {
        self.failed[index] = true;
    }

    /// Takes out the records that cannot be followed, and starts counting again for the others.
    pub(super) fn take_failed(&mut self) -> Vec<Nodes<'a>> {
        let mut failed = Vec::new();
        for (index, record) in self.records.iter_mut().enumerate() {
            let places = std::mem::take(&mut self.places[index]);
            let is_misplaced = places != 1 && record.ours.and(record.theirs).is_some();
            if std::mem::take(&mut self.failed[index]) || is_misplaced {
                for (by_start, node) in self.by_start.each_mut().zip(*record).all() {
                    node.map(|node| by_start.remove(&node.start()));
                }
                failed.push(std::mem::take(record));
            }
        }
        failed
    }
}
