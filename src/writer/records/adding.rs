//! `create` and `duplicate`. A new record is never mistaken for one that was there: it gets an id and
//! a name of its own.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::collider::ZERO;
use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::edit::Labels;
use crate::jsonc::{Beside, Content, Document, Items, literal};
use crate::map::Holder;
use crate::value::{Member, Naming, Node, NodeId, Slot, wrong_type};
use crate::writer::member::{content, set_text};
use crate::writer::{Writer, read_back};

impl Writer<'_> {
    /// Adds the root of `given` as a record at `place`, or else at the end of the map's records.
    pub(super) fn create(
        &mut self,
        given: &Document,
        place: Option<Beside>,
    ) -> Result<Holder, Error> {
        let slot = match place {
            Some(Beside::After(slot)) => Slot { index: slot.index + 1, ..slot },
            Some(Beside::Before(slot)) => slot,
            None => self
                .record_list()
                .map(|id| self.map.document().node(id))
                .map(|it| it.slot(it.len()))?,
        };
        let with_id = self.with_id(given, slot)?;
        let given = with_id.as_ref().unwrap_or(given);
        let (value, as_given) = (given.root(), given.commented(given.root()));
        let content = as_given.as_ref().map_or(content(value), Content::Clipboard);
        let created = self.insert(slot, |text| match place {
            Some(place) => text.insert_beside(place, None, content),
            None => text.insert_item(slot, None, content),
        })?;
        read_back::value(Some(self.node(created)), value)?;
        let span = self.node(created).span();
        for record in self.records_in(created) {
            let is_own = |other| span.contains(&self.node(other).start());
            let name = self.map.record_of(record).name();
            name.map_or(Ok(()), |name| self.map.check_name_is_free(&name, is_own))?;
        }
        self.check_new(slot, |_| true);
        Ok(created)
    }

    /// The record with a new id, if it has none and a neighbour of `slot` has one. The id stands where
    /// the neighbour's does.
    fn with_id(&self, given: &Document, slot: Slot) -> Result<Option<Document>, Error> {
        let (list, key) = (self.map.document().node(slot.list), &*self.map.layout().id_key);
        let beside = [slot.index.checked_sub(1), Some(slot.index)].into_iter().flatten();
        let neighbour = beside.filter_map(|at| list.item(at)).find(|it| it.get_str(key).is_some());
        let has_id = given.root().members().any(|member| member.compare(key).is_some());
        let Some(neighbour) = neighbour.filter(|_| !has_id) else { return Ok(None) };
        let ahead = Vec::from_iter(neighbour.members().take_while(|member| !member.is(key)));
        let is_ahead = |own: &Member<'_>| ahead.iter().any(|member| member.has_key_of(*own));
        let (mut copy, id) = (given.clone(), literal(&(self.map.new_id)(self.map))?);
        let slot = copy.root().slot(copy.root().members().take_while(is_ahead).count());
        copy.insert_item(slot, Some(key), Content::Value(id.root()))?;
        Ok(Some(copy))
    }

    /// Each further copy is a duplicate of the one before. The records of a row are repeated as one
    /// group, so the connections between them lead to the copies of the same step.
    pub(super) fn repeat(&mut self, records: Vec<Holder>, labels: &Labels) -> Result<(), Error> {
        let is_row = labels.count > Some(1) || labels.offset != ZERO;
        let records = if is_row { self.map.outermost(records) } else { records };
        let is_group = is_row && labels.name.is_none() && labels.id.is_none();
        for group in records.chunks(if is_group { usize::MAX } else { 1 }) {
            let (mut last, mut labels) = (group.to_vec(), labels.clone());
            for _ in 0..labels.count.unwrap_or(1) {
                let originals = std::mem::take(&mut last);
                self.each(&originals, |writer, it| {
                    writer.duplicate(it, &labels).map(|it| last.push(it))
                })?;
                self.each(&originals[..1], |writer, _| writer.relabel(&last, &labels))?;
                self.each(&last, |writer, copy| {
                    // A name that leads nowhere did so in the original.
                    writer.check_new(writer.slot(copy)?, Diagnostic::is_error);
                    writer.shift(copy, labels.offset)
                })?;
                labels.name = None;
            }
        }
        Ok(())
    }

    /// Puts a record's very text below it.
    fn duplicate(&mut self, original: Holder, labels: &Labels) -> Result<Holder, Error> {
        let source = self.slot(original)?;
        labels.name.iter().try_for_each(|name| self.map.check_name_is_free(name, |_| false))?;
        let copy = self.insert(Slot { index: source.index + 1, ..source }, |text| {
            let clipboard = text.copy_value(text.node(original.node));
            text.insert_beside(Beside::After(source), None, Content::Clipboard(&clipboard))
        })?;
        read_back::value(Some(self.node(copy)), self.node(original))?;
        Ok(copy)
    }

    /// Gives new records new ids, and new names where another record has theirs. Connections between
    /// them follow.
    pub(super) fn relabel(&mut self, copies: &[Holder], labels: &Labels) -> Result<(), Error> {
        let records = Vec::from_iter(copies.iter().flat_map(|copy| self.records_in(*copy)));
        let (layout, own) = (self.map.layout.clone(), HashSet::from_iter(records.iter().copied()));
        // What each id and name becomes. Records that shared a name share the new one.
        let mut renamed = HashMap::default();
        for record in records {
            let (id, name) = (self.map.record_of(record).id(), self.map.record_of(record).name());
            let (id, name) = (id.map(String::from), name.map(String::from));
            let given = |label: &Option<String>| label.clone().filter(|_| record == copies[0].node);
            if let Some(new) = given(&labels.id)
                .or_else(|| Some((self.map.new_id)(self.map)).filter(|_| id.is_some()))
            {
                set_text(self.map, record, &layout.id_key, &new)?;
                renamed.extend(id.map(|id| (Naming::Id.identity(id), new)));
            }
            let known =
                name.clone().and_then(|it| renamed.get(&Naming::Name.identity(it)).cloned());
            let is_taken = |name: &&String| {
                self.map.records_called(name).any(|other| !own.contains(&other.node.id()))
            };
            let numbered = || Some(self.free_name(name.as_ref().filter(is_taken)?));
            if let Some(new) = given(&labels.name).or(known).or_else(numbered) {
                set_text(self.map, record, &layout.name_key, &new)?;
                renamed.extend(name.map(|name| (Naming::Name.identity(name), new)));
            }
        }
        let targets = copies.iter().flat_map(|copy| self.map.targets_under(*copy));
        let wired = targets.filter_map(|(slot, target)| {
            let old = target.as_str()?.into_owned();
            let mut namings = [Naming::Id, Naming::Name].into_iter();
            Some((slot, namings.find_map(|it| renamed.get(&it.identity(old.clone())))?))
        });
        Vec::from_iter(wired).into_iter().try_for_each(|(slot, new)| self.set_string(slot, new))
    }

    fn records_in(&self, holder: Holder) -> Vec<NodeId> {
        let records = self.map.holders_in(holder).into_iter().filter(|it| it.is_record());
        records.map(|record| record.node).collect()
    }

    /// Shows the guard those faults of a new record that count.
    pub(super) fn check_new(&mut self, slot: Slot, counts: fn(&Diagnostic) -> bool) {
        let [before, after] = [&[][..], &[slot.index]]
            .map(|indexes| self.map.look_at(slot.list, indexes, false, &mut self.guard));
        if let Some((before, after)) = before.zip(after) {
            self.guard.compare(&before.faults, after.faults.into_iter().filter(counts).collect());
        }
    }

    /// Lets `insert` put a record at `slot`.
    pub(super) fn insert(
        &mut self,
        slot: Slot,
        insert: impl FnOnce(&mut Document) -> Result<NodeId, Diagnostic>,
    ) -> Result<Holder, Diagnostic> {
        self.map.note_records_of(slot.list, &mut self.guard);
        let id = self.map.edit_items(slot.list, &Items::new_at(slot.index), insert)?;
        let found = self.map.holder_at(self.map.document().node(id).start());
        found
            .filter(|holder| holder.is_record() && holder.node == id)
            .ok_or_else(|| Diagnostic::read_back("a new record is not found as one"))
    }

    /// The root if it is an array. Else its `objects`, or the first of its other arrays that holds
    /// an object, a brush or an instance, or a new `objects`.
    pub(super) fn record_list(&mut self) -> Result<NodeId, Error> {
        let (root, layout) = (self.map.document().root(), self.map.layout.clone());
        if root.is_array() {
            return Ok(root.id());
        }
        if !root.is_object() {
            return Err(wrong_type(root, "a map", "an object or an array").into());
        }
        match root.field(&layout.objects_key)? {
            Some((_, list)) if list.is_array() => return Ok(list.id()),
            Some((_, other)) => {
                return Err(wrong_type(other, &quoted(&layout.objects_key), "an array").into());
            }
            None => {}
        }
        let is_scenery = |node: Node<'_>| {
            let record = self.map.record_of(node.id());
            record.kind().is_some() || record.is_instance()
        };
        let holds_scenery = |member: &Member<'_>| {
            !member.is(&layout.components_key) && member.value.elements().any(is_scenery)
        };
        if let Some(list) = root.members().find(holds_scenery) {
            return Ok(list.value.id());
        }
        self.add_empty(root.id(), &layout.objects_key, &Value::Array(Vec::new()))
    }

    /// Gives an object a last member, which is an empty list.
    pub(super) fn add_empty(
        &mut self,
        object: NodeId,
        key: &str,
        list: &Value,
    ) -> Result<NodeId, Error> {
        let list = literal(list)?;
        let push =
            |text: &mut Document| text.push_item(object, Some(key), Content::Value(list.root()));
        Ok(self.map.edit_items(object, &Items::member(key), push)?)
    }
}
