//! W7: changes one shape where it stands, so that its other fields keep their text.

use foldhash::HashMap;

use crate::collider::{AUTO_FLAG, Shape, number, read};
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::{Content, Document, literal};
use crate::value::{Faults, Node, NodeId, Slot, same};

/// Changes the one-line shape `shape` from `old` to `new`, and takes the compiler's flag off it.
pub(super) fn update(
    document: &mut Document,
    shape: NodeId,
    old: &Shape,
    new: &Shape,
) -> Result<(), Error> {
    let (before, after) = (literal(old)?, literal(new)?);
    if let Some((flag, _)) = document.node(shape).field(AUTO_FLAG)? {
        document.remove_item(flag)?;
    }
    for key in read::shape_keys(new.kind()) {
        let slot = document.node(shape).find(key)?.map(|(slot, _)| slot);
        match (before.root().get(key), after.root().get(key), slot) {
            (Some(was), Some(wanted), _) if same(was, wanted) => {}
            // Points would go below a comment in an empty list, and the shape has only one line.
            (Some(was), Some(wanted), Some(slot)) if was.is_array() && was.len() == 0 => {
                document.replace_value(Some(slot), Content::Value(wanted))?;
            }
            (Some(was), Some(wanted), Some(slot))
                if key == "points" && was.len() != wanted.len() =>
            {
                let points = as_spelled(document.value_at(Some(slot))?, wanted);
                document.assign(Some(slot), literal(&points)?.root())?;
            }
            (_, Some(wanted), Some(slot)) => assign_numbers(document, slot, wanted)?,
            (_, Some(wanted), None) => {
                document.push_item(shape, Some(key), Content::Value(wanted))?;
            }
            (Some(_), None, Some(slot)) => document.remove_item(slot)?,
            _ => {}
        }
    }
    Ok(())
}

/// The `wanted` points, each with the very numbers of an `old` one that counts as equal (L9), so
/// that `assign` finds it unchanged.
fn as_spelled(old: Node<'_>, wanted: Node<'_>) -> Vec<[f64; 3]> {
    let point = |node| read::vector(&mut Faults::default(), node, "");
    let key = |point: [f64; 3]| point.map(|coordinate| number(coordinate).to_bits());
    let mut spelled: HashMap<_, _> =
        old.items().filter_map(point).map(|point| (key(point), point)).collect();
    let wanted = wanted.items().filter_map(point);
    wanted.map(|point| spelled.remove(&key(point)).unwrap_or(point)).collect()
}

/// As `assign`, but each coordinate is compared where it stands, and as a collider's number (L9).
fn assign_numbers(document: &mut Document, slot: Slot, wanted: Node<'_>) -> Result<(), Diagnostic> {
    let old = document.value_at(Some(slot))?;
    if old.is_array() && old.len() == wanted.len() {
        let list = old.id();
        let mut items = wanted.items().enumerate();
        items.try_for_each(|(index, wanted)| assign_numbers(document, Slot { list, index }, wanted))
    } else if old.as_f64().is_some_and(|old| Some(number(old)) == wanted.as_f64()) {
        Ok(())
    } else {
        document.assign(Some(slot), wanted)
    }
}
