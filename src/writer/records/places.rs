//! `delete` and `move`, which take a record's own comments along.

use serde_json::json;

use crate::collider::TYPE;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{Neighbour, Side};
use crate::jsonc::{Beside, Document};
use crate::map::{Holder, Record};
use crate::value::{Node, Slot, wrong_type};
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
            writer.map.note_records_of(slot.list, &mut writer.guard);
            for inner in writer.map.holders_in(holder).into_iter().filter(|it| it.is_record()) {
                let record = writer.map.record_of(inner.node);
                labels.extend([record.name(), record.id()].into_iter().flatten().map(String::from));
            }
            Ok(writer.map.edit_item(slot, |text| remove(text, slot))?)
        })?;
        self.map.note_lost_labels(labels.iter(), &mut self.guard);
        Ok(())
    }

    /// The records end up next to each other, in the order that they had, and where they were in the
    /// world.
    pub(super) fn move_beside(
        &mut self,
        mut records: Vec<Holder>,
        neighbour: &Neighbour,
    ) -> Result<(), Error> {
        let (mut anchor, mut side) =
            (self.map.find_record(&neighbour.record)?.holder(), neighbour.side);
        if side != Side::Into {
            self.slot(anchor)?;
        }
        // One that lies inside another moves with that.
        records.retain(|record| *record != anchor);
        records = self.map.outermost(records);
        if side == Side::Before {
            records.reverse();
        }
        self.each(&records, |writer, record| {
            let from = writer.slot(record)?;
            if writer.node(record).span().contains(&writer.node(anchor).start()) {
                let message =
                    format!("{} lies inside the record that is to move", quoted(&neighbour.record));
                let found =
                    Diagnostic::new(Code::BadEdit, message).with_hint("name a record outside it");
                return Err(found.into());
            }
            let to = match side {
                Side::Into => writer.end_of_group(anchor)?,
                _ => beside(writer.slot(anchor)?, side),
            };
            anchor = writer.move_one(record, from, to)?;
            side = if side == Side::Into { Side::After } else { side };
            Ok(())
        })
    }

    fn move_one(&mut self, holder: Holder, from: Slot, to: Beside) -> Result<Holder, Error> {
        let (list, gap) = match to {
            Beside::Before(slot) => (slot.list, slot.index),
            Beside::After(slot) => (slot.list, slot.index + 1),
        };
        if list == from.list && (from.index..=from.index + 1).contains(&gap) {
            return Ok(holder);
        }
        for list in [from.list, list] {
            self.map.note_records_of(list, &mut self.guard);
        }
        // Under the same parent it needs no frame, so a fault in one is not in its way.
        let parent = |it: Record<'_>| it.ancestors().last().map(|it| it.node.id());
        let record = self.map.record_of(holder.node);
        let (old_parent, old_frame) = (parent(record), record.outer_frame());
        let moved = self.map.move_record(holder.node, |text| text.move_item(from, to))?;
        let moved = self.map.record_of(moved);
        let (holder, is_rehomed) = (moved.holder(), parent(moved) != old_parent);
        if is_rehomed {
            self.keep_place(holder, old_frame.map_err(|error| error.map(Diagnostic::nowhere))?)?;
        }
        Ok(holder)
    }

    /// The end of a record's `children`, or else of its first list of records, or of new `children`.
    fn end_of_group(&mut self, group: Holder) -> Result<Beside, Error> {
        let (node, layout) = (self.node(group), self.map.layout.clone());
        let lists = node.members().filter(|member| !member.is(&layout.components_key));
        let has_records = |list: &Node<'_>| list.elements().any(|it| it.get_str(TYPE).is_some());
        let of_records = lists.map(|member| member.value).find(has_records).map(Node::id);
        let list = match node.field(&layout.children_key)? {
            Some((_, list)) if list.is_array() => list.id(),
            Some((_, other)) => {
                return Err(wrong_type(other, &quoted(&layout.children_key), "an array").into());
            }
            None => match of_records {
                Some(list) => list,
                None => self.add_empty(group.node, &layout.children_key, &json!([]))?,
            },
        };
        Ok(match self.map.document().node(list).len().checked_sub(1) {
            Some(index) => Beside::After(Slot { list, index }),
            None => Beside::Before(Slot { list, index: 0 }),
        })
    }

    pub(super) fn place_beside(&self, neighbour: &Neighbour) -> Result<Beside, Diagnostic> {
        Ok(beside(self.slot(self.map.find_record(&neighbour.record)?.holder())?, neighbour.side))
    }
}

fn beside(slot: Slot, side: Side) -> Beside {
    if side == Side::Before { Beside::Before(slot) } else { Beside::After(slot) }
}
