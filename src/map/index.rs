//! Finds a record by id or name, and an override by path, without a search.
//!
//! Each table is built when it is first asked, so a call pays only for those it uses. Collider
//! edits keep the tables true; any other edit drops them.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::record::{find_records, is_override};
use super::{Map, Record};
use crate::diagnostic::{Code, Diagnostic, listed, quoted, suggestion};
use crate::jsonc::{Node, NodeId};

#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    records: OnceLock<Vec<NodeId>>,
    ids: OnceLock<Table>,
    names: OnceLock<Table>,
    /// For each instance, its overrides.
    parts: OnceLock<IndexMap<NodeId, OnceLock<Table>, RandomState>>,
    /// `None` where slots are not checked.
    slots: OnceLock<Option<IndexSet<String, RandomState>>>,
}

/// Objects by the hash of a string in them. The strings stay in the text, so whoever looks one up
/// must compare.
#[derive(Debug, Clone, Default)]
struct Table {
    first: IndexMap<u64, NodeId, RandomState>,
    /// The other objects with a hash, of which a sound map has none.
    later: IndexMap<u64, Vec<NodeId>, RandomState>,
}

impl Table {
    fn of<'a>(capacity: usize, entries: impl Iterator<Item = (Cow<'a, str>, Node<'a>)>) -> Self {
        let mut table = Self::default();
        table.first.reserve(capacity);
        entries.for_each(|(key, node)| table.insert(&key, node.id()));
        table
    }

    fn hash(&self, key: &str) -> u64 {
        self.first.hasher().hash_one(key)
    }

    fn insert(&mut self, key: &str, node: NodeId) {
        let hash = self.hash(key);
        if *self.first.entry(hash).or_insert(node) != node {
            self.later.entry(hash).or_default().push(node);
        }
    }

    fn remove(&mut self, key: &str, node: NodeId) {
        let others: Vec<NodeId> = self.get(key).filter(|other| *other != node).collect();
        self.first.swap_remove(&self.hash(key));
        self.later.swap_remove(&self.hash(key));
        others.into_iter().for_each(|other| self.insert(key, other));
    }

    fn get(&self, key: &str) -> impl Iterator<Item = NodeId> + use<'_> {
        let hash = self.hash(key);
        self.first
            .get(&hash)
            .into_iter()
            .chain(self.later.get(&hash).into_iter().flatten())
            .copied()
    }

    /// Every object that may have the string of an earlier one.
    fn latecomers(&self) -> impl Iterator<Item = NodeId> {
        self.later.values().flatten().copied()
    }
}

/// An id in the form in which two are compared.
pub(crate) fn fold_case(id: Cow<'_, str>) -> Cow<'_, str> {
    let is_folded =
        id.bytes().fold(true, |is, byte| is & byte.is_ascii() & !byte.is_ascii_uppercase());
    if is_folded { id } else { Cow::Owned(id.to_lowercase()) }
}

impl Map {
    pub(crate) fn record_of(&self, id: NodeId) -> Record<'_> {
        Record { node: self.document.node(id), layout: &self.layout, map: self }
    }

    /// Every record, of any type, in the order of the text.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        let records =
            self.index.records.get_or_init(|| find_records(self.document.root(), &self.layout));
        records.iter().map(|id| self.record_of(*id))
    }

    fn ids(&self) -> &Table {
        self.index.ids.get_or_init(|| {
            let ids =
                self.records().filter_map(|record| Some((fold_case(record.id()?), record.node)));
            Table::of(self.records().len(), ids)
        })
    }

    /// The records whose id an earlier one has.
    pub(super) fn repeated_ids(&self) -> impl Iterator<Item = Record<'_>> {
        self.ids().latecomers().map(|node| self.record_of(node)).filter(|record| {
            let first =
                |id: Cow<'_, str>| self.records_with_id(&id).next().map(|first| first.node.id());
            record.id().and_then(first) != Some(record.node.id())
        })
    }

    /// The records with this id, in any letter case.
    pub(crate) fn records_with_id<'a>(&'a self, id: &'a str) -> impl Iterator<Item = Record<'a>> {
        let id = fold_case(id.into());
        let candidates = self.ids().get(&id).map(|node| self.record_of(node));
        candidates.filter(move |record| record.id().is_some_and(|other| fold_case(other) == id))
    }

    pub(crate) fn records_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Record<'a>> {
        let table = self.index.names.get_or_init(|| {
            let names = self.records().filter_map(|record| Some((record.name()?, record.node)));
            Table::of(self.records().len(), names)
        });
        let candidates = table.get(name).map(|node| self.record_of(node));
        candidates.filter(move |record| record.name().is_some_and(|other| other == name))
    }

    /// The one record with this id, or else with this name.
    pub(crate) fn find_record(&self, wanted: &str) -> Result<Record<'_>, Diagnostic> {
        let mut with_id = self.records_with_id(wanted);
        if let Some(record) = with_id.next() {
            record.node.field(&self.layout.id_key)?;
            return with_id
                .next()
                .map_or(Ok(self.record_of(record.node.id())), |second| Err(duplicate_id(second)));
        }
        let mut named = self.records_named(wanted);
        let Some(record) = named.next() else { return Err(self.unknown_owner(wanted)) };
        if let Some(second) = named.next() {
            let ids =
                self.records_named(wanted).map(|record| record.id().unwrap_or("no id".into()));
            let message = format!("several records are named {}: {}", quoted(wanted), listed(ids));
            let place = second.node.get(&self.layout.name_key).unwrap_or(second.node).span();
            return Err(Diagnostic::new(Code::AmbiguousOwner, message)
                .with_hint("name one of them by its id")
                .at(place));
        }
        record.node.field(&self.layout.name_key)?;
        Ok(self.record_of(record.node.id()))
    }

    fn unknown_owner(&self, wanted: &str) -> Diagnostic {
        let known = self.records().flat_map(|record| [record.name(), record.id()]).flatten();
        Diagnostic::new(
            Code::UnknownOwner,
            format!("no record has the id or name {}", quoted(wanted)),
        )
        .with_hint(
            suggestion(wanted, known)
                .unwrap_or_else(|| "`dhmap show` lists a map's owners".to_owned()),
        )
    }

    /// `None` for a record that is no instance.
    fn parts(&self, instance: Record<'_>) -> Option<&Table> {
        let instances = self.index.parts.get_or_init(|| {
            let instances = self.records().filter(|record| record.is_instance());
            instances.map(|record| (record.node.id(), OnceLock::new())).collect()
        });
        let build = || Table::of(instance.children().map_or(0, Node::len), instance.overrides());
        Some(instances.get(&instance.node.id())?.get_or_init(build))
    }

    /// The overrides of one part. A sound map has at most one.
    pub(crate) fn overrides_of<'a>(
        &'a self,
        instance: Record<'a>,
        path: &str,
    ) -> impl Iterator<Item = Node<'a>> {
        let candidates = self.parts(instance).map(|table| table.get(path)).into_iter().flatten();
        let has_path = move |entry: &Node<'_>| {
            entry.get(&self.layout.part_key).is_some_and(|own| own.is_str(path))
                && is_override(*entry)
        };
        candidates.map(|id| self.document.node(id)).filter(has_path)
    }

    /// The overrides of parts that an earlier one addresses, each with the part's path.
    pub(super) fn repeated_overrides<'a>(
        &'a self,
        instance: Record<'a>,
    ) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let entries = self
            .parts(instance)
            .into_iter()
            .flat_map(Table::latecomers)
            .map(|id| self.document.node(id));
        entries.filter_map(move |entry| {
            let path = entry.get_str(&self.layout.part_key)?;
            let first = self.overrides_of(instance, &path).next()?;
            (first.id() != entry.id()).then_some((path, entry))
        })
    }

    pub(crate) fn override_added(&mut self, instance: NodeId, path: &str, entry: NodeId) {
        if let Some(table) = self.index.overrides_mut(instance) {
            table.insert(path, entry);
        }
    }

    pub(crate) fn override_removed(&mut self, instance: NodeId, path: &str, entry: NodeId) {
        if let Some(table) = self.index.overrides_mut(instance) {
            table.remove(path, entry);
        }
    }

    /// The map's material slots, or `None` where any slot is accepted.
    pub(crate) fn slots(&self) -> Option<&IndexSet<String, RandomState>> {
        let slots = self.index.slots.get_or_init(|| {
            let root = self.document.root();
            let materials =
                root.get(&self.layout.materials_key).filter(|materials| materials.is_object());
            let materials = materials.filter(|_| root.get(&self.layout.inherits_key).is_none())?;
            Some(materials.members().map(|member| member.key().into_owned()).collect())
        });
        slots.as_ref()
    }
}

impl Index {
    fn overrides_mut(&mut self, instance: NodeId) -> Option<&mut Table> {
        self.parts.get_mut()?.get_mut(&instance)?.get_mut()
    }
}

pub(super) fn duplicate_id(second: Record<'_>) -> Diagnostic {
    let id = second.node.get(&second.layout.id_key).unwrap_or(second.node);
    Diagnostic::new(
        Code::DuplicateId,
        format!("two records have the id {}", quoted(&id.as_str().unwrap_or_default())),
    )
    .with_hint("give one of them a new id")
    .at(id.span())
}
