//! The JSON form of a text edit, which the command line and the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::TextEdit;

/// An object with the `start` and the `end` of its range, and the new `text`.
impl Serialize for TextEdit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("TextEdit", 3)?;
        object.serialize_field("start", &self.range().start)?;
        object.serialize_field("end", &self.range().end)?;
        object.serialize_field("text", self.new_text())?;
        object.end()
    }
}
