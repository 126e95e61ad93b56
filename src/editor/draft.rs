//! The map as the editor shows it: a working text, and the colliders that are not yet written into it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::lookup::{self, Decoded};
use super::merge::merged_for_them;
use super::texts::{Hop, TextId};
use super::versions::{Cause, Concerned, Version, Versions};
use crate::collider::decision::Surroundings;
use crate::collider::{Collider, OwnerKind, Shape};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::jsonc::Changes;
use crate::map::{Map, Owner};
use crate::text::{TextEdit, splice};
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
            self.version = self.versions.add(self.version, cause, changes, keys.into());
        }
        Ok(())
    }

    /// Notes that an edit of records has made these changes to `map`.
    pub(super) fn edited(&mut self, cause: Cause, changes: Changes, concerned: Concerned) {
        if cause.reaches_colliders() {
            let pending = concerned.keys.iter().filter_map(|key| self.pending.get(key).cloned());
            self.restate(&concerned.keys, pending.collect());
        }
        self.version = self.versions.add(self.version, cause, changes, concerned);
    }

    pub(super) fn text(&self, text: TextId) -> String {
        let changes = self.versions.texts.changes(self.versions.text(self.version), text);
        splice::apply(&self.map.document().buffer().text(), 0, changes.text_edits())
    }

    /// Gives `map` the text of another version. Returns the records and owners that may differ
    /// besides those that the edges on the way name.
    pub(super) fn go_to(&mut self, target: Version) -> Result<Vec<Address>, Error> {
        let route = self.versions.route(self.version, target);
        let only_writes = |hop: &Hop<Version>| self.versions.edge(hop.child).cause.only_writes();
        let runs: Vec<_> = route.chunk_by(|a, b| only_writes(a) == only_writes(b)).collect();
        let mut merged = Vec::new();
        for run in runs {
            merged.extend(self.cross(run)?);
        }
        Ok(merged)
    }

    /// Crosses edges that all write colliders, which are then shown as before, or that all edit
    /// records. Returns what a merge has made of those edits.
    fn cross(&mut self, run: &[Hop<Version>]) -> Result<Vec<Address>, Error> {
        let Some(&Hop { child, to: target }) = run.last() else { return Ok(Vec::new()) };
        let only_writes = self.versions.edge(child).cause.only_writes();
        self.bring_up_to_date(target)?;
        self.map.reclaim()?;
        let changes = self.versions.changes(self.version, target);

        let is_merged = run.iter().any(|hop| self.versions.predates_reload(hop.child));
        let edits = is_merged.then(|| splice::shrink(changes.text_edits().to_vec()));
        let mut merged = lookup::keys_touched(&self.map, edits.as_deref().unwrap_or_default());
        let edges = run.iter().map(|hop| self.versions.edge(hop.child));
        let deep = edges.filter(|edge| edge.cause.reaches_colliders());
        let mut keys: Vec<_> =
            deep.clone().flat_map(|edge| &edge.concerned.keys).cloned().collect();
        // What a reload has left pending of such an edit's collider goes with the edit.
        let replaced: HashSet<_> = deep.flat_map(|edge| edge.concerned.colliders.clone()).collect();
        keys.extend(merged.iter().cloned());
        let written = keys.iter().filter(|_| only_writes);
        let mut shown: Vec<_> = written.filter_map(|key| Some(self.find(key).ok()?.1)).collect();

        let at_stake = if is_merged { self.pending_namesakes(run, &keys) } else { Vec::new() };
        self.replay_keeping(changes.text_edits(), &at_stake)?;
        self.version = target;
        let arrived = lookup::keys_touched(&self.map, &splice::reverse(edits.unwrap_or_default()));
        keys.extend(arrived.iter().cloned());
        merged.extend(arrived);
        let lasting = keys.iter().filter(|key| !replaced.contains(*key));
        shown.extend(lasting.filter_map(|key| self.pending.get(key).cloned()));
        self.restate(&keys, shown);
        Ok(if only_writes { Vec::new() } else { merged })
    }

    /// The pending colliders, besides the `known`, whose keys are ids or names that these edges bring or take.
    fn pending_namesakes(&self, run: &[Hop<Version>], known: &[Address]) -> Vec<Address> {
        let known: HashSet<_> = known.iter().collect();
        let labels = run.iter().flat_map(|hop| &self.versions.edge(hop.child).concerned.labels);
        let records = Vec::from_iter(labels.map(Address::from));
        let keys = records.iter().flat_map(|record| self.pending_of(record));
        keys.filter(|key| !known.contains(key)).cloned().collect()
    }

    /// Makes text edits, unless one of `keys` would no longer lead to its owner. A reload can have
    /// named a record like one that an undo brings back.
    fn replay_keeping(&mut self, edits: &[TextEdit], keys: &[Address]) -> Result<(), Error> {
        let owners = |map: &Map| {
            let id = |key| Some(lookup::owner(map, key).ok()?.0.record.id().map(String::from));
            Vec::from_iter(keys.iter().map(id))
        };
        let before = owners(&self.map);
        self.map.replay(edits)?;
        if owners(&self.map) == before {
            return Ok(());
        }
        self.map.replay(&splice::reverse(edits.to_vec()))?;
        let message = "a collider that is not yet written would lose its owner's name";
        Err(Diagnostic::new(Code::AmbiguousOwner, message).into())
    }

    /// Merges what reloads have brought into the text of a version from before them.
    fn bring_up_to_date(&mut self, version: Version) -> Result<(), Error> {
        while let Some((outdated, texts @ [.., theirs])) = self.versions.next_merge_for(version) {
            let texts = texts.map(|text| self.text(text).into());
            let changes = merged_for_them(&self.map, texts)?;
            self.versions.set_text(outdated, theirs, changes);
        }
        Ok(())
    }

    /// Has the colliders of `keys` read from the text again, and then shows these in their place.
    fn restate(&mut self, keys: &[Address], shown: Vec<OwnerDiff>) {
        for key in keys {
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
