//! The records and owners that differ from the baseline.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::draft::Draft;
use super::lookup;
use super::versions::{Cause, Version};
use crate::collider::{COLLIDER, TYPE};
use crate::diff::{Change, OwnerDiff};
use crate::edit::Address;
use crate::map::{Layout, Map, Record};
use crate::value::{Member, Node, same};

/// Each mark leads from the baseline to now, and none is empty.
#[derive(Debug, Default)]
pub(super) struct Marks {
    by_key: BTreeMap<Address, OwnerDiff>,
    /// For each record, the moves of it that lie between the baseline and now. A record that was
    /// only passed by has none, and so no mark.
    moves: HashMap<Address, HashSet<Version>>,
    /// The marks that went when a version's edge was last crossed, as their keys came to lead to
    /// other records. The way back has to look for them.
    hidden: HashMap<Version, HashSet<Address>>,
}

impl Marks {
    pub(super) fn get(&self, key: &Address) -> Option<&OwnerDiff> {
        self.by_key.get(key)
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &OwnerDiff> {
        self.by_key.values()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// Takes in a change of a collider that starts from what its owner showed.
    pub(super) fn follow(&mut self, change: OwnerDiff) {
        self.set(match self.by_key.get(&change.address) {
            Some(mark) => mark.leading_to(change.after),
            None => change,
        });
    }

    fn set(&mut self, mark: OwnerDiff) -> Option<OwnerDiff> {
        match mark.is_empty() {
            true => self.by_key.remove(&mark.address),
            false => self.by_key.insert(mark.address.clone(), mark),
        }
    }

    /// Compares the records that a version's edge concerns again, once it has been crossed. Returns
    /// the owners whose collider that has changed.
    pub(super) fn crossed(
        &mut self,
        version: Version,
        baseline: &Map,
        draft: &Draft,
    ) -> Vec<Address> {
        let edge = draft.versions.edge(version);
        for key in edge.concerned.keys.iter().filter(|_| edge.cause == Cause::Move) {
            let moves = self.moves.entry(key.clone()).or_default();
            if !moves.remove(&version) {
                moves.insert(version);
            }
        }
        let marked_as = |label: &String| {
            let keys = self.by_key.range(Address::from(label)..).map(|(key, _)| key.clone());
            keys.take_while(|key| key.record() == label).collect::<Vec<_>>()
        };
        let mut namesakes: HashSet<_> = edge.concerned.labels.iter().flat_map(marked_as).collect();
        namesakes.extend(self.hidden.remove(&version).unwrap_or_default());
        let (is_deep, mut changed) = (edge.cause.reaches_colliders(), Vec::new());
        for key in edge.concerned.keys.iter().chain(&namesakes) {
            let earlier = self.renew(key, is_deep, baseline, draft);
            let [was, is] = [earlier.as_ref(), self.get(key)].map(|mark| {
                mark.filter(|it| is_deep && it.changes_collider()).map(OwnerDiff::after)
            });
            changed.extend((was != is).then(|| key.clone()));
        }
        namesakes.retain(|key| self.get(key).is_none());
        self.hidden.extend((!namesakes.is_empty()).then_some((version, namesakes)));
        changed
    }

    /// Compares these records and owners again, colliders and all.
    pub(super) fn renew_all(&mut self, keys: &[Address], baseline: &Map, draft: &Draft) {
        keys.iter().for_each(|key| drop(self.renew(key, true, baseline, draft)));
    }

    /// For a draft that has the baseline's records again. While several records shared a key, an edit
    /// of one may have gone by another key.
    pub(super) fn renew_records(&mut self, baseline: &Map, draft: &Draft) {
        let stale = self.iter().filter(|mark| mark.record.is_some()).map(OwnerDiff::address);
        self.renew_all(&Vec::from_iter(stale.cloned()), baseline, draft);
    }

    /// Takes all marks off, and returns their keys. The moves stay, as the versions do.
    pub(super) fn take_keys(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.by_key).into_keys().collect()
    }

    /// Returns the mark that it had.
    fn renew(
        &mut self,
        key: &Address,
        is_deep: bool,
        baseline: &Map,
        draft: &Draft,
    ) -> Option<OwnerDiff> {
        match self.compare(key, is_deep, baseline, draft) {
            Some(mark) => self.set(mark),
            None => self.by_key.remove(key),
        }
    }

    /// `None` if neither map has such a record.
    fn compare(
        &self,
        key: &Address,
        is_deep: bool,
        baseline: &Map,
        draft: &Draft,
    ) -> Option<OwnerDiff> {
        // A record that has come to share its key is still there. One that has another key is another.
        let find = |map| {
            let (with_id, start) =
                (Map::records_with_id(map, key.record()), |it: &Record<'_>| it.node.start());
            let first = with_id
                .min_by_key(start)
                .or_else(|| map.records_named(key.record()).min_by_key(start));
            first.filter(|record| record.sole_name().is_none_or(|own| own == key.record()))
        };
        let (old, new) = (find(baseline), find(&draft.map));
        let record = new.or(old)?;
        let blank =
            OwnerDiff::unchanged(key.clone(), lookup::kind(key, Some(record)), record, None);

        // `None` is a collider that cannot be read.
        let is_owner = |record: Option<Record<'_>>| {
            record.is_some_and(|it| {
                if key.part().is_some() { it.is_instance() } else { it.kind().is_some() }
            })
        };
        let after =
            if is_owner(new) { draft.find(key).ok().map(|it| it.1.after) } else { Some(None) };
        let before = match self.get(key) {
            _ if !is_owner(old) => Some(None),
            _ if is_deep => lookup::stated(baseline, key).ok().map(|it| it.1.before),
            Some(mark) => after.as_ref().map(|_| mark.before.clone()),
            None => after.clone(),
        };
        let are_read = before.is_some() && after.is_some();
        let change = match (old, new) {
            (None, _) => Some(Change::Added),
            (_, None) => Some(Change::Removed),
            (Some(old), Some(new)) => {
                let [was, now] = [old, new].map(|record| match key.part() {
                    Some(path) => record.map.overrides_of(record, path).next(),
                    None => Some(record.node),
                });
                let rest = Rest { layout: baseline.layout(), skips_colliders: are_read };
                if !rest.is_same(was, now) {
                    Some(Change::Changed)
                } else {
                    let has_moves = self.moves.get(key).is_some_and(|moves| !moves.is_empty());
                    (has_moves && key.part().is_none() && place(old) != place(new))
                        .then_some(Change::Moved)
                }
            }
        };
        let (before, after) = before.zip(after).unwrap_or_default();
        Some(OwnerDiff { record: change, ..blank.between(before, after) })
    }
}

/// The id or name of the record before this one in its list, or else of the one that holds the list.
fn place(record: Record<'_>) -> Option<(bool, String)> {
    let (slot, map) = (record.node.slot_in_parent()?, record.map);
    let list = map.document().node(slot.list);
    let previous = slot.index.checked_sub(1).and_then(|index| list.item(index));
    let holder = map.holder_at(previous.unwrap_or(list).start())?;
    Some((previous.is_some(), lookup::key_of_holder(map, holder)?.to_string()))
}

/// Compares records and overrides apart from their colliders, which have marks of their own.
struct Rest<'a> {
    layout: &'a Layout,
    skips_colliders: bool,
}

impl<'a> Rest<'a> {
    /// A missing override says as little as one that has only a collider.
    fn is_same(&self, a: Option<Node<'a>>, b: Option<Node<'a>>) -> bool {
        let is_same = |(own, other): (&Member<'a>, &Member<'a>)| {
            own.has_key_of(*other) && same(own.value, other.value)
        };
        let [own, other] = [a, b].map(|holder| self.plain_members(holder));
        let [components, others] = [a, b].map(|holder| self.other_components(holder));
        own.len() == other.len()
            && own.iter().zip(&other).all(is_same)
            && components.len() == others.len()
            && components.into_iter().zip(others).all(|(a, b)| same(a, b))
            && self.have_same_children(a, b)
    }

    fn have_same_children(&self, a: Option<Node<'a>>, b: Option<Node<'a>>) -> bool {
        let [own, other] = [a, b].map(|holder| {
            let children = holder.and_then(|it| it.get(&self.layout.children_key));
            let entries = children.into_iter().flat_map(Node::elements);
            entries.filter(|entry| !self.is_same(Some(*entry), None)).collect::<Vec<_>>()
        });
        own.len() == other.len()
            && own.into_iter().zip(other).all(|(a, b)| self.is_same(Some(a), Some(b)))
    }

    /// By key.
    fn plain_members(&self, holder: Option<Node<'a>>) -> Vec<Member<'a>> {
        let Layout { components_key, children_key, part_key, .. } = self.layout;
        let is_override = holder.is_some_and(|it| it.get(TYPE).is_none());
        let is_apart = |member: &Member<'_>| match member.value.is_array() {
            true => member.is(components_key) || member.is(children_key),
            false => is_override && member.is(part_key),
        };
        let mut members: Vec<_> =
            holder.into_iter().flat_map(Node::members).filter(|it| !is_apart(it)).collect();
        members.sort_by_key(|member| member.key());
        members
    }

    fn other_components(&self, holder: Option<Node<'a>>) -> Vec<Node<'a>> {
        let list = holder.and_then(|it| it.get(&self.layout.components_key));
        let is_skipped = |it: &Node<'_>| {
            self.skips_colliders && it.get(TYPE).is_some_and(|it| it.is_str(COLLIDER))
        };
        list.into_iter().flat_map(Node::elements).filter(|it| !is_skipped(it)).collect()
    }
}
