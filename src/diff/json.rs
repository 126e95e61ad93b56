//! The JSON form of a difference of colliders, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{LoneRecord, MapDiff, OwnerDiff};

/// An object with `owners`, `onlyInOld`, `onlyInNew`, `unreadInOld` and `unreadInNew`.
impl Serialize for MapDiff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("MapDiff", 5)?;
        object.serialize_field("owners", self.owners())?;
        object.serialize_field("onlyInOld", self.only_in_old())?;
        object.serialize_field("onlyInNew", self.only_in_new())?;
        object.serialize_field("unreadInOld", self.unread_in_old())?;
        object.serialize_field("unreadInNew", self.unread_in_new())?;
        object.end()
    }
}

/// An object with `address`, `kind`, `name`, `fields`, `before` and `after`, and `record` if that
/// has changed.
impl Serialize for OwnerDiff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("OwnerDiff", 6)?;
        object.serialize_field("address", self.address())?;
        object.serialize_field("kind", &self.kind())?;
        object.serialize_field("name", &self.name())?;
        object.serialize_field("fields", self.fields())?;
        object.serialize_field("before", &self.before())?;
        object.serialize_field("after", &self.after())?;
        self.record_change()
            .map(|change| object.serialize_field("recordChange", &change))
            .transpose()?;
        object.end()
    }
}

/// An object with `type`, `id` and `name`.
impl Serialize for LoneRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("LoneRecord", 3)?;
        object.serialize_field("type", self.type_name())?;
        object.serialize_field("id", &self.id())?;
        object.serialize_field("name", &self.name())?;
        object.end()
    }
}
