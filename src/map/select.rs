//! Which records and owners a [`Filter`] selects.
//!
//! Only the fields that the filter asks about are looked at, so a fault in any other does not hide
//! an owner from the edit that would mend it.

use glam::DVec3;

use super::{Holder, Map, Owner, Record};
use crate::collider::{COLLIDER, Field, OwnerKind, ShapeKind, State, Word};
use crate::diagnostic::Diagnostic;
use crate::edit::{Filter, Pattern};
use crate::value::Node;

/// A shape that ends on the side of a region must not stick out by a rounding.
const LEEWAY: DVec3 = DVec3::splat(1e-6);

impl Map {
    /// The records and overrides that may meet a filter, in the order of [`owners`](Self::owners).
    /// A name, a path or a material that it spells out spares the search.
    pub(crate) fn candidates(&self, filter: &Filter) -> Vec<Holder> {
        let [name, path] = [&filter.name, &filter.part].map(|glob| glob.as_ref()?.literal());
        let holders = |record: Record<'_>| -> Vec<Holder> {
            let Some(path) = path else { return record.holders().collect() };
            let entries = self.overrides_of(record, path);
            entries.map(|entry| Holder { record: record.node.id(), node: entry.id() }).collect()
        };
        if let Some(listed) = &filter.more.records {
            let records = listed.given.iter().filter_map(|it| self.find_record(it).ok());
            let mut holders = self.sorted(records.flat_map(holders).collect());
            holders.dedup();
            return holders;
        }
        match (name, &filter.material) {
            (Some(name), _) => self.sorted(self.records_named(name).flat_map(holders).collect()),
            (None, Some(slot)) => self.users_of_material(slot),
            (None, None) => self.records().flat_map(Record::holders).collect(),
        }
    }

    /// Fails unless each of a filter's `records` names one record.
    pub(crate) fn find_listed(&self, filter: &Filter) -> Result<(), Diagnostic> {
        let mut listed = filter.more.records.iter().flat_map(|listed| &listed.given);
        listed.try_for_each(|record| self.find_record(record).map(drop))
    }

    /// What an edit of records by `where` is for: the records that meet the filter, and the
    /// overrides that do if it asks about owners.
    pub(crate) fn selection(&self, filter: &Filter) -> Vec<Holder> {
        let mut holders = self.candidates(filter);
        holders.retain(|holder| match holder.is_record() {
            true => self.record_of(holder.node).matches(filter),
            false => {
                filter.asks_for_owners()
                    && self.owner_of(*holder).is_some_and(|part| part.matches(filter))
            }
        });
        holders
    }
}

impl Record<'_> {
    /// Whether it meets all of a filter's conditions. Only a plain object or a brush can meet
    /// those about an owner's kind or its collider.
    pub fn matches(self, filter: &Filter) -> bool {
        match filter.asks_for_owners() {
            true => self.map.record_owner(self).is_some_and(|owner| owner.matches(filter)),
            false => self.meets(filter, Some(self.node)),
        }
    }

    /// The conditions that any record can meet. `holder` is the record, or the override of a part.
    fn meets(self, filter: &Filter, holder: Option<Node<'_>>) -> bool {
        let more = &filter.more;
        let is_in_region = || {
            let is_part = holder.is_none_or(|holder| holder.id() != self.node.id());
            !is_part
                && self.bounds().is_some_and(|own| {
                    more.inside.is_none_or(|region| region.grown(LEEWAY).holds(own))
                        && more.touches.is_none_or(|region| region.grown(LEEWAY).touches(own))
                })
        };
        let is_named = |glob: &Pattern| self.name().is_some_and(|name| glob.matches(&name));
        filter.type_name.as_ref().is_none_or(|glob| glob.matches(&self.type_name()))
            && filter.name.as_ref().is_none_or(is_named)
            && more
                .records
                .as_ref()
                .is_none_or(|it| it.has(self.id().as_deref(), self.name().as_deref()))
            && more.fields.iter().all(|test| holder.is_some_and(|holder| test.holds_for(holder)))
            && (more.inside.or(more.touches).is_none() || is_in_region())
    }
}

impl Owner<'_> {
    /// Whether it meets all of a filter's conditions.
    pub fn matches(&self, filter: &Filter) -> bool {
        filter.kind.is_none_or(|kind| kind == self.kind)
            && self.record.meets(filter, self.holder)
            && filter
                .part
                .as_ref()
                .is_none_or(|glob| self.part().is_some_and(|path| glob.matches(path)))
            && self.collider_matches(filter)
    }

    fn collider_matches(&self, filter: &Filter) -> bool {
        let component = self.components_of(COLLIDER).next();
        let collides = component.is_some() || self.kind != OwnerKind::Object;
        let field = |field: Field| component?.get(field.word());
        let shapes = || field(Field::Shapes).into_iter().flat_map(Node::elements);
        let says = |object: Node<'_>, key: &str, word: &str| {
            object.get(key).is_some_and(|value| value.is_str(word))
        };

        let has_state = |state: State| {
            field(Field::State).map_or(state == State::Solid, |node| node.is_str(state.word()))
        };
        let wears = |slot: &str| {
            let own =
                || field(Field::Material).is_none() && self.brush_material() == Some(slot.into());
            component.into_iter().chain(shapes()).any(|node| says(node, "material", slot)) || own()
        };
        let states_shape = |kind: ShapeKind| match field(Field::Shapes) {
            Some(_) => shapes().any(|shape| says(shape, "type", kind.word())),
            None => kind == ShapeKind::Auto,
        };
        let has_shape = |kind: ShapeKind| {
            states_shape(kind)
                || (kind == ShapeKind::Box
                    && self.kind == OwnerKind::Brush
                    && states_shape(ShapeKind::Auto))
        };

        filter.has_collider.is_none_or(|wanted| wanted == component.is_some())
            && filter.state.is_none_or(|state| collides && has_state(state))
            && filter.material.as_deref().is_none_or(wears)
            && filter.shape.is_none_or(|kind| collides && has_shape(kind))
    }
}
