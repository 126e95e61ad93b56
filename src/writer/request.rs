//! Says every operation in terms of fields: W4's toggle, W11's default box, W13's way back.

use std::borrow::Cow;

use crate::collider::{Compiled, Field, OwnerKind, Shape, State, Word, ZERO, read};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{Change, Edit, Op};
use crate::jsonc::{Faults, Node};
use crate::map::Owner;

/// Half the side of the box that Add Component gives.
pub(crate) const DEFAULT_HALF_EXTENT: f64 = 0.25;

/// What is asked of each field, whether or not it is so already.
#[derive(Default)]
pub(super) struct Request<'a> {
    pub(super) state: Change<State>,
    pub(super) was_trigger: Change<bool>,
    pub(super) material: Change<&'a str>,
    pub(super) shapes: Change<Cow<'a, [Shape]>>,
    pub(super) warning: Option<Diagnostic>,
}

/// The fields that a component spells. Each is read only when an edit needs it, so a fault in one
/// does not block an edit of another.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a>(pub(super) Option<Node<'a>>);

impl<'a> Stated<'a> {
    pub(super) fn node(self, field: Field) -> Result<Option<Node<'a>>, Diagnostic> {
        let found = self.0.map(|component| component.field(field.word())).transpose()?;
        Ok(found.flatten().map(|(_, node)| node))
    }

    fn read<T: Default>(
        self,
        field: Field,
        read: fn(&mut Faults, Node<'a>) -> Option<T>,
    ) -> Result<T, Error> {
        self.node(field)?
            .map_or(Ok(T::default()), |node| Faults::strictly(|faults| read(faults, node)))
    }

    pub(super) fn state(self) -> Result<State, Error> {
        self.read(Field::State, read::state)
    }

    /// `None` if they cannot be read.
    pub(super) fn shapes(self) -> Result<Option<Vec<Shape>>, Diagnostic> {
        let Some(list) = self.node(Field::Shapes)? else { return Ok(Some(vec![Shape::DEFAULT])) };
        let sound = |node| {
            read::sound_shape(node).filter(|(_, mark)| mark.is_none()).map(|(shape, _)| shape)
        };
        Ok(list.is_array().then(|| list.items().map(sound).collect()).flatten())
    }
}

impl<'a> Request<'a> {
    pub(super) fn new(
        owner: &Owner<'_>,
        stated: Stated<'_>,
        edit: &'a Edit,
        compiled: Option<&'a Compiled>,
    ) -> Result<Self, Error> {
        let mut request = match edit.op {
            Op::Disable => Self::disable(stated)?,
            Op::Enable => Self::enable(stated)?,
            Op::Remove => {
                return Ok(Self::restore(
                    stated,
                    compiled.filter(|compiled| !compiled.is_generated),
                )?);
            }
            _ => Self {
                state: edit.fields.state,
                was_trigger: edit.fields.was_trigger,
                material: edit.fields.material.as_deref(),
                shapes: edit.fields.shapes.as_deref().map(Cow::Borrowed),
                warning: None,
            },
        };
        if owner.kind == OwnerKind::Object && stated.0.is_none() {
            match (&request.shapes, edit.op) {
                (Change::Set(_), _) => {}
                (Change::Keep, Op::Add) => {
                    request.shapes =
                        Change::Set(vec![Shape::cuboid(ZERO, [DEFAULT_HALF_EXTENT; 3])].into());
                }
                _ => return Err(needs_shapes(owner).into()),
            }
        }
        Ok(request)
    }

    fn disable(stated: Stated<'_>) -> Result<Self, Error> {
        Ok(match stated.state()? {
            State::Off => Self::default(),
            state => Self {
                state: Change::Set(State::Off),
                was_trigger: Change::Set(state == State::Trigger),
                ..Self::default()
            },
        })
    }

    fn enable(stated: Stated<'_>) -> Result<Self, Error> {
        if stated.state()? != State::Off {
            return Ok(Self::default());
        }
        let was_trigger = stated.read(Field::WasTrigger, read::was_trigger)?;
        let state = if was_trigger { State::Trigger } else { State::Solid };
        Ok(Self { state: Change::Set(state), ..Self::default() })
    }

    /// W13: the fields of the collider that was `authored`, or none.
    fn restore(stated: Stated<'_>, authored: Option<&'a Compiled>) -> Result<Self, Diagnostic> {
        let Some(compiled) = authored else {
            let (state, was_trigger, material, shapes) =
                (Change::Clear, Change::Clear, Change::Clear, Change::Clear);
            return Ok(Self { state, was_trigger, material, shapes, warning: None });
        };
        let collider = &compiled.collider;
        let mut request = Self {
            state: Change::Set(collider.state()),
            was_trigger: Change::Set(collider.was_trigger()),
            material: collider.material().map_or(Change::Clear, Change::Set),
            ..Self::default()
        };
        if !stated.shapes()?.is_some_and(|shapes| compiled.was_built_from(&shapes)) {
            let source = compiled.source_shapes();
            request.warning = source.contains(&None).then(unknown_method);
            let shapes = source.into_iter().map(|shape| shape.cloned().unwrap_or(Shape::DEFAULT));
            request.shapes = Change::Set(shapes.collect());
        }
        Ok(request)
    }
}

pub(crate) fn unknown_method() -> Diagnostic {
    Diagnostic::new(
        Code::UnknownMethod,
        "an `auto` shape is put back, and its `method` is not known",
    )
    .with_hint("a compiled map does not keep it: set it again if it was not the default")
}

/// For a brush whose first component has shapes and no material. W9 needs a compiled map to help.
pub(crate) fn lost_material(owner: &Owner<'_>) -> Option<Diagnostic> {
    let slot = quoted(&owner.brush_material()?);
    let message = format!("the brush's collision no longer wears its material {slot}");
    let hint = "to keep it, give the edit that `material`, or the compiled map";
    Some(Diagnostic::new(Code::LostMaterial, message).with_hint(hint))
}

pub(crate) fn needs_shapes(owner: &Owner<'_>) -> Diagnostic {
    let name = owner.record.label().map_or("the object".to_owned(), |label| quoted(&label));
    Diagnostic::new(
        Code::NeedsShapes,
        format!("{name} has no collider, and this edit gives it no shapes"),
    )
    .with_hint("use `add`, which gives it a box, or give `shapes`")
}
