//! Which items of three versions of a list are one and the same.

use foldhash::{HashMap, HashSet};

use super::compare::alike;
use super::gap;
use super::rows::{Addition, Rows};
use super::versions::{Side, Versions};
use crate::diagnostic::Diagnostic;
use crate::value::matching::{Origin, origins};
use crate::value::{
    Identity, IdentityKeys, Naming, Node, fingerprint, match_items, members_by_key,
};

/// Members are the same if their keys are. Fails on a repeated key.
pub(super) fn members(
    objects: Versions<Option<Node<'_>>>,
) -> Result<Rows, (&'static str, Diagnostic)> {
    let members = objects.zip(super::NAMES.into()).map(|(object, name)| {
        object.map_or(Ok(Default::default()), members_by_key).map_err(|found| (name, found))
    });
    let members = members.transpose()?;
    let origins = Side::BOTH
        .map(|side| members[side].keys().map(|key| members.base.get_index_of(key)).collect());
    let mut rows = Rows::new(members.base.len(), origins);
    for Addition { index, .. } in rows.additions(Side::Ours) {
        let key = members.ours.get_index(index).map(|(key, _)| key);
        if let Some(theirs) = key.and_then(|key| members.theirs.get_index_of(key)) {
            rows.share(index, theirs);
        }
    }
    Ok(rows)
}

/// Elements are matched with the base's, and then our additions with theirs. Only components are
/// `known_by_type` when they are new: two sides that each add a nameless sound mean two sounds.
pub(super) fn elements(
    items: &Versions<Vec<Node<'_>>>,
    keys: &IdentityKeys,
    known_by_type: bool,
) -> Rows {
    let matched = |side: Side| match_items(&items.base, &items[side], keys);
    let ours = matched(Side::Ours);
    let are_alike = items.ours.len() == items.theirs.len()
        && items.ours.iter().zip(&items.theirs).all(|(ours, theirs)| alike(*ours, *theirs));
    let theirs = if are_alike { ours.clone() } else { matched(Side::Theirs) };
    let origins = [
        without_false_pairs((&items.ours, &ours), (&items.theirs, &theirs)),
        without_false_pairs((&items.theirs, &theirs), (&items.ours, &ours)),
    ];
    let mut rows = Rows::new(items.base.len(), origins);
    let namings = Naming::ALL.into_iter().filter(|it| known_by_type || *it != Naming::Type);
    namings.for_each(|naming| share_by_identity(&mut rows, items, keys, naming));
    share_equals(&mut rows, |side, index| Some(fingerprint(items[side][index])));
    rows
}

/// An item that took a deleted one's place looks like a change of it. If the other side has added
/// that very item, it is an addition.
fn without_false_pairs(
    (items, origins): (&[Node<'_>], &[Origin]),
    (others, other_origins): (&[Node<'_>], &[Origin]),
) -> Vec<Option<usize>> {
    let added = others.iter().zip(other_origins).filter(|(_, origin)| **origin == Origin::New);
    let added: HashSet<u64> = added.map(|(item, _)| fingerprint(*item)).collect();
    let old = |(item, origin): (&Node<'_>, &Origin)| match origin {
        Origin::Paired(_) if !added.is_empty() && added.contains(&fingerprint(*item)) => None,
        origin => origin.old(),
    };
    items.iter().zip(origins).map(old).collect()
}

/// Additions are the same wherever they stand, if no other has their identity.
fn share_by_identity(
    rows: &mut Rows,
    items: &Versions<Vec<Node<'_>>>,
    keys: &IdentityKeys,
    naming: Naming,
) {
    let mut holders = HashMap::<Identity<'_>, Versions<Vec<usize>>>::default();
    for side in Side::BOTH {
        for Addition { index, .. } in rows.additions(side) {
            if let Some(identity) = keys.telling(items[side][index], naming) {
                holders.entry(identity).or_default()[side].push(index);
            }
        }
    }
    for holders in holders.into_values() {
        if let (&[ours], &[theirs]) = (&holders.ours[..], &holders.theirs[..])
            && keys.agree(items.ours[ours], items.theirs[theirs], Naming::Id) != Some(false)
        {
            rows.share(ours, theirs);
        }
    }
}

/// Additions at one place are the same if they have the same `key`.
pub(super) fn share_equals(rows: &mut Rows, key: impl Fn(Side, usize) -> Option<u64>) {
    let mut places = HashMap::<usize, Versions<(Vec<usize>, Vec<u64>)>>::default();
    for side in Side::BOTH {
        for Addition { index, place } in rows.additions(side) {
            let keyed = key(side, index).map(|key| (index, key));
            places.entry(place).or_default()[side].extend(keyed);
        }
    }
    for Versions { ours, theirs, .. } in places.into_values() {
        for (origin, theirs) in origins(&ours.1, &theirs.1, |_, _| vec![]).into_iter().zip(theirs.0)
        {
            if let Some(index) = origin.old() {
                rows.share(ours.0[index], theirs);
            }
        }
    }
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
