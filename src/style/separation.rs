//! Chooses whether a new item of a list goes on the same line as the one before, on the next line, or
//! below a blank line. It follows the items that the list has.

use super::precedents::{Precedents, habit, nearest};
use super::spacing::{self, Spacing};
use crate::value::Node;

/// So many items are looked at to find the rows, and so many gaps are asked for the rest.
const MOST_IN_ROWS: usize = 260;
const MOST_ASKED: usize = 6;

/// How a new item is set off from the one before it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Separation {
    SameLine,
    NextLine,
    /// With the space that the list's blank lines have on them.
    AfterBlank(String),
}

/// How the list would set off a new item at `index`, if it shows a habit.
pub(super) fn separation(
    list: Node<'_>,
    index: usize,
    is_list: bool,
    precedents: &Precedents<'_, '_>,
) -> Option<Separation> {
    let len = list.len();
    if len == 1 {
        let second = second_item(list, precedents)?;
        return Some(if second.breaks() { Separation::NextLine } else { Separation::SameLine });
    }
    let gaps = || nearest(index, 0, len).filter(|gap| *gap > 0).take(MOST_ASKED);
    let breaks = || gaps().map(|gap| spacing::starts_line(list, gap));
    if breaks().all(|breaks| breaks) {
        // Where long items are set apart, short ones often are not.
        let is_long = |gap: &usize| list.item(*gap).is_some_and(Node::is_container);
        let like = gaps().filter(|gap| is_long(gap) == is_list);
        let blanks: Vec<Option<String>> =
            like.filter_map(|gap| spacing::blank_line(list, gap)).collect();
        return match habit(blanks.iter().map(Option::is_some)) {
            Some(true) => Some(Separation::AfterBlank(
                habit(blanks.into_iter().flatten()).unwrap_or_default(),
            )),
            _ => (len > 2 || list.is_array()).then_some(Separation::NextLine),
        };
    }
    if list.is_array()
        && index > 0
        && let Some(row) = row_len(list, index)
    {
        let starts_row = |item: &usize| *item == 0 || spacing::starts_line(list, *item);
        let is_full = (index.saturating_sub(row - 1)..index).rfind(starts_row).is_none();
        return Some(if is_full { Separation::NextLine } else { Separation::SameLine });
    }
    // An object that has several members on a line groups them by what they mean.
    habit(breaks()).filter(|breaks| !breaks && list.is_array()).map(|_| Separation::SameLine)
}

/// An only item shows nothing, so the lists that open and close in the same way are asked.
pub(super) fn second_item(list: Node<'_>, precedents: &Precedents<'_, '_>) -> Option<Spacing> {
    let ends = |list: Node<'_>| [0, usize::MAX].map(|index| spacing::starts_line(list, index));
    if list.is_object() || ends(list) == [true; 2] && list.item(0)?.is_object() {
        return None;
    }
    let path = precedents.place.path_to_list();
    let cousins = precedents
        .cousins(&path, &|it| it.is_array() && it.item(1).is_some() && ends(it) == ends(list));
    habit(cousins.iter().filter_map(|it| spacing::before_item(it.value, 1)))
}

/// How many items the rows near `index` have, if that is a habit and more than one.
pub(super) fn row_len(list: Node<'_>, index: usize) -> Option<usize> {
    let first = index.saturating_sub(MOST_IN_ROWS);
    let end = list.len().min(index + MOST_IN_ROWS);
    let is_edge =
        |item: &usize| *item == 0 || *item == list.len() || spacing::starts_line(list, *item);
    let edges: Vec<usize> = (first..=end).filter(is_edge).collect();
    let mut rows: Vec<&[usize]> = edges.windows(2).collect();
    rows.sort_by_key(|row| row[0].abs_diff(index));
    habit(rows.iter().map(|row| row[1] - row[0])).filter(|len| *len > 1)
}
