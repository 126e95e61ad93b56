//! The habit of escapes: characters outside ASCII only ever as `\u` escapes.

use std::borrow::Cow;
use std::fmt::Write;

use super::precedents::Precedents;
use crate::syntax::{Kind, unescape};
use crate::value::Member;

/// So much of the start of the text is looked at, besides the place's surroundings.
const SAMPLE_BYTES: usize = 16 * 1024;

/// How a file writes a character outside ASCII.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    None,
    LowerCase,
    UpperCase,
}

impl Escapes {
    pub(super) fn of(precedents: &Precedents<'_, '_>) -> Self {
        let buffer = &precedents.place.source.buffer;
        let sample = buffer.slice(0..buffer.floor(SAMPLE_BYTES));
        let sampled = crate::syntax::tokens(&sample).filter(|(kind, _)| *kind == Kind::String);
        let near = precedents
            .surroundings()
            .iter()
            .map(|(it, _)| it)
            .filter(|it| it.value.start() >= sample.len());
        let near = near.flat_map(|it| {
            let value = (it.value.kind() == Kind::String).then(|| it.value.spelling());
            it.member.map(Member::key_spelling).into_iter().chain(value)
        });
        let mut units = Vec::new();
        for spelling in sampled.map(|(_, range)| &sample[range]).chain(near) {
            if !spelling.is_ascii() {
                return Self::None;
            }
            let escapes = spelling.split("\\\\").flat_map(|part| part.split("\\u").skip(1));
            units.extend(escapes.filter_map(|rest| rest.get(..4)).filter(|unit| *unit >= "0080"));
        }
        match units.iter().any(|unit| unit.contains(|c: char| c.is_ascii_uppercase())) {
            _ if units.len() < 2 => Self::None,
            true => Self::UpperCase,
            false => Self::LowerCase,
        }
    }

    /// A quoted string in this habit.
    pub(super) fn apply(self, spelling: Cow<'_, str>) -> Cow<'_, str> {
        if self == Self::None {
            return spelling;
        }
        let mut out = String::with_capacity(spelling.len());
        for unit in spelling.encode_utf16() {
            let _infallible = match (u8::try_from(unit).ok().filter(u8::is_ascii), self) {
                (Some(byte), _) => out.write_char(byte.into()),
                (None, Self::UpperCase) => write!(out, "\\u{unit:04X}"),
                (None, _) => write!(out, "\\u{unit:04x}"),
            };
        }
        out.into()
    }
}

/// A string with only the escapes it needs. One with a lone surrogate has no other spelling.
pub(super) fn respell(spelling: &str) -> Cow<'_, str> {
    match spelling.contains('\\').then(|| unescape(spelling)) {
        Some(Ok(text)) => Cow::Owned(quote(&text)),
        _ => Cow::Borrowed(spelling),
    }
}

pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
