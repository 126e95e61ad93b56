//! Ids that are the same on every run, and that show which import made them.
//!
//! A record has no member in which an import could sign it, so the id does that: its first half
//! comes from the object's key, and its second half from the first and the import. An id that a
//! person has changed in any digit, as for a copy, no longer checks out, and is left alone.
//!
//! Maps keep these ids, so nothing about how they are made can ever change.

use uuid::Uuid;
use uuid::fmt::Hyphenated;

const NAMESPACE: Uuid = uuid::uuid!("7d1f0b6e-3c54-4a8f-9e27-d4a6c0b1e593");

/// The ids of one import.
pub(super) struct Ids(Uuid);

impl Ids {
    pub(super) fn new(format: &str, name: &str) -> Self {
        Self(Uuid::new_v5(&NAMESPACE, format!("{format} {name}").as_bytes()))
    }

    pub(super) fn of(&self, key: &str) -> String {
        self.signed(Uuid::new_v5(&self.0, key.as_bytes())).to_string()
    }

    /// Whether this import made `id`, in whatever letter case it is now.
    pub(super) fn has(&self, id: &str) -> bool {
        id.len() == Hyphenated::LENGTH && Uuid::try_parse(id).is_ok_and(|id| self.signed(id) == id)
    }

    fn signed(&self, id: Uuid) -> Uuid {
        let (first, _) = id.as_u64_pair();
        let (_, second) = Uuid::new_v5(&self.0, &first.to_be_bytes()).as_u64_pair();
        Uuid::from_u64_pair(first, second)
    }
}
