//! Errors of `check` that only the merge has, and the values of each side that bring them about.

use foldhash::{HashMap, HashSet};

use super::assemble::Piece;
use super::ties::{Cause, Ties};
use super::versions::{Side, Versions};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::Map;
use crate::value::Node;

/// How many containers around an error to tie, in turn, until neither outcome has it.
/// The last is the whole text, and each side's has no error that it does not have.
pub(super) const CONTAINERS_TIED: [usize; 6] = [0, 1, 2, 3, 4, usize::MAX];

pub(super) fn errors(map: &Map) -> Vec<Diagnostic> {
    map.check_records().into_iter().filter(Diagnostic::is_error).collect()
}

/// Those of the `merged` findings that neither side has. One that has only changed its owner, as
/// when a faulty record is renamed, is not new.
pub(super) fn new_findings(
    merged: Vec<Diagnostic>,
    known: &Versions<Vec<Diagnostic>>,
) -> Vec<Diagnostic> {
    let mut counts = HashMap::<_, [usize; 4]>::default();
    for (version, errors) in
        [&known.base, &known.ours, &known.theirs, &merged].into_iter().enumerate()
    {
        errors.iter().for_each(|found| counts.entry(found.sameness()).or_default()[version] += 1);
    }
    let had: HashSet<_> = known
        .ours
        .iter()
        .chain(&known.theirs)
        .map(|it| (it.sameness(), it.owner(), it.part()))
        .collect();
    let is_new = |found: &&Diagnostic| {
        let [base, ours, theirs, merged] = counts[&found.sameness()];
        merged > ours.max(theirs).max((ours + theirs).saturating_sub(base))
            && !had.contains(&(found.sameness(), found.owner(), found.part()))
    };
    merged.iter().filter(is_new).cloned().collect()
}

/// The warnings among a merged map's new findings. They have no line, since markers and settled
/// conflicts move those.
pub(super) fn warnings(new: &[Diagnostic]) -> Vec<Diagnostic> {
    let hint = "neither side has this alone: look over the result with `dhmap check`";
    new.iter().filter(|it| !it.is_error()).map(|it| it.clone().nowhere().with_hint(hint)).collect()
}

/// An error, and what it can be traced to.
pub(super) struct TracedError {
    error: Diagnostic,
    /// The offset in one side of each value that holds it, from the root inwards.
    holders: Vec<(Side, usize)>,
    /// The same for the values elsewhere that it is about: a slot, or the other uses of an id.
    related: Vec<(Side, usize)>,
    /// What could be at fault if those are not.
    remote: Vec<(Side, usize)>,
}

impl TracedError {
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

    /// Ties the values that bring the error about, out to `reach` containers around it.
    pub(super) fn tie(&self, ties: &mut Ties, reach: usize) {
        let holder = self.holders.get(self.holders.len().saturating_sub(1).saturating_sub(reach));
        let remote = self.remote.iter().filter(|_| reach > 0);
        let values = holder.into_iter().chain(&self.related).chain(remote);
        ties.add(Cause::Error(self.error.clone()), values.copied());
    }
}
