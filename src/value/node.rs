//! Reads values straight from the outline and the text.

use std::borrow::Cow;
use std::ops::Range;

use super::{Source, key_case};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::syntax::{
    Candidates, Entries, Entry, Gap, Kind, Tag, ValueId, comments_in, number_at, scalar_at,
    string_at,
};

/// Names a value across edits, for as long as it is in the document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct NodeId {
    pub(crate) value: ValueId,
    /// How many containers lie around it.
    pub(crate) depth: u8,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) source: &'a Source,
    pub(crate) id: NodeId,
}

/// A key and its value.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    key: u32,
    tag: Tag,
    pub(crate) value: Node<'a>,
}

/// How a key is spelled that is a known one, letter case aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Same,
    Other,
}

/// An item of a container, by position. It holds until that container's items change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) list: NodeId,
    pub(crate) index: usize,
}

impl<'a> Node<'a> {
    pub(crate) fn id(self) -> NodeId {
        self.id
    }

    /// `Object`, `Array`, or the kind of a scalar's token.
    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.source.outline.container(self.id.value).unwrap_or_else(|| Kind::of_value(self.rest()))
    }

    #[inline]
    pub(crate) fn is_object(self) -> bool {
        self.source.outline.container(self.id.value) == Some(Kind::Object)
    }

    #[inline]
    pub(crate) fn is_array(self) -> bool {
        self.source.outline.container(self.id.value) == Some(Kind::Array)
    }

    #[inline]
    pub(crate) fn is_container(self) -> bool {
        self.source.outline.container(self.id.value).is_some()
    }

    /// What kind of value it is, for a message.
    pub(crate) fn describe(self) -> &'static str {
        match self.kind() {
            Kind::Object => "an object",
            Kind::Array => "an array",
            Kind::String => "a string",
            Kind::Number => "a number",
            Kind::Null => "null",
            _ => "a boolean",
        }
    }

    #[inline]
    fn rest(self) -> &'a str {
        self.source.buffer.at(self.source.outline.start(self.id.value))
    }

    #[inline]
    pub(super) fn bytes(self) -> &'a [u8] {
        self.source.buffer.bytes_at(self.source.outline.start(self.id.value))
    }

    /// A scalar as it is spelled.
    #[inline]
    pub(crate) fn spelling(self) -> &'a str {
        scalar_at(self.rest())
    }

    #[inline(always)]
    pub(crate) fn as_str(self) -> Option<Cow<'a, str>> {
        let rest = self.rest();
        rest.starts_with('"').then(|| string_at(rest))
    }

    /// Whether it is this string.
    #[inline]
    pub(crate) fn is_str(self, text: &str) -> bool {
        self.as_str().is_some_and(|own| own == text)
    }

    /// The nearest `f64`, which is infinite for a number out of its range.
    #[inline(always)]
    pub(crate) fn as_f64(self) -> Option<f64> {
        number_at(self.bytes())
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        matches!(self.kind(), Kind::True | Kind::False).then(|| self.kind() == Kind::True)
    }

    /// The offset of its first byte.
    pub(crate) fn start(self) -> usize {
        self.source.buffer.offset_of(self.source.outline.start(self.id.value))
    }

    #[inline]
    pub(crate) fn span(self) -> Range<usize> {
        let start = self.start();
        match self.source.outline.closer(self.id.value) {
            Some(closer) => start..self.source.buffer.offset_of(closer) + 1,
            None => start..start + self.spelling().len(),
        }
    }

    pub(crate) fn text(self) -> Cow<'a, str> {
        self.source.buffer.slice(self.span())
    }

    #[inline]
    pub(crate) fn entries(self) -> Entries<'a> {
        self.source.outline.entries(self.id.value, None)
    }

    #[inline]
    pub(crate) fn child(self, entry: Entry) -> Node<'a> {
        Node { id: NodeId { value: entry.value, depth: self.id.depth + 1 }, ..self }
    }

    /// How many members or elements it has.
    pub(crate) fn len(self) -> usize {
        self.entries().count()
    }

    /// The value of the member or element at `index`.
    pub(crate) fn item(self, index: usize) -> Option<Node<'a>> {
        self.entries().nth(index).map(|entry| self.child(entry))
    }

    pub(crate) fn slot(self, index: usize) -> Slot {
        Slot { list: self.id, index }
    }

    /// The values of its members or elements.
    #[inline]
    pub(crate) fn items(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.entries().map(move |entry| self.child(entry))
    }

    /// Its elements. Anything but an array has none.
    #[inline(always)]
    pub(crate) fn elements(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.source
            .outline
            .entries(self.id.value, Some(Kind::Array))
            .map(move |entry| self.child(entry))
    }

    /// Its members. Anything but an object has none.
    #[inline(always)]
    pub(crate) fn members(self) -> impl Iterator<Item = Member<'a>> + Clone {
        let entries = self.source.outline.entries(self.id.value, Some(Kind::Object));
        entries.map(move |entry| Member {
            key: entry.start,
            tag: entry.tag,
            value: self.child(entry),
        })
    }

    /// The member at `index`. Anything but an object has none.
    pub(crate) fn member_at(self, index: usize) -> Option<Member<'a>> {
        let entry = self.source.outline.entries(self.id.value, Some(Kind::Object)).nth(index)?;
        Some(Member { key: entry.start, tag: entry.tag, value: self.child(entry) })
    }

    /// The bytes before the item at `index`, or before the closing bracket, back to the previous
    /// item or the opening bracket.
    pub(crate) fn gap(self, index: usize) -> Range<usize> {
        let previous = index.checked_sub(1).and_then(|previous| self.item(previous));
        let next = self.entries().nth(index).map(|entry| self.source.buffer.offset_of(entry.start));
        previous.map_or_else(|| self.start() + 1, |it| it.span().end)
            ..next.unwrap_or_else(|| self.span().end - 1)
    }

    /// What stands in that gap.
    pub(crate) fn read_gap(self, index: usize) -> Gap {
        Gap::of(&self.source.buffer.slice(self.gap(index)))
    }

    /// The comments inside the value, with their offsets.
    pub(crate) fn comments(self) -> Vec<(usize, String)> {
        let text = if self.is_container() { self.text() } else { "".into() };
        comments_in(&text)
            .map(|range| (self.start() + range.start, text[range].to_owned()))
            .collect()
    }

    pub(crate) fn has_comments(self) -> bool {
        comments_in(&self.text()).next().is_some()
    }

    /// The first member with this key.
    #[inline(always)]
    pub(crate) fn member(self, key: &str) -> Option<Member<'a>> {
        let mut members = self.members();
        // `find` would not be inlined, and this is the innermost loop of every walk.
        loop {
            let member = members.next()?;
            if member.is(key) {
                return Some(member);
            }
        }
    }

    /// The value of the first member with this key.
    #[inline(always)]
    pub(crate) fn get(self, key: &str) -> Option<Node<'a>> {
        self.member(key).map(|member| member.value)
    }

    /// The string under `key`.
    #[inline]
    pub(crate) fn get_str(self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key)?.as_str()
    }

    /// The one member with this key.
    pub(crate) fn find(self, key: &str) -> Result<Option<(Slot, Node<'a>)>, Diagnostic> {
        let key_of = |entry: Entry| string_at(self.source.buffer.at(entry.start));
        match self.source.outline.keys(self.id.value, key_of).map(|table| table.candidates(key)) {
            Some(Candidates::None) => return Ok(None),
            Some(Candidates::One { address }) => {
                let index = self.index_at(self.source.buffer.offset_of(address));
                let member = self.member_at(index).filter(|member| member.is(key));
                return Ok(member.map(|member| (self.slot(index), member.value)));
            }
            Some(Candidates::Several) | None => {}
        }
        let mut found = self.members().enumerate().filter(|(_, member)| member.is(key));
        let first = found.next().map(|(index, member)| (self.slot(index), member.value));
        found.next().map_or(Ok(first), |(_, second)| Err(second.repeated()))
    }

    /// As [`find`](Self::find), for a key that has a meaning: one that differs from it only in
    /// letter case is ambiguous too.
    pub(crate) fn field(self, key: &str) -> Result<Option<(Slot, Node<'a>)>, Diagnostic> {
        let mut found = None;
        for (index, member) in self.members().enumerate() {
            match member.compare(key) {
                None => {}
                Some(Case::Other) => return Err(key_case(member, key)),
                Some(Case::Same) if found.is_some() => return Err(member.repeated()),
                Some(Case::Same) => found = Some((self.slot(index), member.value)),
            }
        }
        Ok(found)
    }

    /// The index of the item that `descendant` is, or lies in.
    pub(crate) fn index_of(self, descendant: Node<'_>) -> usize {
        self.index_at(descendant.start())
    }

    /// The index of the last item that starts at or before `offset`, or else 0.
    pub(crate) fn index_at(self, offset: usize) -> usize {
        self.last_where(|entry| self.source.buffer.offset_of(entry.start) <= offset)
    }

    fn last_where(self, is_early: impl Fn(Entry) -> bool) -> usize {
        let (entries, mut low, mut high) = (self.entries(), 0, self.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if entries.clone().nth(middle).is_some_and(&is_early) {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    /// The slots that lead from the root to the value.
    pub(crate) fn slots(self) -> Vec<Slot> {
        let descend = |index_in: &dyn Fn(Node<'_>) -> usize| {
            let (mut slots, mut list) =
                (Vec::with_capacity(self.id.depth.into()), self.source.root());
            for _ in 0..self.id.depth {
                let index = index_in(list);
                slots.push(list.slot(index));
                list = list.item(index)?;
            }
            (list.id == self.id).then_some(slots)
        };
        // Where no new item is in the way, the outline alone leads there, and no offset is needed.
        let by_outline = descend(&|list| list.last_where(|entry| entry.value <= self.id.value));
        by_outline.or_else(|| descend(&|list| list.index_of(self))).unwrap_or_default()
    }
}

impl<'a> Member<'a> {
    #[inline(always)]
    pub(crate) fn key(self) -> Cow<'a, str> {
        match self.tag.plain_len() {
            Some(len) => self.value.source.buffer.at(self.key)[1..len + 1].into(),
            None => self.escaped_key(),
        }
    }

    /// Whether this is its key.
    #[inline(always)]
    pub(crate) fn is(self, key: &str) -> bool {
        self.may_be(key) && self.spells(key)
    }

    /// False only if its key differs from this one in more than letter case.
    #[inline(always)]
    fn may_be(self, key: &str) -> bool {
        self.tag
            .plain_len()
            .is_none_or(|len| len == key.len() && self.tag == Tag::of(key.as_bytes()))
    }

    #[inline(always)]
    fn spells(self, key: &str) -> bool {
        match self.tag.plain_len() {
            Some(len) => &self.value.source.buffer.bytes_at(self.key)[1..len + 1] == key.as_bytes(),
            None => self.escaped_key() == key,
        }
    }

    #[cold]
    fn escaped_key(self) -> Cow<'a, str> {
        string_at(self.value.source.buffer.at(self.key))
    }

    /// Whether this is its key in some letter case, and if so in which.
    #[inline(always)]
    pub(crate) fn compare(self, key: &str) -> Option<Case> {
        if !self.may_be(key) {
            None
        } else if self.spells(key) {
            Some(Case::Same)
        } else {
            self.key().eq_ignore_ascii_case(key).then_some(Case::Other)
        }
    }

    #[inline]
    pub(crate) fn has_key_of(self, other: Self) -> bool {
        self.tag.may_be(other.tag) && self.key() == other.key()
    }

    pub(crate) fn address(self) -> u32 {
        self.key
    }

    pub(crate) fn key_spelling(self) -> &'a str {
        scalar_at(self.value.source.buffer.at(self.key))
    }

    pub(crate) fn key_span(self) -> Range<usize> {
        let start = self.value.source.buffer.offset_of(self.key);
        start..start + self.key_spelling().len()
    }

    /// The error for a member whose key came before.
    #[cold]
    pub(crate) fn repeated(self) -> Diagnostic {
        Diagnostic::new(Code::RepeatedKey, format!("the key {} is repeated", quoted(&self.key())))
            .with_hint("readers differ on which one counts: keep only one")
            .at(self.key_span())
    }
}
