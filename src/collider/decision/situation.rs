//! All that a decision depends on, besides the edit.

use std::borrow::Cow;
use std::ops::Range;

use crate::collider::{Compiled, Field, OwnerKind, Shape, State};
use crate::diagnostic::{Diagnostic, Error};

#[derive(Clone, Copy)]
pub(crate) struct Situation<'s, 'a> {
    pub(crate) stated: &'s dyn Stated,
    pub(crate) owner: &'s dyn Surroundings,
    pub(crate) compiled: Option<&'a Compiled>,
}

impl<'a> Situation<'_, 'a> {
    /// The compiled collider, if the source stated it.
    pub(super) fn authored(self) -> Option<&'a Compiled> {
        self.compiled.filter(|compiled| !compiled.is_generated)
    }
}

/// What an owner states. Each field is read only when an edit needs it, so a fault in one does not
/// block an edit of another.
pub(crate) trait Stated {
    fn has_component(&self) -> bool;

    /// How many members the component has beside `$type`.
    fn members(&self) -> usize;

    fn is_flagged_generated(&self) -> bool;

    /// Whether the field is written out. Fails if that is in doubt.
    fn spells(&self, field: Field) -> Result<bool, Diagnostic>;

    fn state(&self) -> Result<State, Error>;

    fn was_trigger(&self) -> Result<bool, Error>;

    /// Whether this is the component's `material`.
    fn wears(&self, slot: &str) -> bool;

    /// `None` if they cannot be read.
    fn shapes(&self) -> Result<Option<Cow<'_, [Shape]>>, Diagnostic>;

    fn shape(&self, index: usize) -> Option<Shape>;

    /// `new` without the shapes that it and the spelled list start or end with. `None` if the two
    /// are equal.
    fn differing_shapes(&self, new: &[Shape]) -> Option<Range<usize>>;
}

/// An owner apart from its collider, and the map around it.
pub(crate) trait Surroundings {
    fn kind(&self) -> OwnerKind;

    /// What a person would call its record.
    fn label(&self) -> Option<Cow<'_, str>>;

    /// The material that a brush wears while it has no component.
    fn own_material(&self) -> Option<Cow<'_, str>>;

    fn has_trigger(&self) -> bool;

    /// Fails if the map has material slots and this is none of them.
    fn check_slot(&self, slot: &str) -> Result<(), Diagnostic>;
}
