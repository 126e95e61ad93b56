//! What a component means.

use super::{Shape, State};

/// A `dh.collider` by meaning: a field that is left out has its default.
///
/// The default is solid, wears the world's material, and has one `auto` shape.
#[derive(Debug, Clone, PartialEq)]
pub struct Collider {
    state: State,
    was_trigger: bool,
    material: Option<String>,
    shapes: Vec<Shape>,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            state: State::Solid,
            was_trigger: false,
            material: None,
            shapes: vec![Shape::DEFAULT],
        }
    }
}

impl Collider {
    /// Whether it blocks, overlaps or does nothing.
    pub fn state(&self) -> State {
        self.state
    }

    /// Whether it is off, and switching it on makes it a trigger.
    pub fn was_trigger(&self) -> bool {
        self.was_trigger
    }

    /// Its material slot, or `None` for the world's default.
    pub fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    /// What it collides with.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Sets the state. Any but `Off` clears [`was_trigger`](Self::was_trigger).
    #[must_use]
    pub fn with_state(self, state: State) -> Self {
        Self { state, was_trigger: self.was_trigger && state == State::Off, ..self }
    }

    /// Sets what switching it on restores. It counts only if the state is `Off` already.
    #[must_use]
    pub fn with_was_trigger(self, was_trigger: bool) -> Self {
        Self { was_trigger: was_trigger && self.state == State::Off, ..self }
    }

    /// Sets the material slot.
    #[must_use]
    pub fn with_material(self, slot: impl Into<String>) -> Self {
        Self { material: Some(slot.into()), ..self }
    }

    /// Sets the shapes.
    #[must_use]
    pub fn with_shapes(self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self { shapes: shapes.into_iter().collect(), ..self }
    }
}
