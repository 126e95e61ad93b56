//! One operation of a JSON Patch (RFC 6902).

use serde_json::Value;

use super::{Expected, Path, Stop, items, pointer, readable, same};

const MISSING: Stop = Stop::Refused("nothing is there");

pub(in crate::testing) fn forecast(root: &Value, operation: &Value) -> Expected {
    let [mut path, from] = ["path", "from"].map(|key| steps(&operation[key]));
    let name = operation["op"].as_str().unwrap_or_default();
    let result = apply(root.clone(), name, &path, &from, &operation["value"]).and_then(readable);

    if name == "move" {
        count_with_source(root, &mut path, &from);
    }
    let parent = |path: &Path| path[..path.len().saturating_sub(1)].to_vec();
    let is_in_array = !path.is_empty() && find(root, &parent(&path)).is_ok_and(Value::is_array);
    let overwrites = find(root, &path).is_ok() && !is_in_array;
    let (edited, replaced) = match name {
        "test" => (vec![], vec![]),
        "remove" => (vec![parent(&path)], vec![path]),
        "replace" => (vec![path.clone()], vec![path]),
        "move" => (vec![parent(&from), parent(&path)], Vec::from_iter(overwrites.then_some(path))),
        _ if overwrites => (vec![path.clone()], vec![path]),
        _ => (vec![parent(&path)], vec![]),
    };
    Expected { result, edited, replaced, written: Vec::new(), takes_a_name: false }
}

pub(in crate::testing) fn steps(pointer: &Value) -> Path {
    let steps = pointer.as_str().unwrap_or_default().split('/').skip(1);
    steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

/// A move's `path` counts elements once the value has left. This makes it count them before.
fn count_with_source(root: &Value, path: &mut Path, from: &[String]) {
    if let Some((source, array)) = from.split_last()
        && find(root, array).is_ok_and(Value::is_array)
        && path.len() > from.len()
        && path.starts_with(array)
        && let (Some(source), Some(step)) = (index(source), index(&path[array.len()]))
        && step >= source
    {
        path[array.len()] = step.saturating_add(1).to_string();
    }
}

fn apply(
    mut root: Value,
    name: &str,
    path: &[String],
    from: &[String],
    value: &Value,
) -> Result<Value, Stop> {
    match name {
        "add" => add(&mut root, path, value.clone())?,
        "remove" => drop(remove(&mut root, path)?),
        "replace" => *find_mut(&mut root, path)? = value.clone(),
        "move" if from == path => drop(find(&root, from)?),
        "move" if path.starts_with(from) => return Err(Stop::Refused("a move into itself")),
        "move" => remove(&mut root, from).and_then(|moved| add(&mut root, path, moved))?,
        "copy" => find(&root, from).cloned().and_then(|copy| add(&mut root, path, copy))?,
        _ if !same(find(&root, path)?, value) => return Err(Stop::Refused("the test fails")),
        _ if has_rounded_number(value) => return Err(Stop::Open),
        _ => {}
    }
    Ok(root)
}

/// Whether serde_json may have lost digits that tell two integers apart.
fn has_rounded_number(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number.abs() >= 2_f64.powi(53))
        || items(value).into_iter().any(|(_, item)| has_rounded_number(item))
}

fn find<'a>(root: &'a Value, path: &[String]) -> Result<&'a Value, Stop> {
    root.pointer(&pointer(path)).ok_or(MISSING)
}

fn find_mut<'a>(root: &'a mut Value, path: &[String]) -> Result<&'a mut Value, Stop> {
    root.pointer_mut(&pointer(path)).ok_or(MISSING)
}

fn index(step: &str) -> Option<usize> {
    step.parse().ok().filter(|index: &usize| index.to_string() == step)
}

fn add(root: &mut Value, path: &[String], value: Value) -> Result<(), Stop> {
    let Some((last, parent)) = path.split_last() else {
        *root = value;
        return Ok(());
    };
    match find_mut(root, parent)? {
        Value::Object(members) => drop(members.insert(last.clone(), value)),
        Value::Array(elements) if last == "-" => elements.push(value),
        Value::Array(elements) => {
            elements.insert(index(last).filter(|at| *at <= elements.len()).ok_or(MISSING)?, value);
        }
        _ => return Err(MISSING),
    }
    Ok(())
}

pub(super) fn remove(root: &mut Value, path: &[String]) -> Result<Value, Stop> {
    let (last, parent) = path.split_last().ok_or(Stop::Refused("the root cannot go"))?;
    let removed = match find_mut(root, parent)? {
        Value::Object(members) => members.shift_remove(last),
        Value::Array(elements) => {
            index(last).filter(|at| *at < elements.len()).map(|at| elements.remove(at))
        }
        _ => None,
    };
    removed.ok_or(MISSING)
}
