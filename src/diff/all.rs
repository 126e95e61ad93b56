//! The one diff: each record of the new map beside the one that it was, and what differs in the two.

use serde_json::Value;

use super::fields::Comparison;
use super::version::Version;
use super::{Change, FieldDiff, RecordDiff};
use crate::map::Map;
use crate::matching::{RecordPairs, Records};
use crate::value::Node;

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
                [None, _] => whole(Change::Added, None, records[1].map(|it| new.value(it))),
                [_, None] => whole(Change::Removed, records[0].map(|it| old.value(it)), None),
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

/// A record that came or went has one field: itself.
fn whole(change: Change, before: Option<Value>, after: Option<Value>) -> (Change, Vec<FieldDiff>) {
    let [old_pointer, new_pointer] = [&before, &after].map(|it| it.as_ref().map(|_| String::new()));
    let (label, is_comment) = (String::new(), false);
    (change, vec![FieldDiff { change, label, is_comment, old_pointer, new_pointer, before, after }])
}
