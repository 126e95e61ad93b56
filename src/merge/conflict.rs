//! A conflict as data, and its JSON form.

use std::collections::BTreeSet;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

use super::NAMES;
use super::gap::Texts;
use super::line_up::Doubt;
use super::rows::Row;
use super::versions::{Nodes, Side, Versions};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::edit::Address;
use crate::map::Map;
use crate::value::{Node, NodeId, to_value, words};

words! {
    /// What a [`Conflict`] is about.
    pub enum ConflictKind {
        /// Both sides have changed or added one value, differently.
        Value = "value",
        /// One side has deleted what the other has changed.
        Deletion = "deletion",
        /// A side has moved a record to another list, and the other has deleted it, has moved it
        /// elsewhere, or has left it no place to go.
        Move = "move",
        /// It is not certain which item is which, and the result would depend on it.
        Ambiguous = "ambiguous",
        /// Both sides have moved the items of an array, to different places.
        Order = "order",
        /// Both sides have changed one comment, differently. The values are its texts.
        Comment = "comment",
        /// The changes of both sides together give an error of `check` that neither side has.
        Check = "check",
        /// In a merge of lines, both sides have changed the same ones. The values are their texts.
        Lines = "lines",
    }
}

/// Changes of the two sides that cannot both be made.
///
/// Each of the three values is `None` where that version has none. One that cannot be read, as with
/// a repeated key, is given as its text.
#[derive(Debug, Clone, PartialEq)]
pub struct Conflict {
    kind: ConflictKind,
    id: Option<String>,
    pointer: String,
    values: Versions<Option<Value>>,
    cause: Diagnostic,
    pub(super) settled: Option<Side>,
    /// Whether a clean merge of lines would be no worse than either side's text.
    pub(super) yields_to_lines: bool,
}

/// Where a value is, in a person's words.
#[derive(Default)]
struct Location {
    record: Option<String>,
    id: Option<String>,
    part: Option<String>,
    pointer: String,
    /// The pointer from the record or the override on.
    field: String,
}

impl Conflict {
    /// What it is about.
    pub fn kind(&self) -> ConflictKind {
        self.kind
    }

    /// The name, or else the id, of the record that it lies in.
    pub fn record(&self) -> Option<&str> {
        self.cause.owner()
    }

    /// The id of that record.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The path of the override that it lies in.
    pub fn part(&self) -> Option<&str> {
        self.cause.part()
    }

    /// What an [`Editor`](crate::Editor) settles it by: the id or else the name of its record, and its
    /// part. Outside any record, that is its pointer.
    pub fn address(&self) -> Address {
        Address::new(self.id().or(self.record()).unwrap_or(&self.pointer), self.part())
    }

    /// The JSON Pointer to the value in our version, or in theirs if we have none.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// The value that both sides started from.
    pub fn base(&self) -> Option<&Value> {
        self.values.base.as_ref()
    }

    /// Our value.
    pub fn ours(&self) -> Option<&Value> {
        self.values.ours.as_ref()
    }

    /// Their value.
    pub fn theirs(&self) -> Option<&Value> {
        self.values.theirs.as_ref()
    }

    /// The conflict as an error with [`Code::Conflict`], which names its record and its field.
    pub fn cause(&self) -> &Diagnostic {
        &self.cause
    }

    /// The side that it has been settled for.
    pub fn settled(&self) -> Option<Side> {
        self.settled
    }

    pub(super) fn of(kind: ConflictKind, maps: &Versions<Map>, nodes: Nodes<'_>) -> Self {
        let place = Location::of_any(maps, nodes);
        let what = place.describe();
        let message = match (kind, nodes.base, nodes.ours) {
            (ConflictKind::Order, ..) => format!("both sides reordered {what}"),
            (ConflictKind::Deletion, _, None) => format!("we deleted {what}, and they changed it"),
            (ConflictKind::Deletion, ..) => format!("they deleted {what}, and we changed it"),
            (_, None, _) => format!("both sides added {what}, with different values"),
            _ => format!("both sides changed {what}"),
        };
        Self::new(kind, place, message, nodes.map(|node| node.map(value)))
    }

    /// Members that are one value. It goes by the first one's key.
    pub(super) fn of_members(maps: &Versions<Map>, objects: Nodes<'_>, keys: [&str; 2]) -> Self {
        let mut place = Location::of_any(maps, objects);
        for pointer in [&mut place.pointer, &mut place.field] {
            pointer.extend(["/", keys[0]]);
        }
        let message =
            format!("both sides changed {}, which goes with `{}`", place.describe(), keys[1]);
        let members = |object: Node<'_>| {
            keys.iter().filter_map(|key| Some((*key, value(object.get(key)?)))).collect()
        };
        Self::new(ConflictKind::Value, place, message, objects.map(|object| object.map(members)))
    }

    pub(super) fn of_move(maps: &Versions<Map>, records: Nodes<'_>) -> Self {
        let place = Location::of_any(maps, records);
        let what = place.describe();
        let message = match (records.ours, records.theirs) {
            (None, _) => format!("we deleted {what}, and they moved it to another list"),
            (_, None) => format!("they deleted {what}, and we moved it to another list"),
            _ => format!(
                "the sides leave {what} in different lists, and do not agree on the way there"
            ),
        };
        Self::new(ConflictKind::Move, place, message, records.map(|node| node.map(value)))
    }

    /// The values of one row are its items. Those of several are arrays of them, at the list's pointer.
    pub(super) fn of_doubt(
        doubt: Doubt,
        maps: &Versions<Map>,
        lists: Nodes<'_>,
        rows: &[Row],
    ) -> Self {
        let items =
            lists.zip([None, Some(Side::Ours), Some(Side::Theirs)].into()).map(|(list, side)| {
                let indexes = BTreeSet::from_iter(rows.iter().filter_map(|row| *row.get(side)));
                Vec::from_iter(indexes.into_iter().filter_map(|index| list?.item(index)))
            });
        let (place, values) = match doubt == Doubt::Keys || rows.len() == 1 {
            true => {
                let nodes = items.map(|items| items.first().copied());
                (Location::of_any(maps, nodes), nodes.map(|node| node.map(value)))
            }
            false => (
                Location::of_any(maps, lists),
                items.map(|items| Some(items.into_iter().map(value).collect())),
            ),
        };
        let what = place.describe();
        let (kind, message) = match doubt {
            Doubt::Replaced => (
                ConflictKind::Ambiguous,
                format!(
                    "one side may have renamed or replaced {what}, and the other changed or deleted it"
                ),
            ),
            Doubt::Unknown => (
                ConflictKind::Ambiguous,
                format!("both sides changed {what}, and it is not certain which item is which"),
            ),
            Doubt::Overlap => (
                ConflictKind::Value,
                format!(
                    "both sides added items at one place in {what}, and only some are the same"
                ),
            ),
            Doubt::Keys => {
                (ConflictKind::Value, format!("the sides do not agree on what is called {what}"))
            }
        };
        Self { yields_to_lines: doubt == Doubt::Unknown, ..Self::new(kind, place, message, values) }
    }

    /// The comments in a gap that lies `near` a side's value.
    pub(super) fn of_gap(maps: &Versions<Map>, near: (Side, NodeId), texts: Texts<'_>) -> Self {
        let comments = texts.map(|text| Some(super::gap::comments(text?).join("\n")));
        Self::of_comments(maps, Some(near), comments.map(|it| it.filter(|it| !it.is_empty())))
    }

    pub(super) fn of_comments(
        maps: &Versions<Map>,
        near: Option<(Side, NodeId)>,
        comments: Versions<Option<String>>,
    ) -> Self {
        let place =
            near.map(|(side, id)| Location::of(&maps[side], maps[side].document().node(id)));
        let place = place.unwrap_or_default();
        let message = format!("both sides changed a comment at {}", place.describe());
        Self::new(ConflictKind::Comment, place, message, comments.map(|it| it.map(Value::from)))
    }

    /// `nodes` are the first of the values that bring the error about.
    pub(super) fn of_error(error: &Diagnostic, maps: &Versions<Map>, nodes: Nodes<'_>) -> Self {
        let mut place = Location::of_any(maps, nodes);
        if place.record.as_deref() != error.owner() && error.owner().is_some() {
            let [record, part] = [error.owner(), error.part()].map(|name| name.map(str::to_owned));
            let id = |map: &Map| Some(map.find_record(record.as_deref()?).ok()?.id()?.into_owned());
            let id = id(&maps.ours).or_else(|| id(&maps.theirs));
            place = Location { record, id, part, pointer: place.pointer, ..Location::default() };
        }
        let message = format!(
            "together the sides give {} an error that neither has: {} ({})",
            place.describe(),
            error.message(),
            error.code()
        );
        Self::new(ConflictKind::Check, place, message, nodes.map(|node| node.map(value)))
    }

    pub(super) fn of_lines(line: usize, texts: &Versions<String>) -> Self {
        let message = format!("both sides changed the lines from line {line} on");
        let values = texts.each().map(|text| Some(text.as_str().into()));
        Self::new(ConflictKind::Lines, Location::default(), message, values)
    }

    fn new(
        kind: ConflictKind,
        place: Location,
        message: String,
        values: Versions<Option<Value>>,
    ) -> Self {
        let cause = Diagnostic::new(Code::Conflict, message)
            .of_owner(place.record.as_deref(), place.part.as_deref());
        let (id, pointer, yields_to_lines) =
            (place.id, place.pointer, kind == ConflictKind::Comment);
        Self { kind, id, pointer, values, cause, settled: None, yields_to_lines }
    }
}

fn value(node: Node<'_>) -> Value {
    to_value(node).unwrap_or_else(|_| node.text().into())
}

impl Location {
    fn of_any(maps: &Versions<Map>, nodes: Nodes<'_>) -> Self {
        let found =
            Side::BOTH.into_iter().find_map(|side| Some(Self::of(&maps[side], nodes[side]?)));
        found.unwrap_or_default()
    }

    fn of(map: &Map, node: Node<'_>) -> Self {
        let (pointer, start) = (node.pointer(), node.start());
        let layout = map.layout();
        let id = |object: Node<'_>| object.get_str(&layout.id_key).map(String::from);
        let label = |object: Node<'_>| {
            object.get_str(&layout.name_key).map(String::from).or_else(|| id(object))
        };
        // Outside maps nothing has a `$type`, and any element with a name or an id serves.
        let inwards = std::iter::successors(Some(map.document().root()), |outer| {
            outer.item(outer.index_at(start)).filter(|_| outer.id() != node.id())
        });
        let elements = inwards.clone().zip(inwards.skip(1)).filter(|(outer, _)| outer.is_array());
        let is_named = |object: &Node<'_>| label(*object).is_some();
        let record = map.records_around(start).map(|record| record.node).filter(is_named).last();
        let Some(record) = record.or_else(|| elements.map(|it| it.1).filter(is_named).last())
        else {
            return Self { field: pointer.clone(), pointer, ..Self::default() };
        };
        let entry =
            record.get(&layout.children_key).and_then(|list| list.item(list.index_at(start)));
        let entry = entry.filter(|entry| entry.span().contains(&start));
        let part = entry.and_then(|entry| Some((entry, layout.path_of(entry)?)));
        let holder = part.as_ref().map_or(record, |(entry, _)| *entry);
        Self {
            record: label(record),
            id: id(record),
            part: part.map(|(_, path)| path.into_owned()),
            field: pointer.get(holder.pointer().len()..).unwrap_or_default().to_owned(),
            pointer,
        }
    }

    /// Such as "`position` of `buoy` (id `o-1`)".
    fn describe(&self) -> String {
        let field = self.field.strip_prefix('/').map(quoted);
        let part = self.part.as_deref().map(|path| format!("the part {}", quoted(path)));
        let id = self.id.as_deref().filter(|_| self.id != self.record);
        let id = id.map_or(String::new(), |id| format!(" (id {})", quoted(id)));
        let record = self.record.as_deref().map(|label| quoted(label) + &id);
        let names: Vec<String> = [field, part, record].into_iter().flatten().collect();
        if names.is_empty() { "the whole file".to_owned() } else { names.join(" of ") }
    }
}

/// An object with `kind`, `address`, `record`, `id`, `part`, `pointer`, `message`, `cause`, `base`, `ours`, `theirs`,
/// `missing` and `settled`. One that does not apply is `null`. Since that is also a value, `missing`
/// lists the versions that have none.
impl Serialize for Conflict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = NAMES.into_iter().zip(self.values.each().all());
        let missing = values.clone().filter(|(_, value)| value.is_none()).map(|(name, _)| name);
        let mut object = serializer.serialize_struct("Conflict", 13)?;
        object.serialize_field("kind", &self.kind)?;
        object.serialize_field("address", &self.address())?;
        object.serialize_field("record", &self.record())?;
        object.serialize_field("id", &self.id)?;
        object.serialize_field("part", &self.part())?;
        object.serialize_field("pointer", &self.pointer)?;
        object.serialize_field("message", self.cause.message())?;
        object.serialize_field("cause", &self.cause)?;
        for (name, value) in values {
            object.serialize_field(name, value)?;
        }
        object.serialize_field("missing", &Vec::from_iter(missing))?;
        object.serialize_field("settled", &self.settled)?;
        object.end()
    }
}
