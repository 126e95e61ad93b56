//! Finds records by structure, and tells their kinds apart.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde_json::Value;

use super::holder::{ValueInMap, is_override};
use super::{Layout, Map};
use crate::collider::{OwnerKind, TYPE};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::ValueRef;
use crate::syntax::Kind;
use crate::value::{Identity, Naming, Node, NodeId, to_value};

/// An object with a string `$type` that is the root, or an element of an array outside
/// `components`: an object, a brush, an instance, a sound or anything else that a map places.
///
/// ```
/// use dhmap::Map;
///
/// let text = r#"{ "objects": [{ "$type": "sound", "name": "bell", "gain": 1 }] }"#;
/// let map = Map::parse(text)?;
/// let bell = map.record_at(text.find("gain").unwrap()).unwrap();
/// assert_eq!((&*bell.type_name(), &*bell.pointer()), ("sound", "/objects/0"));
/// assert_eq!(map.record("bell")?.range(), bell.range());
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) layout: &'a Layout,
    pub(crate) map: &'a Map,
}

impl<'a> Record<'a> {
    /// Its id.
    pub fn id(self) -> Option<Cow<'a, str>> {
        self.node.get_str(&self.layout.id_key)
    }

    /// Its name.
    pub fn name(self) -> Option<Cow<'a, str>> {
        self.node.get_str(&self.layout.name_key)
    }

    /// Its `$type`.
    pub fn type_name(self) -> Cow<'a, str> {
        self.node.get_str(TYPE).unwrap_or_default()
    }

    /// The JSON Pointer to it, for use with the map's [`Document`](crate::Document).
    pub fn pointer(self) -> String {
        self.node.pointer()
    }

    /// Its bytes in the map's text, from brace to brace.
    pub fn range(self) -> Range<usize> {
        self.node.span()
    }

    /// All of it as it stands in the text, to be read or bookmarked.
    pub fn value(self) -> ValueRef<'a> {
        self.map.document().value_of(self.node)
    }

    /// The value at a pointer that starts at the record, or `None` if there is none.
    ///
    /// # Errors
    /// Those of [`Document::get`](crate::Document::get), without a line.
    pub fn get(self, pointer: &str) -> Result<Option<Value>, Error> {
        match self.map.document().find_from(self.node, pointer).and_then(to_value) {
            Ok(value) => Ok(Some(value)),
            Err(found) if found.code() == Code::NotFound => Ok(None),
            Err(found) => Err(found.nowhere().into()),
        }
    }

    /// What its id, or else its name, says that it is.
    pub(crate) fn identity(self, naming: Naming) -> Option<Identity<'a>> {
        Some(naming.identity(if naming == Naming::Id { self.id() } else { self.name() }?))
    }

    /// The id, or else the name, by which an edit reaches this record and no other.
    pub(crate) fn sole_name(self) -> Option<Cow<'a, str>> {
        let id = self.id().filter(|id| self.map.records_with_id(id).nth(1).is_none());
        id.or_else(|| {
            let is_no_id = |name: &str| self.map.records_with_id(name).next().is_none();
            self.name()
                .filter(|name| is_no_id(name) && self.map.records_named(name).nth(1).is_none())
        })
    }

    /// What a person would call it.
    pub(crate) fn label(self) -> Option<Cow<'a, str>> {
        self.name().or_else(|| self.id())
    }

    /// The kind of owner that the record itself is, whether or not it has parts too.
    pub(crate) fn kind(self) -> Option<OwnerKind> {
        match self.type_name() {
            name if name == self.layout.object_type => Some(OwnerKind::Object),
            name if name == self.layout.brush_type => Some(OwnerKind::Brush),
            _ => None,
        }
    }

    pub(super) fn not_an_owner(self) -> Diagnostic {
        let hint = if self.is_instance() {
            "an instance's colliders belong to its parts: give a `part`"
        } else {
            "only a plain object, a brush or a part of an instance can"
        };
        let message =
            format!("a record of type {} cannot have a collider", quoted(&self.type_name()));
        Diagnostic::new(Code::NotAnOwner, message).with_hint(hint)
    }

    pub(crate) fn children(self) -> Option<Node<'a>> {
        self.node.get(&self.layout.children_key).filter(|children| children.is_array())
    }

    pub(crate) fn is_instance(self) -> bool {
        self.has_instance_type() || self.children().is_some()
    }

    fn has_instance_type(self) -> bool {
        self.layout.instance_types.iter().any(|name| *name == self.type_name())
    }

    /// The entries of `children` that address a part, each with the part's path.
    pub(crate) fn overrides(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let entries = self.children().into_iter().flat_map(Node::elements);
        let entries = entries.filter(|entry| is_override(*entry));
        entries.filter_map(move |entry| Some((self.layout.path_of(entry)?, entry)))
    }

    /// Whether it is the root and can have no collider, so that its name is only the map's.
    pub(crate) fn is_the_map(self) -> bool {
        self.node.id().depth == 0 && self.kind().is_none() && !self.has_instance_type()
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut record = f.debug_struct("Record");
        record.field("type", &self.type_name()).field("id", &self.id());
        record.field("name", &self.name()).finish()
    }
}

impl Map {
    /// The record with this id, in any letter case, or else with this name.
    ///
    /// # Errors
    /// [`Code::UnknownOwner`], or an error that says why more than one record could be meant.
    pub fn record(&self, id_or_name: &str) -> Result<Record<'_>, Error> {
        self.find_record(id_or_name).map_err(|found| self.document.placed(found.into()))
    }

    /// The innermost record whose [`range`](Record::range) holds a byte of the text.
    pub fn record_at(&self, offset: usize) -> Option<Record<'_>> {
        self.records_around(offset).last()
    }

    /// The records that hold a byte of the text, from the outside in.
    pub(crate) fn records_around(&self, offset: usize) -> impl Iterator<Item = Record<'_>> {
        let holders = self.root_in_map().way_to(offset).filter_map(ValueInMap::as_holder);
        holders.filter(|holder| holder.is_record()).map(|holder| self.record_of(holder.node))
    }
}

/// Every record under `root`, in the order of the text.
pub(super) fn find_records(root: Node<'_>, layout: &Layout) -> Vec<NodeId> {
    let mut records = Vec::new();
    walk(root, true, layout, &mut records);
    records
}

fn walk(node: Node<'_>, may_be_record: bool, layout: &Layout, records: &mut Vec<NodeId>) {
    if node.is_array() {
        let containers = node.elements().filter(|item| item.is_container());
        return containers.for_each(|item| walk(item, true, layout, records));
    }
    if may_be_record && node.get(TYPE).is_some_and(|name| name.kind() == Kind::String) {
        records.push(node.id());
    }
    for member in node.members() {
        if member.value.is_container() && !member.is(&layout.components_key) {
            walk(member.value, false, layout, records);
        }
    }
}
