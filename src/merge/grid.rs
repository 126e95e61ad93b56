//! Merges a grid of numbers without reading every cell.
//!
//! A grid can have millions of cells, of which a side changes a few. Those are found by comparing the bytes.

use super::versions::Nodes;
use crate::text::splice::common_start;
use crate::value::{Node, is_numbers};

/// The cells that they have changed, if these are three versions of one table and they have changed
/// nothing else in it. Each cell is the one at its index, as the matcher would say.
pub(super) fn changed_cells(lists: Nodes<'_>) -> Option<Vec<Nodes<'_>>> {
    let [base, ours, theirs] = [lists.base?, lists.ours?, lists.theirs?];
    let is_plain =
        |list: Node<'_>| list.is_array() && list.len() == base.len() && !list.text().contains('/');
    ([base, ours, theirs].into_iter().all(is_plain) && is_numbers(base)).then_some(())?;

    let (texts, mut cells) = ([base.text(), theirs.text()], Vec::new());
    let (starts, mut passed) = ([base.start(), theirs.start()], [0, 0]);
    loop {
        let shared =
            common_start(&texts[0].as_bytes()[passed[0]..], &texts[1].as_bytes()[passed[1]..]);
        if passed[0] + shared == texts[0].len() {
            return Some(cells);
        }
        let index = base.index_at(starts[0] + passed[0] + shared);
        for (version, list) in [base, theirs].into_iter().enumerate() {
            let (cell, at) = (list.item(index)?.span(), starts[version] + passed[version]);
            // Otherwise the difference is one of layout.
            (at <= cell.start && cell.start <= at + shared && at + shared <= cell.end)
                .then_some(())?;
            passed[version] = cell.end - starts[version];
        }
        cells.push(lists.map(|list| list?.item(index)));
    }
}
