//! UTF-8, and UTF-16 with a byte order mark. The mark stays in the text, so it is written back.

use std::borrow::Cow;

use crate::diagnostic::{Code, Diagnostic, Error};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub(crate) fn decode(bytes: Vec<u8>) -> Result<(String, Self), Error> {
        match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                Err(refused("the file is UTF-32, not UTF-8 or UTF-16").into())
            }
            [.., 0, 0, 0, 0] => Err(zeroed().into()),
            [0xff, 0xfe, ..] => Ok((utf16(&bytes, u16::from_le_bytes)?, Self::Utf16Le)),
            [0xfe, 0xff, ..] => Ok((utf16(&bytes, u16::from_be_bytes)?, Self::Utf16Be)),
            [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => {
                Err(refused("the file is not UTF-8: it looks like UTF-16 with no byte order mark")
                    .into())
            }
            _ => Ok((utf8(bytes)?, Self::Utf8)),
        }
    }

    pub(crate) fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn refused(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Encoding, message).with_hint("save it as UTF-8")
}

fn cut_off() -> Diagnostic {
    Diagnostic::new(Code::CutOff, "the file ends inside a character")
        .with_hint("the file may be cut off: restore it from version control or a backup")
}

/// A power cut can leave a file its length and not its bytes.
fn zeroed() -> Diagnostic {
    Diagnostic::new(Code::CutOff, "the file ends in zero bytes, and not in text")
        .with_hint("a crash may have cut it off: restore it from version control or a backup")
}

/// Places `found` at the end of the text that could be decoded.
fn after(mut decoded: String, found: Diagnostic) -> Error {
    let start = decoded.len();
    decoded.push(char::REPLACEMENT_CHARACTER);
    Error::from(found.at(start..decoded.len())).located(&decoded)
}

fn utf8(bytes: Vec<u8>) -> Result<String, Error> {
    String::from_utf8(bytes).map_err(|error| {
        let (valid, is_cut_off) =
            (error.utf8_error().valid_up_to(), error.utf8_error().error_len().is_none());
        let mut bytes = error.into_bytes();
        let message = format!(
            "the file is not UTF-8: the byte 0x{:02X} may be of a legacy code page",
            bytes[valid]
        );
        bytes.truncate(valid);
        after(
            String::from_utf8(bytes).unwrap_or_default(),
            if is_cut_off { cut_off() } else { refused(message) },
        )
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let mut characters = char::decode_utf16(pairs.iter().copied().map(unit));
    while let Some(decoded) = characters.next() {
        match decoded {
            Ok(c) => text.push(c),
            Err(half) if half.unpaired_surrogate() < 0xdc00 && characters.next().is_none() => {
                return Err(after(text, cut_off()));
            }
            Err(_) => {
                let message = "the file is not valid UTF-16: half of a surrogate pair stands alone";
                return Err(after(text, refused(message)));
            }
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(after(text, cut_off())) }
}
