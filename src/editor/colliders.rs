//! An edit of a collider. [`decide`] says what it makes of it, and this file adds what is an
//! editor's own: a way back to the baseline leaves no trace, and a mesh stays where it was cooked.

use std::borrow::Cow;
use std::ops::Range;

use crate::collider::decision::{Situation, Stated, decide};
use crate::collider::{
    Action, Change, Collider, Compiled, Field, Fields, GENERATED_FLAG, OwnerKind, Shape, State,
    rules,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::map::Owner;
use crate::value::{Node, Word};

/// An owner that is about to be edited. Each `None` is a missing component.
pub(super) struct Subject<'a> {
    pub(super) owner: &'a Owner<'a>,
    pub(super) base: Option<&'a Collider>,
    /// What the draft's text states, which is `base` unless an edit of records has changed it.
    pub(super) written: Option<&'a Collider>,
    pub(super) now: Option<&'a Collider>,
    pub(super) compiled: Option<&'a Compiled>,
}

impl Subject<'_> {
    /// The collider that the owner states after `action`, and the warnings.
    pub(super) fn outcome(
        &self,
        action: &Action,
    ) -> Result<(Option<Collider>, Vec<Diagnostic>), Error> {
        let (base, now) = (Collider::or_default(self.base), Collider::or_default(self.now));
        let shown = self.shown_at_base(action);
        let handed_back = shown.as_ref().and_then(|shown| self.handed_back(action, shown));
        let decision = decide(handed_back.as_ref().unwrap_or(action), self.situation())?;
        let (after, mut warnings) =
            (decision.applied_to(now), self.warnings(decision.findings, true)?);
        if *action == Action::Remove {
            return Ok((decision.has_component.then_some(after), warnings));
        }
        if after.differs_in(Field::Shapes, now) {
            self.vet_meshes(&after)?;
        }

        let is_as_shown = |shown: Collider| shown.with_fields_of(base, &[Field::Shapes]) == after;
        let has_component = match self.owner.kind {
            OwnerKind::Object => true,
            _ if decision.insists => true,
            _ if after == *now => self.now.is_some(),
            _ if self.base.is_none() && shown.is_some_and(is_as_shown) => false,
            _ if after.is_bare() && base.is_bare() => self.base.is_some(),
            _ => decision.has_component,
        };
        warnings.retain(|found| has_component && found.code() != Code::NeedsRebuild);
        if has_component && self.now.is_none() && self.written.is_none() {
            warnings.extend(self.owner.near_misses());
        }
        Ok((has_component.then_some(after), warnings))
    }

    /// Fails if no edit could lead to `after`, as when the map lacks its material.
    pub(super) fn vet(&self, after: Option<&Collider>) -> Result<(), Error> {
        let add = |after| Action::Add(Fields::between(self.owner.kind, self.now, after));
        self.warnings(
            decide(&after.map_or(Action::Remove, add), self.situation())?.findings,
            after.is_none(),
        )
        .map(drop)
    }

    /// Fails on an error, unless it is that of a trigger which had no box before.
    fn warnings(
        &self,
        mut findings: Vec<Diagnostic>,
        is_edit: bool,
    ) -> Result<Vec<Diagnostic>, Error> {
        let shapes = Collider::or_default(self.now).shapes();
        let had_box = crate::collider::rules::is_one_box(shapes, self.owner.kind) || !is_edit;
        findings.retain(|found| had_box || found.code() != Code::TriggerShape);
        Error::unless_clean(findings.clone()).map(|()| findings)
    }

    fn situation(&self) -> Situation<'_, '_> {
        Situation {
            stated: self,
            owner: self.owner,
            compiled: self.compiled,
            saved: Some(self.written),
        }
    }

    /// What a host was shown before any edit. An `add` asks to have that spelled out.
    fn shown_at_base(&self, action: &Action) -> Option<Collider> {
        let counts = !matches!(action, Action::Add(_)) && self.owner.kind != OwnerKind::Object;
        counts.then(|| effective(self.owner, self.compiled, self.base.cloned()))?
    }

    /// A host hands back what it was shown, such as a brush's box for its `auto` shape, or its own
    /// material. That asks for what the baseline has.
    fn handed_back(&self, action: &Action, shown: &Collider) -> Option<Action> {
        let (given, base, now) =
            (action.fields()?, Collider::or_default(self.base), Collider::or_default(self.now));
        let has_default = |collider: &Collider| collider.shapes() == [Shape::DEFAULT];
        let is_implied = |shapes: &[Shape]| shapes == shown.shapes() && shapes != base.shapes();
        let shapes = match &given.shapes {
            Change::Set(shapes) if !is_implied(shapes) => return None,
            Change::Set(_) if !has_default(base) => Change::Set(base.shapes().to_vec()),
            Change::Set(_) if has_default(now) => Change::Keep,
            Change::Keep => Change::Keep,
            _ => Change::Clear,
        };
        let needs_no_component = self.base.is_none()
            && given.state.applied_to(now.state()) == State::Solid
            && (!shapes.is_keep() || has_default(now));
        let material = match &given.material {
            Change::Set(slot) if needs_no_component && shown.material() == Some(slot) => {
                Change::Clear
            }
            other => other.clone(),
        };
        Some(Action::Set(Fields { shapes, material, ..*given }))
    }

    /// Each `mesh` shape has to stand where it does in a list that has been cooked.
    fn vet_meshes(&self, after: &Collider) -> Result<(), Diagnostic> {
        let cooked = [self.now, self.base, self.compiled.map(|compiled| &compiled.collider)];
        let mut lists = cooked.into_iter().flatten().map(Collider::shapes).chain([&[][..]]);
        if !lists
            .all(|list| rules::displaces_mesh(after.shapes(), |index| list.get(index).cloned()))
        {
            return Ok(());
        }
        let message = "a `mesh` shape can be neither added nor moved in an editor, since its cook is \
                       keyed by its owner and its index";
        let hint = "keep it at its index, or make the edit with `dhmap apply` and rebuild the map";
        Err(Diagnostic::new(Code::CookedMesh, message).with_hint(hint))
    }

    /// The component in the text, unless an edit has taken it out since.
    fn component(&self) -> Option<Node<'_>> {
        self.now.and(self.owner.component().ok()?)
    }

    fn has(&self, field: Field) -> bool {
        let says_more = |it| Collider::or_default(it).differs_in(field, Collider::or_default(None));
        // A default that the text spells stays spelled.
        let is_in_text = || self.component().is_some_and(|it| it.get(field.word()).is_some());
        says_more(self.now) || (!says_more(self.written) && is_in_text())
    }
}

impl Stated for Subject<'_> {
    fn has_component(&self) -> bool {
        self.now.is_some()
    }

    fn members(&self) -> usize {
        let fields = Field::ALL.iter().filter(|field| self.has(**field));
        fields.count() + usize::from(self.is_flagged_generated())
    }

    fn is_flagged_generated(&self) -> bool {
        self.component().is_some_and(|component| component.get(GENERATED_FLAG).is_some())
    }

    fn spells(&self, field: Field) -> Result<bool, Diagnostic> {
        Ok(self.has(field))
    }

    fn state(&self) -> Result<State, Error> {
        Ok(Collider::or_default(self.now).state())
    }

    fn was_trigger(&self) -> Result<bool, Error> {
        Ok(Collider::or_default(self.now).was_trigger())
    }

    fn wears(&self, slot: &str) -> bool {
        Collider::or_default(self.now).material() == Some(slot)
    }

    fn shapes(&self) -> Result<Option<Cow<'_, [Shape]>>, Diagnostic> {
        Ok(Some(Collider::or_default(self.now).shapes().into()))
    }

    fn shape(&self, index: usize) -> Option<Shape> {
        self.now?.shapes().get(index).cloned()
    }

    fn differing_shapes(&self, new: &[Shape]) -> Option<Range<usize>> {
        let old = Collider::or_default(self.now).shapes();
        let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = new.len() - ends.take_while(|(old, new)| old == new).count();
        (start < end || old.len() != new.len()).then_some(start..end)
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
