//! The one diff: each record of the new map beside the one that it was, and what differs in the two.

use serde_json::Value;

use super::fields::Comparison;
use super::{Change, FieldDiff, RecordDiff};
use crate::collider::TYPE;
use crate::jsonc::Document;
use crate::map::Map;
use crate::matching::{RecordPairs, Records};
use crate::value::{Node, to_value};

impl Map {
    /// Compares all that this map says with a `new` one, by record and field. Comments count.
    /// Formatting and the order of an object's members do not count.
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
        let describe = |Compared { records, has_moved, fields }| {
            let (change, fields) = match records {
                [None, _] => (
                    Change::Added,
                    vec![whole(Change::Added, [None, records[1].map(|it| new.value(it))])],
                ),
                [_, None] => (
                    Change::Removed,
                    vec![whole(Change::Removed, [records[0].map(|it| old.value(it)), None])],
                ),
                _ if has_moved => (Change::Moved, fields),
                _ if fields.is_empty() => return None,
                _ => (Change::Changed, fields),
            };
            Some(new.describe(change, records, fields))
        };
        compare(&old, &new).into_iter().filter_map(describe).collect()
    }
}

/// A record in each map that has it.
pub(super) struct Compared<'a> {
    pub(super) records: [Option<Node<'a>>; 2],
    pub(super) has_moved: bool,
    pub(super) fields: Vec<FieldDiff>,
}

/// The roots, then the records that are gone, and then the others in the new order.
pub(super) fn compare<'a>(old: &Version<'a>, new: &Version<'a>) -> Vec<Compared<'a>> {
    let records = [old, new].map(|it| Records::of(it.root(), &it.document().identity_keys));
    let pairs = RecordPairs::of(&records[0], &records[1]);
    let mut comparison = Comparison::new([old, new], &pairs);
    let roots = [old.root(), new.root()];
    let mut all = vec![Compared {
        records: roots.map(Some),
        has_moved: false,
        fields: comparison.fields(roots),
    }];
    let mut gone = Vec::from_iter(old.records.iter().copied().map(Some));
    for (index, &record) in new.records.iter().enumerate() {
        let origin = comparison.origins[index].and_then(|origin| gone[origin].take());
        let fields = origin.map_or(Vec::new(), |origin| comparison.fields([origin, record]));
        all.push(Compared {
            records: [origin, Some(record)],
            has_moved: !comparison.stays[index],
            fields,
        });
    }
    let gone = gone.into_iter().flatten().map(|it| Compared {
        records: [Some(it), None],
        has_moved: false,
        fields: vec![],
    });
    all.splice(1..1, gone);
    all
}

fn whole(change: Change, values: [Option<Value>; 2]) -> FieldDiff {
    let pointers = values.each_ref().map(|value| value.as_ref().map(|_| String::new()));
    FieldDiff { change, label: String::new(), pointers, values, is_comment: false }
}

/// One of the two maps.
pub(super) struct Version<'a> {
    map: &'a Map,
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
