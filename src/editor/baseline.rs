//! Looks owners up without ever reading the whole map, not even to word an error.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use crate::collider::{Collider, Compiled, OwnerKind};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::diff::{OwnerDiff, sole_name};
use crate::edit::Address;
use crate::map::{Map, Owner};

/// The baseline's colliders that have long lists, which are too dear to decode on every frame.
#[derive(Debug, Default)]
pub(super) struct Decoded(Mutex<HashMap<Address, Collider>>);

impl Decoded {
    const LONG: usize = 64;

    /// As [`read`].
    pub(super) fn read(&self, owner: &Owner<'_>, key: Address) -> Result<OwnerDiff, Error> {
        if let Some(collider) = self.table().get(&key).cloned() {
            return Ok(OwnerDiff::unchanged(key, owner.kind, owner.record, Some(collider)));
        }
        read(owner, key).inspect(|stated| self.note(stated))
    }

    /// Takes it that the baseline states the `after` of this difference.
    pub(super) fn note(&self, stated: &OwnerDiff) {
        match stated.after().filter(|collider| collider.shapes().len() >= Self::LONG) {
            Some(long) => self.table().insert(stated.address.clone(), long.clone()),
            None => self.table().remove(&stated.address),
        };
    }

    fn table(&self) -> MutexGuard<'_, HashMap<Address, Collider>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Builds the tables that a map would build at its first lookups, so that no frame pays for them.
pub(super) fn index(map: &Map) {
    map.records_with_id("").for_each(drop);
    map.records_named("").for_each(drop);
    for instance in map.records().filter(|record| record.is_instance()) {
        map.overrides_of(instance, "").for_each(drop);
    }
}

/// An owner, and the one address under which an editor knows it.
pub(super) fn find<'a>(
    map: &'a Map,
    address: &Address,
) -> Result<(Owner<'a>, Address), Diagnostic> {
    let wanted = address.record();
    if map.records_with_id(wanted).chain(map.records_named(wanted)).next().is_none() {
        let message = format!("no record has the id or name {}", quoted(wanted));
        return Err(Diagnostic::new(Code::UnknownOwner, message)
            .with_hint("it may have been deleted or renamed")
            .of_owner(Some(wanted), address.part()));
    }
    let owner = map.find_owner(address).map_err(Diagnostic::nowhere)?;
    let name = sole_name(map, owner.record).unwrap_or(wanted.into());
    let key = Address::new(name, address.part());
    Ok((owner, key))
}

/// The collider that an owner states, as a difference that is still empty.
fn read(owner: &Owner<'_>, key: Address) -> Result<OwnerDiff, Error> {
    let collider = owner.read_collider().map_err(|error| error.map(Diagnostic::nowhere))?;
    Ok(OwnerDiff::unchanged(key, owner.kind, owner.record, collider))
}

pub(super) fn find_and_read<'a>(
    map: &'a Map,
    address: &Address,
) -> Result<(Owner<'a>, OwnerDiff), Error> {
    let (owner, key) = find(map, address)?;
    let stated = read(&owner, key)?;
    Ok((owner, stated))
}

/// An owner's collider in the compiled map. No rule asks for a plain object's, which can be huge.
pub(super) fn compiled(map: Option<&Map>, owner: &Owner<'_>) -> Result<Option<Compiled>, Error> {
    let wanted = map.filter(|_| owner.kind != OwnerKind::Object).zip(owner.address());
    let read = match wanted.map(|(map, address)| find(map, &address)) {
        None => Ok(None),
        Some(Err(found)) if found.code() == Code::UnknownOwner => Ok(None),
        Some(Err(found)) => Err(found.into()),
        Some(Ok((compiled, _))) => compiled.read_compiled(),
    };
    read.map_err(|error| error.map(|found| found.elsewhere("the compiled map")))
}
