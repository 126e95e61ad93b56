//! One edit of whole records, as far as it concerns values and not text.

use serde_json::{Value, json};

use super::owners::{Record, find_record, matching, records};
use super::patch::{self, remove, steps};
use super::{Expected, Path, Stop, below, collider, elements, items, pointer, readable};

/// The keys that these edits read. Beside one in another letter case, the outcome is open.
const KNOWN_KEYS: [&str; 8] =
    ["$type", "id", "name", "path", "target", "children", "objects", "materials"];

pub(in crate::testing) fn takes(edit: &Value) -> bool {
    let ops = ["patch", "create", "duplicate", "delete", "rename", "move"];
    ops.iter().any(|op| edit["op"] == *op) || edit["everywhere"] == true || is_in_space(edit)
}

/// Whether it asks where records are in the world, which the model does not know.
fn is_in_space(edit: &Value) -> bool {
    let ops = ["translate", "rotate", "scale", "mirror", "snap", "copy"];
    ops.iter().any(|op| edit["op"] == *op)
        || ["into", "count", "offset"].iter().any(|key| edit.get(key).is_some())
}

/// Whether an edit or an operation may write some text a second time.
pub(in crate::testing) fn may_copy(edit: &Value) -> bool {
    let mut operations = [edit, &edit["patch"]].into_iter().chain(elements(&edit["patch"]));
    edit["op"] == "duplicate" || operations.any(|operation| operation["op"] == "copy")
}

/// Whether running an edit a second time changes nothing more.
pub(in crate::testing) fn is_idempotent(edit: &Value) -> bool {
    !takes(edit) || edit["op"] == "move" || edit["everywhere"] == true
}

pub(super) fn forecast(root: &Value, edit: &Value) -> Expected {
    let mut draft = Draft { root: root.clone(), edit, edited: Vec::new(), takes_a_name: false };
    let is_open = has_miscased_key(root) || is_in_space(edit);
    let result = if is_open { Err(Stop::Open) } else { draft.carry_out() };
    let edited = if result == Err(Stop::Open) { vec![Path::new()] } else { draft.edited };
    let may_drop = (edit["op"] != "move" && edit["op"] != "create") || result == Err(Stop::Open);
    let replaced = if may_drop { edited.clone() } else { Vec::new() };
    Expected {
        result: result.map(|()| draft.root).and_then(readable),
        edited,
        replaced,
        written: Vec::new(),
        takes_a_name: draft.takes_a_name,
    }
}

/// Whether a record with others in it has a transform, so that a move may have to rewrite theirs.
fn has_placed_parent(root: &Value) -> bool {
    records(root).iter().any(|record| {
        ["position", "rotation", "scale"].iter().any(|key| record.value.get(key).is_some())
            && records(record.value).len() > 1
    })
}

fn has_miscased_key(value: &Value) -> bool {
    let is_miscased =
        |key: &str| KNOWN_KEYS.iter().any(|it| *it != key && it.eq_ignore_ascii_case(key));
    items(value).into_iter().any(|(key, item)| is_miscased(&key) || has_miscased_key(item))
}

struct Draft<'a> {
    root: Value,
    edit: &'a Value,
    edited: Vec<Path>,
    takes_a_name: bool,
}

impl Draft<'_> {
    fn carry_out(&mut self) -> Result<(), Stop> {
        let (edit, targets) = (self.edit, self.targets()?);
        match edit["op"].as_str().unwrap_or_default() {
            "create" => self.create(),
            "move" => self.reorder(targets),
            "patch" => innermost_first(targets).iter().try_for_each(|path| self.patch(path)),
            "rename" => targets.iter().try_for_each(|path| self.rename(path)),
            // From the last, so that no path shifts before its turn.
            "delete" => {
                outermost(targets).iter().rev().try_for_each(|path| self.take(path).map(drop))
            }
            "duplicate" if targets.len() > 1 => Err(Stop::Open),
            "duplicate" => targets.iter().try_for_each(|path| self.duplicate(path)),
            _ => self.rename_slot(),
        }
    }

    /// In the order of the text.
    fn targets(&self) -> Result<Vec<Path>, Stop> {
        let (root, edit) = (&self.root, self.edit);
        let is_any_of = |ops: [&str; 2]| ops.iter().any(|op| edit["op"] == *op);
        if let Some(wanted) = edit["owner"].as_str() {
            let record = find_record(root, wanted)?;
            let Some(part) = edit["part"].as_str() else { return Ok(vec![record.path]) };
            if record.value.get("children").is_some_and(|list| !list.is_array()) {
                return Err(Stop::Open);
            }
            let entry =
                record.owner(Some(part))?.holder.ok_or(Stop::Refused("it has no override"))?;
            return Ok(vec![entry.0]);
        }
        let mut found = Vec::new();
        for (path, is_record) in
            edit.get("where").map(|it| matching(root, it)).transpose()?.into_iter().flatten()
        {
            let is_taken = (is_record || is_any_of(["patch", "delete"]))
                && (!path.is_empty() || is_any_of(["patch", "rename"]));
            found.extend(is_taken.then_some(path));
        }
        found.sort_by_key(|path| place_in_text(root, path));
        let is_nested = outermost(found.clone()).len() < found.len();
        if is_nested && edit["op"] == "rename" { Err(Stop::Open) } else { Ok(found) }
    }

    fn at(&mut self, path: &[String]) -> Result<&mut Value, Stop> {
        self.root.pointer_mut(&pointer(path)).ok_or(Stop::Open)
    }

    /// The list that holds a record, and its index there.
    fn list_of(&mut self, path: &[String]) -> Result<(&mut Vec<Value>, usize), Stop> {
        let (index, list) = path.split_last().ok_or(Stop::Refused("the root is in no list"))?;
        self.edited.push(list.to_vec());
        self.at(list)?.as_array_mut().zip(index.parse().ok()).ok_or(Stop::Open)
    }

    fn take(&mut self, path: &[String]) -> Result<Value, Stop> {
        self.list_of(path)?;
        remove(&mut self.root, path)
    }

    /// The record that `before` or `after` names, and how far past it the place is.
    fn neighbour(&self) -> Result<Option<(Path, usize)>, Stop> {
        let named = ["before", "after"]
            .into_iter()
            .zip(0..)
            .find_map(|(key, past)| Some((self.edit[key].as_str()?, past)));
        named.map(|(name, past)| Ok((find_record(&self.root, name)?.path, past))).transpose()
    }

    fn is_called(&self, name: &str, other_than: Option<&[String]>) -> bool {
        let is_it = |record: &Record<'_>| {
            (record.value["name"] == name && !record.is_the_map()) || has_id(record, name)
        };
        records(&self.root).iter().any(|record| is_it(record) && Some(&*record.path) != other_than)
    }

    /// The ids that new records get, one after the other.
    fn unused_ids(&self) -> impl Iterator<Item = Value> + use<> {
        let used = Vec::from_iter(records(&self.root).iter().map(|it| it.value["id"].clone()));
        let given = self.edit["id"].clone();
        (0..).map(|it| json!(counted_id(it))).filter(move |id| !used.contains(id) && *id != given)
    }

    fn patch(&mut self, path: &[String]) -> Result<(), Stop> {
        self.edited.push(path.to_vec());
        let given = &self.edit["patch"];
        let operations =
            if given.is_array() { elements(given) } else { std::slice::from_ref(given) };
        let ousts = |it: &Value| {
            steps(&it["path"]).is_empty()
                && ["remove", "move", "copy"].iter().any(|op| it["op"] == *op)
        };
        if operations.iter().any(ousts) {
            return Err(Stop::Refused("the record cannot go"));
        }
        let record = self.at(path)?;
        for operation in operations {
            *record = patch::forecast(record, operation).result?;
        }
        Ok(())
    }

    fn create(&mut self) -> Result<(), Stop> {
        let (mut value, id) = (self.edit["value"].clone(), self.unused_ids().next());
        let mut names = records(&value).into_iter().filter_map(|it| it.value["name"].as_str());
        self.takes_a_name = names.any(|name| self.is_called(name, None));
        let (list, index) = match self.neighbour()? {
            Some((path, past)) => self.list_of(&path).map(|(list, index)| (list, index + past))?,
            None => {
                let path = if self.root.is_array() { Path::new() } else { below(&[], "objects") };
                self.edited.push(path.clone());
                let list = self.at(&path)?.as_array_mut().ok_or(Stop::Open)?;
                let len = list.len();
                (list, len)
            }
        };
        let mut beside = list.iter().take(index + 1).skip(index.saturating_sub(1));
        if value.get("id").is_none() && beside.any(|neighbour| neighbour["id"].is_string()) {
            value["id"] = id.unwrap_or_default();
        }
        list.insert(index, value);
        Ok(())
    }

    fn duplicate(&mut self, path: &[String]) -> Result<(), Stop> {
        let (edit, original, mut ids) = (self.edit, self.at(path)?.clone(), self.unused_ids());
        self.takes_a_name = edit["name"].as_str().is_some_and(|name| self.is_called(name, None));
        let (mut copy, mut new_ids, mut new_names) = (original.clone(), Vec::new(), Vec::new());
        for record in records(&original) {
            let given = |key| edit.get(key).filter(|_| record.path.is_empty()).cloned();
            let (id, name) = (record.value["id"].as_str(), record.value["name"].as_str());
            let is_free = |name: &Value| {
                !self.is_called(name.as_str().unwrap_or_default(), None)
                    && new_names.iter().all(|(_, new)| new != name)
            };
            let shared = new_names
                .iter()
                .find(|(old, _)| name.is_some() && *old == name)
                .map(|it: &(_, Value)| it.1.clone());
            let new_name = given("name").or(shared).or_else(|| numbered(name?).find(is_free));
            let twin = copy.pointer_mut(&pointer(&record.path)).ok_or(Stop::Open)?;
            if let Some(new) = given("id").or_else(|| id.and_then(|_| ids.next())) {
                twin["id"] = new.clone();
                new_ids.push((id.map(str::to_lowercase), new));
            }
            if let Some(new) = new_name {
                twin["name"] = new.clone();
                new_names.push((name, new));
            }
        }
        let rewired = |target: &str| {
            let by_id = new_ids.iter().rfind(|(old, _)| *old == Some(target.to_lowercase()));
            let by_name = new_names.iter().find(|(old, _)| *old == Some(target));
            by_id.map(|it| &it.1).or(by_name.map(|it| &it.1)).cloned()
        };
        retarget(&mut copy, &rewired);
        self.list_of(path).map(|(list, index)| list.insert(index + 1, copy))
    }

    fn rename(&mut self, path: &[String]) -> Result<(), Stop> {
        let (new, old) = (&self.edit["name"], self.at(path)?["name"].clone());
        let is_the_map = records(&self.root).iter().any(|it| it.path == path && it.is_the_map());
        self.takes_a_name |= old != *new
            && !is_the_map
            && self.is_called(new.as_str().unwrap_or_default(), Some(path));
        self.at(path)?["name"] = new.clone();
        self.edited.push(path.to_vec());
        if old.as_str().is_some_and(|old| !is_the_map && !self.is_called(old, None)) {
            let wiring = retarget(&mut self.root, &|target| (old == target).then(|| new.clone()));
            self.edited.extend(wiring);
        }
        Ok(())
    }

    fn reorder(&mut self, mut targets: Vec<Path>) -> Result<(), Stop> {
        let (neighbour, past) = self.neighbour()?.ok_or(Stop::Open)?;
        self.list_of(&neighbour)?;
        targets.retain(|path| *path != neighbour);
        if targets.iter().any(|path| neighbour.starts_with(path)) {
            return Err(Stop::Refused("a record cannot move into itself"));
        }
        let has_other_parent =
            |path: &Path| path[..path.len() - 1] != neighbour[..neighbour.len() - 1];
        if targets.iter().any(has_other_parent) && has_placed_parent(&self.root) {
            return Err(Stop::Open);
        }
        // A key that no map has holds the neighbour's place while the others leave.
        const HERE: &str = "\0here";
        self.at(&neighbour)?[HERE] = true.into();
        let moved: Vec<_> = outermost(targets)
            .iter()
            .rev()
            .map(|path| self.take(path))
            .collect::<Result<_, _>>()?;
        let neighbour = records(&self.root)
            .into_iter()
            .find(|it| it.value[HERE] == true)
            .ok_or(Stop::Open)?
            .path;
        let edited = self.edited.clone();
        remove(&mut self.root, &below(&neighbour, HERE))?;
        let (list, index) = self.list_of(&neighbour)?;
        list.splice(index + past..index + past, moved.into_iter().rev());
        self.edited = edited;
        Ok(())
    }

    fn rename_slot(&mut self) -> Result<(), Stop> {
        let (from, to) = (&self.edit["from"], &self.edit["to"]);
        let [old, new] = [from, to].map(|slot| slot.as_str().unwrap_or_default());
        self.edited.push(Path::new());
        let has_slot = self.root["materials"].get(old).is_some();
        if let Some(slots) = self.root.get_mut("materials").and_then(Value::as_object_mut) {
            if old != new && slots.contains_key(old) && slots.contains_key(new) {
                slots.shift_remove(old);
            }
            let renamed = |(key, value): (String, Value)| {
                (if key == old { new.to_owned() } else { key }, value)
            };
            *slots = std::mem::take(slots).into_iter().map(renamed).collect();
        }
        self.root = collider::forecast(&self.root, self.edit).result?;
        if has_slot {
            // A slot may itself be called `material`.
            let mut slots = self.root["materials"].take();
            let inside = slots.as_object_mut().into_iter().flat_map(|it| it.values_mut());
            inside.for_each(|slot| rename_uses(slot, from, to));
            rename_uses(&mut self.root, from, to);
            self.root["materials"] = slots;
        }
        Ok(())
    }
}

fn rename_uses(value: &mut Value, from: &Value, to: &Value) {
    if let Some(material) = value.get_mut("material").filter(|it| *it == from) {
        *material = to.clone();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| rename_uses(it, from, to)),
        Value::Object(members) => members.values_mut().for_each(|it| rename_uses(it, from, to)),
        _ => {}
    }
}

/// `door 2`, `door 3` and so on, from the one after this name's own number.
fn numbered(name: &str) -> impl Iterator<Item = Value> {
    let split = name.rsplit_once(' ').and_then(|(stem, it)| Some((stem, it.parse::<u32>().ok()?)));
    let (stem, own) =
        split.filter(|(stem, own)| name == format!("{stem} {own}")).unwrap_or((name, 1));
    (u64::from(own) + 1..).map(move |number| json!(format!("{stem} {number}")))
}

/// The id that a checked case gets in place of a random one, if none before it is free.
pub(in crate::testing) fn counted_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012x}")
}

fn has_id(record: &Record<'_>, id: &str) -> bool {
    record.value["id"].as_str().is_some_and(|own| own.to_lowercase() == id.to_lowercase())
}

/// Changes targets in the `connections` of every record and override, and returns the paths of those.
fn retarget(root: &mut Value, new: &dyn Fn(&str) -> Option<Value>) -> Vec<Path> {
    fn change(value: &mut Value, new: &dyn Fn(&str) -> Option<Value>) {
        let inside: Vec<&mut Value> = match value {
            Value::Array(elements) => elements.iter_mut().collect(),
            Value::Object(members) => {
                let target = members.get("target").and_then(Value::as_str).and_then(new);
                members.extend(target.map(|target| ("target".to_owned(), target)));
                members.values_mut().collect()
            }
            _ => Vec::new(),
        };
        inside.into_iter().for_each(|item| change(item, new));
    }
    let holders = records(root).into_iter().flat_map(|record| {
        let children = (0..elements(&record.value["children"]).len())
            .filter(|index| record.value["children"][index].get("$type").is_none());
        let overrides = children.map(|index| below(&below(&record.path, "children"), index));
        Vec::from_iter(overrides.chain([record.path.clone()]))
    });
    let paths = Vec::from_iter(holders.map(|holder| below(&holder, "connections")));
    for path in &paths {
        root.pointer_mut(&pointer(path)).into_iter().for_each(|list| change(list, new));
    }
    paths
}

fn outermost(mut paths: Vec<Path>) -> Vec<Path> {
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// The same order, but each comes after those inside it.
fn innermost_first(paths: Vec<Path>) -> Vec<Path> {
    let mut sorted: Vec<Path> = Vec::new();
    for path in paths {
        let around = sorted.iter().position(|outer| path.starts_with(outer));
        sorted.insert(around.unwrap_or(sorted.len()), path);
    }
    sorted
}

/// The index of each step among its list's items.
fn place_in_text(root: &Value, path: &[String]) -> Vec<usize> {
    let index = |depth: usize| {
        let list = root.pointer(&pointer(&path[..depth]))?;
        items(list).iter().position(|(step, _)| *step == path[depth])
    };
    (0..path.len()).filter_map(index).collect()
}
