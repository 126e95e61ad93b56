//! Compares two maps in everything. Records are matched across the whole map, so that one that went
//! to another list is known again. Then each pair is compared by `fields`.

use serde_json::Value;

use super::fields::Comparison;
use super::{Change, FieldDiff, RecordDiff};
use crate::collider::TYPE;
use crate::map::Map;
use crate::value::{IdentityKeys, Node, to_value};

impl Map {
    /// Compares all that this map says with a `new` one, by record and field. Formatting, comments
    /// and the order of an object's members do not count.
    ///
    /// The root comes first, then the records that are gone, and then the others in the new order.
    ///
    /// ```
    /// use dhmap::Map;
    /// use dhmap::diff::Change;
    ///
    /// let old = Map::parse(r#"[{ "$type": "boxBrush", "name": "pier", "size": [3, 1, 10] }]"#)?;
    /// let new = Map::parse(old.text().replace("10", "12"))?;
    /// let [pier] = &old.diff_all(&new)[..] else { panic!() };
    /// assert_eq!((pier.name(), pier.change()), (Some("pier"), Change::Changed));
    /// assert_eq!(pier.fields()[0].new_pointer(), Some("/size"));
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    #[must_use]
    pub fn diff_all(&self, new: &Self) -> Vec<RecordDiff> {
        let (old, new) = (Version::of(self), Version::of(new));
        let mut comparison = Comparison::new(&old, &new);
        let mut is_gone = vec![true; old.records.len()];
        let root = (Some(old.root()), new.root(), comparison.fields(old.root(), new.root()));
        let mut found = vec![];
        for (index, &record) in new.records.iter().enumerate() {
            let origin = comparison.origins[index].inspect(|&origin| is_gone[origin] = false);
            found.push(match origin.map(|origin| old.records[origin]) {
                Some(origin) => (Some(origin), record, comparison.fields(origin, record)),
                None => (None, record, vec![whole(Change::Added, [None, Some(new.value(record))])]),
            });
        }

        let gone = old.records.iter().zip(is_gone).filter(|(_, is_gone)| *is_gone);
        let gone = gone.map(|(&record, _)| {
            let fields = vec![whole(Change::Removed, [Some(old.value(record)), None])];
            old.describe(Change::Removed, [Some(record), None], fields)
        });
        let told =
            |((origin, record, fields), stays): ((Option<Node<'_>>, Node<'_>, Vec<_>), bool)| {
                let change = match (origin, stays) {
                    (None, _) => Change::Added,
                    (Some(_), false) => Change::Moved,
                    (Some(_), true) if fields.is_empty() => return None,
                    (Some(_), true) => Change::Changed,
                };
                Some(new.describe(change, [origin, Some(record)], fields))
            };
        let others = found.into_iter().zip(comparison.stays).filter_map(told);
        told((root, true)).into_iter().chain(gone).chain(others).collect()
    }
}

fn whole(change: Change, values: [Option<Value>; 2]) -> FieldDiff {
    let pointers = values.each_ref().map(|value| value.as_ref().map(|_| String::new()));
    FieldDiff { change, label: String::new(), pointers, values }
}

/// One of the two maps.
pub(super) struct Version<'a> {
    map: &'a Map,
    /// In the order of the text, less the root: that is always paired with the other root.
    pub(super) records: Vec<Node<'a>>,
    starts: Vec<usize>,
}

impl<'a> Version<'a> {
    fn of(map: &'a Map) -> Self {
        let root = map.document().root().id();
        let nodes = map.records().map(|record| record.node);
        let records: Vec<_> = nodes.filter(|node| node.id() != root).collect();
        Self { map, starts: records.iter().map(|record| record.start()).collect(), records }
    }

    pub(super) fn keys(&self) -> &IdentityKeys {
        &self.map.document().identity_keys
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

    /// `nodes` are the old and the new record, of which the last is this map's.
    fn describe(
        &self,
        change: Change,
        nodes: [Option<Node<'_>>; 2],
        fields: Vec<FieldDiff>,
    ) -> RecordDiff {
        let layout = self.map.layout();
        let [type_name, id, name] = [TYPE, &layout.id_key, &layout.name_key]
            .map(|key| Some(nodes[1].or(nodes[0])?.get_str(key)?.into_owned()));
        let pointers = nodes.map(|node| node.map(Node::pointer));
        RecordDiff { change, type_name, id, name, pointers, fields }
    }
}
