//! Where each value starts, and nothing else: what one pass leaves in place of a tree.
//!
//! The outline is a flat list of 32-bit words in the order of the text. A scalar is one word, its
//! address, and a key two: its tag and its address. A container is three (its address, the address
//! of its closing bracket, and the index of the word after it) followed by its items. Stepping over
//! a container costs the same whatever its size.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::gap_buffer::GapBuffer;
use super::parser::{self, Sink};
use super::{KeyTable, Kind, Tag};
use crate::diagnostic::Diagnostic;

/// On a value's first word: it is a container. On a container's third: it is in `listed`.
const FLAG: u32 = 1 << 31;
/// On a container's second word: it is an object.
const OBJECT: u32 = FLAG;
const HEADER: u32 = 3;

/// About how much of a dense map's text one word stands for.
const BYTES_PER_WORD: usize = 4;

/// A container with more items than this is listed, so that any one is reached at once.
const LONG: u32 = 64;

/// A value's place in the outline. It outlasts edits of other values.
/// Values that were parsed together are ordered as in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ValueId(u32);

/// One item of a container.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    /// The address of its key, or for an element of its value.
    pub(crate) start: u32,
    pub(crate) value: ValueId,
    pub(crate) tag: Tag,
}

impl Entry {
    pub(crate) fn new(start: u32, value: ValueId) -> Self {
        Self { start, value, tag: Tag::UNKNOWN }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Outline {
    words: Vec<u32>,
    /// The items of long or edited containers. These take the place of the words after the header.
    listed: HashMap<ValueId, Listed>,
}

#[derive(Debug, Clone)]
struct Listed {
    entries: GapBuffer<Entry>,
    /// For a long object, once a key has been looked up in it.
    keys: OnceLock<Box<KeyTable>>,
}

impl Outline {
    /// Outlines `text`, which starts at `address` and lies inside `depth` containers.
    pub(crate) fn add(
        &mut self,
        text: &str,
        address: u32,
        depth: usize,
    ) -> Result<ValueId, Vec<Diagnostic>> {
        let id = ValueId(self.words.len() as u32);
        // A guess that saves copying as it grows. Pages that are never touched cost nothing.
        self.words.try_reserve(text.len() / BYTES_PER_WORD).ok();
        let words = std::mem::take(&mut self.words);
        let builder = Builder { words, address, large: Vec::new(), closer: 0 };
        let (Builder { words, large, .. }, errors) = parser::parse(text, depth, builder);
        self.words = words;
        if !errors.is_empty() {
            return Err(errors);
        }
        for container in large {
            if self.entries(container, None).nth(LONG as usize).is_some() {
                self.list(container);
            }
        }
        Ok(id)
    }

    #[inline]
    fn word(&self, id: ValueId, field: usize) -> u32 {
        self.words[id.0 as usize + field]
    }

    /// The address of a value's first byte.
    #[inline]
    pub(crate) fn start(&self, id: ValueId) -> u32 {
        self.word(id, 0) & !FLAG
    }

    /// `Object` or `Array`, or `None` for a scalar.
    #[inline]
    pub(crate) fn container(&self, id: ValueId) -> Option<Kind> {
        let kind = || if self.word(id, 1) & OBJECT == 0 { Kind::Array } else { Kind::Object };
        (self.word(id, 0) & FLAG != 0).then(kind)
    }

    /// The address of a container's closing bracket.
    pub(crate) fn closer(&self, id: ValueId) -> Option<u32> {
        self.container(id).map(|_| self.word(id, 1) & !OBJECT)
    }

    /// A container's items, if it is of the kind `only` or none is given. A scalar has none.
    #[inline(always)]
    pub(crate) fn entries(&self, id: ValueId, only: Option<Kind>) -> Entries<'_> {
        let is_keyed = only == Some(Kind::Object);
        let none = Entries { words: &[], listed: None, rest: 0..0, is_keyed };
        let Some([start, closer, after, ..]) = self.words.get(id.0 as usize..) else { return none };
        let is_object = closer & OBJECT != 0;
        if start & FLAG == 0 || (only.is_some() && is_object != is_keyed) {
            none
        } else if after & FLAG == 0 {
            let (words, rest) = (&self.words, id.0 + HEADER..*after);
            Entries { words, listed: None, rest, is_keyed: is_object }
        } else {
            let listed = self.listed(id);
            Entries { listed: Some(listed), rest: 0..listed.len() as u32, ..none }
        }
    }

    #[inline(never)]
    fn listed(&self, id: ValueId) -> &GapBuffer<Entry> {
        &self.listed[&id].entries
    }

    fn list(&mut self, id: ValueId) -> &mut Listed {
        let unlisted = (self.word(id, 2) & FLAG == 0).then(|| self.entries(id, None).collect());
        self.words[id.0 as usize + 2] |= FLAG;
        let entries = || GapBuffer::new(unlisted.unwrap_or_default());
        self.listed
            .entry(id)
            .or_insert_with(|| Listed { entries: entries(), keys: OnceLock::new() })
    }

    /// Replaces some of a container's items, whose text has changed. `key` reads a member's key.
    pub(crate) fn splice<'t>(
        &mut self,
        id: ValueId,
        old: Range<usize>,
        new: &[Entry],
        key: impl Fn(Entry) -> Cow<'t, str>,
    ) {
        let Listed { entries, keys } = self.list(id);
        if let Some(table) = keys.get_mut() {
            old.clone().for_each(|index| table.remove(&key(entries[index]), entries[index].start));
            new.iter().for_each(|entry| table.insert(&key(*entry), entry.start));
        }
        entries.splice(old, new);
    }

    /// The keys of a long object. A short one is quicker to search.
    #[inline]
    pub(crate) fn keys<'t>(
        &self,
        id: ValueId,
        key: impl Fn(Entry) -> Cow<'t, str>,
    ) -> Option<&KeyTable> {
        let is_listed = self.container(id) == Some(Kind::Object) && self.word(id, 2) & FLAG != 0;
        let listed =
            is_listed.then(|| &self.listed[&id]).filter(|it| it.entries.len() > LONG as usize)?;
        Some(listed.keys.get_or_init(|| {
            let mut table = Box::<KeyTable>::default();
            self.entries(id, None).for_each(|entry| table.insert(&key(entry), entry.start));
            table
        }))
    }
}

/// A container's items.
#[derive(Debug, Clone)]
pub(crate) struct Entries<'a> {
    words: &'a [u32],
    listed: Option<&'a GapBuffer<Entry>>,
    /// What is left of `listed`, or else of `words`.
    rest: Range<u32>,
    is_keyed: bool,
}

impl Iterator for Entries<'_> {
    type Item = Entry;

    #[inline(always)]
    fn next(&mut self) -> Option<Entry> {
        let first = self.rest.next()?;
        if let Some(listed) = self.listed {
            return Some(listed[first as usize]);
        }
        let (entry, word) = if self.is_keyed {
            let &[tag, start, word] = self.words.get(first as usize..first as usize + 3)? else {
                return None;
            };
            (Entry { tag: Tag(tag), start, value: ValueId(first + 2) }, word)
        } else {
            let word = *self.words.get(first as usize)?;
            (Entry::new(word & !FLAG, ValueId(first)), word)
        };
        self.rest.start = match word & FLAG {
            0 => entry.value.0 + 1,
            _ => self.words[entry.value.0 as usize + 2] & !FLAG,
        };
        Some(entry)
    }

    fn nth(&mut self, n: usize) -> Option<Entry> {
        match self.listed {
            Some(listed) => self.rest.nth(n).map(|index| listed[index as usize]),
            None => std::iter::from_fn(|| self.next()).nth(n),
        }
    }

    fn count(self) -> usize {
        if self.listed.is_some() { self.rest.len() } else { self.fold(0, |count, _| count + 1) }
    }
}

struct Builder {
    words: Vec<u32>,
    address: u32,
    /// The containers that have enough words to be long.
    large: Vec<ValueId>,
    /// The address of the latest closing bracket.
    closer: u32,
}

impl Sink for Builder {
    /// The index of its first word.
    type Open = u32;

    #[inline]
    fn token(&mut self, kind: Kind, range: Range<usize>) {
        if kind.is_scalar() {
            self.words.push(self.address + range.start as u32);
        } else if matches!(kind, Kind::CloseBrace | Kind::CloseBracket) {
            self.closer = self.address + range.start as u32;
        }
    }

    #[inline]
    fn key(&mut self, tag: Tag, range: Range<usize>) {
        self.words.extend([tag.0, self.address + range.start as u32]);
    }

    #[inline]
    fn start(&mut self, kind: Kind, offset: usize) -> u32 {
        let first = self.words.len() as u32;
        if kind != Kind::Member {
            self.words.extend([(self.address + offset as u32) | FLAG, 0, 0]);
        }
        first
    }

    #[inline]
    fn finish(&mut self, kind: Kind, first: u32) {
        if kind == Kind::Member {
            return;
        }
        let after = self.words.len() as u32;
        let object = if kind == Kind::Object { OBJECT } else { 0 };
        self.words[first as usize + 1..][..2].copy_from_slice(&[self.closer | object, after]);

        let words_an_item = if kind == Kind::Object { 3 } else { 1 };
        if after - first > words_an_item * LONG {
            self.large.push(ValueId(first));
        }
    }
}
