//! The habit of escapes: characters that a file only ever writes as one.
//!
//! Some programs escape all that is outside ASCII, some the signs of HTML, and some `/`.

use std::borrow::Cow;

use super::place::Place;
use crate::syntax::{Kind, tokens, unescape};

/// So much of the start of the text is looked at, and so much on each side of the place.
const SAMPLE_BYTES: usize = 8 * 1024;

/// The characters that go together, but for those outside ASCII.
const HTML: &str = "<>&'=";

/// Which characters a file writes as escapes though it need not.
#[derive(Debug, Clone, Default)]
pub(super) struct Escapes {
    outside_ascii: bool,
    signs: String,
    is_upper_case: bool,
}

/// Whether a file might have a habit for some character of a string.
pub(super) fn may_apply(spelling: &str) -> bool {
    spelling.contains(|c: char| !c.is_ascii() || c == '/' || HTML.contains(c))
}

impl Escapes {
    pub(super) fn of(place: &Place<'_>) -> Self {
        let buffer = &place.source.buffer;
        let head = 0..buffer.floor(SAMPLE_BYTES);
        let near = place.text_near(SAMPLE_BYTES);
        let samples = [head.clone(), near.start.max(head.end)..near.end.max(head.end)];
        let has_escape =
            |range: &_| buffer.chunks(Clone::clone(range)).any(|chunk| chunk.contains('\\'));
        if !samples.iter().any(has_escape) {
            return Self::default();
        }
        let samples = match samples {
            [head, near] if head.end == near.start => vec![buffer.slice(0..near.end)],
            apart => apart.map(|range| buffer.slice(range)).to_vec(),
        };
        let strings = samples.iter().flat_map(|text| {
            tokens(text).filter(|(kind, _)| *kind == Kind::String).map(|(_, range)| &text[range])
        });
        Self::shown_by(strings.collect())
    }

    fn shown_by(strings: Vec<&str>) -> Self {
        let parts = || strings.iter().flat_map(|spelling| spelling.split("\\\\"));
        let units =
            parts().flat_map(|part| part.split("\\u").skip(1)).filter_map(|rest| rest.get(..4));
        let units: Vec<&str> = units.collect();
        let escaped = |is_it: &dyn Fn(u32) -> bool| {
            units.iter().filter(|unit| u32::from_str_radix(unit, 16).is_ok_and(is_it)).count()
        };
        let is_raw = |sign: char| parts().any(|part| part.replace("\\/", "").contains(sign));
        let is_html = escaped(&|unit| HTML.chars().any(|sign| u32::from(sign) == unit)) >= 2;
        let has_slashes = parts().flat_map(|part| part.matches("\\/")).count() >= 2;
        let shown =
            HTML.chars().filter(|sign| is_html && escaped(&|unit| unit == u32::from(*sign)) > 0);
        Self {
            outside_ascii: escaped(&|unit| unit > 0x7f) >= 2 && parts().all(str::is_ascii),
            signs: shown.chain(has_slashes.then_some('/')).filter(|sign| !is_raw(*sign)).collect(),
            is_upper_case: units.iter().any(|unit| unit.contains(|c: char| c.is_ascii_uppercase())),
        }
    }

    /// A quoted string in this habit.
    pub(super) fn apply<'s>(&self, spelling: Cow<'s, str>) -> Cow<'s, str> {
        let is_escaped = |c: char| self.signs.contains(c) || (self.outside_ascii && !c.is_ascii());
        if !spelling.contains(is_escaped) {
            return spelling;
        }
        let escape = |unit: &u16| match self.is_upper_case {
            true => format!("\\u{unit:04X}"),
            false => format!("\\u{unit:04x}"),
        };
        // A string with a lone surrogate comes as it was spelled.
        let is_spelled = unescape(&spelling).is_err();
        let mut out = String::with_capacity(spelling.len());
        for c in spelling.chars() {
            match c {
                _ if !is_escaped(c) || (c == '/' && is_spelled) => out.push(c),
                '/' => out.push_str("\\/"),
                _ => out.extend(c.encode_utf16(&mut [0; 2]).iter().map(escape)),
            }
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
