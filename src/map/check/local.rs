//! The checks that the guard runs before and after an edit, on the whole map or on the items that change.

use foldhash::HashSet;

use super::references::{Suggestions, unknown_target};
use super::{Checker, Place};
use crate::collider::{COLLIDER, Field, State, Word};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::holder::{Role, ValueInMap};
use crate::map::owner::duplicate_override;
use crate::map::{Guard, Holder, Map, Owner, duplicate_id};
use crate::value::NodeId;

/// How far a check goes from where it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// A holder's keys, size and material, which is all that a change of its position can break.
    Members,
    /// Its components and connections too.
    Holder,
    /// Whatever lies inside it.
    Everything,
}

/// What a part of the map holds.
pub(crate) struct Findings {
    pub(crate) faults: Vec<Diagnostic>,
    /// The ids and names of its records.
    pub(crate) labels: HashSet<String>,
}

impl Map {
    /// Those of the whole map.
    pub(in crate::map) fn faults(&self) -> Vec<Diagnostic> {
        let mut checker = Checker::new(self);
        checker.root();
        checker.faults.0.extend(self.owners().filter_map(unworn_material));
        checker.blocking_faults()
    }

    /// Those of one holder, without the records and overrides inside it.
    pub(crate) fn faults_of(&self, holder: Holder) -> Vec<Diagnostic> {
        let mut checker = Checker::local(self);
        checker.holder(holder, Depth::Holder);
        checker.blocking_faults()
    }

    /// Checks some items of a list, and the holder around them. If the items may be or lie in
    /// components or connections, that `is_deep`. `None` if the guard cannot afford it.
    pub(crate) fn look_at(
        &self,
        list: NodeId,
        indexes: &[usize],
        is_deep: bool,
        guard: &mut Guard,
    ) -> Option<Findings> {
        let way = Vec::from_iter(self.way_to(self.document.node(list)));
        let (list, layout) = (*way.last()?, self.layout());
        let mut holders = Vec::from_iter(way.iter().filter_map(|value| value.as_holder()));
        holders.drain(..if is_deep { 0 } else { holders.len().saturating_sub(1) });
        let items = Vec::from_iter(indexes.iter().filter_map(|index| list.item(*index)));
        let deep_values = holders.iter().filter(|_| is_deep).flat_map(|holder| {
            let keys = [&layout.components_key, &layout.connections_key];
            keys.map(|key| self.document.node(holder.node).get(key)).into_iter().flatten()
        });
        let values = items.iter().map(|item| item.node).chain(deep_values);
        if !guard.affords(values.filter(|it| it.is_container()).map(|it| it.span().len()).sum()) {
            return None;
        }

        let mut checker = Checker::local(self);
        let reach = if is_deep { Depth::Holder } else { Depth::Members };
        holders.iter().for_each(|holder| checker.holder(*holder, reach));
        checker.reach = Depth::Everything;
        // A holder's own id or path is in question only if the items are its members.
        let is_label = |index: &usize| {
            let keys = [&*layout.id_key, &layout.name_key, layout.part_key_in(list.node)];
            list.node.member_at(*index).is_some_and(|it| keys.iter().any(|key| it.is(key)))
        };
        let mut named = Vec::from_iter(list.as_holder().filter(|_| indexes.iter().any(is_label)));
        for item in items.into_iter().filter(|item| item.node.is_container()) {
            checker.visit(item.node, self.place_of(item, list));
            item.walk(&mut |value| named.extend(value.as_holder()));
        }
        checker.faults.0.extend(named.iter().filter_map(|holder| self.repetition(*holder)));
        let owners = holders.iter().chain(&named).filter_map(|holder| self.owner_of(*holder));
        checker.faults.0.extend(owners.filter_map(unworn_material));

        let records = named.iter().filter(|it| it.is_record()).map(|it| self.record_of(it.node));
        let labels = records.flat_map(|it| [it.id(), it.name()]).flatten().map(String::from);
        let faults = checker.blocking_faults();
        // An item inside a collider was read as any object, in which other repeated keys count.
        if faults.iter().any(|fault| fault.code() == Code::RepeatedKey) {
            guard.check_all_at_end();
        }
        Some(Findings { faults, labels: labels.collect() })
    }

    /// Notes the connections that went by one of these ids or names, and lead nowhere now.
    pub(crate) fn note_lost_labels<'l>(
        &self,
        labels: impl Iterator<Item = &'l String>,
        guard: &mut Guard,
    ) {
        let lost = labels.filter(|label| self.records_called(label).next().is_none());
        let targets = lost.flat_map(|label| self.connections_to(label));
        let faults = targets.filter_map(|(_, target)| Some(unknown_target(&target.as_str()?)));
        guard.compare(&[], faults.collect());
    }

    /// Notes that a record comes to this list or leaves it. One that has strayed into a `size` or into
    /// `connections` is checked as a part of those too.
    pub(crate) fn note_records_of(&self, list: NodeId, guard: &mut Guard) {
        let list = self.in_map(self.document.node(list));
        let is_in_size = |holder: Holder| {
            let size = self.document.node(holder.node).get(&self.layout().size_key);
            size.is_some_and(|size| size.span().contains(&list.node.start()))
        };
        if list.is_wiring || list.holder.is_some_and(is_in_size) {
            guard.check_all_at_end();
        }
    }

    fn place_of(&self, item: ValueInMap<'_>, list: ValueInMap<'_>) -> Place<'_> {
        match list.holder.filter(|_| [item.role, list.role].contains(&Role::Children)) {
            Some(instance) => {
                let place = Place::Child(self.record_of(instance.record));
                if list.role == Role::Children { place.of_element(item.node) } else { place }
            }
            None if item.role == Role::Components => Place::InComponents,
            None if list.node.is_array() => Place::Element,
            None => Place::Member,
        }
    }

    /// The error for a record whose id another has, or an override whose path another has.
    fn repetition(&self, holder: Holder) -> Option<Diagnostic> {
        let (record, node) = (self.record_of(holder.record), self.document.node(holder.node));
        if holder.is_record() {
            return self.records_with_id(&record.id()?).nth(1).map(|_| duplicate_id(record));
        }
        let second = self.overrides_of(record, &self.part_of(holder)?).nth(1);
        second.map(|_| duplicate_override(node, self.layout()))
    }
}

impl<'a> Checker<'a> {
    /// Nobody reads what this finds, so it spends nothing on suggestions.
    fn local(map: &'a Map) -> Self {
        Self { for_slots: Suggestions::none(), for_targets: Suggestions::none(), ..Self::new(map) }
    }

    fn holder(&mut self, holder: Holder, reach: Depth) {
        self.reach = reach;
        match holder.is_record() {
            true => self.record(self.map.record_of(holder.node)),
            false => _ = self.part(self.map.document.node(holder.node)),
        }
    }

    fn blocking_faults(self) -> Vec<Diagnostic> {
        let warnings = [Code::UnknownTarget, Code::UnknownBrushMaterial, Code::LostMaterial];
        let mut found = self.faults.finish();
        found.retain(|it| it.is_error() || warnings.contains(&it.code()));
        found
    }
}

/// A warning for a brush that has its own material, and a collider that is on and has none.
fn unworn_material(brush: Owner<'_>) -> Option<Diagnostic> {
    let (slot, collider) = (brush.brush_material()?, brush.components_of(COLLIDER).next()?);
    let is_off = collider.get(Field::State.word()).is_some_and(|it| it.is_str(State::Off.word()));
    let is_unworn = !is_off && collider.get(Field::Material.word()).is_none();
    is_unworn.then(|| brush.blamed(brush.lost_material(&slot).at(brush.span())))
}
