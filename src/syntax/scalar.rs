//! Scans and decodes single strings, numbers and words.

use std::borrow::Cow;

/// What is wrong with a string. Offsets count from after the opening quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StringFault {
    Unclosed,
    Control(usize),
    Escape(usize),
}

/// What follows an opening quote.
pub(super) struct Scan {
    /// How many bytes belong to the string. An unclosed one ends with its line.
    pub(super) len: usize,
    /// Whether the bytes between its quotes are its meaning.
    pub(super) is_plain: bool,
    /// The first thing that is wrong with it.
    pub(super) fault: Option<StringFault>,
}

#[inline(always)]
pub(super) fn scan_string(bytes: &[u8]) -> Scan {
    let at = plain_run(bytes);
    if bytes.get(at) == Some(&b'"') {
        return Scan { len: at + 1, is_plain: true, fault: None };
    }
    let (len, fault) = scan_escapes(bytes, at);
    Scan { len, is_plain: false, fault }
}

fn scan_escapes(bytes: &[u8], mut at: usize) -> (usize, Option<StringFault>) {
    let mut fault = None;
    loop {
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
        at += plain_run(&bytes[at..]);
    }
}

/// How many leading bytes are no quote, backslash or control character.
///
/// Tests eight bytes at once. Most strings are keys, too short to repay a call to `memchr`.
#[inline]
fn plain_run(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);

    let mut at = 0;
    while let Some(chunk) = bytes[at..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let stops = (equal(word, b'"') | equal(word, b'\\') | below(word, b' ')) & (ONES * 0x80);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + bytes[at..].iter().take_while(|&&b| b != b'"' && b != b'\\' && b >= b' ').count()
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
        [b'"', rest @ ..] => &text[..1 + scan_string(rest).len],
        bytes => &text[..bytes.iter().take_while(in_word).count()],
    }
}

/// The nearest `f64` to the valid scalar that `text` starts with, if that is a number.
#[inline]
pub(crate) fn number_at(text: &str) -> Option<f64> {
    let bytes = text.as_bytes();
    matches!(bytes[0], b'-' | b'0'..=b'9')
        .then(|| fast_float2::parse_partial(bytes).ok())?
        .map(|(number, _)| number)
}

/// The meaning of the valid string that `text` starts with. A lone surrogate reads as U+FFFD.
#[inline]
pub(crate) fn string_at(text: &str) -> Cow<'_, str> {
    let Scan { len, is_plain, .. } = scan_string(&text.as_bytes()[1..]);
    if is_plain {
        Cow::Borrowed(&text[1..len])
    } else {
        Cow::Owned(unescape(&text[..=len]).unwrap_or_else(|lossy| lossy))
    }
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
    fn a_run_stops_at_the_same_bytes_wherever_they_fall_in_a_word() {
        for byte in 0..=u8::MAX {
            for at in 0..20 {
                let mut bytes = [0xe9; 20];
                bytes[at] = byte;
                let stops = byte < 0x20 || byte == b'"' || byte == b'\\';
                assert_eq!(plain_run(&bytes), if stops { at } else { 20 }, "{byte} at {at}");
            }
        }
    }

    #[test]
    fn escapes_decode_and_a_lone_surrogate_is_told_apart() {
        let spelling = r#""a\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00z""#;
        assert_eq!(unescape(spelling), Ok("a\"\\/\u{8}\u{c}\n\r\té😀z".to_owned()));
        assert_eq!(unescape(r#""\ud83d\n""#), Err("\u{fffd}\n".to_owned()));
    }
}
