//! What shapes mean (W5, W8, L9), and what a compiled list was built from (W13).

use serde_json::{Map, Value, json};

use super::elements;

const METHODS: [&str; 4] = ["default", "box", "hulls", "mesh"];

/// The list of a collider that spells none.
pub(super) fn default_list() -> Value {
    json!([{ "type": "auto" }])
}

/// A shape with one spelling for each meaning, and no mark. `None` if it is malformed.
pub(in crate::testing) fn meaning(shape: &Value) -> Option<Value> {
    let (required, optional): (&[&str], &[&str]) = match shape["type"].as_str()? {
        "box" => (&["halfExtents"], &["center", "rotation"]),
        "sphere" => (&["radius"], &["center"]),
        "capsule" => (&["radius", "halfHeight"], &["center", "rotation"]),
        "hull" => (&["points"], &[]),
        "mesh" => (&[], &["node"]),
        "auto" => (&[], &["method"]),
        _ => return None,
    };
    let mut meant = Map::new();
    for (key, value) in shape.as_object()?.iter().filter(|(key, _)| *key != "auto") {
        let key = key.as_str();
        [required, optional, &["type", "material"]].iter().find(|keys| keys.contains(&key))?;
        let value = match key {
            "center" | "rotation" | "halfExtents" => vector(value)?,
            "radius" | "halfHeight" => number(value)?,
            "points" => value.as_array()?.iter().map(vector).collect::<Option<_>>()?,
            "method" => METHODS.into_iter().find(|method| value == method)?.into(),
            _ => value.as_str()?.into(),
        };
        if !is_default(key, &value) {
            meant.insert(key.to_owned(), value);
        }
    }
    required.iter().all(|key| meant.contains_key(*key)).then_some(meant.into())
}

pub(in crate::testing) fn list_meaning(list: &Value) -> Option<Value> {
    list.as_array()?.iter().map(meaning).collect()
}

/// Whether a shape's field says what its absence would.
pub(super) fn is_default(key: &str, value: &Value) -> bool {
    match key {
        "center" | "rotation" => vector(value) == Some(json!([0.0, 0.0, 0.0])),
        "method" => value == "default",
        _ => false,
    }
}

fn vector(value: &Value) -> Option<Value> {
    value.as_array().filter(|numbers| numbers.len() == 3)?.iter().map(number).collect()
}

fn number(value: &Value) -> Option<Value> {
    let wide = value.as_f64()?;
    let narrow = wide as f32;
    Some(if f64::from(narrow) == wide { narrow.to_string().parse().ok()? } else { wide }.into())
}

pub(in crate::testing) fn has_bad_size(shape: &Value) -> bool {
    let sizes = elements(&shape["halfExtents"]).iter().chain([&shape["radius"]]);
    sizes.filter_map(Value::as_f64).any(|size| size <= 0.0)
        || shape["halfHeight"].as_f64().is_some_and(|half| half < 0.0)
}

/// The list with one bare `auto` shape for each run of those that `is_produced`.
pub(super) fn collapsed(list: &Value, is_produced: impl Fn(&Value) -> bool) -> Value {
    let runs = elements(list).chunk_by(|a, b| is_produced(a) && is_produced(b));
    let first = runs.filter_map(<[Value]>::first);
    first.map(|it| if is_produced(it) { json!({ "type": "auto" }) } else { it.clone() }).collect()
}
