//! Edits of whole records that mostly fit the map they are made for.

use serde_json::{Value, json};

use super::edits::{address, filter, named_owners};
use super::maps::{NAMES, slot};
use super::{Dice, patches};
use crate::testing::model::owners::records;

const OPERATIONS: [&str; 8] =
    ["patch", "create", "duplicate", "delete", "rename", "move", "move", "renameMaterial"];

pub(super) fn edit(root: &Value, dice: &mut Dice<'_, '_>) -> Value {
    let (op, all) = (dice.pick(&OPERATIONS), records(root));
    let mut edit = json!({ "op": op });
    let any_record = |dice: &mut Dice<'_, '_>| dice.among(&all).map_or(&Value::Null, |it| it.value);
    let new_id = |dice: &mut Dice<'_, '_>| format!("aB{}", 1 + dice.below(40));
    let new_name = |dice: &mut Dice<'_, '_>| {
        if dice.one_in(4) { dice.pick(&NAMES).to_owned() } else { format!("new {}", dice.below(9)) }
    };

    let (parts, mut holder) = (named_owners(root), any_record(dice));
    let part =
        dice.among(&parts).filter(|it| it.part.is_some() && matches!(op, "patch" | "delete"));
    if let Some(part) = part.filter(|_| dice.one_in(2)) {
        (edit["owner"], edit["part"]) = (address(part.record.value, dice).into(), json!(part.part));
        holder = part.holder.as_ref().map_or(holder, |(_, entry)| entry);
    } else if matches!(op, "create" | "renameMaterial") {
    } else if dice.one_in(6) {
        edit["where"] = filter(dice);
        if let Some(filter) =
            edit["where"].as_object_mut().filter(|_| !matches!(op, "patch" | "delete"))
        {
            filter.retain(|key, value| key != "part" && value != "part");
        }
    } else {
        edit["owner"] = address(holder, dice).into();
    }

    match op {
        "patch" => {
            edit["patch"] = dice.several(&[1, 1, 2], |dice| patches::operation(holder, dice)).into()
        }
        "create" => {
            edit["value"] = json!({ "$type": dice.pick(&["object", "sound", "boxBrush"]) });
            dice.maybe(2, &mut edit["value"], "id", new_id);
            dice.maybe(2, &mut edit["value"], "name", new_name);
            dice.maybe(3, &mut edit["value"], "position", |_| json!([1, 0.5, -2]));
        }
        "duplicate" => {
            dice.maybe(2, &mut edit, "id", new_id);
            dice.maybe(2, &mut edit, "name", new_name);
        }
        "rename" => edit["name"] = new_name(dice).into(),
        "renameMaterial" => {
            let to = if dice.one_in(5) { slot(dice) } else { "oak" };
            (edit["from"], edit["to"], edit["everywhere"]) =
                (slot(dice).into(), to.into(), true.into());
        }
        _ => {}
    }
    if op == "move" || (op == "create" && dice.one_in(2)) {
        edit[dice.pick(&["before", "after"])] = address(any_record(dice), dice).into();
    }
    edit
}
