//! Where new text goes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use crate::value::{Node, Slot, Source};

/// One step from a list to an item.
#[derive(Debug, Clone)]
pub(super) enum Segment<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

/// A list around a place, and the step from it that leads there.
pub(super) struct Level<'a> {
    pub(super) list: Node<'a>,
    pub(super) index: usize,
    pub(super) step: Segment<'a>,
}

/// The place of a value that is about to be written.
pub(crate) struct Place<'a> {
    pub(super) source: &'a Source,
    /// `None` for the root.
    pub(super) slot: Option<Slot>,
    key: Option<Cow<'a, str>>,
    /// The value that stands there now, unless the new one goes in ahead of it.
    pub(super) replaced: Option<Node<'a>>,
    levels: OnceCell<Vec<Level<'a>>>,
}

impl<'a> Place<'a> {
    /// For a new item of `list`.
    pub(crate) fn in_list(list: Node<'a>, index: usize, key: Option<&'a str>) -> Self {
        let (slot, key) = (Some(list.slot(index)), key.map(Cow::Borrowed));
        Self { source: list.source, slot, key, replaced: None, levels: OnceCell::new() }
    }

    /// For a value that replaces `old`, which stands at `slot`.
    pub(crate) fn instead_of(old: Node<'a>, slot: Option<Slot>) -> Self {
        Self { source: old.source, slot, key: None, replaced: Some(old), levels: OnceCell::new() }
    }

    pub(super) fn list(&self) -> Option<Node<'a>> {
        self.slot.map(|slot| self.source.node(slot.list))
    }

    /// The steps that lead to it from the root.
    pub(super) fn path(&self) -> Vec<Segment<'a>> {
        self.levels().iter().map(|level| level.step.clone()).collect()
    }

    /// The same for its list.
    pub(super) fn path_to_list(&self) -> Vec<Segment<'a>> {
        let mut path = self.path();
        path.pop();
        path
    }

    /// About so many bytes on each side of it, from the start of a value on.
    pub(super) fn text_near(&self, reach: usize) -> Range<usize> {
        let (Some(list), Some(slot)) = (self.list(), self.slot) else { return 0..0 };
        let here = list.gap(slot.index).start;
        let mut starts = self
            .levels()
            .iter()
            .map(|level| level.list.gap(level.list.index_at(here.saturating_sub(reach / 2))).start);
        starts.find(|start| here.saturating_sub(*start) <= reach).unwrap_or(here)
            ..self.source.buffer.floor(here + reach)
    }

    /// The lists around it, from the root inwards. Most edits never ask.
    pub(super) fn levels(&self) -> &[Level<'a>] {
        self.levels.get_or_init(|| {
            let level = |Slot { list, index }, key: Option<Cow<'a, str>>| {
                let list = self.source.node(list);
                let key = key.or_else(|| Some(list.member_at(index)?.key()));
                Level { list, index, step: key.map_or(Segment::Index(index), Segment::Key) }
            };
            let outer = self.list().map(Node::slots).unwrap_or_default();
            let own = self.slot.map(|slot| level(slot, self.key.clone()));
            outer.into_iter().map(|slot| level(slot, None)).chain(own).collect()
        })
    }
}

impl Segment<'_> {
    pub(super) fn key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}
