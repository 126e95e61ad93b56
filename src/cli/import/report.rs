//! Says what became of each source collider.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::cli::console::Console;
use crate::import::{Collision, Outcome};

/// How many colliders are named under each reason. The JSON has all.
const MOST_NAMED: usize = 5;

/// Tells a person on standard error, or else returns what goes into the JSON.
pub(super) fn tell(collision: &Collision, console: &mut Console) -> Value {
    let entries = collision.entries();
    let [imported, approximated, skipped] =
        [Outcome::Imported, Outcome::Approximated, Outcome::Skipped]
            .map(|outcome| entries.iter().filter(|entry| entry.outcome() == outcome).count());
    let shapes = collision.shape_count();
    if console.is_json {
        let entries = entries.iter().map(|entry| {
            json!({ "source": entry.source(), "outcome": entry.outcome(), "reason": entry.reason() })
        });
        return json!({
            "imported": imported,
            "approximated": approximated,
            "skipped": skipped,
            "shapes": shapes,
            "colliders": entries.collect::<Value>(),
            "diagnostics": console.capped(collision.warnings()),
        });
    }

    console.diagnostics(collision.warnings());
    let mut by_reason: IndexMap<_, Vec<&str>> = IndexMap::new();
    for entry in entries {
        if let Some(reason) = entry.reason() {
            by_reason.entry((entry.outcome(), reason)).or_default().push(entry.source());
        }
    }
    by_reason.sort_by_key(|(outcome, _), _| *outcome == Outcome::Skipped);
    for ((outcome, reason), sources) in by_reason {
        console.say(&format!("{} {outcome}: {reason}", sources.len()));
        sources.iter().take(MOST_NAMED).for_each(|source| console.say(&format!("  {source}")));
        if sources.len() > MOST_NAMED {
            console.say(&format!("  and {} more: `--json` lists all", sources.len() - MOST_NAMED));
        }
    }
    let noun = if shapes == 1 { "shape" } else { "shapes" };
    console.say(&format!(
        "{imported} imported, {approximated} approximated, {skipped} skipped; {shapes} {noun}"
    ));
    Value::Null
}
