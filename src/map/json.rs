//! The JSON forms of a record and an owner, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Owner, Record};

/// Which record it is, and not what it holds: `type`, `id`, `name`, `pointer`, and the `start` and
/// the `end` of its range.
impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let range = self.range();
        let mut object = serializer.serialize_struct("Record", 6)?;
        object.serialize_field("type", &self.type_name())?;
        object.serialize_field("id", &self.id())?;
        object.serialize_field("name", &self.name())?;
        object.serialize_field("pointer", &self.pointer())?;
        object.serialize_field("start", &range.start)?;
        object.serialize_field("end", &range.end)?;
        object.end()
    }
}

/// Which owner it is, and not its collider: `address`, `kind`, `id`, `name`, `part` and `pointer`.
impl Serialize for Owner<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Owner", 6)?;
        object.serialize_field("address", &self.address())?;
        object.serialize_field("kind", &self.kind())?;
        object.serialize_field("id", &self.id())?;
        object.serialize_field("name", &self.name())?;
        object.serialize_field("part", &self.part())?;
        object.serialize_field("pointer", &self.pointer())?;
        object.end()
    }
}
