//! What a component means.

use std::sync::{Arc, LazyLock};

use super::{Field, Shape, State, Word};

/// A `dh.collider` by meaning: a field that is left out has its default.
///
/// The default is solid, wears the world's material, and has one `auto` shape.
#[derive(Debug, Clone)]
pub struct Collider {
    state: State,
    was_trigger: bool,
    material: Option<String>,
    /// Shared, so that a change of another field does not copy or compare a long list.
    shapes: Arc<Vec<Shape>>,
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            state: State::Solid,
            was_trigger: false,
            material: None,
            shapes: Arc::new(vec![Shape::DEFAULT]),
        }
    }
}

impl PartialEq for Collider {
    fn eq(&self, other: &Self) -> bool {
        self.differing_fields(other).next().is_none()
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
        Self { shapes: Arc::new(shapes.into_iter().collect()), ..self }
    }

    /// The fields in which two colliders differ.
    ///
    /// ```
    /// use dhmap::{Collider, Field, State};
    ///
    /// let off = Collider::default().with_state(State::Off);
    /// assert!(off.differing_fields(&Collider::default()).eq([Field::State]));
    /// ```
    pub fn differing_fields(&self, other: &Self) -> impl Iterator<Item = Field> {
        Field::ALL.iter().copied().filter(move |field| self.differs_in(*field, other))
    }

    pub(crate) fn differs_in(&self, field: Field, other: &Self) -> bool {
        match field {
            Field::State => self.state != other.state,
            Field::WasTrigger => self.was_trigger != other.was_trigger,
            Field::Material => self.material != other.material,
            Field::Shapes => {
                !Arc::ptr_eq(&self.shapes, &other.shapes) && self.shapes != other.shapes
            }
        }
    }

    /// Takes these fields from `other`.
    pub(crate) fn with_fields_of(&self, other: &Self, fields: &[Field]) -> Self {
        let source = |field| if fields.contains(&field) { other } else { self };
        let state = source(Field::State).state;
        Self {
            state,
            was_trigger: source(Field::WasTrigger).was_trigger && state == State::Off,
            material: source(Field::Material).material.clone(),
            shapes: source(Field::Shapes).shapes.clone(),
        }
    }

    /// The fields of a component that may be missing, in which case each has its default.
    pub(crate) fn or_default(stated: Option<&Self>) -> &Self {
        static DEFAULT: LazyLock<Collider> = LazyLock::new(Collider::default);
        stated.unwrap_or(&DEFAULT)
    }

    /// Whether a component that spells no field says it all.
    pub(crate) fn is_bare(&self) -> bool {
        self == Self::or_default(None)
    }
}
