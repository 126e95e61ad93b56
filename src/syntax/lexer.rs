//! Cuts text into tokens, and leaves no byte out.

use std::ops::Range;

use logos::Logos;

use super::scalar::scan_string;
use super::{Kind, Tag};

/// Every token that its first byte does not give away. Private, so that logos's trait is not
/// implemented on a public type.
///
/// Comments are scanned in callbacks, and strings by hand: as patterns they would cost a stack
/// frame for each escape in a debug build. Every non-ASCII byte is part of a word, a string or a
/// comment, so tokens end on character boundaries.
#[derive(Logos, Debug, Clone, Copy)]
#[logos(utf8 = false)]
enum Lexeme {
    #[token("true", |_| Kind::True)]
    #[token("false", |_| Kind::False)]
    #[token("null", |_| Kind::Null)]
    #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?", |_| Kind::Number, priority = 3)]
    #[regex(r"[ \t]+", |_| Kind::Space)]
    #[regex(r"\r\n?|\n", |_| Kind::Newline)]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    // Near misses are single tokens, so that `01`, `NaN` and `'a b'` are one error each.
    #[regex(br"[0-9A-Za-z_$+.\-\x80-\xff]+", |_| Kind::Error, priority = 1)]
    #[token("'", single_quoted)]
    Token(Kind),
}

type Scanner<'a> = logos::Lexer<'a, Lexeme>;

fn line_comment(scanner: &mut Scanner<'_>) -> Kind {
    let rest = scanner.remainder();
    scanner.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
    Kind::LineComment
}

fn block_comment(scanner: &mut Scanner<'_>) -> Kind {
    let rest = scanner.remainder();
    let slash = memchr::memchr_iter(b'/', rest).find(|&at| at > 0 && rest[at - 1] == b'*');
    scanner.bump(slash.map_or(rest.len(), |at| at + 1));
    if slash.is_some() { Kind::BlockComment } else { Kind::Error }
}

fn single_quoted(scanner: &mut Scanner<'_>) -> Kind {
    let rest = scanner.remainder();
    if let Some(end) = memchr::memchr3(b'\'', b'\n', b'\r', rest).filter(|&at| rest[at] == b'\'') {
        scanner.bump(end + 1);
    }
    Kind::Error
}

pub(super) struct Lexer<'a> {
    /// It stands at the end of the latest token.
    scanner: Scanner<'a>,
    /// Where the latest token starts.
    start: usize,
    /// Whether the latest string has no escapes.
    is_plain: bool,
}

impl<'a> Lexer<'a> {
    /// Lexes `text` from the offset `start`.
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let mut scanner = Lexeme::lexer(text.as_bytes());
        scanner.bump(start);
        Self { scanner, start, is_plain: false }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Kind> {
        let rest = self.scanner.remainder();
        let first = rest.first()?;
        self.start = self.scanner.span().end;
        let (kind, len) = match first {
            b'{' => (Kind::OpenBrace, 1),
            b'}' => (Kind::CloseBrace, 1),
            b'[' => (Kind::OpenBracket, 1),
            b']' => (Kind::CloseBracket, 1),
            b',' => (Kind::Comma, 1),
            b':' => (Kind::Colon, 1),
            b'"' => {
                let scan = scan_string(&rest[1..]);
                self.is_plain = scan.is_plain;
                (if scan.fault.is_none() { Kind::String } else { Kind::Error }, 1 + scan.len)
            }
            _ => return Some(self.scanner.next()?.map_or(Kind::Error, |Lexeme::Token(kind)| kind)),
        };
        self.scanner.bump(len);
        Some(kind)
    }

    /// The next token that is not trivia.
    #[inline(always)]
    pub(super) fn next_significant(&mut self) -> Option<Kind> {
        loop {
            // Half of a map's tokens are white space, which is stepped over without being lexed.
            let is_space = |byte: &&u8| matches!(byte, b' ' | b'\t' | b'\n' | b'\r');
            self.scanner.bump(self.scanner.remainder().iter().take_while(is_space).count());
            match self.next() {
                Some(kind) if kind.is_comment() => {}
                next => return next,
            }
        }
    }

    /// The tag of the latest token, which is a string.
    #[inline]
    pub(super) fn tag(&self) -> Tag {
        if self.is_plain {
            Tag::of(&self.scanner.source()[self.start + 1..self.scanner.span().end - 1])
        } else {
            Tag::UNKNOWN
        }
    }

    /// The bytes of the latest token.
    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.scanner.span().end
    }
}

/// The tokens of `text`, for work that needs no structure.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || Some((lexer.next()?, lexer.range())))
}
