//! Finds the tokens of 64 bytes at once, with no branch that depends on the text.
//!
//! It knows only what most of a map is made of: space, punctuation, strings with no escapes, and
//! numbers with no exponent. It stops short of anything else, valid or not, and leaves that to the
//! lexer. In each mask here, bit `n` stands for byte `n`.
//!
//! It stands beside logos because it saves about a third of a whole save of one edit.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

pub(super) const LEN: usize = 64;

/// The whole tokens that a block starts with.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Block {
    /// The first byte of each.
    pub(super) starts: u64,
    /// The last byte of each.
    pub(super) ends: u64,
    /// Whether they stop at something that another block would not know either.
    pub(super) is_cut_short: bool,
}

impl Block {
    /// `text` starts between two tokens. No token is found in one that is shorter than a block.
    #[inline(always)]
    pub(super) fn read(simd: impl Simd, text: &[u8]) -> Self {
        let Some(bytes) = text.first_chunk::<LEN>() else { return Self::default() };
        let bytes = u8x64::load_array_ref(simd, bytes);
        let quotes = bytes.simd_eq(b'"').to_bitmask();
        let strings = from_odd_to_even(quotes);

        // One bit tells a square bracket from a curly one.
        let curly = bytes | 0x20;
        let brackets = curly.simd_eq(b'{') | curly.simd_eq(b'}');
        let punctuation = (brackets | bytes.simd_eq(b',') | bytes.simd_eq(b':')).to_bitmask();
        let line_ends = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r');
        let space = (line_ends | bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')).to_bitmask();
        let not_plain = (bytes.simd_lt(b' ') | bytes.simd_eq(b'\\')).to_bitmask();

        let punctuation = punctuation & !strings;
        let digits = (bytes - b'0').simd_lt(10).to_bitmask() & !strings;
        let zeros = bytes.simd_eq(b'0').to_bitmask() & !strings;
        let signs = bytes.simd_eq(b'-').to_bitmask() & !strings;
        let points = bytes.simd_eq(b'.').to_bitmask() & !strings;
        let numbers = digits | signs | points;

        let unknown = !(strings | quotes | punctuation | space | numbers)
            | (strings & not_plain)
            | misspelled(digits, zeros, signs, points);
        let known = !unknown & unknown.wrapping_sub(1);

        // A number has ended only if the byte after it is known.
        let ends =
            (punctuation | (quotes & !strings)) & known | (numbers & (known & !numbers) >> 1);
        let whole = u64::MAX.checked_shr(ends.leading_zeros()).unwrap_or(0);
        let starts = (punctuation | (quotes & strings) | (numbers & !(numbers << 1))) & whole;
        Self { starts, ends, is_cut_short: unknown != 0 }
    }
}

/// From each odd bit that is set up to the next one: each string, less its closing quote.
#[inline(always)]
fn from_odd_to_even(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |mask, shift| mask ^ mask << shift)
}

/// Where a run of these characters ceases to be the start of a number.
#[inline(always)]
fn misspelled(digits: u64, zeros: u64, signs: u64, points: u64) -> u64 {
    let continuing = (digits | signs | points) << 1;
    let leading_zeros = zeros & (!continuing | signs << 1);
    // The carry runs through the digits of a fraction, and lands on the byte after them.
    let after_fractions = digits.wrapping_add(points << 1) & !digits;
    (signs & continuing)
        | ((signs | points) << 1 & !digits)
        | (leading_zeros << 1 & digits)
        | (points & (!continuing | after_fractions))
}
