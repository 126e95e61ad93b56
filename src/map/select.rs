//! Which records and owners a [`Filter`] selects.
//!
//! Only the fields that the filter asks about are looked at, so a fault in any other does not hide
//! an owner from the edit that would mend it.

use super::{Owner, Record};
use crate::collider::{COLLIDER, Field, OwnerKind, ShapeKind, State, Word};
use crate::edit::{Filter, Pattern};
use crate::jsonc::Node;

impl Record<'_> {
    /// Whether it meets all of a filter's conditions. Any record can meet `type` and `name`, and
    /// only a plain object or a brush the others.
    pub fn matches(self, filter: &Filter) -> bool {
        match filter.asks_for_owners() {
            true => self.map.record_owner(self).is_some_and(|owner| owner.matches(filter)),
            false => self.has_type_and_name(filter),
        }
    }

    fn has_type_and_name(self, filter: &Filter) -> bool {
        let is_named = |glob: &Pattern| self.name().is_some_and(|name| glob.matches(&name));
        filter.type_name.as_ref().is_none_or(|glob| glob.matches(&self.type_name()))
            && filter.name.as_ref().is_none_or(is_named)
    }
}

impl Owner<'_> {
    /// Whether it meets all of a filter's conditions.
    pub fn matches(&self, filter: &Filter) -> bool {
        filter.kind.is_none_or(|kind| kind == self.kind)
            && self.record.has_type_and_name(filter)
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
        let wears = |slot: &str| match component {
            Some(component) => {
                std::iter::once(component).chain(shapes()).any(|node| says(node, "material", slot))
            }
            None => self.brush_material().is_some_and(|own| own == slot),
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
