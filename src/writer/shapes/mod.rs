//! W6 and W7: replaces a shape list whole, and keeps the text of every shape that it can.

mod update;

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use crate::collider::{AUTO_FLAG, Field, Shape, ShapeKind, Word, read};
use crate::diagnostic::{Code, Error};
use crate::jsonc::{Beside, Content, Document, literal};
use crate::matching::{Origin, origins};
use crate::value::{Faults, Node, NodeId, Slot};

/// The stretch of an old list that differs from a new one, and its stretch of the new. Nothing
/// outside it is decoded twice or written, so one change in a long list stays cheap.
#[derive(Debug, Clone)]
pub(super) struct DifferingShapes {
    old: Range<usize>,
    pub(super) new: Range<usize>,
}

impl DifferingShapes {
    pub(super) fn between(list: Node<'_>, new: &[Shape]) -> Self {
        let len = list.len();
        let start =
            list.items().zip(new).take_while(|(node, shape)| is_shape(*node, shape)).count();
        let from_the_end = (start..len).rev().zip(new[start..].iter().rev());
        let shared = from_the_end
            .take_while(|(index, shape)| {
                list.item(*index).is_some_and(|node| is_shape(node, shape))
            })
            .count();
        Self { old: start..len - shared, new: start..new.len() - shared }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.old.is_empty() && self.new.is_empty()
    }

    /// Takes in every shape that is not yet on one line, or that has the compiler's flag.
    pub(super) fn widen(&mut self, list: Node<'_>) {
        let (mut start, mut end) = (self.old.start, self.old.end);
        for (index, _) in list.items().enumerate().filter(|(_, item)| !is_plain_line(*item)) {
            (start, end) = (start.min(index), end.max(index + 1));
        }
        self.new = start..self.new.end + (end - self.old.end);
        self.old = start..end;
    }
}

pub(super) fn is_shape(node: Node<'_>, shape: &Shape) -> bool {
    read::sound_shape(node).is_some_and(|(read, _)| read == *shape)
}

fn spans_lines(node: Node<'_>) -> bool {
    node.source.buffer.spans_lines(node.span())
}

/// Whether a shape is on one line, and has no flag of the compiler's.
fn is_plain_line(shape: Node<'_>) -> bool {
    !spans_lines(shape) && shape.get(AUTO_FLAG).is_none()
}

/// A shape of the old list.
struct Old {
    kind: Option<ShapeKind>,
    /// `None` if it has a fault, which keeps it from being equal to any.
    shape: Option<Shape>,
    /// Found here, while the list is read in order.
    is_plain_line: bool,
    spans_lines: bool,
}

pub(super) fn rewrite(
    document: &mut Document,
    list: NodeId,
    shapes: &[Shape],
    differing: &DifferingShapes,
) -> Result<(), Error> {
    let node = document.node(list);
    let old = differing.old.clone().filter_map(|index| node.item(index));
    let old = old.map(read_old).collect::<Result<Vec<_>, _>>()?;
    let new = &shapes[differing.new.clone()];
    let origins = match_shapes(&old, new);

    document.one_item_a_line(list)?;
    let table = Field::Shapes.word();
    let arriving = origins.iter().zip(new).filter(|(origin, _)| **origin == Origin::New);
    let arriving = literal(&Vec::from_iter(arriving.map(|(_, shape)| shape)))?;
    let (all, mut arriving) = (arriving.root(), arriving.root().items());
    if document.node(list).len() == 0 {
        // The first shapes go below all that the list holds, blank lines too.
        return all.items().enumerate().try_for_each(|(index, shape)| {
            let place = Beside::Before(Slot { list, index });
            Ok(document.insert_beside(place, None, Content::Tabled(shape, table)).map(drop)?)
        });
    }
    let next = |_| (None, Content::Tabled(arriving.next().unwrap_or(all), table));
    document.rearrange(list, differing.old.clone(), &origins, next)?;

    // Each shape is in its place by now, so the comments that leave its inside stay above it.
    for (index, (origin, shape)) in (differing.old.start..).zip(origins.iter().zip(new)) {
        let Some(old) = origin.old().map(|from| &old[from]) else { continue };
        let slot = Slot { list, index };
        document.keeping_comments(slot, |document| match &old.shape {
            Some(was) if was == shape && old.is_plain_line => Ok(()),
            Some(was) if !old.spans_lines => {
                update::update(document, document.value_at(Some(slot))?.id(), was, shape)
            }
            _ => Ok(document
                .replace_value(Some(slot), Content::Tabled(literal(shape)?.root(), table))?),
        })?;
    }
    Ok(())
}

/// A faulty shape can be replaced, but not an ambiguous one.
fn read_old(node: Node<'_>) -> Result<Old, Error> {
    let mut faults = Faults::default();
    let shape = read::shape(&mut faults, node).filter(|_| faults.0.is_empty());
    faults.0.retain(|found| matches!(found.code(), Code::RepeatedKey | Code::KeyCase));
    Error::unless_clean(faults.finish())?;
    let kind = node.get_str("type").and_then(|word| ShapeKind::from_word(&word));
    Ok(Old {
        kind,
        shape: shape.map(|(shape, _)| shape),
        is_plain_line: is_plain_line(node),
        spans_lines: spans_lines(node),
    })
}

/// W7: equal shapes first, then leftovers of one type between the same neighbours, in order.
fn match_shapes(old: &[Old], new: &[Shape]) -> Vec<Origin> {
    let key = Shape::key;
    let old_keys: Vec<u64> = old.iter().map(|old| old.shape.as_ref().map_or(0, key)).collect();
    let new_keys: Vec<u64> = new.iter().map(key).collect();
    origins(&old_keys, &new_keys, |gone, fresh| {
        let mut by_kind = HashMap::<ShapeKind, VecDeque<usize>>::default();
        for &index in gone {
            if let Some(kind) = old[index].kind {
                by_kind.entry(kind).or_default().push_back(index);
            }
        }
        fresh
            .iter()
            .filter_map(|&to| Some((by_kind.get_mut(&new[to].kind())?.pop_front()?, to)))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wider stretch gives the same bytes, so no case can tell that it costs more.
    #[test]
    fn the_stretch_of_a_tidy_list_holds_only_the_changed_shape() {
        let line = |radius| format!(r#"  {{ "type": "sphere", "radius": {radius} }}"#);
        let list = Document::parse(format!("[\n{}\n]", [1, 2, 3].map(line).join(",\n"))).unwrap();
        let shapes = [1, 9, 3].map(|radius| Shape::sphere([0; 3], radius));
        let mut differing = DifferingShapes::between(list.root(), &shapes);
        differing.widen(list.root());
        assert_eq!((differing.old, differing.new), (1..2, 1..2));
    }
}
