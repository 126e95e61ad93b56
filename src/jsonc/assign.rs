//! L1: gives a value a new meaning by writing only the differences.

use foldhash::HashSet;

use super::{Content, Document, Node, NodeId, Slot};
use crate::diagnostic::Diagnostic;
use crate::value::matching::{Origin, origins};
use crate::value::{fingerprint, members_by_key, same};

/// Leftover elements pair up by likeness while there are at most this many pairs to weigh.
const MOST_PAIRS_WEIGHED: usize = 4096;

impl Document {
    /// Makes the value at `slot`, or the root, mean what `wanted` does.
    pub(crate) fn assign(
        &mut self,
        slot: Option<Slot>,
        wanted: Node<'_>,
    ) -> Result<(), Diagnostic> {
        let old = self.value_at(slot)?;
        let has_text_inside = || old.span().len() > 2;
        if same(old, wanted) {
            Ok(())
        } else if old.is_object() && wanted.is_object() && has_text_inside() {
            self.assign_members(old.id, wanted)
        } else if old.is_array() && wanted.is_array() && has_text_inside() {
            self.assign_elements(old.id, wanted)
        } else {
            self.replace_value(slot, Content::Value(wanted))
        }
    }

    /// New items go in before old ones go out, here and for arrays. A list that ran empty in
    /// between would close up and lose its layout.
    fn assign_members(&mut self, list: NodeId, wanted: Node<'_>) -> Result<(), Diagnostic> {
        let mut wanted = members_by_key(wanted)?;
        let old = members_by_key(self.node(list))?;
        let places: Vec<Option<usize>> =
            old.keys().map(|key| wanted.get_index_of(&**key)).collect();

        let mut gone = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let slot = Slot { list, index };
            match place {
                Some(place) => self.assign(Some(slot), wanted[*place].value)?,
                None => {
                    self.drop_line_end_comments(slot)?;
                    gone.push(slot);
                }
            }
        }
        let present: HashSet<usize> = places.into_iter().flatten().collect();
        for (_, (key, member)) in
            wanted.drain(..).enumerate().filter(|(place, _)| !present.contains(place))
        {
            self.push_item(list, Some(&key), Content::Value(member.value))?;
        }
        gone.into_iter().rev().try_for_each(|slot| self.remove_item(slot))
    }

    fn assign_elements(&mut self, list: NodeId, wanted: Node<'_>) -> Result<(), Diagnostic> {
        let wanted: Vec<Node<'_>> = wanted.items().collect();
        let old: Vec<Node<'_>> = self.node(list).items().collect();
        let origins = element_origins(&old, &wanted);
        let mut fates = vec![Origin::New; old.len()];

        let mut cuttings = Vec::new();
        for (&origin, &wanted) in origins.iter().zip(&wanted) {
            let Some(index) = origin.old() else { continue };
            fates[index] = origin;
            self.assign(Some(Slot { list, index }), wanted)?;
            if origin == Origin::Moved(index) {
                cuttings.push(self.cut(Slot { list, index })?);
            }
        }
        for index in (0..fates.len()).filter(|&index| fates[index] == Origin::New) {
            self.drop_line_end_comments(Slot { list, index })?;
        }

        // An arrival goes after the elements that leave from its place, and so under any comments
        // that they leave behind.
        let (mut cuttings, mut fates) = (cuttings.iter(), fates.into_iter().peekable());
        let (mut index, mut leaving) = (0, Vec::new());
        for next in origins.into_iter().zip(wanted).map(Some).chain([None]) {
            while let Some(fate) =
                fates.next_if(|fate| matches!(fate, Origin::New | Origin::Moved(_)))
            {
                leaving.push((Slot { list, index }, fate));
                index += 1;
            }
            let arrival = match next {
                Some((Origin::New, wanted)) => Some(Content::Value(wanted)),
                Some((Origin::Moved(_), _)) => cuttings.next().map(Content::Cutting),
                _ => None,
            };
            match arrival {
                Some(content) => drop(self.insert_item(Slot { list, index }, None, content)?),
                None => drop(fates.next()),
            }
            index += 1;
        }
        leaving.into_iter().rev().try_for_each(|(slot, fate)| match fate {
            Origin::Moved(_) => self.unlink(slot),
            _ => self.remove_item(slot),
        })
    }
}

fn element_origins(old: &[Node<'_>], new: &[Node<'_>]) -> Vec<Origin> {
    let [old_keys, new_keys] =
        [old, new].map(|nodes| nodes.iter().copied().map(fingerprint).collect::<Vec<_>>());
    let aligned = origins(&old_keys, &new_keys, |gone, fresh| {
        pair_by_likeness(gone, fresh, |from, to| likeness(old[from], new[to]))
    });

    // In a vector the position is the identity, so its numbers change in place, unless shifting
    // them is plainly less work.
    let is_vector =
        old.len() == new.len() && old.iter().chain(new).all(|node| node.as_f64().is_some());
    let in_place = old_keys.iter().zip(&new_keys).filter(|(old, new)| old != new).count();
    let shifted = aligned.iter().map(|origin| match origin {
        Origin::Kept(_) => 0,
        Origin::Paired(_) => 1,
        Origin::Moved(_) | Origin::New => 2,
    });
    if is_vector && in_place <= shifted.sum() {
        return (0..old.len()).map(Origin::Paired).collect();
    }
    aligned
}

/// How many members two objects share.
fn likeness(old: Node<'_>, new: Node<'_>) -> usize {
    let first_members = old.members().take(32);
    first_members
        .filter(|member| new.get(&member.key()).is_some_and(|value| same(member.value, value)))
        .count()
}

/// Pairs each index of the shorter list with one of the longer, in order, for the greatest total
/// likeness. So a record that changed is not taken for the one that was removed beside it.
fn pair_by_likeness(
    old: &[usize],
    new: &[usize],
    likeness: impl Fn(usize, usize) -> usize,
) -> Vec<(usize, usize)> {
    if old.len() == new.len() || old.len().saturating_mul(new.len()) > MOST_PAIRS_WEIGHED {
        return old.iter().copied().zip(new.iter().copied()).collect();
    }
    // `best[i][j]` is the number of pairs, and then the likeness, for `old[i..]` and `new[j..]`.
    let mut best = vec![vec![(0, 0); new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            let (pairs, total) = best[i + 1][j + 1];
            best[i][j] = (pairs + 1, total + likeness(old[i], new[j]))
                .max(best[i + 1][j])
                .max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut paired) = (0, 0, Vec::new());
    while i < old.len() && j < new.len() {
        let (pairs, total) = best[i + 1][j + 1];
        if best[i][j] == (pairs + 1, total + likeness(old[i], new[j])) {
            paired.push((old[i], new[j]));
            (i, j) = (i + 1, j + 1);
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    paired
}
