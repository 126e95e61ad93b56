//! Makes given text edits, and reads only the items that they touch again.
//!
//! The edits lead from one valid text to another, but each alone need not. A stretch of one list is
//! grown until the edits in it leave items that parse, and then those take the place of the old.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::syntax::Entry;
use crate::text::{TextEdit, splice};
use crate::value::{Node, NodeId, Slot};

/// Some of the items of a list.
#[derive(Debug, Clone)]
pub(crate) enum Items {
    /// Those at these indexes, and any that are put among them or at either end.
    At(Range<usize>),
    /// The members with these keys, there or not.
    Keyed(Vec<String>),
}

impl Items {
    /// Only those that are put in at this index.
    pub(crate) fn new_at(index: usize) -> Self {
        Self::At(index..index)
    }

    pub(crate) fn one(index: usize) -> Self {
        Self::At(index..index + 1)
    }

    pub(crate) fn member(key: &str) -> Self {
        Self::Keyed(vec![key.to_owned()])
    }

    /// Where they are now, in a list that had `old_len` items.
    pub(crate) fn indexes(&self, list: Node<'_>, old_len: usize) -> Vec<usize> {
        match self {
            Self::At(old) => (old.start..(old.end + list.len()).saturating_sub(old_len)).collect(),
            Self::Keyed(keys) => {
                keys.iter().filter_map(|key| Some(list.find(key).ok()??.0.index)).collect()
            }
        }
    }
}

/// New text for some items of a list and the gaps around them, or for the whole document.
pub(crate) struct Rewrite {
    old: Option<(NodeId, Range<usize>)>,
    range: Range<usize>,
    text: String,
    /// Where in `text` each new item starts, and where its value is.
    new: Vec<(usize, Range<usize>)>,
}

impl Rewrite {
    /// `None` for the whole document.
    pub(crate) fn items(&self) -> Option<(NodeId, Items)> {
        self.old.clone().map(|(list, items)| (list, Items::At(items)))
    }
}

impl Node<'_> {
    /// The bytes of an item, a member's key included.
    pub(crate) fn item_span(self, index: usize) -> Option<Range<usize>> {
        let value = self.item(index)?.span();
        Some(self.member_at(index).map_or(value.start, |member| member.key_span().start)..value.end)
    }

    /// The indexes of the items that a range of the text overlaps, or lies inside.
    pub(crate) fn items_in(self, range: Range<usize>) -> Range<usize> {
        let first_that = |mut low: usize, holds: &dyn Fn(Range<usize>) -> bool| {
            let mut high = self.len();
            while low < high {
                let middle = low.midpoint(high);
                if self.item_span(middle).is_some_and(holds) {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            low
        };
        let first = first_that(0, &|item| item.end > range.start);
        let is_past = |item: Range<usize>| item.start >= range.end;
        // Most ranges end before the next item.
        let end = (first..first + 2).find(|index| self.item_span(*index).is_none_or(is_past));
        first..end.unwrap_or_else(|| first_that(first, &is_past))
    }

    /// Where it stands. The root stands nowhere.
    pub(crate) fn slot_in_parent(self) -> Option<Slot> {
        self.slots().pop()
    }

    /// The bytes between its brackets.
    fn inside(self) -> Range<usize> {
        let span = self.span();
        span.start + 1..span.end - 1
    }
}

impl Document {
    /// Plans the last of `edits` together with those that it needs, and takes them off.
    pub(crate) fn plan_replay(&self, edits: &mut &[TextEdit]) -> Rewrite {
        let last = edits.last().map_or(0..0, TextEdit::range);
        let holds = |list: &Node<'_>| list.is_container() && contains(&list.inside(), &last);
        let inner = |list: &Node<'_>| Some(list.item(list.items_in(last.clone()).start)?.id());
        let lists: Vec<_> = std::iter::successors(Some(self.root()).filter(holds), |list| {
            inner(list).map(|id| self.node(id)).filter(holds)
        })
        .collect();
        lists.into_iter().rev().find_map(|list| plan_in(list, edits)).unwrap_or_else(|| {
            let text = splice::apply(&self.buffer().text(), 0, std::mem::take(edits));
            Rewrite { old: None, range: 0..self.buffer().len(), text, new: Vec::new() }
        })
    }

    pub(crate) fn rewrite(&mut self, rewrite: Rewrite) -> Result<(), Diagnostic> {
        let Rewrite { old, range, text, new } = rewrite;
        let Some((list, items)) = old else {
            self.note_bookmarks(range);
            let edits = splice::replacing(&self.buffer().text(), &text);
            edits.into_iter().for_each(|edit| self.journal.edited(edit));
            return self.reload(text);
        };
        let address = self.splice(range, &text)?;
        // These are the very bytes that are wanted, padding and all.
        self.unaligned.clear();
        let mut entries = Vec::with_capacity(new.len());
        for (start, value) in new {
            let at = address + value.start as u32;
            let id = self.outline_value(&text[value], at, list.depth + 1)?;
            entries.push(Entry::new(address + start as u32, id.value));
        }
        self.source.splice_items(list, items, &entries);
        Ok(())
    }
}

/// `None` if the edits that the last one needs reach out of the list.
fn plan_in(list: Node<'_>, edits: &mut &[TextEdit]) -> Option<Rewrite> {
    let (inside, end) = (list.inside(), edits.last()?.range().end);
    let outside = edits.partition_point(|edit| edit.start < inside.start);
    let mut first = edits.len() - 1;
    loop {
        // A scalar that an edit touches may have become another.
        let is_scalar = |index| list.item(index).is_some_and(|item| !item.is_container());
        let start = edits[first].start;
        let mut items = list.items_in(start..end);
        let ends_at_start =
            |index: &usize| list.item_span(*index).is_some_and(|it| it.end == start);
        items.start = items
            .start
            .checked_sub(1)
            .filter(|it| is_scalar(*it) && ends_at_start(it))
            .unwrap_or(items.start);
        let starts_at_end = list.item_span(items.end).is_some_and(|item| item.start == end);
        items.end += usize::from(starts_at_end && is_scalar(items.end) && list.is_array());

        let before = items.start.checked_sub(1).and_then(|index| list.item_span(index));
        let after = list.item_span(items.end);
        let range = before.as_ref().map_or(inside.start, |item| item.end)
            ..after.as_ref().map_or(inside.end, |item| item.start);
        let reaching = edits[..first].partition_point(|edit| edit.range().end <= range.start);
        let next = if reaching < first {
            reaching
        } else {
            let text = splice::apply(
                &list.source.buffer.slice(range.clone()),
                range.start,
                &edits[first..],
            );
            if let Some(new) = read_items(list, &text, [before.is_some(), after.is_some()]) {
                *edits = &edits[..first];
                return Some(Rewrite { old: Some((list.id(), items)), range, text, new });
            }
            // Doubling keeps the tries together in proportion to the last.
            first.saturating_sub(edits.len() - first).max(outside)
        };
        first = Some(next).filter(|next| (outside..first).contains(next))?;
    }
}

/// The items of a stretch of `list`, if it parses between the neighbours that it has.
fn read_items(
    list: Node<'_>,
    text: &str,
    [has_before, has_after]: [bool; 2],
) -> Option<Vec<(usize, Range<usize>)>> {
    let (open, stub, close) =
        if list.is_array() { ("[", "[]", "]") } else { ("{", "\"\":[]", "}") };
    let [before, after] = [has_before, has_after].map(|has| if has { stub } else { "" });
    let scratch = Document::parse([open, before, text, after, close].concat()).ok()?;
    let (root, start) = (scratch.root(), open.len() + before.len());
    let new = usize::from(has_before)..root.len().checked_sub(usize::from(has_after))?;
    // A comment or a string that the stretch leaves open could have taken the neighbour in.
    let end = start + text.len();
    let is_whole = root.span().end == end + after.len() + 1
        && root.item_span(new.end).is_none_or(|stub| stub.start == end);
    let place = |index| {
        let value = root.item(index)?.span();
        Some((root.item_span(index)?.start - start, value.start - start..value.end - start))
    };
    is_whole.then(|| new.map(place).collect())?
}

fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
