//! How the shown map differs from the baseline, for the records and parts that were touched.
//!
//! A mark is worked out when it is first asked for, and kept until its record is touched again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::keys::{self, Touch, Touched};
use crate::collider::{COLLIDER, OwnerKind, TYPE};
use crate::diff::{Change, OwnerDiff};
use crate::edit::Address;
use crate::map::{Layout, Map, Record};
use crate::value::{Member, Node, same};

/// The baseline, and the shown map.
type Maps<'a> = [&'a Map; 2];

#[derive(Debug, Default)]
pub(super) struct Marks {
    touched: BTreeMap<Address, OnceLock<Option<OwnerDiff>>>,
    /// The records that have been written anew. One that others have only passed by has not moved.
    rewritten: BTreeSet<Address>,
}

impl Marks {
    /// For two maps that may differ anywhere.
    pub(super) fn between(baseline: &Map, shown: &Map) -> Self {
        let mut marks = Self::default();
        if baseline.document().buffer() == shown.document().buffer() {
            return marks;
        }
        for (records, has_moved) in baseline.differing_records(shown) {
            for record in records.into_iter().flatten() {
                let Some(key) = keys::key_of(record.map, record.holder()) else { continue };
                // The key may have passed from one record to another.
                let found = [baseline, shown].map(|map| keys::find(map, &key));
                found.into_iter().flatten().for_each(|it| marks.add_with_parts(it.0));
                // A part that only one map has goes by the record's key in the other too.
                let both = keys::find_in_both([baseline, shown], &key).into_iter().flatten();
                let parts = both.flat_map(|(record, _)| record.overrides());
                let parts = parts.map(|(path, _)| Address::new(key.record(), Some(path)));
                marks.touched.extend(parts.map(|part| (part, OnceLock::new())));
                marks.rewritten.extend(has_moved.then_some(key));
            }
        }
        marks
    }

    pub(super) fn get(&self, key: &Address, maps: Maps<'_>) -> Option<&OwnerDiff> {
        let (key, mark) = self.touched.get_key_value(key)?;
        mark.get_or_init(|| compare(key, maps, self.rewritten.contains(key))).as_ref()
    }

    pub(super) fn all(&self, maps: Maps<'_>) -> Vec<&OwnerDiff> {
        self.touched.keys().filter_map(|key| self.get(key, maps)).collect()
    }

    pub(super) fn renew(&mut self, touched: &Touched, maps: Maps<'_>) {
        if touched.has_clash {
            return *self = Self::between(maps[0], maps[1]);
        }
        for (key, touch) in &touched.keys {
            self.touched.insert(key.clone(), OnceLock::new());
            if !touched.is_structural || key.part().is_some() || *touch == Touch::Children {
                continue;
            }
            // The keys of a record's parts come and go with its own.
            let parts =
                self.touched.range_mut(key..).take_while(|(it, _)| it.record() == key.record());
            parts.for_each(|(_, mark)| drop(mark.take()));
            let found = maps.map(|map| keys::find(map, key));
            let is_in_both = found.iter().all(Option::is_some);
            self.rewritten.extend((is_in_both && *touch == Touch::Whole).then(|| key.clone()));
            // A splice from the middle of one record to the middle of the next hands it that one's parts.
            if !is_in_both || *touch == Touch::Whole || touched.one_sided.contains(key) {
                found.into_iter().flatten().for_each(|it| self.add_with_parts(it.0));
            }
        }
        // Whether a record has moved depends on its neighbours too.
        for key in self.rewritten.iter().filter(|_| touched.is_structural) {
            self.touched.insert(key.clone(), OnceLock::new());
        }
    }

    fn add_with_parts(&mut self, record: Record<'_>) {
        let keys = record.holders().filter_map(|holder| keys::key_of(record.map, holder));
        self.touched.extend(keys.map(|key| (key, OnceLock::new())));
    }
}

fn compare(key: &Address, maps: Maps<'_>, may_have_moved: bool) -> Option<OwnerDiff> {
    let found = keys::find_in_both(maps, key);
    let (record, _) = found[1].or(found[0])?;
    // An id in another letter case is the same id, and has its mark under that of today.
    record.sole_name().filter(|name| name == key.record())?;
    let kind = key.part().map(|_| OwnerKind::Part).or(record.kind()).unwrap_or(OwnerKind::Other);
    let colliders = found.map(|found| {
        let is_owner = |it: &Record<'_>| {
            if key.part().is_some() { it.is_instance() } else { it.kind().is_some() }
        };
        let Some(record) = found.map(|it| it.0).filter(is_owner) else { return Some(None) };
        record.map.owner_in(record, key.part()).ok()?.read_collider().ok()
    });
    let change = match found {
        [None, Some((_, holder))] => holder.and(Some(Change::Added)),
        [Some((_, holder)), None] => holder.and(Some(Change::Removed)),
        [Some((old, was)), Some((new, is))] => {
            let are_read = colliders.iter().all(Option::is_some);
            let has_moved = || may_have_moved && place(old, maps[1]) != place(new, maps[0]);
            match is_rest_same([was, is], maps[0].layout(), are_read) {
                true => has_moved().then_some(Change::Moved),
                false => Some(Change::Changed),
            }
        }
        [None, None] => None,
    };
    let [before, after] = colliders;
    let (before, after) = before.zip(after).unwrap_or_default();
    let mark =
        OwnerDiff { record: change, ..OwnerDiff::of(key.clone(), kind, record, [before, after]) };
    (mark.changes_collider() || change.is_some()).then_some(mark)
}

/// The record around a record, and the nearest before it in its list that the `other` map has too.
fn place(record: Record<'_>, other: &Map) -> Option<[Option<Address>; 2]> {
    let (slot, map) = (record.node.slot_in_parent()?, record.map);
    let list = map.document().node(slot.list);
    let mut before = (0..slot.index)
        .rev()
        .filter_map(|at| keys::key_of(map, keys::holder_of(map, list.item(at)?)?));
    let around = map.holder_at(list.start()).and_then(|holder| keys::key_of(map, holder));
    Some([around, before.find(|key| keys::find(other, key).is_some())])
}

/// Whether two records or overrides are the same apart from all that has a mark of its own: the
/// records and overrides in them, and their colliders if `skips_colliders`. A missing override says
/// as little as one that has only a collider.
pub(super) fn is_rest_same(
    holders: [Option<Node<'_>>; 2],
    layout: &Layout,
    skips_colliders: bool,
) -> bool {
    let is_list = |member: &Member<'_>| {
        let is_known = || member.is(&layout.components_key) || member.is(&layout.children_key);
        member.value.is_array() && (is_known() || member.value.item(0).is_none_or(Node::is_object))
    };
    let is_path = |holder: Node<'_>, member: &Member<'_>| {
        holder.get(TYPE).is_none() && member.is(layout.part_key_in(holder))
    };
    let members = |lists: bool| {
        holders.map(|holder| {
            let all = holder
                .into_iter()
                .flat_map(|it| it.members().filter(move |member| !is_path(it, member)));
            let mut members = Vec::from_iter(all.filter(|member| is_list(member) == lists));
            members.sort_by_key(|member| member.key());
            members
        })
    };
    let [was, is] = members(false);
    let is_same = |(a, b): (&Member<'_>, &Member<'_>)| a.has_key_of(*b) && same(a.value, b.value);
    // Lists can be very long, and so come last.
    was.len() == is.len() && was.iter().zip(&is).all(is_same) && {
        let [was, is] = members(true).map(|lists| {
            let items =
                lists.into_iter().flat_map(|list| list.value.items().map(move |item| (list, item)));
            let is_apart = |(list, item): &(Member<'_>, Node<'_>)| match item.get_str(TYPE) {
                Some(name) if list.is(&layout.components_key) => {
                    skips_colliders && name == COLLIDER
                }
                name => name.is_some() || (item.is_object() && list.is(&layout.children_key)),
            };
            Vec::from_iter(items.filter(|it| !is_apart(it)))
        });
        was.len() == is.len()
            && was.iter().zip(&is).all(|(a, b)| a.0.has_key_of(b.0) && same(a.1, b.1))
    }
}
