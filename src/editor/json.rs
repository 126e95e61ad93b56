//! The JSON forms of a conflict and a save, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::json;

use super::{Conflict, Position, Saved};

/// An object with `address`, `fields`, `base`, `ours`, `theirs` and `cause`. If it has any
/// [`values`](Conflict::values), it has those too.
impl Serialize for Conflict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Conflict", 6)?;
        object.serialize_field("address", self.address())?;
        object.serialize_field("fields", self.fields())?;
        object.serialize_field("base", &self.base())?;
        object.serialize_field("ours", &self.ours())?;
        object.serialize_field("theirs", &self.theirs())?;
        let values = Vec::from_iter(self.values());
        if !values.is_empty() {
            object.serialize_field("values", &values)?;
        }
        object.serialize_field("cause", self.cause())?;
        object.end()
    }
}

/// An object with `textEdits`, `lineEdits`, `droppedComments` and `wasRefreshed`. A line edit has
/// the members of a text edit, with a [`Position`] for each offset.
impl Serialize for Saved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line_edits = self
            .line_edits()
            .map(|(range, text)| json!({ "start": range.start, "end": range.end, "text": text }));
        let mut object = serializer.serialize_struct("Saved", 4)?;
        object.serialize_field("textEdits", self.text_edits())?;
        object.serialize_field("lineEdits", &line_edits.collect::<Vec<_>>())?;
        object.serialize_field("droppedComments", self.dropped_comments())?;
        object.serialize_field("wasRefreshed", &self.was_refreshed())?;
        object.end()
    }
}

/// An object with `line` and `column`.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Position", 2)?;
        object.serialize_field("line", &self.line())?;
        object.serialize_field("column", &self.column())?;
        object.end()
    }
}
