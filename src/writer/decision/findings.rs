//! Finds what an edit would write that breaks a rule of `check`.

use super::{Decision, Situation};
use crate::collider::{Change, Shape, TRIGGER, rules};
use crate::diagnostic::{Code, Diagnostic};
use crate::map::Owner;

/// Errors and warnings alike. The collider may have had the errors before.
pub(super) fn of(decision: &Decision<'_>, situation: Situation<'_, '_>) -> Vec<Diagnostic> {
    let Situation { stated, owner, .. } = situation;
    let slot = decision.material.value();
    let mut found = Vec::from_iter(slot.and_then(|slot| owner.map.check_slot(slot).err()));

    let shapes = match decision.shapes.as_deref() {
        Change::Keep => return found,
        // A default that was spelled goes, and the shapes stay what they were.
        Change::Clear if stated.differing_shapes(&[Shape::DEFAULT]).is_none() => return found,
        Change::Clear => &[Shape::DEFAULT],
        Change::Set(shapes) => shapes,
    };
    for shape in &shapes[decision.new_shapes.clone()] {
        rules::errors(shape, |(_, error)| found.push(error));
        found.extend(shape.material().and_then(|slot| owner.map.check_slot(slot).err()));
        found.extend(rules::warning(shape, owner.kind()).map(|(_, warning)| warning));
    }
    found.extend(trigger(owner, shapes));
    if rules::displaces_mesh(shapes, |index| stated.shape(index)) {
        let message = "a `mesh` shape is added or moved, so the map needs a rebuild";
        let hint = "a mesh is cooked by its owner and its index in the list";
        found.push(Diagnostic::new(Code::NeedsRebuild, message).with_hint(hint));
    }
    found
}

/// The error for a `dh.trigger` that these shapes leave without its one box.
pub(super) fn trigger(owner: &Owner<'_>, shapes: &[Shape]) -> Option<Diagnostic> {
    (!rules::is_one_box(shapes, owner.kind()) && owner.components_of(TRIGGER).next().is_some())
        .then(rules::trigger_shape)
}
