//! What an owner's component states.
//!
//! Each field is read only when an edit needs it, so a fault in one does not block an edit of another.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use super::shapes::DifferingShapes;
use crate::collider::{Field, GENERATED_FLAG, Shape, State, read};
use crate::diagnostic::{Diagnostic, Error};
use crate::value::{Faults, Node, Word};

pub(super) struct Stated<'a> {
    pub(super) component: Option<Node<'a>>,
    /// The stretch of its list that differs from the shapes asked for, once they were compared.
    pub(super) differing: OnceCell<DifferingShapes>,
}

impl<'a> Stated<'a> {
    pub(super) fn new(component: Option<Node<'a>>) -> Self {
        Self { component, differing: OnceCell::new() }
    }

    pub(super) fn node(&self, field: Field) -> Result<Option<Node<'a>>, Diagnostic> {
        let found = self.component.map(|component| component.field(field.word())).transpose()?;
        Ok(found.flatten().map(|(_, node)| node))
    }

    pub(super) fn list(&self) -> Option<Node<'a>> {
        self.component?.get(Field::Shapes.word()).filter(|list| list.is_array())
    }

    fn read<T: Default>(
        &self,
        field: Field,
        read: fn(&mut Faults, Node<'a>) -> Option<T>,
    ) -> Result<T, Error> {
        self.node(field)?
            .map_or(Ok(T::default()), |node| Faults::strictly(|faults| read(faults, node)))
    }

    pub(super) fn has_component(&self) -> bool {
        self.component.is_some()
    }

    /// How many members the component has beside `$type`.
    pub(super) fn members(&self) -> usize {
        self.component.map_or(0, |component| component.len() - 1)
    }

    pub(super) fn is_flagged_generated(&self) -> bool {
        self.component.is_some_and(|component| component.get(GENERATED_FLAG).is_some())
    }

    /// Whether the field is written out. Fails if that is in doubt.
    pub(super) fn spells(&self, field: Field) -> Result<bool, Diagnostic> {
        Ok(self.node(field)?.is_some())
    }

    pub(super) fn state(&self) -> Result<State, Error> {
        self.read(Field::State, read::state)
    }

    pub(super) fn was_trigger(&self) -> Result<bool, Error> {
        self.read(Field::WasTrigger, read::was_trigger)
    }

    /// Whether this is the component's `material`.
    pub(super) fn wears(&self, slot: &str) -> bool {
        self.node(Field::Material).is_ok_and(|node| node.is_some_and(|node| node.is_str(slot)))
    }

    /// `None` if they cannot be read.
    pub(super) fn shapes(&self) -> Result<Option<Cow<'_, [Shape]>>, Diagnostic> {
        let Some(list) = self.node(Field::Shapes)? else {
            return Ok(Some(vec![Shape::DEFAULT].into()));
        };
        let sound = |node| {
            read::sound_shape(node).filter(|(_, flag)| flag.is_none()).map(|(shape, _)| shape)
        };
        Ok(list.is_array().then(|| list.items().map(sound).collect()).flatten())
    }

    pub(super) fn shape(&self, index: usize) -> Option<Shape> {
        Some(read::sound_shape(self.list()?.item(index)?)?.0)
    }

    /// `new` without the shapes that it and the stated list start or end with. `None` if the two are equal.
    pub(super) fn differing_shapes(&self, new: &[Shape]) -> Option<Range<usize>> {
        let Some(list) = self.list() else { return Some(0..new.len()) };
        let differing = self.differing.get_or_init(|| DifferingShapes::between(list, new));
        (!differing.is_empty()).then(|| differing.new.clone())
    }
}
