//! L4, L5 and L9: spells new values, and re-indents moved ones.

use std::borrow::Cow;

use super::Line;
use crate::diagnostic::Diagnostic;
use crate::syntax::{Kind, tokens, unescape};
use crate::value::{Node, shortest};

/// What an insertion or a replacement writes.
#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// A value of another document, spelled anew.
    Value(Node<'a>),
    /// A value that keeps its text.
    Cutting(&'a Cutting),
}

/// A value's text, taken from a document to be written somewhere else.
#[derive(Debug)]
pub(crate) struct Cutting {
    pub(crate) text: String,
    /// That of the line it started on.
    pub(crate) indent: String,
    /// Its end-of-line comments, each with the space before it.
    pub(crate) comments: String,
}

impl Content<'_> {
    pub(crate) fn is_object(self) -> bool {
        match self {
            Self::Value(node) => node.is_object(),
            Self::Cutting(Cutting { text, .. }) => text.starts_with('{'),
        }
    }

    pub(crate) fn comments(&self) -> &str {
        match self {
            Self::Cutting(cutting) => &cutting.comments,
            Self::Value(_) => "",
        }
    }

    /// `style` is asked only if there are lines to break: on a minified file it is costly.
    /// An `expanded` object gets a line for each member.
    pub(crate) fn spell(
        &self,
        expanded: bool,
        style: impl FnOnce() -> Line,
    ) -> Result<Cow<'_, str>, Diagnostic> {
        Ok(match *self {
            Self::Cutting(cutting) if !cutting.text.contains(['\n', '\r']) => {
                Cow::Borrowed(&cutting.text)
            }
            Self::Cutting(cutting) => Cow::Owned(reindent(cutting, &style())),
            Self::Value(node) => {
                let style = (expanded || spans_lines(node)).then(style).unwrap_or_default();
                let mut text = String::new();
                write_value(&mut text, node, expanded, &style)?;
                Cow::Owned(text)
            }
        })
    }
}

/// A value as it is written when it is new, starting on a line of the given style.
pub(crate) fn render(node: Node<'_>, style: &Line) -> Result<String, Diagnostic> {
    Content::Value(node).spell(false, || style.clone()).map(Cow::into_owned)
}

fn holds_objects(node: Node<'_>) -> bool {
    node.elements().any(Node::is_object)
}

fn spans_lines(node: Node<'_>) -> bool {
    holds_objects(node) || node.items().any(spans_lines)
}

fn write_value(
    out: &mut String,
    node: Node<'_>,
    expanded: bool,
    style: &Line,
) -> Result<(), Diagnostic> {
    let (open, close, padding) = match node.kind() {
        Kind::Object => ('{', '}', " "),
        Kind::Array => ('[', ']', ""),
        kind => {
            match kind {
                Kind::Number => out.push_str(&shortest(node)?),
                Kind::String => out.push_str(&respell(node.spelling())),
                _ => out.push_str(node.spelling()),
            }
            return Ok(());
        }
    };
    let inner = (expanded || holds_objects(node)).then(|| style.deeper());
    let line_break = inner.as_ref().map(Line::line_break);
    let mut keys = node.members();
    out.push(open);
    for (index, item) in node.items().enumerate() {
        if index > 0 {
            out.push(',');
        }
        out.push_str(line_break.as_deref().unwrap_or(if index > 0 { " " } else { padding }));
        if let Some(member) = keys.next() {
            out.push_str(&respell(member.key_spelling()));
            out.push_str(": ");
        }
        write_value(out, item, false, inner.as_ref().unwrap_or(style))?;
    }
    match (node.item(0), inner) {
        (None, _) => {}
        (Some(_), None) => out.push_str(padding),
        (Some(_), Some(_)) => out.push_str(&style.line_break()),
    }
    out.push(close);
    Ok(())
}

/// A string with only the escapes it needs. One with a lone surrogate has no other spelling.
fn respell(spelling: &str) -> Cow<'_, str> {
    match spelling.contains('\\').then(|| unescape(spelling)) {
        Some(Ok(text)) => Cow::Owned(quote(&text)),
        _ => Cow::Borrowed(spelling),
    }
}

pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Lines inside a block comment are the comment's own text, and are left alone.
fn reindent(cutting: &Cutting, style: &Line) -> String {
    let mut out = String::with_capacity(cutting.text.len());
    let mut starts_line = false;
    for (kind, range) in tokens(&cutting.text) {
        let mut token = &cutting.text[range];
        if starts_line && kind != Kind::Newline {
            out.push_str(&style.indent);
            if kind == Kind::Space {
                let shared = token.bytes().zip(cutting.indent.bytes()).take_while(|(a, b)| a == b);
                token = &token[shared.count()..];
            }
        }
        out.push_str(token);
        starts_line = kind == Kind::Newline;
    }
    out
}
