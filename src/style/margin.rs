//! Indents a moved or copied value for its new line.

use std::borrow::Cow;

use super::Line;
use super::line::DEFAULT_UNIT;
use crate::syntax::{Kind, tokens};

/// How a value was indented where it came from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Margin {
    /// That of the line on which it started.
    pub(crate) indent: String,
    /// The indent unit of its file, if that is another. It then takes on this one's unit and line
    /// endings.
    pub(crate) unit: Option<String>,
}

impl Margin {
    /// That of a value from another text, by its own lines. The shallowest of them is level with the
    /// first if it starts with a closing bracket, and else one unit deeper.
    pub(crate) fn of_given(text: &str) -> Self {
        let (mut lines, mut start) = (Vec::new(), None);
        for (kind, range) in tokens(text).filter(|(kind, _)| *kind != Kind::Space) {
            let closes = matches!(kind, Kind::CloseBrace | Kind::CloseBracket);
            let is_code = kind != Kind::Newline && !kind.is_comment();
            lines.extend(
                start.filter(|_| is_code).map(|start| (&text[start..range.start], !closes)),
            );
            start = (kind == Kind::Newline).then_some(range.end);
        }
        lines.sort_by_key(|(indent, is_item)| (indent.len(), *is_item));
        let (least, is_item) = lines.first().copied().unwrap_or_default();
        let step =
            lines.iter().find_map(|(it, _)| it.strip_prefix(least).filter(|it| !it.is_empty()));
        let (indent, unit) = match step {
            _ if !is_item => (least, step.unwrap_or(DEFAULT_UNIT)),
            Some(step) => least.strip_suffix(step).map_or(("", least), |indent| (indent, step)),
            None => ("", least),
        };
        let unit = if unit.is_empty() { step.unwrap_or(DEFAULT_UNIT) } else { unit };
        Self { indent: indent.to_owned(), unit: Some(unit.to_owned()) }
    }

    /// Lines inside a block comment are the comment's own text, and are not indented.
    pub(crate) fn shift<'t>(&self, text: &'t str, line: &dyn Fn() -> Line) -> Cow<'t, str> {
        if !text.contains(['\n', '\r']) {
            return text.into();
        }
        let (line, mut out, mut starts_line) = (line(), String::with_capacity(text.len()), false);
        for (kind, range) in tokens(text) {
            let mut token = &text[range];
            if starts_line && kind != Kind::Newline {
                out.push_str(&line.indent);
                if kind == Kind::Space {
                    let shared = token.bytes().zip(self.indent.bytes()).take_while(|(a, b)| a == b);
                    token = &token[shared.count()..];
                    while let Some(rest) = self.unit.as_ref().and_then(|it| token.strip_prefix(it))
                    {
                        out.push_str(&line.unit);
                        token = rest;
                    }
                }
            }
            out.push_str(token);
            starts_line = kind == Kind::Newline;
        }
        if self.unit.is_some() { line.ending(&out).into_owned().into() } else { out.into() }
    }
}
