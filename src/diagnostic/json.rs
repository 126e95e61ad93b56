//! The JSON form of a diagnostic, which the command line and the bindings share.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Diagnostic, Location};

/// An object with `severity`, `code`, `message`, `hint`, `file`, `line`, `column`, `owner`, `part`
/// and `editIndex`. One that does not apply is `null`.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Diagnostic", 10)?;
        object.serialize_field("severity", &self.severity().to_string())?;
        object.serialize_field("code", self.code().as_str())?;
        object.serialize_field("message", self.message())?;
        object.serialize_field("hint", &self.hint())?;
        object.serialize_field("file", &self.file().map(|file| file.to_string_lossy()))?;
        object.serialize_field("line", &self.location().map(Location::line))?;
        object.serialize_field("column", &self.location().map(Location::column))?;
        object.serialize_field("owner", &self.owner())?;
        object.serialize_field("part", &self.part())?;
        object.serialize_field("editIndex", &self.edit_index())?;
        object.end()
    }
}
