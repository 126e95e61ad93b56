//! `delete` and `move`, which take a record's own comments along.

use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Neighbour;
use crate::jsonc::{Beside, Document, Items};
use crate::map::Holder;
use crate::value::Slot;
use crate::writer::Writer;

impl Writer<'_> {
    /// Those inside another have to come first. `remove` says which comments go too.
    pub(super) fn delete(
        &mut self,
        holders: &[Holder],
        remove: fn(&mut Document, Slot) -> Result<(), Diagnostic>,
    ) -> Result<(), Error> {
        let mut labels = indexmap::IndexSet::<String>::new();
        self.each(holders, |writer, holder| {
            let slot = writer.slot(holder)?;
            for inner in writer.map.holders_in(holder).into_iter().filter(|it| it.is_record()) {
                let record = writer.map.record_of(inner.node);
                labels.extend([record.name(), record.id()].into_iter().flatten().map(String::from));
            }
            let items = Items::one(slot.index);
            Ok(writer.map.edit_items(slot.list, &items, |text| remove(text, slot))?)
        })?;
        self.map.note_lost_labels(labels.iter(), &mut self.guard);
        Ok(())
    }

    /// The records end up next to each other, in the order that they had.
    pub(super) fn move_beside(
        &mut self,
        mut records: Vec<Holder>,
        neighbour: &Neighbour,
    ) -> Result<(), Error> {
        let mut anchor = self.map.find_record(&neighbour.record)?.holder();
        self.slot(anchor)?;
        // One that lies inside another moves with that.
        records.retain(|record| *record != anchor);
        records.reverse();
        records
            .dedup_by(|inner, outer| self.node(*outer).span().contains(&self.node(*inner).start()));
        if neighbour.is_after {
            records.reverse();
        }
        self.each(&records, |writer, record| {
            let (from, to) = (writer.slot(record)?, writer.slot(anchor)?);
            if writer.node(record).span().contains(&writer.node(anchor).start()) {
                let message =
                    format!("{} lies inside the record that is to move", quoted(&neighbour.record));
                let found =
                    Diagnostic::new(Code::BadEdit, message).with_hint("name a record outside it");
                return Err(found.into());
            }
            let is_there = to.list == from.list
                && if neighbour.is_after {
                    from.index == to.index + 1
                } else {
                    to.index == from.index + 1
                };
            anchor = record;
            if !is_there {
                let to = beside(to, neighbour);
                let moved = writer.map.move_record(record.node, |text| text.move_item(from, to))?;
                anchor = writer.map.record_of(moved).holder();
            }
            Ok(())
        })
    }

    pub(super) fn place_beside(&self, neighbour: &Neighbour) -> Result<Beside, Diagnostic> {
        Ok(beside(self.slot(self.map.find_record(&neighbour.record)?.holder())?, neighbour))
    }
}

fn beside(slot: Slot, neighbour: &Neighbour) -> Beside {
    if neighbour.is_after { Beside::After(slot) } else { Beside::Before(slot) }
}
