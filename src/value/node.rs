//! Reads values straight from the outline and the text.

use std::borrow::Cow;
use std::ops::Range;

use super::{Source, key_case};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::syntax::{Entries, Entry, Kind, Tag, ValueId, number_at, scalar_at, string_at};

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
        self.source.outline.container(self.id.value).unwrap_or_else(|| {
            match self.rest().as_bytes()[0] {
                b'"' => Kind::String,
                b't' => Kind::True,
                b'f' => Kind::False,
                b'n' => Kind::Null,
                _ => Kind::Number,
            }
        })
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

    /// A scalar as it is spelled.
    #[inline]
    pub(crate) fn spelling(self) -> &'a str {
        scalar_at(self.rest())
    }

    #[inline]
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
    #[inline]
    pub(crate) fn as_f64(self) -> Option<f64> {
        number_at(self.rest())
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        matches!(self.kind(), Kind::True | Kind::False).then(|| self.kind() == Kind::True)
    }

    /// The offset of its first byte.
    pub(crate) fn start(self) -> usize {
        self.source.buffer.offset_of(self.source.outline.start(self.id.value))
    }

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
    #[inline]
    pub(crate) fn elements(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.source
            .outline
            .entries(self.id.value, Some(Kind::Array))
            .map(move |entry| self.child(entry))
    }

    /// Its members. Anything but an object has none.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = Member<'a>> + Clone {
        let entries = self.source.outline.entries(self.id.value, Some(Kind::Object));
        entries.map(move |entry| Member {
            key: entry.start,
            tag: entry.tag,
            value: self.child(entry),
        })
    }

    /// The member at `index`, at once however many come before.
    pub(crate) fn member_at(self, index: usize) -> Option<Member<'a>> {
        let entry = self.is_object().then(|| self.entries().nth(index))??;
        Some(Member { key: entry.start, tag: entry.tag, value: self.child(entry) })
    }

    /// The first member with this key.
    #[inline]
    pub(crate) fn member(self, key: &str) -> Option<Member<'a>> {
        self.members().find(|member| member.is(key))
    }

    /// The value of the first member with this key.
    #[inline]
    pub(crate) fn get(self, key: &str) -> Option<Node<'a>> {
        self.member(key).map(|member| member.value)
    }

    /// The string under `key`.
    pub(crate) fn get_str(self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key)?.as_str()
    }

    /// The one member with this key.
    pub(crate) fn find(self, key: &str) -> Result<Option<(Slot, Node<'a>)>, Diagnostic> {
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
        let (target, mut low, mut high) = (descendant.start(), 0, self.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.item(middle).is_some_and(|item| item.start() <= target) {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }
}

impl<'a> Member<'a> {
    #[inline(always)]
    pub(crate) fn key(self) -> Cow<'a, str> {
        let text = self.value.source.buffer.at(self.key);
        self.tag.plain_len().map_or_else(|| string_at(text), |len| Cow::Borrowed(&text[1..=len]))
    }

    /// Whether this is its key.
    #[inline(always)]
    pub(crate) fn is(self, key: &str) -> bool {
        self.tag.may_be(Tag::of(key.as_bytes())) && self.key() == key
    }

    /// Whether this is its key in some letter case, and if so in which.
    #[inline(always)]
    pub(crate) fn compare(self, key: &str) -> Option<Case> {
        let own = self.tag.may_be(Tag::of(key.as_bytes())).then(|| self.key())?;
        if own == key {
            Some(Case::Same)
        } else {
            own.eq_ignore_ascii_case(key).then_some(Case::Other)
        }
    }

    #[inline]
    pub(crate) fn has_key_of(self, other: Self) -> bool {
        self.tag.may_be(other.tag) && self.key() == other.key()
    }

    pub(crate) fn key_spelling(self) -> &'a str {
        scalar_at(self.value.source.buffer.at(self.key))
    }

    pub(crate) fn key_span(self) -> Range<usize> {
        let start = self.value.source.buffer.offset_of(self.key);
        start..start + self.key_spelling().len()
    }

    /// The error for a member whose key came before.
    pub(crate) fn repeated(self) -> Diagnostic {
        Diagnostic::new(Code::RepeatedKey, format!("the key {} is repeated", quoted(&self.key())))
            .with_hint("readers differ on which one counts: keep only one")
            .at(self.key_span())
    }
}
