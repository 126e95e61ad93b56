//! Scans and decodes single strings, numbers and words.

use std::borrow::Cow;

/// Times a byte, this is eight of it.
const ONES: u64 = u64::from_le_bytes([1; 8]);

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
///
/// Tests eight bytes at once. Most strings are keys, too short to repay a call to `memchr`.
#[inline]
fn plain_run(bytes: &[u8]) -> usize {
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
        [b'"', rest @ ..] => &text[..1 + scan_string(rest).0],
        bytes => &text[..bytes.iter().take_while(in_word).count()],
    }
}

/// The nearest `f64` to the valid scalar that `text` starts with, if that is a number.
#[inline(always)]
pub(crate) fn number_at(text: &[u8]) -> Option<f64> {
    short_decimal(text).or_else(|| any_number(text))
}

#[inline(never)]
fn any_number(text: &[u8]) -> Option<f64> {
    matches!(text[0], b'-' | b'0'..=b'9')
        .then(|| fast_float2::parse_partial(text).ok())?
        .map(|(number, _)| number)
}

/// A number of under eight characters after its sign, with no exponent, as most in a map are. Its
/// digits and its power of ten are both exact, so their quotient is the nearest `f64`.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<f64> {
    const POWERS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let is_negative = *text.first()? == b'-';
    let word = u64::from_le_bytes(*text[usize::from(is_negative)..].first_chunk()?);
    let digits_in = |word: u64| {
        let values = word ^ (ONES * 0x30);
        ((values | values.wrapping_add(ONES * 0x76)) & (ONES * 0x80)).trailing_zeros() / 8
    };
    let whole = digits_in(word);
    if whole == 0 || whole == 8 {
        return None;
    }
    // The point is taken out, and the digits after it move up.
    let has_point = (word >> (8 * whole)) as u8 == b'.';
    let before_point = (1 << (8 * whole)) - 1;
    let word = if has_point { (word & before_point) | (word >> 8 & !before_point) } else { word };
    let len = digits_in(word);
    if matches!((word >> (8 * len)) as u8, 0 | b'e' | b'E') {
        return None;
    }
    // Neighbours are summed up in twos, in fours, and at last all eight.
    let digits = (word & (ONES * 0x0f)) << (64 - 8 * len);
    let twos = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let all = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32;
    let size = f64::from(all) / POWERS[(len - whole) as usize];
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The meaning of the valid string that `text` starts with. A lone surrogate reads as U+FFFD.
#[inline(always)]
pub(crate) fn string_at(text: &str) -> Cow<'_, str> {
    let end = 1 + plain_run(&text.as_bytes()[1..]);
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
