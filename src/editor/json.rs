//! The JSON form of a save, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::json;

use super::{Position, Saved};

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
