//! One line, as the things on it that can stand in a column.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;
use unicode_width::UnicodeWidthStr;

use crate::syntax::{Kind, tokens};

/// What a token is to its item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Key,
    Colon,
    Value,
    Comma,
    Closer,
    /// The comment that ends the line.
    Comment,
}

/// A token, and the space before it.
#[derive(Debug)]
pub(super) struct Cell<'t> {
    /// Is the same for the same thing on another line.
    pub(super) id: (u64, Role),
    /// For a key, which member of its object it is. A line that lacks the key has another there.
    pub(super) position: Option<u64>,
    pub(super) text: &'t str,
    pub(super) is_number: bool,
    /// Whether no key stands before it.
    pub(super) is_element: bool,
    /// For what stands directly in an array that opens on the line, the cell of that bracket.
    pub(super) bracket: Option<usize>,
    pub(super) space: &'t str,
    /// Where in the line the space starts.
    pub(super) offset: usize,
}

#[derive(Debug)]
pub(super) struct Row<'t> {
    pub(super) text: &'t str,
    /// The first one's space is the line's indentation.
    pub(super) cells: Vec<Cell<'t>>,
}

/// A list that is open on the line.
struct Open {
    path: u64,
    is_object: bool,
    index: usize,
    /// The path of its current item.
    item: u64,
    bracket: Option<usize>,
}

fn below(path: u64, step: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one((path, step))
}

impl Open {
    fn new(path: u64, is_object: bool) -> Self {
        Self { path, is_object, index: 0, item: below(path, 0_usize), bracket: None }
    }
}

impl<'t> Row<'t> {
    /// `None` for a line that starts or ends inside a block comment.
    pub(super) fn read(text: &'t str) -> Option<Self> {
        let mut words = Vec::with_capacity(text.len() / 4);
        words.extend(tokens(text).filter(|(kind, _)| *kind != Kind::Space));
        // The line's own items count by position, so members with different keys share columns.
        let (mut list, mut around) = (Open::new(0, false), Vec::new());
        let (mut cells, mut offset) = (Vec::with_capacity(words.len()), 0);
        for (at, (kind, range)) in words.iter().enumerate() {
            let (token, next) = (&text[range.clone()], words.get(at + 1).map(|next| next.0));
            let bracket = list.bracket.filter(|_| !kind.is_comment());
            let id = match kind {
                Kind::Error => return None,
                _ if kind.is_comment() => (next.map_or(0, |_| below(list.item, at)), Role::Comment),
                Kind::String if next == Some(Kind::Colon) => {
                    list.item = if list.is_object { below(list.path, token) } else { list.item };
                    (list.item, Role::Key)
                }
                Kind::Colon => (list.item, Role::Colon),
                Kind::Comma => {
                    list.index += 1;
                    (std::mem::replace(&mut list.item, below(list.path, list.index)), Role::Comma)
                }
                Kind::OpenBrace | Kind::OpenBracket => {
                    let inner = Open::new(list.item, *kind == Kind::OpenBrace);
                    let bracket = (!inner.is_object).then_some(at);
                    around.push(std::mem::replace(&mut list, Open { bracket, ..inner }));
                    (list.path, Role::Value)
                }
                Kind::CloseBrace | Kind::CloseBracket => {
                    let outer =
                        around.pop().unwrap_or_else(|| Open::new(below(list.path, "out"), false));
                    // A shorter array is not padded for the elements that it lacks.
                    let inner = std::mem::replace(&mut list, outer);
                    (if bracket.is_some() { inner.item } else { inner.path }, Role::Closer)
                }
                _ => (list.item, Role::Value),
            };
            let (space, is_number) = (&text[offset..range.start], *kind == Kind::Number);
            let position = (id.1 == Role::Key).then(|| below(list.path, list.index));
            let is_element = at == 0 || words[at - 1].0 != Kind::Colon;
            cells.push(Cell {
                id,
                position,
                text: token,
                is_number,
                is_element,
                bracket,
                space,
                offset,
            });
            offset = range.end;
        }
        Some(Self { text, cells })
    }

    pub(super) fn indent(&self) -> &'t str {
        self.cells.first().map_or("", |first| first.space)
    }

    pub(super) fn is_comment(&self) -> bool {
        self.cells.iter().all(|cell| cell.id.1 == Role::Comment)
    }

    fn starts_with_number(&self) -> bool {
        self.cells.first().is_some_and(|cell| cell.is_number)
    }

    /// Whether two lines are of one table. A grid's first numbers may be padded like the rest.
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        self.indent() == other.indent() || (self.starts_with_number() && other.starts_with_number())
    }

    /// Whether a line is nested deeper than this one, as far as one can tell without reading it.
    pub(super) fn is_surely_above(&self, line: &str) -> bool {
        let code = line.trim_start_matches([' ', '\t']);
        !self.starts_with_number()
            && !code.is_empty()
            && line.len() - code.len() > self.indent().len()
    }

    /// The keys that stand in `new` in the place of others in this line, each as the old cell and the new.
    pub(super) fn renamed_in<'r>(&'r self, new: &'r Self) -> Vec<[&'r Cell<'t>; 2]> {
        let renamed = |old: &'r Cell<'t>| {
            let new = new.cells.iter().find(|it| it.position == old.position && !self.has(it))?;
            Some([old, new])
        };
        let gone = self.cells.iter().filter(|it| it.id.1 == Role::Key && !new.has(it));
        gone.filter_map(renamed).collect()
    }

    pub(super) fn has(&self, cell: &Cell<'_>) -> bool {
        self.cells.iter().any(|own| own.id == cell.id && own.text == cell.text)
    }

    /// Its text, had its keys been renamed so.
    pub(super) fn with_keys(&self, renamed: &[[&Cell<'_>; 2]]) -> String {
        let word = |cell: &Cell<'t>| {
            let new = renamed.iter().find(|[old, _]| old.id == cell.id && old.text == cell.text);
            [cell.space, new.map_or(cell.text, |[_, new]| new.text)].concat()
        };
        self.cells.iter().map(word).collect()
    }

    /// The columns that a cell covers, as a terminal shows the line.
    pub(super) fn place(&self, cell: &Cell<'_>, tab: usize) -> Range<usize> {
        let start = advance(0, &self.text[..cell.offset + cell.space.len()], tab);
        start..advance(start, cell.text, tab)
    }
}

/// The column that is reached by writing `text` at `column`.
pub(super) fn advance(column: usize, text: &str, tab: usize) -> usize {
    let width = |part: &str| if part.is_ascii() { part.len() } else { part.width() };
    let mut parts = text.split('\t');
    let first = column + parts.next().map_or(0, width);
    parts.fold(first, |column, part| (column / tab + 1) * tab + width(part))
}
