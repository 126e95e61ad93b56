//! Decides what an edit writes, or refuses it, before any text changes.

use std::borrow::Cow;

use super::request::{Request, Stated, lost_material};
use super::shapes::Window;
use crate::collider::{
    Compiled, Field, GENERATED_MARK, OwnerKind, Shape, State, TRIGGER, Word, read, rules,
};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{Change, Edit, Op};
use crate::jsonc::Node;
use crate::map::Owner;

/// What has to happen to the text. `Clear` is only for a field that is spelled, and `Set` only for
/// one that means something else.
#[derive(Default)]
pub(super) struct Plan<'a> {
    pub(super) state: Change<State>,
    pub(super) was_trigger: Change<bool>,
    pub(super) material: Change<String>,
    pub(super) shapes: Change<Cow<'a, [Shape]>>,
    /// The stretch of the file's list that `shapes` replaces, if the file has a list.
    pub(super) window: Option<Window>,
    pub(super) clears_mark: bool,
    pub(super) leaves_component: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        owner: &Owner<'_>,
        component: Option<Node<'_>>,
        edit: &'a Edit,
        compiled: Option<&'a Compiled>,
    ) -> Result<Self, Error> {
        let stated = Stated(component);
        let mut plan = Self::default();
        if edit.op == Op::Remove && owner.kind == OwnerKind::Object {
            if component.is_some() {
                check_trigger(owner, stated, &[], edit.op)?;
            }
            return Ok(plan);
        }

        let request = Request::new(owner, stated, edit, compiled)?;
        plan.switch(stated, &request)?;
        plan.material =
            reduce(request.material, || stated.node(Field::Material), Node::is_str, |_| false)?
                .map(String::from);
        let gives_shapes = request.shapes.value().is_some();
        plan.shapes(owner, stated, request.shapes)?;
        plan.warnings.extend(request.warning);
        plan.clears_mark = edit.op == Op::Remove
            && component.is_some_and(|node| node.get(GENERATED_MARK).is_some());

        // W9
        let surface = compiled
            .filter(|compiled| compiled.is_generated)
            .and_then(|compiled| compiled.collider.material());
        let takes_surface = owner.kind != OwnerKind::Object
            && plan.shapes.value().is_some()
            && request.material.is_keep();
        if let Some(slot) = surface.filter(|_| takes_surface)
            && stated.node(Field::Material)?.is_none()
        {
            plan.material = Change::Set(slot.to_owned());
        } else if takes_surface && component.is_none() {
            plan.warnings.extend(lost_material(owner));
        }

        // W10 and W14
        let is_authored = compiled.is_some_and(|compiled| !compiled.is_generated);
        let restates = edit.op == Op::Remove && is_authored;
        let is_insisted_on =
            owner.kind == OwnerKind::Part && (edit.op == Op::Add || gives_shapes || restates);
        let is_left_alone = !plan.changes_fields() && edit.op != Op::Remove;
        let may_be_bare = component.is_some()
            && (is_authored || is_left_alone || owner.kind == OwnerKind::Object);
        plan.leaves_component = is_insisted_on || may_be_bare || plan.leaves_members(stated);

        plan.check(owner, stated, edit.op)?;
        if let (Change::Set(_), Some(window)) = (&plan.shapes, &mut plan.window) {
            stated.node(Field::Shapes)?.into_iter().for_each(|list| window.widen(list));
        }
        Ok(plan)
    }

    /// `state` and `wasTrigger`, which W4 ties together.
    fn switch(&mut self, stated: Stated<'_>, request: &Request<'_>) -> Result<(), Error> {
        let means = |node: Node<'_>, state: State| node.is_str(state.word());
        self.state = reduce(
            request.state,
            || stated.node(Field::State),
            means,
            |state| state == State::Solid,
        )?;
        let ends_off = || match request.state {
            Change::Keep => stated.state().map(|state| state == State::Off),
            change => Ok(change == Change::Set(State::Off)),
        };
        let leaves_off =
            !self.state.is_keep() && stated.state().is_ok_and(|state| state == State::Off);
        let was_trigger = match request.was_trigger {
            _ if leaves_off => Change::Clear,
            Change::Set(true) if !ends_off()? => Change::Keep,
            change => change,
        };
        let means = |node: Node<'_>, value: bool| node.as_bool() == Some(value);
        self.was_trigger =
            reduce(was_trigger, || stated.node(Field::WasTrigger), means, |value| !value)?;
        Ok(())
    }

    fn shapes(
        &mut self,
        owner: &Owner<'_>,
        stated: Stated<'_>,
        request: Change<Cow<'a, [Shape]>>,
    ) -> Result<(), Error> {
        let Change::Set(shapes) = request else {
            let is_cleared = !request.is_keep() && stated.node(Field::Shapes)?.is_some();
            self.shapes = if is_cleared { Change::Clear } else { Change::Keep };
            return Ok(());
        };
        let mut errors = Vec::new();
        shapes.iter().for_each(|shape| rules::errors(shape, |(_, found)| errors.push(found)));
        Error::unless_clean(errors)?;
        let spelled = stated.node(Field::Shapes)?;
        self.window =
            spelled.filter(|list| list.is_array()).map(|list| Window::between(list, &shapes));
        let is_default = *shapes == [Shape::DEFAULT];
        let is_plain = owner.kind == OwnerKind::Object;
        let is_so = match spelled {
            Some(_) => self.window.as_ref().is_some_and(Window::is_empty),
            None => is_default && (stated.0.is_some() || !is_plain),
        };
        self.shapes = match is_so {
            true => Change::Keep,
            false if is_default && !is_plain => Change::Clear,
            false => Change::Set(shapes),
        };
        Ok(())
    }

    /// Whether each field is kept, cleared or set.
    pub(super) fn fates(&self) -> [(Field, Change<()>); 4] {
        [
            (Field::State, self.state.fate()),
            (Field::WasTrigger, self.was_trigger.fate()),
            (Field::Material, self.material.fate()),
            (Field::Shapes, self.shapes.fate()),
        ]
    }

    pub(super) fn changes_fields(&self) -> bool {
        self.clears_mark || self.fates().iter().any(|(_, fate)| !fate.is_keep())
    }

    /// Whether the component will have a member beside `$type`.
    fn leaves_members(&self, stated: Stated<'_>) -> bool {
        let count = |wanted| self.fates().iter().filter(|(_, fate)| *fate == wanted).count();
        let cleared = count(Change::Clear) + usize::from(self.clears_mark);
        count(Change::Set(())) > 0 || stated.0.is_some_and(|node| node.len() > 1 + cleared)
    }

    /// Holds what will be written to the rules of `check`.
    fn check(&mut self, owner: &Owner<'_>, stated: Stated<'_>, op: Op) -> Result<(), Error> {
        let shapes = self.shapes.value().map_or(&[][..], |shapes| shapes);
        let mut slots = self
            .material
            .value()
            .map(String::as_str)
            .into_iter()
            .chain(shapes.iter().filter_map(Shape::material));
        slots.try_for_each(|slot| owner.map.check_slot(slot))?;

        let old = match &self.shapes {
            Change::Keep => return Ok(()),
            Change::Clear => return Ok(check_trigger(owner, stated, &[Shape::DEFAULT], op)?),
            Change::Set(_) => stated.node(Field::Shapes)?.filter(|list| list.is_array()),
        };
        check_trigger(owner, stated, shapes, op)?;
        let changed = self.window.as_ref().map_or(shapes, |window| &shapes[window.new.clone()]);
        self.warnings
            .extend(changed.iter().filter_map(|shape| Some(rules::warning(shape, owner.kind)?.1)));
        if rules::displaces_mesh(shapes, |index| Some(read::sound_shape(old?.item(index)?)?.0)) {
            let found = Diagnostic::new(
                Code::NeedsRebuild,
                "a `mesh` shape is added or moved, so the map needs a rebuild",
            );
            self.warnings
                .push(found.with_hint("a mesh is cooked by its owner and its index in the list"));
        }
        Ok(())
    }
}

/// W3 and W5: what is left of a request once the field's text is taken into account.
fn reduce<'a, T: Copy>(
    request: Change<T>,
    spelled: impl FnOnce() -> Result<Option<Node<'a>>, Diagnostic>,
    means: impl FnOnce(Node<'a>, T) -> bool,
    is_default: impl FnOnce(T) -> bool,
) -> Result<Change<T>, Diagnostic> {
    if request.is_keep() {
        return Ok(Change::Keep);
    }
    Ok(match (request, spelled()?) {
        (Change::Set(value), Some(node)) if means(node, value) => Change::Keep,
        (Change::Set(value), _) if !is_default(value) => request,
        (_, Some(_)) => Change::Clear,
        (_, None) => Change::Keep,
    })
}

/// Refuses to leave a `dh.trigger` without its one box. A `remove` may, if it had none before.
fn check_trigger(
    owner: &Owner<'_>,
    stated: Stated<'_>,
    shapes: &[Shape],
    op: Op,
) -> Result<(), Diagnostic> {
    if rules::is_one_box(shapes, owner.kind) || owner.components_of(TRIGGER).next().is_none() {
        return Ok(());
    }
    let was_sound = stated.shapes()?.is_some_and(|old| rules::is_one_box(&old, owner.kind));
    if op == Op::Remove && !was_sound { Ok(()) } else { Err(rules::trigger_shape()) }
}
