//! What an edit can ask of a collider.

use std::ops::Deref;

use super::{Collider, Field, OwnerKind, Shape, State};

/// A collider edit, apart from the owners that it is for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Set(Fields),
    Add(Fields),
    Disable,
    Enable,
    Remove,
}

impl Action {
    pub(crate) fn fields(&self) -> Option<&Fields> {
        match self {
            Self::Set(fields) | Self::Add(fields) => Some(fields),
            Self::Disable | Self::Enable | Self::Remove => None,
        }
    }
}

/// What is asked of each of a collider's fields.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Fields {
    pub(crate) state: Change<State>,
    pub(crate) was_trigger: Change<bool>,
    pub(crate) material: Change<String>,
    pub(crate) shapes: Change<Vec<Shape>>,
}

impl Fields {
    /// Those that turn what an owner states into `after`.
    pub(crate) fn between(kind: OwnerKind, before: Option<&Collider>, after: &Collider) -> Self {
        let differs = |field| after.differs_in(field, Collider::or_default(before));
        // A stray `wasTrigger` in the old text would come alive beside `off`.
        let says_was_trigger =
            differs(Field::WasTrigger) || (differs(Field::State) && before.is_some());
        let needs_shapes = kind == OwnerKind::Object && before.is_none();
        let mut fields = Self::default();
        if differs(Field::State) {
            fields.state = Change::Set(after.state());
        }
        if says_was_trigger && after.state() == State::Off {
            fields.was_trigger = Change::Set(after.was_trigger());
        }
        // A brush would otherwise bring its own material to its first real fields.
        let is_implied = |it: &Collider| *it == Collider::default().with_state(State::Off);
        let brings_own = kind == OwnerKind::Brush
            && before.is_none_or(is_implied)
            && !(after.is_bare() || is_implied(after));
        if differs(Field::Material) || brings_own {
            fields.material = after.material().map_or(Change::Clear, |s| Change::Set(s.to_owned()));
        }
        if differs(Field::Shapes) || needs_shapes {
            fields.shapes = Change::Set(after.shapes().to_vec());
        }
        fields
    }
}

/// What is asked of one field.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Change<T> {
    #[default]
    Keep,
    Clear,
    Set(T),
}

impl<T> Change<T> {
    pub(crate) fn is_keep(&self) -> bool {
        matches!(self, Self::Keep)
    }

    pub(crate) fn value(&self) -> Option<&T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }

    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Change<U> {
        match self {
            Self::Keep => Change::Keep,
            Self::Clear => Change::Clear,
            Self::Set(value) => Change::Set(change(value)),
        }
    }

    fn as_ref(&self) -> Change<&T> {
        match self {
            Self::Keep => Change::Keep,
            Self::Clear => Change::Clear,
            Self::Set(value) => Change::Set(value),
        }
    }

    pub(crate) fn without_value(&self) -> Change<()> {
        self.as_ref().map(drop)
    }

    pub(crate) fn as_deref(&self) -> Change<&T::Target>
    where
        T: Deref,
    {
        self.as_ref().map(T::deref)
    }
}
