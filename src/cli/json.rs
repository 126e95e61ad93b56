//! The forms that `--json` prints.

use serde::Serialize;
use serde_json::{Value, json};

use super::console::Console;
use crate::diagnostic::{Diagnostic, is_command};
use crate::jsonc::{Changes, Style, literal, render};

/// A value laid out as a map would have it, starting on a line with this indentation.
pub(super) fn spell(value: &impl Serialize, indent: &str) -> String {
    let style = Style::default().indented(indent.to_owned());
    let laid_out = literal(value).ok().and_then(|value| render(value.root(), &style).ok());
    let text = laid_out.or_else(|| serde_json::to_string(value).ok()).unwrap_or_default();
    // JSON lets some characters stand raw that a terminal would obey.
    let is_unsafe = |c: char| c != '\n' && is_command(c);
    if !text.contains(is_unsafe) {
        return text;
    }
    text.chars()
        .map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect()
}

pub(super) fn diagnostic(found: &Diagnostic) -> Value {
    json!({
        "severity": found.severity().to_string(),
        "code": found.code().as_str(),
        "message": found.message(),
        "hint": found.hint(),
        "file": found.file().map(|file| file.to_string_lossy()),
        "line": found.location().map(|place| place.line()),
        "column": found.location().map(|place| place.column()),
        "owner": found.owner(),
        "part": found.part(),
        "editIndex": found.edit_index(),
    })
}

pub(super) fn diagnostics<'a>(found: impl IntoIterator<Item = &'a Diagnostic>) -> Value {
    found.into_iter().map(diagnostic).collect()
}

pub(super) fn text_edits(changes: &Changes) -> Value {
    let edits = changes.text_edits().iter();
    edits.map(|edit| json!({ "start": edit.range().start, "end": edit.range().end, "text": edit.new_text() })).collect()
}

/// An object whose first member is a list that is printed as it grows, so that the output of a
/// large run is never in memory at once.
pub(super) struct Listing {
    key: &'static str,
    is_open: bool,
}

impl Listing {
    pub(super) fn new(key: &'static str) -> Self {
        Self { key, is_open: false }
    }

    pub(super) fn push(&mut self, console: &mut Console, item: &impl Serialize) {
        let before = if self.is_open { ",".to_owned() } else { format!("{{ \"{}\": [", self.key) };
        console.text(&format!("{before}\n  {}", spell(item, "  ")));
        self.is_open = true;
    }

    /// Ends the list, and adds the other members.
    pub(super) fn close(self, console: &mut Console, members: &[(&str, Value)]) {
        let mut text =
            if self.is_open { "\n]".to_owned() } else { format!("{{ \"{}\": []", self.key) };
        text.extend(
            members.iter().map(|(key, value)| format!(", \"{key}\": {}", spell(value, ""))),
        );
        console.text(&(text + " }\n"));
    }
}
