//! The typed view of a list: its items, and the gaps of commas, space and comments between them.
//!
//! It is read from a rowan tree that is built on demand, of only the stretch of the list that an
//! edit can touch, with each value folded to a stub. So its cost follows neither the length of the
//! list nor the size of the values.

use std::ops::{Range, RangeInclusive};

use crate::diagnostic::Diagnostic;
use crate::jsonc::Node;
use crate::syntax::{Element, Kind, Spelling, Tree};

/// Stands in for a value of any kind.
const STUB: &str = "\"\"";

/// A comma, a colon, space or a comment.
#[derive(Debug, Clone)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) start: usize,
    spelling: Spelling,
}

impl Token {
    pub(crate) fn text(&self) -> &str {
        self.spelling.as_str()
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text().len()
    }
}

/// What stands between two items, an item and a bracket, or a key and its value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gap {
    pub(crate) range: Range<usize>,
    pub(crate) tokens: Vec<Token>,
}

impl Gap {
    fn starting(at: usize) -> Self {
        Self { range: at..at, tokens: Vec::new() }
    }

    fn push(&mut self, token: Element<'_>) {
        if let Some(spelling) = token.spelling() {
            self.tokens.push(Token { kind: token.kind(), start: self.range.end, spelling });
            self.range.end += token.range().len();
        }
    }

    /// The index of its first token of this kind.
    pub(crate) fn find(&self, kind: Kind) -> Option<usize> {
        self.tokens.iter().position(|token| token.kind == kind)
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.find(kind).is_some()
    }

    pub(crate) fn has_comment(&self) -> bool {
        self.tokens.iter().any(|token| token.kind.is_comment())
    }

    /// The offset of the token at `index`, or of the gap's end.
    pub(crate) fn offset(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.range.end, |token| token.start)
    }

    /// The index of the first token from `index` on that is not space.
    pub(crate) fn skip_space(&self, index: usize) -> usize {
        index + usize::from(self.tokens.get(index).is_some_and(|token| token.kind == Kind::Space))
    }

    /// Whether the comma starts the line on which the gap ends, as in a comma-first list.
    pub(crate) fn is_comma_first(&self) -> bool {
        let line = self.tokens.iter().rposition(|token| token.kind == Kind::Newline);
        line.is_some_and(|newline| self.find(Kind::Comma) == Some(self.skip_space(newline + 1)))
    }
}

/// A member or an element.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub(crate) range: Range<usize>,
    /// Between a member's key and its value. An element's is empty.
    pub(crate) inner: Gap,
}

/// A stretch of an object or an array. Gap `i` comes before item `i`.
#[derive(Debug)]
pub(crate) struct List {
    /// How many items the whole list has.
    pub(crate) len: usize,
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
    pub(crate) fn read(node: Node<'_>, wanted: RangeInclusive<usize>) -> Result<Self, Diagnostic> {
        let (buffer, len) = (&node.source.buffer, node.len());
        let first_item = wanted.start().saturating_sub(1);
        let mut entries = node.entries();
        let mut next = entries.nth(first_item);
        let start = match next {
            Some(first) if *wanted.start() > 0 => buffer.offset_of(first.start),
            _ => node.start() + 1,
        };

        let (open, close) = if node.is_object() { ('{', '}') } else { ('[', ']') };
        let (mut folded, mut values, mut copied) = (String::from(open), Vec::new(), start);
        while let Some(entry) = next.filter(|_| first_item + values.len() <= *wanted.end()) {
            let span = node.child(entry).span();
            folded.extend(buffer.chunks(copied..span.start));
            folded.push_str(STUB);
            copied = span.end;
            values.push(span);
            next = entries.next();
        }
        if *wanted.end() >= len {
            folded.extend(buffer.chunks(copied..node.span().end - 1));
        }
        folded.push(close);

        let tree = Tree::parse(&folded);
        let mut list = Self { len, first_item, items: Vec::new(), gaps: Vec::new() };
        let container = tree.root().children().next().filter(|_| tree.errors().is_empty());
        match container.and_then(|container| list.unfold(container, start, &values)) {
            Some(()) => Ok(list),
            None => Err(Diagnostic::read_back("a list's text and items differ").at(start..start)),
        }
    }

    /// Walks the folded tree, and gives each token its offset in the document.
    fn unfold(
        &mut self,
        container: Element<'_>,
        start: usize,
        values: &[Range<usize>],
    ) -> Option<()> {
        let mut gap = Gap::starting(start);
        for child in container.children().skip(1) {
            if matches!(child.kind(), Kind::CloseBrace | Kind::CloseBracket) {
                break;
            }
            if is_filling(child) {
                gap.push(child);
                continue;
            }
            let key = child.children().next().filter(|_| child.kind() == Kind::Member);
            let mut inner = Gap::starting(gap.range.end + key.map_or(0, |key| key.range().len()));
            if key.is_some() {
                child.children().filter(|part| is_filling(*part)).for_each(|part| inner.push(part));
            }
            let value =
                values.get(self.items.len()).filter(|value| value.start == inner.range.end)?;
            self.items.push(Item { range: gap.range.end..value.end, inner });
            self.gaps.push(std::mem::replace(&mut gap, Gap::starting(value.end)));
        }
        self.gaps.push(gap);
        (self.items.len() == values.len()).then_some(())
    }

    /// The gap before the item `index`, which must be one that was read.
    pub(crate) fn gap(&self, index: usize) -> &Gap {
        &self.gaps[index - self.first_item]
    }

    /// The item `index`, which must be beside a gap that was read.
    pub(crate) fn item(&self, index: usize) -> &Item {
        &self.items[index - self.first_item]
    }

    pub(crate) fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

fn is_filling(element: Element<'_>) -> bool {
    element.kind().is_trivia() || matches!(element.kind(), Kind::Comma | Kind::Colon)
}
