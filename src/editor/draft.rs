//! The map as the editor shows it: a working text, and the colliders that are not yet written into it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::lookup::{self, Decoded};
use super::versions::{Cause, Concerned, Version, Versions};
use crate::collider::decision::Surroundings;
use crate::collider::{Collider, OwnerKind, Shape};
use crate::diagnostic::Error;
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::jsonc::Changes;
use crate::map::{Map, Owner};
use crate::text::splice;
use crate::writer::Writer;

pub(super) struct Draft {
    pub(super) map: Map,
    /// That of `map`.
    pub(super) version: Version,
    pub(super) versions: Versions,
    /// Each leads from what `map` states to what is shown, and none is empty.
    pending: BTreeMap<Address, OwnerDiff>,
    /// When each owner began to differ, which is the order in which new overrides are written.
    turns: HashMap<Address, u64>,
    turn: u64,
    decoded: Decoded,
}

impl Draft {
    pub(super) fn new(map: Map, versions: Versions, version: Version) -> Self {
        let (pending, turns, turn, decoded) = Default::default();
        Self { map, version, versions, pending, turns, turn, decoded }
    }

    /// An owner, and its way from what the text states to what is shown.
    pub(super) fn find(&self, address: &Address) -> Result<(Owner<'_>, OwnerDiff), Error> {
        let (owner, key) = lookup::owner(&self.map, address)?;
        let held = match self.pending.get(&key) {
            Some(pending) => pending.clone(),
            None => self.decoded.read(&owner, key)?,
        };
        Ok((owner, held))
    }

    /// Shows another collider, and returns the change. `None` if the owner is gone or unreadable.
    pub(super) fn show(
        &mut self,
        address: &Address,
        collider: Option<Collider>,
    ) -> Option<OwnerDiff> {
        let held = self.find(address).ok()?.1;
        if held.is_empty() {
            self.turn += 1;
            self.turns.insert(held.address.clone(), self.turn);
        }
        let change = held.between(held.after.clone(), collider.clone());
        self.hold(held.leading_to(collider));
        Some(change)
    }

    fn hold(&mut self, pending: OwnerDiff) {
        match pending.is_empty() {
            true => self.pending.remove(&pending.address),
            false => self.pending.insert(pending.address.clone(), pending),
        };
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &Address> {
        self.pending.keys()
    }

    pub(super) fn is_pending(&self, key: &Address) -> bool {
        self.pending.contains_key(key)
    }

    /// Those of a record and of its parts.
    pub(super) fn pending_of<'a>(&'a self, record: &Address) -> impl Iterator<Item = &'a Address> {
        let keys = self.pending.range(record..).map(|(key, _)| key);
        keys.take_while(|key| key.record() == record.record())
    }

    pub(super) fn oldest_first(&self, mut keys: Vec<Address>) -> Vec<Address> {
        keys.sort_by_key(|key| self.turns.get(key));
        keys
    }

    /// Writes these pending colliders into the text.
    pub(super) fn flush(&mut self, keys: Vec<Address>, cause: Cause) -> Result<(), Error> {
        let keys = self.oldest_first(keys);
        let changes = self.map.attempt(|map| {
            keys.iter().filter_map(|key| self.pending.get(key)).try_for_each(|it| write(map, it))
        })?;
        for written in keys.iter().filter_map(|key| self.pending.remove(key)) {
            self.decoded.note(&written.address, written.after());
        }
        if !changes.is_empty() {
            self.version = self.versions.add(
                self.version,
                cause,
                changes,
                Concerned { keys, ..Concerned::default() },
            );
        }
        Ok(())
    }

    /// Notes that an edit of records has made these changes to `map`.
    pub(super) fn edited(&mut self, cause: Cause, changes: Changes, concerned: Concerned) {
        self.version = self.versions.add(self.version, cause, changes, concerned);
        self.restate(self.version, self.shown_across(self.version));
    }

    pub(super) fn text_of(&self, version: Version) -> String {
        let changes = self.versions.changes(self.version, version);
        splice::apply(&self.map.document().buffer().text(), 0, changes.text_edits())
    }

    /// Gives `map` the text of another version. Colliders that were only written, or unwritten,
    /// are shown as before.
    pub(super) fn go_to(&mut self, target: Version) -> Result<(), Error> {
        for (version, is_down) in self.versions.route(self.version, target) {
            self.map.reclaim()?;
            let (shown, edge) = (self.shown_across(version), self.versions.edge(version));
            match is_down {
                true => self.map.replay(edge.changes.text_edits())?,
                false => self.map.replay(edge.changes.reversed().text_edits())?,
            }
            self.version = if is_down { version } else { edge.parent };
            self.restate(version, shown);
        }
        Ok(())
    }

    /// The colliders that are to be shown on both sides of a version's edge, whatever the text says.
    fn shown_across(&self, version: Version) -> Vec<OwnerDiff> {
        let edge = self.versions.edge(version);
        let keys = edge.concerned.keys.iter().filter(|_| edge.cause.reaches_colliders());
        match edge.cause.only_writes() {
            true => keys.filter_map(|key| Some(self.find(key).ok()?.1)).collect(),
            false => keys.filter_map(|key| self.pending.get(key).cloned()).collect(),
        }
    }

    /// Reads the colliders that a version's edge concerns again, once it has been crossed.
    fn restate(&mut self, version: Version, shown: Vec<OwnerDiff>) {
        let edge = self.versions.edge(version);
        for key in edge.concerned.keys.iter().filter(|_| edge.cause.reaches_colliders()) {
            self.pending.remove(key);
            self.decoded.note(key, None);
        }
        for shown in shown {
            if let Ok((_, stated)) = self.find(&shown.address) {
                self.hold(stated.leading_to(shown.after));
            }
        }
    }
}

fn write(map: &mut Map, change: &OwnerDiff) -> Result<(), Error> {
    let (key, mut before) = (&change.address, change.before());
    let (owner, _) = lookup::owner(map, key)?;
    // Only a `remove` leaves a part's `dh.trigger` the default shape, so a component that has it is a new one.
    let has_default = |collider: &Collider| collider.shapes() == [Shape::DEFAULT];
    let is_new = owner.kind == OwnerKind::Part
        && owner.has_trigger()
        && change.after().is_some_and(has_default)
        && before.is_some_and(|before| !has_default(before));
    let mut writer = Writer::new(map);
    if is_new {
        writer.make_collider(key, before.take(), None)?;
    }
    writer.make_collider(key, before, change.after())
}
