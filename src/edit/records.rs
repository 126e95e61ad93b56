//! Builds the edits of whole records.

use serde::Serialize;

use super::{
    Edit, Labels, MaterialRename, Neighbour, Operation, RecordOperation, Side, Target, parse,
};
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::{Patch, literal};
use crate::value::Faults;

/// Edits of whole records, of any type.
///
/// ```
/// use dhmap::{Edit, Map};
///
/// let mut map = Map::parse(r#"[{ "$type": "sound", "id": "s1", "name": "bell", "gain": 1 }]"#)?;
/// map.apply([
///     Edit::duplicate("bell").with_id("s2").with_name("gong"),
///     Edit::patch("gong", r#"{ "op": "replace", "path": "/gain", "value": 2 }"#.parse()?),
///     Edit::delete("bell"),
/// ])?;
/// assert_eq!(map.text(), r#"[{ "$type": "sound", "id": "s2", "name": "gong", "gain": 2 }]"#);
/// # Ok::<(), dhmap::Error>(())
/// ```
impl Edit {
    /// Applies a JSON Patch whose pointers start at the record, or at a part's override.
    pub fn patch(target: impl Into<Target>, patch: Patch) -> Self {
        Self::record(RecordOperation::Patch(target.into().0, patch.into()))
    }

    /// Adds a record at the end of the map's records, unless it is put [`before`](Self::before) or
    /// [`after`](Self::after) another. If it has no id and a neighbour has, it gets a new UUID.
    ///
    /// # Errors
    /// If the value is not an object with a string `$type`, or holds NaN or infinity.
    pub fn create(record: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        let value = literal(record)?;
        let value = Faults::strictly(|faults| parse::record(faults, value.root()));
        let value = value.map_err(|error| error.map(Diagnostic::nowhere))?;
        Ok(Self::record(RecordOperation::Create(value, None)))
    }

    /// Copies a record's text to just below it. Each id in the copy is a new UUID and each name gets
    /// a number, unless one is given. Connections inside the copy lead to the copy's own records.
    pub fn duplicate(target: impl Into<Target>) -> Self {
        Self::record(RecordOperation::Duplicate(target.into().0, Box::default()))
    }

    /// Takes out a record, or a part's override, with its own comments.
    pub fn delete(target: impl Into<Target>) -> Self {
        Self::record(RecordOperation::Delete(target.into().0))
    }

    /// Changes a record's name, and the target of each connection that named it.
    pub fn rename(target: impl Into<Target>, name: impl Into<String>) -> Self {
        Self::record(RecordOperation::Rename(target.into().0, name.into()))
    }

    /// Moves a record, with its own comments, to just before the one with this id or name. It keeps
    /// its place in the world.
    pub fn move_before(target: impl Into<Target>, record: impl Into<String>) -> Self {
        let beside = Neighbour { record: record.into(), side: Side::Before };
        Self::record(RecordOperation::Move(target.into().0, beside))
    }

    /// As [`move_before`](Self::move_before), to just after it.
    pub fn move_after(target: impl Into<Target>, record: impl Into<String>) -> Self {
        let beside = Neighbour { record: record.into(), side: Side::After };
        Self::record(RecordOperation::Move(target.into().0, beside))
    }

    /// As [`rename_material`](Self::rename_material) on the whole map, and renames the slot itself
    /// too. If the map has both slots, the old one is taken out.
    pub fn rename_material_everywhere(from: impl Into<String>, to: impl Into<String>) -> Self {
        let slots = MaterialRename { from: from.into(), to: to.into() };
        Self::record(RecordOperation::RenameMaterialEverywhere(slots.into()))
    }

    /// Puts the new record of a `create` just before the one with this id or name.
    pub fn before(self, record: impl Into<String>) -> Self {
        self.beside(Neighbour { record: record.into(), side: Side::Before })
    }

    /// Puts the new record of a `create` just after the one with this id or name.
    pub fn after(self, record: impl Into<String>) -> Self {
        self.beside(Neighbour { record: record.into(), side: Side::After })
    }

    /// Gives the id of the copy, for `duplicate`.
    pub fn with_id(self, id: impl Into<String>) -> Self {
        self.with_labels("`id`", |labels| labels.id = Some(id.into()))
    }

    /// Gives the name of the copy, for `duplicate`. Otherwise that of `door` is `door 2`.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        self.with_labels("name for a copy", |labels| labels.name = Some(name.into()))
    }

    pub(super) fn record(operation: RecordOperation) -> Self {
        Self::new(Operation::Record(operation))
    }

    fn beside(mut self, place: Neighbour) -> Self {
        match &mut self.operation {
            Operation::Record(RecordOperation::Create(_, beside)) => *beside = Some(place),
            Operation::Record(RecordOperation::Move(_, beside)) => *beside = place,
            _ => self.unwanted = Some("`before` or `after`"),
        }
        self
    }

    pub(super) fn with_labels(
        mut self,
        what: &'static str,
        change: impl FnOnce(&mut Labels),
    ) -> Self {
        match &mut self.operation {
            Operation::Record(RecordOperation::Duplicate(_, labels)) => change(labels),
            _ => self.unwanted = Some(what),
        }
        self
    }
}
