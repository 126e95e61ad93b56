//! The JSON form of an address, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Address;

/// An object with `owner` and `part`, as an edits file calls them. A record's `part` is `null`.
impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Address", 2)?;
        object.serialize_field("owner", self.record())?;
        object.serialize_field("part", &self.part())?;
        object.end()
    }
}
