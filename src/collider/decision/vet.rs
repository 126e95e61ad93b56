//! Holds what an edit would write to the rules of `check`.

use super::{Decision, Situation};
use crate::collider::{Change, Collider, Shape, rules};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};

pub(super) fn sizes(situation: Situation<'_, '_>, shapes: &[Shape]) -> Result<(), Error> {
    let mut errors = Vec::new();
    shapes.iter().for_each(|shape| rules::errors(shape, |(_, found)| errors.push(found)));
    Error::unless_clean(errors)
        .or_else(|error| situation.has_saved(shapes).then_some(()).ok_or(error))
}

/// Returns the warnings.
pub(super) fn decision(
    decision: &Decision<'_>,
    situation: Situation<'_, '_>,
    removes: bool,
) -> Result<Vec<Diagnostic>, Error> {
    let Situation { stated, owner, .. } = situation;
    let saved_slot = situation.saved_fields().and_then(Collider::material);
    let slot = decision.material.value().filter(|slot| Some(**slot) != saved_slot);
    slot.map(|slot| owner.check_slot(slot)).transpose()?;

    let shapes = match decision.shapes.as_deref() {
        Change::Keep => return Ok(Vec::new()),
        // A default that was spelled goes, and the shapes stay what they were.
        Change::Clear if stated.differing_shapes(&[Shape::DEFAULT]).is_none() => {
            return Ok(Vec::new());
        }
        Change::Clear => &[Shape::DEFAULT],
        Change::Set(shapes) => shapes,
    };
    if situation.has_saved(shapes) {
        return Ok(Vec::new());
    }
    shapes.iter().filter_map(Shape::material).try_for_each(|slot| owner.check_slot(slot))?;
    trigger(situation, shapes, removes)?;

    let changed = shapes[decision.new_shapes.clone()].iter();
    let mut warnings: Vec<_> =
        changed.filter_map(|shape| Some(rules::warning(shape, owner.kind())?.1)).collect();
    if rules::displaces_mesh(shapes, |index| stated.shape(index)) {
        let message = "a `mesh` shape is added or moved, so the map needs a rebuild";
        let hint = "a mesh is cooked by its owner and its index in the list";
        warnings.push(Diagnostic::new(Code::NeedsRebuild, message).with_hint(hint));
    }
    Ok(warnings)
}

/// Refuses to leave a `dh.trigger` without its one box. A `remove` may, if it had none before.
pub(super) fn trigger(
    situation: Situation<'_, '_>,
    shapes: &[Shape],
    removes: bool,
) -> Result<(), Diagnostic> {
    let is_sound = |shapes: &[Shape]| rules::is_one_box(shapes, situation.owner.kind());
    if is_sound(shapes) || !situation.owner.has_trigger() {
        return Ok(());
    }
    let was_sound = situation.stated.shapes()?.is_some_and(|old| is_sound(&old))
        && situation.saved_fields().is_none_or(|saved| is_sound(saved.shapes()));
    if removes && !was_sound { Ok(()) } else { Err(rules::trigger_shape()) }
}

/// For a brush whose first component has no material.
pub(crate) fn lost_material(slot: &str) -> Diagnostic {
    let message = format!("the brush's collision no longer wears its material {}", quoted(slot));
    let hint = "to keep it, give the edit that `material`, or the compiled map";
    Diagnostic::new(Code::LostMaterial, message).with_hint(hint)
}
