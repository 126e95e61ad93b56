//! Looks records and owners up without reading the whole map, not even to word an error.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::collider::{Collider, Compiled, OwnerKind};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::map::{Holder, Map, Owner, Record};
use crate::text::{TextEdit, splice};

/// A map's colliders that have long lists, which are too dear to decode on every frame.
#[derive(Debug, Default)]
pub(super) struct Decoded(Mutex<HashMap<Address, Collider>>);

impl Decoded {
    const LONG: usize = 64;

    /// As [`read`].
    pub(super) fn read(&self, owner: &Owner<'_>, key: Address) -> Result<OwnerDiff, Error> {
        if let Some(collider) = self.table().get(&key).cloned() {
            return Ok(OwnerDiff::unchanged(key, owner.kind, owner.record, Some(collider)));
        }
        read(owner, key).inspect(|stated| self.note(&stated.address, stated.after()))
    }

    /// Takes it that the map states this collider. `None` has it read again.
    pub(super) fn note(&self, key: &Address, stated: Option<&Collider>) {
        match stated.filter(|collider| collider.shapes().len() >= Self::LONG) {
            Some(long) => self.table().insert(key.clone(), long.clone()),
            None => self.table().remove(key),
        };
    }

    fn table(&self) -> MutexGuard<'_, HashMap<Address, Collider>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn record<'a>(map: &'a Map, address: &Address) -> Result<Record<'a>, Diagnostic> {
    let wanted = address.record();
    if map.records_called(wanted).next().is_none() {
        let message = format!("no record has the id or name {}", quoted(wanted));
        return Err(Diagnostic::new(Code::UnknownOwner, message)
            .with_hint("it may have been deleted or renamed")
            .of_owner(Some(wanted), address.part()));
    }
    map.find_record(wanted).map_err(Diagnostic::nowhere)
}

/// The one address under which an editor knows a record, or a part of it.
pub(super) fn key(map: &Map, address: &Address) -> Result<Address, Diagnostic> {
    Ok(key_of(record(map, address)?, address))
}

fn key_of(record: Record<'_>, address: &Address) -> Address {
    Address::new(record.sole_name().unwrap_or(address.record().into()), address.part())
}

/// The kind of owner that a key of this record stands for.
pub(super) fn kind(key: &Address, record: Option<Record<'_>>) -> OwnerKind {
    let kind = key.part().map(|_| OwnerKind::Part).or_else(|| record?.kind());
    kind.unwrap_or(OwnerKind::Other)
}

/// `None` if no id or name tells it apart.
pub(super) fn key_of_holder(map: &Map, holder: Holder) -> Option<Address> {
    let part = map.part_of(holder);
    let name = map.record_of(holder.record).sole_name()?;
    (holder.is_record() || part.is_some()).then(|| Address::new(name, part))
}

/// Those of the records and overrides that a merge's edits of `map` start in, or take the start of.
/// Like the merge, this reads every record.
pub(super) fn keys_touched(map: &Map, edits: &[TextEdit]) -> Vec<Address> {
    if edits.is_empty() {
        return Vec::new();
    }
    let around = edits.iter().filter_map(|edit| map.holder_at(edit.start));
    let is_covered = |holder: &Holder| {
        let start = map.document().node(holder.node).start();
        let next = edits.partition_point(|edit| edit.range().end <= start);
        edits.get(next).is_some_and(|edit| edit.start <= start)
    };
    let holders = around.chain(map.records().flat_map(Record::holders).filter(is_covered));
    // Every edit lies in the root.
    let holders = holders.filter(|holder| holder.node != map.document().root().id());
    holders.filter_map(|holder| key_of_holder(map, holder)).collect()
}

/// Makes a merge's edits, and returns what they [touch](keys_touched) in the old text and the new.
pub(super) fn replay_merged(map: &mut Map, edits: &[TextEdit]) -> Result<Vec<Address>, Error> {
    let before = keys_touched(map, edits);
    map.replay(edits)?;
    let after = keys_touched(map, &splice::reverse(edits.to_vec()));
    Ok(Vec::from_iter(before.into_iter().chain(after).collect::<IndexSet<_>>()))
}

/// An owner, and its [`key`].
pub(super) fn owner<'a>(
    map: &'a Map,
    address: &Address,
) -> Result<(Owner<'a>, Address), Diagnostic> {
    let (record, part) = (record(map, address)?, address.part());
    let blamed = |found: Diagnostic| found.nowhere().of_owner(record.label().as_deref(), part);
    Ok((map.owner_in(record, part).map_err(blamed)?, key_of(record, address)))
}

/// The collider that an owner states, as a difference that is still empty.
fn read(owner: &Owner<'_>, key: Address) -> Result<OwnerDiff, Error> {
    let collider = owner.read_collider().map_err(|error| error.map(Diagnostic::nowhere))?;
    Ok(OwnerDiff::unchanged(key, owner.kind, owner.record, collider))
}

pub(super) fn stated<'a>(map: &'a Map, address: &Address) -> Result<(Owner<'a>, OwnerDiff), Error> {
    let (owner, key) = owner(map, address)?;
    let stated = read(&owner, key)?;
    Ok((owner, stated))
}

/// An owner's collider in the compiled map. No rule asks for a plain object's, which can be huge.
pub(super) fn compiled(map: Option<&Map>, of: &Owner<'_>) -> Result<Option<Compiled>, Error> {
    let wanted = map.filter(|_| of.kind != OwnerKind::Object).zip(of.address());
    let read = match wanted.map(|(map, address)| owner(map, &address)) {
        None => Ok(None),
        Some(Err(found)) if found.code() == Code::UnknownOwner => Ok(None),
        Some(Err(found)) => Err(found.into()),
        Some(Ok((compiled, _))) => compiled.read_compiled(),
    };
    read.map_err(|error| error.map(|found| found.elsewhere("the compiled map")))
}
