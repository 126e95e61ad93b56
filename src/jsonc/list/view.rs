//! The view of a list: its items, and the gaps of commas, space and comments between them.
//!
//! It is read from the typed nodes of a tree that is built on demand, of only the stretch of the
//! list that an edit can touch, with each value folded to a stub. So its cost follows neither the
//! length of the list nor the size of the values.

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::Diagnostic;
use crate::syntax::{Filler, Gap, ListNode};
use crate::text::BYTE_ORDER_MARK;
use crate::value::{Node, Source};

/// Stands in for a value of any kind.
const VALUE_STUB: &str = "\"\"";
/// Stands in for a run of comments.
const COMMENT_STUB: &str = "/**/";

/// Most folded stretches are shorter than this.
const ROOM: usize = 128;

/// A member or an element.
#[derive(Debug, Clone)]
pub(super) struct Item {
    pub(super) range: Range<usize>,
    /// Between a member's key and its value. An element's is empty.
    pub(super) inner: Gap,
}

/// A stretch of an object or an array. Gap `i` comes before item `i`.
#[derive(Debug)]
pub(super) struct List {
    /// How many items the whole list has.
    pub(super) len: usize,
    first_item: usize,
    items: Vec<Item>,
    /// One more than `items`. At an end that is not the list's own, the gap is a blank.
    gaps: Vec<Gap>,
}

impl List {
    /// Reads the gaps with the indexes `wanted`, and the items on both sides of each.
    ///
    /// Fails unless the text there parses and holds the very items that the outline has, so
    /// reading a list after an edit also proves the edit.
    pub(super) fn read(node: Node<'_>, wanted: RangeInclusive<usize>) -> Result<Self, Diagnostic> {
        Self::skim(node, wanted, &[])
    }

    /// As [`read`](Self::read), but each of the sorted `runs` of comments counts as one comment.
    pub(super) fn skim(
        node: Node<'_>,
        wanted: RangeInclusive<usize>,
        runs: &[Range<usize>],
    ) -> Result<Self, Diagnostic> {
        let (buffer, len) = (&node.source.buffer, node.len());
        let first_item = wanted.start().saturating_sub(1);
        let mut entries = node.entries();
        let mut next = entries.nth(first_item);
        let start = match next {
            Some(first) if *wanted.start() > 0 => buffer.offset_of(first.start),
            _ => node.start() + 1,
        };
        let copy = |folded: &mut String, Range { mut start, end }| {
            for run in runs.iter().filter(move |run| start <= run.start && run.end <= end) {
                folded.extend(buffer.chunks(start..run.start).chain([COMMENT_STUB]));
                start = run.end;
            }
            folded.extend(buffer.chunks(start..end));
        };

        let (open, close) = if node.is_object() { ('{', '}') } else { ('[', ']') };
        let (mut folded, mut values, mut copied) = (String::with_capacity(ROOM), Vec::new(), start);
        folded.push(open);
        while let Some(entry) = next.filter(|_| first_item + values.len() <= *wanted.end()) {
            let span = node.child(entry).span();
            copy(&mut folded, copied..span.start);
            folded.push_str(VALUE_STUB);
            copied = span.end;
            values.push(span);
            next = entries.next();
        }
        if *wanted.end() >= len {
            copy(&mut folded, copied..node.span().end - 1);
        }
        folded.push(close);
        Self { len, first_item, items: Vec::new(), gaps: Vec::new() }
            .unfold(&folded, start, &values, runs)
    }

    /// The whole text as a list whose one item is the root. Its two ends count as line breaks.
    pub(super) fn around_root(source: &Source) -> Result<Self, Diagnostic> {
        let (buffer, span) = (&source.buffer, source.root().span());
        let before = buffer.slice(0..span.start);
        let before = before.trim_start_matches(BYTE_ORDER_MARK);
        let after = buffer.slice(span.end..buffer.len());
        // Neither added line break can join one of the text to a CRLF.
        let folded = format!("[\n{before}{VALUE_STUB}{after}\r]");
        let start = span.start - before.len();
        let ends = [start..start, buffer.len()..buffer.len()];
        Self { len: 1, first_item: 0, items: Vec::new(), gaps: Vec::new() }.unfold(
            &folded,
            start,
            &[span],
            &ends,
        )
    }

    /// Walks the folded tree, and gives each token its bytes in the document. A token at the start
    /// of one of the `stand_ins` has those.
    fn unfold(
        mut self,
        folded: &str,
        start: usize,
        values: &[Range<usize>],
        stand_ins: &[Range<usize>],
    ) -> Result<Self, Diagnostic> {
        let differs = || Diagnostic::read_back("a list's text and items differ").at(start..start);
        let mut stand_ins = stand_ins.iter().peekable();
        let mut gap_at = |start: usize, fillers: &[Filler]| {
            let mut gap = Gap { range: start..start, tokens: Vec::with_capacity(fillers.len()) };
            for filler in fillers {
                while stand_ins.next_if(|range| range.start < gap.range.end).is_some() {}
                let stand_in = stand_ins.next_if(|range| range.start == gap.range.end);
                gap.push(filler.clone(), stand_in.map(Range::len));
            }
            gap
        };

        let list = ListNode::parse(folded).ok_or_else(differs)?;
        let mut gap = gap_at(start, &list.opening);
        for item in &list.items {
            let inner = gap_at(gap.range.end + item.key_len, &item.after_key);
            let value = values.get(self.items.len()).filter(|value| value.start == inner.range.end);
            let end = value.ok_or_else(differs)?.end;
            self.items.push(Item { range: gap.range.end..end, inner });
            self.gaps.push(std::mem::replace(&mut gap, gap_at(end, &item.after_value)));
        }
        self.gaps.push(gap);
        if self.items.len() == values.len() { Ok(self) } else { Err(differs()) }
    }

    /// The gap before the item `index`, which must be one that was read.
    pub(super) fn gap(&self, index: usize) -> &Gap {
        &self.gaps[index - self.first_item]
    }

    /// The item `index`, which must be beside a gap that was read.
    pub(super) fn item(&self, index: usize) -> &Item {
        &self.items[index - self.first_item]
    }
}
