//! A text in which a splice moves no bytes.
//!
//! Each byte has an *address* that never changes: its place in the source, or after that in the
//! order in which bytes were added. Its *offset* is where it stands in the text now. The outline
//! holds addresses, so an edit leaves the rest of it true.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::pieces::Pieces;

/// The largest text, so that offsets fit in 32 bits with room for edits.
pub(crate) const MAX_BYTES: usize = 1 << 30;

#[derive(Debug, Clone)]
pub(crate) struct Buffer {
    source: Arc<String>,
    added: String,
    pieces: Pieces,
    /// The address from which the text is fresh.
    settled: usize,
}

impl Buffer {
    /// Addresses stay below this, which leaves the outline a bit of each word for itself.
    pub(crate) const ADDRESSES: usize = 1 << 31;

    /// `source` is at most `MAX_BYTES` long.
    pub(crate) fn new(source: Arc<String>) -> Self {
        let len = source.len();
        Self { pieces: Pieces::new(len as u32), source, added: String::new(), settled: len }
    }

    pub(crate) fn len(&self) -> usize {
        self.pieces.len()
    }

    /// How many bytes are kept that are no longer in the text.
    pub(crate) fn waste(&self) -> usize {
        self.source.len() + self.added.len() - self.len()
    }

    /// The bytes from an address on. They are the text as far as the end of the token there.
    #[inline]
    pub(crate) fn at(&self, address: u32) -> &str {
        match (address as usize).checked_sub(self.source.len()) {
            None => &self.source[address as usize..],
            Some(added) => &self.added[added..],
        }
    }

    /// As [`at`](Self::at), for a reader that needs no characters.
    #[inline]
    pub(crate) fn bytes_at(&self, address: u32) -> &[u8] {
        match (address as usize).checked_sub(self.source.len()) {
            None => &self.source.as_bytes()[address as usize..],
            Some(added) => &self.added.as_bytes()[added..],
        }
    }

    #[inline]
    pub(crate) fn offset_of(&self, address: u32) -> usize {
        if self.added.is_empty() { address as usize } else { self.pieces.offset_of(address) }
    }

    pub(crate) fn address_at(&self, offset: usize) -> u32 {
        let (run, start) = self.pieces.run_at(offset);
        run.start + (offset - start) as u32
    }

    /// A stretch of the text that ends at `address`: as much as is at hand, and enough to show the
    /// space there and the word or two before that.
    pub(crate) fn before(&self, address: u32) -> Cow<'_, str> {
        const ENOUGH: usize = 600;
        let at_hand = self.run_before(address);
        if at_hand.bytes().rev().filter(|byte| !byte.is_ascii_whitespace()).nth(1).is_some() {
            return at_hand.into();
        }
        let offset = self.offset_of(address);
        self.slice(self.floor(offset.saturating_sub(ENOUGH))..offset)
    }

    /// The unbroken stretch of text that ends at `address`.
    pub(crate) fn run_before(&self, address: u32) -> &str {
        let (start, _) = self.pieces.run_of(address);
        &self.at(start)[..(address - start) as usize]
    }

    /// Replaces the bytes at the offsets `range`, and returns the address of `text`. `None` if
    /// the text would grow too large.
    pub(crate) fn splice(&mut self, range: Range<usize>, text: &str) -> Option<u32> {
        let address = self.source.len() + self.added.len();
        let end = address + text.len();
        if self.len() - range.len() + text.len() > MAX_BYTES || end >= Self::ADDRESSES {
            return None;
        }
        self.added.push_str(text);
        // Keeps a number from running on into the next text that is added.
        self.added.push(' ');
        self.pieces.splice(range, address as u32..end as u32);
        Some(address as u32)
    }

    /// The addresses at the offsets `range`, in unbroken runs, each with the offset at which it starts.
    pub(super) fn runs(
        &self,
        mut range: Range<usize>,
    ) -> impl Iterator<Item = (Range<u32>, usize)> {
        range.end = range.end.min(self.len());
        std::iter::from_fn(move || {
            let offset = range.clone().next()?;
            let (run, start) = self.pieces.run_at(offset);
            let first = run.start + (offset - start) as u32;
            let len = range.len().min((run.end - first) as usize);
            range.start += len;
            Some((first..first + len as u32, offset))
        })
    }

    /// The text at the offsets `range`, in unbroken stretches.
    pub(crate) fn chunks(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        self.runs(range).map(|(run, _)| self.text_of(run))
    }

    /// Those of the [`chunks`](Self::chunks) that were added since the last [`settle`](Self::settle).
    pub(crate) fn fresh_chunks(&self, range: Range<usize>) -> impl Iterator<Item = &str> {
        let fresh = self.runs(range).filter(|(run, _)| run.start as usize >= self.settled);
        fresh.map(|(run, _)| self.text_of(run))
    }

    /// Ends an edit: what it has added is no longer fresh.
    pub(crate) fn settle(&mut self) {
        self.settled = self.source.len() + self.added.len();
    }

    fn text_of(&self, run: Range<u32>) -> &str {
        &self.at(run.start)[..run.len()]
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Cow<'_, str> {
        let mut chunks = self.chunks(range.clone());
        let first = chunks.next().unwrap_or("");
        if first.len() == range.len() {
            return Cow::Borrowed(first);
        }
        let mut text = String::with_capacity(range.len());
        text.extend(std::iter::once(first).chain(chunks));
        Cow::Owned(text)
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        self.slice(0..self.len())
    }

    /// The nearest character boundary at or before `offset`.
    pub(crate) fn floor(&self, offset: usize) -> usize {
        let is_inside = |at: &usize| self.byte(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
        (0..=offset.min(self.len())).rfind(|at| !is_inside(at)).unwrap_or(0)
    }

    /// Where the line that holds `offset` starts.
    pub(crate) fn line_start(&self, mut offset: usize) -> usize {
        while offset > 0 {
            let (run, start) = self.pieces.run_at(offset - 1);
            let before = &self.bytes_at(run.start)[..offset - start];
            if let Some(at) = memchr::memrchr2(b'\n', b'\r', before) {
                return start + at + 1;
            }
            offset = start;
        }
        0
    }

    /// Where the first line ending in `range` starts.
    pub(crate) fn line_end(&self, range: Range<usize>) -> Option<usize> {
        let mut offset = range.start;
        for chunk in self.chunks(range) {
            if let Some(at) = memchr::memchr2(b'\n', b'\r', chunk.as_bytes()) {
                return Some(offset + at);
            }
            offset += chunk.len();
        }
        None
    }

    pub(crate) fn spans_lines(&self, range: Range<usize>) -> bool {
        self.line_end(range).is_some()
    }

    pub(crate) fn byte(&self, offset: usize) -> Option<u8> {
        (offset < self.len()).then(|| self.bytes_at(self.address_at(offset))[0])
    }
}

/// Two buffers are equal if their texts are. What they share from one source is not read.
impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        let mut offset = 0;
        self.len() == other.len()
            && self.chunks(0..self.len()).map(str::as_bytes).all(|mut own| {
                while !own.is_empty() {
                    let (run, start) = other.pieces.run_at(offset);
                    let theirs = &other.bytes_at(run.start)[offset - start..run.len()];
                    let (head, rest) = own.split_at(own.len().min(theirs.len()));
                    if head.as_ptr() != theirs.as_ptr() && !theirs.starts_with(head) {
                        return false;
                    }
                    (own, offset) = (rest, offset + head.len());
                }
                true
            })
    }
}
