//! Errors of `check` that only the merge has, and the values of each side that bring them about.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::assemble::Piece;
use super::decide::Nodes;
use super::versions::{Side, Versions};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::Map;
use crate::value::Node;

/// How many containers around an error to suspect, in turn, until neither outcome has it.
/// The last is the whole text, and each side's has no error that it does not have.
pub(super) const REACHES: [usize; 6] = [0, 1, 2, 3, 4, usize::MAX];

pub(super) fn errors(map: &Map) -> Vec<Diagnostic> {
    map.check().into_iter().filter(Diagnostic::is_error).collect()
}

/// Those of the `merged` findings that neither side has. One that has only changed its owner, as
/// when a faulty record is renamed, is not new.
pub(super) fn new_findings(
    merged: Vec<Diagnostic>,
    known: &Versions<Vec<Diagnostic>>,
) -> Vec<Diagnostic> {
    fn kind(found: &Diagnostic) -> (Code, &str) {
        (found.code(), found.message())
    }
    let mut counts = HashMap::<_, [usize; 4]>::default();
    for (version, errors) in
        [&known.base, &known.ours, &known.theirs, &merged].into_iter().enumerate()
    {
        errors.iter().for_each(|found| counts.entry(kind(found)).or_default()[version] += 1);
    }
    let had: HashSet<_> = known
        .ours
        .iter()
        .chain(&known.theirs)
        .map(|it| (kind(it), it.owner(), it.part()))
        .collect();
    let is_new = |found: &&Diagnostic| {
        let [base, ours, theirs, merged] = counts[&kind(found)];
        merged > ours.max(theirs).max((ours + theirs).saturating_sub(base))
            && !had.contains(&(kind(found), found.owner(), found.part()))
    };
    merged.iter().filter(is_new).cloned().collect()
}

/// An error, and what it can be traced to.
pub(super) struct Trail {
    error: Diagnostic,
    /// The offset in one side of each value that holds it, from the root inwards.
    holders: Vec<(Side, usize)>,
    /// The same for the values elsewhere that it is about: a slot, or the other uses of an id.
    related: Vec<(Side, usize)>,
    /// What could be at fault if those are not.
    remote: Vec<(Side, usize)>,
}

impl Trail {
    /// Follows an error of the `merged` map back to the versions that its `pieces` came from.
    pub(super) fn of(
        error: Diagnostic,
        merged: &Map,
        pieces: &[Piece],
        maps: &Versions<Map>,
    ) -> Self {
        let offset = error.location().map_or(0, |place| place.range().start);
        let (mut holders, mut node) = (Vec::new(), merged.document().root());
        let mut source: Option<(Side, Node<'_>)> = None;
        loop {
            if let Ok(at) = pieces.binary_search_by_key(&node.start(), |piece| piece.start) {
                let (side, id) = pieces[at].source;
                source = Some((side, maps[side].document().node(id)));
            }
            holders.extend(source.map(|(side, value)| (side, value.start())));
            let index = node.index_at(offset);
            let Some(item) = node.item(index).filter(|_| node.start() < offset) else { break };
            (node, source) =
                (item, source.and_then(|(side, list)| Some((side, list.item(index)?))));
        }

        let (mut related, mut remote) = (Vec::new(), Vec::new());
        let id = merged.record_at(offset).and_then(|record| record.id());
        for side in Side::BOTH {
            let (map, place) = (&maps[side], |value: Node<'_>| (side, value.start()));
            let (root, layout) = (map.document().root(), map.layout());
            if error.code() == Code::UnknownMaterial {
                let slots = root.get(&layout.materials_key);
                related.extend(
                    slots.zip(node.as_str()).and_then(|(all, name)| all.get(&name)).map(place),
                );
                remote.extend(slots.into_iter().chain(root.get(&layout.inherits_key)).map(place));
            } else if let (Code::DuplicateId, Some(id)) = (error.code(), &id) {
                let ids = map.records_with_id(id).filter_map(|it| it.node.get(&layout.id_key));
                related.extend(ids.map(place));
            }
        }
        Self { error, holders, related, remote }
    }
}

/// Values that have to come from one side together, since a mix of them has an error.
#[derive(Default)]
pub(super) struct Suspects {
    errors: Vec<Diagnostic>,
    /// For the offset of each such value in a side, the index of its error.
    values: Versions<BTreeMap<usize, usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct Suspicion {
    pub(super) error: usize,
    /// Whether it is the value itself, and not something in it.
    pub(super) is_whole: bool,
}

impl Suspects {
    /// Errors that share a value are taken as one.
    pub(super) fn of(trails: &[Trail], reach: usize) -> Self {
        let mut suspects = Self::default();
        for Trail { error, holders, related, remote } in trails {
            let holder = holders.get(holders.len().saturating_sub(1).saturating_sub(reach));
            let values =
                holder.into_iter().chain(related).chain(remote.iter().filter(|_| reach > 0));
            let shared =
                values.clone().find_map(|(side, at)| suspects.values[*side].get(at).copied());
            let index = shared.unwrap_or(suspects.errors.len());
            suspects.errors.extend(shared.is_none().then(|| error.clone()));
            for (side, at) in values {
                suspects.values[*side].entry(*at).or_insert(index);
            }
        }
        suspects
    }

    pub(super) fn error(&self, index: usize) -> &Diagnostic {
        &self.errors[index]
    }

    /// The suspicion on a value, or else on something in it.
    pub(super) fn within(&self, nodes: Nodes<'_>) -> Option<Suspicion> {
        let in_side = |side: Side| {
            let span = nodes[side].filter(|_| !self.errors.is_empty())?.span();
            let (at, error) = self.values[side].range(span.clone()).next()?;
            Some(Suspicion { error: *error, is_whole: *at == span.start })
        };
        Side::BOTH.into_iter().filter_map(in_side).min_by_key(|it| !it.is_whole)
    }
}
