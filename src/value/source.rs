//! A valid text together with its outline.

use std::ops::Range;
use std::sync::Arc;

use super::{Node, NodeId, Slot};
use crate::diagnostic::{Diagnostic, Error};
use crate::syntax::{Entry, Outline, string_at};
use crate::text::Buffer;

/// What [`Node`]s are read from.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) buffer: Buffer,
    pub(crate) outline: Outline,
    pub(crate) root: NodeId,
}

impl Source {
    pub(crate) fn parse(text: Arc<String>) -> Result<Self, Error> {
        let mut outline = Outline::default();
        let value = outline.add(&text, 0, 0).map_err(|errors| Error::of(errors).located(&text))?;
        Ok(Self { buffer: Buffer::new(text), outline, root: NodeId { value, depth: 0 } })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        Node { source: self, id }
    }

    /// Tells the outline that some items of a list have been replaced in the text.
    pub(crate) fn splice_items(&mut self, list: NodeId, old: Range<usize>, new: &[Entry]) {
        self.outline.splice(list.value, old, new, |entry| string_at(self.buffer.at(entry.start)));
    }

    /// The value at `slot`, or the root.
    pub(crate) fn value_at(&self, slot: Option<Slot>) -> Result<Node<'_>, Diagnostic> {
        let found = slot.map_or(Some(self.root()), |slot| self.node(slot.list).item(slot.index));
        found.ok_or_else(|| Diagnostic::read_back("an item is missing from its list"))
    }
}
