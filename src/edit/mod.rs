//! The edit language: what is to be done, and to which owners.

mod address;
mod filter;
mod json;
mod parse;
mod spell;

pub(crate) use address::Scope;
pub use address::{Address, Target};
pub use filter::Filter;
pub(crate) use filter::Pattern;

use crate::collider::{Compiled, Field, Shape, State, words};
use crate::diagnostic::{Code, Diagnostic};

/// One collider edit, for [`Map::apply`](crate::Map::apply).
///
/// A field that an edit does not give is not touched, and an edit that asks for what is already
/// so changes no byte. `Serialize` writes an edit as an edits file has it.
///
/// ```
/// use dhmap::{Edit, Field, Filter, Shape, State};
///
/// let edits = [
///     Edit::set("pier").with_state(State::Trigger).without(Field::Material),
///     Edit::set(("world", "Dock/Crate")).with_shapes([Shape::sphere([0, 1, 0], 0.5)]),
///     Edit::disable(Filter::new().with_name("buoy*")?),
/// ];
/// let text = serde_json::to_string(&edits).unwrap();
/// assert_eq!(Edit::parse_list(text)?, edits);
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Edit {
    pub(crate) op: Op,
    pub(crate) scope: Scope,
    pub(crate) fields: Fields,
    /// Boxed, like `rename`, since a batch can be very long and few edits have one.
    pub(crate) compiled: Option<Box<Compiled>>,
    /// The two slots of a `renameMaterial`.
    pub(crate) rename: Option<Box<(String, String)>>,
}

words! {
    pub(crate) enum Op {
        Set = "set",
        Add = "add",
        Disable = "disable",
        Enable = "enable",
        Remove = "remove",
        RenameMaterial = "renameMaterial",
        Tidy = "tidy",
    }
}

impl Op {
    pub(crate) fn takes_fields(self) -> bool {
        matches!(self, Self::Set | Self::Add)
    }

    /// Whether it only changes members that are there, and means the whole map by default.
    pub(crate) fn is_in_place(self) -> bool {
        matches!(self, Self::RenameMaterial | Self::Tidy)
    }
}

/// What an edit asks of one field.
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

    /// The change without its value.
    pub(crate) fn fate(&self) -> Change<()> {
        self.as_ref().map(drop)
    }

    pub(crate) fn as_deref(&self) -> Change<&T::Target>
    where
        T: std::ops::Deref,
    {
        self.as_ref().map(T::deref)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Fields {
    pub(crate) state: Change<State>,
    pub(crate) was_trigger: Change<bool>,
    pub(crate) material: Change<String>,
    pub(crate) shapes: Change<Vec<Shape>>,
}

impl Edit {
    fn new(op: Op, target: impl Into<Target>) -> Self {
        Self { op, scope: target.into().0, fields: Fields::default(), compiled: None, rename: None }
    }

    /// Changes the fields that are then given. A plain object that has no collider needs shapes.
    pub fn set(target: impl Into<Target>) -> Self {
        Self::new(Op::Set, target)
    }

    /// As [`set`](Self::set), but a plain object that has no collider gets a box half a meter a
    /// side unless shapes are given, and a part always gets a component.
    pub fn add(target: impl Into<Target>) -> Self {
        Self::new(Op::Add, target)
    }

    /// Switches a collider off, and records whether it was a trigger.
    pub fn disable(target: impl Into<Target>) -> Self {
        Self::new(Op::Disable, target)
    }

    /// Switches a collider back on, as the solid or the trigger that it was.
    pub fn enable(target: impl Into<Target>) -> Self {
        Self::new(Op::Enable, target)
    }

    /// Takes a plain object's collider out, or puts back what a part or a brush was compiled from.
    pub fn remove(target: impl Into<Target>) -> Self {
        Self::new(Op::Remove, target)
    }

    /// Changes the material `from` to `to` on components and shapes, and no other byte. The target
    /// [`Filter::new()`] is the whole map.
    pub fn rename_material(
        target: impl Into<Target>,
        from: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        let rename = Some(Box::new((from.into(), to.into())));
        Self { rename, ..Self::new(Op::RenameMaterial, target) }
    }

    /// Takes out spelled defaults, a stray `wasTrigger` and the compiler's marks. The target
    /// [`Filter::new()`] is the whole map.
    pub fn tidy(target: impl Into<Target>) -> Self {
        Self::new(Op::Tidy, target)
    }

    /// Gives the state, for `set` and `add`.
    pub fn with_state(mut self, state: State) -> Self {
        self.fields.state = Change::Set(state);
        self
    }

    /// Gives `wasTrigger`, for `set` and `add`. It is written only beside `off`.
    pub fn with_was_trigger(mut self, was_trigger: bool) -> Self {
        self.fields.was_trigger = Change::Set(was_trigger);
        self
    }

    /// Gives the material slot, for `set` and `add`.
    pub fn with_material(mut self, slot: impl Into<String>) -> Self {
        self.fields.material = Change::Set(slot.into());
        self
    }

    /// Gives the whole list of shapes, for `set` and `add`.
    ///
    /// A brush or a part that gets its first component this way keeps its surface only if the edit
    /// has a [material](Self::with_material) too, or its [compiled](Self::with_compiled) collider is known.
    pub fn with_shapes(mut self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        self.fields.shapes = Change::Set(shapes.into_iter().collect());
        self
    }

    /// Takes a field out, for `set` and `add`, as `null` does in an edits file.
    pub fn without(mut self, field: Field) -> Self {
        match field {
            Field::State => self.fields.state = Change::Clear,
            Field::WasTrigger => self.fields.was_trigger = Change::Clear,
            Field::Material => self.fields.material = Change::Clear,
            Field::Shapes => self.fields.shapes = Change::Clear,
        }
        self
    }

    /// Gives the owner's collider in the compiled map. It wins over
    /// [`Map::with_compiled`](crate::Map::with_compiled).
    pub fn with_compiled(self, compiled: Compiled) -> Self {
        Self { compiled: Some(compiled.into()), ..self }
    }

    /// Refuses what the builder allows and the operation has no use for.
    pub(crate) fn validate(&self) -> Result<(), Diagnostic> {
        let bad = |message: String, hint: &str| {
            Err(Diagnostic::new(Code::BadEdit, message).with_hint(hint))
        };
        if !self.op.takes_fields() && self.fields != Fields::default() {
            return bad(
                format!("`{}` takes no fields", self.op),
                "give them to a `set` of its own",
            );
        }
        if self.compiled.is_some() && matches!(self.scope, Scope::Where(_)) {
            let hint = "name the `owner`, or give the whole compiled map";
            return bad(
                "`compiled` is one owner's collider, and the edit names no owner".to_owned(),
                hint,
            );
        }
        Ok(())
    }
}
