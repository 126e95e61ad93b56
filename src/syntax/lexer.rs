//! Cuts text into tokens, and leaves no byte out.

use std::ops::Range;

use logos::Logos;

use super::Kind;
use super::scalar::scan_string;

/// Private, so that logos's trait is not implemented on a public type.
///
/// Strings and comments are scanned in callbacks: as patterns they would cost a stack frame for
/// each escape in a debug build. Every non-ASCII byte is part of a word, a string or a comment,
/// so tokens end on character boundaries.
#[derive(Logos, Debug, Clone, Copy)]
#[logos(utf8 = false)]
enum Lexeme {
    #[token("{", |_| Kind::OpenBrace)]
    #[token("}", |_| Kind::CloseBrace)]
    #[token("[", |_| Kind::OpenBracket)]
    #[token("]", |_| Kind::CloseBracket)]
    #[token(",", |_| Kind::Comma)]
    #[token(":", |_| Kind::Colon)]
    #[token("true", |_| Kind::True)]
    #[token("false", |_| Kind::False)]
    #[token("null", |_| Kind::Null)]
    #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?", |_| Kind::Number, priority = 3)]
    #[regex(r"[ \t]+", |_| Kind::Space)]
    #[regex(r"\r\n?|\n", |_| Kind::Newline)]
    #[token("\"", string)]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    // Near misses are single tokens, so that `01`, `NaN` and `'a b'` are one error each.
    #[regex(br"[0-9A-Za-z_$+.\-\x80-\xff]+", |_| Kind::Error, priority = 1)]
    #[token("'", single_quoted)]
    Token(Kind),
}

type Scanner<'a> = logos::Lexer<'a, Lexeme>;

fn string(scanner: &mut Scanner<'_>) -> Kind {
    let (len, fault) = scan_string(scanner.remainder());
    scanner.bump(len);
    if fault.is_none() { Kind::String } else { Kind::Error }
}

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

pub(super) struct Lexer<'a>(Scanner<'a>);

impl<'a> Lexer<'a> {
    /// Lexes `text` from the offset `start`.
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let mut scanner = Lexeme::lexer(text.as_bytes());
        scanner.bump(start);
        Self(scanner)
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<Kind> {
        self.0.next().map(|lexeme| lexeme.map_or(Kind::Error, |Lexeme::Token(kind)| kind))
    }

    /// The bytes of the latest token.
    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.0.span()
    }
}

/// The tokens of `text`, for work that needs no structure.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut lexer = Lexer::new(text, 0);
    std::iter::from_fn(move || Some((lexer.next()?, lexer.range())))
}
