//! In JSON that a program has formatted, removing one of several like items and adding it again must give
//! the original bytes.

use serde_json::{Value, json};

use super::{Run, open, run};
use crate::Style;
use crate::testing::model::{items, patch, pointer};
use crate::testing::printer::Printer;
use crate::testing::reading::Reading;
use crate::testing::{Invariant, Violation};

/// The one that goes, and the two that make a habit.
const SEVERAL: usize = 3;

impl Run<'_> {
    /// Puts back what the operation `step` took out of `before`. Returns whether it was such an item.
    pub(super) fn restores(
        &self,
        before: &Reading,
        step: &Value,
        after: &str,
    ) -> Result<bool, Violation> {
        // The aligned style gives a whole number the decimals of its neighbours.
        let follows = self.style == Style::Native
            || (self.style == Style::Aligned && !before.text.contains('.'));
        let Some(root) = before.value.as_ref().filter(|_| follows && step["op"] == "remove") else {
            return Ok(false);
        };
        let ways = ways_back(root, &patch::steps(&step["path"])).unwrap_or_default();
        if ways.is_empty() || !Printer::ALL.iter().any(|it| it.wrote(&before.text, root)) {
            return Ok(false);
        }
        for way in ways {
            let back = run(self.editor, &mut open(after, self.style)?, &way.to_string())?;
            Invariant::Restoring
                .demand(back.text == before.text, || format!("{way} does not undo {step}"))
                .map_err(|violation| violation.with_result(&back.text))?;
        }
        Ok(true)
    }
}

/// The operations that must bring an item back: its list as it was, and the item alone where the
/// text still shows its place.
fn ways_back(root: &Value, path: &[String]) -> Option<Vec<Value>> {
    let at = |path: &[String]| root.pointer(&pointer(path));
    let (_, parent) = path.split_last()?;
    let (item, list) = (at(path).filter(|item| has_one_spelling(item))?, at(parent)?);
    let is_column = list.is_object()
        && parent.split_last().and_then(|(_, table)| at(table)).is_some_and(is_table);
    let replace = json!({ "op": "replace", "path": pointer(parent), "value": list });
    let add = json!({ "op": "add", "path": pointer(path), "value": item });
    match (is_column, has_like_items(list)) {
        (false, false) => None,
        (false, true) if list.is_object() => Some(vec![replace]),
        _ => Some(vec![replace, add]),
    }
}

fn is_table(list: &Value) -> bool {
    list.is_array() && has_like_items(list)
}

fn has_like_items(list: &Value) -> bool {
    let all = items(list);
    all.len() >= SEVERAL && all.windows(2).all(|pair| are_alike(pair[0].1, pair[1].1))
}

/// Whether two values differ only in their scalars, and in the lengths of their arrays.
fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| are_alike(a, b))
        }
        (Value::Array(a), Value::Array(b)) => {
            let all = || a.iter().chain(b);
            a.is_empty() == b.is_empty() && all().zip(all().skip(1)).all(|(a, b)| are_alike(a, b))
        }
        _ => [a, b].iter().all(|it| !it.is_object() && !it.is_array()),
    }
}

/// Printers differ in exponents and in the sign of zero, and no style follows those.
fn has_one_spelling(value: &Value) -> bool {
    let is_odd = |number: String| number.contains('e') || number == "-0.0";
    !(value.is_number() && is_odd(value.to_string()))
        && items(value).into_iter().all(|(_, item)| has_one_spelling(item))
}
