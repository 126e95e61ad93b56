//! The one list editor, for objects and arrays alike. Nothing else changes a document's items.
//!
//! Each operation plans its splices from a [`List`], makes them, brings the outline in step, and
//! then reads the list again in its place.

mod adopt;
mod all_comments;
mod attach;
mod clipboard;
mod comment;
mod heading;
mod insert;
mod lines;
mod rearrange;
mod remove;
mod replay;
mod runs;
#[cfg(test)]
mod tests;
mod view;

use std::ops::RangeInclusive;

pub use attach::CommentPlace;
pub(crate) use attach::Reach;
pub(super) use clipboard::TrackedText;
pub(crate) use clipboard::{Clipboard, Content};
use insert::Anchor;
pub(crate) use replay::Items;
pub(super) use runs::CommentRuns;
use view::List;

use super::Document;
use crate::diagnostic::{Code, Diagnostic};
use crate::style::Place;
use crate::syntax::Entry;
use crate::value::{NodeId, Slot};

/// A place next to an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Beside {
    /// Directly above its leading comments, and so below any banner there.
    Before(Slot),
    /// Directly after it.
    After(Slot),
}

impl Document {
    /// Inserts an element, or with a `key` a member, so that it becomes the item at `slot`.
    pub(crate) fn insert_item(
        &mut self,
        slot: Slot,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        self.insert_at(slot, Anchor::Heading, key, content)
    }

    /// Adds an item after the last.
    pub(crate) fn push_item(
        &mut self,
        list: NodeId,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        self.insert_item(Slot { list, index: self.node(list).len() }, key, content)
    }

    /// Inserts an item on one side of another.
    pub(crate) fn insert_beside(
        &mut self,
        place: Beside,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        match place {
            Beside::Before(slot) => self.insert_at(slot, Anchor::Next, key, content),
            Beside::After(Slot { list, index }) => {
                self.insert_at(Slot { list, index: index + 1 }, Anchor::Previous, key, content)
            }
        }
    }

    fn insert_at(
        &mut self,
        slot: Slot,
        anchor: Anchor,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        let insert::Insertion { range, text, item, value, comma } =
            insert::plan(self, slot, anchor, key, content)?;
        let address = self.splice(range, &text)?;
        if let Some(at) = comma {
            self.splice(at..at, ",")?;
        }
        let id = self.outline_value(
            &text[value.clone()],
            address + value.start as u32,
            slot.list.depth + 1,
        )?;
        let entry = Entry::new(address + item as u32, id.value);
        self.source.splice_items(slot.list, slot.index..slot.index, &[entry]);
        self.skim(slot.list, slot.index..=slot.index + 1)?;
        if let Content::Clipboard(clipboard) = content {
            self.count_copy(clipboard, text.len())?;
            self.put_bookmarks(id, &clipboard.bookmarks);
            self.land_comments(
                address,
                &text,
                clipboard.value.pins.iter().chain(&clipboard.behind.pins),
            );
            self.put_leading(Some(slot), &clipboard.above, &clipboard.ahead)?;
        }
        Ok(id)
    }

    /// Removes an item, and reports the comments inside its value. Those beside it stay.
    pub(crate) fn remove_item(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        self.drop_comments_in(self.value_at(Some(slot))?.id);
        self.unlink(slot)
    }

    /// Removes an item together with its comments within `reach`, and reports them.
    pub(crate) fn delete_item(&mut self, slot: Slot, reach: Reach) -> Result<(), Diagnostic> {
        self.drop_beside(slot, reach)?;
        self.remove_item(slot)
    }

    /// As [`delete_item`](Self::delete_item), but a heading stays, and code that is commented out.
    pub(crate) fn delete_record(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        self.delete_item(slot, Reach::Deleted)
    }

    /// Moves an element, with its own comments, next to one that does not lie in it.
    pub(crate) fn move_item(&mut self, from: Slot, to: Beside) -> Result<NodeId, Diagnostic> {
        let clipboard = self.cut(from, Reach::Moved)?;
        // It arrives before it leaves: a list that ran empty in between would lose its layout.
        let id = self.insert_beside(to, None, Content::Clipboard(&clipboard))?;
        let is_pushed_on = match to {
            Beside::Before(slot) => slot.list == from.list && slot.index <= from.index,
            Beside::After(slot) => slot.list == from.list && slot.index < from.index,
        };
        self.unlink(Slot { index: from.index + usize::from(is_pushed_on), ..from })?;
        Ok(id)
    }

    /// Removes an item whose value is written again elsewhere.
    pub(super) fn unlink(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        let (splices, rewritten) = remove::plan(self, slot)?;
        let pins: Vec<_> = rewritten.into_iter().map(|at| self.lift_comment(at)).collect();
        for (range, text) in splices.into_iter().rev() {
            let address = self.splice(range, &text)?;
            self.land_comments(address, &text, &pins);
        }
        self.source.splice_items(slot.list, slot.index..slot.index + 1, &[]);
        let list = self.skim(slot.list, slot.index..=slot.index)?;
        self.comment_runs.note(list.gap(slot.index));
        Ok(())
    }

    /// Replaces the bytes of the value at `slot`, or of the root, and reports its comments.
    pub(crate) fn replace_value(
        &mut self,
        slot: Option<Slot>,
        content: Content<'_>,
    ) -> Result<(), Diagnostic> {
        self.drop_comments_in(self.value_at(slot)?.id);
        let old = self.value_at(slot)?;
        let (span, depth) = (old.span(), old.id.depth);
        let place = Place::instead_of(old, slot);
        let line = || match slot.filter(|_| !content.is_foreign()) {
            Some(Slot { list, index }) => self.line_at(span.start).near(self.node(list), index),
            None => self.line_at(span.start),
        };
        let text = match content {
            Content::Value(value) | Content::Tabled(value, _) => {
                self.pen(&place, content.table()).value(value, &line)?.into()
            }
            Content::Clipboard(clipboard) => clipboard.margin.shift(&clipboard.value.text, &line),
        };
        let start = self.splice(span, &text)?;
        let id = self.outline_value(&text, start, depth)?;
        match slot {
            None => self.source.root = id,
            Some(slot) if self.node(slot.list).is_array() => {
                self.update(slot, |_| Entry::new(start, id.value))
            }
            Some(slot) => self.update(slot, |member| Entry { value: id.value, ..member }),
        }
        if let Content::Clipboard(clipboard) = content {
            self.count_copy(clipboard, text.len())?;
            self.put_bookmarks(id, &clipboard.bookmarks);
            self.land_comments(start, &text, &clipboard.value.pins);
        }
        Ok(())
    }

    /// Replaces the bytes of a member's key.
    pub(crate) fn rename_member(&mut self, slot: Slot, key: &str) -> Result<(), Diagnostic> {
        let list = self.node(slot.list);
        if let Some(old) = list.member_at(slot.index) {
            let key = self.pen(&Place::instead_of(old.value, Some(slot)), None).key(key);
            let start = self.splice(old.key_span(), &key)?;
            self.update(slot, |member| Entry::new(start, member.value));
        }
        Ok(())
    }

    fn count_copy(&mut self, clipboard: &Clipboard, bytes: usize) -> Result<(), Diagnostic> {
        if clipboard.is_copy { self.copies.spend(bytes) } else { Ok(()) }
    }

    /// Reports every comment inside a value.
    fn drop_comments_in(&mut self, value: NodeId) {
        for (offset, comment) in self.node(value).comments() {
            self.drop_comment(offset, &comment);
        }
    }

    /// Some gaps of a list, in which a long run of comments may count as one.
    fn skim(&self, list: NodeId, gaps: RangeInclusive<usize>) -> Result<List, Diagnostic> {
        List::skim(self.node(list), gaps, &self.comment_runs.ranges())
    }

    fn update(&mut self, slot: Slot, change: impl FnOnce(Entry) -> Entry) {
        let entry = self.node(slot.list).entries().nth(slot.index).map(change);
        self.source.splice_items(slot.list, slot.index..slot.index + 1, entry.as_slice());
    }

    /// Parses a value that has just been spliced in at `address`.
    fn outline_value(&mut self, text: &str, address: u32, depth: u8) -> Result<NodeId, Diagnostic> {
        match self.source.outline.add(text, address, depth.into()) {
            Ok(value) => Ok(NodeId { value, depth }),
            Err(errors) => {
                Err(match errors.into_iter().find(|found| found.code() == Code::TooDeep) {
                    Some(too_deep) => too_deep.nowhere(),
                    None => Diagnostic::read_back("a new value does not parse"),
                })
            }
        }
    }
}
