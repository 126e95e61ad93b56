//! Spells the JSON that is printed.

use serde::Serialize;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, is_command};
use crate::jsonc::{Style, literal, render};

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

pub(super) fn diagnostics<'a>(found: impl IntoIterator<Item = &'a Diagnostic>) -> Value {
    found.into_iter().map(|found| json!(found)).collect()
}
