//! The edit language: what is to be done, and to which owners.

mod address;
mod conditions;
mod filter;
mod json;
mod operation;
mod parse;
mod records;
mod serialize;
mod space;

pub(crate) use address::Scope;
pub use address::{Address, Target};
pub use filter::Filter;
pub(crate) use filter::Pattern;
pub(crate) use operation::{
    Labels, MaterialRename, Neighbour, Op, Operation, RecordOperation, Side,
};
pub use space::{Axis, Pivot};
pub(crate) use space::{Copying, Transform};

use crate::collider::{Action, Change, Compiled, Field, Fields, Shape, State};
use crate::diagnostic::{Code, Diagnostic};

/// One edit of a collider or of a whole record, for [`Map::apply`](crate::Map::apply).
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
    pub(crate) operation: Operation,
    /// Boxed, since a batch can be very long and few edits have one.
    pub(crate) compiled: Option<Box<Compiled>>,
    /// What a builder's method gave that the operation has no use for.
    unwanted: Option<&'static str>,
}

impl Edit {
    fn new(operation: Operation) -> Self {
        Self { operation, compiled: None, unwanted: None }
    }

    fn collider(target: impl Into<Target>, action: Action) -> Self {
        Self::new(Operation::Collider(target.into().0, action))
    }

    fn with_fields(mut self, change: impl FnOnce(&mut Fields)) -> Self {
        match &mut self.operation {
            Operation::Collider(_, Action::Set(fields) | Action::Add(fields)) => change(fields),
            _ => self.unwanted = Some("fields"),
        }
        self
    }

    /// Changes the fields that are then given. A plain object that has no collider needs shapes.
    pub fn set(target: impl Into<Target>) -> Self {
        Self::collider(target, Action::Set(Fields::default()))
    }

    /// As [`set`](Self::set), but a plain object that has no collider gets a box half a meter a
    /// side unless shapes are given, and a part always gets a component.
    pub fn add(target: impl Into<Target>) -> Self {
        Self::collider(target, Action::Add(Fields::default()))
    }

    /// Switches a collider off, and records whether it was a trigger.
    pub fn disable(target: impl Into<Target>) -> Self {
        Self::collider(target, Action::Disable)
    }

    /// Switches a collider back on, as the solid or the trigger that it was.
    pub fn enable(target: impl Into<Target>) -> Self {
        Self::collider(target, Action::Enable)
    }

    /// Takes a plain object's collider out, or puts back what a part or a brush was compiled from.
    pub fn remove(target: impl Into<Target>) -> Self {
        Self::collider(target, Action::Remove)
    }

    /// Changes the material `from` to `to` on components, shapes and brushes, and no other byte. The target
    /// [`Filter::new()`] is the whole map.
    pub fn rename_material(
        target: impl Into<Target>,
        from: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        let slots = MaterialRename { from: from.into(), to: to.into() };
        Self::new(Operation::RenameMaterial(target.into().0, slots.into()))
    }

    /// Takes out spelled defaults, a stray `wasTrigger` and the compiler's marks. The target
    /// [`Filter::new()`] is the whole map.
    pub fn tidy(target: impl Into<Target>) -> Self {
        Self::new(Operation::Tidy(target.into().0))
    }

    /// Gives the state, for `set` and `add`.
    pub fn with_state(self, state: State) -> Self {
        self.with_fields(|fields| fields.state = Change::Set(state))
    }

    /// Gives `wasTrigger`, for `set` and `add`. It is written only beside `off`.
    pub fn with_was_trigger(self, was_trigger: bool) -> Self {
        self.with_fields(|fields| fields.was_trigger = Change::Set(was_trigger))
    }

    /// Gives the material slot, for `set` and `add`.
    pub fn with_material(self, slot: impl Into<String>) -> Self {
        self.with_fields(|fields| fields.material = Change::Set(slot.into()))
    }

    /// Gives the whole list of shapes, for `set` and `add`.
    ///
    /// A brush keeps its surface. A part's is in its model, so a part keeps it only if the edit has a
    /// [material](Self::with_material) too, or its [compiled](Self::with_compiled) collider is known.
    pub fn with_shapes(self, shapes: impl IntoIterator<Item = Shape>) -> Self {
        self.with_fields(|fields| fields.shapes = Change::Set(shapes.into_iter().collect()))
    }

    /// Takes a field out, for `set` and `add`, as `null` does in an edits file.
    pub fn without(self, field: Field) -> Self {
        self.with_fields(|fields| match field {
            Field::State => fields.state = Change::Clear,
            Field::WasTrigger => fields.was_trigger = Change::Clear,
            Field::Material => fields.material = Change::Clear,
            Field::Shapes => fields.shapes = Change::Clear,
        })
    }

    /// Gives the owner's collider in the compiled map. It wins over
    /// [`Map::with_compiled`](crate::Map::with_compiled).
    pub fn with_compiled(self, compiled: Compiled) -> Self {
        Self { compiled: Some(compiled.into()), ..self }
    }

    /// The `set`, or else the `add`, that gives these fields.
    pub(crate) fn giving(address: &Address, fields: Fields, adds: bool) -> Self {
        Self::collider(address, if adds { Action::Add(fields) } else { Action::Set(fields) })
    }

    /// Refuses what the builder allows and the operation has no use for.
    pub(crate) fn validate(&self) -> Result<(), Diagnostic> {
        let bad =
            |message: &str, hint| Err(Diagnostic::new(Code::BadEdit, message).with_hint(hint));
        let takes_no =
            |what, hint| bad(&format!("`{}` takes no {what}", self.operation.op()), hint);
        let names_part = |scope: &Scope| match scope {
            Scope::Owner(address) => address.part().is_some(),
            Scope::Where(filter) => filter.asks_for_parts(),
        };
        let is_blank = |address: &Address| address.part().is_some_and(|it| it.trim().is_empty());
        match (&self.operation, self.unwanted) {
            (operation, _) if matches!(operation.scope(), Some(Scope::Owner(it)) if is_blank(it)) => {
                bad("`part` is empty", "give the part's path, or leave `part` out")
            }
            (_, Some(what @ "fields")) => takes_no(what, "give them to a `set` of its own"),
            (_, Some(what)) => takes_no(what, "leave it out"),
            (Operation::Record(_), _) if self.compiled.is_some() => {
                takes_no("`compiled`", "leave it out")
            }
            (Operation::Record(of_record), _)
                if !of_record.takes_parts()
                    && of_record.spelled_scope().is_some_and(names_part) =>
            {
                takes_no("part", "it is for whole records: a `patch` can change an override")
            }
            (Operation::Record(of_record), _) => {
                of_record.bad_numbers().map_or(Ok(()), |(message, hint)| bad(message, hint))
            }
            (operation, _)
                if self.compiled.is_some()
                    && matches!(operation.scope(), Some(Scope::Where(_))) =>
            {
                bad(
                    "`compiled` is one owner's collider, and the edit names no owner",
                    "name the `owner`, or give the whole compiled map",
                )
            }
            _ => Ok(()),
        }
    }
}
