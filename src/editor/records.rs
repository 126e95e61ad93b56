//! An edit of records. The writer makes it in the draft's text, as it would in any map.

use indexmap::IndexSet;

use super::history::Step;
use super::versions::{Cause, Concerned};
use super::{Editor, lookup};
use crate::collider::TYPE;
use crate::diagnostic::{Diagnostic, Error};
use crate::edit::{Address, RecordOperation, Scope};
use crate::jsonc::Patch;
use crate::map::{Holder, Map};
use crate::text::TextEdit;
use crate::value::{Node, same};
use crate::writer::Writer;

impl Editor {
    pub(super) fn edit_records(
        &mut self,
        operation: &RecordOperation,
        step: &mut Step,
    ) -> Result<Vec<Diagnostic>, Error> {
        self.draft.go_to(self.start())?;
        self.draft.map.reclaim()?;
        let targets = targets(&self.draft.map, operation)?;
        let cause = cause(&self.draft.map, operation, &targets);
        let from = self.draft.version;
        self.draft.flush(self.pending_at_stake(operation, cause, &targets), Cause::Flush)?;

        let (mut keys, mut labels) = (IndexSet::new(), Vec::new());
        let (baseline, conflicts) = (&self.baseline, &self.conflicts);
        let outcome = self.draft.map.attempt(|map| {
            Writer::new(map).write_records(operation, &mut |map, holder| {
                let holders =
                    if cause == Cause::Records { map.holders_in(holder) } else { vec![holder] };
                labels.extend(labels_in(map, &holders).filter(|_| cause == Cause::Records));
                keys.extend(holders.into_iter().filter_map(|it| lookup::key_of_holder(map, it)));
            })?;
            if let Some(conflict) = keys.iter().find_map(|key| conflicts.get(key)) {
                return Err(conflict.unsettled().into());
            }
            if let RecordOperation::Patch(_, patch) = operation {
                map.reclaim()?;
                keys.iter().try_for_each(|key| respell(baseline, map, key, patch))?;
            }
            Ok(())
        });
        let (changes, warnings) = match outcome.map(|it| it.without_warnings()) {
            Ok((changes, warnings))
                if changes.text_edits().iter().any(|it| it.old_text() != it.new_text()) =>
            {
                (changes, warnings)
            }
            unchanged => {
                return self.draft.go_to(from).and(unchanged.map(|(_, warnings)| warnings));
            }
        };
        self.draft.edited(cause, changes, Concerned { labels, ..Vec::from_iter(keys).into() });
        let owners = self.marks.crossed(self.draft.version, &self.baseline, &self.draft);
        self.draft.versions.note_colliders(self.draft.version, owners);
        step.push_text_change(from, self.draft.version);
        Ok(warnings)
    }

    /// The pending colliders that the edit may see or change, or whose keys it may make ambiguous.
    fn pending_at_stake(
        &self,
        operation: &RecordOperation,
        cause: Cause,
        targets: &[Holder],
    ) -> Vec<Address> {
        let map = &self.draft.map;
        let stays_in_components = |patch: &Patch| {
            patch.paths().all(|path| path.first() == Some(&map.layout().components_key))
        };
        let mut names: Vec<String> = match operation {
            _ if matches!(operation.scope(), Some(Scope::Where(it)) if it.asks_for_owners()) => {
                return self.draft.pending().cloned().collect();
            }
            _ if cause != Cause::Records => return Vec::new(),
            RecordOperation::Create(value, _) => strings(value.node()),
            RecordOperation::Patch(_, patch) if stays_in_components(patch) => Vec::new(),
            RecordOperation::Duplicate(..)
            | RecordOperation::Delete(_)
            | RecordOperation::Rename(..) => Vec::new(),
            _ => return self.draft.pending().cloned().collect(),
        };
        targets.iter().for_each(|target| names.extend(labels_in(map, &map.holders_in(*target))));
        if let RecordOperation::Duplicate(_, labels) = operation {
            names.extend(labels.id.clone());
        }
        // A name that more than two records share is ambiguous before and after.
        let sharing = |name| {
            [
                map.records_with_id(name).take(2).collect::<Vec<_>>(),
                map.records_named(name).take(2).collect(),
            ]
        };
        let names: IndexSet<String> = names.into_iter().collect();
        let records = names.iter().map(String::as_str).flat_map(sharing).flatten();
        let keys: IndexSet<_> =
            records.filter_map(|it| lookup::key_of_holder(map, it.holder())).collect();
        keys.iter().flat_map(|key| self.draft.pending_of(key)).cloned().collect()
    }
}

/// The records that an edit is for, or whose parts it is for. An unknown one is refused here, where
/// that takes no search for a likely one.
fn targets(map: &Map, operation: &RecordOperation) -> Result<Vec<Holder>, Diagnostic> {
    let targets = match operation.scope() {
        Some(Scope::Owner(address)) => {
            let record = lookup::record(map, address)?;
            let entry = address.part().and_then(|path| map.overrides_of(record, path).next());
            vec![Holder { node: entry.unwrap_or(record.node).id(), ..record.holder() }]
        }
        Some(Scope::Where(filter)) => map.selection(filter),
        None => Vec::new(),
    };
    operation.neighbour().map(|it| lookup::record(map, &(&it.record).into())).transpose()?;
    Ok(targets)
}

fn cause(map: &Map, operation: &RecordOperation, targets: &[Holder]) -> Cause {
    let RecordOperation::Patch(scope, patch) = operation else {
        return if let RecordOperation::Move(..) = operation {
            Cause::Move
        } else {
            Cause::Records
        };
    };
    let layout = map.layout();
    let known = [
        &layout.components_key,
        &layout.children_key,
        &layout.id_key,
        &layout.name_key,
        &layout.part_key,
    ];
    let is_plain = |key: &String| {
        let value = |holder: &Holder| map.document().node(holder.node).get(key);
        !known.into_iter().map(String::as_str).chain([TYPE]).any(|it| it.eq_ignore_ascii_case(key))
            && !targets.iter().filter_map(value).any(may_hold_record)
    };
    // A part whose collider is pending may have no override to patch yet.
    let has_override =
        |address: &Address| address.part().is_none() || targets.iter().all(|it| !it.is_record());
    let is_shallow = !matches!(scope, Scope::Owner(address) if !has_override(address))
        && patch.paths().all(|path| {
            path.first().is_some_and(is_plain) && path.last().is_some_and(|it| it != TYPE)
        })
        && !patch.values().any(may_hold_record);
    if is_shallow { Cause::Members } else { Cause::Records }
}

/// The ids and names of some holders' records.
fn labels_in(map: &Map, holders: &[Holder]) -> impl Iterator<Item = String> {
    let records: IndexSet<_> = holders.iter().map(|holder| holder.record).collect();
    let records = records.into_iter().map(|record| map.record_of(record));
    records.flat_map(|record| [record.id(), record.name()]).flatten().map(String::from)
}

fn may_hold_record(value: Node<'_>) -> bool {
    value.get(TYPE).is_some() || value.items().any(may_hold_record)
}

fn strings(value: Node<'_>) -> Vec<String> {
    value.as_str().map(String::from).into_iter().chain(value.items().flat_map(strings)).collect()
}

/// Gives each value that a patch has changed back the spelling that the baseline has, so that a
/// drag there and back writes nothing.
fn respell(baseline: &Map, map: &mut Map, key: &Address, patch: &Patch) -> Result<(), Diagnostic> {
    fn compare(was: Node<'_>, now: Node<'_>, edits: &mut Vec<TextEdit>) {
        if now.is_object() {
            let pairs = was.members().zip(now.members()).filter(|(was, now)| was.has_key_of(*now));
            pairs.for_each(|(was, now)| compare(was.value, now.value, edits));
        } else if now.is_array() {
            was.elements().zip(now.elements()).for_each(|(was, now)| compare(was, now, edits));
        } else if same(was, now) && was.spelling() != now.spelling() {
            let [old, new] = [now, was].map(|value| value.spelling().to_owned());
            edits.push(TextEdit { start: now.start(), old, new });
        }
    }
    let holder = |map| {
        let record = lookup::record(map, key).ok()?;
        key.part().map_or(Some(record.node), |path| Map::overrides_of(map, record, path).next())
    };
    let mut edits = Vec::new();
    if let Some((was, now)) = holder(baseline).zip(holder(map)) {
        for path in patch.changed_paths() {
            let value =
                |holder| path.iter().try_fold(holder, |list: Node<'_>, step| list.at_step(step));
            value(was)
                .zip(value(now))
                .into_iter()
                .for_each(|(was, now)| compare(was, now, &mut edits));
        }
    }
    edits.sort_by_key(|edit| edit.start);
    edits.dedup();
    if edits.is_empty() { Ok(()) } else { map.replay(&edits) }
}
