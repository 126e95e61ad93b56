//! The members of two versions of an object: by key, and then those that were renamed.

use foldhash::{HashMap, HashSet};

use super::likeness::{ALL, Features, MOST_PAIRS};
use super::{Matches, Origin};
use crate::value::{IdentityKeys, Members, fingerprint};

/// A member that keeps its key is `Kept` wherever it stands, and one that is renamed is `Paired`.
pub(crate) fn match_members(old: &Members<'_>, new: &Members<'_>) -> Matches {
    let by_key = new.keys().map(|key| old.get_index_of(&**key).map_or(Origin::New, Origin::Kept));
    let mut found = Matches { origins: by_key.collect(), ..Matches::default() };
    let is_fresh = |to: &usize| found.origins[*to] == Origin::New && new[*to].value.is_container();
    let fresh = Vec::from_iter((0..new.len()).filter(is_fresh));
    if fresh.is_empty() {
        return found;
    }
    let (mut gone, mut changed) = (Vec::new(), Vec::new());
    for (from, (key, was)) in old.iter().enumerate().filter(|(_, it)| it.1.value.is_container()) {
        match new.get(&**key) {
            None => gone.push(from),
            Some(now) if was.value.is_object() && was.value.text() != now.value.text() => {
                changed.push(from);
            }
            Some(_) => {}
        }
    }

    let mut by_value = HashMap::<u64, [Vec<usize>; 2]>::default();
    for (version, members, indexes) in [(0, old, &gone), (1, new, &fresh)] {
        for &index in indexes {
            by_value.entry(fingerprint(members[index].value)).or_default()[version].push(index);
        }
    }
    // An object that stands under a new key, and another under its old one, may have been renamed.
    let is_copied = |from: &usize| by_value.contains_key(&fingerprint(old[*from].value));
    found.guessed.extend(changed.into_iter().filter(is_copied));

    let mut left = [Vec::new(), Vec::new()];
    for [from, to] in by_value.into_values() {
        match (&from[..], &to[..]) {
            (&[from], &[to]) => found.origins[to] = Origin::Paired(from),
            _ => left.iter_mut().zip([from, to]).for_each(|(left, more)| left.extend(more)),
        }
    }
    by_likeness([old, new], left, &mut found);
    found
}

/// A member is another's new version if neither is mostly the same as any third.
fn by_likeness(objects: [&Members<'_>; 2], [gone, fresh]: [Vec<usize>; 2], found: &mut Matches) {
    if gone.len().saturating_mul(fresh.len()) > MOST_PAIRS {
        return found.guessed.extend(gone);
    }
    let keys = IdentityKeys::default();
    let features =
        |version: usize, index: usize| Features::of(objects[version][index].value, &keys);
    let (old, new) =
        (gone.iter().map(|at| features(0, *at)), fresh.iter().map(|at| features(1, *at)));
    let (new, mut alike) = (Vec::from_iter(new), Vec::new());
    for (from, old) in gone.iter().zip(old) {
        let others = fresh.iter().zip(&new).filter(|(_, new)| 2 * old.likeness(new) > ALL);
        alike.extend(others.map(|(to, _)| [*from, *to]));
    }
    let mut seen = HashSet::default();
    let ends = alike.iter().flat_map(|pair| [(0, pair[0]), (1, pair[1])]);
    let contested: HashSet<_> = ends.filter(|end| !seen.insert(*end)).collect();
    for [from, to] in alike {
        match contested.contains(&(0, from)) || contested.contains(&(1, to)) {
            true => found.guessed.push(from),
            false => found.origins[to] = Origin::Paired(from),
        }
    }
}
