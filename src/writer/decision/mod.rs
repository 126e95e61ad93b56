//! What an edit makes of a collider. [`decide`] says so, and touches no text.
//!
//! `request` says each operation in terms of fields, this file takes out what is so already and
//! settles whether a component is left, and `findings` has what the rules of `check` may object to.

mod findings;
mod request;

use std::borrow::Cow;
use std::ops::Range;

use super::stated::Stated;
use crate::collider::{Action, Change, Compiled, Field, Fields, OwnerKind, Shape, State};
use crate::diagnostic::{Diagnostic, Error};
use crate::map::Owner;
use crate::value::Node;
use request::Request;

/// All that a decision depends on, besides the edit.
#[derive(Clone, Copy)]
pub(super) struct Situation<'s, 'a> {
    pub(super) stated: &'s Stated<'s>,
    pub(super) owner: &'s Owner<'s>,
    pub(super) compiled: Option<&'a Compiled>,
}

impl<'a> Situation<'_, 'a> {
    /// The compiled collider, if the source stated it.
    fn authored(self) -> Option<&'a Compiled> {
        self.compiled.filter(|compiled| !compiled.is_generated)
    }
}

/// What has to happen to a component. `Clear` is only for a field that is spelled, and `Set` only
/// for one that means something else.
#[derive(Default)]
pub(super) struct Decision<'a> {
    pub(super) state: Change<State>,
    pub(super) was_trigger: Change<bool>,
    pub(super) material: Change<Cow<'a, str>>,
    pub(super) shapes: Change<Cow<'a, [Shape]>>,
    /// The stretch of the new shapes that differs from the old.
    pub(super) new_shapes: Range<usize>,
    pub(super) clears_generated: bool,
    /// Whether the owner has a component afterwards.
    pub(super) has_component: bool,
    /// Whether the edit asks for the component itself, however little it says.
    pub(super) insists: bool,
    /// Warnings, and the errors that the new fields have, whether or not the old ones had them.
    pub(super) findings: Vec<Diagnostic>,
}

/// What `action` makes of a collider, or why it is refused.
pub(super) fn decide<'a>(
    action: &'a Action,
    situation: Situation<'_, 'a>,
) -> Result<Decision<'a>, Error> {
    let Situation { stated, owner, .. } = situation;
    let (kind, removes) = (owner.kind(), *action == Action::Remove);
    if removes && kind == OwnerKind::Object {
        let findings = findings::trigger(owner, &[]).filter(|_| stated.has_component());
        return Ok(Decision { findings: Vec::from_iter(findings), ..Decision::default() });
    }

    let request = Request::new(action, situation)?;
    let gives_shapes = request.shapes.value().is_some();
    let mut decision = Decision::default();
    decision.take_changes(request, stated, kind)?;
    decision.clears_generated = removes && stated.is_flagged_generated();
    let mentions_material = action.fields().is_some_and(|fields| !fields.material.is_keep());
    if !mentions_material && !removes {
        decision.keep_material(situation)?;
    }
    let clears_was_trigger =
        action.fields().is_some_and(|fields| fields.was_trigger == Change::Clear);
    let bare_differs = kind == OwnerKind::Part || owner.brush_material().is_some();
    if bare_differs && !removes && !clears_was_trigger {
        decision.keep_bare_component(stated);
    }

    // A part with no component gets what `autoCollision` builds, which is not the default shape.
    let is_authored = situation.authored().is_some();
    decision.insists = kind == OwnerKind::Part
        && (matches!(action, Action::Add(_)) || gives_shapes || (removes && is_authored));
    let is_left_alone = !decision.changes_fields() && !removes;
    let becomes_bare_again =
        !removes && decision.was_trigger == Change::Clear && is_kept_bare(stated.component);
    let may_be_bare =
        is_authored || is_left_alone || becomes_bare_again || kind == OwnerKind::Object;
    decision.has_component = decision.insists
        || (stated.has_component() && may_be_bare)
        || decision.leaves_members(stated);

    decision.findings.extend(findings::of(&decision, situation));
    Ok(decision)
}

/// Whether there is a component, with no field but perhaps the default state.
pub(super) fn is_bare_component(stated: &Stated<'_>) -> bool {
    let is_solid =
        || stated.spells(Field::State) == Ok(true) && stated.state().ok() == Some(State::Solid);
    stated.has_component() && (stated.members() == 0 || (stated.members() == 1 && is_solid()))
}

/// Whether a component is off and spells `"wasTrigger": false`, as [`Decision::keep_bare_component`] leaves it.
pub(crate) fn is_kept_bare(component: Option<Node<'_>>) -> bool {
    let stated = Stated::new(component);
    stated.state().is_ok_and(|state| state == State::Off)
        && stated.spells(Field::WasTrigger) == Ok(true)
        && stated.was_trigger().is_ok_and(|was| !was)
}

impl<'a> Decision<'a> {
    /// Makes a component say these fields and no rule interfere, for a collider that has been
    /// decided on before.
    pub(super) fn exactly(
        fields: &'a Fields,
        stated: &Stated<'_>,
        kind: OwnerKind,
    ) -> Result<Self, Error> {
        let mut decision = Self { has_component: true, ..Self::default() };
        decision.take_changes(Request::of(fields), stated, kind)?;
        Ok(decision)
    }

    /// Whether each field is kept, cleared or set.
    pub(super) fn changes(&self) -> [(Field, Change<()>); 4] {
        [
            (Field::State, self.state.without_value()),
            (Field::WasTrigger, self.was_trigger.without_value()),
            (Field::Material, self.material.without_value()),
            (Field::Shapes, self.shapes.without_value()),
        ]
    }

    pub(super) fn changes_fields(&self) -> bool {
        self.clears_generated || self.changes().iter().any(|(_, change)| !change.is_keep())
    }

    /// Takes what is left of a request once what is stated is taken into account.
    fn take_changes(
        &mut self,
        request: Request<'a>,
        stated: &Stated<'_>,
        kind: OwnerKind,
    ) -> Result<(), Error> {
        let has_state = |state| stated.state().is_ok_and(|own| own == state);
        self.state =
            unless_already_so(request.state, stated, Field::State, has_state, Some(State::Solid))?;

        // `wasTrigger` stands only beside `off`.
        let ends_off = || match request.state {
            Change::Keep => stated.state().map(|state| state == State::Off),
            change => Ok(change == Change::Set(State::Off)),
        };
        let was_trigger = match request.was_trigger {
            _ if !self.state.is_keep() && has_state(State::Off) => Change::Clear,
            // A stray one must not come alive.
            Change::Keep
                if self.state == Change::Set(State::Off)
                    && stated.was_trigger().unwrap_or(false) =>
            {
                Change::Clear
            }
            Change::Set(true) if !ends_off()? => Change::Keep,
            change => change,
        };
        let was = |value| stated.was_trigger().is_ok_and(|own| own == value);
        self.was_trigger =
            unless_already_so(was_trigger, stated, Field::WasTrigger, was, Some(false))?;

        let wears = |slot| stated.wears(slot);
        self.material = unless_already_so(request.material, stated, Field::Material, wears, None)?
            .map(Cow::Borrowed);
        self.shapes_unless_already_so(request.shapes, stated, kind)?;
        self.findings.extend(request.warning);
        Ok(())
    }

    fn shapes_unless_already_so(
        &mut self,
        request: Change<Cow<'a, [Shape]>>,
        stated: &Stated<'_>,
        kind: OwnerKind,
    ) -> Result<(), Diagnostic> {
        let is_spelled = !request.is_keep() && stated.spells(Field::Shapes)?;
        let Change::Set(shapes) = request else {
            self.shapes = if is_spelled { Change::Clear } else { Change::Keep };
            return Ok(());
        };
        let (is_default, is_plain) = (*shapes == [Shape::DEFAULT], kind == OwnerKind::Object);
        let differing = match is_spelled {
            true => stated.differing_shapes(&shapes),
            false if is_default && (stated.has_component() || !is_plain) => None,
            false => Some(0..shapes.len()),
        };
        match differing {
            None => {}
            Some(_) if is_default && !is_plain => self.shapes = Change::Clear,
            Some(stretch) => (self.shapes, self.new_shapes) = (Change::Set(shapes), stretch),
        }
        Ok(())
    }

    /// A component with no `material` wears the world's. So the first that does more than switch its
    /// owner off is given the material that the owner wore: a generated collider's, or a brush's own.
    fn keep_material(&mut self, situation: Situation<'_, 'a>) -> Result<(), Diagnostic> {
        let Situation { stated, owner, compiled, .. } = situation;
        let gets_shapes = self.shapes.value().is_some();
        let gets_more = gets_shapes
            || self.state == Change::Set(State::Trigger)
            || self.was_trigger == Change::Set(true);
        if !gets_more || owner.kind() == OwnerKind::Object {
            return Ok(());
        }
        let generated = compiled.filter(|compiled| compiled.is_generated && gets_shapes);
        let is_only_off = stated.members() == 1 && stated.state().is_ok_and(|it| it == State::Off);
        let was_implied =
            !stated.has_component() || (is_only_off && situation.authored().is_none());
        match (generated.and_then(|it| it.collider.material()), owner.brush_material()) {
            (Some(slot), _) if !stated.spells(Field::Material)? => {
                self.material = Change::Set(slot.into());
            }
            (None, Some(slot)) if was_implied && owner.map.check_slot(&slot).is_ok() => {
                self.material = Change::Set(slot.into_owned().into());
            }
            (None, Some(slot)) if was_implied => self.findings.push(owner.lost_material(&slot)),
            _ => {}
        }
        Ok(())
    }

    /// A component that says only `off` goes when it is switched on again, since `disable` makes such
    /// components. Where that would change what collides, one that the author wrote is told from those
    /// by a `"wasTrigger": false`.
    fn keep_bare_component(&mut self, stated: &Stated<'_>) {
        let is_all = self.was_trigger.is_keep() && self.material.is_keep() && self.shapes.is_keep();
        if self.state == Change::Set(State::Off) && is_all && is_bare_component(stated) {
            self.was_trigger = Change::Set(false);
        }
    }

    /// Whether the component will have a member beside `$type`.
    fn leaves_members(&self, stated: &Stated<'_>) -> bool {
        let count = |wanted| self.changes().iter().filter(|(_, change)| *change == wanted).count();
        let cleared = count(Change::Clear) + usize::from(self.clears_generated);
        count(Change::Set(())) > 0 || stated.members() > cleared
    }
}

/// What is already so is not touched, and a field that changes to its default is taken out.
fn unless_already_so<T: Copy + PartialEq>(
    request: Change<T>,
    stated: &Stated<'_>,
    field: Field,
    means: impl FnOnce(T) -> bool,
    default: Option<T>,
) -> Result<Change<T>, Diagnostic> {
    let is_spelled = !request.is_keep() && stated.spells(field)?;
    Ok(match request {
        Change::Set(value) if is_spelled && means(value) => Change::Keep,
        Change::Set(value) if Some(value) != default => request,
        _ if is_spelled => Change::Clear,
        _ => Change::Keep,
    })
}
