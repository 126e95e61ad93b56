//! Any JSON, and patch operations that mostly fit it.

use serde_json::{Value, json};

use super::Dice;
use crate::testing::model::{Path, below, items, pointer};

const KEYS: [&str; 10] = ["a", "b", "c", "d", "size", "", "0", "-", "m~n/o", "é\"\n"];
const OPERATIONS: [&str; 10] =
    ["add", "remove", "replace", "move", "add", "remove", "replace", "move", "copy", "test"];

pub(super) fn container(dice: &mut Dice<'_, '_>, depth: usize) -> Value {
    // The outline keeps an array of more than 64 elements in another way.
    if dice.one_in(100) {
        return (0..62 + dice.below(6)).collect();
    }
    let values = dice.several(&[2, 1, 3, 4, 0, 5], |dice| value(dice, depth));
    if dice.one_in(2) {
        return values.into_iter().map(|value| (dice.pick(&KEYS), value)).collect();
    }
    values.into()
}

fn value(dice: &mut Dice<'_, '_>, depth: usize) -> Value {
    match dice.below(10) {
        0..=3 => dice.below(20).into(),
        4 => dice.pick(&["x", "", "// no comment", "/* ] */", "\\\"\t\u{1}", "😀"]).into(),
        5 => [json!(true), json!(null), json!(u64::MAX), json!(1e300)][dice.below(4)].clone(),
        7..=9 if depth > 0 => container(dice, depth - 1),
        _ => dice.pick(&[0.5, -0.0, 3.0, 0.1, -2.25e-11]).into(),
    }
}

pub(super) fn operation(root: &Value, dice: &mut Dice<'_, '_>) -> Value {
    let op = dice.pick(&OPERATIONS);
    let (path, old) = existing(root, dice);
    let from = pointer(&path);
    match op {
        "add" => json!({ "op": op, "path": destination(root, dice), "value": value(dice, 2) }),
        "remove" => json!({ "op": op, "path": from }),
        "move" | "copy" => json!({ "op": op, "from": from, "path": destination(root, dice) }),
        "test" if !dice.one_in(4) => json!({ "op": op, "path": from, "value": old }),
        _ => {
            let (path, old) = if dice.one_in(2) { list(root, dice) } else { (path, old) };
            let mut new = old.clone();
            change(dice, &mut new);
            json!({ "op": op, "path": pointer(&path), "value": new })
        }
    }
}

/// A value, which is seldom the root.
fn existing<'a>(root: &'a Value, dice: &mut Dice<'_, '_>) -> (Path, &'a Value) {
    let (path, list) = list(root, dice);
    match dice.among(&items(list)).filter(|_| !dice.one_in(40)) {
        Some((step, item)) => (below(&path, step), item),
        None => (path, list),
    }
}

/// An array or an object, unless the root is neither.
fn list<'a>(root: &'a Value, dice: &mut Dice<'_, '_>) -> (Path, &'a Value) {
    let (mut path, mut list) = (Path::new(), root);
    while dice.below(3) > 0 {
        let mut lists = items(list);
        lists.retain(|(_, item)| item.is_array() || item.is_object());
        let Some((step, inner)) = dice.among(&lists) else { break };
        (path, list) = (below(&path, step), inner);
    }
    (path, list)
}

fn destination(root: &Value, dice: &mut Dice<'_, '_>) -> String {
    let (path, list) = list(root, dice);
    let step = match list.as_array() {
        _ if dice.one_in(30) => return pointer(&path),
        Some(_) if dice.one_in(4) => "-".to_owned(),
        Some(elements) if !dice.one_in(30) => dice.below(elements.len() + 1).to_string(),
        _ => dice.pick(&KEYS).to_owned(),
    };
    pointer(&below(&path, step))
}

/// Changes a part of a value, so that a replacement has differences to find.
fn change(dice: &mut Dice<'_, '_>, target: &mut Value) {
    match target {
        _ if dice.one_in(10) => *target = value(dice, 2),
        Value::Array(elements) => dice.rearrange(elements, |dice| value(dice, 1), change),
        Value::Object(members) => {
            for _ in 0..dice.pick(&[1, 2, 4]) {
                let old = members.keys().nth(dice.below(members.len())).cloned();
                match (dice.below(3), old) {
                    (1, Some(key)) => drop(members.shift_remove(&key)),
                    (2, Some(key)) => change(dice, &mut members[&key]),
                    _ => drop(members.insert(dice.pick(&KEYS).to_owned(), value(dice, 1))),
                }
            }
        }
        _ => *target = value(dice, 1),
    }
}
