//! The one count of lines and columns. A line ends in LF, CRLF or CR.

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Passes over a text in pieces, which may part a CRLF, and knows where it has come to.
#[derive(Debug, Clone, Default)]
pub(crate) struct LineCounter {
    /// How many bytes it has passed.
    pub(crate) offset: usize,
    /// How many lines have ended.
    pub(crate) line: usize,
    /// Where the current line starts, after any byte order mark.
    pub(crate) line_start: usize,
    /// The characters on the current line so far.
    pub(crate) characters: usize,
    /// The same in UTF-16 code units.
    pub(crate) utf16_units: usize,
    last_byte: Option<u8>,
}

impl LineCounter {
    pub(crate) fn pass(&mut self, piece: &str) {
        let Some(last_byte) = piece.bytes().next_back() else { return };
        self.offset += piece.len();
        let unread = match self.last_byte.replace(last_byte) {
            None => piece.strip_prefix(BYTE_ORDER_MARK),
            Some(b'\r') => piece.strip_prefix('\n'),
            Some(_) => None,
        };
        let mut rest = unread.unwrap_or(piece);
        let bytes = rest.as_bytes();
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', bytes) {
            let lone_returns =
                memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
            self.line += memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count();
            rest = &rest[last_end + 1..];
        }
        if rest.len() < piece.len() {
            (self.line_start, self.characters, self.utf16_units) = (self.offset - rest.len(), 0, 0);
        }
        self.characters += rest.chars().count();
        self.utf16_units += if rest.is_ascii() { rest.len() } else { rest.encode_utf16().count() };
    }
}

/// The first line ending in a text.
pub(crate) fn newline_in(text: &str) -> Option<&'static str> {
    let rest = &text[memchr::memchr2(b'\n', b'\r', text.as_bytes())?..];
    ["\r\n", "\r", "\n"].into_iter().find(|newline| rest.starts_with(newline))
}

/// A text with this line ending in place of each of its own.
pub(crate) fn with_newline(text: &str, newline: &str) -> String {
    text.replace("\r\n", "\n").replace(['\n', '\r'], newline)
}

/// The nearest character boundary at or before `offset`.
pub(crate) fn char_floor(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_ends_at_one_place_wherever_it_is_parted() {
        let text = "\u{feff}a\r\n\rb\n\r\né\u{feff}🌊";
        for (cut, _) in text.char_indices() {
            let mut counter = LineCounter::default();
            [&text[..cut], "", &text[cut..]].into_iter().for_each(|piece| counter.pass(piece));
            let LineCounter { line, line_start, characters, utf16_units, .. } = counter;
            assert_eq!([line, line_start, characters, utf16_units], [4, 11, 3, 4], "at {cut}");
        }
    }
}
