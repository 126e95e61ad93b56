//! What edits mean when they are forced, over `serde_json::Value`.
//!
//! It follows the documented rules and calls nothing else in this crate, so that the writer and the
//! model are unlikely to be wrong in the same way.

pub(super) mod collider;
pub(super) mod owners;
pub(super) mod patch;
pub(super) mod records;
pub(super) mod shapes;

use serde_json::Value;

/// The keys and indexes that lead to a value.
pub(super) type Path = Vec<String>;

/// Why the model gives no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// The rules refuse the edit, for this reason.
    Refused(&'static str),
    /// The rules allow more than one outcome.
    Open,
}

/// What the model expects of one edit.
pub(super) struct Expected {
    pub(super) result: Result<Value, Stop>,
    /// The values of the old text in which bytes may change.
    pub(super) edited: Vec<Path>,
    /// The values of the old text from which comments may be dropped.
    pub(super) replaced: Vec<Path>,
    /// The shape lists that are written, in the new text.
    pub(super) written: Vec<Path>,
    /// Whether it gives a record a name in use, which takes force.
    pub(super) takes_a_name: bool,
}

/// What the model expects of one edit of an edits file.
pub(super) fn forecast(root: &Value, edit: &Value) -> Expected {
    if records::takes(edit) {
        records::forecast(root, edit)
    } else {
        collider::forecast(root, edit)
    }
}

pub(super) fn below(path: &[String], step: impl ToString) -> Path {
    path.iter().cloned().chain([step.to_string()]).collect()
}

pub(super) fn pointer(path: &[String]) -> String {
    path.iter().flat_map(|step| ["/".into(), step.replace('~', "~0").replace('/', "~1")]).collect()
}

/// The items of an array or an object, each with its step.
pub(super) fn items(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Array(elements) => {
            (0..).map(|index: usize| index.to_string()).zip(elements).collect()
        }
        Value::Object(members) => members.iter().map(|(key, value)| (key.clone(), value)).collect(),
        _ => Vec::new(),
    }
}

/// The elements of an array. Anything else has none.
pub(super) fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Equality in which `1.0` is `1`.
pub(super) fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// Leaves a result open that nests deeper than serde_json reads.
fn readable(value: Value) -> Result<Value, Stop> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(elements) => 1 + elements.iter().map(depth).max().unwrap_or(0),
            Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    if depth(&value) < 128 { Ok(value) } else { Err(Stop::Open) }
}
