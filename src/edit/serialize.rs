//! Writes an edit as an edits file has it.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Edit, MaterialRename, Operation, Pivot, RecordOperation, Scope, Transform};
use crate::collider::{Action, Change, Field, ZERO, optional};

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("op", &self.operation.op())?;
        let scope = match &self.operation {
            Operation::Record(operation) => operation.spelled_scope(),
            other => other.scope(),
        };
        match scope {
            Some(Scope::Owner(address)) => {
                map.serialize_entry("owner", address.record())?;
                optional(&mut map, "part", address.part())?;
            }
            Some(Scope::Where(filter)) => map.serialize_entry("where", &**filter)?,
            None => {}
        }
        match &self.operation {
            Operation::Collider(_, Action::Set(fields) | Action::Add(fields)) => {
                change(&mut map, Field::State, &fields.state)?;
                change(&mut map, Field::WasTrigger, &fields.was_trigger)?;
                change(&mut map, Field::Material, &fields.material)?;
                change(&mut map, Field::Shapes, &fields.shapes)?;
            }
            Operation::Collider(..) | Operation::Tidy(_) => {}
            Operation::RenameMaterial(_, names) => slots(&mut map, names)?,
            Operation::Record(operation) => record(&mut map, operation)?,
        }
        optional(&mut map, "compiled", self.compiled.as_ref())?;
        map.end()
    }
}

fn change<M: SerializeMap>(
    map: &mut M,
    field: Field,
    change: &Change<impl Serialize>,
) -> Result<(), M::Error> {
    if change.is_keep() { Ok(()) } else { map.serialize_entry(&field, &change.value()) }
}

fn slots<M: SerializeMap>(map: &mut M, slots: &MaterialRename) -> Result<(), M::Error> {
    map.serialize_entry("from", &slots.from)?;
    map.serialize_entry("to", &slots.to)
}

fn record<M: SerializeMap>(map: &mut M, operation: &RecordOperation) -> Result<(), M::Error> {
    if let Some(neighbour) = operation.neighbour() {
        map.serialize_entry(&neighbour.side, &neighbour.record)?;
    }
    match operation {
        RecordOperation::Patch(_, patch) => map.serialize_entry("patch", patch),
        RecordOperation::Create(value, _) => map.serialize_entry("value", value),
        RecordOperation::Duplicate(_, labels) => {
            optional(map, "id", labels.id.as_ref())?;
            optional(map, "name", labels.name.as_ref())?;
            optional(map, "count", labels.count)?;
            optional(map, "offset", Some(labels.offset).filter(|offset| *offset != ZERO))
        }
        RecordOperation::Copy(copying) => {
            map.serialize_entry("source", &copying.source.document().text())?;
            optional(map, "offset", Some(copying.offset).filter(|offset| *offset != ZERO))
        }
        RecordOperation::Transform(_, how) => transform(map, how),
        RecordOperation::Rename(_, name) => map.serialize_entry("name", name),
        RecordOperation::RenameMaterialEverywhere(names) => {
            slots(map, names)?;
            map.serialize_entry("everywhere", &true)
        }
        RecordOperation::Delete(_) | RecordOperation::Move(..) => Ok(()),
    }
}

fn transform<M: SerializeMap>(map: &mut M, how: &Transform) -> Result<(), M::Error> {
    let pivot = match how {
        Transform::Translate(by) => return map.serialize_entry("by", by),
        Transform::Snap(grid) => return map.serialize_entry("grid", grid),
        Transform::Rotate(by, pivot) | Transform::Scale(by, pivot) => {
            map.serialize_entry("by", by).map(|()| pivot)?
        }
        Transform::Mirror(axis, pivot) => map.serialize_entry("axis", axis).map(|()| pivot)?,
    };
    match pivot {
        Pivot::Point(point) => optional(map, "about", Some(point).filter(|point| **point != ZERO)),
        Pivot::Record(record) => map.serialize_entry("about", record),
    }
}
