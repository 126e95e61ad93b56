//! The plain objects of an import. Their colliders are for `Map::apply`.

use serde_json::json;

use crate::collider::TYPE;
use crate::diagnostic::Error;
use crate::jsonc::{Beside, Document, literal};
use crate::value::{NodeId, Slot};
use crate::writer::Writer;

impl Writer<'_> {
    /// Creates an object for each id and name, at the end of the list that holds `neighbour`, or
    /// else of the map's records.
    pub(crate) fn create_objects(
        &mut self,
        objects: &[(&str, String)],
        neighbour: Option<NodeId>,
    ) -> Result<(), Error> {
        let list = neighbour
            .and_then(|id| self.map.document().node(id).slot_in_parent())
            .map(|slot| slot.list);
        objects.iter().try_for_each(|(id, name)| {
            let layout = self.map.layout();
            let record =
                json!({ TYPE: layout.object_type, &layout.id_key: id, &layout.name_key: name });
            let last =
                list.map(|list| Slot { list, index: self.map.document().node(list).len() - 1 });
            self.create(&literal(&record)?, last.map(Beside::After)).map(drop)
        })
    }

    /// Deletes records that are given in the order of the text. The comments around them are
    /// the author's, and stay.
    pub(crate) fn delete_objects(&mut self, records: &[NodeId]) -> Result<(), Error> {
        let holders: Vec<_> =
            records.iter().rev().map(|id| self.map.record_of(*id).holder()).collect();
        self.delete(&holders, Document::remove_item)
    }
}
