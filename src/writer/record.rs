//! Creates and deletes the records of plain objects. Their colliders are for [`Map::apply`].
//!
//! Both work on many records at once and then drop the index, so they belong inside
//! [`Map::transact`], ahead of the edits that name those records.

use serde_json::{Value, json};

use crate::collider::{OwnerKind, TYPE};
use crate::diagnostic::{Diagnostic, Error, quoted};
use crate::jsonc::{Content, Member, Node, NodeId, Slot, literal, wrong_type};
use crate::map::Map;

impl Map {
    /// Adds a plain object with no position and no components for each id and name. They go to the
    /// end of the list that holds `neighbour`, or else of the map's list of records.
    pub(crate) fn create_objects(
        &mut self,
        objects: &[(&str, String)],
        neighbour: Option<NodeId>,
    ) -> Result<(), Error> {
        if objects.is_empty() {
            return Ok(());
        }
        let list = match neighbour.and_then(|id| slot_of(self.document.node(id))) {
            Some(slot) => slot.list,
            None => self.record_list()?,
        };
        let layout = self.layout.clone();
        for (id, name) in objects {
            let record =
                json!({ TYPE: layout.object_type, &layout.id_key: id, &layout.name_key: name });
            self.document.push_item(list, None, Content::Value(literal(&record)?.root()))?;
        }
        self.reindex();
        let is_there = |(id, name): &(&str, String)| {
            self.find_record(id).is_ok_and(|record| {
                record.kind() == Some(OwnerKind::Object)
                    && record.name().is_some_and(|written| written == *name)
            })
        };
        if !objects.iter().all(is_there) {
            return Err(Diagnostic::read_back("a new object is not found by its id").into());
        }
        Ok(())
    }

    /// Takes out records that are given in the order of the text, and reports their comments.
    pub(crate) fn delete_objects(&mut self, records: &[NodeId]) -> Result<(), Error> {
        if records.is_empty() {
            return Ok(());
        }
        // From the last, so that a record goes before any that it lies in.
        for &record in records.iter().rev() {
            let slot = slot_of(self.document.node(record));
            let root = || Diagnostic::read_back("the root cannot be taken out");
            self.document.remove_item(slot.ok_or_else(root)?)?;
        }
        self.reindex();
        let gone: foldhash::HashSet<NodeId> = records.iter().copied().collect();
        if self.records().any(|record| gone.contains(&record.node.id())) {
            return Err(Diagnostic::read_back("a deleted object is still there").into());
        }
        Ok(())
    }

    /// The root if it is an array. Else its `objects`, or the first of its other arrays that holds
    /// an object, a brush or an instance, or a new `objects`.
    fn record_list(&mut self) -> Result<NodeId, Error> {
        let (root, layout) = (self.document.root(), self.layout.clone());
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
            let record = self.record_of(node.id());
            record.kind().is_some() || record.is_instance()
        };
        let holds_scenery = |member: &Member<'_>| {
            !member.is(&layout.components_key) && member.value.elements().any(is_scenery)
        };
        if let Some(list) = root.members().find(holds_scenery) {
            return Ok(list.value.id());
        }
        let (root, empty) = (root.id(), literal(&Value::Array(Vec::new()))?);
        let key = Some(layout.objects_key.as_str());
        Ok(self.document.push_item(root, key, Content::Value(empty.root()))?)
    }
}

/// Where a value stands. The root stands nowhere.
fn slot_of(target: Node<'_>) -> Option<Slot> {
    let mut list = target.source.root();
    loop {
        let index = list.index_of(target);
        let item = list.item(index)?;
        if item.id() == target.id() {
            return Some(list.slot(index));
        }
        list = item;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Code;

    #[test]
    fn a_new_object_that_is_no_record_is_not_mistaken_for_another() {
        let mut map =
            Map::parse(r#"{ "$type": "object", "name": "a", "components": [0] }"#).unwrap();
        let component = map.document.root().get("components").unwrap().item(0).map(Node::id);
        let error = map.create_objects(&[("a", "b".to_owned())], component).unwrap_err();
        assert_eq!(error.code(), Code::ReadBack);
    }
}
