//! One edit of whole records, as far as it concerns values and not text.

use serde_json::{Value, json};

use super::owners::{Record, find_record, matching, records};
use super::patch::{self, remove, steps};
use super::{Forecast, Path, Stop, below, collider, elements, items, pointer, readable};

/// The keys that these edits read. Beside one in another letter case, the outcome is open.
const KNOWN_KEYS: [&str; 7] = ["$type", "id", "name", "path", "children", "objects", "materials"];

pub(in crate::testing) fn takes(edit: &Value) -> bool {
    let ops = ["patch", "create", "duplicate", "delete", "rename", "move"];
    ops.iter().any(|op| edit["op"] == *op) || edit["everywhere"] == true
}

/// Whether an edit or an operation may write some text a second time.
pub(in crate::testing) fn may_copy(edit: &Value) -> bool {
    let mut operations = [edit, &edit["patch"]].into_iter().chain(elements(&edit["patch"]));
    edit["op"] == "duplicate" || operations.any(|operation| operation["op"] == "copy")
}

pub(super) fn forecast(root: &Value, edit: &Value) -> Forecast {
    let mut draft = Draft { root: root.clone(), edit, edited: Vec::new() };
    let result = if has_miscased_key(root) { Err(Stop::Open) } else { draft.carry_out() };
    let edited = if result == Err(Stop::Open) { vec![Path::new()] } else { draft.edited };
    let may_drop = edit["op"] == "patch" || edit["op"] == "delete" || result == Err(Stop::Open);
    let replaced = if may_drop || edit["op"] == "rename" || edit["op"] == "duplicate" {
        edited.clone()
    } else {
        Vec::new()
    };
    Forecast {
        result: result.map(|()| draft.root).and_then(readable),
        edited,
        replaced,
        written: Vec::new(),
    }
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
}

impl Draft<'_> {
    fn carry_out(&mut self) -> Result<(), Stop> {
        let (edit, targets) = (self.edit, self.targets()?);
        match edit["op"].as_str().unwrap_or_default() {
            "create" => self.create(),
            "move" => self.reorder(targets),
            "patch" => targets.iter().try_for_each(|path| self.patch(path)),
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
        // What a patch of one does to the path of another inside it is not modelled.
        let is_nested = outermost(found.clone()).len() < found.len();
        if is_nested && is_any_of(["patch", "rename"]) { Err(Stop::Open) } else { Ok(found) }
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
        let is_it = |record: &Record<'_>| record.value["name"] == name || has_id(record, name);
        records(&self.root).iter().any(|record| is_it(record) && Some(&*record.path) != other_than)
    }

    fn check_id(&self, id: &Value) -> Result<(), Stop> {
        let is_used =
            id.as_str().is_some_and(|id| records(&self.root).iter().any(|it| has_id(it, id)));
        if is_used { Err(Stop::Refused("the id is in use")) } else { Ok(()) }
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
        let (value, neighbour) = (self.edit["value"].clone(), self.neighbour()?);
        self.check_id(&value["id"])?;
        // Anything more may have an error of `check`, and is then refused.
        if items(&value)
            .iter()
            .any(|(key, _)| !["$type", "id", "name", "position"].contains(&&**key))
        {
            return Err(Stop::Open);
        }
        if let Some((path, past)) = neighbour {
            return self.list_of(&path).map(|(list, index)| list.insert(index + past, value));
        }
        let path = if self.root.is_array() { Path::new() } else { below(&[], "objects") };
        self.at(&path)?.as_array_mut().ok_or(Stop::Open)?.push(value);
        self.edited.push(path);
        Ok(())
    }

    fn duplicate(&mut self, path: &[String]) -> Result<(), Stop> {
        let (edit, mut copy) = (self.edit, self.at(path)?.clone());
        self.check_id(&edit["id"])?;
        if edit["name"].as_str().is_some_and(|name| self.is_called(name, None)) {
            return Err(Stop::Refused("the name is in use"));
        }
        let with_ids = records(&copy).into_iter().filter(|record| record.value["id"].is_string());
        let mut with_ids: Vec<Path> = with_ids.map(|record| record.path).collect();
        if edit["id"].is_string() {
            with_ids.retain(|path| !path.is_empty());
            copy["id"] = edit["id"].clone();
        }
        let unused = (0..)
            .map(counted_id)
            .filter(|id| self.check_id(&json!(id)).is_ok() && edit["id"] != **id);
        for (path, id) in with_ids.iter().zip(unused) {
            copy.pointer_mut(&pointer(path)).ok_or(Stop::Open)?["id"] = id.into();
        }
        if edit["name"].is_string() {
            copy["name"] = edit["name"].clone();
        }
        self.list_of(path).map(|(list, index)| list.insert(index + 1, copy))
    }

    fn rename(&mut self, path: &[String]) -> Result<(), Stop> {
        let (new, old) = (&self.edit["name"], self.at(path)?["name"].clone());
        if old != *new && self.is_called(new.as_str().unwrap_or_default(), Some(path)) {
            return Err(Stop::Refused("the name is in use"));
        }
        self.at(path)?["name"] = new.clone();
        self.edited.push(path.to_vec());
        if old.as_str().is_none_or(|old| self.is_called(old, None)) {
            return Ok(());
        }
        for (holder, _) in matching_holders(&self.root) {
            let connections = below(&holder, "connections");
            self.at(&connections).into_iter().for_each(|list| retarget(list, &old, new));
            self.edited.push(connections);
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
        if let Some(slots) = self.root.get_mut("materials").and_then(Value::as_object_mut) {
            if old != new && slots.contains_key(old) && slots.contains_key(new) {
                return Err(Stop::Refused("the slot is in use"));
            }
            let renamed = |(key, value): (String, Value)| {
                (if key == old { new.to_owned() } else { key }, value)
            };
            *slots = std::mem::take(slots).into_iter().map(renamed).collect();
        }
        self.root = collider::forecast(&self.root, self.edit).result?;
        let slots =
            self.root["materials"].as_object().filter(|_| self.root.get("inherits").is_none());
        let is_known = old == new || slots.is_none_or(|slots| slots.contains_key(new));
        let brushes = records(&self.root).into_iter().filter(|it| it.value["$type"] == "boxBrush");
        for path in brushes.map(|brush| brush.path).collect::<Vec<_>>() {
            let brush = self.at(&path)?;
            if items(brush)
                .iter()
                .any(|(key, _)| key != "material" && key.eq_ignore_ascii_case("material"))
            {
                return Err(Stop::Open);
            }
            if brush["material"] == *from {
                is_known.then_some(()).ok_or(Stop::Refused("the map has no such material"))?;
                brush["material"] = to.clone();
            }
        }
        Ok(())
    }
}

/// The id that a checked case gets in place of a random one, if none before it is free.
pub(in crate::testing) fn counted_id(number: usize) -> String {
    format!("00000000-0000-4000-8000-{number:012x}")
}

fn has_id(record: &Record<'_>, id: &str) -> bool {
    record.value["id"].as_str().is_some_and(|own| own.to_lowercase() == id.to_lowercase())
}

/// Every record and override.
fn matching_holders(root: &Value) -> Vec<(Path, bool)> {
    let filters = [json!({}), json!({ "kind": "part" })];
    filters.iter().flat_map(|filter| matching(root, filter).unwrap_or_default()).collect()
}

fn retarget(value: &mut Value, old: &Value, new: &Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(|item| retarget(item, old, new)),
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, item)| match key == "target" && item == old {
                true => *item = new.clone(),
                false => retarget(item, old, new),
            })
        }
        _ => {}
    }
}

fn outermost(mut paths: Vec<Path>) -> Vec<Path> {
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// The index of each step among its list's items.
fn place_in_text(root: &Value, path: &[String]) -> Vec<usize> {
    let index = |depth: usize| {
        let list = root.pointer(&pointer(&path[..depth]))?;
        items(list).iter().position(|(step, _)| *step == path[depth])
    };
    (0..path.len()).filter_map(index).collect()
}
