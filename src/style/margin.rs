//! Indents a moved or copied value for its new line.

use std::borrow::Cow;

use super::Line;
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
