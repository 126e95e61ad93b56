//! The JSON form of what an edit did, which the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Changes, DroppedComment};

/// An object with `textEdits`, `droppedComments` and `warnings`.
impl Serialize for Changes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Changes", 3)?;
        object.serialize_field("textEdits", self.text_edits())?;
        object.serialize_field("droppedComments", self.dropped_comments())?;
        object.serialize_field("warnings", self.warnings())?;
        object.end()
    }
}

/// Its text, as the command line's `--json` gives it.
impl Serialize for DroppedComment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}
