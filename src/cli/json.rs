//! Printed JSON is laid out as a map would be, and holds nothing that a terminal would obey.

use serde::Serialize;

use crate::diagnostic::{Diagnostic, is_command};
use crate::jsonc::literal;
use crate::style::{Line, render};
use crate::value::Node;

/// A value laid out as a map would have it, starting on a line with this indentation.
pub(super) fn spell(value: &impl Serialize, indent: &str) -> String {
    let laid_out = literal(value).ok().and_then(|value| respell(value.root(), indent).ok());
    laid_out.or_else(|| serde_json::to_string(value).ok().map(harmless)).unwrap_or_default()
}

/// The same for a value of a document, which loses its comments and no digit.
pub(super) fn respell(node: Node<'_>, indent: &str) -> Result<String, Diagnostic> {
    render(node, &Line::default().indented(indent.to_owned())).map(harmless)
}

/// JSON lets some characters stand raw that a terminal would obey.
fn harmless(text: String) -> String {
    let is_unsafe = |c: char| c != '\n' && is_command(c);
    if !text.contains(is_unsafe) {
        return text;
    }
    text.chars()
        .map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect()
}
