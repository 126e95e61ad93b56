//! One collider edit: the rules W1 to W14, as far as they concern values and not text.

use serde_json::{Map, Value, json};

use super::owners::{Kind, Owner, records, targets};
use super::patch::remove;
use super::shapes::{self, default_list, list_meaning};
use super::{Expected, Path, Stop, below, elements, items, pointer, readable};

type Members = Map<String, Value>;

/// Beside one of these, a key in another letter case makes a text ambiguous.
const KNOWN_KEYS: &str = "$type id name path target children components state wasTrigger material shapes \
    generated type center halfExtents rotation radius halfHeight points node method auto";

pub(in crate::testing) fn forecast(root: &Value, edit: &Value) -> Expected {
    let (mut edited, mut replaced, mut written) = (Vec::new(), Vec::new(), Vec::new());
    let result = targets(root, edit).and_then(|owners| {
        for owner in &owners {
            let (record, children) = (&owner.record, below(&owner.record.path, "children"));
            let has_children = owner.kind == Kind::Part && record.value["children"].is_array();
            edited.push(if has_children { children } else { record.path.clone() });
            replaced.extend(owner.holder.as_ref().map(|(holder, _)| match owner.kind {
                Kind::Part => holder.clone(),
                _ => below(holder, "components"),
            }));
        }
        owners.iter().try_fold(root.clone(), |root, target| {
            // An override that went has shifted the paths after it.
            let record = records(&root).into_iter().nth(target.record.number).ok_or(Stop::Open)?;
            edit_owner(&root, &record.owner(target.part)?, edit, &mut written)
        })
    });
    if edited.is_empty() && result == Err(Stop::Open) {
        (edited, replaced) = (vec![Path::new()], vec![Path::new()]);
    }
    Expected { result: result.and_then(readable), edited, replaced, written, takes_a_name: false }
}

fn edit_owner(
    root: &Value,
    owner: &Owner<'_>,
    edit: &Value,
    written: &mut Vec<Path>,
) -> Result<Value, Stop> {
    if is_ambiguous(owner) {
        return Err(Stop::Open);
    }
    let stated = owner.collider().and_then(Value::as_object);
    let bare = Members::from_iter([("$type".to_owned(), json!("dh.collider"))]);
    let mut draft = Draft {
        root,
        owner,
        edit,
        members: stated.unwrap_or(&bare).clone(),
        is_new: stated.is_none(),
        wrote_shapes: false,
    };
    let stays = draft.carry_out()?;

    let mut root = root.clone();
    let is_renamed =
        edit["op"] == "renameMaterial" && owner.record.value["material"] == edit["from"];
    if is_renamed && owner.kind == Kind::Brush {
        root.pointer_mut(&pointer(&owner.record.path)).ok_or(Stop::Open)?["material"] =
            edit["to"].clone();
    }
    if stays {
        let component = attach(&mut root, owner, draft.members.into()).ok_or(Stop::Open)?;
        written.extend(draft.wrote_shapes.then(|| below(&component, "shapes")));
    } else if stated.is_some() {
        remove(&mut root, &outermost_emptied(owner).ok_or(Stop::Open)?)?;
    }
    Ok(root)
}

fn is_ambiguous(owner: &Owner<'_>) -> bool {
    let holder = owner.holder.as_ref().map_or(&Value::Null, |(_, holder)| holder);
    let components = elements(&holder["components"]);
    let shapes = components.iter().flat_map(|component| elements(&component["shapes"]));
    let objects = [owner.record.value, holder].into_iter().chain(components).chain(shapes);
    let is_miscased = |key: String| {
        KNOWN_KEYS.split(' ').any(|known| known != key && known.eq_ignore_ascii_case(&key))
    };
    let children = owner.part.and(owner.record.value.get("children"));
    objects.flat_map(items).any(|(key, _)| is_miscased(key))
        || holder.get("components").into_iter().chain(children).any(|list| !list.is_array())
        || owner.components("dh.collider").len() > 1
}

/// W10: puts the component in its place, builds what is missing around it, and returns its path.
fn attach(root: &mut Value, owner: &Owner<'_>, component: Value) -> Option<Path> {
    let holder = match &owner.holder {
        Some((path, _)) => path.clone(),
        None => {
            let entry = json!({ owner.record.new_part_key(root): owner.part });
            push(root, &owner.record.path, "children", entry)?
        }
    };
    let Some(&(index, _)) = owner.components("dh.collider").first() else {
        return push(root, &holder, "components", component);
    };
    let path = below(&below(&holder, "components"), index);
    *root.pointer_mut(&pointer(&path))? = component;
    Some(path)
}

fn push(root: &mut Value, object: &[String], key: &str, element: Value) -> Option<Path> {
    let members = root.pointer_mut(&pointer(object))?.as_object_mut()?;
    let list = members.entry(key).or_insert(json!([])).as_array_mut()?;
    list.push(element);
    Some(below(&below(object, key), list.len() - 1))
}

/// W12 and W14: the component, or what would say nothing without it.
fn outermost_emptied(owner: &Owner<'_>) -> Option<Path> {
    let (path, holder) = owner.holder.as_ref()?;
    Some(if elements(&holder["components"]).len() > 1 {
        below(&below(path, "components"), owner.components("dh.collider").first()?.0)
    } else if owner.kind == Kind::Part && items(holder).len() == 2 {
        path.clone()
    } else {
        below(path, "components")
    })
}

/// A component while it is edited.
struct Draft<'a> {
    root: &'a Value,
    owner: &'a Owner<'a>,
    edit: &'a Value,
    members: Members,
    is_new: bool,
    wrote_shapes: bool,
}

impl Draft<'_> {
    /// Returns whether the owner has a component afterwards.
    fn carry_out(&mut self) -> Result<bool, Stop> {
        let (edit, kind, before) = (self.edit, self.owner.kind, self.members.clone());
        let op = edit["op"].as_str().unwrap_or_default();
        let is_authored = edit["compiled"].is_object() && edit["compiled"]["generated"] != true;
        let gives_shapes = edit["shapes"].is_array();
        let mut fields = edit.clone();
        match op {
            "renameMaterial" => {
                self.rename_material();
                return Ok(!self.is_new);
            }
            "tidy" => {
                self.tidy();
                let has_own_material = self.owner.record.value["material"].is_string();
                let is_implied = kind == Kind::Brush && !has_own_material && !is_authored;
                let is_emptied = self.members.len() == 1 && before.len() > 1;
                return Ok(!(self.is_new || is_emptied && is_implied));
            }
            "remove" if kind == Kind::Object => return Ok(false),
            "remove" => {
                self.members.shift_remove("generated");
                fields = self.restoring(is_authored)?;
            }
            "add" if kind == Kind::Object && self.is_new && edit.get("shapes").is_none() => {
                fields["shapes"] = json!([{ "type": "box", "halfExtents": [0.25, 0.25, 0.25] }]);
            }
            _ if kind == Kind::Object && self.is_new && !gives_shapes => {
                return Err(Stop::Refused("a plain object needs shapes"));
            }
            "disable" | "enable" => fields = self.toggling(op == "enable")?,
            _ => {}
        }
        let was_solid = !self.is_new && self.state() == Ok("solid");
        self.set(&fields)?;
        // W14: a component that the author wrote is marked while it says only `off`.
        let is_only_off = self.members.len() == 2 && self.get("state") == "off";
        let said_more = before.keys().any(|key| key != "$type" && key != "state");
        let has_own_material =
            kind == Kind::Brush && self.owner.record.value["material"].is_string();
        let may_mark = (kind == Kind::Part || has_own_material)
            && op != "remove"
            && edit.get("wasTrigger") != Some(&Value::Null);
        if may_mark && was_solid && is_only_off && !said_more {
            self.members.insert("wasTrigger".to_owned(), json!(false));
        }
        let was_marked = before.get("state") == Some(&json!("off"))
            && before.get("wasTrigger") == Some(&json!(false));

        let is_restated = op == "remove" && is_authored;
        let is_insisted_on = kind == Kind::Part && (op == "add" || gives_shapes || is_restated);
        let is_left_alone = self.members == before && op != "remove";
        let is_authored = is_authored || (was_marked && op != "remove");
        let may_be_bare = !self.is_new && (kind == Kind::Object || is_authored || is_left_alone);
        Ok(self.members.len() > 1 || is_insisted_on || may_be_bare)
    }

    fn get(&self, key: &str) -> &Value {
        self.members.get(key).unwrap_or(&Value::Null)
    }

    fn state(&self) -> Result<&str, Stop> {
        let state = self.members.get("state").map_or(Some("solid"), Value::as_str);
        state.filter(|state| ["solid", "off", "trigger"].contains(state)).ok_or(Stop::Open)
    }

    fn shapes(&self) -> Value {
        self.members.get("shapes").cloned().unwrap_or_else(default_list)
    }

    /// W4: the fields that `enable` or `disable` sets.
    fn toggling(&self, on: bool) -> Result<Value, Stop> {
        Ok(match (on, self.state()?, self.members.get("wasTrigger")) {
            (true, "off", Some(Value::Bool(true))) => json!({ "state": "trigger" }),
            (true, "off", Some(Value::Bool(false)) | None) => json!({ "state": "solid" }),
            (true, "off", _) => return Err(Stop::Open),
            (true, ..) | (false, "off", _) => json!({}),
            (false, state, _) => json!({ "state": "off", "wasTrigger": state == "trigger" }),
        })
    }

    /// W13: the fields that `remove` sets on a part or a brush.
    fn restoring(&self, is_authored: bool) -> Result<Value, Stop> {
        if !is_authored {
            return Ok(
                json!({ "state": null, "wasTrigger": null, "material": null, "shapes": null }),
            );
        }
        let compiled = &self.edit["compiled"];
        let mut fields = json!({
            "state": compiled["state"].as_str().unwrap_or("solid"),
            "wasTrigger": compiled["wasTrigger"] == true && compiled["state"] == "off",
            "material": compiled["material"],
        });
        let built = compiled.get("shapes").cloned().unwrap_or_else(default_list);
        let (is_marked, is_auto) =
            (|it: &Value| it["auto"] == true, |it: &Value| it["type"] == "auto");
        let (source, stated) = (shapes::collapsed(&built, is_marked), self.shapes());
        let has_marks = elements(&built).iter().any(is_marked);
        // No compiler leaves an `auto` shape beside those it produced, or its mark in a source.
        if has_marks && elements(&built).iter().any(is_auto)
            || elements(&stated).iter().any(|shape| shape.get("auto").is_some())
        {
            return Err(Stop::Open);
        }
        let is_source = list_meaning(&stated).is_some()
            && list_meaning(&shapes::collapsed(&stated, is_auto)) == list_meaning(&source);
        if !has_marks || !is_source {
            fields["shapes"] = source;
        }
        Ok(fields)
    }

    /// Sets the four fields, in W2's order.
    fn set(&mut self, fields: &Value) -> Result<(), Stop> {
        let (before, was_off) = (self.members.clone(), self.get("state") == "off");
        self.put("state", fields.get("state"), &json!("solid"));
        let is_stray =
            !was_off && self.get("wasTrigger") == true && fields.get("wasTrigger").is_none();
        let is_off = self.get("state") == "off";
        if (was_off && !is_off) || (is_stray && is_off) {
            self.members.shift_remove("wasTrigger");
        } else if fields["wasTrigger"] != true || self.state()? == "off" {
            self.put("wasTrigger", fields.get("wasTrigger"), &json!(false));
        }

        let shapes =
            fields.get("shapes").map(|list| self.shape_change(list)).transpose()?.flatten();
        self.wrote_shapes = shapes.as_ref().is_some_and(Value::is_array);
        let compiled = &self.edit["compiled"];
        let takes_surface = self.wrote_shapes
            && self.owner.kind != Kind::Object
            && compiled["generated"] == true
            && !self.members.contains_key("material");
        let generated = compiled.get("material").filter(|_| takes_surface);
        let becomes = |key, value| *self.get(key) == value && before.get(key) != Some(&value);
        let does_more = self.wrote_shapes
            || becomes("state", json!("trigger"))
            || becomes("wasTrigger", json!(true));
        let is_authored = compiled.is_object() && compiled["generated"] != true;
        let was_implied = self.is_new || (was_off && before.len() == 2 && !is_authored);
        let own = self.owner.record.value.get("material").filter(|slot| {
            self.owner.kind == Kind::Brush && does_more && was_implied && self.is_slot(slot)
        });
        let material = fields.get("material").or(generated).or(own);
        self.put("material", material, &Value::Null);
        self.put("shapes", shapes.as_ref(), &Value::Null);
        Ok(())
    }

    /// W1, W3 and W5.
    fn put(&mut self, key: &str, value: Option<&Value>, default: &Value) {
        match value {
            Some(value) if !value.is_null() && value == self.get(key) => {}
            Some(value) if value.is_null() || value == default => {
                drop(self.members.shift_remove(key))
            }
            Some(value) => drop(self.members.insert(key.to_owned(), value.clone())),
            None => {}
        }
    }

    /// The list to write, `null` to take the field out, or `None` to leave it.
    fn shape_change(&self, given: &Value) -> Result<Option<Value>, Stop> {
        if given.is_null() {
            return Ok(Some(Value::Null));
        }
        let list = list_meaning(given).ok_or(Stop::Open)?;
        if elements(&list).iter().any(shapes::has_bad_size) {
            return Err(Stop::Open);
        }
        let is_plain = self.owner.kind == Kind::Object;
        if list_meaning(&self.shapes()).as_ref() == Some(&list) && !(is_plain && self.is_new) {
            return Ok(None);
        }
        Ok(Some(if list == default_list() && !is_plain { Value::Null } else { list }))
    }

    fn is_slot(&self, slot: &Value) -> bool {
        let slots =
            self.root["materials"].as_object().filter(|_| self.root.get("inherits").is_none());
        slot.as_str().is_some_and(|slot| slots.is_none_or(|slots| slots.contains_key(slot)))
    }

    fn shapes_mut(&mut self) -> impl Iterator<Item = &mut Members> {
        let list = self.members.get_mut("shapes").and_then(Value::as_array_mut);
        list.into_iter().flatten().filter_map(Value::as_object_mut)
    }

    fn rename_material(&mut self) {
        let edit = self.edit;
        let rename = |wearer: &mut Members| {
            if let Some(slot) = wearer.get_mut("material").filter(|slot| **slot == edit["from"]) {
                *slot = edit["to"].clone();
            }
        };
        rename(&mut self.members);
        self.shapes_mut().for_each(rename);
    }

    fn tidy(&mut self) {
        let is_on = self.state().is_ok_and(|state| state != "off");
        let may_omit_shapes = self.owner.kind != Kind::Object;
        let is_marked = may_omit_shapes && !is_on && self.members.len() == 3;
        self.members.retain(|key, value| match key.as_str() {
            "generated" => false,
            "state" => value != "solid",
            "wasTrigger" => is_marked || !(*value == false || *value == true && is_on),
            "shapes" => !(may_omit_shapes && list_meaning(value) == Some(default_list())),
            _ => true,
        });
        // W8 always writes a center, so a zero one is no clutter.
        for shape in self.shapes_mut() {
            shape.retain(|key, value| {
                key == "center" || !(key == "auto" || shapes::is_default(key, value))
            });
        }
    }
}
