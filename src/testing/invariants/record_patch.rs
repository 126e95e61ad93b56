//! A record's `patch` must do just what the same operations do as a patch of the whole map. That one
//! is a case of its own, in which each operation is judged by itself.

use serde_json::Value;

use super::{Outcome, Run, open, run};
use crate::edit::Operation;
use crate::testing::language::Language;
use crate::testing::reading::{Reading, Spot};
use crate::testing::{Case, Invariant, Violation};
use crate::writer::Writer;
use crate::{Edit, Map};

impl Run<'_> {
    /// `outcome` is what the edit gave. Which records it is for is the writer's word here: the model
    /// has judged that with the edit's meaning.
    pub(super) fn patches_as_the_map_would(
        &self,
        before: &Reading,
        edit: &Reading,
        outcome: &Outcome,
    ) -> Result<(), Violation> {
        let script =
            records(open(&before.text, self.style)?, edit).and_then(|it| for_the_map(edit, &it));
        let script = script
            .ok_or_else(|| Invariant::Batch.broken(format!("{} has no records", edit.text)))?;
        let (case, editor) = (&Case::patch(&before.text, &script.text), &Language::run_patch);
        Run { case, editor, style: self.style }.check(before, &script)?;
        let whole = run(editor, &mut open(&before.text, self.style)?, &script.text)?;
        let agrees = whole.text == outcome.text && whole.dropped() == outcome.dropped();
        Invariant::Batch.demand(agrees, || {
            format!("{} gives other bytes than {}: {}", edit.text, script.text, whole.describe())
        })
    }
}

/// The pointers of the records that an edit is for, in the order in which it takes them.
fn records(mut map: Map, edit: &Reading) -> Option<Vec<String>> {
    let Operation::Record(operation) = Edit::parse_list(&edit.text).ok()?.pop()?.operation else {
        return None;
    };
    let holders = Writer::new(&mut map).holders(&operation).ok()?;
    Some(holders.iter().map(|holder| map.document().node(holder.node).pointer()).collect())
}

/// The edit's operations for each of the `records`, with pointers that start at the root.
fn for_the_map(edit: &Reading, records: &[String]) -> Option<Reading> {
    let operations = edit.root.at(&["patch".to_owned()])?.steps();
    let mut all = Vec::new();
    for record in records {
        all.extend(operations.iter().map(|operation| under(edit, operation, record)));
    }
    Reading::of(&format!("[{}]", all.join(",\n")))
}

/// A `value` keeps its text, and so its comments. An `add` of the record itself replaces it.
fn under(edit: &Reading, operation: &Spot, record: &str) -> String {
    let string = |spot: &Spot| serde_json::from_str::<String>(edit.slice(&spot.span)).ok();
    let path = operation.at(&["path".to_owned()]).and_then(string);
    let member = |spot: &Spot| {
        let value = match (spot.key.as_deref(), string(spot).as_deref()) {
            (Some("op"), Some("add")) if path.as_deref() == Some("") => "\"replace\"".to_owned(),
            (Some("path" | "from"), Some(own)) => Value::from([record, own].concat()).to_string(),
            _ => edit.slice(&spot.span).to_owned(),
        };
        format!("{}: {value}", Value::from(spot.key.clone()))
    };
    format!("{{ {} }}", Vec::from_iter(operation.items.iter().map(member)).join(", "))
}
