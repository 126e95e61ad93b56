//! Cuts text into tokens, and leaves no byte out.
//!
//! logos is the lexer, and its patterns below say what every token is. The parser also takes plain
//! stretches a [`Block`] at a time, which is only a shortcut: tests hold it to the same tokens.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use logos::Logos;

use super::block::{self, Block};
use super::scalar::scan_string;
use super::{Kind, Tag};

/// Private, so that logos's trait is not implemented on a public type.
///
/// Comments and strings are scanned in callbacks: as patterns they would cost a stack frame for
/// each escape in a debug build. Every non-ASCII byte is part of a word, a string or a comment, so
/// tokens end on character boundaries.
#[derive(Logos, Debug, Clone, Copy)]
#[logos(utf8 = false)]
enum Lexeme {
    #[token("{", |_| Kind::OpenBrace)]
    #[token("}", |_| Kind::CloseBrace)]
    #[token("[", |_| Kind::OpenBracket)]
    #[token("]", |_| Kind::CloseBracket)]
    #[token(",", |_| Kind::Comma)]
    #[token(":", |_| Kind::Colon)]
    #[token("\"", string)]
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

/// The kind of a token that a [`Block`] found, by its first byte.
const BY_FIRST_BYTE: [Kind; 256] = {
    let mut kinds = [Kind::Number; 256];
    kinds[b'{' as usize] = Kind::OpenBrace;
    kinds[b'}' as usize] = Kind::CloseBrace;
    kinds[b'[' as usize] = Kind::OpenBracket;
    kinds[b']' as usize] = Kind::CloseBracket;
    kinds[b',' as usize] = Kind::Comma;
    kinds[b':' as usize] = Kind::Colon;
    kinds[b'"' as usize] = Kind::String;
    kinds
};

/// The tokens of `text`, for work that needs no structure.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    tokens_of(text.as_bytes())
}

/// Where the comments of `text` are.
pub(crate) fn comments_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let all = tokens(if text.contains('/') { text } else { "" });
    all.filter(|(kind, _)| kind.is_comment()).map(|(_, range)| range)
}

fn tokens_of(text: &[u8]) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let lexemes = Lexeme::lexer(text).spanned();
    lexemes.map(|(lexeme, range)| (lexeme.map_or(Kind::Error, |Lexeme::Token(kind)| kind), range))
}

/// The tokens that are not trivia. They are found a batch at a time: those of a [`Block`], or else
/// a single one.
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    /// Where the latest token starts.
    start: usize,
    /// The offset that the masks of `block` count from. Its `starts` are the tokens still to come.
    base: usize,
    block: Block,
    /// The block after the batch. It is read early, so that the processor need not wait for it.
    ahead: Block,
    /// From the end of the token before the batch to the end of its last.
    batch: Range<usize>,
    /// Whether the batch's strings have no escapes.
    is_plain: bool,
    level: Level,
}

impl<'a> Lexer<'a> {
    /// Lexes `text` from the offset `start`.
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let (text, block, level) = (text.as_bytes(), Block::default(), Level::new());
        Self {
            text,
            start,
            base: start,
            block,
            ahead: block,
            batch: start..start,
            is_plain: false,
            level,
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Kind> {
        if self.block.starts == 0 { self.next_batch() } else { Some(self.next_of_block()) }
    }

    #[inline(always)]
    fn next_of_block(&mut self) -> Kind {
        self.start = self.base + self.block.starts.trailing_zeros() as usize;
        self.block.starts &= self.block.starts - 1;
        BY_FIRST_BYTE[usize::from(self.text[self.start])]
    }

    #[inline(never)]
    fn next_batch(&mut self) -> Option<Kind> {
        dispatch!(self.level, simd => self.next_batch_with(simd))
    }

    /// Is compiled once for each instruction set, so what it calls with `simd` has to be inlined.
    #[inline(always)]
    fn next_batch_with(&mut self, simd: impl Simd) -> Option<Kind> {
        (self.base, self.batch.start, self.block) = (self.batch.end, self.batch.end, self.ahead);
        let first = if self.block.starts == 0 {
            self.next_alone()
        } else {
            self.batch.end += block::LEN - self.block.ends.leading_zeros() as usize;
            self.is_plain = true;
            Some(self.next_of_block())
        };
        self.ahead = match self.block.is_cut_short {
            true => Block::default(),
            false => Block::read(simd, &self.text[self.batch.end..]),
        };
        first
    }

    #[inline(never)]
    fn next_alone(&mut self) -> Option<Kind> {
        let (from, rest) = (self.batch.end, &self.text[self.batch.end..]);
        let found = tokens_of(rest).find(|(kind, _)| !kind.is_trivia());
        let range = found.as_ref().map_or(rest.len()..rest.len(), |(_, range)| range.clone());
        (self.block, self.is_plain) = (Block::default(), !rest[range.clone()].contains(&b'\\'));
        (self.base, self.start) = (from + range.start, from + range.start);
        self.batch.end = from + range.end;
        found.map(|(kind, _)| kind)
    }

    /// The tag of the latest token, which is a string.
    #[inline(always)]
    pub(super) fn tag(&self) -> Tag {
        let Range { start, end } = self.range();
        if self.is_plain { Tag::of(&self.text[start + 1..end - 1]) } else { Tag::UNKNOWN }
    }

    /// The bytes of the latest token.
    #[inline(always)]
    pub(super) fn range(&self) -> Range<usize> {
        match self.block.ends >> (self.start - self.base) {
            0 => self.start..self.batch.end,
            later => self.start..self.start + later.trailing_zeros() as usize + 1,
        }
    }

    /// Where the token before the latest ends.
    pub(super) fn previous_end(&self) -> usize {
        match self.block.ends & ((1 << (self.start - self.base)) - 1) {
            0 => self.batch.start,
            earlier => self.base + block::LEN - earlier.leading_zeros() as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails unless lexing in batches gives what lexing token by token does.
    fn assert_agree(text: &str) {
        for level in [Level::new(), Level::baseline()] {
            assert_agrees(Lexer { level, ..Lexer::new(text, 0) }, text);
        }
    }

    fn assert_agrees(mut lexer: Lexer<'_>, text: &str) {
        let mut previous_end = 0;
        for (kind, range) in tokens(text).filter(|(kind, _)| !kind.is_trivia()) {
            let found = (lexer.next(), lexer.range(), lexer.previous_end());
            assert_eq!(found, (Some(kind), range.clone(), previous_end), "{text:?}");
            if kind == Kind::String {
                let key = &text.as_bytes()[range.start + 1..range.end - 1];
                let tag = if key.contains(&b'\\') { Tag::UNKNOWN } else { Tag::of(key) };
                assert_eq!(lexer.tag(), tag, "{text:?}");
            }
            previous_end = range.end;
        }
        assert_eq!((lexer.next(), lexer.previous_end()), (None, previous_end), "{text:?}");
    }

    #[test]
    fn a_block_finds_every_token_of_a_plain_line() {
        let line = format!("{:64}", r#"{"a b": [-0.50,0, 10],"é":"//"}"#);
        let block = dispatch!(Level::new(), simd => Block::read(simd, line.as_bytes()));
        assert_eq!([block.starts, block.ends].map(u64::count_ones), [15; 2]);
        assert!(!block.is_cut_short);
    }

    #[test]
    fn blocks_agree_on_every_short_word_wherever_it_falls() {
        const LETTERS: [char; 7] = ['0', '1', '-', '.', 'e', ' ', '"'];
        for number in 0..LETTERS.len().pow(5) {
            let letter = |place| LETTERS[number / LETTERS.len().pow(place) % LETTERS.len()];
            let word: String = (0..5).map(letter).collect();
            for indent in [0, 58, 59, 60, 61, 62] {
                assert_agree(&format!("[{:indent$}{word:70}", ""));
            }
        }
    }

    #[test]
    fn blocks_agree_on_every_character_in_and_around_a_token() {
        for character in ('\0'..='\u{17f}').chain(['\u{feff}']) {
            assert_agree(&format!("[{character}1{character}, \"a{character}b\", 2{:64}", ""));
            assert_agree(&format!("[1{character}2, {:64}", ""));
            assert_agree(&format!("[\"a{character}b\", 2{:64}", ""));
        }
    }

    #[test]
    fn blocks_agree_on_any_run_of_tokens() {
        let common = ["{", "}", "[", "]", ",", ":", " ", "\r\n", "\t", "\"k é\"", "-1.50 ", "0,"];
        let rare = ["true", "// \"\n", "/* \" */", "\"\\\"\"", "\"", "1e5", "-", ".", "07", "'"];
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let piece = |_| match dice.usize(..12) {
                0 => rare[dice.usize(..rare.len())],
                _ => common[dice.usize(..common.len())],
            };
            assert_agree(&(0..120).map(piece).collect::<String>());
        }
    }
}
