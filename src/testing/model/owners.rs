//! Which owners a map has under the default layout, and which of them an edit means.

use globset::{GlobBuilder, GlobSet};
use serde_json::Value;

use super::{Path, Stop, below, elements, items};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::testing) enum Kind {
    Object,
    Brush,
    Part,
}

impl Kind {
    pub(in crate::testing) fn word(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Brush => "brush",
            Self::Part => "part",
        }
    }
}

#[derive(Clone)]
pub(in crate::testing) struct Record<'a> {
    /// Its place among the records, which no collider edit changes.
    pub(super) number: usize,
    pub(in crate::testing) path: Path,
    pub(in crate::testing) value: &'a Value,
}

#[derive(Clone)]
pub(in crate::testing) struct Owner<'a> {
    pub(in crate::testing) kind: Kind,
    pub(in crate::testing) record: Record<'a>,
    pub(in crate::testing) part: Option<&'a str>,
    /// The record or the override. A part may have none.
    pub(in crate::testing) holder: Option<(Path, &'a Value)>,
}

pub(in crate::testing) fn records(root: &Value) -> Vec<Record<'_>> {
    fn walk<'a>(value: &'a Value, path: Path, may_be_one: bool, found: &mut Vec<Record<'a>>) {
        if may_be_one && value["$type"].is_string() {
            found.push(Record { number: found.len(), path: path.clone(), value });
        }
        for (step, item) in items(value) {
            if step != "components" && (item.is_array() || item.is_object()) {
                walk(item, below(&path, step), value.is_array(), found);
            }
        }
    }
    let mut found = Vec::new();
    walk(root, Vec::new(), true, &mut found);
    found
}

pub(in crate::testing) fn owners(root: &Value) -> Vec<Owner<'_>> {
    let owners = |record| Record::itself(&record).into_iter().chain(record.parts());
    records(root).into_iter().flat_map(owners).collect()
}

pub(super) fn part_key(entry: &Value) -> &'static str {
    if entry.get("path").is_none() && entry.get("target").is_some() { "target" } else { "path" }
}

impl<'a> Record<'a> {
    /// Whether it is only the map, whose name hides no other record.
    pub(super) fn is_the_map(&self) -> bool {
        let types = ["object", "boxBrush", "instance", "world"];
        self.path.is_empty() && types.iter().all(|name| self.value["$type"] != *name)
    }

    /// The key for a new override: that of its last entry, or else of most overrides.
    pub(super) fn new_part_key(&self, root: &Value) -> &'static str {
        let keys = |owners: Vec<Owner<'_>>| {
            let parts = owners.into_iter().filter(|owner| owner.kind == Kind::Part);
            Vec::from_iter(parts.filter_map(|it| it.holder).map(|(at, it)| (at, part_key(it))))
        };
        let last = elements(&self.value["children"]).len().wrapping_sub(1).to_string();
        let all = keys(owners(root));
        let by_target = all.iter().filter(|(_, key)| *key == "target").count();
        match keys(self.parts()).last() {
            Some((at, key)) if at.last() == Some(&last) => key,
            _ if 2 * by_target > all.len() => "target",
            _ => "path",
        }
    }

    fn itself(&self) -> Option<Owner<'a>> {
        let kind = match self.value["$type"].as_str()? {
            "object" => Kind::Object,
            "boxBrush" => Kind::Brush,
            _ => return None,
        };
        let holder = Some((self.path.clone(), self.value));
        Some(Owner { kind, record: self.clone(), part: None, holder })
    }

    fn parts(&self) -> Vec<Owner<'a>> {
        let part = |(index, entry): (usize, &'a Value)| {
            let path = entry[part_key(entry)].as_str();
            let part = Some(path.filter(|_| entry.get("$type").is_none())?);
            let holder = Some((below(&below(&self.path, "children"), index), entry));
            Some(Owner { kind: Kind::Part, record: self.clone(), part, holder })
        };
        elements(&self.value["children"]).iter().enumerate().filter_map(part).collect()
    }

    pub(in crate::testing) fn is_instance(&self) -> bool {
        matches!(self.value["$type"].as_str(), Some("instance" | "world"))
            || self.value["children"].is_array()
    }

    /// The record itself, or one of its parts.
    pub(in crate::testing) fn owner(&self, part: Option<&'a str>) -> Result<Owner<'a>, Stop> {
        if part.is_none() {
            return self.itself().ok_or(Stop::Refused("the record is no owner"));
        }
        if !self.is_instance() {
            return Err(Stop::Refused("the record has no parts"));
        }
        let mut overrides = self.parts().into_iter().filter(|owner| owner.part == part);
        match (overrides.next(), overrides.next()) {
            (Some(owner), None) => Ok(owner),
            (None, _) => Ok(Owner { kind: Kind::Part, record: self.clone(), part, holder: None }),
            _ => Err(Stop::Open),
        }
    }
}

impl<'a> Owner<'a> {
    /// Its components of one type, each with its index.
    pub(super) fn components(&self, name: &str) -> Vec<(usize, &'a Value)> {
        let list = self.holder.as_ref().map_or(&[][..], |(_, it)| elements(&it["components"]));
        list.iter().enumerate().filter(|(_, component)| component["$type"] == name).collect()
    }

    pub(in crate::testing) fn collider(&self) -> Option<&'a Value> {
        self.components("dh.collider").first().map(|(_, component)| *component)
    }

    fn meets(&self, condition: &str, wanted: &Value, glob: Option<&GlobSet>) -> bool {
        let fits = |text: Option<&str>| text.zip(glob).is_some_and(|(it, glob)| glob.is_match(it));
        let stated = self.collider();
        let field = |key: &str| stated.and_then(|component| component.get(key));
        let shapes = field("shapes").map_or(&[][..], elements);
        let has = |kind: &str| match field("shapes") {
            Some(_) => shapes.iter().any(|shape| shape["type"] == kind),
            None => kind == "auto",
        };
        let is_brush = self.kind == Kind::Brush;
        match (condition, wanted.as_str().unwrap_or_default()) {
            ("kind", kind) => kind == self.kind.word(),
            ("name", _) => fits(self.record.value["name"].as_str()),
            ("type", _) => fits(self.record.value["$type"].as_str()),
            ("part", _) => fits(self.part),
            ("hasCollider", _) => *wanted == stated.is_some(),
            _ if self.kind == Kind::Object && stated.is_none() => false,
            ("state", state) => field("state").map_or(state == "solid", |spelled| spelled == state),
            ("shape", kind) => has(kind) || (is_brush && kind == "box" && has("auto")),
            _ if is_brush
                && field("material").is_none()
                && self.record.value["material"] == *wanted =>
            {
                true
            }
            _ => stated.into_iter().chain(shapes).any(|wearer| wearer["material"] == *wanted),
        }
    }
}

/// The owners that an edit names or selects, in the order of the text.
pub(super) fn targets<'a>(root: &'a Value, edit: &'a Value) -> Result<Vec<Owner<'a>>, Stop> {
    if let Some(wanted) = edit["owner"].as_str() {
        return Ok(vec![find_record(root, wanted)?.owner(edit["part"].as_str())?]);
    }
    let mut selected = owners(root);
    for (condition, wanted) in items(&edit["where"]) {
        let glob = glob(&condition, wanted)?;
        selected.retain(|owner| owner.meets(&condition, wanted, glob.as_ref()));
    }
    if matches!(edit["op"].as_str(), Some("set" | "disable" | "enable")) {
        selected.retain(|owner| owner.kind != Kind::Object || owner.collider().is_some());
    }
    Ok(selected)
}

/// The paths that an edit of records by `where` selects, and whether each is a record's.
pub(super) fn matching(root: &Value, filter: &Value) -> Result<Vec<(Path, bool)>, Stop> {
    if items(filter).iter().any(|(condition, _)| condition != "type" && condition != "name") {
        let edit = serde_json::json!({ "where": filter });
        let owners = targets(root, &edit)?.into_iter();
        return Ok(owners
            .filter_map(|owner| Some((owner.holder?.0, owner.part.is_none())))
            .collect());
    }
    let mut selected = records(root);
    for (condition, wanted) in items(filter) {
        let (glob, key) =
            (glob(&condition, wanted)?, if condition == "type" { "$type" } else { "name" });
        selected.retain(|it| {
            it.value[key]
                .as_str()
                .zip(glob.as_ref())
                .is_some_and(|(text, glob)| glob.is_match(text))
        });
    }
    Ok(selected.into_iter().map(|record| (record.path, true)).collect())
}

fn glob(condition: &str, wanted: &Value) -> Result<Option<GlobSet>, Stop> {
    let text = wanted.as_str().filter(|_| matches!(condition, "type" | "name" | "part"));
    let build = |text| {
        GlobBuilder::new(text).backslash_escape(true).build().and_then(|it| GlobSet::new([it]))
    };
    text.map(build).transpose().map_err(|_| Stop::Open)
}

pub(super) fn find_record<'a>(root: &'a Value, wanted: &str) -> Result<Record<'a>, Stop> {
    let id = |record: &Record<'_>| record.value["id"].as_str().map(str::to_lowercase);
    let has_id = |record: &Record<'_>| id(record) == Some(wanted.to_lowercase());
    let mut found = records(root);
    found.retain(|record| has_id(record) || record.value["name"] == wanted);
    if !found.iter().all(Record::is_the_map) {
        found.retain(|record| !record.is_the_map());
    }
    if found.iter().any(has_id) {
        found.retain(has_id);
    }
    found.pop().filter(|_| found.is_empty()).ok_or(Stop::Refused("not one record is so named"))
}
