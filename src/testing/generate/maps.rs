//! Maps, as values. Names and numbers come from small pools, so that equal ones meet.

use serde_json::{Value, json};

use super::Dice;

pub(super) const NAMES: [&str; 6] = ["pier", "gate", "buoy 1", "Étang", "桟橋", "a \"b\" // c"];
pub(super) const PARTS: [&str; 4] = ["Dock/Crate", "Dock", "Mast\\Top", "帆"];
pub(super) const STATES: [&str; 3] = ["off", "trigger", "solid"];
pub(super) const SHAPE_TYPES: [&str; 6] = ["sphere", "box", "auto", "capsule", "hull", "mesh"];
const SLOTS: [&str; 3] = ["wood", "ice", "béton"];

pub(super) fn map(dice: &mut Dice<'_, '_>) -> Value {
    let mut count = 0;
    let mut records = dice.several(&[1, 1, 1, 2, 3], |dice| record(dice, &mut count));
    let mut root = match dice.below(8) {
        0..=2 if records.len() == 1 => records.swap_remove(0),
        3 => return records.into(),
        4 => json!({ "layers": [{ "title": "ground", "things": records }] }),
        _ => json!({ "objects": records }),
    };
    dice.maybe(3, &mut root, "materials", |_| Value::from_iter(SLOTS.map(|slot| (slot, "m"))));
    dice.maybe(24, &mut root, "inherits", |_| "base.dh-map");
    root
}

fn record(dice: &mut Dice<'_, '_>, count: &mut usize) -> Value {
    *count += 1;
    let number = if dice.one_in(60) { 1 } else { *count };
    let kind = match dice.one_in(40) {
        true => "light",
        false => dice.pick(&["object", "boxBrush", "world", "object", "boxBrush", "instance"]),
    };
    let mut record = json!({ "$type": kind });
    if !dice.one_in(3) {
        record["id"] = format!("Ab{number}").into();
    }
    if record.get("id").is_none() || dice.one_in(2) {
        record["name"] = NAMES[number % NAMES.len()].into();
    }
    if kind == "boxBrush" {
        dice.maybe(2, &mut record, "size", sizes);
        dice.maybe(3, &mut record, "material", slot);
    }
    dice.maybe(
        5,
        &mut record,
        "connections",
        |dice| json!([{ "target": NAMES[1 + dice.below(3)] }]),
    );
    let is_instance = matches!(kind, "world" | "instance");
    if !is_instance {
        add_components(dice, &mut record);
    }
    if is_instance != dice.one_in(12) {
        let mut parts = dice.below(PARTS.len());
        let part_key = if dice.one_in(5) { "target" } else { "path" };
        let children = dice.several(&[1, 2, 3, 0], |dice| {
            if *count < 5 && dice.one_in(10) {
                return self::record(dice, count);
            }
            parts += usize::from(!dice.one_in(40));
            let mut entry = json!({ part_key: PARTS[parts % PARTS.len()] });
            dice.maybe(4, &mut entry, "enabled", |_| false);
            add_components(dice, &mut entry);
            disturbed(dice, entry)
        });
        record["children"] = children.into();
    }
    disturbed(dice, record)
}

fn add_components(dice: &mut Dice<'_, '_>, holder: &mut Value) {
    let mut components = dice.several(&[1, 1, 1, 0], collider);
    if dice.one_in(4) {
        let other = match dice.below(16) {
            0..=9 => json!({ "$type": "dh.sound", "state": "off" }),
            10..=14 => json!({ "$type": "dh.trigger" }),
            _ => collider(dice),
        };
        components.insert(dice.below(components.len() + 1), other);
    }
    if !components.is_empty() || dice.one_in(3) {
        holder["components"] = components.into();
    }
}

fn collider(dice: &mut Dice<'_, '_>) -> Value {
    let mut collider = json!({ "$type": "dh.collider" });
    dice.maybe(2, &mut collider, "state", |dice| dice.pick(&STATES));
    let rarity = if collider["state"] == "off" { 2 } else { 10 };
    dice.maybe(rarity, &mut collider, "wasTrigger", |dice| !dice.one_in(3));
    dice.maybe(3, &mut collider, "material", slot);
    if !dice.one_in(4) {
        let shapes = dice.several(&[1, 2, 3, 4, 2, 3, 5, 1, 0], |dice| {
            let mut shape = shape(dice);
            dice.maybe(30, &mut shape, "auto", |_| true);
            disturbed(dice, shape)
        });
        collider["shapes"] = shapes.into();
    }
    dice.maybe(30, &mut collider, "generated", |_| true);
    disturbed(dice, collider)
}

/// An object with its members in another order or, seldom, with a fault.
fn disturbed(dice: &mut Dice<'_, '_>, mut object: Value) -> Value {
    let Some(members) = object.as_object_mut() else { return object };
    let Some(key) = members.keys().nth(dice.below(members.len())).cloned() else { return object };
    let (key, value) = match dice.below(120) {
        0..=99 => return object,
        116 => (key.to_uppercase(), members[&key].clone()),
        117 => ("note".to_owned(), json!([1])),
        118 => (key, [json!(null), json!("1"), json!([0]), json!({})][dice.below(4)].clone()),
        119 => {
            members.shift_remove(&key);
            return object;
        }
        _ => (key.clone(), members.shift_remove(&key).unwrap_or_default()),
    };
    members.insert(key, value);
    object
}

pub(super) fn shape(dice: &mut Dice<'_, '_>) -> Value {
    let kind = SHAPE_TYPES[dice.pick(&[0, 1, 2, 0, 1, 2, 3, 4, 5])];
    shape_of_type(dice, kind)
}

pub(super) fn shape_of_type(dice: &mut Dice<'_, '_>, kind: &str) -> Value {
    let mut shape = json!({ "type": kind });
    if matches!(kind, "box" | "sphere" | "capsule") {
        dice.maybe(2, &mut shape, "center", vector);
    }
    match kind {
        "box" => shape["halfExtents"] = sizes(dice),
        "sphere" | "capsule" => shape["radius"] = size(dice).into(),
        "hull" => shape["points"] = dice.several(&[4, 4, 5, 2, 0], vector).into(),
        "mesh" => dice.maybe(2, &mut shape, "node", |dice| dice.pick(&PARTS)),
        _ => dice.maybe(2, &mut shape, "method", |dice| dice.pick(&["default", "box", "hulls"])),
    }
    if kind == "capsule" {
        shape["halfHeight"] = dice.pick(&[1.0, 0.0, 0.5]).into();
    }
    if matches!(kind, "box" | "capsule") {
        dice.maybe(3, &mut shape, "rotation", vector);
    }
    dice.maybe(6, &mut shape, "material", slot);
    shape
}

pub(super) fn slot(dice: &mut Dice<'_, '_>) -> &'static str {
    if dice.one_in(30) { "lava" } else { dice.pick(&SLOTS) }
}

fn size(dice: &mut Dice<'_, '_>) -> f64 {
    dice.pick(&[1.0, 2.0, 0.5, 1.0, 2.0, 0.3, f64::from(0.3_f32), 16.25, 1e-12, 1e22])
}

fn sizes(dice: &mut Dice<'_, '_>) -> Value {
    dice.several(&[3], |dice| size(dice).into()).into()
}

fn vector(dice: &mut Dice<'_, '_>) -> Value {
    let coordinate = |dice: &mut Dice<'_, '_>| dice.pick(&[0.0, 1.0, 0.0, -1.0]) * size(dice);
    if dice.one_in(4) {
        return json!([0, 0, 0]);
    }
    dice.several(&[3], |dice| coordinate(dice).into()).into()
}
