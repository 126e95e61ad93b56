//! What an edit makes of a collider: the writer's rules by meaning, with no text touched.

use super::vet;
use crate::collider::{Collider, Compiled, Field, OwnerKind, Shape, State, Word, ZERO};
use crate::diagnostic::{Diagnostic, Error};
use crate::edit::{Change, Edit, Op};
use crate::map::Owner;
use crate::writer::{DEFAULT_HALF_EXTENT, lost_material, needs_shapes, unknown_method};

/// An owner that is about to be edited. Each `None` is a missing component.
pub(super) struct Subject<'a> {
    pub(super) owner: &'a Owner<'a>,
    pub(super) base: Option<&'a Collider>,
    pub(super) now: Option<&'a Collider>,
    pub(super) compiled: Option<&'a Compiled>,
}

impl Subject<'_> {
    /// The collider that the owner states after `edit`, and the warnings.
    pub(super) fn outcome(
        &self,
        edit: &Edit,
    ) -> Result<(Option<Collider>, Vec<Diagnostic>), Error> {
        let mut warnings = Vec::new();
        let after = match edit.op {
            Op::Remove => self.removed(&mut warnings),
            _ => self.changed(edit)?,
        };
        let has_only_shapes =
            |after: &Collider| after.material().is_none() && after.shapes() != [Shape::DEFAULT];
        if self.now.is_none()
            && edit.op != Op::Remove
            && edit.fields.material.is_keep()
            && after.as_ref().is_some_and(has_only_shapes)
        {
            warnings.extend(lost_material(self.owner));
        }
        warnings.extend(vet::change(self.owner, self.base, self.now, after.as_ref())?);
        Ok((after, warnings))
    }

    fn changed(&self, edit: &Edit) -> Result<Option<Collider>, Error> {
        let (base, now) = (Collider::or_default(self.base), Collider::or_default(self.now));
        let mut after = self.with_fields(edit)?;
        let mut gives_shapes = edit.fields.shapes.value().is_some();

        // A host hands back what it was shown, such as a brush's box for its `auto` shape. That is
        // no change, unless `add` asks to have it spelled out.
        let shown = effective(self.owner, self.compiled, self.base.cloned());
        let shown = shown.filter(|_| edit.op != Op::Add && self.owner.kind != OwnerKind::Object);
        let is_implied = |shown: &Collider| shown.differs_in(Field::Shapes, base);
        if gives_shapes
            && shown.as_ref().is_some_and(|s| is_implied(s) && s.shapes() == after.shapes())
        {
            (after, gives_shapes) = (after.with_fields_of(base, &[Field::Shapes]), false);
        }
        if after.differs_in(Field::Shapes, now) {
            let compiled = self.compiled.map(|compiled| &compiled.collider);
            vet::meshes(&after, [self.now, self.base, compiled].into_iter().flatten())?;
            after = self.with_surface(after, edit);
        }
        let is_as_shown = |shown: Collider| shown.with_fields_of(base, &[Field::Shapes]) == after;

        let has_component = match self.owner.kind {
            OwnerKind::Object => true,
            OwnerKind::Part if gives_shapes || edit.op == Op::Add => true,
            _ if after == *now => self.now.is_some(),
            _ if self.base.is_none() && shown.is_some_and(is_as_shown) => false,
            _ if !after.is_bare() => true,
            _ if base.is_bare() => self.base.is_some(),
            _ => self.authored().is_some() || self.spells_a_default(edit),
        };
        Ok(has_component.then_some(after))
    }

    /// W4 and W11.
    fn with_fields(&self, edit: &Edit) -> Result<Collider, Diagnostic> {
        let (fields, default) = (&edit.fields, Collider::or_default(None));
        let mut after = Collider::or_default(self.now).clone();
        if self.owner.kind == OwnerKind::Object && self.now.is_none() {
            match (&fields.shapes, edit.op) {
                (Change::Set(_), _) => {}
                (Change::Keep, Op::Add) => {
                    after = after.with_shapes([Shape::cuboid(ZERO, [DEFAULT_HALF_EXTENT; 3])]);
                }
                _ => return Err(needs_shapes(self.owner)),
            }
        }
        let (state, was_trigger) = match (edit.op, after.state(), after.was_trigger()) {
            (Op::Disable, State::Trigger, _) => (State::Off, true),
            (Op::Disable, _, was_trigger) => (State::Off, was_trigger),
            (Op::Enable, State::Off, true) => (State::Trigger, false),
            (Op::Enable, State::Off, false) => (State::Solid, false),
            (_, state, was) => (given(fields.state, state), given(fields.was_trigger, was)),
        };
        after = after.with_state(state).with_was_trigger(was_trigger);
        after = match &fields.material {
            Change::Keep => after,
            Change::Clear => after.with_fields_of(default, &[Field::Material]),
            Change::Set(slot) => after.with_material(slot),
        };
        Ok(match &fields.shapes {
            Change::Keep => after,
            Change::Clear => after.with_fields_of(default, &[Field::Shapes]),
            Change::Set(shapes) if shapes == after.shapes() => after,
            Change::Set(shapes) => after.with_shapes(shapes.iter().cloned()),
        })
    }

    /// W9.
    fn with_surface(&self, after: Collider, edit: &Edit) -> Collider {
        let takes_surface = self.owner.kind != OwnerKind::Object
            && after.shapes() != [Shape::DEFAULT]
            && after.differs_in(Field::Shapes, Collider::or_default(self.base))
            && after.material().is_none()
            && edit.fields.material.is_keep();
        match self.compiled.filter(|compiled| compiled.is_generated && takes_surface) {
            Some(generated) => after.with_fields_of(&generated.collider, &[Field::Material]),
            None => after,
        }
    }

    /// W14 takes out only a component that has no member left, and W5 leaves a spelled default.
    fn spells_a_default(&self, edit: &Edit) -> bool {
        let Ok(Some(component)) = self.owner.component() else { return false };
        let (base, fields) = (Collider::or_default(self.base), &edit.fields);
        let stays = [
            (Field::State, fields.state != Change::Clear),
            (Field::WasTrigger, fields.was_trigger.is_keep() && base.state() != State::Off),
            (Field::Shapes, fields.shapes != Change::Clear),
        ];
        stays.into_iter().any(|(field, stays)| {
            stays
                && component.get(field.word()).is_some()
                && !base.differs_in(field, Collider::or_default(None))
        })
    }

    /// W12 and W13.
    fn removed(&self, warnings: &mut Vec<Diagnostic>) -> Option<Collider> {
        let authored = self.authored().filter(|_| self.owner.kind != OwnerKind::Object)?;
        let mut lists = [self.now, self.base].into_iter().map(Collider::or_default);
        let after = match lists.find(|stated| authored.was_built_from(stated.shapes())) {
            Some(source) => authored.collider.with_fields_of(source, &[Field::Shapes]),
            None => {
                let source = authored.source_shapes();
                warnings.extend(source.contains(&None).then(unknown_method));
                let shapes =
                    source.into_iter().map(|shape| shape.cloned().unwrap_or(Shape::DEFAULT));
                authored.collider.clone().with_shapes(shapes)
            }
        };
        let has_component = self.now.is_some() || self.owner.kind == OwnerKind::Part;
        (has_component || !after.is_bare()).then_some(after)
    }

    fn authored(&self) -> Option<&Compiled> {
        self.compiled.filter(|compiled| !compiled.is_generated)
    }
}

fn given<T: Default>(change: Change<T>, now: T) -> T {
    match change {
        Change::Keep => now,
        Change::Clear => T::default(),
        Change::Set(value) => value,
    }
}

/// What an owner that states this collides with, as far as the map and the compiled map tell.
pub(super) fn effective(
    owner: &Owner<'_>,
    compiled: Option<&Compiled>,
    stated: Option<Collider>,
) -> Option<Collider> {
    let Some(compiled) = compiled.filter(|_| owner.kind == OwnerKind::Part) else {
        return owner.fill_in(stated);
    };
    let Some(stated) = stated else {
        return compiled.is_generated.then(|| compiled.collider.clone());
    };
    let is_built = match compiled.is_generated {
        true => stated.shapes() == [Shape::DEFAULT],
        false => compiled.was_built_from(stated.shapes()),
    };
    Some(if is_built {
        stated.with_fields_of(&compiled.collider, &[Field::Shapes])
    } else {
        stated
    })
}
