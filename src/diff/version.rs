//! One of the two maps of a diff, with its records told apart from the values around them.

use serde_json::Value;

use super::{Change, FieldDiff, RecordDiff};
use crate::collider::TYPE;
use crate::jsonc::Document;
use crate::map::Map;
use crate::value::{Node, to_value};

pub(super) struct Version<'a> {
    pub(super) map: &'a Map,
    /// In the order of the text, less the root: that is always paired with the other root.
    pub(super) records: Vec<Node<'a>>,
    starts: Vec<usize>,
}

impl<'a> Version<'a> {
    pub(super) fn of(map: &'a Map) -> Self {
        let root = map.document().root().id();
        let nodes = map.records().map(|record| record.node);
        let records: Vec<_> = nodes.filter(|node| node.id() != root).collect();
        Self { map, starts: records.iter().map(|record| record.start()).collect(), records }
    }

    pub(super) fn document(&self) -> &'a Document {
        self.map.document()
    }

    pub(super) fn root(&self) -> Node<'a> {
        self.map.document().root()
    }

    /// Its index, if `node` is a record.
    pub(super) fn record(&self, node: Node<'_>) -> Option<usize> {
        node.is_object().then(|| self.starts.binary_search(&node.start()).ok())?
    }

    pub(super) fn has_records_in(&self, node: Node<'_>) -> bool {
        let span = node.span();
        let next = self.starts.partition_point(|&start| start <= span.start);
        self.starts.get(next).is_some_and(|&start| start < span.end)
    }

    /// Without the records in it. A number that no `Value` holds is given as its text.
    pub(super) fn value(&self, node: Node<'_>) -> Value {
        if node.is_object() {
            node.members().map(|member| (member.key(), self.value(member.value))).collect()
        } else if node.is_array() {
            let own = node.items().filter(|item| self.record(*item).is_none());
            own.map(|item| self.value(item)).collect()
        } else {
            to_value(node).unwrap_or_else(|_| node.spelling().into())
        }
    }

    /// `nodes` are the old and the new record.
    pub(super) fn describe(
        &self,
        change: Change,
        nodes: [Option<Node<'_>>; 2],
        fields: Vec<FieldDiff>,
    ) -> RecordDiff {
        let layout = self.map.layout();
        let [type_name, id, name] = [TYPE, &layout.id_key, &layout.name_key]
            .map(|key| Some(nodes[1].or(nodes[0])?.get_str(key)?.into_owned()));
        let [old_pointer, new_pointer] = nodes.map(|node| node.map(Node::pointer));
        RecordDiff { change, type_name, id, name, old_pointer, new_pointer, fields }
    }
}
