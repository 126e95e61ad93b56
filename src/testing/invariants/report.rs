//! Whether a report's text edits and its diff each turn the old text into the new.

use crate::Changes;
use crate::testing::{Invariant, Violation};

pub(super) fn check(old: &str, new: &str, changes: &Changes) -> Result<(), Violation> {
    let holds =
        replayed(old, changes).as_deref() == Some(new) && changes.is_empty() == (old == new);
    Invariant::TextEdits.demand(holds, || format!("the edits are {:?}", changes.text_edits()))?;
    diff_applies(old, new, &changes.unified_diff(old))
}

pub(super) fn diff_applies(old: &str, new: &str, diff: &str) -> Result<(), Violation> {
    Invariant::Diff.demand(patched(old, diff).as_deref() == Some(new), || format!("it is\n{diff}"))
}

/// `None` unless the edits are in order, quote the old text, and part no CRLF.
fn replayed(old: &str, changes: &Changes) -> Option<String> {
    let parts_crlf = |at: usize| old.as_bytes().get(at.wrapping_sub(1)..=at) == Some(b"\r\n");
    let (mut text, mut copied) = (String::new(), 0);
    for edit in changes.text_edits() {
        let range = edit.range();
        if old.get(range.clone())? != edit.old_text()
            || [range.start, range.end].into_iter().any(parts_crlf)
        {
            return None;
        }
        text.extend([old.get(copied..range.start)?, edit.new_text()]);
        copied = range.end;
    }
    Some(text + old.get(copied..)?)
}

/// Applies a diff with no tolerance: each line, count and line number has to be right.
fn patched(old: &str, diff: &str) -> Option<String> {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let (mut new, mut copied) = (Vec::new(), 0);
    let mut lines = diff.split_inclusive('\n').peekable();
    while let Some(header) = lines.next() {
        let (from, to) = header.strip_prefix("@@ -")?.strip_suffix(" @@\n")?.split_once(" +")?;
        let (from, to) = (extent(from)?, extent(to)?);
        new.extend(old.get(copied..from.0)?);
        copied = from.0;
        (new.len() == to.0).then_some(())?;
        while let Some(line) = lines.next_if(|line| !line.starts_with('@')) {
            let (sign, mut line) = line.split_at_checked(1)?;
            if lines.next_if_eq(&"\\ No newline at end of file\n").is_some() {
                line = line.strip_suffix('\n')?;
            }
            if sign != "+" {
                old.get(copied).filter(|old| **old == line)?;
                copied += 1;
            }
            new.extend((sign != "-").then_some(line));
        }
        ((copied, new.len()) == (from.1, to.1)).then_some(())?;
    }
    new.extend(old.get(copied..)?);
    Some(new.concat())
}

/// How many lines come before a hunk, and how many up to its end.
fn extent(text: &str) -> Option<(usize, usize)> {
    let (line, len) = text.split_once(',').unwrap_or((text, "1"));
    let (line, len): (usize, usize) = (line.parse().ok()?, len.parse().ok()?);
    let start = line.checked_sub(len.min(1))?;
    Some((start, start.checked_add(len)?))
}
