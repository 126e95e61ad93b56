//! Which record of one map is which of another.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use serde_json::json;

use super::stated;
use crate::map::{Map, Record};
use crate::value::{Identity, Naming, NodeId};

pub(super) struct Pairs<'a> {
    /// How an edit names the old record, and then the old and the new.
    pub(super) shared: Vec<(Cow<'a, str>, [Record<'a>; 2])>,
    pub(super) only_in_old: Vec<Record<'a>>,
    pub(super) only_in_new: Vec<Record<'a>>,
}

impl<'a> Pairs<'a> {
    pub(super) fn of(old: &'a Map, new: &'a Map) -> Self {
        let (mut shared, mut only_in_old) = (Vec::new(), Vec::new());
        let mut taken = HashSet::<NodeId>::default();
        for record in old.records() {
            let pair = sole_name(old, record)
                .and_then(|name| Some((name, [record, counterpart(old, record, new)?])));
            match pair.filter(|(_, [_, other])| taken.insert(other.node.id())) {
                Some(pair) => shared.push(pair),
                None => only_in_old.push(record),
            }
        }
        let only_in_new = new.records().filter(|record| !taken.contains(&record.node.id()));
        let mut pairs = Self { shared, only_in_old, only_in_new: only_in_new.collect() };
        pairs.cancel_alike(old, new);
        pairs
    }

    /// Records that no id or name tells apart are the same if they say the same about colliders.
    fn cancel_alike(&mut self, old: &Map, new: &Map) {
        if self.only_in_old.is_empty() || self.only_in_new.is_empty() {
            return;
        }
        let mut waiting = HashMap::<_, Vec<NodeId>>::default();
        for record in self.only_in_new.iter().rev() {
            waiting.entry(summary(new, *record)).or_default().push(record.node.id());
        }
        let mut taken = HashSet::<NodeId>::default();
        self.only_in_old.retain(|record| {
            let alike = waiting.get_mut(&summary(old, *record)).and_then(Vec::pop);
            taken.extend(alike);
            alike.is_none()
        });
        self.only_in_new.retain(|record| !taken.contains(&record.node.id()));
    }
}

/// The id, or else the name, by which an edit reaches this record and no other.
pub(crate) fn sole_name<'a>(map: &'a Map, record: Record<'a>) -> Option<Cow<'a, str>> {
    let is_it = |found: Option<Record<'_>>| found.is_some_and(|f| f.node.id() == record.node.id());
    let id = record.id().filter(|id| is_it(only(map.records_with_id(id))));
    id.or_else(|| {
        let is_free = |name: &Cow<'_, str>| map.records_with_id(name).next().is_none();
        record.name().filter(|name| is_free(name) && is_it(only(map.records_named(name))))
    })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The same record in the `new` map. One that became an owner, or ceased to be one, is another.
fn counterpart<'a>(old: &Map, record: Record<'_>, new: &'a Map) -> Option<Record<'a>> {
    let by_id = record.id().and_then(|id| {
        only(old.records_with_id(&id))?;
        only(new.records_with_id(&id)).map(|other| other.node.id())
    });
    let by_name = || {
        let name = record.name()?;
        only(old.records_named(&name))?;
        let other = only(new.records_named(&name))?;
        let is_same = match (record.identity(Naming::Id), other.id()) {
            (Some(ours), Some(theirs)) => ours == Naming::Id.identity(theirs),
            (None, Some(theirs)) => old.records_with_id(&theirs).next().is_none(),
            (_, None) => true,
        };
        is_same.then(|| other.node.id())
    };
    let other = new.record_of(by_id.or_else(by_name)?);
    (record.kind().is_some() == other.kind().is_some()).then_some(other)
}

/// All that a diff cares about in a record, in a form that is equal where that is.
fn summary<'a>(map: &Map, record: Record<'a>) -> (Option<Identity<'a>>, String) {
    let collider = |part: Option<&str>| match stated(map, record, part) {
        Ok(collider) => collider.map(|collider| json!([part, collider])),
        Err(_) => Some(json!([part, record.node.text()])),
    };
    let mut paths: Vec<_> = record.overrides().map(|(path, _)| path).collect();
    paths.sort();
    let own = record.kind().and_then(|_| collider(None));
    let parts: Vec<_> = paths.iter().filter_map(|path| collider(Some(path))).collect();
    (
        record.identity(Naming::Id),
        json!([record.type_name(), record.name(), own, parts]).to_string(),
    )
}
