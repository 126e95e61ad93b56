//! The habit of indentation near a place, which need not be the whole file's.

use super::spacing::{self, LONGEST_GAP};
use crate::syntax::Kind;
use crate::value::Node;

/// So many items above a new one are asked how they are indented.
const MOST_ASKED: usize = 32;
/// A wider step lines something up, and is no unit.
const WIDEST_UNIT: usize = 8;

/// The indentation of an item, if it starts a line. Comments and a comma ahead of it do not count.
fn of_item(list: Node<'_>, index: usize) -> Option<String> {
    let gap = list.item(index).map(|_| list.gap(index))?;
    if gap.len() > LONGEST_GAP {
        return spacing::starts_line(list, index).then(|| list.source.indent_at(gap.end));
    }
    list.read_gap(index).indent().map(str::to_owned)
}

/// The indentation for a new item at `index`: that of the nearest item above it that starts a line,
/// or else that of the next. One odd line between two that agree is passed over.
pub(crate) fn for_item(list: Node<'_>, index: usize) -> Option<String> {
    let mut above = (0..index).rev().take(MOST_ASKED).filter_map(|at| of_item(list, at));
    match (above.next(), of_item(list, index)) {
        (Some(previous), Some(next)) if previous != next => {
            Some(above.next().filter(|higher| *higher == next).unwrap_or(previous))
        }
        (previous, next) => previous.or(next),
    }
}

/// How much deeper than its own line a list has its first item.
fn step(list: Node<'_>) -> Option<String> {
    let inner = of_item(list, 0)
        .filter(|_| list.item(0).is_some_and(|it| it.kind() != Kind::Number) || list.is_object())?;
    let step = inner.strip_prefix(&list.source.indent_at(list.start()))?;
    (1..=WIDEST_UNIT).contains(&step.len()).then(|| step.to_owned())
}

/// The indent unit near the item `index`: that inside a neighbour, or of the list, or of the one
/// around that.
pub(crate) fn unit_near(list: Node<'_>, index: usize) -> Option<String> {
    let neighbours = [index.wrapping_sub(1), index].into_iter().filter_map(|at| list.item(at));
    let around = || step(list.source.node(list.slots().last()?.list));
    neighbours.chain([list]).find_map(step).or_else(around)
}
