//! Comparisons of values in different versions.

use std::cell::{LazyCell, OnceCell};
use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use super::gap;
use super::plan::PLACES;
use super::rows::{Row, Rows};
use super::versions::{Nodes, Side, Versions};
use crate::jsonc::Document;
use crate::map::Map;
use crate::syntax::Kind;
use crate::value::{Node, Slot, members_by_key, same};

/// Whether `value` has all that two outcomes of a merge agree on.
pub(super) fn fits(value: Node<'_>, [ours, theirs]: [Node<'_>; 2]) -> bool {
    if same(ours, theirs) {
        return same(value, ours);
    }
    match [value, ours, theirs].map(|it| (it.kind(), members_by_key(it))) {
        [(Kind::Object, Ok(own)), (Kind::Object, Ok(ours)), (Kind::Object, Ok(theirs))] => {
            own.keys().chain(ours.keys()).all(|key| match (ours.get(key), theirs.get(key)) {
                (Some(a), Some(b)) => {
                    own.get(key).is_some_and(|it| fits(it.value, [a.value, b.value]))
                }
                (a, b) => a.or(b).is_some(),
            })
        }
        [(Kind::Array, _), (Kind::Array, _), (Kind::Array, _)] => {
            let [own, ours, theirs] = [value, ours, theirs].map(|it| Vec::from_iter(it.items()));
            if own.len() == ours.len() && own.len() == theirs.len() {
                return (0..own.len()).all(|at| fits(own[at], [ours[at], theirs[at]]));
            }
            // The ends that the two share are the value's too, as far as it can be told which they are.
            let is_agreed = |(a, b): &(&Node<'_>, &Node<'_>)| same(**a, **b);
            let start = ours.iter().zip(&theirs).take_while(is_agreed).count();
            let end = ours.iter().rev().zip(theirs.iter().rev()).take_while(is_agreed).count();
            let shorter = ours.len().min(theirs.len());
            let (start, end) = (start.min(shorter - end), end.min(shorter - start));
            own.len() >= start + end
                && own.iter().zip(&ours).take(start).all(|it| is_agreed(&it))
                && own.iter().rev().zip(ours.iter().rev()).take(end).all(|it| is_agreed(&it))
        }
        [(_, own), ..] => own.is_ok(),
    }
}

/// A value, or the lack of one, that is equal to those that it is the [`same`] as.
#[derive(Clone, Copy)]
pub(super) struct Meaning<'a>(pub(super) Option<Node<'a>>);

impl PartialEq for Meaning<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Some(a), Some(b)) => same(a, b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

/// Whether `value` holds a comment that none of the `others` does.
pub(super) fn has_own_comment(value: Node<'_>, others: &[Option<Node<'_>>]) -> bool {
    let comments = |node: Node<'_>| gap::comments(&node.text());
    value.has_comments() && {
        let known: HashSet<String> = others.iter().copied().flatten().flat_map(comments).collect();
        comments(value).iter().any(|comment| !known.contains(comment))
    }
}

/// The words of an item's leading comments, and of its trailing ones.
pub(super) fn comments_on(document: &Document, slot: Slot) -> [Option<String>; 2] {
    let at = |place| document.comment_at(Some(slot), place).ok().flatten();
    PLACES.map(at)
}

/// The comments between the items of a list, and after its keys.
pub(super) struct ListComments<'a> {
    maps: &'a Versions<Map>,
    lists: Nodes<'a>,
    /// How often each stands there.
    counts: OnceCell<HashMap<String, Versions<usize>>>,
}

impl<'a> ListComments<'a> {
    pub(super) fn of(maps: &'a Versions<Map>, lists: Nodes<'a>) -> Self {
        Self { maps, lists, counts: OnceCell::new() }
    }

    /// The comments of each item that has any, in the base or in a side.
    pub(super) fn by_item(&self, side: Option<Side>) -> Vec<(usize, String)> {
        let all = self.lists.get(side).map(|list| self.maps.get(side).document().comments_in(list));
        all.into_iter().flatten().filter_map(|(index, text)| Some((index?, text))).collect()
    }

    /// The words of the comments beside one item.
    pub(super) fn on(&self, side: Option<Side>, index: usize) -> [Option<String>; 2] {
        let slot = self.lists.get(side).map(|list| list.slot(index));
        slot.map(|slot| comments_on(self.maps.get(side).document(), slot)).unwrap_or_default()
    }

    /// Whether a side has written a comment on an item. One that a neighbour left to it is not new.
    pub(super) fn is_new_on(&self, side: Side, row: Row) -> bool {
        let (Some(list), Some(index)) = (self.lists[side], row[side]) else { return false };
        let known = row.base.map(|index| self.on(None, index)).unwrap_or_default();
        let comments = self.on(Some(side), index);
        let is_written = |comment: String| self.change(side, &comment).is_gt();
        let mut gaps = comments.iter().zip(index..);
        after_key(list, index).any(is_written)
            || gaps.any(|(comment, gap)| {
                comment.is_some() && !known.contains(comment) && in_gap(list, gap).any(is_written)
            })
    }

    /// For each row, whether one side has removed its item and kept all comments around it, as a JSON
    /// Patch does. Comments that have passed to an item which that side added come with that one.
    pub(super) fn are_left(&self, rows: &Rows) -> Vec<bool> {
        let on_additions = Side::BOTH.map(|side| {
            LazyCell::new(move || {
                let all = rows.additions(side).into_iter().map(|it| self.on(Some(side), it.index));
                HashSet::from_iter(all.filter(|comments| comments.iter().any(Option::is_some)))
            })
        });
        let are_left = |row: &Row| {
            let (side, passed) = match (row.ours, row.theirs) {
                (None, Some(_)) => (Side::Ours, &on_additions[0]),
                (Some(_), None) => (Side::Theirs, &on_additions[1]),
                _ => return false,
            };
            self.lists.base.zip(row.base).is_some_and(|(list, index)| {
                let mut around = up_to_value(list, index).chain(in_gap(list, index + 1)).peekable();
                around.peek().is_some()
                    && around.all(|comment| self.change(side, &comment).is_ge())
                    && !passed.contains(&self.on(None, index))
            })
        };
        rows.rows.iter().map(are_left).collect()
    }

    /// Whether a side has more of a comment than the base, or fewer.
    fn change(&self, side: Side, comment: &str) -> Ordering {
        let counts = self.counts.get_or_init(|| self.count())[comment];
        counts[side].cmp(&counts.base)
    }

    fn count(&self) -> HashMap<String, Versions<usize>> {
        let mut counts = HashMap::<String, [usize; 3]>::default();
        for (version, list) in self.lists.all().into_iter().enumerate() {
            let gaps = list.into_iter().flat_map(|list| (0..=list.len()).map(move |at| (list, at)));
            for comment in gaps.flat_map(|(list, index)| up_to_value(list, index)) {
                counts.entry(comment).or_default()[version] += 1;
            }
        }
        counts.into_iter().map(|(comment, counts)| (comment, counts.into())).collect()
    }
}

fn up_to_value(list: Node<'_>, index: usize) -> impl Iterator<Item = String> {
    in_gap(list, index).chain(after_key(list, index))
}

fn in_gap(list: Node<'_>, gap: usize) -> impl Iterator<Item = String> {
    gap::comments(&list.source.buffer.slice(list.gap(gap))).into_iter()
}

/// The comments between a member's key and its value.
pub(super) fn after_key(list: Node<'_>, index: usize) -> impl Iterator<Item = String> {
    let gap = list.member_at(index).map_or(0..0, |it| it.key_span().end..it.value.start());
    gap::comments(&list.source.buffer.slice(gap)).into_iter()
}
