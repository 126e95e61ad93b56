//! Scans and decodes single strings, numbers and words.

use std::borrow::Cow;

/// What is wrong with a string. Offsets count from after the opening quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StringFault {
    Unclosed,
    Control(usize),
    Escape(usize),
}

/// Of what follows an opening quote: how many bytes belong to the string, and the first thing that
/// is wrong with it. An unclosed one ends with its line.
#[inline]
pub(super) fn scan_string(bytes: &[u8]) -> (usize, Option<StringFault>) {
    let (mut at, mut fault) = (0, None);
    loop {
        at += plain_run(&bytes[at..]);
        match &bytes[at..] {
            [b'"', ..] => return (at + 1, fault),
            [] | [b'\n' | b'\r', ..] => return (at, Some(StringFault::Unclosed)),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => at += 2,
            [b'\\', b'u', rest @ ..] if hex_unit(rest).is_some() => at += 6,
            [byte, ..] => {
                let found = if *byte == b'\\' { StringFault::Escape } else { StringFault::Control };
                fault.get_or_insert(found(at));
                at += 1;
            }
        }
    }
}

/// How many leading bytes are no quote, backslash or control character.
#[inline]
fn plain_run(bytes: &[u8]) -> usize {
    bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).unwrap_or(bytes.len())
}

fn hex_unit(bytes: &[u8]) -> Option<u16> {
    let digits: &[u8; 4] = bytes.first_chunk()?;
    digits.iter().try_fold(0, |unit, &b| Some(unit << 4 | char::from(b).to_digit(16)? as u16))
}

/// The spelling of the valid scalar that `text` starts with.
#[inline]
pub(crate) fn scalar_at(text: &str) -> &str {
    let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
    match text.as_bytes() {
        [b'"', rest @ ..] => &text[..1 + scan_string(rest).0],
        bytes => &text[..bytes.iter().take_while(in_word).count()],
    }
}

/// The nearest `f64` to the valid scalar that `text` starts with, if that is a number.
#[inline]
pub(crate) fn number_at(text: &[u8]) -> Option<f64> {
    let is_number = matches!(text.first()?, b'-' | b'0'..=b'9');
    is_number.then(|| fast_float2::parse_partial(text).ok())?.map(|(number, _)| number)
}

/// The meaning of the valid string that `text` starts with. A lone surrogate reads as U+FFFD.
#[inline(always)]
pub(crate) fn string_at(text: &str) -> Cow<'_, str> {
    let end = 1 + memchr::memchr2(b'"', b'\\', &text.as_bytes()[1..]).unwrap_or(0);
    if text.as_bytes()[end] == b'"' { text[1..end].into() } else { escaped_string_at(text).into() }
}

#[cold]
fn escaped_string_at(text: &str) -> String {
    unescape(scalar_at(text)).unwrap_or_else(|lossy| lossy)
}

/// Decodes a valid, quoted string. `Err` holds the nearest text to one with a lone surrogate.
pub(crate) fn unescape(spelling: &str) -> Result<String, String> {
    let mut rest = &spelling[1..spelling.len() - 1];
    let (mut text, mut exact) = (String::with_capacity(rest.len()), true);
    while let Some(backslash) = rest.find('\\') {
        text.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let units = std::iter::from_fn(|| {
            let (unit, len) = match rest.strip_prefix('\\')?.as_bytes() {
                [b'u', digits @ ..] => (hex_unit(digits)?, 6),
                [b'b', ..] => (0x8, 2),
                [b't', ..] => (0x9, 2),
                [b'n', ..] => (0xa, 2),
                [b'f', ..] => (0xc, 2),
                [b'r', ..] => (0xd, 2),
                other => (u16::from(*other.first()?), 2),
            };
            rest = &rest[len..];
            Some(unit)
        });
        for decoded in char::decode_utf16(units) {
            exact &= decoded.is_ok();
            text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
    }
    text.push_str(rest);
    if exact { Ok(text) } else { Err(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_of_any_length_reads_as_the_nearest_whatever_follows_it() {
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [whole, fraction] = [(); 2].map(|()| dice.u64(..) % 10_u64.pow(dice.u32(..10)));
            let (sign, width) = (["", "-"][dice.usize(..2)], dice.usize(..8));
            let fraction = ["", &format!(".{fraction:0width$}")][dice.usize(..2)].to_owned();
            let number =
                format!("{sign}{whole}{fraction}{}", ["", "", "e2", "E-1"][dice.usize(..4)]);
            let text = [&*number, ["", ",1.5,2,3,4", "]/*é.5*/ ", "/*1234567*/"][dice.usize(..4)]]
                .concat();
            let read = number_at(text.as_bytes()).map(f64::to_bits);
            assert_eq!(read, number.parse().ok().map(f64::to_bits), "{text}");
        }
        assert_eq!(
            ["\"1234567\"", "true,123", "[1.5, 22]"].map(|it| number_at(it.as_bytes())),
            [None; 3]
        );
    }

    #[test]
    fn escapes_decode_and_a_lone_surrogate_is_told_apart() {
        let spelling = r#""a\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00z""#;
        assert_eq!(unescape(spelling), Ok("a\"\\/\u{8}\u{c}\n\r\té😀z".to_owned()));
        assert_eq!(unescape(r#""\ud83d\n""#), Err("\u{fffd}\n".to_owned()));
    }
}
