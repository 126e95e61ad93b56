//! Groups of values that must all come from one side, because a mix would fail `check`, or would lose or
//! double a moved record. The conflicts in a group become one.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::conflict::Conflict;
use super::versions::{Nodes, Side, Versions};
use crate::diagnostic::Diagnostic;

/// Why a mix of some values would be wrong.
#[derive(Clone)]
pub(super) enum Cause {
    /// It has this error of `check`.
    Error(Diagnostic),
    /// It loses or doubles a record that a side has moved.
    Move(Box<Conflict>),
}

#[derive(Clone, Default)]
pub(super) struct Ties {
    pub(super) causes: Vec<Cause>,
    /// For the offset of each tied value in a side, the indexes of its causes.
    values: Versions<BTreeMap<usize, Vec<usize>>>,
}

impl Ties {
    /// Each value is given by its offset in a side.
    pub(super) fn add(&mut self, cause: Cause, values: impl IntoIterator<Item = (Side, usize)>) {
        for (side, start) in values {
            self.values[side].entry(start).or_default().push(self.causes.len());
        }
        self.causes.push(cause);
    }

    /// The ties on a value and on all in it.
    pub(super) fn within(&self, nodes: Nodes<'_>) -> impl Iterator<Item = usize> {
        let sides = Side::BOTH.into_iter().filter(|_| !self.causes.is_empty());
        let values =
            sides.filter_map(move |side| Some(self.values[side].range(nodes[side]?.span())));
        values.flatten().flat_map(|(_, ties)| ties).copied()
    }

    /// Whether a side's value itself is tied.
    pub(super) fn holds(&self, nodes: Nodes<'_>) -> bool {
        Side::BOTH.into_iter().any(|side| {
            nodes[side].is_some_and(|node| self.values[side].contains_key(&node.start()))
        })
    }
}

/// The conflicts found so far. Those that turn out to share a tie become one.
#[derive(Default)]
pub(super) struct Conflicts {
    all: Vec<Conflict>,
    /// For each, an earlier one that it is a part of, or else itself.
    leaders: Vec<usize>,
    by_tie: HashMap<usize, usize>,
}

impl Conflicts {
    pub(super) fn add(&mut self, conflict: Conflict) -> usize {
        self.leaders.push(self.all.len());
        self.all.push(conflict);
        self.all.len() - 1
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn of_tie(&self, tie: usize) -> Option<usize> {
        self.by_tie.get(&tie).copied()
    }

    pub(super) fn tie(&mut self, tie: usize, conflict: usize) {
        let earlier = *self.by_tie.entry(tie).or_insert(conflict);
        self.join(earlier, conflict);
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|index| self.leader(index));
        self.leaders[a.max(b)] = a.min(b);
    }

    /// Makes all from `first` on one conflict, which is told as `conflict`.
    pub(super) fn replace_from(&mut self, first: usize, conflict: Conflict) {
        self.all[first] = conflict;
        (first..self.all.len()).for_each(|index| self.join(first, index));
    }

    /// The conflicts to report, and for each that was added its index among those.
    pub(super) fn finish(mut self) -> (Vec<Conflict>, Vec<usize>) {
        let (mut reported, mut indexes) = (Vec::new(), Vec::new());
        for (index, conflict) in std::mem::take(&mut self.all).into_iter().enumerate() {
            let leader = self.leader(index);
            indexes.push(if leader == index { reported.len() } else { indexes[leader] });
            reported.extend((leader == index).then_some(conflict));
        }
        (reported, indexes)
    }

    fn leader(&mut self, mut index: usize) -> usize {
        while self.leaders[index] != index {
            self.leaders[index] = self.leaders[self.leaders[index]];
            index = self.leaders[index];
        }
        index
    }
}
