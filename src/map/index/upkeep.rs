//! The only ways to change a map's text, but for the undo of a transaction.
//! Each says what it may change, and the index reads that much again.

use std::hash::Hash;

use super::{Index, Table, in_any_case, records_mentioned};
use crate::collider::TYPE;
use crate::diagnostic::Diagnostic;
use crate::jsonc::{Bookmark, Document, Items};
use crate::map::holder::ValueInMap;
use crate::map::{Holder, Map};
use crate::text::TextEdit;
use crate::value::{Identity, Naming, Node, NodeId, Slot};

/// For a larger value, reading it twice for each small change would cost more than a new index.
const MOST_BYTES_FOLLOWED: usize = 1 << 16;

/// Whether entries are taken out of the tables, or put in.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Out,
    In,
}

impl Map {
    /// The map as plain JSONC, for any edit at all. Records are found anew afterwards, so make such
    /// edits together.
    pub fn document_mut(&mut self) -> &mut Document {
        self.index = Index::default();
        &mut self.document
    }

    /// As [`document_mut`](Self::document_mut), for `work` that changes only the value with this bookmark.
    /// So a script can look a record up by name and change it, over and over.
    #[doc(hidden)]
    pub fn edit_inside<T>(&mut self, value: Bookmark, work: impl FnOnce(&mut Document) -> T) -> T {
        let has_lookups = self.index.ids.get().or(self.index.names.get()).is_some();
        let value = has_lookups.then(|| self.document.bookmarked(value)).flatten();
        let small = value.filter(|value| value.range().len() <= MOST_BYTES_FOLLOWED);
        let Some(slot) = small.and_then(|value| value.node.slot_in_parent()) else {
            return work(self.document_mut());
        };
        self.edit_item(slot, work)
    }

    /// Lends the document to `work`, which changes only a holder's `components`.
    pub(crate) fn edit_components<T>(
        &mut self,
        holder: Holder,
        work: impl FnOnce(&mut Document) -> T,
    ) -> T {
        self.follow(|map, index| index.follow_slots_worn(map, holder, Way::Out));
        let outcome = work(&mut self.document);
        self.follow(|map, index| index.follow_slots_worn(map, holder, Way::In));
        outcome
    }

    /// Lends the document to `work`, which changes only numbers and vectors. No table holds those.
    pub(crate) fn edit_numbers<T>(&mut self, work: impl FnOnce(&mut Document) -> T) -> T {
        work(&mut self.document)
    }

    /// Lends the document to `work`, which changes or removes only this item.
    pub(crate) fn edit_item<T>(&mut self, slot: Slot, work: impl FnOnce(&mut Document) -> T) -> T {
        self.edit_items(slot.list, &Items::one(slot.index), work)
    }

    /// Lends the document to `work`, which changes only these items of a list.
    pub(crate) fn edit_items<T>(
        &mut self,
        list: NodeId,
        items: &Items,
        work: impl FnOnce(&mut Document) -> T,
    ) -> T {
        let (len, reloads) = (self.document.node(list).len(), self.document.reloads);
        let type_name = |map: &Self| map.document.node(list).get(TYPE).map(Node::kind);
        let slot_list = |map: &Self| map.index.slots.get().map(|_| map.slot_list().map(Node::id));
        let is_slot_list = self.slot_list().is_some_and(|slots| slots.id() == list);
        let before = ((!is_slot_list).then(|| type_name(self)), slot_list(self));

        self.follow(|map, index| index.follow_items(map, list, items, len, Way::Out));
        let outcome = work(&mut self.document);
        // An object that becomes a record, or ceases to be one, changes what all inside it is.
        if reloads != self.document.reloads || before.0.is_some_and(|old| old != type_name(self)) {
            self.index = Index::default();
            return outcome;
        }
        if before.1 != slot_list(self) {
            self.index.slots.take();
        }
        self.follow(|map, index| index.follow_items(map, list, items, len, Way::In));
        outcome
    }

    /// Lends the document to `work`, which takes a record from its list and returns it in another
    /// place.
    pub(crate) fn move_record(
        &mut self,
        record: NodeId,
        work: impl FnOnce(&mut Document) -> Result<NodeId, Diagnostic>,
    ) -> Result<NodeId, Diagnostic> {
        let follow = |this: &mut Self, record, way| {
            this.follow(|map, index| {
                index.follow_all(map, map.in_map(map.document.node(record)), way)
            });
        };
        follow(self, record, Way::Out);
        let moved = work(&mut self.document).inspect_err(|_| self.index = Index::default())?;
        follow(self, moved, Way::In);
        Ok(moved)
    }

    /// Makes text edits that lead to a valid text, at the cost of the items that they touch.
    pub(crate) fn replay(&mut self, mut edits: &[TextEdit]) -> Result<(), Diagnostic> {
        let transaction = self.document.begin();
        let mut outcome = Ok(());
        while outcome.is_ok() && !edits.is_empty() {
            let rewrite = self.document.plan_replay(&mut edits);
            outcome = match rewrite.items() {
                Some((list, items)) => self.edit_items(list, &items, |it| it.rewrite(rewrite)),
                None => self.document_mut().rewrite(rewrite),
            };
        }
        self.document.pass_on(transaction);
        outcome
    }

    /// As [`Document::warn`].
    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        self.document.warn(warning);
    }

    /// As [`Document::finish_edit`].
    pub(crate) fn finish_edit(&mut self) {
        self.document.finish_edit();
    }

    /// As [`Document::reclaim`], which may void every `NodeId`.
    pub(crate) fn reclaim(&mut self) -> Result<(), Diagnostic> {
        if self.document.reclaim()? {
            self.index = Index::default();
        }
        Ok(())
    }

    /// Lets `update` read the map while it changes the index. It must not ask the map's own.
    fn follow(&mut self, update: impl FnOnce(&Self, &mut Index)) {
        let mut index = std::mem::take(&mut self.index);
        update(self, &mut index);
        self.index = index;
    }
}

impl Index {
    fn follow_items(&mut self, map: &Map, list: NodeId, items: &Items, old_len: usize, way: Way) {
        let value = map.in_map(map.document.node(list));
        if value.node.id() != list {
            return *self = Self::default();
        }
        let indexes = items.indexes(value.node, old_len);
        let changed = indexes.iter().filter_map(|index| value.item(*index));
        for item in changed {
            self.follow_all(map, item, way);
            if list.depth == 0 && map.slot_list().is_some_and(|slots| slots.id() == item.node.id())
            {
                self.slots.take();
            }
        }
        way.follow(self.connections.get_mut(), list, || records_mentioned(value));
        if let Some(holder) = value.holder {
            self.follow_holder(map, holder, way);
        }

        if let Some(Some(slots)) = self.slots.get_mut()
            && map.slot_list().is_some_and(|slots| slots.id() == list)
        {
            // With a repeated key, a slot outlasts a member.
            if way == Way::Out && slots.len() != old_len {
                return drop(self.slots.take());
            }
            for member in indexes.iter().filter_map(|index| value.node.member_at(*index)) {
                match way {
                    Way::Out => slots.swap_remove(&*member.key()),
                    Way::In => slots.insert(member.key().into_owned()),
                };
            }
        }
    }

    /// For a value that comes or goes, with all that is in it.
    fn follow_all(&mut self, map: &Map, value: ValueInMap<'_>, way: Way) {
        value.walk(&mut |value| {
            way.follow(self.connections.get_mut(), value.node.id(), || records_mentioned(value));
            let Some(holder) = value.as_holder() else { return };
            if holder.is_record() {
                self.records.take();
            }
            self.follow_holder(map, holder, way);
        });
    }

    fn follow_holder(&mut self, map: &Map, holder: Holder, way: Way) {
        let record = map.record_of(holder.record);
        if holder.is_record() {
            way.follow(self.ids.get_mut(), holder.node, || record.identity(Naming::Id));
            way.follow(self.names.get_mut(), holder.node, || record.identity(Naming::Name));
            if let Some(parts) = self.parts.get_mut().filter(|_| record.is_instance()) {
                parts.entry(holder.record).or_default();
            }
        } else if let Some(path) = map.part_of(holder) {
            let table =
                self.parts.get_mut().and_then(|parts| parts.get_mut(&holder.record)?.get_mut());
            way.follow(table, holder.node, || [Naming::Path.identity(path)]);
            if let Some(lead) = self.lead_of_target.get_mut() {
                let vote = map.vote(map.document.node(holder.node));
                *lead += if way == Way::In { vote } else { -vote };
            }
        }
        self.follow_slots_worn(map, holder, way);
    }

    fn follow_slots_worn(&mut self, map: &Map, holder: Holder, way: Way) {
        way.follow(self.wearers.get_mut(), holder, || map.slots_worn(holder).map(in_any_case));
    }
}

impl Way {
    /// A table that is not built yet has nothing to follow.
    fn follow<'a, T: Copy + Eq + Hash, Keys: IntoIterator<Item = Identity<'a>>>(
        self,
        table: Option<&mut Table<T>>,
        thing: T,
        keys: impl FnOnce() -> Keys,
    ) {
        let Some(table) = table else { return };
        for key in keys() {
            match self {
                Self::Out => table.remove(&key, thing),
                Self::In => table.insert(&key, thing),
            }
        }
    }
}
