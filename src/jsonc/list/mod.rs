//! The one list editor, for objects and arrays alike. Nothing else changes a document's text.
//!
//! Each operation plans its splices from a [`List`], makes them, brings the outline in step, and
//! then reads the list again in its place.

mod above;
mod beside;
mod insert;
mod remove;
mod replay;
#[cfg(test)]
mod tests;
mod view;

use std::ops::Range;

pub(crate) use beside::Beside;
pub(crate) use replay::Items;
pub(crate) use view::{Gap, List, Token};

use super::{Content, Document, Member, Node, NodeId, Slot, TextEdit};
use crate::diagnostic::{Code, Diagnostic};
use crate::style::{Cutting, quote};
use crate::syntax::{Entry, Kind, tokens, too_large};

/// New text for some elements of an array and for the gaps around them.
#[derive(Debug)]
pub(crate) struct Stretch {
    pub(crate) elements: Range<usize>,
    /// From the start of the gap before them to the end of the gap after.
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
    /// Where in `text` the new elements are.
    pub(crate) values: Vec<Range<usize>>,
}

impl Document {
    /// Inserts an element, or with a `key` a member, so that it becomes the item at `slot`.
    pub(crate) fn insert_item(
        &mut self,
        slot: Slot,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        let list = self.node(slot.list);
        let placement = insert::place(self, list, slot.index, content)?;
        let previous = slot.index.checked_sub(1).and_then(|index| list.item(index));
        let expanded = match previous {
            Some(previous) if list.is_array() && content.is_object() => is_expanded(previous)?,
            _ => false,
        };
        let style =
            || placement.line.clone().unwrap_or_else(|| self.line_at(placement.range.start));
        let value = content.spell(expanded, style)?;
        let key = key.map_or(String::new(), |key| quote(key) + placement.colon);

        let text = [&placement.before, &key, &*value, &placement.after].concat();
        let start = self.splice(placement.range, &text)? + placement.before.len() as u32;
        if let Some(at) = placement.comma {
            self.splice(at..at, ",")?;
        }
        let id = self.outline_value(&value, start + key.len() as u32, slot.list.depth + 1)?;
        self.source.outline.splice(
            slot.list.value,
            slot.index..slot.index,
            &[Entry::new(start, id.value)],
        );
        List::read(self.node(slot.list), slot.index..=slot.index + 1)?;
        Ok(id)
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

    /// Removes an item, and reports the comments inside its value.
    pub(crate) fn remove_item(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        self.drop_comments_in(self.value_at(Some(slot))?.id);
        self.unlink(slot)
    }

    /// Removes an item whose value is written again elsewhere.
    pub(super) fn unlink(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        for (range, text) in remove::plan(self, self.node(slot.list), slot.index)?.into_iter().rev()
        {
            self.splice(range, &text)?;
        }
        self.source.outline.splice(slot.list.value, slot.index..slot.index + 1, &[]);
        List::read(self.node(slot.list), slot.index..=slot.index).map(drop)
    }

    /// L1: replaces the bytes of the value at `slot`, or of the root, and reports its comments.
    pub(crate) fn replace_value(
        &mut self,
        slot: Option<Slot>,
        content: Content<'_>,
    ) -> Result<(), Diagnostic> {
        self.drop_comments_in(self.value_at(slot)?.id);
        let old = self.value_at(slot)?;
        let (span, depth) = (old.span(), old.id.depth);
        let text = content.spell(false, || self.line_at(span.start))?;
        let start = self.splice(span, &text)?;
        let id = self.outline_value(&text, start, depth)?;
        match slot {
            None => self.source.root = id,
            Some(slot) if self.node(slot.list).is_array() => {
                self.update(slot, |_| Entry::new(start, id.value))
            }
            Some(slot) => self.update(slot, |member| Entry { value: id.value, ..member }),
        }
        Ok(())
    }

    /// Replaces a stretch of an array at once, at a cost that follows its length however much of
    /// it moves. The caller has seen to its comments.
    pub(crate) fn replace_elements(
        &mut self,
        list: NodeId,
        stretch: &Stretch,
    ) -> Result<(), Diagnostic> {
        let address = self.splice(stretch.range.clone(), &stretch.text)?;
        let mut entries = Vec::with_capacity(stretch.values.len());
        for value in &stretch.values {
            let start = address + value.start as u32;
            let id = self.outline_value(&stretch.text[value.clone()], start, list.depth + 1)?;
            entries.push(Entry::new(start, id.value));
        }
        self.source.outline.splice(list.value, stretch.elements.clone(), &entries);
        let first = stretch.elements.start;
        List::read(self.node(list), first..=first + stretch.values.len()).map(drop)
    }

    /// Replaces the bytes of a member's key.
    pub(crate) fn rename(&mut self, slot: Slot, key: &str) -> Result<(), Diagnostic> {
        let old = self.node(slot.list).member_at(slot.index).map(Member::key_span);
        if let Some(old) = old {
            let start = self.splice(old, &quote(key))?;
            self.update(slot, |member| Entry::new(start, member.value));
        }
        Ok(())
    }

    /// The text of a value, without the comments after it.
    pub(super) fn copy(&self, value: Node<'_>) -> Cutting {
        let text = value.text().into_owned();
        let indent = if text.contains(['\n', '\r']) {
            self.source.indent_at(value.start())
        } else {
            String::new()
        };
        Cutting { text, indent, comments: String::new() }
    }

    /// Copies an item's value, and takes its end-of-line comments out of the text to go with it.
    pub(super) fn cut(&mut self, slot: Slot) -> Result<Cutting, Diagnostic> {
        let comments = self.line_end_comments(slot)?;
        self.delete(&comments)?;
        let comments = comments.iter().map(Token::text).collect();
        Ok(Cutting { comments, ..self.copy(self.value_at(Some(slot))?) })
    }

    /// L7: takes out and reports the end-of-line comments of an item that is about to go.
    pub(super) fn drop_line_end_comments(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        let tokens = self.line_end_comments(slot)?;
        for comment in tokens.iter().filter(|token| token.kind.is_comment()) {
            self.drop_comment(comment.start, comment.text());
        }
        self.delete(&tokens)
    }

    /// The comments between an item and the end of its line, each with the space before it.
    fn line_end_comments(&self, slot: Slot) -> Result<Vec<Token>, Diagnostic> {
        let list = List::read(self.node(slot.list), slot.index + 1..=slot.index + 1)?;
        let gap = list.gap(slot.index + 1);
        let line = &gap.tokens[..gap.find(Kind::Newline).unwrap_or(0)];
        let is_comment =
            |index| line.get(index).is_some_and(|token: &Token| token.kind.is_comment());
        let wanted = (0..line.len()).filter(|&index| is_comment(gap.skip_space(index)));
        Ok(wanted.map(|index| line[index].clone()).collect())
    }

    fn delete(&mut self, tokens: &[Token]) -> Result<(), Diagnostic> {
        tokens.iter().rev().try_for_each(|token| self.splice(token.range(), "").map(drop))
    }

    /// Reports every comment inside a value.
    pub(crate) fn drop_comments_in(&mut self, value: NodeId) {
        for (offset, comment) in self.node(value).comments() {
            self.drop_comment(offset, &comment);
        }
    }

    fn splice(&mut self, range: Range<usize>, text: &str) -> Result<u32, Diagnostic> {
        let (start, old) = (range.start, self.buffer().slice(range.clone()).into_owned());
        let address = self.source.buffer.splice(range, text).ok_or_else(too_large)?;
        self.lines.follow(start, &old);
        self.journal.edited(TextEdit { start, old, new: text.to_owned() });
        Ok(address)
    }

    fn update(&mut self, slot: Slot, change: impl FnOnce(Entry) -> Entry) {
        let entry = self.node(slot.list).entries().nth(slot.index).map(change);
        self.source.outline.splice(slot.list.value, slot.index..slot.index + 1, entry.as_slice());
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

impl Node<'_> {
    /// The comments inside the value, with their offsets.
    pub(crate) fn comments(self) -> Vec<(usize, String)> {
        let (start, text) = (self.start(), self.text());
        let comments = tokens(&text).filter(|(kind, _)| kind.is_comment());
        comments.map(|(_, range)| (start + range.start, text[range].to_owned())).collect()
    }
}

/// L5: whether an object has each member on a line of its own, apart from its braces.
fn is_expanded(node: Node<'_>) -> Result<bool, Diagnostic> {
    let breaks = |list: List| list.gaps().iter().all(|gap| gap.has(Kind::Newline));
    // Most objects have their first member beside the brace, and need no tree to tell.
    let Some(first) = node.members().next() else { return Ok(false) };
    let starts_below = node.source.buffer.spans_lines(node.start()..first.key_span().start);
    Ok(starts_below && breaks(List::read(node, 0..=node.len())?))
}
