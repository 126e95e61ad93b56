//! Collider edits that mostly fit the map they are made for.

use serde_json::{Value, json};

use super::Dice;
use super::maps::{self, NAMES, PARTS, SHAPE_TYPES, STATES, slot};
use crate::testing::model::owners::{Owner, owners, records};
use crate::testing::model::{elements, shapes};

const OPERATIONS: [&str; 13] = [
    "set",
    "set",
    "set",
    "set",
    "set",
    "add",
    "disable",
    "enable",
    "remove",
    "remove",
    "tidy",
    "tidy",
    "renameMaterial",
];

pub(super) fn edit(root: &Value, dice: &mut Dice<'_, '_>) -> Value {
    let op = dice.pick(&OPERATIONS);
    let mut edit = json!({ "op": op });
    let owner = owner(root, op, dice);
    let stated = owner.as_ref().and_then(Owner::collider).unwrap_or(&Value::Null);
    let shapes: Vec<Value> = elements(&stated["shapes"]).iter().filter(is_sound).cloned().collect();

    if owner.is_none() || dice.one_in(6) {
        if !matches!(op, "tidy" | "renameMaterial") || dice.one_in(2) {
            edit["where"] = filter(dice);
        }
    } else if let Some(owner) = &owner {
        edit["owner"] = address(owner.record.value, dice).into();
        if let Some(part) = owner.part {
            edit["part"] = part.into();
        }
        let rarity = if op == "remove" { 2 } else { 4 };
        dice.maybe(rarity, &mut edit, "compiled", |dice| compiled(&shapes, dice));
    }

    if op == "renameMaterial" {
        edit["from"] = stated["material"].as_str().unwrap_or_else(|| slot(dice)).into();
        edit["to"] = slot(dice).into();
    } else if matches!(op, "set" | "add") {
        let or_null =
            |dice: &mut Dice<'_, '_>, value: Value| Some(value).filter(|_| !dice.one_in(5));
        let (state, was, slot) = (dice.pick(&STATES), !dice.one_in(2), slot(dice));
        dice.maybe(3, &mut edit, "state", |dice| or_null(dice, state.into()));
        dice.maybe(6, &mut edit, "wasTrigger", |dice| or_null(dice, was.into()));
        dice.maybe(4, &mut edit, "material", |dice| or_null(dice, slot.into()));
        match dice.below(16) {
            0..=9 => edit["shapes"] = rearranged(shapes, dice).into(),
            10 => edit["shapes"] = dice.several(&[1, 2, 0], maps::shape).into(),
            11 => {
                edit["shapes"] = [json!([{ "type": "auto" }]), Value::Null][dice.below(2)].clone()
            }
            _ => {}
        }
    }
    edit
}

/// Whether an edits file can hold it. A map's shape may have been damaged on purpose.
fn is_sound(shape: &&Value) -> bool {
    shapes::meaning(shape).is_some()
        && shape.get("auto").is_none_or(Value::is_boolean)
        && !shapes::has_bad_size(shape)
}

/// An owner of the map, or a part that may have no override yet.
fn owner<'a>(root: &'a Value, op: &str, dice: &mut Dice<'_, '_>) -> Option<Owner<'a>> {
    let (mut owners, mut instances) = (named_owners(root), records(root));
    let is_promising = |owner: &Owner<'_>| {
        owner.collider().is_some_and(|collider| match op {
            "enable" => collider["state"] == "off",
            "renameMaterial" => collider["material"].is_string(),
            _ => elements(&collider["shapes"]).len() > 1,
        })
    };
    if owners.iter().any(is_promising) && !dice.one_in(3) {
        owners.retain(is_promising);
        return dice.among(&owners).cloned();
    }
    instances.retain(|record| record.is_instance());
    match dice.among(&instances).filter(|_| owners.is_empty() || dice.one_in(4)) {
        Some(instance) => instance.owner(Some(dice.pick(&PARTS))).ok(),
        None => dice.among(&owners).cloned(),
    }
}

/// An edit cannot name a part whose path is blank.
pub(super) fn named_owners(root: &Value) -> Vec<Owner<'_>> {
    owners(root)
        .into_iter()
        .filter(|it| it.part.is_none_or(|path| !path.trim().is_empty()))
        .collect()
}

pub(super) fn address(record: &Value, dice: &mut Dice<'_, '_>) -> String {
    match (record["id"].as_str(), record["name"].as_str()) {
        _ if dice.one_in(50) => dice.pick(&NAMES).to_owned(),
        (Some(id), _) if dice.one_in(4) => id.to_uppercase(),
        (Some(id), name) => name.filter(|_| dice.one_in(2)).unwrap_or(id).to_owned(),
        (None, name) => name.unwrap_or_default().to_owned(),
    }
}

pub(super) fn filter(dice: &mut Dice<'_, '_>) -> Value {
    let mut filter = json!({});
    dice.maybe(6, &mut filter, "kind", |dice| dice.pick(&["object", "brush", "part"]));
    dice.maybe(12, &mut filter, "name", |dice| dice.pick(&["*", "g*", "{gate,buoy ?}", "gate"]));
    dice.maybe(12, &mut filter, "type", |dice| dice.pick(&["*", "boxBrush", "{world,object}"]));
    dice.maybe(12, &mut filter, "part", |dice| dice.pick(&["Dock*", "*/*", "帆"]));
    dice.maybe(6, &mut filter, "state", |dice| dice.pick(&STATES));
    dice.maybe(8, &mut filter, "material", slot);
    dice.maybe(6, &mut filter, "shape", |dice| dice.pick(&SHAPE_TYPES));
    dice.maybe(6, &mut filter, "hasCollider", |dice| !dice.one_in(3));
    filter
}

fn rearranged(mut shapes: Vec<Value>, dice: &mut Dice<'_, '_>) -> Vec<Value> {
    dice.rearrange(&mut shapes, maps::shape, |dice, shape| {
        let mut other = maps::shape_of_type(dice, shape["type"].as_str().unwrap_or("box"));
        // Some of the old fields stay.
        for (key, value) in shape.as_object().into_iter().flatten() {
            dice.maybe(2, &mut other, key, |_| value.clone());
        }
        *shape = other;
    });
    shapes
}

/// What a compiler might have made of these shapes, or of others that stood there before.
fn compiled(stated: &[Value], dice: &mut Dice<'_, '_>) -> Value {
    let mut compiled = json!({});
    dice.maybe(3, &mut compiled, "generated", |_| true);
    dice.maybe(3, &mut compiled, "state", |dice| dice.pick(&STATES));
    dice.maybe(4, &mut compiled, "wasTrigger", |_| true);
    dice.maybe(2, &mut compiled, "material", slot);
    if dice.one_in(6) {
        return compiled;
    }
    let source = if dice.one_in(2) { rearranged(stated.to_vec(), dice) } else { stated.to_vec() };
    let produced = |dice: &mut Dice<'_, '_>| {
        let mut shape = maps::shape_of_type(dice, "box");
        shape["auto"] = true.into();
        shape
    };
    let built = source.into_iter().flat_map(|shape| match shape["type"] == "auto" {
        true => dice.several(&[1, 2], produced),
        false => vec![shape],
    });
    compiled["shapes"] = built.collect();
    compiled
}
