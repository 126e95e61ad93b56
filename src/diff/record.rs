//! How one record differs between two maps, in any of its fields.

use serde::Serialize;
use serde_json::Value;

use crate::value::words;

words! {
    /// What became of a record, or of a value in one.
    pub enum Change {
        /// Only the new map has it.
        Added = "added",
        /// Only the old map has it.
        Removed = "removed",
        /// It stands where it stood, and means something else.
        Changed = "changed",
        /// It stands in another list, or in another order among the items that both maps have.
        /// For a member, it has another key.
        Moved = "moved",
    }
}

/// One record that [`Map::diff_all`](crate::Map::diff_all) found to differ, or the map's root.
///
/// `Serialize` writes `change`, `type`, `id`, `name`, `oldPointer`, `newPointer` and `fields`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordDiff {
    pub(super) change: Change,
    #[serde(rename = "type")]
    pub(super) type_name: Option<String>,
    pub(super) id: Option<String>,
    pub(super) name: Option<String>,
    pub(super) old_pointer: Option<String>,
    pub(super) new_pointer: Option<String>,
    pub(super) fields: Vec<FieldDiff>,
}

impl RecordDiff {
    /// What became of it. One that moved may have changed too, which its fields tell.
    pub fn change(&self) -> Change {
        self.change
    }

    /// Its `$type`, as the new map has it if it is there. A root need have none.
    pub fn type_name(&self) -> Option<&str> {
        self.type_name.as_deref()
    }

    /// Its id, likewise.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Its name, likewise.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The JSON Pointer to it in the old map.
    pub fn old_pointer(&self) -> Option<&str> {
        self.old_pointer.as_deref()
    }

    /// The JSON Pointer to it in the new map.
    pub fn new_pointer(&self) -> Option<&str> {
        self.new_pointer.as_deref()
    }

    /// What differs in it, records inside it aside. One that came or went has one: itself, whole.
    pub fn fields(&self) -> &[FieldDiff] {
        &self.fields
    }
}

/// One value of a record that differs. A record inside a value has a [`RecordDiff`] of its own, and
/// is left out of it.
///
/// `Serialize` writes `change`, `label`, `comment`, `oldPointer`, `newPointer`, `before` and `after`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldDiff {
    pub(super) change: Change,
    pub(super) label: String,
    #[serde(rename = "comment")]
    pub(super) is_comment: bool,
    pub(super) old_pointer: Option<String>,
    pub(super) new_pointer: Option<String>,
    pub(super) before: Option<Value>,
    pub(super) after: Option<Value>,
}

impl FieldDiff {
    /// What became of it. What changed inside an item that moved is told apart from the move.
    pub fn change(&self) -> Change {
        self.change
    }

    /// Whether it is a comment beside or in the value that differs, and not the value. Then
    /// [`before`](Self::before) and [`after`](Self::after) are the comment's texts.
    pub fn is_comment(&self) -> bool {
        self.is_comment
    }

    /// What a person would call it, such as `components[dh.collider].state`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The JSON Pointer to it from the old record.
    pub fn old_pointer(&self) -> Option<&str> {
        self.old_pointer.as_deref()
    }

    /// The JSON Pointer to it from the new record.
    pub fn new_pointer(&self) -> Option<&str> {
        self.new_pointer.as_deref()
    }

    /// The value that was removed or changed.
    pub fn before(&self) -> Option<&Value> {
        self.before.as_ref()
    }

    /// The value that was added, or that it was changed to.
    pub fn after(&self) -> Option<&Value> {
        self.after.as_ref()
    }
}
