//! Finds records, overrides, and who wears a material or names a record, without a search.
//!
//! Each table is built when it is first asked, so a call pays only for those it uses. `upkeep` has
//! the only ways to change the text, and they keep the tables true.

mod table;
mod upkeep;

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use table::Table;

use super::holder::is_override;
use super::holder::{ValueInMap, targets_of};
use super::layout::TARGET;
use super::record::find_records;
use super::{Holder, Map, Record};
use crate::diagnostic::{Code, Diagnostic, listed, quoted, suggestion};
use crate::value::{Identity, Naming, Node, NodeId, Slot};

#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    records: OnceLock<Vec<NodeId>>,
    ids: OnceLock<Table<NodeId>>,
    names: OnceLock<Table<NodeId>>,
    /// For each instance, its overrides.
    parts: OnceLock<HashMap<NodeId, OnceLock<Table<NodeId>>>>,
    /// By material slot.
    wearers: OnceLock<Table<Holder>>,
    /// The objects in `connections`, by their targets.
    connections: OnceLock<Table<NodeId>>,
    /// How many more overrides address their parts by `target` than by the layout's key.
    lead_of_target: OnceLock<isize>,
    /// `None` where slots are not checked.
    slots: OnceLock<Option<IndexSet<String, RandomState>>>,
}

/// How a slot or a target is filed. A target may be an id, so letter case does not count.
fn in_any_case(text: Cow<'_, str>) -> Identity<'_> {
    Naming::Id.identity(text)
}

fn records_mentioned(value: ValueInMap<'_>) -> impl Iterator<Item = Identity<'_>> {
    value.targets().filter_map(|(_, target)| target.as_str().map(in_any_case))
}

impl Map {
    pub(crate) fn record_of(&self, id: NodeId) -> Record<'_> {
        Record { node: self.document.node(id), layout: &self.layout, map: self }
    }

    /// Every record, of any type, in the order of the text.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.record_ids().iter().map(|id| self.record_of(*id))
    }

    fn record_ids(&self) -> &[NodeId] {
        self.index.records.get_or_init(|| find_records(self.document.root(), &self.layout))
    }

    /// Builds the tables that lookups by id, name, path and target would, so that none of them has
    /// to wait.
    pub(crate) fn build_index(&self) {
        let _ = (self.table(Naming::Id), self.table(Naming::Name), self.connections());
        self.records().for_each(|record| _ = self.parts(record));
    }

    /// That of ids, or else of names.
    fn table(&self, naming: Naming) -> &Table<NodeId> {
        let table = if naming == Naming::Id { &self.index.ids } else { &self.index.names };
        table.get_or_init(|| {
            let entries =
                self.records().filter_map(|it| Some((it.identity(naming)?, it.node.id())));
            Table::of(self.records().len(), entries)
        })
    }

    fn records_by<'a>(&'a self, naming: Naming, text: &'a str) -> impl Iterator<Item = Record<'a>> {
        let wanted = naming.identity(text);
        let candidates = self.table(naming).get(&wanted).map(|node| self.record_of(node));
        candidates.filter(move |record| record.identity(naming).as_ref() == Some(&wanted))
    }

    /// The records with this id, in any letter case, and in no particular order.
    pub(crate) fn records_with_id<'a>(&'a self, id: &'a str) -> impl Iterator<Item = Record<'a>> {
        self.records_by(Naming::Id, id)
    }

    /// In no particular order.
    pub(crate) fn records_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Record<'a>> {
        self.records_by(Naming::Name, name)
    }

    /// The records that a connection's target can mean: those with this id, and then those with this
    /// name. The map's own name does not count.
    pub(crate) fn records_called<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Record<'a>> {
        let named = std::iter::once(text).flat_map(|name| self.records_named(name));
        self.records_with_id(text).chain(named.filter(|record| !record.is_the_map()))
    }

    /// The records whose id an earlier one has.
    pub(super) fn repeated_ids(&self) -> impl Iterator<Item = Record<'_>> {
        let mut seen = HashSet::default();
        let sharing = self.table(Naming::Id).sharing().map(|node| self.record_of(node));
        in_text_order(sharing).filter(move |record| !seen.insert(record.identity(Naming::Id)))
    }

    /// The one record with this id, or else with this name. The map itself hides no other.
    pub(crate) fn find_record(&self, wanted: &str) -> Result<Record<'_>, Diagnostic> {
        let counts = |record: &Record<'_>| {
            !record.is_the_map() || self.records_called(wanted).all(Record::is_the_map)
        };
        let mut with_id = in_text_order(self.records_with_id(wanted).filter(counts));
        if let Some(record) = with_id.next() {
            record.node.field(&self.layout.id_key)?;
            return with_id
                .next()
                .map_or(Ok(self.record_of(record.node.id())), |second| Err(duplicate_id(second)));
        }
        let mut named = in_text_order(self.records_named(wanted).filter(counts));
        let Some(record) = named.next() else { return Err(self.unknown_owner(wanted)) };
        if let Some(second) = named.next() {
            let ids = in_text_order(self.records_named(wanted).filter(counts))
                .map(|record| record.id().unwrap_or("no id".into()));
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
                .unwrap_or_else(|| "`dhmap list` prints a map's records".to_owned()),
        )
    }

    /// `None` for a record that is no instance.
    fn parts(&self, instance: Record<'_>) -> Option<&Table<NodeId>> {
        let instances = self.index.parts.get_or_init(|| {
            let instances = self.records().filter(|record| record.is_instance());
            instances.map(|record| (record.node.id(), OnceLock::new())).collect()
        });
        let build = || {
            let entries = instance.overrides();
            let entries = entries.map(|(path, entry)| (Naming::Path.identity(path), entry.id()));
            Table::of(instance.children().map_or(0, Node::len), entries)
        };
        Some(instances.get(&instance.node.id())?.get_or_init(build))
    }

    /// The overrides of one part, in the order of the text. A sound map has at most one.
    pub(crate) fn overrides_of<'a>(
        &'a self,
        instance: Record<'a>,
        path: &str,
    ) -> impl Iterator<Item = Node<'a>> {
        let wanted = Naming::Path.identity(path);
        let candidates = self.parts(instance).into_iter().flat_map(|table| table.get(&wanted));
        let has_path = |entry: &Node<'_>| {
            self.layout.path_of(*entry).is_some_and(|own| own == path) && is_override(*entry)
        };
        let mut found: Vec<_> =
            candidates.map(|id| self.document.node(id)).filter(has_path).collect();
        found.sort_by_cached_key(|entry| entry.start());
        found.into_iter()
    }

    /// The key by which a new override addresses its part: that of the instance's last, or else that
    /// of most in the map.
    pub(crate) fn part_key_for(&self, instance: Record<'_>) -> &str {
        let last = instance.children().and_then(|list| list.item(list.len().checked_sub(1)?));
        let last = last.filter(|it| is_override(*it) && self.layout.path_of(*it).is_some());
        let votes =
            || self.records().flat_map(Record::overrides).map(|(_, it)| self.vote(it)).sum();
        match last {
            Some(entry) => self.layout.part_key_in(entry),
            None if *self.index.lead_of_target.get_or_init(votes) > 0 => TARGET,
            None => &self.layout.part_key,
        }
    }

    fn vote(&self, entry: Node<'_>) -> isize {
        if self.layout.part_key_in(entry) == TARGET { 1 } else { -1 }
    }

    /// The overrides of parts that an earlier one addresses, each with the part's path.
    pub(super) fn repeated_overrides<'a>(
        &'a self,
        instance: Record<'a>,
    ) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let sharing = self.parts(instance).into_iter().flat_map(Table::sharing);
        let mut entries: Vec<_> = sharing.map(|id| self.document.node(id)).collect();
        entries.sort_by_cached_key(|entry| entry.start());
        let mut seen = HashSet::default();
        let entries = entries.into_iter();
        let entries = entries.filter_map(|entry| Some((self.layout.path_of(entry)?, entry)));
        entries.filter(move |(path, _)| !seen.insert(path.clone()))
    }

    /// The holders that may wear a material slot: on a collider, on a shape, or as a brush's own.
    pub(crate) fn users_of_material(&self, slot: &str) -> Vec<Holder> {
        let table = self.index.wearers.get_or_init(|| {
            let worn =
                |holder| self.slots_worn(holder).map(move |slot| (in_any_case(slot), holder));
            let mut holders = Vec::new();
            self.root_in_map().walk(&mut |value| holders.extend(value.as_holder()));
            Table::of(0, holders.into_iter().flat_map(worn))
        });
        self.sorted(table.get(&in_any_case(slot.into())).collect())
    }

    /// The targets that spell this id or name in some letter case, each with its place.
    pub(crate) fn connections_to(&self, label: &str) -> Vec<(Slot, Node<'_>)> {
        let wanted = in_any_case(label.into());
        let objects = self.connections().get(&wanted).map(|id| self.document.node(id));
        let mut found = Vec::from_iter(objects.flat_map(|it| targets_of(it, &self.layout)));
        found.retain(|(_, target)| target.as_str().map(in_any_case).as_ref() == Some(&wanted));
        found.sort_by_cached_key(|(_, target)| target.start());
        found
    }

    fn connections(&self) -> &Table<NodeId> {
        self.index.connections.get_or_init(|| {
            let mut table = Table::of(0, std::iter::empty());
            self.root_in_map().walk(&mut |value| {
                records_mentioned(value).for_each(|name| table.insert(&name, value.node.id()));
            });
            table
        })
    }

    /// In the order of their records in the text, and each record ahead of its overrides.
    pub(super) fn sorted(&self, mut holders: Vec<Holder>) -> Vec<Holder> {
        let start = |id| self.document.node(id).start();
        holders.sort_by_cached_key(|holder| (start(holder.record), start(holder.node)));
        holders
    }

    /// The map's `materials`, unless it may have other slots too.
    pub(super) fn slot_list(&self) -> Option<Node<'_>> {
        let root = self.document.root();
        let materials = root.get(&self.layout.materials_key).filter(|list| list.is_object());
        materials.filter(|_| root.get(&self.layout.inherits_key).is_none())
    }

    /// The map's material slots, or `None` where any slot is accepted.
    pub(crate) fn slots(&self) -> Option<&IndexSet<String, RandomState>> {
        let keys = |list: Node<'_>| list.members().map(|slot| slot.key().into_owned()).collect();
        self.index.slots.get_or_init(|| self.slot_list().map(keys)).as_ref()
    }
}

fn in_text_order<'a>(
    records: impl Iterator<Item = Record<'a>>,
) -> impl Iterator<Item = Record<'a>> {
    let mut records: Vec<_> = records.collect();
    records.sort_by_cached_key(|record| record.node.start());
    records.into_iter()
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
