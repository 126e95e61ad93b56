//! Finds a value again after edits. A bookmark is a pin on the value's first byte.
//!
//! Python's views are made of these. They are hidden, and no part of what a release promises.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::transaction::Remark;
use super::{Changes, Document, ValueRef, literal};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::text::{Pin, Pins};
use crate::value::{Node, NodeId, Slot, validate};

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
pub(super) struct Bookmarks(Mutex<Pinned>);

#[derive(Debug, Clone, Default)]
struct Pinned {
    pins: Pins,
    /// The offsets that pins had before they were moved, for the journal, to which a reader cannot write.
    unnoted: Vec<(Pin, Option<usize>)>,
}

/// The bookmarks of a value that moves, each with the number of its value in the order of the text.
#[derive(Debug, Clone, Default)]
pub(super) struct LiftedBookmarks(Vec<(Pin, usize)>);

impl Bookmarks {
    fn lock(&self) -> MutexGuard<'_, Pinned> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_mut(&mut self) -> &mut Pinned {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn pins(&mut self) -> &mut Pins {
        &mut self.get_mut().pins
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
        let (document, mut pinned) = (self.document, self.document.bookmarks.lock());
        let address = document.source.outline.start(self.node.id().value);
        Bookmark(pinned.pins.at(address).unwrap_or_else(|| {
            let pin = Pin::new();
            document.move_pin(&mut pinned, pin, Some(address));
            pin
        }))
    }

    /// Ends its bookmark and those of the values inside it, as if it were a new value.
    #[doc(hidden)]
    pub fn end_bookmarks(self) {
        self.document.end_bookmarks_in(self.range());
    }
}

impl Document {
    /// The value that has this bookmark, unless it is gone.
    #[doc(hidden)]
    pub fn bookmarked(&self, bookmark: Bookmark) -> Option<ValueRef<'_>> {
        self.bookmarked_near(bookmark, &mut Vec::new())
    }

    /// As [`bookmarked`](Self::bookmarked), for a caller that goes from one value to the next. `route`
    /// keeps the indexes that led to the last value, and they are tried first. Any route gives the same
    /// answer. It saves about a third of a Python loop that changes every record.
    #[doc(hidden)]
    pub fn bookmarked_near(
        &self,
        Bookmark(pin): Bookmark,
        route: &mut Vec<usize>,
    ) -> Option<ValueRef<'_>> {
        let address = self.bookmarks.lock().pins.address_of(pin)?;
        let (_, node) = self.descend(self.buffer().offset_of(address), route)?;
        Some(self.value_of(node))
    }

    /// As [`set`](Self::set) for the value that starts at `offset`, so that no pointer is written and
    /// read again. `route` is that of [`bookmarked_near`](Self::bookmarked_near).
    #[doc(hidden)]
    pub fn set_near(
        &mut self,
        offset: usize,
        route: &mut Vec<usize>,
        value: &(impl Serialize + ?Sized),
    ) -> Result<Changes, Error> {
        let value = literal(value)?;
        validate(value.root()).map_err(Diagnostic::nowhere)?;
        self.edit(|this| {
            let missing = || Diagnostic::new(Code::NotFound, "no value starts there");
            let (slot, _) = this.descend(offset, route).ok_or_else(missing)?;
            this.assign(slot, value.root())?;
            this.confirm(this.value_at(slot)?.id, value.root())
        })
    }

    /// The value that starts at `offset`, and its slot. Each list is searched only if the value is in
    /// neither the item that `route` names nor the next.
    fn descend(&self, offset: usize, route: &mut Vec<usize>) -> Option<(Option<Slot>, Node<'_>)> {
        let (mut slot, mut node) = (None, self.root());
        let mut start = node.start();
        while start != offset {
            let depth = usize::from(node.id.depth);
            route.resize(route.len().max(depth + 1), 0);
            let holding = |index| {
                let item = node.item(index)?;
                let span = item.span();
                span.contains(&offset).then_some((index, item, span.start))
            };
            let last = route[depth];
            let near = holding(last).or_else(|| holding(last.saturating_add(1)));
            let (index, item, item_start) = near.or_else(|| holding(node.index_at(offset)))?;
            (route[depth], slot, node, start) = (index, Some(node.slot(index)), item, item_start);
        }
        Some((slot, node))
    }

    /// Ends the bookmarks in a value whose bytes are about to be made over, if it is into another.
    pub(super) fn end_bookmarks_if(
        &self,
        slot: Option<Slot>,
        is_another: impl FnOnce(Node<'_>) -> bool,
    ) -> Result<(), Diagnostic> {
        let has_any = !self.bookmarks.lock().pins.is_empty();
        if has_any && is_another(self.value_at(slot)?) {
            self.end_bookmarks_in(self.value_at(slot)?.span());
        }
        Ok(())
    }

    fn end_bookmarks_in(&self, range: Range<usize>) {
        let mut pinned = self.bookmarks.lock();
        for (pin, _) in pinned.pins.within(self.buffer(), range) {
            self.move_pin(&mut pinned, pin, None);
        }
    }

    fn move_pin(&self, pinned: &mut Pinned, pin: Pin, address: Option<u32>) {
        let old = pinned.pins.put(pin, address);
        if self.journal.is_open() {
            pinned.unnoted.push((pin, old.map(|old| self.buffer().offset_of(old))));
        }
    }

    /// Ends the bookmarks on bytes that are about to go, and tells the journal of every bookmark that
    /// has moved, while the offsets still hold.
    pub(super) fn note_bookmarks(&mut self, going: Range<usize>) {
        if !self.bookmarks.pins().is_empty() {
            self.end_bookmarks_in(going);
        }
        for (pin, offset) in self.bookmarks.get_mut().unnoted.drain(..) {
            self.journal.note(Remark::Bookmark { pin, offset });
        }
    }

    /// The bookmarks in a value that is about to move.
    pub(super) fn lift_bookmarks(&self, value: Node<'_>) -> LiftedBookmarks {
        let marked = self.bookmarks.lock().pins.within(self.buffer(), value.span());
        let starts = if marked.is_empty() { Vec::new() } else { starts(value) };
        let number = |(pin, offset)| Some((pin, starts.binary_search(&offset).ok()?));
        LiftedBookmarks(marked.into_iter().filter_map(number).collect())
    }

    /// Gives the value in its new place the bookmarks that it had.
    pub(super) fn put_bookmarks(
        &mut self,
        value: NodeId,
        LiftedBookmarks(carried): &LiftedBookmarks,
    ) {
        let starts = if carried.is_empty() { Vec::new() } else { starts(self.node(value)) };
        for &(pin, number) in carried {
            let address = starts.get(number).map(|start| self.buffer().address_at(*start));
            self.move_pin(&mut self.bookmarks.lock(), pin, address);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The model is the array itself, as the bookmark of each element. All elements are alike, so that
    /// the text cannot tell which is which.
    fn edit_at_random(
        document: &mut Document,
        model: &mut Vec<Option<Bookmark>>,
        random: &mut fastrand::Rng,
        depth: u8,
    ) {
        for _ in 0..random.usize(1..5) {
            let (at, to) = (random.usize(..model.len()), random.usize(..model.len()));
            let pointer = format!("/{at}");
            match random.u8(..6) {
                0 => {
                    let bookmark = document.value(&pointer).unwrap().unwrap().bookmark();
                    assert_eq!(*model[at].get_or_insert(bookmark), bookmark);
                }
                1 if model.len() < 6 => {
                    document.insert(&pointer, &[0]).unwrap();
                    model.insert(at, None);
                }
                2 if model.len() > 2 => {
                    document.remove(&pointer).unwrap();
                    model.remove(at);
                }
                3 => {
                    document.move_value(&pointer, &format!("/{to}")).unwrap();
                    let moved = model.remove(at);
                    model.insert(to, moved);
                }
                _ if depth < 3 => {
                    let (before, is_kept) = (model.clone(), random.bool());
                    let outcome = document.all_or_none(|document| {
                        edit_at_random(document, model, random, depth + 1);
                        is_kept.then_some(()).ok_or(Error::from(Diagnostic::read_back("refused")))
                    });
                    if outcome.is_err() {
                        *model = before;
                    }
                }
                _ => {}
            }
            let found = document.root().items().map(|item| {
                let address = document.buffer().address_at(item.start());
                document.bookmarks.lock().pins.at(address).map(Bookmark)
            });
            assert_eq!(Vec::from_iter(found), *model);
        }
    }

    #[test]
    fn bookmarks_stay_with_their_values_through_edits_and_refusals() {
        let mut random = fastrand::Rng::with_seed(16);
        let (mut document, mut model) =
            (Document::parse("[[0], [0], [0]]").unwrap(), vec![None; 3]);
        for _ in 0..1000 {
            edit_at_random(&mut document, &mut model, &mut random, 0);
        }
    }
}
