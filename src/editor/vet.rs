//! Refuses now what the writer would refuse at the save.

use crate::collider::{Collider, Field, OwnerKind, Shape, TRIGGER, rules};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::map::Owner;

/// Vets the way from `now` to `after`, and returns its warnings. What the baseline has is never
/// written, so it needs no vetting.
pub(super) fn change(
    owner: &Owner<'_>,
    base: Option<&Collider>,
    now: Option<&Collider>,
    after: Option<&Collider>,
) -> Result<Vec<Diagnostic>, Error> {
    let [saved, old, new] = [base, now, after].map(Collider::or_default);
    let is_new = |field| new.differs_in(field, old) && new.differs_in(field, saved);
    if is_new(Field::Material) {
        material(owner, new)?;
    }
    let mut warnings = Vec::new();
    if is_new(Field::Shapes) {
        shapes(owner, new)?;
        let changed = changed_stretch(old.shapes(), new.shapes()).iter();
        warnings.extend(changed.filter_map(|shape| Some(rules::warning(shape, owner.kind)?.1)));
    }
    trigger(owner, base, after)?;
    Ok(warnings)
}

pub(super) fn material(owner: &Owner<'_>, collider: &Collider) -> Result<(), Error> {
    Ok(collider.material().map_or(Ok(()), |slot| owner.map.check_slot(slot))?)
}

pub(super) fn shapes(owner: &Owner<'_>, collider: &Collider) -> Result<(), Error> {
    let (shapes, mut errors) = (collider.shapes().iter(), Vec::new());
    shapes.clone().for_each(|shape| rules::errors(shape, |(_, found)| errors.push(found)));
    Error::unless_clean(errors)?;
    Ok(shapes.filter_map(Shape::material).try_for_each(|slot| owner.map.check_slot(slot))?)
}

/// A `dh.trigger` keeps its one box. One that has none may lose its collider.
pub(super) fn trigger(
    owner: &Owner<'_>,
    base: Option<&Collider>,
    after: Option<&Collider>,
) -> Result<(), Error> {
    if owner.components_of(TRIGGER).next().is_none() {
        return Ok(());
    }
    let [old, new] = [base, after].map(Collider::or_default);
    let is_sound = |collider: &Collider| rules::is_one_box(collider.shapes(), owner.kind);
    let is_added = owner.kind == OwnerKind::Object && base.is_none();
    let is_allowed = match after {
        None => is_sound(new) || !is_sound(old),
        Some(_) => is_sound(new) || !(is_added || new.differs_in(Field::Shapes, old)),
    };
    if is_allowed { Ok(()) } else { Err(rules::trigger_shape().into()) }
}

/// Each `mesh` shape has to stand where it does in one of the `cooked` lists.
pub(super) fn meshes<'a>(
    after: &Collider,
    cooked: impl Iterator<Item = &'a Collider>,
) -> Result<(), Diagnostic> {
    let mut lists = cooked.map(Collider::shapes).chain([&[][..]]);
    if !lists.all(|list| rules::displaces_mesh(after.shapes(), |index| list.get(index).cloned())) {
        return Ok(());
    }
    let message = "a `mesh` shape can be neither added nor moved in an editor, since its cook is \
                   keyed by its owner and its index";
    Err(Diagnostic::new(Code::CookedMesh, message)
        .with_hint("keep it at its index, or make the edit with `dhmap apply` and rebuild the map"))
}

/// `new` without the shapes that both lists start or end with.
fn changed_stretch<'a>(old: &[Shape], new: &'a [Shape]) -> &'a [Shape] {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    &new[start..new.len() - ends.take_while(|(old, new)| old == new).count()]
}
