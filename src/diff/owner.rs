//! The difference of one owner's collider, and the edits that make it.

use serde::Serialize;

use super::Change;
use crate::collider::{Collider, Compiled, Field, Fields, OwnerKind};
use crate::edit::{Address, Edit};
use crate::map::Record;

/// How the collider that one owner states differs: between two maps, or between an
/// [`Editor`](crate::Editor) and its file.
///
/// `Serialize` writes `address`, `kind`, `name`, `fields`, `before`, `after` and any `recordChange`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct OwnerDiff {
    pub(crate) address: Address,
    pub(crate) kind: OwnerKind,
    pub(crate) name: Option<String>,
    pub(crate) fields: Vec<Field>,
    pub(crate) before: Option<Collider>,
    pub(crate) after: Option<Collider>,
    #[serde(rename = "recordChange", skip_serializing_if = "Option::is_none")]
    pub(crate) record: Option<Change>,
}

impl OwnerDiff {
    /// How an edit names the owner: by id, or else by name.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Whether it is a plain object, a brush or a part.
    pub fn kind(&self) -> OwnerKind {
        self.kind
    }

    /// Its record's name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The old collider, or `None` if there was no component.
    pub fn before(&self) -> Option<&Collider> {
        self.before.as_ref()
    }

    /// The new collider, or `None` if there is no component.
    pub fn after(&self) -> Option<&Collider> {
        self.after.as_ref()
    }

    /// The fields that differ. A missing component counts as all defaults, so there are none where
    /// a bare component came or went.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// For an editor's mark, what has become of the record apart from its collider. A part is added
    /// and removed with its instance.
    pub fn record_change(&self) -> Option<Change> {
        self.record
    }

    /// The edits that turn the old collider into the new, on a map that has no compiled map.
    pub fn edits(&self) -> Vec<Edit> {
        let address = &self.address;
        if !self.changes_collider() {
            return Vec::new();
        }
        let Some(after) = &self.after else { return vec![Edit::remove(address)] };
        let fields = Fields::between(self.kind, self.before(), after);
        match (self.kind, &self.before) {
            (OwnerKind::Object, None) => vec![Edit::giving(address, fields, true)],
            (OwnerKind::Part, _) => vec![Edit::giving(address, fields, after.is_bare())],
            // No edit of an edits file gives a brush a bare component, but one that was authored stays.
            (OwnerKind::Brush, before) if after.is_bare() => {
                let empty = |edit: Edit| edit.with_compiled(Compiled::authored(after.clone()));
                match before {
                    Some(_) => vec![empty(Edit::giving(address, fields, false))],
                    None => vec![Edit::disable(address), empty(Edit::enable(address))],
                }
            }
            _ => vec![Edit::giving(address, fields, false)],
        }
    }

    /// From one collider of an owner in `record` to another.
    pub(crate) fn of(
        address: Address,
        kind: OwnerKind,
        record: Record<'_>,
        [before, after]: [Option<Collider>; 2],
    ) -> Self {
        let [old, new] = [&before, &after].map(|stated| Collider::or_default(stated.as_ref()));
        let (fields, name) = (old.differing_fields(new).collect(), record.name().map(String::from));
        Self { address, kind, name, before, after, fields, record: None }
    }

    pub(crate) fn changes_collider(&self) -> bool {
        !self.fields.is_empty() || self.before.is_some() != self.after.is_some()
    }

    /// What a person would call its record.
    #[cfg(feature = "cli")]
    pub(crate) fn label(&self) -> &str {
        self.name().unwrap_or(self.address.record())
    }
}
