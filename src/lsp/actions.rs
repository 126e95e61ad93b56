//! The changes that are offered at the cursor: the fixes of `check`, and the edits that need no input.
//!
//! Each is tried on a copy of the map. One that is refused, or that changes nothing, is not offered.
//! What the writer warns of goes into the title, so that nothing is lost without a word.

use std::ops::Range;

use serde_json::json;

use super::cursor::Cursor;
use super::draft::Draft;
use crate::collider::{TRIGGER, TYPE};
use crate::diagnostic::{Diagnostic, Fix, quoted};
use crate::edit::{Address, Edit, Filter};
use crate::jsonc::Changes;
use crate::map::Map;

/// A selection can cover any number of findings, and each fix costs a copy of the map.
const MOST_FIXES: usize = 20;

const FIX: &str = "quickfix";
const OF_OWNER: &str = "refactor.rewrite";
const OF_MAP: &str = "source.tidy";
/// The menus that editors sort actions into.
pub(super) const KINDS: [&str; 3] = [FIX, OF_OWNER, OF_MAP];

pub(super) struct CodeAction<'a> {
    pub(super) title: String,
    pub(super) kind: &'static str,
    /// The one that it fixes.
    pub(super) finding: Option<&'a Diagnostic>,
    pub(super) changes: Changes,
}

/// An editor asks on its own at each move of the cursor. Then the whole map is not worked through.
pub(super) fn actions(
    draft: &Draft,
    selection: Range<usize>,
    is_wanted: bool,
) -> Vec<CodeAction<'_>> {
    let mut offered = Vec::new();
    let mut offer = |title: &str, kind, finding, changes: Option<Changes>| {
        let Some(changes) = changes.filter(|it| !it.is_empty()) else { return };
        let warnings = changes.diagnostics(&draft.text);
        let warning = String::from_iter(warnings.first().map(|it| format!(" ({})", it.message())));
        offered.push(CodeAction { title: format!("{title}{warning}"), kind, finding, changes });
    };

    let fixes = draft.findings().iter().filter_map(|found| {
        let (fix, Range { start, end }) = (found.fix()?, found.location()?.range());
        (start <= selection.end && selection.start <= end).then_some((found, fix, start))
    });
    for (found, fix, offset) in fixes.take(MOST_FIXES) {
        offer(&title(fix), FIX, Some(found), fixed(draft, fix, offset));
    }

    let apply = |edit: Edit| draft.changes(|map| map.apply([edit])).ok();
    if let Some(owner) = draft.map.as_ref().ok().and_then(|map| owner_at(map, selection.start)) {
        offer("Disable the collider", OF_OWNER, None, apply(Edit::disable(&owner)));
        offer("Enable the collider", OF_OWNER, None, apply(Edit::enable(&owner)));
        offer("Remove the collider's default values", OF_OWNER, None, apply(Edit::tidy(&owner)));
    }
    let tidied = is_wanted.then(|| apply(Edit::tidy(Filter::new())));
    offer("Remove all default values", OF_MAP, None, tidied.flatten());
    offered
}

/// An edit can name only an owner whose id or name is its alone.
fn owner_at(map: &Map, offset: usize) -> Option<Address> {
    let owner = map.owner_of(map.holder_at(offset)?)?;
    Some(Address::new(owner.record.sole_name()?, owner.part()))
}

/// A fix goes past the guard: putting a name right may bring to light what is wrong under it.
fn fixed(draft: &Draft, fix: &Fix, offset: usize) -> Option<Changes> {
    if *fix == Fix::Comma {
        let (before, after) = draft.text.split_at(offset);
        return Some(Changes::between(&draft.text, &[before, after].join(",")));
    }
    let map = draft.map.as_ref().ok()?;
    let (cursor, mut copy) = (Cursor::at(map, offset)?, map.document().clone());
    let pointer = cursor.member.value.pointer();
    let changes = match fix {
        Fix::Word(word) if !cursor.is_on_key => copy.set(&pointer, word),
        // A key that the object has already would stand twice.
        Fix::Word(key) if cursor.object.get(key).is_some() => return None,
        Fix::Word(key) => copy.move_value(&pointer, &cursor.object.pointer_to(key)),
        Fix::AddTrigger => {
            let (holder, key) = (copy.node(cursor.holder?.node), &map.layout().components_key);
            let (list, trigger) = (holder.pointer_to(key), json!({ TYPE: TRIGGER }));
            match holder.get(key) {
                Some(_) => copy.insert(&format!("{list}/-"), &trigger),
                None => copy.set(&list, &[trigger]),
            }
        }
        _ => copy.remove(&pointer),
    };
    changes.ok()
}

fn title(fix: &Fix) -> String {
    match fix {
        Fix::Word(word) => format!("Change to {}", quoted(word)),
        Fix::Remove => "Take it out".to_owned(),
        Fix::Comma => "Add the comma".to_owned(),
        Fix::AddTrigger => format!("Add a `{TRIGGER}` component"),
    }
}
