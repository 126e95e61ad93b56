//! Carries out a decision, and reads the result back. A field is rewritten in place, and a new one
//! goes last.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::decision::Decision;
use super::member::put;
use super::place::ColliderPlace;
use super::shapes::{self, Window};
use super::stated::Stated;
use crate::collider::{COLLIDER, Change, Field, GENERATED_FLAG, TYPE, optional};
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::Document;
use crate::map::Map;
use crate::value::{Node, NodeId, Word};

/// A decision, and the stretch of the file's list that its shapes replace.
pub(super) struct Plan<'a> {
    decision: Decision<'a>,
    window: Option<Window>,
}

impl<'a> Plan<'a> {
    /// `stated` is what the decision was made from.
    pub(super) fn new(decision: Decision<'a>, stated: Stated<'_>) -> Self {
        let list = stated.list().filter(|_| decision.shapes.value().is_some());
        let window = stated.window.into_inner().zip(list).map(|(mut window, list)| {
            window.widen(list);
            window
        });
        Self { decision, window }
    }

    pub(super) fn write(&self, map: &mut Map, place: &ColliderPlace<'_>) -> Result<(), Error> {
        let has_component = self.decision.has_component;
        match (place.component(), has_component) {
            (None, false) => return Ok(()),
            (Some(_), true) if !self.decision.changes_fields() => return Ok(()),
            (None, true) => place.add_component(map, self)?,
            (Some(_), false) => place.remove_component(map)?,
            (Some((holder, component)), true) => {
                map.edit_components(holder, |document| self.update(document, component))?;
            }
        }
        let is_as_planned = match place.again(map)?.node(map) {
            Some(component) => has_component && self.reads_back_from(component)?,
            None => !has_component,
        };
        if is_as_planned {
            Ok(())
        } else {
            Err(Diagnostic::read_back("the collider differs from the one asked for").into())
        }
    }

    fn update(&self, document: &mut Document, component: NodeId) -> Result<(), Error> {
        let decision = &self.decision;
        if decision.clears_generated {
            put(document, component, GENERATED_FLAG, Change::<&()>::Clear)?;
        }
        put(document, component, Field::State.word(), decision.state)?;
        put(document, component, Field::WasTrigger.word(), decision.was_trigger)?;
        put(document, component, Field::Material.word(), decision.material.as_deref())?;
        let list = document.node(component).get(Field::Shapes.word()).map(Node::id);
        match (decision.shapes.as_deref(), list.zip(self.window.as_ref())) {
            (Change::Set(new), Some((list, window))) => {
                shapes::rewrite(document, list, new, window)
            }
            (change, _) => put(document, component, Field::Shapes.word(), change),
        }
    }

    /// Whether each field that the decision changes now says what it should.
    fn reads_back_from(&self, component: Node<'_>) -> Result<bool, Diagnostic> {
        let (decision, stated) = (&self.decision, Stated::new(Some(component)));
        let mut agrees = true;
        for (field, change) in decision.changes().into_iter().filter(|(_, it)| !it.is_keep()) {
            agrees &= match (stated.node(field)?, field) {
                (None, _) => change == Change::Clear,
                (_, Field::State) => {
                    stated.state().is_ok_and(|it| decision.state == Change::Set(it))
                }
                (_, Field::WasTrigger) => {
                    stated.was_trigger().is_ok_and(|it| decision.was_trigger == Change::Set(it))
                }
                (_, Field::Material) => {
                    decision.material.value().is_some_and(|it| stated.wears(it))
                }
                (Some(list), Field::Shapes) => {
                    let new = decision.shapes.value();
                    new.is_some_and(|new| shapes::says(list, new, self.window.as_ref()))
                }
            };
        }
        Ok(agrees)
    }
}

/// As a new component.
impl Serialize for Plan<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, decision) = (serializer.serialize_map(None)?, &self.decision);
        map.serialize_entry(TYPE, COLLIDER)?;
        optional(&mut map, Field::State.word(), decision.state.value())?;
        optional(&mut map, Field::WasTrigger.word(), decision.was_trigger.value())?;
        optional(&mut map, Field::Material.word(), decision.material.value())?;
        optional(&mut map, Field::Shapes.word(), decision.shapes.value())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collider::{Shape, State};
    use crate::diagnostic::Code;

    const BRUSH: &str = r#"{ "$type": "boxBrush", "components": [{
        "$type": "dh.collider", "state": "off", "wasTrigger": true, "material": "ice",
        "shapes": [{ "type": "auto" }]
    }] }"#;

    fn brush() -> (Map, ColliderPlace<'static>) {
        let map = Map::parse(BRUSH).unwrap();
        let place = ColliderPlace::find(&map, map.document().root().id(), None).unwrap();
        (map, place)
    }

    fn with_shapes(shapes: Vec<Shape>) -> Decision<'static> {
        Decision { shapes: Change::Set(shapes.into()), has_component: true, ..Decision::default() }
    }

    #[test]
    fn a_text_that_differs_from_the_plan_in_any_field_does_not_read_back() {
        let (map, place) = brush();
        let component = place.node(&map).unwrap();
        let agrees = |decision| Plan { decision, window: None }.reads_back_from(component).unwrap();
        let nothing = Decision::default;
        assert!(agrees(Decision {
            state: Change::Set(State::Off),
            ..with_shapes(vec![Shape::DEFAULT])
        }));
        assert!(!agrees(Decision { state: Change::Set(State::Trigger), ..nothing() }));
        assert!(!agrees(Decision { was_trigger: Change::Set(false), ..nothing() }));
        assert!(!agrees(Decision { material: Change::Set("wood".into()), ..nothing() }));
        assert!(!agrees(Decision { material: Change::Clear, ..nothing() }));
        assert!(!agrees(with_shapes(vec![Shape::sphere([0; 3], 1)])));
        assert!(!agrees(with_shapes(Vec::new())));
    }

    #[test]
    fn a_write_that_misses_a_shape_is_refused() {
        let (mut map, place) = brush();
        let list = place.node(&map).unwrap().get("shapes").unwrap();
        let window = Some(Window::between(list, &[Shape::DEFAULT]));
        let plan = Plan { window, decision: with_shapes(vec![Shape::DEFAULT; 2]) };
        assert_eq!(plan.write(&mut map, &place).unwrap_err().code(), Code::ReadBack);
    }
}
