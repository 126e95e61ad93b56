//! Lists of like items, and operations that reorder them or take one out.

use serde_json::{Value, json};

use super::{Dice, patches};
use crate::testing::model::{Path, below, items, pointer};

const NAMINGS: [&[&str]; 7] =
    [&["id"], &["name"], &["path"], &["$type"], &["$type", "id", "name"], &["$type", "name"], &[]];
const FIELDS: [&str; 6] = ["x", "speed", "at", "tags", "b", "é"];

/// A table alone, under a key, or among others.
pub(super) fn document(dice: &mut Dice<'_, '_>) -> Value {
    match dice.below(5) {
        0 => table(dice),
        1 | 2 => json!({ "version": 1, "rows": table(dice) }),
        3 => json!({ "world": { "rows": table(dice), "size": [4, 2] }, "more": table(dice) }),
        _ => json!([{ "rows": table(dice) }]),
    }
}

/// Items of one form: the elements of an array, or members that are keyed by name.
fn table(dice: &mut Dice<'_, '_>) -> Value {
    let (namings, count) = (dice.pick(&NAMINGS), dice.pick(&[3, 4, 3, 5, 6, 2, 9]));
    let form = if namings.is_empty() { form(dice, 2) } else { fields(dice, 1) };
    let row = |number: usize| {
        let mut row = filled(dice, &form);
        if let Some(members) = row.as_object_mut() {
            for key in namings.iter().rev() {
                let is_shared = *key == "$type" && namings.len() > 1;
                let name = if is_shared { 0 } else { number * number };
                members.shift_insert(0, (*key).to_owned(), format!("N{name}").into());
            }
        }
        row
    };
    let rows = Vec::from_iter((1..=count).map(row));
    if !dice.one_in(5) {
        return rows.into();
    }
    ["oak", "ash", "yew", "birch", "elm", "fir"].into_iter().zip(rows).collect()
}

/// A value that stands for all of its form. An array has one element, or none.
fn form(dice: &mut Dice<'_, '_>, depth: usize) -> Value {
    match dice.below(if depth > 0 { 9 } else { 4 }) {
        0 | 1 => 0.into(),
        2 => 0.5.into(),
        3 => "".into(),
        4 | 5 => json!([form(dice, depth - 1)]),
        6 | 7 => fields(dice, depth - 1),
        _ => [json!([]), json!({})][dice.below(2)].clone(),
    }
}

fn fields(dice: &mut Dice<'_, '_>, depth: usize) -> Value {
    (0..dice.pick(&[1, 2, 3, 4])).map(|_| (dice.pick(&FIELDS), form(dice, depth))).collect()
}

fn filled(dice: &mut Dice<'_, '_>, form: &Value) -> Value {
    match form {
        Value::Array(only) if !only.is_empty() => {
            dice.several(&[3, 2, 1, 3, 6], |dice| filled(dice, &only[0])).into()
        }
        Value::Object(members) => members.iter().map(|(key, it)| (key, filled(dice, it))).collect(),
        Value::String(_) => dice.pick(&["x", "longer", "", "桟橋", "é"]).into(),
        _ if form.is_f64() => dice.pick(&[0.5, 1.0, -2.25, 100.5, 0.125]).into(),
        _ if form.is_number() => dice.pick(&[0, 1, 7, -3, 42, 1000]).into(),
        _ => form.clone(),
    }
}

pub(super) fn operation(root: &Value, dice: &mut Dice<'_, '_>) -> Value {
    let mut lists = Vec::new();
    longer_lists(root, Path::new(), &mut lists);
    let place = if dice.one_in(4) { dice.among(&lists) } else { lists.first() };
    let Some((path, list)) = place.filter(|_| !dice.one_in(8)) else {
        return patches::operation(root, dice);
    };
    let (step, item) = items(list).swap_remove(dice.below(items(list).len()));
    let at = below(path, step);
    match (dice.below(8), list.as_array()) {
        (0..=3, Some(old)) => {
            json!({ "op": "replace", "path": pointer(path), "value": reordered(dice, old) })
        }
        (4, Some(_)) => json!({ "op": "add", "path": pointer(&at), "value": filled(dice, item) }),
        (0, None) => json!({ "op": "replace", "path": pointer(&at), "value": filled(dice, item) }),
        (1, None) => {
            json!({ "op": "replace", "path": pointer(path), "value": renamed(list, item) })
        }
        _ => {
            let field = dice.among(&items(item)).map(|(key, _)| below(&at, key));
            let gone = field.filter(|_| dice.one_in(2)).unwrap_or(at);
            json!({ "op": "remove", "path": pointer(&gone) })
        }
    }
}

/// The lists of three items or more, the outer ones first.
fn longer_lists<'a>(value: &'a Value, path: Path, found: &mut Vec<(Path, &'a Value)>) {
    let inside = items(value);
    found.extend((inside.len() > 2).then(|| (path.clone(), value)));
    inside.into_iter().for_each(|(step, item)| longer_lists(item, below(&path, step), found));
}

/// In another order, with some items changed in all but their names, and some gone or new.
fn reordered(dice: &mut Dice<'_, '_>, old: &[Value]) -> Vec<Value> {
    let mut new = old.to_vec();
    if dice.one_in(2) {
        new.reverse();
    }
    for _ in 0..dice.pick(&[1, 2, 4]) {
        let moved = new.remove(dice.below(new.len()));
        new.insert(dice.below(new.len() + 1), moved);
    }
    for (key, value) in new.iter_mut().filter_map(Value::as_object_mut).flatten() {
        if FIELDS.contains(&&**key) && !dice.one_in(4) {
            *value = filled(dice, value);
        }
    }
    if dice.one_in(3) {
        new.remove(dice.below(new.len()));
    }
    if dice.one_in(3) {
        let unrelated = filled(dice, &old[0]);
        new.insert(dice.below(new.len() + 1), unrelated);
    }
    new
}

/// An object in which `item` has another key.
fn renamed(object: &Value, item: &Value) -> Value {
    let member = |(key, value): (String, &Value)| {
        (if std::ptr::eq(value, item) { key + "2" } else { key }, value.clone())
    };
    items(object).into_iter().map(member).collect()
}
