//! `create` and `duplicate`.

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::edit::Labels;
use crate::jsonc::{Beside, Content, Document, Items, literal};
use crate::map::{Holder, duplicate_id};
use crate::value::{Member, Node, NodeId, Slot, same, wrong_type};
use crate::writer::Writer;
use crate::writer::member::content;

impl Writer<'_> {
    /// Adds a record at `place`, or else at the end of the map's records. One with an error of
    /// `check` is refused, and so is an id that is in use.
    pub(super) fn create(
        &mut self,
        value: Node<'_>,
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
        let created = self.insert(slot, |text| match place {
            Some(place) => text.insert_beside(place, None, content(value)),
            None => text.insert_item(slot, None, content(value)),
        })?;
        if !same(self.node(created), value) {
            return Err(Diagnostic::read_back("a new record differs from the one given").into());
        }
        Error::unless_clean(self.map.errors_in(created))?;
        Ok(created)
    }

    pub(super) fn duplicate(&mut self, original: Holder, labels: &Labels) -> Result<Holder, Error> {
        let (source, layout) = (self.slot(original)?, self.map.layout.clone());
        if let Some(other) = labels.id.iter().flat_map(|id| self.map.records_with_id(id)).next() {
            return Err(duplicate_id(other)
                .with_hint("give the copy another `id`, or none")
                .into());
        }
        labels.name.iter().try_for_each(|name| self.check_name_is_free(name, None))?;

        let below = Slot { index: source.index + 1, ..source };
        let copy = self.insert(below, |text| {
            let cutting = text.copy_value(text.node(original.node));
            text.insert_beside(Beside::After(source), None, Content::Cutting(&cutting))
        })?;
        if self.node(copy).len() != self.node(original).len() {
            return Err(Diagnostic::read_back("a copy differs from its original").into());
        }
        for holder in self.map.holders_in(copy).into_iter().filter(|holder| holder.is_record()) {
            let given = labels.id.clone().filter(|_| holder == copy);
            let has_id = self.map.record_of(holder.node).id().is_some();
            if let Some(id) = given.or_else(|| has_id.then(|| (self.map.new_id)(self.map))) {
                self.set_text(holder, &layout.id_key, &id)?;
            }
        }
        labels.name.iter().try_for_each(|name| self.set_text(copy, &layout.name_key, name))?;
        Ok(copy)
    }

    /// Lets `insert` put a record at `slot`.
    fn insert(
        &mut self,
        slot: Slot,
        insert: impl FnOnce(&mut Document) -> Result<NodeId, Diagnostic>,
    ) -> Result<Holder, Diagnostic> {
        let id = self.map.edit_items(None, slot.list, &Items::new_at(slot.index), insert)?;
        let found = self.map.holder_at(self.map.document().node(id).start());
        found
            .filter(|holder| holder.is_record() && holder.node == id)
            .ok_or_else(|| Diagnostic::read_back("a new record is not found as one"))
    }

    /// The root if it is an array. Else its `objects`, or the first of its other arrays that holds
    /// an object, a brush or an instance, or a new `objects`.
    fn record_list(&mut self) -> Result<NodeId, Error> {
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
        let (root, key, empty) =
            (root.id(), &layout.objects_key, literal(&Value::Array(Vec::new()))?);
        let push =
            |text: &mut Document| text.push_item(root, Some(key), Content::Value(empty.root()));
        Ok(self.map.edit_items(None, root, &Items::member(key), push)?)
    }
}
