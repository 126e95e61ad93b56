//! Lines up the tables of a whole text again, after people have typed in them.
//!
//! A table is a run of lines that each start with an item of one list. A blank line ends it. A column
//! is the same thing on each of those lines, such as the third key, or the comment at the end.
//!
//! No table is made up. A kind of column counts only where the author has padded one of that kind, and
//! then all of that kind are lined up. A column that is straight stays where it is, so a second run
//! changes nothing. Only spaces between two tokens of a line change.
//!
//! ```text
//! { "id": "pier",  "at": [ 4, 9] },           { "id": "pier",      "at": [ 4,  9] },
//! { "id": "steps", "at": [-7, 5] },     →     { "id": "steps",     "at": [-7,  5] },
//! { "id": "boathouse", "at": [1, 12] }        { "id": "boathouse", "at": [ 1, 12] }
//! ```
//!
//! [`columns`](super::columns) does the opposite: it fits one line to its neighbours, which stay.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use crate::syntax::{Kind, tokens};

/// A row that reaches so much further than most does not drag its column along.
const FURTHEST: usize = 32;

/// The spaces to replace in a valid text, in its order.
pub(crate) fn padding(text: &str) -> Vec<(Range<usize>, String)> {
    let mut splices = Vec::new();
    each_table(text, |rows| {
        let has_tabs = |cell: &Cell<'_>| text[cell.gap.clone()].contains('\t');
        // How wide the author's tabs are is not known.
        if rows.len() > 1 && !rows.iter().flat_map(|row| &row.cells[1..]).any(has_tabs) {
            let cells = Table::new(rows).aligned().into_iter().flat_map(|row| row.cells);
            let moved = cells.filter(|cell| cell.space != cell.gap.len());
            splices.extend(moved.map(|cell| (cell.gap, " ".repeat(cell.space))));
        }
    });
    splices.sort_by_key(|(gap, _)| gap.start);
    splices
}

/// What a token is to its item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Key,
    Colon,
    Value,
    Element,
    CloseBrace,
    CloseBracket,
    /// The comment that ends the line.
    Comment,
}

/// A token of a row, and the space before it.
struct Cell<'t> {
    /// The same for the same thing on another row. `None` for what stands in no column.
    column: Option<(u64, Role)>,
    /// How many brackets of its row are open around it.
    depth: usize,
    /// The cell that it hangs on: a value's key, or else the bracket that opens its list.
    anchor: Option<usize>,
    kind: Kind,
    text: &'t str,
    /// The space as it is in the text, and how wide it is to be.
    gap: Range<usize>,
    space: usize,
    /// Where on the screen that space starts.
    at: usize,
}

/// Which part of a token stands in a column. Only a number has more than a start.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
    Point,
}

impl Cell<'_> {
    /// How much of it lies before the edge.
    fn lead(&self, edge: Edge) -> usize {
        match edge {
            Edge::Start => 0,
            Edge::End => self.text.width(),
            Edge::Point => self.text.find('.').unwrap_or(self.text.len()),
        }
    }

    fn place(&self, edge: Edge) -> usize {
        self.at + self.space + self.lead(edge)
    }
}

/// A list that is open on a row. Its `name` and `item` are hashes of the way to it and to its latest item.
#[derive(Clone, Copy)]
struct Open {
    name: u64,
    item: u64,
    is_object: bool,
    /// The cell of its bracket, unless that is on an earlier line.
    bracket: Option<usize>,
}

struct Row<'t> {
    indent: &'t str,
    /// Never empty. The first has the indentation as its space, and stands in no column.
    cells: Vec<Cell<'t>>,
}

impl<'t> Row<'t> {
    /// `line` holds the tokens of one line, less its spaces. The line starts at `start`.
    fn read(text: &'t str, start: usize, line: &[(Kind, Range<usize>)], in_object: bool) -> Self {
        let mut open = vec![Open { name: 0, item: 0, is_object: in_object, bracket: None }];
        let (mut cells, mut end, mut key) = (Vec::new(), start, None);
        for (index, &(kind, ref range)) in line.iter().enumerate() {
            let (token, next) = (&text[range.clone()], line.get(index + 1).map(|next| next.0));
            let depth = open.len().saturating_sub(1);
            let bracket = open.last().and_then(|list| list.bracket);
            let column = match (kind, open.last_mut()) {
                _ if kind.is_comment() => next.is_none().then_some((0, Role::Comment)),
                (_, None) => None,
                (Kind::Comma, Some(list)) => {
                    list.item = below(list.item, ',');
                    None
                }
                (Kind::String, Some(list)) if next == Some(Kind::Colon) => {
                    let place = list.item;
                    // Rows go separate ways after different keys, unless the rows are those members.
                    list.item = if depth > 0 { below(place, token) } else { place };
                    key = Some(index);
                    Some((place, Role::Key))
                }
                (Kind::Colon, Some(list)) => Some((list.item, Role::Colon)),
                (Kind::CloseBrace, _) => open.pop().map(|list| (list.name, Role::CloseBrace)),
                (Kind::CloseBracket, _) => open.pop().map(|list| (list.name, Role::CloseBracket)),
                (_, Some(&mut list)) => {
                    if matches!(kind, Kind::OpenBrace | Kind::OpenBracket) {
                        let (name, is_object) = (below(list.item, token), kind == Kind::OpenBrace);
                        open.push(Open { name, item: name, is_object, bracket: Some(index) });
                    }
                    Some((list.item, if list.is_object { Role::Value } else { Role::Element }))
                }
            };
            let (depth, anchor) = match column {
                Some((_, Role::Comment)) => (0, None),
                Some((_, Role::Colon | Role::Value)) => (depth, key),
                _ => (depth, bracket),
            };
            let (column, gap) = (column.filter(|_| index > 0), end..range.start);
            let space = gap.len();
            cells.push(Cell { column, depth, anchor, kind, text: token, gap, space, at: 0 });
            end = range.end;
        }
        let mut row = Self { indent: &text[cells[0].gap.clone()], cells };
        (1..row.cells.len()).for_each(|index| row.measure(index));
        row
    }

    /// Puts a cell after the one before it.
    fn measure(&mut self, index: usize) {
        self.cells[index].at = self.cells[index - 1].place(Edge::End);
    }

    /// The first numbers of a grid may be padded like the rest.
    fn is_level_with(&self, other: &Self) -> bool {
        let is_grid = [self, other].iter().all(|row| row.cells[0].kind == Kind::Number);
        let [own, other] = [self.indent, other.indent];
        own == other || (is_grid && own.trim_end_matches(' ') == other.trim_end_matches(' '))
    }
}

fn below(name: u64, step: impl Hash) -> u64 {
    FixedState::default().hash_one((name, step))
}

/// Hands over the rows of each table. An item of several lines is a row by its first.
fn each_table<'t>(text: &'t str, mut take: impl FnMut(Vec<Row<'t>>)) {
    // For each open list: whether it is an object, and its table so far.
    let mut open: Vec<(bool, Vec<Row<'t>>)> = Vec::new();
    let (mut line, mut start) = (Vec::<(Kind, Range<usize>)>::new(), 0);
    let all = tokens(text).filter(|(kind, _)| *kind != Kind::Space);
    for (kind, range) in all.chain([(Kind::Newline, text.len()..text.len())]) {
        if kind != Kind::Newline {
            line.push((kind, range));
            continue;
        }
        if let Some((is_object, rows)) = open.last_mut() {
            let starts_item = |kind: Kind| {
                kind.is_scalar() || matches!(kind, Kind::OpenBrace | Kind::OpenBracket)
            };
            let is_broken = |(kind, range): &(Kind, Range<usize>)| {
                *kind == Kind::BlockComment && text[range.clone()].contains(['\n', '\r'])
            };
            match line.first() {
                None => take(std::mem::take(rows)),
                Some((first, _)) if starts_item(*first) && !line.iter().any(is_broken) => {
                    let row = Row::read(text, start, &line, *is_object);
                    if rows.last().is_some_and(|last| !last.is_level_with(&row)) {
                        take(std::mem::take(rows));
                    }
                    rows.push(row);
                }
                Some(_) => {}
            }
        }
        for (kind, _) in line.drain(..) {
            match kind {
                Kind::OpenBrace | Kind::OpenBracket => open.push((kind == Kind::OpenBrace, vec![])),
                Kind::CloseBrace | Kind::CloseBracket => take(open.pop().unwrap_or_default().1),
                _ => {}
            }
        }
        start = range.end;
    }
}

/// A kind of column that the author keeps straight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Habit {
    role: Role,
    depth: usize,
    /// Whether numbers are padded ahead of their digits.
    is_flush_right: bool,
}

/// Cells that belong below each other, each as its row and its index there.
struct Column {
    role: Role,
    cells: Vec<(usize, usize)>,
}

struct Table<'t> {
    rows: Vec<Row<'t>>,
    columns: IndexMap<(u64, Role), Column>,
}

impl<'t> Table<'t> {
    fn new(rows: Vec<Row<'t>>) -> Self {
        let mut columns = IndexMap::<_, Column>::new();
        for (row, Row { cells, .. }) in rows.iter().enumerate() {
            for (index, cell) in cells.iter().enumerate() {
                let Some(id @ (_, role)) = cell.column else { continue };
                columns
                    .entry(id)
                    .or_insert(Column { role, cells: vec![] })
                    .cells
                    .push((row, index));
            }
        }
        columns.retain(|_, column| column.cells.len() > 1);
        Self { rows, columns }
    }

    /// Lining up one kind of column can bring another to light. So this goes on until none is new,
    /// which leaves nothing for a second run to find.
    fn aligned(mut self) -> Vec<Row<'t>> {
        let mut habits = HashSet::default();
        loop {
            let known = habits.len();
            habits.extend(self.columns.values().filter_map(|column| self.habit(column)));
            if habits.len() == known {
                return self.rows;
            }
            self.sweep(&habits);
        }
    }

    fn cells(&self, column: &Column) -> Vec<&Cell<'t>> {
        column.cells.iter().map(|&(row, index)| &self.rows[row].cells[index]).collect()
    }

    /// A column shows a habit if a row is padded to where half the rows are, or if a third of the rows are
    /// padded at all. One stray space in a long list is neither.
    fn habit(&self, column: &Column) -> Option<Habit> {
        let cells = self.cells(column);
        let least = cells.iter().map(|cell| cell.space).min()?;
        let is_flush_right = are_numbers(&cells)
            && usual_place(&cells, Edge::End).1 >= usual_place(&cells, Edge::Start).1
            && self.pads_short_numbers(column);
        // One space in place of none is only sloppy, except ahead of a short number.
        let unpadded = if is_flush_right { least } else { least.max(1) };
        let padded = Vec::from_iter(cells.iter().filter(|cell| cell.space > unpadded));
        let is_reached = |edge: &Edge| {
            let (place, rows) = usual_place(&cells, *edge);
            rows > 1
                && 2 * rows >= cells.len()
                && padded.iter().any(|cell| cell.place(*edge) == place)
        };
        let widely_padded = padded.iter().filter(|cell| cell.space > widest_gap(column.role));
        let is_shown =
            3 * widely_padded.count() >= cells.len() || edges(&cells, false).iter().any(is_reached);
        is_shown.then_some(Habit { role: column.role, depth: cells[0].depth, is_flush_right })
    }

    /// Whether a shorter number has more space before it, though what stands before it is no shorter.
    fn pads_short_numbers(&self, column: &Column) -> bool {
        let sizes = column.cells.iter().map(|&(row, index)| {
            let (before, own) = self.rows[row].cells.split_at(index);
            let word = before.iter().rev().find(|it| !matches!(it.kind, Kind::Comma | Kind::Colon));
            (word.map(|word| word.space + word.text.width()), own[0].text.len(), own[0].space)
        });
        let mut sizes = Vec::from_iter(sizes);
        sizes.sort_unstable();
        sizes.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].2 > pair[1].2)
    }

    /// Those of a column's cells whose anchors stand where most do. A value is not lined up below
    /// another unless its key is, nor an element unless its bracket is.
    fn anchored_alike(&self, column: &Column) -> Column {
        let anchor = |&(row, index): &(usize, usize)| {
            let cells = &self.rows[row].cells;
            cells[index].anchor.map(|anchor| &cells[anchor])
        };
        let anchors = Vec::from_iter(column.cells.iter().filter_map(anchor));
        let (usual, _) = usual_place(&anchors, Edge::Start);
        let is_alike = |cell: &_| anchor(cell).is_none_or(|it| it.place(Edge::Start) == usual);
        Column { role: column.role, cells: column.cells.iter().copied().filter(is_alike).collect() }
    }

    /// Goes along all rows from the left. A row waits at a column until the others have come to it.
    fn sweep(&mut self, habits: &HashSet<Habit>) {
        let mut arrived = vec![0; self.columns.len()];
        let mut ready = Vec::from_iter((0..self.rows.len()).map(|row| (row, 1)));
        while let Some((row, index)) = ready.pop() {
            let Some(id) = self.rows[row].cells.get(index).map(|cell| cell.column) else {
                continue;
            };
            self.rows[row].measure(index);
            let Some((number, _, column)) = id.and_then(|id| self.columns.get_full(&id)) else {
                ready.push((row, index + 1));
                continue;
            };
            arrived[number] += 1;
            if arrived[number] == column.cells.len() {
                let moved = self.anchored_alike(column);
                let spaces = spaces(&self.cells(&moved), column.role, habits).unwrap_or_default();
                for ((row, index), space) in moved.cells.into_iter().zip(spaces) {
                    self.rows[row].cells[index].space = space;
                }
                ready.extend(column.cells.iter().map(|&(row, index)| (row, index + 1)));
            }
        }
    }
}

/// The space that each cell of a column needs. `None` if the column is to stay as it is.
fn spaces(cells: &[&Cell<'_>], role: Role, habits: &HashSet<Habit>) -> Option<Vec<usize>> {
    let has =
        |is_flush_right| habits.contains(&Habit { role, depth: cells[0].depth, is_flush_right });
    let edges = edges(cells, has(true));
    let is_straight = |cells: &[&Cell<'_>], edge| usual_place(cells, edge).1 == cells.len();
    if !(has(false) || has(true)) || edges.iter().any(|edge| is_straight(cells, *edge)) {
        return None;
    }
    let mut starts = Vec::from_iter(cells.iter().map(|cell| cell.at));
    let limit = *starts.select_nth_unstable((cells.len() - 1) / 2).1 + FURTHEST;
    let near = Vec::from_iter(cells.iter().copied().filter(|cell| cell.at <= limit));

    let edge = *edges.iter().rev().max_by_key(|edge| usual_place(&near, **edge).1)?;
    // No token loses its last space to the one before it.
    let gap = near.iter().map(|cell| cell.space).min()?.clamp(1, widest_gap(role));
    let tightest = near.iter().map(|cell| cell.at + cell.space.min(gap) + cell.lead(edge)).max()?;
    let (usual, rows) = usual_place(&near, edge);
    let place = if 2 * rows > near.len() { usual.max(tightest) } else { tightest };
    let space = |cell: &&Cell<'_>| match cell.at <= limit {
        true => place - cell.at - cell.lead(edge),
        false => cell.space,
    };
    Some(cells.iter().map(space).collect())
}

/// The most space that is no padding yet.
fn widest_gap(role: Role) -> usize {
    if role == Role::Comment { 2 } else { 1 }
}

fn are_numbers(cells: &[&Cell<'_>]) -> bool {
    cells.iter().all(|cell| cell.kind == Kind::Number)
}

/// The edges by which a column may be straight. The first is taken if nothing speaks for another.
fn edges(cells: &[&Cell<'_>], is_flush_right: bool) -> &'static [Edge] {
    match (are_numbers(cells), is_flush_right) {
        (false, _) => &[Edge::Start],
        (true, false) => &[Edge::Start, Edge::End, Edge::Point],
        (true, true) => &[Edge::End, Edge::Point],
    }
}

/// The place that most cells have this edge at, and how many do.
fn usual_place(cells: &[&Cell<'_>], edge: Edge) -> (usize, usize) {
    let mut counts = HashMap::<usize, usize>::default();
    cells.iter().for_each(|cell| *counts.entry(cell.place(edge)).or_default() += 1);
    counts.into_iter().max_by_key(|&(place, rows)| (rows, place)).unwrap_or_default()
}
