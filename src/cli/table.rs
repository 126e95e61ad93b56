//! Prints rows in columns. Every cell is made printable, and none is cut.

use unicode_width::UnicodeWidthStr;

use super::console::{Console, FAINT};
use crate::diagnostic::printable;

/// A wider cell pushes its own row along, and pads no other.
const WIDEST_COLUMN: usize = 40;

pub(super) fn print<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    console: &mut Console,
) {
    let rows =
        Vec::from_iter(rows.into_iter().map(|row| row.map(|it| printable(&it).into_owned())));
    let widths: [usize; N] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].width());
        widths.filter(|width| *width <= WIDEST_COLUMN).fold(headings[column].len(), usize::max)
    });
    let line = |row: &[String; N]| {
        let pad = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2)
        };
        row.iter().zip(widths).map(pad).collect::<String>().trim_end().to_owned()
    };
    console.text(&format!("{}\n", console.paint(FAINT, &line(&headings.map(String::from)))));
    rows.iter().for_each(|row| console.text(&(line(row) + "\n")));
}
