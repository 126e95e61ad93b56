//! The columns of some neighbouring lines, and the padding that keeps one more line in them.

use std::ops::Range;

use super::row::{Cell, Role, Row, advance};
use crate::style::precedents::habit;

/// The widths that a tab may have had for the author. A terminal's is tried first.
const TAB_WIDTHS: [usize; 3] = [8, 4, 2];

/// The neighbours of a line as they were before the edit, the nearest first.
pub(super) struct Table<'r, 't> {
    rows: Vec<&'r Row<'t>>,
    /// Whether the first of them is the line itself.
    has_own: bool,
    tab: usize,
    /// Whether some number is padded ahead of its digits. Then numbers that end at one place are a
    /// column too, though all are as wide.
    pads_numbers: bool,
    /// Whether any cell has a tab or more than one space before it. If not, only numbers can be padded.
    has_padding: bool,
}

/// Which end of a token stands in a column. Only a number's last digit can.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

struct Column {
    edge: Edge,
    place: usize,
    rows: usize,
    /// The least space that a cell in it has, up to one space.
    least: usize,
    has_tabs: bool,
    /// Where its array opens, if that is the same in all its rows.
    bracket: Option<usize>,
}

impl Edge {
    fn of(self, place: Range<usize>) -> usize {
        if self == Self::Start { place.start } else { place.end }
    }
}

impl<'r, 't> Table<'r, 't> {
    pub(super) fn new(own: Option<&'r Row<'t>>, others: Vec<&'r Row<'t>>, row: &Row<'_>) -> Self {
        let rows: Vec<_> = own.into_iter().chain(others).collect();
        let has_tabs = rows.iter().any(|row| row.text.trim_start().contains('\t'));
        let mut cells = rows.iter().flat_map(|row| row.cells.iter().skip(1));
        let has_padding = has_tabs || cells.any(|cell| cell.space.len() > 1);
        let (has_own, tab) = (own.is_some(), TAB_WIDTHS[0]);
        let mut table = Self { rows, has_own, tab, pads_numbers: false, has_padding };
        if has_tabs {
            let fit = |&tab: &usize| {
                table.tab = tab;
                let columns = row.cells.iter().filter_map(|cell| table.column(cell, false));
                (columns.map(|column| column.rows).sum::<usize>(), tab)
            };
            table.tab = TAB_WIDTHS.iter().map(fit).max().map_or(TAB_WIDTHS[0], |(_, tab)| tab);
        }
        let numbers = row.cells.iter().enumerate().filter(|(_, cell)| cell.is_number);
        let mut columns = numbers.filter_map(|(index, cell)| table.column(cell, index == 0));
        table.pads_numbers = columns.any(|column| column.edge == Edge::End);
        table
    }

    /// New space for those of a line's cells that end after its first `unchanged` bytes.
    pub(super) fn padding(&self, row: &Row<'_>, unchanged: usize) -> Vec<(Range<usize>, String)> {
        let (mut splices, mut at, mut ends) = (Vec::new(), 0, Vec::<usize>::new());
        for (index, cell) in row.cells.iter().enumerate() {
            let is_changed = cell.offset + cell.space.len() + cell.text.len() >= unchanged;
            let is_open = is_changed && (index > 0 || cell.is_number);
            let column = is_open.then(|| self.column(cell, index == 0)).flatten();
            // Columns inside an array go by its bracket, wherever that has come to stand.
            let column = column.map(|column| match column.bracket.zip(cell.bracket) {
                Some((usual, own)) => Column { place: column.place + ends[own] - usual, ..column },
                None => column,
            });
            let space = column.map(|column| self.space_to(&column, at, cell, index == 0));
            // Other space that reaches as far is as good.
            let reach = |space: &str| advance(at, space, self.tab);
            let space = space.filter(|space| reach(space) != reach(cell.space));
            at = advance(
                advance(at, space.as_deref().unwrap_or(cell.space), self.tab),
                cell.text,
                self.tab,
            );
            ends.push(at);
            splices.extend(space.map(|space| (cell.offset..cell.offset + cell.space.len(), space)));
        }
        splices
    }

    /// What is too long takes the padding that there is.
    fn space_to(&self, column: &Column, at: usize, cell: &Cell<'_>, is_first: bool) -> String {
        let start =
            column.place.saturating_sub(if column.edge == Edge::End { cell.text.len() } else { 0 });
        if is_first {
            let tabs = cell.space.trim_end_matches(' ');
            let spaces = start.saturating_sub(advance(0, tabs, self.tab)).max(column.least);
            return tabs.to_owned() + &" ".repeat(spaces);
        }
        if column.has_tabs {
            let tabs = (start / self.tab).saturating_sub(at / self.tab);
            let spaces = if tabs > 0 { start % self.tab } else { start.saturating_sub(at) };
            return "\t".repeat(if spaces > 0 { tabs } else { tabs.max(1) }) + &" ".repeat(spaces);
        }
        " ".repeat(start.saturating_sub(at).max(column.least))
    }

    fn column(&self, cell: &Cell<'_>, is_first: bool) -> Option<Column> {
        let end = cell.is_number.then(|| self.column_at(cell, Edge::End, is_first)).flatten();
        let start = (!is_first && self.has_padding)
            .then(|| self.column_at(cell, Edge::Start, false))
            .flatten();
        // Where all are as wide, an element is taken to end in its column, and a member to start in it.
        let edges = if cell.is_element { [start, end] } else { [end, start] };
        edges.into_iter().flatten().max_by_key(|column| column.rows)
    }

    /// Two lines have the same thing at one place, and some line is padded to reach it.
    fn column_at(&self, cell: &Cell<'_>, edge: Edge, is_first: bool) -> Option<Column> {
        let counterpart = |row: &&'r Row<'t>| {
            // The space before a line's first cell is indentation, which makes no column for others.
            let cells = row.cells.iter().skip(usize::from(!is_first));
            let cells = || cells.clone().filter(|it| edge == Edge::Start || it.is_number);
            let in_its_place = || {
                cells().find(|it| {
                    cell.position.is_some() && it.position == cell.position && it.id.1 == cell.id.1
                })
            };
            let other = cells().find(|it| it.id == cell.id).or_else(in_its_place)?;
            let space = if is_first { other.space.trim_start_matches('\t') } else { other.space };
            let bracket = other.bracket.map(|at| row.place(&row.cells[at], self.tab).end);
            Some((edge.of(row.place(other, self.tab)), space, bracket))
        };
        let all: Vec<(usize, &str, Option<usize>)> =
            self.rows.iter().filter_map(counterpart).collect();
        let own = self.rows.first().filter(|_| self.has_own).and_then(counterpart);
        let is_shared = |place: &usize| all.iter().filter(|other| other.0 == *place).count() > 1;
        let place =
            own.map(|own| own.0).filter(is_shared).or_else(|| habit(all.iter().map(|it| it.0)))?;
        let spaces = || all.iter().filter(|other| other.0 == place).map(|other| other.1);

        let (least, most) = (spaces().map(str::len).min()?, spaces().map(str::len).max()?);
        let has_tabs = spaces().any(|space| space.contains('\t'));
        // Two spaces before every comment are a habit of their own.
        let usual = if cell.id.1 == Role::Comment && all.iter().all(|it| it.1.len() == least) {
            2
        } else {
            1
        };
        // One space more than none may be sloppiness, except ahead of a number's digits.
        let is_padded = (most > least && (edge == Edge::End || has_tabs))
            || (!is_first && most > usual)
            || (edge == Edge::End && self.pads_numbers);
        let is_common = 2 * spaces().count() > all.len();
        // A line that kept out of the column of its own accord stays out.
        let is_as_before = |row: &&Row<'_>| {
            row.cells.iter().any(|it| it.id == cell.id && it.position == cell.position)
        };
        let is_kept_out = own.filter(|_| self.rows.first().is_some_and(is_as_before)).is_some_and(
            |(own, space, _)| own < place || (own > place && space.len() > least.max(1)),
        );
        let least = match cell.id.1 {
            _ if is_first => least,
            Role::Colon | Role::Comma if least > 1 => 0,
            _ => least.min(1),
        };
        let mut brackets = all.iter().filter(|other| other.0 == place).map(|other| other.2);
        let bracket = brackets.next()?.filter(|first| brackets.all(|it| it == Some(*first)));
        (is_padded && is_common && !is_kept_out).then(|| Column {
            edge,
            place,
            rows: spaces().count(),
            least,
            has_tabs,
            bracket,
        })
    }
}
