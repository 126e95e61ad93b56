//! Brings a map's objects in step with an import.

use std::collections::{HashMap, HashSet};

use super::collision::{MapObject, Purpose};
use super::id::Ids;
use super::{Collision, label, reimport};
use crate::collider::OwnerKind;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::jsonc::{Changes, CommentPlace};
use crate::map::{Map, Record};
use crate::value::NodeId;
use crate::writer::Writer;

impl Collision {
    /// Writes the shapes to `map`, through the same writer as [`Map::apply`].
    ///
    /// Objects that an earlier import of the same format and name made are found by their ids. Of
    /// those, only the shapes that differ are written, with the warning [`Code::Overwritten`], and the
    /// ones that the source no longer has are taken out. No other record is touched.
    /// [Comments that name a shape's source](super::Importer::with_comments) are kept true.
    ///
    /// # Errors
    /// [`Code::NameTaken`] if a record that this import did not make has the name of an object that
    /// it needs, `Overwritten` if an object would go that people have added to, unless that is
    /// [forced](Map::with_force), and those of [`Map::apply`], such as a material slot that the map lacks.
    pub fn write_to(&self, map: &mut Map) -> Result<Changes, Error> {
        let ids = Ids::new(self.format, &self.name);
        let wanted: Vec<(String, &MapObject)> =
            self.objects.iter().map(|object| (ids.of(&object.key()), object)).collect();
        map.all_or_none(|map| {
            let keep: HashSet<&str> = wanted.iter().map(|(id, _)| id.as_str()).collect();
            let (kept, stale): (Vec<_>, Vec<_>) =
                made_by(map, &ids).partition(|(id, _)| keep.contains(id.as_str()));
            let losses =
                stale.iter().filter_map(|(_, it)| reimport::lost_additions(map.record_of(*it)));
            for loss in Vec::from_iter(losses) {
                map.refuse_unless_forced(loss.clone())?;
                map.warn(loss);
            }
            let mut writer = Writer::new(map);
            writer.delete_objects(&stale.into_iter().map(|(_, node)| node).collect::<Vec<_>>())?;

            let missing = self.missing(writer.map, &wanted)?;
            let neighbour = kept.last().and_then(|(id, _)| writer.map.records_with_id(id).next());
            writer.create_objects(&missing, neighbour.map(|record| record.node.id()))?;
            writer.finish()?;

            let mut edits = Vec::new();
            for (id, object) in &wanted {
                let (edit, warnings) = object.edit(id, &map.owner(id.as_str())?);
                warnings.into_iter().for_each(|warning| map.warn(warning));
                edits.push(edit);
            }
            // The caller has given no edits, so their numbers would mean nothing.
            map.apply(edits).map_err(|error| error.map(Diagnostic::in_no_edit))?;
            self.label(map, &wanted)
        })
    }

    /// Makes the comments that name sources true. Those that went with their shapes are no loss.
    fn label(&self, map: &mut Map, wanted: &[(String, &MapObject)]) -> Result<(), Error> {
        let mut updates = Vec::new();
        for (id, object) in wanted {
            let list = map.owner(id.as_str())?.component()?.and_then(|it| it.get("shapes"));
            let Some(list) = list.filter(|list| self.comments || list.has_comments()) else {
                continue;
            };
            for (index, &entry) in object.sources.iter().enumerate() {
                let (slot, source) = (list.slot(index), self.entries[entry].source());
                let old = map.document().comment_at(Some(slot), CommentPlace::Trailing)?;
                let new = label::updated(old.as_deref(), source, self.comments);
                updates.extend(new.map(|new| (slot, new)));
            }
        }
        let document = map.document_mut();
        for (slot, comment) in updates {
            document.set_comment_at(Some(slot), CommentPlace::Trailing, Some(&comment))?;
        }
        document.forget_dropped(label::is_bare);
        Ok(())
    }

    /// The id and a free name for each object that the map does not have yet.
    fn missing<'a>(
        &self,
        map: &Map,
        wanted: &'a [(String, &MapObject)],
    ) -> Result<Vec<(&'a str, String)>, Error> {
        let mut missing = Vec::new();
        let mut given = HashSet::new();
        let mut name_counts: HashMap<String, usize> = HashMap::new();
        for (id, object) in wanted {
            match map.records_with_id(id).next() {
                Some(record) if record.kind() == Some(OwnerKind::Object) => continue,
                Some(other) => {
                    return Err(taken(other, &map.layout.id_key, "is not a plain object"));
                }
                None => {}
            }
            let plain = object.name(&self.name);
            let mut name = plain.clone();
            if matches!(object.purpose, Purpose::Trigger { .. }) {
                let count = name_counts.entry(plain.clone()).or_insert(1);
                while given.contains(&name) || map.records_named(&name).next().is_some() {
                    *count += 1;
                    name = format!("{plain}-{count}");
                }
            } else if let Some(other) = map.records_named(&name).next() {
                return Err(taken(other, &map.layout.name_key, "this import did not make"));
            }
            given.insert(name.clone());
            missing.push((id.as_str(), name));
        }
        Ok(missing)
    }
}

/// The error for a record whose id or name, under `key`, the import needs.
fn taken(other: Record<'_>, key: &str, which: &str) -> Error {
    let value = other.node.get(key).unwrap_or(other.node);
    let message =
        format!("{} belongs to a record that {which}", quoted(&value.as_str().unwrap_or_default()));
    let hint = format!("give the import another `--name`, or that record another {}", quoted(key));
    Diagnostic::new(Code::NameTaken, message).with_hint(hint).at(value.span()).into()
}

/// Each plain object that has one of these ids, with that id in lower case.
fn made_by<'a>(map: &'a Map, ids: &'a Ids) -> impl Iterator<Item = (String, NodeId)> + 'a {
    let root = map.document().root().id();
    map.records().filter_map(move |record| {
        let is_plain = record.kind() == Some(OwnerKind::Object) && record.node.id() != root;
        let id = record.id().filter(|id| is_plain && ids.has(id))?;
        Some((id.to_ascii_lowercase(), record.node.id()))
    })
}

impl MapObject {
    /// What tells it from the import's other objects, on every run. A trigger that is switched off
    /// stays the same object, so that what is wired to it stays too.
    fn key(&self) -> String {
        match &self.purpose {
            Purpose::Solids if self.enabled => "solid".to_owned(),
            Purpose::Solids => "off".to_owned(),
            Purpose::Trigger { key, .. } => format!("trigger {key}"),
            Purpose::Tile { x, z } => format!("tile {x} {z}"),
        }
    }

    fn name(&self, import: &str) -> String {
        match &self.purpose {
            Purpose::Solids if self.enabled => import.to_owned(),
            Purpose::Solids => format!("{import}-off"),
            Purpose::Trigger { label, .. } if label.is_empty() => format!("{import}-trigger"),
            Purpose::Trigger { label, .. } => format!("{import}-trigger-{label}"),
            Purpose::Tile { x, z } => format!("{import}-tile-{x}-{z}"),
        }
    }
}
