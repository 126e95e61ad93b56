//! Finds a value again after edits. A bookmark is a pin on the value's first byte.
//!
//! Python's views are made of these. They are hidden, and no part of what a release promises.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Document, ValueRef};
use crate::diagnostic::Diagnostic;
use crate::text::{Pin, Pins};
use crate::value::{Node, NodeId, Slot};

/// Names a value of a [`Document`] across edits, where a pointer would come to mean another.
///
/// It follows its value when others come and go, when the value moves, and when what is inside the
/// value changes. It ends when the value is removed or replaced, and never finds another. A scalar
/// that changes is replaced. [`Document::set`] changes an object or an array in place, and ends the
/// bookmarks of those items that are no longer in it. A refused edit leaves all as they were.
///
/// ```
/// use dhmap::Document;
///
/// let mut document = Document::parse(r#"[{ "id": "a" }, { "id": "b" }]"#)?;
/// let b = document.value("/1")?.unwrap().bookmark();
/// document.remove("/0")?;
/// assert_eq!(document.bookmarked(b).unwrap().pointer(), "/0");
/// document.remove("/0")?;
/// assert!(document.bookmarked(b).is_none());
/// # Ok::<(), dhmap::Error>(())
/// ```
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bookmark(Pin);

/// Has a lock, so that a reader can bookmark what it finds.
#[derive(Debug, Default)]
pub(super) struct Bookmarks(Mutex<Pins>);

/// The bookmarks of a value that moves, each with the number of its value in the order of the text.
#[derive(Debug, Clone, Default)]
pub(super) struct Carried(Vec<(Pin, usize)>);

impl Bookmarks {
    fn lock(&self) -> MutexGuard<'_, Pins> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get_mut(&mut self) -> &mut Pins {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Bookmarks {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl ValueRef<'_> {
    /// Its bookmark, which is the same each time.
    #[doc(hidden)]
    pub fn bookmark(self) -> Bookmark {
        Bookmark(self.document.bookmarks.lock().pin(self.node.start()))
    }

    /// Ends its bookmark and those of the values inside it, as if it were a new value.
    #[doc(hidden)]
    pub fn end_bookmarks(self) {
        self.document.bookmarks.lock().clear(self.range());
    }
}

impl Document {
    /// The value that has this bookmark, unless it is gone.
    #[doc(hidden)]
    pub fn bookmarked(&self, Bookmark(pin): Bookmark) -> Option<ValueRef<'_>> {
        let (offset, mut node) = (self.bookmarks.lock().offset_of(pin)?, self.root());
        while node.start() != offset {
            node = node.item(node.index_at(offset))?;
        }
        Some(self.value_of(node))
    }

    /// Ends the bookmarks in a value whose bytes are about to be made over, if it is into another.
    pub(super) fn end_bookmarks_if(
        &self,
        slot: Option<Slot>,
        is_another: impl FnOnce(Node<'_>) -> bool,
    ) -> Result<(), Diagnostic> {
        let mut pins = self.bookmarks.lock();
        if !pins.is_empty() && is_another(self.value_at(slot)?) {
            pins.clear(self.value_at(slot)?.span());
        }
        Ok(())
    }

    /// The bookmarks in a value that is about to move.
    pub(super) fn lift_bookmarks(&self, value: Node<'_>) -> Carried {
        let marked = self.bookmarks.lock().within(value.span());
        let starts = if marked.is_empty() { Vec::new() } else { starts(value) };
        let number = |(pin, offset)| Some((pin, starts.binary_search(&offset).ok()?));
        Carried(marked.into_iter().filter_map(number).collect())
    }

    /// Gives the value in its new place the bookmarks that it had.
    pub(super) fn put_bookmarks(&mut self, value: NodeId, Carried(carried): &Carried) {
        let starts = if carried.is_empty() { Vec::new() } else { starts(self.node(value)) };
        for &(pin, number) in carried {
            self.bookmarks.get_mut().put(pin, starts.get(number).copied());
        }
    }
}

/// Where a value starts, and each of those inside it.
fn starts(value: Node<'_>) -> Vec<usize> {
    fn walk(node: Node<'_>, starts: &mut Vec<usize>) {
        starts.push(node.start());
        node.items().for_each(|item| walk(item, starts));
    }
    let mut starts = Vec::new();
    walk(value, &mut starts);
    starts
}
