//! The habits of order: where a new key stands, and when a key is renamed where it stands.

use std::cell::LazyCell;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::place::Place;
use super::precedents::{Precedents, habit, nearest};
use crate::matching::{Origin, match_members, origins};
use crate::value::{Members, Node, fingerprint, same};

/// Fewer keys than this may be sorted by chance.
const FEWEST_SORTED: usize = 5;
/// So many keys of an object are looked at.
const MOST_KEYS: usize = 64;

/// The index for a new member: where the precedents have its key, or in its place among sorted
/// keys, or last.
pub(crate) fn of_key(object: Node<'_>, key: &str) -> usize {
    let len = object.len();
    if len == 0 {
        return len;
    }
    let by_precedents = || (len <= MOST_KEYS).then(|| in_precedents(object, key))?;
    let by_sorting = |fold| (len >= FEWEST_SORTED).then(|| among_sorted(object, key, fold))?;
    by_precedents().or_else(|| by_sorting(false)).or_else(|| by_sorting(true)).unwrap_or(len)
}

fn in_precedents(object: Node<'_>, key: &str) -> Option<usize> {
    let place = Place::in_list(object, object.len(), Some(key));
    let (precedents, path) = (Precedents::around(&place), place.path_to_list());
    let has_key = |other: Node<'_>| other.members().take(MOST_KEYS).any(|member| member.is(key));
    let mut others: Vec<Node<'_>> =
        precedents.cousins(&path, &has_key).iter().map(|it| it.value).collect();
    if others.len() < 2 {
        let near = precedents.surroundings().iter().map(|(it, _)| it.value);
        others.extend(
            near.filter(|it| has_key(*it) && others.iter().all(|known| known.id != it.id))
                .collect::<Vec<_>>(),
        );
    }
    let vote = |other: &Node<'_>| {
        let index = |member| object.members().position(|own| own.has_key_of(member));
        let members = || other.members().take(MOST_KEYS);
        let before = members().take_while(|member| !member.is(key)).filter_map(index).last();
        before
            .map(|index| index + 1)
            .or_else(|| members().any(|it| index(it).is_some()).then_some(0))
    };
    habit(others.iter().filter_map(vote))
}

fn among_sorted(object: Node<'_>, key: &str, ignores_case: bool) -> Option<usize> {
    let fold = |key: &str| if ignores_case { key.to_lowercase() } else { key.to_owned() };
    let key_at = |index| object.member_at(index).map(|member| fold(&member.key()));
    let (wanted, len) = (Some(fold(key)), object.len());
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        if key_at(middle) < wanted { low = middle + 1 } else { high = middle }
    }
    let spread = (0..len).step_by(len.div_ceil(MOST_KEYS / 4));
    let near = nearest(low, 0, len).take(if len <= MOST_KEYS { len } else { MOST_KEYS / 4 });
    let mut sample: Vec<usize> = spread.chain(near).collect();
    sample.sort_unstable();
    sample.into_iter().map(key_at).is_sorted().then_some(low)
}

/// The members that an object has once it means what `new` does: for each its index in `new`, and
/// which old member it is. Those that stay keep their order.
pub(crate) fn of_members(
    object: Node<'_>,
    old: &Members<'_>,
    new: &Members<'_>,
) -> Vec<(usize, Origin)> {
    let kept: Vec<Option<usize>> = new.keys().map(|key| old.get_index_of(&**key)).collect();
    if kept.iter().flatten().is_sorted() {
        // The replacing value is in the file's order, so it says where its new keys stand.
        let old_keys: Vec<u64> = (0..old.len() as u64).collect();
        let fresh = |(at, kept): (usize, &Option<usize>)| kept.unwrap_or(old.len() + at) as u64;
        let new_keys: Vec<u64> = kept.iter().enumerate().map(fresh).collect();
        let matched = LazyCell::new(|| match_members(old, new).origins);
        let renamed = |gone: &[usize], fresh: &[usize]| renames([old, new], &matched, gone, fresh);
        return origins(&old_keys, &new_keys, renamed).into_iter().enumerate().collect();
    }
    let placed = kept.into_iter().enumerate().map(|(at, kept)| match kept {
        Some(index) => ((index, true), (at, Origin::Kept(index))),
        None => ((of_key(object, &new[at].key()), false), (at, Origin::New)),
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, member)| member).collect()
}

/// The members that are renamed where they stand: those that have been `matched`, and those whose
/// value comes again under a new key, which saves writing it anew.
fn renames(
    [old, new]: [&Members<'_>; 2],
    matched: &[Origin],
    gone: &[usize],
    fresh: &[usize],
) -> Vec<(usize, usize)> {
    let mut by_value = HashMap::<u64, VecDeque<usize>>::default();
    for &index in gone {
        by_value.entry(fingerprint(old[index].value)).or_default().push_back(index);
    }
    let mut next = 0;
    let rename = |&to: &usize| {
        let equal = || {
            let waiting = by_value.get_mut(&fingerprint(new[to].value))?;
            let from = std::iter::from_fn(|| waiting.pop_front()).find(|from| *from >= next)?;
            same(old[from].value, new[to].value).then_some(from)
        };
        let is_near = |from: &usize| *from >= next && gone.binary_search(from).is_ok();
        let from = matched[to].old().filter(is_near).or_else(equal)?;
        next = from + 1;
        Some((from, to))
    };
    fresh.iter().filter_map(rename).collect()
}
