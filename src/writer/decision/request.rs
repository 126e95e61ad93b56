//! Says every operation in terms of fields.

use std::borrow::Cow;

use super::{Situation, Stated};
use crate::collider::{Action, Change, Fields, OwnerKind, Shape, State, ZERO};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::map::Owner;

/// Half the side of the box that Add Component gives.
const DEFAULT_HALF_EXTENT: f64 = 0.25;

/// What is asked of each field, whether or not it is so already.
#[derive(Default)]
pub(super) struct Request<'a> {
    pub(super) state: Change<State>,
    pub(super) was_trigger: Change<bool>,
    pub(super) material: Change<&'a str>,
    pub(super) shapes: Change<Cow<'a, [Shape]>>,
    pub(super) warning: Option<Diagnostic>,
}

impl<'a> Request<'a> {
    pub(super) fn new(action: &'a Action, situation: Situation<'_, 'a>) -> Result<Self, Error> {
        let Situation { stated, owner, .. } = situation;
        let mut request = match action {
            Action::Set(fields) | Action::Add(fields) => Self::of(fields),
            Action::Disable => Self::disable(stated)?,
            Action::Enable => Self::enable(stated)?,
            Action::Remove => return Ok(Self::restore(situation)?),
        };
        if owner.kind() == OwnerKind::Object && !stated.has_component() {
            match (&request.shapes, action) {
                (Change::Set(_), _) => {}
                (Change::Keep, Action::Add(_)) => {
                    let default = Shape::cuboid(ZERO, [DEFAULT_HALF_EXTENT; 3]);
                    request.shapes = Change::Set(vec![default].into());
                }
                _ => return Err(needs_shapes(owner).into()),
            }
        }
        Ok(request)
    }

    pub(super) fn of(fields: &'a Fields) -> Self {
        Self {
            state: fields.state,
            was_trigger: fields.was_trigger,
            material: fields.material.as_deref(),
            shapes: fields.shapes.as_deref().map(Cow::Borrowed),
            warning: None,
        }
    }

    fn disable(stated: &Stated<'_>) -> Result<Self, Error> {
        Ok(match stated.state()? {
            State::Off => Self::default(),
            state => Self {
                state: Change::Set(State::Off),
                was_trigger: Change::Set(state == State::Trigger),
                ..Self::default()
            },
        })
    }

    fn enable(stated: &Stated<'_>) -> Result<Self, Error> {
        if stated.state()? != State::Off {
            return Ok(Self::default());
        }
        let state = if stated.was_trigger()? { State::Trigger } else { State::Solid };
        Ok(Self { state: Change::Set(state), ..Self::default() })
    }

    /// The fields of the collider that the map was compiled from, or none.
    fn restore(situation: Situation<'_, 'a>) -> Result<Self, Diagnostic> {
        let Some(compiled) = situation.authored() else {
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
        if situation.stated.shapes()?.is_some_and(|shapes| compiled.was_built_from(&shapes)) {
            return Ok(request);
        }
        let source = compiled.source_shapes();
        request.warning = source.contains(&None).then(unknown_method);
        request.shapes = Change::Set(
            source.into_iter().map(|shape| shape.cloned().unwrap_or(Shape::DEFAULT)).collect(),
        );
        Ok(request)
    }
}

fn unknown_method() -> Diagnostic {
    Diagnostic::new(
        Code::UnknownMethod,
        "an `auto` shape is put back, and its `method` is not known",
    )
    .with_hint("a compiled map does not keep it: set it again if it was not the default")
}

fn needs_shapes(owner: &Owner<'_>) -> Diagnostic {
    let name = owner.record.label().map_or("the object".to_owned(), |label| quoted(&label));
    Diagnostic::new(
        Code::NeedsShapes,
        format!("{name} has no collider, and this edit gives it no shapes"),
    )
    .with_hint("use `add` or `dhmap set --add`, which gives it a box, or give `shapes`")
}
