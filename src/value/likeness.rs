//! Pairs the items that neither an identity nor an equal meaning has matched.

use super::{IdentityKeys, Naming, Node, same};

/// Items are weighed against each other while there are at most this many pairs.
const MOST_PAIRS_WEIGHED: usize = 4096;
/// So many of an object's members count towards its likeness.
const MOST_MEMBERS_WEIGHED: usize = 32;

/// How many members two objects share.
fn likeness(old: Node<'_>, new: Node<'_>) -> usize {
    let first_members = old.members().take(MOST_MEMBERS_WEIGHED);
    first_members
        .filter(|member| new.get(&member.key()).is_some_and(|value| same(member.value, value)))
        .count()
}

fn weighed_members(object: Node<'_>) -> usize {
    object.members().take(MOST_MEMBERS_WEIGHED).count()
}

/// Whether two objects say that they are different things. Another name or path with most else
/// unchanged is a rename; another id or `$type` never is.
pub(crate) fn are_strangers(old: Node<'_>, new: Node<'_>, keys: &IdentityKeys) -> bool {
    let said = |naming| Some((naming, keys.agree(old, new, naming)?));
    match Naming::ALL.into_iter().find_map(said) {
        None | Some((_, true)) => false,
        Some((Naming::Id | Naming::Type, false)) => true,
        Some((Naming::Name | Naming::Path, false)) => {
            let others = weighed_members(old) - 1;
            keys.agree(old, new, Naming::Type) == Some(false)
                || (others > 0 && 2 * likeness(old, new) <= others)
        }
    }
}

/// Pairs some of the `gone` indexes of the old list with some of the `fresh` ones of the new.
/// Two that are plainly each other's best match come first, and the rest pair up in order around
/// them. So a record that changed is not taken for the one that was removed beside it.
pub(super) fn pair_by_likeness(
    [old, new]: [&[Node<'_>]; 2],
    [gone, fresh]: [&[usize]; 2],
    may_pair: impl Fn(usize, usize) -> bool,
) -> Vec<(usize, usize)> {
    let pairs = gone.len().saturating_mul(fresh.len());
    if pairs == 1 || pairs > MOST_PAIRS_WEIGHED {
        let in_order = gone.iter().copied().zip(fresh.iter().copied());
        return in_order.filter(|&(from, to)| may_pair(from, to)).collect();
    }
    let weight = |from, to| may_pair(from, to).then(|| likeness(old[from], new[to]));
    let weights: Vec<Vec<Option<usize>>> =
        gone.iter().map(|&from| fresh.iter().map(|&to| weight(from, to)).collect()).collect();

    let best_match = |row: usize| {
        let column = sole_greatest(weights[row].iter().copied())?;
        let is_mutual = sole_greatest(weights.iter().map(|row| row[column])) == Some(row);
        let is_alike = 2 * weights[row][column]? >= weighed_members(old[gone[row]]).max(1);
        (is_mutual && is_alike).then_some((row, column))
    };
    let mut paired: Vec<(usize, usize)> = (0..gone.len()).filter_map(best_match).collect();
    let rows = between(gone.len(), paired.iter().map(|pair| pair.0));
    let columns = between(fresh.len(), paired.iter().map(|pair| pair.1));
    for (rows, columns) in rows.iter().zip(&columns) {
        paired.extend(pair_in_order(rows, columns, |row, column| weights[row][column]));
    }
    paired.into_iter().map(|(row, column)| (gone[row], fresh[column])).collect()
}

fn sole_greatest(weights: impl Iterator<Item = Option<usize>> + Clone) -> Option<usize> {
    let greatest = weights.clone().max()?;
    let mut holders = weights.enumerate().filter(|(_, weight)| *weight == greatest);
    holders.next().filter(|_| holders.next().is_none()).map(|(index, _)| index)
}

/// The stretches of `0..len` between the indexes that are `taken`.
fn between(len: usize, taken: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let (taken, all): (Vec<usize>, Vec<usize>) = (taken.collect(), (0..len).collect());
    all.split(|index| taken.contains(index)).map(<[usize]>::to_vec).collect()
}

/// As many pairs as there can be without crossing, and among those the greatest total weight.
/// Two that have no weight are no pair.
fn pair_in_order(
    old: &[usize],
    new: &[usize],
    weight: impl Fn(usize, usize) -> Option<usize>,
) -> Vec<(usize, usize)> {
    // `best[i][j]` is the number of pairs, and then their weight, for `old[i..]` and `new[j..]`.
    let mut best = vec![vec![(0, 0); new.len() + 1]; old.len() + 1];
    let with_pair = |best: &[Vec<(usize, usize)>], i: usize, j: usize| {
        let (pairs, total) = best[i + 1][j + 1];
        weight(old[i], new[j]).map(|weight| (pairs + 1, total + weight))
    };
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] =
                with_pair(&best, i, j).unwrap_or_default().max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j, mut paired) = (0, 0, Vec::new());
    while i < old.len() && j < new.len() {
        if Some(best[i][j]) == with_pair(&best, i, j) {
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
