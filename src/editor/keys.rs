//! Finds the records and parts that some splices touch.
//!
//! Each is known by its key: the id of its record, or else its name, and a part's path. One that
//! neither tells apart has no key, and so no mark.

use std::ops::Range;

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::diagnostic::Diagnostic;
use crate::edit::Address;
use crate::map::{Holder, Map, Record};
use crate::text::{TextEdit, splice};
use crate::value::Node;

/// How much of a record or an override was touched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Touch {
    /// Only a list of other records or overrides in it.
    Children,
    Inside,
    /// It was written or taken out as a whole.
    Whole,
}

#[derive(Default)]
pub(super) struct Touched {
    pub(super) keys: IndexMap<Address, Touch>,
    /// Those that only the old text has, or only the new.
    pub(super) one_sided: HashSet<Address>,
    /// Whether more than numbers changed, so that records may have come, gone or moved.
    pub(super) is_structural: bool,
    /// Whether one of them shares its id or name, so that others may have gained or lost a key.
    pub(super) has_clash: bool,
}

impl Touched {
    /// Adds what `edits` would touch in `map`, which is the old text or the new.
    pub(super) fn add(&mut self, map: &Map, edits: &[TextEdit]) {
        let others = std::mem::take(&mut self.one_sided);
        self.is_structural |= !are_numbers(edits);
        for range in edits.iter().map(TextEdit::range) {
            let Some(list) = lists_around(map.document().root(), &range).last() else {
                self.add_items(map, map.document().root(), &range);
                continue;
            };
            let at =
                list.item(list.index_at(range.start)).filter(|it| it.span().contains(&range.start));
            self.is_structural |= at.is_some_and(|it| it.as_str().is_some());
            let holds_others =
                list.is_array() && list.item(0).is_none_or(|it| holder_of(map, it).is_some());
            let touch = if holds_others { Touch::Children } else { Touch::Inside };
            map.holder_at(list.start()).inspect(|holder| self.add_holder(map, *holder, touch));
            list.items_in(range.clone())
                .filter_map(|at| list.item(at))
                .for_each(|it| self.add_items(map, it, &range));
        }
        self.one_sided = &self.one_sided ^ &others;
    }

    /// Those that a host has to show anew.
    pub(super) fn changed(&self) -> impl Iterator<Item = &Address> {
        self.keys.iter().filter(|(_, touch)| **touch > Touch::Children).map(|(key, _)| key)
    }

    fn add_items(&mut self, map: &Map, value: Node<'_>, range: &Range<usize>) {
        if !value.is_container() || range.end <= value.start() || value.span().end <= range.start {
            return;
        }
        holder_of(map, value).inspect(|holder| self.add_holder(map, *holder, Touch::Whole));
        let is_components =
            |at| value.member_at(at).is_some_and(|it| it.is(&map.layout().components_key));
        let items = value.items_in(range.clone()).filter(|at| !is_components(*at));
        items.filter_map(|at| value.item(at)).for_each(|item| self.add_items(map, item, range));
    }

    fn add_holder(&mut self, map: &Map, holder: Holder, touch: Touch) {
        self.has_clash |= self.is_structural && clashes(map.record_of(holder.record));
        if let Some(key) = key_of(map, holder) {
            self.one_sided.insert(key.clone());
            let known = self.keys.entry(key).or_insert(touch);
            *known = touch.max(*known);
        }
    }
}

/// A name that is shared does no harm if all who have it go by their ids.
fn clashes(record: Record<'_>) -> bool {
    let map = record.map;
    let is_other = |other: &Record<'_>| other.node.id() != record.node.id();
    let has_no_id = |it: Record<'_>| it.id().is_none() || it.sole_name() != it.id();
    record.id().is_some_and(|id| map.records_called(&id).any(|it| is_other(&it)))
        || record.name().is_some_and(|name| {
            let mut others = map.records_called(&name).filter(is_other).take(2);
            others.any(|other| has_no_id(record) || has_no_id(other))
        })
}

/// Makes splices, and returns what they touch in the old text and in the new.
pub(super) fn replay(map: &mut Map, edits: &[TextEdit]) -> Result<Touched, Diagnostic> {
    let mut touched = Touched::default();
    map.reclaim()?;
    touched.add(map, edits);
    map.replay(edits)?;
    touched.add(map, &splice::reverse(edits.to_vec()));
    Ok(touched)
}

/// Whether the splices change only numbers and their padding, as those of a drag do. The writer
/// replaces a string with its quotes, so none of its splices is taken for one by the digits in it.
pub(super) fn are_numbers(edits: &[TextEdit]) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| b"0123456789.-+eE \t".contains(&byte));
    edits.iter().all(|edit| is_number(edit.old_text()) && is_number(edit.new_text()))
}

/// The objects and arrays that hold a range between their brackets, from the outside in.
pub(super) fn lists_around<'a>(
    root: Node<'a>,
    range: &Range<usize>,
) -> impl Iterator<Item = Node<'a>> {
    let holds = |list: &Node<'_>| {
        list.is_container() && list.start() < range.start && range.end < list.span().end
    };
    let inner = move |list: &Node<'a>| list.item(list.index_at(range.start)).filter(holds);
    std::iter::successors(Some(root).filter(holds), inner)
}

pub(super) fn key(map: &Map, address: &Address) -> Option<Address> {
    let name = map.records_called(address.record()).next()?.sole_name()?;
    Some(Address::new(name, address.part()))
}

pub(super) fn key_of(map: &Map, holder: Holder) -> Option<Address> {
    let (name, part) = (map.record_of(holder.record).sole_name()?, map.part_of(holder));
    (holder.is_record() || part.is_some()).then(|| Address::new(name, part))
}

/// The record of a key, and the record again or the part's override if it has one.
type Keyed<'a> = (Record<'a>, Option<Node<'a>>);

/// `None` unless just one record has the key.
pub(super) fn find<'a>(map: &'a Map, key: &Address) -> Option<Keyed<'a>> {
    let is_it =
        |name: &str| name == key.record() || name.to_lowercase() == key.record().to_lowercase();
    let record = map.record_of(map.records_called(key.record()).next()?.node.id());
    let record = Some(record).filter(|it| it.sole_name().is_some_and(|it| is_it(&it)))?;
    let entry = |path| map.overrides_of(record, path).next().map(|it| map.document().node(it.id()));
    Some((record, key.part().map_or(Some(record.node), entry)))
}

/// As [`find`] in two maps. A record whose id is shared in only one of them has two keys there, and is
/// still found in both.
pub(super) fn find_in_both<'a>(maps: [&'a Map; 2], key: &Address) -> [Option<Keyed<'a>>; 2] {
    let found = maps.map(|map| find(map, key));
    let under_other_key = |index: usize| {
        let (other, _) = found[1 - index]?;
        let (id, name, map) = (other.id()?, other.name()?, maps[index]);
        let twin = map.records_with_id(&id).find(|it| it.name().as_ref() == Some(&name))?.node;
        find(map, &Address::new(map.record_of(twin.id()).sole_name()?, key.part()))
    };
    [0, 1].map(|index| found[index].or_else(|| under_other_key(index)))
}

pub(super) fn holder_of(map: &Map, value: Node<'_>) -> Option<Holder> {
    value
        .is_object()
        .then(|| map.holder_at(value.start()))?
        .filter(|holder| holder.node == value.id())
}
