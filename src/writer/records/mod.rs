//! Edits of whole records: finds those that one is for, and hands them on.

mod adding;
mod copying;
mod names;
#[cfg(feature = "import")]
mod objects;
mod places;
mod space;

use super::Writer;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{Address, RecordOperation, Scope};
use crate::jsonc::Document;
use crate::map::Holder;
use crate::value::{Node, Slot};

impl Writer<'_> {
    pub(super) fn records(&mut self, operation: &RecordOperation) -> Result<(), Error> {
        let holders = self.holders(operation)?;
        match operation {
            RecordOperation::Patch(_, patch) => self.each(&holders, |writer, holder| {
                Ok(writer.map.patch_holder(holder, patch, &mut writer.guard)?)
            }),
            RecordOperation::Create(value, neighbour) => {
                let place = neighbour.as_ref().map(|it| self.place_beside(it)).transpose()?;
                self.create(value.document(), place).map(drop)
            }
            RecordOperation::Duplicate(_, labels) => self.repeat(holders, labels),
            RecordOperation::Copy(copying) => self.copy(copying),
            RecordOperation::Transform(_, how) => self.transform(holders, how),
            RecordOperation::Delete(_) => self.delete(&holders, Document::delete_record),
            RecordOperation::Rename(_, name) => {
                self.each(&holders, |writer, holder| writer.rename(holder, name))
            }
            RecordOperation::Move(_, neighbour) => self.move_beside(holders, neighbour),
            RecordOperation::RenameMaterialEverywhere(slots) => self.rename_slot(slots),
        }
    }

    /// Those inside another come first, so that none is gone by its turn.
    pub(crate) fn holders(&mut self, operation: &RecordOperation) -> Result<Vec<Holder>, Error> {
        let filter = match operation.scope() {
            None => return Ok(Vec::new()),
            Some(Scope::Owner(address)) => return Ok(vec![self.holder(address)?]),
            Some(Scope::Where(filter)) => filter,
        };
        let (mut holders, root) = (self.map.selection(filter), self.map.document().root().id());
        let takes_root = match operation {
            RecordOperation::Transform(..) => !self.map.record_of(root).is_the_map(),
            _ => matches!(operation, RecordOperation::Patch(..) | RecordOperation::Rename(..)),
        };
        holders.retain(|it| {
            (it.is_record() || operation.takes_parts()) && (takes_root || it.node != root)
        });
        holders.sort_by_cached_key(|holder| self.node(*holder).span().end);
        if holders.is_empty() {
            self.warn_of_no_match(filter, "record", "list");
        }
        Ok(holders)
    }

    fn holder(&self, address: &Address) -> Result<Holder, Diagnostic> {
        let record = self.map.find_record(address.record())?;
        let Some(path) = address.part() else { return Ok(record.holder()) };
        let part = self.map.find_owner(address)?;
        let entry = part.holder.ok_or_else(|| {
            let found = Diagnostic::new(
                Code::NotFound,
                format!("the part {} has no override", quoted(path)),
            );
            part.blamed(found.with_hint("a collider edit makes one").at(part.span()))
        })?;
        Ok(Holder { node: entry.id(), ..record.holder() })
    }

    /// A refusal is blamed on the holder at hand.
    fn each(
        &mut self,
        holders: &[Holder],
        mut write: impl FnMut(&mut Self, Holder) -> Result<(), Error>,
    ) -> Result<(), Error> {
        holders.iter().try_for_each(|holder| {
            let label = self.map.record_of(holder.record).label().map(String::from);
            let part = self.map.part_of(*holder).map(String::from);
            let blamed = |found: Diagnostic| found.of_owner(label.as_deref(), part.as_deref());
            write(self, *holder).map_err(|error| error.map(blamed))
        })
    }

    fn node(&self, holder: Holder) -> Node<'_> {
        self.map.document().node(holder.node)
    }

    /// Where a holder stands in its list.
    fn slot(&self, holder: Holder) -> Result<Slot, Diagnostic> {
        let node = self.node(holder);
        node.slot_in_parent().ok_or_else(|| {
            Diagnostic::new(Code::BadEdit, "the record is the map's root, and stands in no list")
                .with_hint("name a record inside it")
                .at(node.start()..node.start() + 1)
        })
    }
}
