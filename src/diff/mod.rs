//! How two maps differ, whatever their formatting: in everything ([`Map::diff_all`]), or as far
//! as that concerns their colliders ([`Map::diff`]).
//!
//! ```
//! use dhmap::{Field, Map};
//!
//! let mut old = Map::parse(r#"[{ "$type": "boxBrush", "name": "gate" }]"#)?;
//! let new = Map::parse(
//!     r#"[{ "$type": "sound", "name": "bell" },
//!         { "$type": "boxBrush", "name": "gate", "components": [
//!           { "$type": "dh.collider", "state": "trigger" } ] }]"#,
//! )?;
//! let diff = old.diff(&new);
//! assert_eq!(diff.owners()[0].fields(), [Field::State]);
//! assert_eq!(diff.only_in_new()[0].name(), Some("bell"));
//!
//! old.apply(diff.edits())?;
//! assert!(old.diff(&new).owners().is_empty());
//! # Ok::<(), dhmap::Error>(())
//! ```

mod all;
mod fields;
mod owner;
mod record;
mod version;

use indexmap::IndexSet;
use serde::Serialize;

use all::Compared;
pub use owner::OwnerDiff;
pub use record::{Change, FieldDiff, RecordDiff};
use version::Version;

use crate::collider::{Collider, OwnerKind};
use crate::diagnostic::{Code, Diagnostic, Error, locate};
use crate::edit::{Address, Edit};
use crate::map::{Map, Record};
use crate::value::{Naming, Node, same};

/// What [`Map::diff`] found.
///
/// `Serialize` writes `owners`, `onlyInOld`, `onlyInNew`, `unreadInOld` and `unreadInNew`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MapDiff {
    owners: Vec<OwnerDiff>,
    only_in_old: Vec<LoneRecord>,
    only_in_new: Vec<LoneRecord>,
    unread_in_old: Vec<Diagnostic>,
    unread_in_new: Vec<Diagnostic>,
}

/// A record, of any type, that only one of two maps has.
///
/// `Serialize` writes `type`, `id` and `name`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LoneRecord {
    #[serde(rename = "type")]
    type_name: String,
    id: Option<String>,
    name: Option<String>,
}

impl Map {
    /// Compares the colliders that this map states with those of a `new` one.
    ///
    /// Records are matched as by [`diff_all`](Self::diff_all). Two that no edit could lead from one to
    /// the other are listed as gone and new: one that has no id and was renamed, that became an
    /// owner, or whose colliders differ while it has neither an id nor a name of its own.
    #[must_use]
    pub fn diff(&self, new: &Self) -> MapDiff {
        let (mut diff, mut differing) = (MapDiff::default(), self.differing_records(new));
        differing.sort_by_key(|(records, _)| records[0].map_or(usize::MAX, |old| old.node.start()));
        for (records, _) in differing {
            if !matches!(records, [Some(old), Some(new)] if diff.compare_records([old, new])) {
                diff.only_in_old.extend(records[0].map(LoneRecord::of));
                diff.only_in_new.extend(records[1].map(LoneRecord::of));
            }
        }
        for (found, map) in [(&mut diff.unread_in_old, self), (&mut diff.unread_in_new, new)] {
            if !found.is_empty() {
                locate(found, &map.document().buffer().text());
            }
        }
        diff
    }

    /// Each record that differs, as this map and the `new` one have it, and whether it has moved.
    pub(crate) fn differing_records<'a>(
        &'a self,
        new: &'a Self,
    ) -> Vec<([Option<Record<'a>>; 2], bool)> {
        let differing = |Compared { records, has_moved, fields }| {
            let record = |map: &'a Self, node: Option<Node<'_>>| {
                map.record_at(node?.start()).filter(|it| Some(it.node.id()) == node.map(Node::id))
            };
            let differs = has_moved || !fields.is_empty() || records.iter().any(Option::is_none);
            differs.then(|| ([record(self, records[0]), record(new, records[1])], has_moved))
        };
        all::compare(&Version::of(self), &Version::of(new))
            .into_iter()
            .filter_map(differing)
            .collect()
    }
}

impl MapDiff {
    /// Whether nothing differs, and nothing had to be passed over.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The owners that both maps have, and whose colliders differ, in the order of the old map.
    pub fn owners(&self) -> &[OwnerDiff] {
        &self.owners
    }

    /// The records that are gone.
    pub fn only_in_old(&self) -> &[LoneRecord] {
        &self.only_in_old
    }

    /// The records that are new.
    pub fn only_in_new(&self) -> &[LoneRecord] {
        &self.only_in_new
    }

    /// A [`Code::NotCompared`] for each owner whose collider is not the same JSON in the two
    /// maps, and cannot be read in the old one.
    pub fn unread_in_old(&self) -> &[Diagnostic] {
        &self.unread_in_old
    }

    /// As [`unread_in_old`](Self::unread_in_old), placed in the new map.
    pub fn unread_in_new(&self) -> &[Diagnostic] {
        &self.unread_in_new
    }

    /// The edits that give the old map's [`owners`](Self::owners) their new colliders.
    pub fn edits(&self) -> Vec<Edit> {
        self.owners.iter().flat_map(OwnerDiff::edits).collect()
    }

    /// Notes how the colliders of two versions of a record differ. False if edits cannot tell that.
    fn compare_records(&mut self, pair @ [old, new]: [Record<'_>; 2]) -> bool {
        let agrees = |naming| old.map.document().identity_keys.agree(old.node, new.node, naming);
        if agrees(Naming::Id).or(agrees(Naming::Name)) == Some(false)
            || old.kind().is_some() != new.kind().is_some()
        {
            return false;
        }
        let (name, mut own) = (old.sole_name(), Self::default());
        let paths: IndexSet<_> = pair.iter().flat_map(|it| it.overrides()).map(|it| it.0).collect();
        for part in
            old.kind().map(|_| None).into_iter().chain(paths.iter().map(|path| Some(&**path)))
        {
            let diff = if name.is_some() { &mut *self } else { &mut own };
            diff.compare(pair, name.as_deref().unwrap_or_default(), part);
        }
        own.is_empty()
    }

    fn compare(&mut self, pair: [Record<'_>; 2], name: &str, part: Option<&str>) {
        let sides = pair.map(|record| (record.map, record));
        let [old, new] = sides.map(|(map, record)| sources(map, record, part));
        let agree = |alike: fn(Node<'_>, Node<'_>) -> bool| {
            old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| alike(*old, *new))
        };
        // Most colliders are spelled alike in both maps, and need no decoding.
        if agree(|old, new| old.text() == new.text()) {
            return;
        }
        match sides.map(|(map, record)| stated(map, record, part)) {
            [Ok(before), Ok(after)] if before == after => {}
            [Ok(before), Ok(after)] => {
                let kind = pair[0].kind().filter(|_| part.is_none()).unwrap_or(OwnerKind::Part);
                self.owners.push(OwnerDiff::of(
                    Address::new(name, part),
                    kind,
                    pair[0],
                    [before, after],
                ));
            }
            _ if agree(same) => {}
            [old, new] => {
                let skipped = |read: Result<_, Error>, record: Record<'_>| {
                    read.err().map(|e| not_compared(&e).of_owner(record.label().as_deref(), part))
                };
                self.unread_in_old.extend(skipped(old, pair[0]));
                self.unread_in_new.extend(skipped(new, pair[1]));
            }
        }
    }
}

/// The values that state an owner's collider: its component, or whatever leaves that in doubt.
fn sources<'a>(map: &'a Map, record: Record<'a>, part: Option<&str>) -> Vec<Node<'a>> {
    match (map.owner_in(record, part).and_then(|owner| owner.component()), part) {
        (Ok(component), _) => component.into_iter().collect(),
        (Err(_), Some(path)) => map.overrides_of(record, path).collect(),
        (Err(_), None) => vec![record.node],
    }
}

/// A record that has no `children` in one of the maps states no part's collider there.
fn stated(map: &Map, record: Record<'_>, part: Option<&str>) -> Result<Option<Collider>, Error> {
    if part.is_some() && !record.is_instance() {
        return Ok(None);
    }
    map.owner_in(record, part)?.read_collider()
}

fn not_compared(error: &Error) -> Diagnostic {
    let cause = &error.diagnostics()[0];
    let message = format!("a collider is not compared: {}", cause.message());
    let mut found = Diagnostic::new(Code::NotCompared, message)
        .with_hint(cause.hint().unwrap_or("`dhmap check` lists a map's faults"));
    *found.span_mut() = cause.span().cloned();
    found
}

impl LoneRecord {
    fn of(record: Record<'_>) -> Self {
        Self {
            type_name: record.type_name().into_owned(),
            id: record.id().map(String::from),
            name: record.name().map(String::from),
        }
    }

    /// Its `$type`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Its id.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}
